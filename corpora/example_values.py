"""Example values of a schema's free-text slots, from a user's file or from labelled dialogues."""

from collections import defaultdict
from collections.abc import Iterable

from ..conversation.files import FilePath, read_text
from ..conversation.yaml_text import parse_yaml
from ..processing.dialogue import Dialogue
from ..processing.errors import shortened, suggestion
from ..processing.limits import MAX_NAME_CHARACTERS, MAX_SCHEMA_BYTES
from ..processing.record import Record
from ..processing.schema import DONTCARE, Schema

# By service, then by slot.
ExampleValues = dict[str, dict[str, list[str]]]


def read_example_values(path: FilePath, schema: Schema) -> ExampleValues:
    """The file maps each service to its slots, and each of those to a list of values."""
    root = Record(parse_yaml(read_text(path, MAX_SCHEMA_BYTES), str(path)), str(path))
    examples: ExampleValues = {}
    for name, slots in root.data.items():
        if name not in schema.names:
            raise root.error(f'the schema has no service "{shortened(name)}".{suggestion(name, schema.names)}')
        record = Record(slots, f'{path}: service "{name}"')
        free_text = [slot.name for slot in schema[name].slots if not slot.options]
        for slot in record.data:
            if slot not in free_text:
                raise record.error(f'it has no free-text slot "{shortened(slot)}".{suggestion(slot, free_text)}')
            if not all(0 < len(value.strip()) <= MAX_NAME_CHARACTERS for value in record.texts(slot)):
                raise record.error(f'each value of "{slot}" should have 1 to {MAX_NAME_CHARACTERS} characters.')
        examples[name] = {slot: [value.strip() for value in record.texts(slot)] for slot in record.data}
    return examples


def with_labelled_values(examples: ExampleValues, dialogues: Iterable[Dialogue]) -> ExampleValues:
    found: ExampleValues = defaultdict(dict, {service: dict(slots) for service, slots in examples.items()})
    for frame in (frame for dialogue in dialogues for turn in dialogue.turns for frame in turn.frames):
        for slot, texts in frame.state.slot_values.items() if frame.state else ():
            said = [text.strip() for text in texts if text.strip() and text != DONTCARE]
            found[frame.service][slot] = list(dict.fromkeys([*found[frame.service].get(slot, ()), *said]))
    return dict(found)
