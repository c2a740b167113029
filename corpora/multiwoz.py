"""Reads MultiWOZ laid out as 2.2: a schema.json, a folder for each split and perhaps dialog_acts.json."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ..conversation.files import read_json
from ..conversation.schema_files import read_schema
from ..processing.dialogue import Dialogue
from ..processing.errors import InputError, suggestion
from ..processing.record import Record
from ..processing.schema import NO_INTENT, Intent, Schema, Service, Slot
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
    labels = _labels(dialogues if split == "train" else _training_dialogues(root))
    services = (_tracked(published[name], intents - {NO_INTENT}) for name in SCHEMA.names)
    schema = Schema(tuple(_spelt_as(labels, service) for service in services))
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


def _training_dialogues(root: Path) -> Sequence[Dialogue]:
    return read_dialogues(root / "train") if any(root.glob("train/dialogues*.json")) else ()


def _labels(dialogues: Sequence[Dialogue]) -> Counter[tuple[str, str]]:
    states = (frame.state for dialogue in dialogues for turn in dialogue.turns for frame in turn.frames if frame.state)
    return Counter((slot, text) for state in states for slot, texts in state.slot_values.items() for text in texts)


def _spelt_as(labels: Counter[tuple[str, str]], service: Service) -> Service:
    """Some copies label "swimming pool" where their schema offers "swimmingpool", which could never be right."""
    commonest = {(slot, text.replace(" ", "")): text for (slot, text), _ in reversed(labels.most_common())}

    def respelt(slot: Slot) -> Slot:
        options = (commonest.get((slot.name, option.replace(" ", "")), option) for option in slot.options)
        return replace(slot, options=tuple(dict.fromkeys(options)))

    return replace(service, slots=tuple(map(respelt, service.slots)))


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
