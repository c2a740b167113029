"""Typed access to parsed JSON, with errors that say where the fault is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, TypeVar

from .processing__errors import InputError, shortened, suggestion

T = TypeVar("T")

TRUTH = {"true": True, "yes": True, "false": False, "no": False}

_KINDS: dict[type, str] = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


def kind_of(value: object) -> str:
    return _KINDS.get(type(value), type(value).__name__)


class Record:
    """One JSON object, and its place in the input, such as `pizza.json: service "Pizza": slot 2`."""

    def __init__(self, data: object, place: str) -> None:
        self.place = place
        if not isinstance(data, Mapping):
            raise self.error(f"expected an object, but found {kind_of(data)}.")
        self.data: Mapping[str, Any] = data

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """The field `key`. It is required unless it has a default; null counts as absent."""
        value: Any = self.data.get(key)
        if value is None:
            if default is None:
                raise self.error(f'"{key}" is missing.')
            return default
        if isinstance(value, tuple):
            value = list(value)
        if kind is bool and isinstance(value, str):
            value = TRUTH.get(value.lower(), value)
        if not isinstance(value, kind):
            raise self.error(f'"{key}" should be {_KINDS[kind]}, but is {kind_of(value)}.')
        return value

    def name(self, key: str) -> str:
        name = self.get(key, str)
        if not name.strip():
            raise self.error(f'"{key}" is empty.')
        return name

    def texts(self, key: str) -> tuple[str, ...]:
        """An optional list of strings."""
        values = self.get(key, list, [])
        for value in values:
            if not isinstance(value, str):
                raise self.error(f'"{key}" should hold only text, but holds {kind_of(value)}.')
        return tuple(values)

    def records(self, key: str, label: str, name_key: str = "", required: bool = False) -> list["Record"]:
        """The objects in the list `key`."""
        return list(records(self.get(key, list, None if required else []), self.place, label, name_key))

    def refuse_excess(self, label: str, items: Sized, limit: int) -> None:
        if len(items) > limit:
            raise self.error(f"{len(items):,} {label}, but the limit is {limit:,}.")

    def refuse_duplicates(self, label: str, names: Iterable[str]) -> None:
        for name, count in Counter(names).items():
            if count > 1:
                raise self.error(f'duplicate {label} "{shortened(name)}".')

    def refuse_misspelt_keys(self, *known: str) -> None:
        """Other keys are allowed, unless one resembles an absent key, which would silently default."""
        absent = [key for key in known if key not in self.data]
        for key in self.data:
            if key not in known and (hint := suggestion(str(key), absent, cutoff=0.8)):
                raise self.error(f'unknown key "{shortened(key)}".{hint}')


def records(items: Iterable[object], place: str, label: str, name_key: str = "") -> Iterator[Record]:
    """Wrap each item, placed by its name where it has one, and otherwise by its position from 1."""
    for number, item in enumerate(items, 1):
        name = item.get(name_key) if isinstance(item, Mapping) else None
        which = f'"{shortened(name)}"' if name and isinstance(name, str) else number
        yield Record(item, f"{place}: {label} {which}")
