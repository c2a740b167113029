"""What a tracker believes after a user turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .schema import NO_INTENT


@dataclass(frozen=True)
class ServiceState:
    active_intent: str = NO_INTENT
    requested_slots: tuple[str, ...] = ()
    """The slots that the user asked about in this turn."""
    slot_values: Mapping[str, str] = field(default_factory=dict)
    """An option as the schema spells it, free text as it was typed, or "dontcare"."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "active_intent": self.active_intent,
            "requested_slots": list(self.requested_slots),
            "slot_values": dict(self.slot_values),
        }


@dataclass(frozen=True)
class State:
    """The state of every loaded service. `state["Pizza"]` is that of one."""

    services: Mapping[str, ServiceState]
    in_play: tuple[str, ...] = ()
    """The services that the turn was taken to be about."""

    def __getitem__(self, service: str) -> ServiceState:
        return self.services[service]

    def to_dict(self) -> dict[str, dict[str, Any]]:
        return {name: state.to_dict() for name, state in self.services.items()}
