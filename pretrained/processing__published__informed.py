"""Finds the values that the system informed, which SM-DST can copy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .processing__dialogue import Dialogue, Turn
from .processing__packer import KnownValues
from .processing__schema import DONTCARE, Slot, truth_of
from .processing__state import Evidence, Value
from .processing__published__windows import system_turns_before

# A service's name, and one of its slots.
Place = tuple[str, Slot]


def collect_known_values(
    dialogues: Iterable[Dialogue], databases: Iterable[KnownValues]
) -> dict[str, dict[str, list[str]]]:
    states = ((f.service, f.state.slot_values) for d in dialogues for turn in d.turns for f in turn.frames if f.state)
    known: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for service, slots in [*states, *(item for database in databases for item in database.items())]:
        for slot, values in slots.items():
            known[service][slot].update(value.lower() for value in values)
    return {service: {slot: sorted(values) for slot, values in slots.items()} for service, slots in known.items()}


def informed_by_acts(turns: Sequence[Turn], user_turn: int, places: Sequence[Place]) -> list[Value | None]:
    informed = {}
    for index in system_turns_before(turns, user_turn):
        whole = Evidence(index, "SYSTEM", 0, len(turns[index].utterance))
        for frame in turns[index].frames:
            for action in frame.actions:
                if action.values and action.act not in ("REQUEST", "NOTIFY_FAILURE"):
                    informed[frame.service, action.slot] = Value(action.values[0], evidence=whole)
    return [informed.get((service, slot.name)) for service, slot in places]


class ValueSpotter:
    """Looks in the system's words for a slot's options, and for the values that it is known to take."""

    def __init__(self, known: KnownValues) -> None:
        self._known = known
        self._pattern = lru_cache(1024)(self._compile)

    def informed(self, turns: Sequence[Turn], user_turn: int, places: Sequence[Place]) -> list[Value | None]:
        return [self._spot(turns, system_turns_before(turns, user_turn), place) for place in places]

    def _spot(self, turns: Sequence[Turn], system_turns: range, place: Place) -> Value | None:
        for index in reversed(system_turns):
            if match := self._pattern(place).search(turns[index].utterance):
                return Value(match[0], evidence=Evidence(index, "SYSTEM", *match.span()))
        return None

    def _compile(self, place: Place) -> re.Pattern[str]:
        service, slot = place
        values = {*slot.options, *self._known.get(service, {}).get(slot.name, ())} - {DONTCARE}
        # The system's "yes" and "no" are hardly ever values.
        usable = sorted((v for v in values if v.strip() and truth_of(v) is None), key=lambda v: (-len(v), v))
        return re.compile(rf"(?<![\w:])(?:{'|'.join(map(re.escape, usable)) or '(?!)'})(?!\w|:\d)", re.IGNORECASE)
