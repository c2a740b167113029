"""A set of labelled dialogues with its schema."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..processing.dialogue import Dialogue
from ..processing.errors import InputError, suggestion
from ..processing.schema import NO_INTENT, Schema


@dataclass(frozen=True)
class Corpus:
    credit: str
    """What the data is, who made it and its licence, for the model card."""
    schema: Schema
    dialogues: Sequence[Dialogue]
    rewordings: tuple[Schema, ...] = ()
    """Other wordings of the schema, with the services, slots and intents in the same order."""


def check_labels(dialogue: Dialogue, schema: Schema, source: str) -> None:
    """Refuses labels that name what the schema lacks, which training would otherwise skip in silence."""

    def require(place: str, kind: str, name: str, known: Sequence[str]) -> None:
        if name not in known:
            raise InputError(f'{place}: the schema has no {kind} "{name}".{suggestion(name, known)}')

    place = f'{source}: dialogue "{dialogue.dialogue_id}"'
    if not any(frame.state for turn in dialogue.turns if turn.speaker == "USER" for frame in turn.frames):
        raise InputError(
            f"{place}: no user turn has a frame with a state, so there is nothing to learn or score."
        )
    for number, turn in enumerate(dialogue.turns, 1):
        here = f"{place}: turn {number}"
        for frame in turn.frames:
            require(here, "service", frame.service, schema.names)
            if frame.state is None:
                continue
            service = schema[frame.service]
            slots = [slot.name for slot in service.slots]
            if service.intents:
                require(
                    here, "intent", frame.state.active_intent, [NO_INTENT, *(i.name for i in service.intents)]
                )
            for slot in (*frame.state.requested_slots, *frame.state.slot_values):
                require(here, "slot", slot, slots)
