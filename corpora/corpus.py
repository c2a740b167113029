"""A set of labelled dialogues with its schema."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..processing.dialogue import Dialogue, Frame, LabelledState
from ..processing.errors import InputError, suggestion
from ..processing.record import Record
from ..processing.schema import NO_INTENT, Schema


@dataclass(frozen=True)
class Corpus:
    credit: str
    """What the data is, who made it and its licence, for the model card."""
    schema: Schema
    dialogues: Sequence[Dialogue]
    rewordings: tuple[Schema, ...] = ()
    """Other wordings of the schema, with the services, slots and intents in the same order."""
    known_values: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    """By service and slot, the values in the corpus's databases. None comes from a label."""


def require_split(root: Path, split: str, present: Collection[str]) -> None:
    if split not in present:
        others = f" It has: {', '.join(present)}." if present else ""
        raise InputError(f'{root}: the corpus has no split "{split}".{others}')


def with_some_state(dialogue: Dialogue) -> Dialogue:
    """Where no turn has a state, the first user turn says that the dialogue's services are empty."""
    if any(frame.state for turn in dialogue.turns for frame in turn.frames):
        return dialogue
    first = next((turn for turn in dialogue.turns if turn.speaker == "USER"), None)
    blanks = tuple(Frame(service, LabelledState()) for service in dialogue.services)
    turns = tuple(replace(turn, frames=blanks) if turn is first else turn for turn in dialogue.turns)
    return replace(dialogue, turns=turns)


def text_pair(item: object, record: Record, key: str) -> tuple[str, str]:
    """An item of the list `key`, written as [slot, value]."""
    match item:
        case [str(slot), str(value)]:
            return slot, value
    raise record.error(f'"{key}" should hold [slot, value] pairs of text, but holds {item!r:.60}.')


def checked(dialogues: list[Dialogue], schema: Schema, source: str) -> list[Dialogue]:
    if not dialogues:
        raise InputError(f"{source}: there are no dialogues.")
    Record({}, source).refuse_duplicates("dialogue", (dialogue.dialogue_id for dialogue in dialogues))
    for dialogue in dialogues:
        check_labels(dialogue, schema, source)
    return dialogues


def check_labels(dialogue: Dialogue, schema: Schema, source: str) -> None:
    """Refuses labels that name what the schema lacks, which training would otherwise skip in silence."""

    def require(place: str, kind: str, name: str, known: Sequence[str]) -> None:
        if name not in known:
            raise InputError(f'{place}: the schema has no {kind} "{name}".{suggestion(name, known)}')

    place = f'{source}: dialogue "{dialogue.dialogue_id}"'
    if not any(frame.state for turn in dialogue.turns if turn.speaker == "USER" for frame in turn.frames):
        raise InputError(f"{place}: no user turn has a frame with a state, so there is nothing to learn or score.")
    for number, turn in enumerate(dialogue.turns, 1):
        here = f"{place}: turn {number}"
        for frame in turn.frames:
            require(here, "service", frame.service, schema.names)
            if frame.state is None:
                continue
            service = schema[frame.service]
            slots = [slot.name for slot in service.slots]
            if service.intents:
                require(here, "intent", frame.state.active_intent, [NO_INTENT, *(i.name for i in service.intents)])
            for slot in (*frame.state.requested_slots, *frame.state.slot_values):
                require(here, "slot", slot, slots)
