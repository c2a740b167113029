"""Tells which form each service is written in, and has it translated into SGD's format."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from ..processing.errors import InputError, shortened
from ..processing.limits import MAX_SERVICES
from ..processing.record import Record, kind_of
from ..processing.schema import Schema, parse_schema
from .json_schema_form import PARAMETER_KEYS, from_json_schema, from_tool
from .schema_size import refuse_large_data
from .short_form import from_short_form

_WRAPPERS = ("services", "tools", "functions")
_JSON_SCHEMA_KEYS = ("properties", "$ref", "$schema", "anyOf", "oneOf", "allOf")
_SHORT_KEYS = {"options", "values", "choices", "enum", "ask_only", "read_only", "required", "requires"}
_SHORT_KEYS |= {"optional", "transactional"}


def parse_any_form(documents: list[Any], source: str) -> Schema:
    """Each document is a service or several, in any form."""
    refuse_large_data(documents, source)
    items = [item for document in documents for item in _services_in(document, source)]
    if not items:
        raise InputError(f"{source}: the schema is empty.")
    Record({}, source).refuse_excess("services", items, MAX_SERVICES)
    among_tools = any(_has(item, "function", *PARAMETER_KEYS) for item in items)
    parts_read = count()
    services = (_translated(item, source, number, among_tools, parts_read) for number, item in enumerate(items, 1))
    # Measured again, because references and slots that every intent takes multiply in translation.
    return parse_schema(refuse_large_data(services, source), source)


def _services_in(document: object, source: str) -> list[Any]:
    if isinstance(document, Mapping) and not _has(document, "slots", "intents", "properties"):
        if wrappers := [key for key in _WRAPPERS if key in document]:
            return [item for key in wrappers for item in _unwrapped(document[key], source)]
        if document and all(_has(body, "slots", "intents") for body in document.values()):
            return _unwrapped(document, source)
    return [document] if isinstance(document, Mapping) else _unwrapped(document, source)


def _unwrapped(services: object, source: str) -> list[Any]:
    """A list of services, or a mapping from their names."""
    if isinstance(services, Mapping):
        return [
            body
            if _has(body, "service", "name", "service_name")
            else {"name": name, **Record(body, f'{source}: service "{shortened(name)}"').data}
            for name, body in services.items()
        ]
    if not isinstance(services, list | tuple):
        raise InputError(f"{source}: expected a service or a list of services, but found {kind_of(services)}.")
    return list(services)


def _translated(item: Any, source: str, number: int, among_tools: bool, parts_read: Iterator[int]) -> Mapping[str, Any]:
    if callable(export := getattr(item, "model_json_schema", None)):
        item = export()
    data = Record(item, f"{source}: service {number}").data
    heading = data["function"] if isinstance(data.get("function"), Mapping) else data
    names = (heading.get(key) for key in ("service", "service_name", "name", "title"))
    which = next((f'"{shortened(name)}"' for name in names if isinstance(name, str)), number)
    record = Record(data, f"{source}: service {which}")
    if _is_sgd(data):
        return data
    if _has(data, "slots", "intents", "service", "service_name"):
        return from_short_form(record)
    if _has(data, *_JSON_SCHEMA_KEYS) or data.get("type") in ("object", "array"):
        return from_json_schema(record, parts_read, record.get("name", str, ""))
    if among_tools or "type" in data:
        return from_tool(Record(data, f"{source}: tool {which}"), parts_read)
    return from_short_form(record)


def _is_sgd(service: Mapping[str, Any]) -> bool:
    """SGD's format ignores keys that it does not know, so one key of the short form rules it out."""
    parts = [service.get(key) or [] for key in ("slots", "intents")]
    if not all(isinstance(part, list | tuple) for part in parts):
        return False
    entries = [entry for part in parts for entry in part]
    return any(_has(entry, "is_categorical") for entry in entries) or (
        "service_name" in service and all(_has(entry, "name") and _SHORT_KEYS.isdisjoint(entry) for entry in entries)
    )


def _has(item: object, *keys: str) -> bool:
    return isinstance(item, Mapping) and any(key in item for key in keys)
