"""Writes free-text values as a corpus's labels do, for slots that take names from a fixed catalogue."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from .processing__packer import KnownValues
from .processing__schema import DONTCARE, Service
from .processing__state import Value

_LEAST_SIMILARITY = 0.8


@dataclass(frozen=True)
class Speller:
    known: KnownValues

    def respelt(self, service: Service, values: dict[str, Value], before: Mapping[str, Value]) -> dict[str, Value]:
        """Only new values change. Their evidence stays the words that were said."""
        if not (known := self.known.get(service.name)):
            return values
        respelt = dict(values)
        for slot in service.slots:
            value = values.get(slot.name)
            if value is None or value is before.get(slot.name) or slot.options or value.text == DONTCARE:
                continue
            if any(map(str.isdigit, value.text)):  # 12:15 is no misspelling of 12:45.
                continue
            for text in get_close_matches(value.text.lower(), known.get(slot.name, ()), 1, _LEAST_SIMILARITY):
                respelt[slot.name] = replace(value, text=text)
        return respelt
