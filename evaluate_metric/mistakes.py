"""Finds the turns at which a mistake first enters the state. Later turns that merely keep it are left out."""

from collections.abc import Iterator, Sequence
from typing import Any

from .protocols import Unit
from .reading import Dialogue, read_schema
from .scoring import judge


def first_mistakes(
    references: object,
    predictions: object,
    *,
    protocol: str = "sgd",
    schema: object = None,
    reference_name: str = "references",
    prediction_name: str = "predictions",
) -> list[dict[str, Any]]:
    """One entry for each slot that turns wrong, or wrong in a new way. The arguments are those of `score`."""
    services = None if schema is None else read_schema(schema)
    pairs, judged = judge(references, predictions, protocol, services, reference_name, prediction_name)
    return [
        mistake for (reference, _), units in zip(pairs, judged, strict=True) for mistake in _entering(reference, units)
    ]


def _entering(reference: Dialogue, units: Sequence[Unit]) -> Iterator[dict[str, Any]]:
    standing: dict[str, dict[str, tuple[set[str], str | None]]] = {}
    for verdict in (verdict for unit in units for verdict in sorted(unit, key=lambda verdict: verdict.service)):
        before, wrong = standing.get(verdict.service, {}), {}
        for slot in sorted(slot for slot, score in verdict.slots.items() if score < 1):
            expected = list(verdict.expected.values.get(slot, ()))
            predicted = verdict.predicted.values.get(slot, [None])[0]
            wrong[slot] = ({*expected} or {""}, predicted)
            # SGD adds spellings to a value as they are said, which makes no new mistake.
            if slot in before and before[slot][1] == predicted and before[slot][0] & wrong[slot][0]:
                continue
            prompt = reference.turns[verdict.turn - 1] if verdict.turn else None
            yield {
                "dialogue_id": reference.identifier,
                "turn": verdict.turn + 1,
                "system": prompt.utterance if prompt and prompt.speaker == "system" else None,
                "user": reference.turns[verdict.turn].utterance,
                "service": verdict.service,
                "slot": slot,
                "expected": expected,
                "predicted": predicted,
            }
        standing[verdict.service] = wrong
