"""Collects the values of MultiWOZ's tracked slots from its venue and train databases."""

from collections import defaultdict
from pathlib import Path

from ..conversation.files import read_json
from ..processing.errors import InputError
from ..processing.record import kind_of, records
from .multiwoz_schema import SLOTS

# The taxi database lists only colours and makes of cars.
_DOMAINS = ("attraction", "hotel", "restaurant", "train")


def read_known_values(root: Path) -> dict[str, dict[str, tuple[str, ...]]]:
    # The publisher's archives hold the databases loose, and its repository has db/ beside data/.
    folders = (root / "db", root, *(parent / "db" for parent in root.resolve().parents[:2]))
    known = {}
    for domain in _DOMAINS:
        paths = (folder / f"{domain}_db.json" for folder in folders)
        if path := next((path for path in paths if path.is_file()), None):
            known[domain] = _read_database(path, domain)
    if venues := {name for domain, slots in known.items() for name in slots.get(f"{domain}-name", ())}:
        known["taxi"] = dict.fromkeys(("taxi-departure", "taxi-destination"), tuple(sorted(venues)))
    return known


def _read_database(path: Path, domain: str) -> dict[str, tuple[str, ...]]:
    rows = read_json(path)
    if not isinstance(rows, list):
        raise InputError(f"{path}: expected a list of entries, but found {kind_of(rows)}.")
    values = defaultdict(set)
    for row in records(rows, str(path), "entry"):
        for column in row.data:
            slot = f"{domain}-{column.lower()}"
            if slot in SLOTS and (value := row.get(column, str, "")) not in ("", "?"):
                values[slot].add(value)
    return {slot: tuple(sorted(found)) for slot, found in values.items()}
