"""MultiWOZ labels every domain at every turn. This keeps the frames of those that a turn is about."""

from collections.abc import Sequence
from dataclasses import replace

from ..processing.dialogue import Dialogue, Frame, LabelledState
from .corpus import with_some_state
from .multiwoz_acts import Acts, actions_by_service
from .multiwoz_schema import SCHEMA, SLOTS

_BLANK = LabelledState()


def focused(dialogue: Dialogue, acts: Sequence[Acts]) -> Dialogue:
    """`acts` has an item for each turn. A missing frame means empty in the input, unchanged in the output."""
    labelled = {f.service for turn in dialogue.turns for f in turn.frames if (f.state or _BLANK) != _BLANK}
    services = tuple(name for name in SCHEMA.names if name in labelled or name in dialogue.services)
    last = dict.fromkeys(services, _BLANK)
    recent, turns = list(services), []
    for turn, turn_acts in zip(dialogue.turns, acts, strict=True):
        actions = actions_by_service(turn_acts, recent)
        frames = []
        for service in services:
            given = turn.frame(service) or Frame(service)
            spans = tuple(span for span in given.spans if span.slot in SLOTS)
            frame = Frame(service, None, spans, actions.get(service, ()))
            is_about = bool(frame.spans or frame.actions)
            if turn.speaker == "USER":
                state = given.state or _BLANK
                # Without an intent, a request or a change, a frame only repeats the last.
                is_about |= state != LabelledState(slot_values=last[service].slot_values)
                requested = tuple(slot for slot in state.requested_slots if slot in SLOTS)
                frame = replace(frame, state=replace(state, requested_slots=requested))
                last[service] = state
            if is_about:
                frames.append(frame)
        recent = list(dict.fromkeys([*(frame.service for frame in frames), *recent]))
        turns.append(replace(turn, frames=tuple(frames)))
    return with_some_state(Dialogue(dialogue.dialogue_id, services, tuple(turns)))
