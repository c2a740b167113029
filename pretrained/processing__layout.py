"""The order in which a schema's parts are packed: by name, so that their order in the schema cannot matter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .processing__schema import NO_INTENT, Intent, Schema, Service, Slot
from .processing__state import ServiceState, Value


@dataclass(frozen=True)
class ServiceLayout:
    """Says which slot, intent or option each row of a service's tensors stands for."""

    service: Service
    slots: tuple[Slot, ...]
    intents: tuple[Intent, ...]
    options: tuple[tuple[int, str], ...]
    """The slot's row and the option, for every slot that can hold a value."""

    @classmethod
    def of(cls, service: Service) -> "ServiceLayout":
        slots = tuple(sorted(service.slots, key=lambda slot: slot.name))
        options = tuple(
            (row, option)
            for row, slot in enumerate(slots)
            if slot.name in service.fillable_slots
            for option in slot.options
        )
        return cls(service, slots, tuple(sorted(service.intents, key=lambda intent: intent.name)), options)

    def intent_class(self, name: str) -> int:
        """0 for no intent, which is all that a service without intents has."""
        return next((row for row, intent in enumerate(self.intents, 1) if intent.name == name), 0)

    def option_rows(self, slot_row: int, spellings: Iterable[str]) -> list[int]:
        wanted = {spelling.lower() for spelling in spellings}
        return [at for at, (row, option) in enumerate(self.options) if row == slot_row and option.lower() in wanted]

    def state(self, intent_class: int, requested: set[str], values: Mapping[str, Value | None]) -> ServiceState:
        """A state with its slots back in the schema's order."""
        names = [slot.name for slot in self.service.slots]
        return ServiceState(
            self.intents[intent_class - 1].name if intent_class else NO_INTENT,
            tuple(name for name in names if name in requested),
            {name: value for name in names if name in self.service.fillable_slots and (value := values.get(name))},
        )


def layouts_of(schema: Schema) -> list[ServiceLayout]:
    return [ServiceLayout.of(schema[name]) for name in sorted(schema.names)]
