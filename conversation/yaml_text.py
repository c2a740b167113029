"""Parses YAML with every scalar kept as typed, so that `no`, `007` and `12:30` stay text."""

import re
from typing import Any

import yaml

from ..processing.errors import InputError, shortened
from ..processing.limits import MAX_NESTING, MAX_SCHEMA_VALUES, MAX_YAML_ALIASES

_Parser = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
# The usual causes of a syntax error, by what its line holds.
_HINTS = {
    r"^ *\t": " Indent with spaces, not tabs.",
    "^```": " Remove the Markdown fence.",
    "\xa0": " The line holds a no-break space.",
    r": [^:{]*: ": ' Quote text that holds ": ".',
}


def parse_yaml(text: str, source: str) -> Any:
    documents = parse_yaml_documents(text, source)
    if len(documents) > 1:
        raise InputError(f"{source}: expected one YAML document, but found {len(documents)}.")
    return documents[0] if documents else None


def parse_yaml_documents(text: str, source: str) -> list[Any]:
    """The documents that are not empty."""
    try:
        return _Builder(text, source).documents()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        line_text = "".join(text.split("\n", mark.line + 1)[mark.line : mark.line + 1]) if mark else ""
        hint = next((hint for sign, hint in _HINTS.items() if re.search(sign, line_text[:1000])), "")
        raise InputError(f"{source}: {place}not valid YAML: {error.problem}.{hint}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.find(chr(error.character))) + 1
        raise InputError(f"{source}: line {line}: not valid YAML: {error.reason}.") from None
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise InputError(f"{source}: line {line}: a lone surrogate is only half of a character.") from None


class _Builder:
    """Builds values from the parser's events. Unlike `yaml.load`, it stops as soon as a limit is passed."""

    def __init__(self, text: str, source: str) -> None:
        self._next_event = _Parser(text).get_event
        self._source = source
        self._anchors: dict[str, tuple[Any, int]] = {}  # a value, and how many values it expands to
        self._values = self._aliases = 0

    def documents(self) -> list[Any]:
        documents = []
        while not isinstance(event := self._next_event(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                self._count(event, 2)  # its start and end cost as much to parse as two values
            if isinstance(event, yaml.NodeEvent) and (document := self._value(event, 1)) is not None:
                documents.append(document)
        return documents

    def _value(self, event: Any, depth: int) -> Any:
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        self._count(event, 1)
        if event.tag and not event.tag.endswith(":str"):
            raise self._error(event, f'tags such as "{shortened(event.tag)}" are not read. Quote the text.')
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = None if event.value in ("", "~") and not event.style else event.value
        elif depth > MAX_NESTING:
            raise self._error(event, f"the YAML is nested too deeply: the limit is {MAX_NESTING} levels.")
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(depth + 1)
        else:
            value = []
            while not isinstance(item := self._next_event(), yaml.SequenceEndEvent):
                value.append(self._value(item, depth + 1))
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := self._next_event(), yaml.MappingEndEvent):
            key = self._value(event, depth)
            if not isinstance(key, str):
                raise self._error(event, "a key should be text.")
            if key in mapping:
                raise self._error(event, f'duplicate key "{shortened(key)}".')
            value = mapping[key] = self._value(self._next_event(), depth)
            if key == "<<":
                for defaults in reversed(value) if isinstance(value, list) else [value]:
                    if not isinstance(defaults, dict):
                        raise self._error(event, '"<<" merges only mappings.')
                    merged |= defaults
        mapping.pop("<<", None)
        return merged | mapping

    def _alias(self, event: Any) -> Any:
        self._aliases += 1
        if self._aliases > MAX_YAML_ALIASES:
            raise self._error(event, f"more aliases than the limit of {MAX_YAML_ALIASES:,}.")
        if event.anchor not in self._anchors:
            raise self._error(event, f'alias "*{shortened(event.anchor)}" names no finished anchor above it.')
        value, size = self._anchors[event.anchor]
        self._count(event, size)
        return value

    def _count(self, event: Any, values: int) -> None:
        self._values += values
        if self._values > MAX_SCHEMA_VALUES:
            raise self._error(event, f"more values than the limit of {MAX_SCHEMA_VALUES:,}, with aliases.")

    def _error(self, event: Any, cause: str) -> InputError:
        mark = event.start_mark
        return InputError(f"{self._source}: line {mark.line + 1}, column {mark.column + 1}: {cause}")
