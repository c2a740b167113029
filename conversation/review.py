"""Decides which of a tracker's proposals enter a conversation's state, and completes that state."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from ..processing.dialogue import Turn
from ..processing.schema import Schema, Service
from ..processing.state import Change, Evidence, ServiceState, State, Value
from .mentions import mention_pattern
from .typed_values import parse_value

Validator = Callable[[str, str, Value], bool]
"""Takes a service's name, a slot's name and a new value, and says whether the slot may hold it."""

# For a service and slot that was edited, or refused a value: the first turn whose mentions still count.
Floors = Mapping[tuple[str, str], int]


@dataclass(frozen=True)
class Rules:
    schema: Schema
    threshold: float
    reference_time: datetime
    validator: Validator | None = None

    def review(self, before: State, proposed: State, turns: tuple[Turn, ...], floors: Floors) -> State:
        accepted, held_back, refused = [], [], []
        for change in _differences(before, proposed):
            if change.new is None:
                accepted.append(change)
                continue
            mentioned = _mentioned_since(change.new, floors.get((change.service, change.slot), 0), turns)
            if mentioned is None:
                continue
            new = self.typed(change.service, change.slot, replace(mentioned, confidence=round(mentioned.confidence, 3)))
            if new.confidence < self.threshold:
                held_back.append(replace(change, new=new))
            elif self.validator and not self.validator(change.service, change.slot, new):
                refused.append(replace(change, new=new))
            else:
                accepted.append(replace(change, new=new))
        return replace(self.apply(before, proposed, accepted), held_back=tuple(held_back), refused=tuple(refused))

    def apply(self, before: State, turn: State, changes: Iterable[Change]) -> State:
        """The values of `before` with `changes` made, under the intents and requests of `turn`."""
        changes = tuple(changes)
        services = {}
        for service in self.schema:
            old, new = before[service.name], turn[service.name]
            edits = {change.slot: change.new for change in changes if change.service == service.name}
            same = (old.active_intent, old.requested_slots) == (new.active_intent, new.requested_slots)
            services[service.name] = old if same and not edits else _completed(service, new, {**old.values, **edits})
        return State(services, turn.in_play, turn.warnings, changes)

    def typed(self, service: str, slot_name: str, value: Value) -> Value:
        slot = next(slot for slot in self.schema[service].slots if slot.name == slot_name)
        return replace(value, parsed=parse_value(value.text, slot, self.reference_time))


def _differences(before: State, after: State) -> Iterator[Change]:
    for name, service in after.services.items():
        old, new = before[name].values, service.values
        for slot in {**old, **new}:
            if old.get(slot) != new.get(slot):
                yield Change(name, slot, old.get(slot), new.get(slot))


def _mentioned_since(value: Value, floor: int, turns: tuple[Turn, ...]) -> Value | None:
    if value.evidence is None or value.evidence.turn >= floor:
        return value
    # A tracker may point at an old mention of a value that the user has just said again.
    again = mention_pattern(value.text).search(turns[-1].utterance)
    return replace(value, evidence=Evidence(len(turns) - 1, "USER", *again.span())) if again else None


def _completed(service: Service, state: ServiceState, values: Mapping[str, Value | None]) -> ServiceState:
    filled = {slot.name: value for slot in service.slots if (value := values.get(slot.name))}
    required = next((i.required_slots for i in service.intents if i.name == state.active_intent), ())
    return replace(state, values=filled, missing_slots=tuple(slot for slot in required if slot not in filled))
