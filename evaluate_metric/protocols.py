"""The protocols: what a unit of scoring is, and how each service is judged within it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .matching import exact_match, fuzzy_match
from .reading import NO_INTENT, Dialogue, Schema, ScoringError, State, quote

_EMPTY = State({})


@dataclass(frozen=True)
class Verdict:
    """The scores of one service at one user turn. None means not judged."""

    service: str
    turn: int  # its index in the dialogue
    expected: State
    predicted: State
    involved: bool  # if not, the verdict counts overall but in no group
    slots: Mapping[str, float]  # a score for every slot judged
    goals: Mapping[str, float]  # the scores of the slots that the reference fills
    joint_is_defined: bool
    intent: float | None
    requested: float | None


Unit = Sequence[Verdict]


def judge_frames(reference: Dialogue, prediction: Dialogue, schema: Schema | None) -> Iterator[Unit]:
    """The `sgd` protocol: a unit for each reference frame, by the official scorer's rules."""
    for turn, (reference_turn, predicted_turn) in enumerate(zip(reference.turns, prediction.turns, strict=True)):
        for service, expected in reference_turn.frames.items():
            predicted = predicted_turn.frames.get(service)
            if predicted is None:
                raise ScoringError(
                    f"{predicted_turn.place}: no frame for service {quote(service)}. "
                    'The "sgd" protocol needs one for every reference frame'
                )
            if schema is None:
                slots: Mapping[str, bool] = dict.fromkeys(sorted({*expected.values, *predicted.values}), False)
            else:
                slots = schema[service]
            scores = {
                slot: _slot_score(slot, expected, predicted, _categorical if categorical else _free_text)
                for slot, categorical in slots.items()
            }
            verdict = Verdict(
                service,
                turn,
                expected,
                predicted,
                involved=True,
                slots=scores,
                goals={slot: score for slot, score in scores.items() if slot in expected.values},
                joint_is_defined=schema is None or bool(slots),
                intent=_intent_score(expected, predicted),
                requested=_requested_f1(expected, predicted),
            )
            yield [verdict]


def judge_turns(reference: Dialogue, prediction: Dialogue, schema: Schema | None) -> Iterator[Unit]:
    """The `exact` protocol: a unit for each user turn, over the states of all services so far."""
    expected_states = dict.fromkeys(reference.services, _EMPTY)
    predicted_states: dict[str, State] = {}
    for turn, (reference_turn, predicted_turn) in enumerate(zip(reference.turns, prediction.turns, strict=True)):
        if reference_turn.speaker != "user":
            continue
        expected_states.update(reference_turn.frames)
        predicted_states.update(predicted_turn.frames)
        unit = []
        for service in {*expected_states, *predicted_states}:
            expected, predicted = expected_states.get(service, _EMPTY), predicted_states.get(service, _EMPTY)
            involved = service in reference.services
            # Other services' empty slots are left out, or a larger schema would raise slot accuracy.
            declared = schema[service] if schema is not None and involved else ()
            scores = {
                slot: _slot_score(slot, expected, predicted, _any_spelling)
                for slot in {*declared, *expected.values, *predicted.values}
            }
            frame = reference_turn.frames.get(service, _EMPTY)
            verdict = Verdict(
                service,
                turn,
                expected,
                predicted,
                involved=involved,
                slots=scores,
                goals={slot: scores[slot] for slot in expected.values},
                joint_is_defined=True,
                intent=_intent_score(frame, predicted),
                # An intent holds until it changes, but a request belongs to one turn.
                requested=_requested_f1(frame, predicted_turn.frames.get(service, _EMPTY)),
            )
            unit.append(verdict)
        yield unit


def _slot_score(slot: str, expected: State, predicted: State, match: Callable[[Sequence[str], str], float]) -> float:
    if slot in expected.values and slot in predicted.values:
        return match(expected.values[slot], predicted.values[slot][0])
    return float(slot not in expected.values and slot not in predicted.values)


def _categorical(spellings: Sequence[str], value: str) -> float:
    return float(spellings[0] == value)


def _free_text(spellings: Sequence[str], value: str) -> float:
    return max(fuzzy_match(spelling, value) for spelling in spellings)


def _any_spelling(spellings: Sequence[str], value: str) -> float:
    return max(exact_match(spelling, value) for spelling in spellings)


def _intent_score(expected: State, predicted: State) -> float | None:
    if expected.intent is None:
        return None
    return float(expected.intent == (NO_INTENT if predicted.intent is None else predicted.intent))


def _requested_f1(expected: State, predicted: State) -> float | None:
    if expected.requested is None:
        return None
    wanted, given = Counter(expected.requested), Counter(predicted.requested or ())
    total = wanted.total() + given.total()
    return 2 * (wanted & given).total() / total if total else 1.0
