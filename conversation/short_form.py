"""Translates the short form, which people type, into SGD's format."""

from collections.abc import Mapping
from typing import Any

from ..processing.errors import shortened, suggestion
from ..processing.limits import MAX_INTENTS, MAX_SLOTS
from ..processing.record import Record, kind_of
from ..processing.schema import SLOT_TYPES

# Each key, with its other spellings.
_Keys = Mapping[str, tuple[str, ...]]
_SERVICE_KEYS: _Keys = {"service": ("name", "service_name"), "description": (), "slots": (), "intents": ()}
_SLOT_KEYS: _Keys = {
    "description": (),
    "options": ("values", "choices", "enum", "possible_values"),
    "type": (),
    "required": (),
    "ask_only": ("read_only", "readonly"),
}
_INTENT_KEYS: _Keys = {
    "description": (),
    "required": ("requires", "required_slots"),
    "optional": ("optional_slots",),
    "transactional": ("is_transactional",),
}
_TYPES = {name: name for name in (*SLOT_TYPES, "text", "array", "list", "object")} | {
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "str": "text",
    "string": "text",
}


def from_short_form(record: Record) -> dict[str, Any]:
    service = _respelt(record, _SERVICE_KEYS)
    name, description = service.name("service"), service.get("description", str, "")
    slots = {key: _slot(entry) for key, entry in _entries(service, "slot", MAX_SLOTS).items()}
    intents = {key: _intent(entry) for key, entry in _entries(service, "intent", MAX_INTENTS).items()}
    required = [key for key, slot in slots.items() if slot.get("required", bool, False)]
    ask_only = {key for key, slot in slots.items() if slot.get("ask_only", bool, False)}
    if ask_only and len(ask_only) == len(slots):
        raise service.error("every slot is ask-only. At least one must be able to hold a value.")
    if not intents and (required or ask_only):
        # SGD's format can say either only through an intent.
        intents = {name: Record({"description": description}, service.place)}
    named = {key for intent in intents.values() for key in _listed(intent, "required", "optional")}
    if clash := sorted(ask_only & {*named, *required}):
        raise slots[clash[0]].error("it is ask-only, so it cannot be required or optional.")
    # SGD's format would silently make a slot that no intent names ask-only.
    unnamed = [key for key in slots if key not in named and key not in ask_only]
    return {
        "service_name": name,
        "description": description,
        "slots": [_sgd_slot(key, slot) for key, slot in slots.items()],
        "intents": [_sgd_intent(key, intent, required, unnamed) for key, intent in intents.items()],
    }


def _slot(entry: Record) -> Record:
    body = entry.data["body"]
    if isinstance(body, str):
        body = {"type" if body in _TYPES else "description": body}
    elif isinstance(body, list | tuple):
        body = {"options": body}
    elif isinstance(body, Mapping) and (kind := body.get("type")) in ("array", "list", "object"):
        body = {"type": kind}  # so that the type is what is refused, rather than its "items"
    return _respelt(Record(body, entry.place), _SLOT_KEYS)


def _intent(entry: Record) -> Record:
    body = entry.data["body"]
    if isinstance(body, str | list | tuple):
        body = {"description" if isinstance(body, str) else "required": body}
    return _respelt(Record(body, entry.place), _INTENT_KEYS)


def _sgd_slot(name: str, slot: Record) -> dict[str, Any]:
    kind = slot.get("type", str, "text").lower()
    options = _items(slot, "options")
    if "options" in slot.data and not options:
        raise slot.error("the list of options is empty. Leave it out for a slot that takes free text.")
    return {
        "name": name,
        "description": slot.data.get("description"),
        "possible_values": options,
        "type": _TYPES.get(kind, kind),
    }


def _sgd_intent(name: str, intent: Record, always: list[str], unnamed: list[str]) -> dict[str, Any]:
    required, optional = _listed(intent, "required"), _listed(intent, "optional")
    if both := sorted({*required} & {*optional}):
        raise intent.error(f'slot "{shortened(both[0])}" is both required and optional.')
    required += [key for key in always if key not in required and key not in optional]
    return {
        "name": name,
        "description": intent.data.get("description"),
        "is_transactional": intent.get("transactional", bool, False),
        "required_slots": required,
        "optional_slots": optional + [key for key in unnamed if key not in required],
    }


def _entries(service: Record, label: str, limit: int) -> dict[str, Record]:
    """The slots or intents by name, each holding what was written for it as its "body"."""
    key = f"{label}s"
    written = service.data.get(key)
    items = written if isinstance(written, Mapping) else _items(service, key)
    service.refuse_excess(key, items, limit)
    pairs = list(items.items()) if isinstance(items, Mapping) else _pairs(service, label, items)
    for name, _ in pairs:
        if not isinstance(name, str):
            raise service.error(f"the name of each {label} should be text, but one is {kind_of(name)}.")
    service.refuse_duplicates(label, (name for name, _ in pairs))
    return {
        name: Record({"body": {} if body in (None, "null") else body}, f'{service.place}: {label} "{shortened(name)}"')
        for name, body in pairs
    }


def _pairs(service: Record, label: str, items: list[Any]) -> list[tuple[Any, Any]]:
    """Reads `- size`, `- size: ...` and `- name: size`."""
    # Among entries like `- size: ...`, `- name: ...` is a slot called "name".
    keyed = any(isinstance(item, Mapping) and not {"name", label} & item.keys() for item in items)
    pairs: list[tuple[Any, Any]] = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, Mapping):
            pairs.append((item, None))
        elif len(item) == 1 and (keyed or not isinstance(item.get("name", item.get(label)), str)):
            pairs += item.items()
        else:
            key = label if label in item else "name"
            name = Record(item, f"{service.place}: {label} {number}").name(key)
            pairs.append((name, {other: value for other, value in item.items() if other != key}))
    return pairs


def _items(record: Record, key: str) -> list[Any]:
    """A list, which may be typed without its brackets."""
    if isinstance(value := record.data.get(key), str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return list(record.get(key, list, []))


def _listed(intent: Record, *keys: str) -> list[str]:
    lists = Record({key: _items(intent, key) for key in keys}, intent.place)
    for key in keys:
        lists.refuse_excess(f"{key} slots", lists.data[key], MAX_SLOTS)
    return [name for key in keys for name in lists.texts(key)]


def _respelt(record: Record, keys: _Keys) -> Record:
    """The record under its main spellings. An unknown key is a slip, such as a wrong indent."""
    data = {}
    for written, value in record.data.items():
        spelling = str(written).lower().replace("-", "_").replace(" ", "_")
        key = next((key for key, others in keys.items() if spelling == key or spelling in others), None)
        if key is None:
            hint = suggestion(spelling, keys) or f" The keys are {', '.join(keys)}."
            raise record.error(f'unknown key "{shortened(written)}".{hint}')
        if key in data:
            raise record.error(f'"{written}" repeats "{key}".')
        data[key] = value
    return Record({key: value for key, value in data.items() if value not in (None, "null")}, record.place)
