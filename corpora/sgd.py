"""Reads dialogues in the format and the layout of the Schema-Guided Dialogue corpus."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..conversation.files import FilePath, read_json
from ..conversation.schema_files import read_schema
from ..processing.dialogue import Dialogue, parse_dialogue
from ..processing.errors import InputError
from ..processing.record import Record, kind_of, records
from ..processing.schema import Schema
from .corpus import Corpus, check_labels
from .messages import focused, is_json_lines, read_messages

# `dast predict` marks each dialogue with this, under the key "dast".
PREDICTION_FORMAT = 1

_CREDIT = (
    "[Schema-Guided Dialogue](https://github.com/google-research-datasets/dstc8-schema-guided-dialogue) "
    "(Rastogi et al. 2020) with the SGD-X schemas (Lee et al. 2022), CC BY-SA 4.0"
)


def dialogue_files(path: FilePath) -> list[Path]:
    """The file itself, or each dialogues_*.json in a folder."""
    if not Path(path).is_dir():
        return [Path(path)]
    files = sorted(
        file for file in Path(path).iterdir() if re.fullmatch(r"dialogues.*\.json", file.name, re.IGNORECASE)
    )
    if not files:
        raise InputError(f"{path}: the folder has no dialogues_*.json files.")
    return files


def read_unparsed(path: FilePath) -> list[Any]:
    """The dialogues in SGD's format, as they are written."""
    return [record.data for file in dialogue_files(path) for record in _dialogue_records(file)]


def _dialogue_records(file: Path) -> Iterator[Record]:
    data = read_messages(file) if is_json_lines(file) else read_json(file)
    if isinstance(data, Mapping):
        data = data.get("dialogues", [data])
    if not isinstance(data, list | Iterator):
        raise InputError(f"{file}: expected a list of dialogues, but found {kind_of(data)}.")
    for record in records(data, str(file), "dialogue", "dialogue_id"):
        version = Record(record.get("dast", dict, {}), record.place).get("format_version", int, PREDICTION_FORMAT)
        if version > PREDICTION_FORMAT:
            raise record.error(f"its format version, {version}, needs a newer release of dast.")
        yield record


def read_dialogues(path: FilePath, labelled_for: Schema | None = None) -> list[Dialogue]:
    """With `labelled_for`, every dialogue must have labels that fit that schema."""
    found = list(stream_dialogues(path))
    return [_labelled(dialogue, labelled_for, file) if labelled_for else dialogue for file, dialogue in found]


def stream_dialogues(path: FilePath) -> Iterator[tuple[Path, Dialogue]]:
    """Each dialogue with its file. It holds the ids, and one JSON file or one line of JSON Lines at a time."""
    names = []
    for file in dialogue_files(path):
        for dialogue in map(parse_dialogue, _dialogue_records(file)):
            names.append(dialogue.dialogue_id)
            yield file, dialogue
    if not names:
        raise InputError(f"{path}: there are no dialogues.")
    Record({}, str(path)).refuse_duplicates("dialogue_id", names)


def _labelled(dialogue: Dialogue, schema: Schema, file: Path) -> Dialogue:
    check_labels(dialogue, schema, str(file))
    if is_json_lines(file):
        dialogue = focused(dialogue)
        check_labels(dialogue, schema, str(file))
    return dialogue


def read_sgd(root: Path, split: str) -> Corpus:
    """`root/split` holds a schema.json and dialogues_*.json. SGD-X's schemas are read too, where present."""
    if not (root / split).is_dir():
        raise InputError(f'{root / split}: no such folder, so the corpus has no split "{split}".')
    schema = read_schema(root / split / "schema.json")
    rewordings = []
    for path in sorted(root.glob(f"sgd_x/data/v*/{split}/schema.json")):
        rewordings.append(read_schema(path))
        if _shape(rewordings[-1]) != _shape(schema):
            raise InputError(f"{path}: its services, slots and intents do not pair up with those of {root / split}.")
    return Corpus(_CREDIT, schema, read_dialogues(root / split, schema), tuple(rewordings))


def schema_beside(path: FilePath) -> Path | None:
    """The schema.json in a folder of dialogues, or beside a file of them."""
    candidate = (Path(path) if Path(path).is_dir() else Path(path).parent) / "schema.json"
    return candidate if candidate.is_file() else None


def _shape(schema: Schema) -> list[tuple[int, int]]:
    return [(len(service.slots), len(service.intents)) for service in schema]
