"""Services, with their intents and slots, and their parser for SGD's schema format."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .processing__errors import InputError, shortened, suggestion
from .processing__limits import (
    MAX_DESCRIPTION_CHARACTERS,
    MAX_INTENTS,
    MAX_NAME_CHARACTERS,
    MAX_OPTIONS,
    MAX_SERVICE_OPTIONS,
    MAX_SERVICES,
    MAX_SLOTS,
)
from .processing__record import TRUTH, Record, kind_of, records

DONTCARE = "dontcare"
NO_INTENT = "NONE"
SLOT_TYPES = ("integer", "number", "boolean", "date", "time")
BOOLEAN_OPTIONS = ("True", "False")

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Slot:
    name: str
    description: str = ""
    options: tuple[str, ...] = ()
    """The values of a categorical slot. A slot with none takes free text."""
    type: str | None = None
    """One of `SLOT_TYPES`. It says how a value is parsed; the state keeps the text as said."""

    def __post_init__(self) -> None:
        if self.type == "boolean" and not self.options:
            object.__setattr__(self, "options", BOOLEAN_OPTIONS)

    @property
    def is_boolean(self) -> bool:
        return len(self.options) == 2 and {truth_of(option) for option in self.options} == {True, False}


@dataclass(frozen=True)
class Intent:
    name: str
    description: str = ""
    is_transactional: bool = False
    required_slots: tuple[str, ...] = ()
    optional_slots: tuple[str, ...] = ()


@dataclass(frozen=True)
class Service:
    name: str
    description: str = ""
    slots: tuple[Slot, ...] = ()
    intents: tuple[Intent, ...] = ()

    @cached_property
    def fillable_slots(self) -> frozenset[str]:
        """The slots that can hold a value. The others can only be requested."""
        named = {name for intent in self.intents for name in intent.required_slots + intent.optional_slots}
        return frozenset(named or (slot.name for slot in self.slots))

    def to_dict(self) -> dict[str, Any]:
        return {
            "service_name": self.name,
            "description": self.description,
            "slots": [
                {
                    "name": slot.name,
                    "description": slot.description,
                    "is_categorical": bool(slot.options),
                    "possible_values": list(slot.options),
                    **({"type": slot.type} if slot.type else {}),
                }
                for slot in self.slots
            ],
            "intents": [
                {
                    "name": intent.name,
                    "description": intent.description,
                    "is_transactional": intent.is_transactional,
                    "required_slots": list(intent.required_slots),
                    "optional_slots": dict.fromkeys(intent.optional_slots, DONTCARE),
                }
                for intent in self.intents
            ],
        }


@dataclass(frozen=True)
class Schema:
    """The services that a conversation may be about."""

    services: tuple[Service, ...]

    def __iter__(self) -> Iterator[Service]:
        return iter(self.services)

    def __getitem__(self, name: str) -> Service:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Service]:
        return {service.name: service for service in self.services}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    def to_list(self) -> list[dict[str, Any]]:
        return [service.to_dict() for service in self.services]


def truth_of(option: str) -> bool | None:
    return TRUTH.get(option.strip().lower())


def parse_schema(data: object, source: str = "schema") -> Schema:
    """Read one service, or a list of services, in SGD's format. `source` opens every error message."""
    if isinstance(data, Mapping):
        data = [data]
    if not isinstance(data, list | tuple):
        raise InputError(f"{source}: expected a service or a list of services, but found {kind_of(data)}.")
    if not data:
        raise InputError(f"{source}: the list of services is empty.")
    whole = Record({}, source)
    whole.refuse_excess("services", data, MAX_SERVICES)
    services = tuple(_parse_service(record) for record in records(data, source, "service", "service_name"))
    whole.refuse_duplicates("service", (service.name for service in services))
    return Schema(services)


