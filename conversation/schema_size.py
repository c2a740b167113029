"""Refuses a schema that is too large or too deep, before the work that its size would cost."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

from ..processing.errors import InputError
from ..processing.limits import MAX_NESTING, MAX_SCHEMA_BYTES, MAX_SCHEMA_VALUES

_JSON_VALUE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{]|[^\s,:"\[\]{}]+')


def refuse_long_text(text: str, source: str) -> None:
    if len(text) > MAX_SCHEMA_BYTES or len(text.encode(errors="replace")) > MAX_SCHEMA_BYTES:
        raise InputError(f"{source}: the schema is larger than the limit of {MAX_SCHEMA_BYTES:,} bytes.")


def refuse_crowded_json(text: str, source: str) -> None:
    """Counts in the text, since a few megabytes of `{},` take hundreds once parsed."""
    if any(islice(_JSON_VALUE.finditer(text), MAX_SCHEMA_VALUES, None)):
        raise _too_many_values(source)


def refuse_large_data(items: Iterable[object], source: str) -> list[object]:
    """The items, taken one at a time so that a generator is stopped early. A cycle counts as too deep."""
    taken, values = [], 0
    for item in items:
        level = [item]
        for _ in range(MAX_NESTING + 1):
            below: list[object] = []
            for value in level:
                if isinstance(value, str):
                    continue
                if isinstance(value, list | tuple):
                    values += len(value)
                    below += value
                elif isinstance(value, Mapping):
                    values += 2 * len(value)
                    below += value.values()
                if values > MAX_SCHEMA_VALUES:
                    raise _too_many_values(source)
            if not (level := below):
                break
        else:
            raise InputError(f"{source}: the schema is nested too deeply: the limit is {MAX_NESTING} levels.")
        taken.append(item)
    return taken


def _too_many_values(source: str) -> InputError:
    return InputError(f"{source}: the schema holds more values than the limit of {MAX_SCHEMA_VALUES:,}.")
