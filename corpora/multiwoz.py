"""Reads MultiWOZ laid out as 2.2: a schema.json, a folder for each split and perhaps dialog_acts.json."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..conversation.files import read_json
from ..conversation.schema_files import read_schema
from ..processing.dialogue import Dialogue
from ..processing.errors import InputError, suggestion
from ..processing.record import Record
from ..processing.schema import NO_INTENT, Intent, Schema, Service
from .corpus import Corpus, checked, require_split
from .multiwoz_acts import Acts, parse_acts
from .multiwoz_databases import read_known_values
from .multiwoz_frames import focused
from .multiwoz_schema import CREDIT, SCHEMA, SLOTS
from .sgd import read_dialogues


def read_multiwoz(root: Path, split: str) -> Corpus:
    published = _read_published_schema(root / "schema.json")
    require_split(root, split, sorted({path.parent.name for path in root.glob("*/dialogues*.json")}))
    known_values = read_known_values(root)
    path = root / "dialog_acts.json"
    acts = Record(read_json(path), str(path)) if path.is_file() else None
    dialogues = read_dialogues(root / split)
    for dialogue in dialogues:
        _check_services(dialogue, published, root / split)
    dialogues = [focused(dialogue, _acts_of(dialogue, acts)) for dialogue in dialogues]
    dialogues = [dialogue for dialogue in dialogues if dialogue.services]
    intents = {f.state.active_intent for d in dialogues for turn in d.turns for f in turn.frames if f.state}
    schema = Schema(tuple(_tracked(published[name], intents - {NO_INTENT}) for name in SCHEMA.names))
    credit = f"{CREDIT}, copy `{root.resolve().name}`"
    return Corpus(credit, schema, checked(dialogues, schema, str(root / split)), known_values=known_values)


def _read_published_schema(path: Path) -> Schema:
    schema = read_schema(path)
    for service in SCHEMA:
        present = {slot.name for slot in schema[service.name].slots} if service.name in schema.names else ()
        for slot in service.slots:
            if slot.name not in present:
                raise InputError(
                    f'{path}: this is not the schema of MultiWOZ 2.2: it has no service "{service.name}" '
                    f'with a slot "{slot.name}".'
                )
    return schema


def _check_services(dialogue: Dialogue, published: Schema, folder: Path) -> None:
    """A misspelt service would otherwise be dropped in silence, like the untracked ones."""
    for number, turn in enumerate(dialogue.turns, 1):
        for name in (frame.service for frame in turn.frames if frame.service not in published.names):
            raise InputError(
                f'{folder}: dialogue "{dialogue.dialogue_id}": turn {number}: '
                f'the schema has no service "{name}".{suggestion(name, published.names)}'
            )


def _acts_of(dialogue: Dialogue, acts: Record | None) -> list[Acts]:
    if acts is None:
        return [{} for _ in dialogue.turns]
    turns = Record(acts.get(dialogue.dialogue_id, dict), f'{acts.place}: dialogue "{dialogue.dialogue_id}"')
    return [
        parse_acts(Record(turns.get(str(at), dict, {}), f'{turns.place}: turn "{at}"'))
        for at in range(len(dialogue.turns))
    ]


def _tracked(service: Service, labelled_intents: Collection[str]) -> Service:
    """The service with its tracked slots. A copy that labels no intent gets none, or NONE would be learnt."""

    def tracked(intent: Intent) -> Intent:
        # The published schema says book_taxi where the published labels say find_taxi.
        is_misnamed = intent.name == "book_taxi" and intent.name not in labelled_intents
        return replace(
            intent,
            name="find_taxi" if is_misnamed else intent.name,
            required_slots=tuple(slot for slot in intent.required_slots if slot in SLOTS),
            optional_slots=tuple(slot for slot in intent.optional_slots if slot in SLOTS),
        )

    intents = {intent.name: intent for intent in map(tracked, service.intents) if labelled_intents}
    slots = tuple(slot for slot in service.slots if slot.name in SLOTS)
    return replace(service, slots=slots, intents=tuple(intents.values()))
