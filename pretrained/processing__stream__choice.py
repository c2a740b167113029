"""Chooses a service's values from what each of its slots may end up with."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .processing__schema import DONTCARE, Slot
from .processing__state import Evidence, Value
from .processing__stream__calibration import Calibration

# What a slot may end up with, or None for nothing, and its probability.
Outcome = tuple[Value | None, float]


@dataclass(frozen=True)
class Chooser:
    """`StreamPacker` describes the settings."""

    calibration: Calibration
    empty_weight: float
    overlap_weight: float

    def __post_init__(self) -> None:
        if not (0 < self.empty_weight <= 1 and 0 <= self.overlap_weight <= 1):
            raise ValueError("empty_weight must be above 0 and at most 1, and overlap_weight from 0 to 1.")

    def choose(self, outcomes: Mapping[Slot, Sequence[Outcome]], before: Mapping[str, Value]) -> dict[str, Value]:
        """The surest slots choose first, and the words that they take count for less with the others."""
        alone = {slot: self._likeliest(outcomes[slot], before.get(slot.name), ()) for slot in outcomes}
        values: dict[str, Value] = {}
        taken: list[Evidence] = []
        for slot in sorted(alone, key=lambda slot: -alone[slot][1]):
            current = before.get(slot.name)
            value, probability = self._likeliest(outcomes[slot], current, taken) if taken else alone[slot]
            if value is None:
                continue
            if value is not current:
                value = replace(value, confidence=self.calibration.confidence(probability))
                # A boolean is implied by words, and does not use them up.
                if value.evidence and value.text != DONTCARE and not slot.is_boolean:
                    taken.append(value.evidence)
            values[slot.name] = value
        return values

    def _likeliest(self, outcomes: Sequence[Outcome], current: Value | None, taken: Sequence[Evidence]) -> Outcome:
        """Outcomes that give the same value add up. The likeliest of them is its evidence."""
        by_text: dict[str | None, list[Outcome]] = defaultdict(list)
        for value, probability in outcomes:
            weight = self._weight(value, current, taken)
            by_text[value.text.casefold() if value else None].append((value, weight * probability))
        totals = {text: sum(probability for _, probability in group) for text, group in by_text.items()}
        text = max(totals, key=totals.__getitem__)
        if current and text == current.text.casefold():
            return current, totals[text]
        return max(by_text[text], key=lambda outcome: outcome[1])[0], totals[text]

    def _weight(self, value: Value | None, current: Value | None, taken: Sequence[Evidence]) -> float:
        if value is None:
            return 1.0 if current else self.empty_weight
        if value is current or value.text == DONTCARE or not (words := value.evidence):
            return 1.0
        overlaps = any(words.turn == t.turn and words.start < t.end and t.start < words.end for t in taken)
        return self.overlap_weight if overlaps else 1.0
