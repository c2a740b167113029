"""A conversation as one line of training data, with each correction moved back to the turn that needed it."""

import json
from hashlib import sha256

from ..conversation.conversation import Conversation
from ..conversation.mentions import mention_pattern
from ..corpora.messages import focused, to_messages
from ..processing.dialogue import Dialogue, Frame, LabelledState, Turn
from ..processing.record import TRUTH

# By service and slot.
Values = dict[tuple[str, str], str]


def training_example(chat: Conversation) -> str | None:
    """A line that `corpora.messages` reads, or None while no turn is about any service."""
    labels = iter(zip(chat.states, _corrected_values(chat), strict=True))
    before: Values = {}
    turns = []
    for turn in chat.turns:
        frames = []
        if turn.speaker == "USER":
            state, values = next(labels)
            changed = {service for (service, _), _ in before.items() ^ values.items()}
            for name, service in state.services.items():
                if name in state.in_play or name in changed:
                    own = {slot: (text,) for (owner, slot), text in values.items() if owner == name}
                    frames.append(Frame(name, LabelledState(service.active_intent, service.requested_slots, own)))
            before = values
        turns.append(Turn(turn.speaker, turn.utterance, tuple(frames)))
    # Named by its content, so that many downloads can be joined into one file.
    name = f"demo-{sha256(ascii(turns).encode()).hexdigest()[:12]}"
    dialogue = focused(Dialogue(name, (), tuple(turns)))
    services = list(dict.fromkeys(frame.service for turn in dialogue.turns for frame in turn.frames))
    line = to_messages(dialogue.to_dict() | {"services": services})
    return json.dumps(line, ensure_ascii=False) + "\n" if services else None


def _corrected_values(chat: Conversation) -> list[Values]:
    """The values after each user turn. Only the saved log tells a correction from the tracker's own change."""
    labels: list[Values] = [{}]
    exchanges = [("", "")]
    prompt = ""
    changed_at: dict[tuple[str, str], int] = {}
    # Clearing a slot and then setting it mends one mistake.
    corrected_at: dict[tuple[str, str], int] = {}
    for entry in chat.to_dict()["log"]:
        if entry.get("role") == "system":
            prompt = entry["content"]
        elif "role" in entry:
            labels.append(dict(labels[-1]))
            exchanges.append((prompt, entry["content"]))
            prompt = ""
        for change in entry.get("changes", []):
            key, text = (change["service"], change["slot"]), change.get("text")
            start = len(labels) - 1
            if "role" not in entry:
                missed = key not in labels[-1] and corrected_at.get(key) != start
                corrected_at[key] = start
                start = _mistaken_turn(exchanges, changed_at.get(key, 0), text, missed)
            changed_at[key] = start
            for values in labels[start:]:
                values.pop(key, None)
                values |= {key: text} if text else {}
    return labels[1:]


def _mistaken_turn(exchanges: list[tuple[str, str]], since: int, right: str | None, missed: bool) -> int:
    """`exchanges` pairs each user turn with the system's before it. The slot last changed at exchange `since`."""
    # A "yes" may answer any question, so it does not place a value.
    if right and right.lower() not in TRUTH:
        mention = mention_pattern(right)
        later = list(enumerate(exchanges))[since:]
        said = [index for index, (_, utterance) in later if mention.search(utterance)]
        offered = [index for index, (prompt, _) in later if missed and mention.search(prompt)]
        if said or offered:
            return said[0] if said else offered[-1]
    return len(exchanges) - 1 if missed else since