def _parse_service(record: Record) -> Service:
    record.refuse_excess("slots", record.get("slots", list, []), MAX_SLOTS)
    record.refuse_excess("intents", record.get("intents", list, []), MAX_INTENTS)
    record.refuse_misspelt_keys("service_name", "description", "slots", "intents")
    name, description = _heading(record, "service_name")
    slots = tuple(_parse_slot(slot) for slot in record.records("slots", "slot", "name"))
    record.refuse_excess("options", [option for slot in slots for option in slot.options], MAX_SERVICE_OPTIONS)
    slot_names = [slot.name for slot in slots]
    record.refuse_duplicates("slot", slot_names)
    intents = tuple(_parse_intent(intent, slot_names) for intent in record.records("intents", "intent", "name"))
    record.refuse_duplicates("intent", (intent.name for intent in intents))
    if not slots and not intents:
        raise record.error("the service has no slots and no intents, so there is nothing to track.")
    return Service(name, description, slots, intents)


def _parse_slot(record: Record) -> Slot:
    record.refuse_misspelt_keys("name", "description", "is_categorical", "possible_values", "type")
    name, description = _heading(record, "name")
    slot_type = _parse_type(record)
    values = record.get("possible_values", list, [])
    # SGD lists mere examples under some free-text slots.
    if not record.get("is_categorical", bool, bool(values)) or (slot_type == "boolean" and not values):
        return Slot(name, description, type=slot_type)
    record.refuse_excess("options", values, MAX_OPTIONS)
    options = tuple(option for value in values if (option := _spell_option(record, value)) != DONTCARE)
    if not options:
        raise record.error('the slot is categorical, but has no options in "possible_values".')
    record.refuse_duplicates("option", options)
    slot = Slot(name, description, options, slot_type)
    if slot_type == "boolean" and not slot.is_boolean:
        raise record.error("the options of a boolean slot are yes and no, or true and false.")
    return slot


def _parse_type(record: Record) -> str | None:
    name = record.get("type", str, "text")
    if name not in (*SLOT_TYPES, "text", "string"):
        raise record.error(
            f'type "{shortened(name)}" cannot be tracked. The types are text, {", ".join(SLOT_TYPES)}.'
            + suggestion(name, SLOT_TYPES)
        )
    return name if name in SLOT_TYPES else None


def _spell_option(record: Record, value: object) -> str:
    if not isinstance(value, str | int | float):
        raise record.error(f"the options should hold only text, but hold {kind_of(value)}.")
    try:
        option = value if isinstance(value, str) else json.dumps(value, allow_nan=False)
    except ValueError:
        raise record.error("an option is NaN, or too large a number.") from None
    if not option.strip():
        raise record.error("the slot has an empty option.")
    _check_text(record, "an option", option, MAX_NAME_CHARACTERS)
    return option


def _parse_intent(record: Record, slot_names: list[str]) -> Intent:
    record.refuse_misspelt_keys(
        "name", "description", "is_transactional", "required_slots", "optional_slots", "result_slots"
    )
    name, description = _heading(record, "name")
    if name == NO_INTENT:
        raise record.error(f'"{NO_INTENT}" is reserved: it means that no intent is active.')
    required = record.texts("required_slots")
    # SGD maps each optional slot to a default, which never enters the state.
    defaults = record.data.get("optional_slots")
    optional = tuple(defaults) if isinstance(defaults, Mapping) else record.texts("optional_slots")
    for verb, names in (
        ("requires", required),
        ("allows", optional),
        ("returns", record.texts("result_slots")),
    ):
        record.refuse_excess(f"slots that it {verb}", names, MAX_SLOTS)
        for slot in names:
            if slot not in slot_names:
                hint = suggestion(str(slot), slot_names)
                raise record.error(f'it {verb} slot "{shortened(slot)}", which the service lacks.{hint}')
    # A repeat says nothing new, and could not be written back as a key of "optional_slots".
    required, optional = tuple(dict.fromkeys(required)), tuple(dict.fromkeys(optional))
    return Intent(name, description, record.get("is_transactional", bool, False), required, optional)


def _heading(record: Record, name_key: str) -> tuple[str, str]:
    name, description = record.name(name_key), record.get("description", str, "")
    _check_text(record, "the name", name, MAX_NAME_CHARACTERS)
    _check_text(record, "the description", description, MAX_DESCRIPTION_CHARACTERS)
    return name, description


def _check_text(record: Record, label: str, text: str, limit: int) -> None:
    record.refuse_excess(f"characters in {label}", text, limit)
    if _SURROGATE.search(text):
        raise record.error(f"{label} holds a lone surrogate, which is half of a character.")
