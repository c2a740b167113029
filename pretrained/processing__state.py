"""What a tracker believes after a user turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any

from .processing__dialogue import Speaker
from .processing__schema import NO_INTENT, Schema


@dataclass(frozen=True)
class Evidence:
    """The mention that first set a value: `turns[turn].utterance[start:end]`, counting both speakers' turns."""

    turn: int
    speaker: Speaker
    start: int
    end: int


@dataclass(frozen=True)
class Value:
    text: str
    """An option as the schema spells it, free text as it was typed, or "dontcare"."""
    confidence: float = 1.0
    evidence: Evidence | None = None
    """None for a value that the caller set."""
    parsed: int | float | bool | date | time | None = None
    """What the text means, for a typed slot of a `Conversation`."""


@dataclass(frozen=True)
class Change:
    service: str
    slot: str
    old: Value | None
    new: Value | None


@dataclass(frozen=True)
class ServiceState:
    active_intent: str = NO_INTENT
    requested_slots: tuple[str, ...] = ()
    """The slots that the user asked about in this turn."""
    values: Mapping[str, Value] = field(default_factory=dict)
    missing_slots: tuple[str, ...] = ()
    """In a `Conversation`, the required slots of the active intent that have no value."""

    @property
    def slot_values(self) -> dict[str, str]:
        return {slot: value.text for slot, value in self.values.items()}

    def to_dict(self) -> dict[str, Any]:
        return {
            "active_intent": self.active_intent,
            "requested_slots": list(self.requested_slots),
            "slot_values": self.slot_values,
        }


@dataclass(frozen=True)
class State:
    """The state of every loaded service, with what the last turn did. `state["Pizza"]` is one service's."""

    services: Mapping[str, ServiceState]
    in_play: tuple[str, ...] = ()
    """The services that the turn was taken to be about."""
    warnings: tuple[str, ...] = ()
    """Says so if the tracker had to cut its input."""
    changes: tuple[Change, ...] = ()
    held_back: tuple[Change, ...] = ()
    """Changes not made, because their confidence was below the conversation's threshold."""
    refused: tuple[Change, ...] = ()
    """Changes not made, because the conversation's validator refused them."""

    @classmethod
    def empty(cls, schema: Schema) -> "State":
        return cls(dict.fromkeys(schema.names, ServiceState()))

    def __getitem__(self, service: str) -> ServiceState:
        return self.services[service]

    def to_dict(self) -> dict[str, dict[str, Any]]:
        return {name: state.to_dict() for name, state in self.services.items()}
