"""Turns labelled states into StreamDST's targets: every outcome that leads to the right state."""

import re
from collections.abc import Sequence

import torch
from torch import Tensor

from ..dialogue import Dialogue, Frame, LabelledState
from ..schema import DONTCARE, NO_INTENT
from ..tensors import padded
from .services import ServiceLayout
from .steps import NO_TURN, Step
from .vocabulary import CLEAR, IGNORE, KEEP, SET_DONTCARE, USER_ACTS

_MAX_MENTIONS = 4


class MentionFinder:
    """Finds where a dialogue says a value, as positions among the tokens of all its steps."""

    def __init__(self, dialogue: Dialogue, steps: Sequence[Step]) -> None:
        self.dialogue = dialogue
        self.steps = steps
        self.tokens = [token for step in steps for token in step.tokens]
        places = list(enumerate(self.tokens))
        self._starts = {(t.turn, t.piece.start): at for at, t in places if t.piece.starts_word}
        self._ends = {(t.turn, t.piece.end): at for at, t in places if t.piece.ends_word}
        self._found: dict[str, list[tuple[int, int]]] = {}

    def latest(self, spellings: Sequence[str], last_turn: int) -> list[tuple[int, int]]:
        """The first and last token of the most recent mentions."""
        spans = {span for spelling in spellings for span in self._find(spelling)}
        return sorted(span for span in spans if self.tokens[span[0]].turn <= last_turn)[-_MAX_MENTIONS:]

    def _find(self, spelling: str) -> list[tuple[int, int]]:
        if spelling not in self._found:
            pattern = re.compile(re.escape(spelling.strip()), re.IGNORECASE)
            self._found[spelling] = [
                (self._starts[index, match.start()], self._ends[index, match.end()])
                for index, turn in enumerate(self.dialogue.turns)
                for match in pattern.finditer(turn.utterance)
                if (index, match.start()) in self._starts and (index, match.end()) in self._ends
            ]
        return self._found[spelling]


def pack_labels(layout: ServiceLayout, finders: Sequence[MentionFinder]) -> dict[str, Tensor]:
    """One service's targets. Most have the shape (dialogues, steps, ...)."""
    size = (len(finders), max(len(finder.steps) for finder in finders))
    slots = len(layout.slots)
    labels = {
        "intent": torch.full(size, IGNORE),
        "requested": torch.zeros(*size, slots),
        "acts": torch.zeros(*size, len(USER_ACTS)),
        "operations": torch.zeros(*size, slots, 3, dtype=torch.bool),
        "mentions": torch.full((*size, slots, _MAX_MENTIONS, 2), -1),
        "options": torch.zeros(*size, len(layout.options), dtype=torch.bool),
        "set_at": torch.zeros(*size, slots, dtype=torch.long),
    }
    for row, finder in enumerate(finders):
        _label_dialogue(layout, finder, {name: tensor[row] for name, tensor in labels.items()})
    return labels | {"tags": padded([_tags(layout, finder) for finder in finders], IGNORE)}


def _label_dialogue(layout: ServiceLayout, finder: MentionFinder, labels: dict[str, Tensor]) -> None:
    intents = [NO_INTENT, *(intent.name for intent in layout.intents)]
    before = LabelledState()
    set_at: dict[str, int] = {}
    for number, step in enumerate(finder.steps):
        if not step.ends_turn:
            continue
        # A turn about something else leaves the service as it was.
        frame = finder.dialogue.turns[step.user_turn].frame(layout.service.name) or Frame(layout.service.name)
        state = frame.state or LabelledState(before.active_intent, (), before.slot_values)
        labels["intent"][number] = intents.index(state.active_intent) if layout.intents else 0
        labels["requested"][number] = torch.tensor(
            [slot.name in state.requested_slots for slot in layout.slots]
        )
        acts = {action.act for action in frame.actions}
        labels["acts"][number] = torch.tensor([act in acts for act in USER_ACTS])
        informed = {action.slot for action in frame.actions if action.act == "INFORM"}

        for row, slot in enumerate(layout.slots):
            if slot.name not in layout.service.fillable_slots:
                continue
            old, new = before.slot_values.get(slot.name, ()), state.slot_values.get(slot.name, ())
            # A value that the user says again is set again, not kept: the caller may have edited it since.
            kept = (not old and not new) or (bool(set(old) & set(new)) and slot.name not in informed)
            if kept:
                labels["operations"][number, row, KEEP] = True
            elif not new or DONTCARE in new:
                labels["operations"][number, row, SET_DONTCARE if new else CLEAR] = True
            else:
                set_at[slot.name] = number
            if not new or DONTCARE in new:
                continue
            labels["set_at"][number, row] = set_at.get(slot.name, number)
            if slot.options:
                wanted = {spelling.lower() for spelling in new}
                for column, (owner, option) in enumerate(layout.options):
                    if owner == row and option.lower() in wanted:
                        labels["options"][number, column] = True
            elif mentions := finder.latest(new, step.user_turn):
                labels["mentions"][number, row, : len(mentions)] = torch.tensor(mentions)
        before = state


def _tags(layout: ServiceLayout, finder: MentionFinder) -> list[int]:
    """For each token, 1 + the row of the slot that it is a value of, or 0."""
    turns = finder.dialogue.turns
    if not any(frame.spans for turn in turns for frame in turn.frames):
        return [IGNORE] * len(finder.tokens)
    rows = {slot.name: row for row, slot in enumerate(layout.slots, 1)}
    tags = []
    for piece, _, turn in finder.tokens:
        frame = None if turn == NO_TURN else turns[turn].frame(layout.service.name)
        if frame is None:
            tags.append(IGNORE)
        else:
            around = (
                span.slot for span in frame.spans if span.start <= piece.start and piece.end <= span.end
            )
            tags.append(rows.get(next(around, ""), 0))
    return tags
