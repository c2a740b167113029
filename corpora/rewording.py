"""Moves a dialogue's labels to another wording of its services."""

from collections.abc import Mapping
from dataclasses import replace

from ..processing.dialogue import Dialogue, Frame, LabelledState
from ..processing.schema import Service


def reword(dialogue: Dialogue, pairs: Mapping[str, tuple[Service, Service]]) -> Dialogue:
    """`pairs` gives a service's old and new wording by its old name. Slots and intents pair up by position."""
    renamings = {name: _Renaming(old, new) for name, (old, new) in pairs.items()}
    turns = tuple(
        replace(turn, frames=tuple(renamings[f.service](f) if f.service in pairs else f for f in turn.frames))
        for turn in dialogue.turns
    )
    services = tuple(pairs[name][1].name if name in pairs else name for name in dialogue.services)
    return Dialogue(dialogue.dialogue_id, services, turns)


class _Renaming:
    def __init__(self, old: Service, new: Service) -> None:
        self._service = new.name
        self._slots = {a.name: b.name for a, b in zip(old.slots, new.slots, strict=True)}
        self._intents = {a.name: b.name for a, b in zip(old.intents, new.intents, strict=True)}

    def __call__(self, frame: Frame) -> Frame:
        slots, state = self._slots, frame.state
        return Frame(
            self._service,
            state
            and LabelledState(
                self._intents.get(state.active_intent, state.active_intent),
                tuple(slots[slot] for slot in state.requested_slots),
                {slots[slot]: values for slot, values in state.slot_values.items()},
            ),
            tuple(replace(span, slot=slots.get(span.slot, span.slot)) for span in frame.spans),
            tuple(replace(action, slot=slots.get(action.slot, action.slot)) for action in frame.actions),
        )
