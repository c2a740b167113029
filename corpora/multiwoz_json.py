"""Reads MultiWOZ laid out as 2.1, 2.3 and 2.4: a data.json with lists of ids, or a file for each split."""

from pathlib import Path
from typing import Any

from ..conversation.files import read_json, read_text
from ..processing.dialogue import Dialogue, Frame, LabelledState, Turn
from ..processing.errors import InputError
from ..processing.record import Record
from .corpus import Corpus, checked, require_split
from .multiwoz_acts import parse_acts
from .multiwoz_databases import read_known_values
from .multiwoz_frames import focused
from .multiwoz_schema import CREDIT, SCHEMA, SLOTS

_STEMS = {"train": "train", "dev": "val", "test": "test"}
_UNSET = ("", "not mentioned", "none")


def read_multiwoz_json(root: Path, split: str) -> Corpus:
    whole = root / "data.json"
    files = {name: whole if whole.is_file() else root / f"{stem}.json" for name, stem in _STEMS.items()}
    require_split(root, split, [name for name, file in files.items() if file.is_file()])
    known_values, file = read_known_values(root), files[split]
    items = _split_of(whole, split) if file == whole else Record(read_json(file), str(file)).data
    dialogues = [_dialogue(name, Record(item, f'{file}: dialogue "{name}"')) for name, item in items.items()]
    dialogues = checked([dialogue for dialogue in dialogues if dialogue.services], SCHEMA, str(file))
    return Corpus(f"{CREDIT}, copy `{root.resolve().name}`", SCHEMA, dialogues, known_values=known_values)


def _split_of(file: Path, split: str) -> dict[str, Any]:
    """Training has the dialogues that neither list names."""
    stems = ("val", "test") if split == "train" else (_STEMS[split],)
    listed = {
        name.removesuffix(".json"): path
        for path in (_list_file(file.parent, stem) for stem in stems)
        for name in _read_ids(path)
    }
    items = Record(read_json(file), str(file)).data
    present = {name.removesuffix(".json") for name in items}
    for name, path in listed.items():
        if name not in present:
            raise InputError(f'{path}: dialogue "{name}" is not in {file}.')
    is_listed = split != "train"
    return {name: item for name, item in items.items() if (name.removesuffix(".json") in listed) == is_listed}


def _list_file(root: Path, stem: str) -> Path:
    # Under either ending, the file holds one id on each line.
    for path in (root / f"{stem}ListFile.txt", root / f"{stem}ListFile.json"):
        if path.is_file():
            return path
    raise InputError(
        f"{root}: there is no {stem}ListFile.txt or {stem}ListFile.json to split data.json by. "
        "The lists of MultiWOZ 2.1 serve the later versions too."
    )


def _read_ids(path: Path) -> list[str]:
    if not (ids := read_text(path).split()):
        raise InputError(f"{path}: the list is empty.")
    return ids


def _dialogue(name: str, record: Record) -> Dialogue:
    log = record.records("log", "turn", required=True)
    # A user turn's state is stored with the reply, so a last turn with no reply has no label.
    log = log[: len(log) - len(log) % 2]
    turns = []
    for user, system in zip(log[::2], log[1::2], strict=True):
        metadata = Record(system.get("metadata", dict), f"{system.place}: metadata")
        if not metadata.data:
            raise metadata.error("it is empty, but every system turn should hold the state.")
        frames = tuple(Frame(service, _state(metadata, service)) for service in SCHEMA.names)
        turns += [Turn("USER", user.get("text", str), frames), Turn("SYSTEM", system.get("text", str))]
    goals = tuple(domain for domain, goal in record.get("goal", dict, {}).items() if goal)
    return focused(Dialogue(name, goals, tuple(turns)), [parse_acts(turn) for turn in log])


def _state(metadata: Record, service: str) -> LabelledState:
    domain = Record(metadata.get(service, dict, {}), f"{metadata.place}: {service}")
    values = {}
    for part, prefix in (("semi", ""), ("book", "book")):
        labels = Record(domain.get(part, dict, {}), f"{domain.place}: {part}")
        for key, label in labels.data.items():
            if (slot := f"{service}-{prefix}{key.lower()}") in SLOTS:
                # The publisher's script that converts 2.2 to this layout writes lists of spellings.
                given = labels.texts(key) if isinstance(label, list) else (labels.get(key, str, ""),)
                if spellings := tuple(value for value in given if value not in _UNSET):
                    values[slot] = spellings
    return LabelledState(slot_values=values)
