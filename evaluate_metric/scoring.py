"""Scores predicted dialogue states against their references. Needs only the standard library."""

import reprlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from math import prod
from statistics import fmean
from typing import Any

from .pairing import Pair, check_services, pair_dialogues
from .protocols import Unit, Verdict, judge_frames, judge_turns
from .reading import Schema, ScoringError, quote, read_schema

__all__ = ["MATCHERS", "PROTOCOLS", "ScoringError", "joint_scores", "judge", "score"]

_JUDGES = {"sgd": judge_frames, "exact": judge_turns}
MATCHERS = {"sgd": "fuzzy (difflib token sort ratio)", "exact": "exact (ignoring case and outer spaces)"}
PROTOCOLS = tuple(_JUDGES)


def score(
    references: Sequence[Mapping[str, Any]],
    predictions: Sequence[Mapping[str, Any]],
    *,
    protocol: str = "sgd",
    schema: Sequence[Mapping[str, Any]] | Mapping[str, Any] | None = None,
    seen_services: Iterable[str] | None = None,
    reference_name: str = "references",
    prediction_name: str = "predictions",
) -> dict[str, Any]:
    """Score two lists of dialogues in SGD's format, matched by `dialogue_id`.

    The result holds `protocol`, `matcher`, `dialogues`, `count` and the five measures; the count and measures
    again in `by_service`, `by_domain`, `by_tag`, `seen` and `unseen`; each slot's accuracy in `by_slot`; under `exact`,
    `schema_slot_accuracy`; and `notes` on any relaxation.
    A measure that is undefined has no key. Input that cannot be scored raises `ScoringError`,
    whose message starts with `reference_name` or `prediction_name` when the dialogues are at fault.
    """
    seen = None if seen_services is None else _read_seen(seen_services)
    services = None if schema is None else read_schema(schema)
    pairs, judged = judge(references, predictions, protocol, services, reference_name, prediction_name)
    units = [unit for dialogue in judged for unit in dialogue]
    left_out, tagged = _left_out(pairs, protocol, services), _by_tag(pairs, judged)

    def by(group_of: Callable[[str], str]) -> dict[str, dict[str, float]]:
        return {name: _measures(group, left_out) for name, group in sorted(_split(units, group_of).items())}

    return {
        "protocol": protocol,
        "matcher": MATCHERS[protocol],
        "dialogues": len(pairs),
        **_measures(units, left_out),
        **(_over_whole_schema(units, services) if protocol == "exact" and services else {}),
        "by_service": by(lambda service: service),
        "by_domain": by(lambda service: service.partition("_")[0]),
        "by_slot": _by_slot(units),
        **({"by_tag": {tag: _measures(tagged[tag], left_out) for tag in sorted(tagged)}} if tagged else {}),
        **({} if seen is None else by(lambda service: "seen" if service in seen else "unseen")),
        "notes": [*left_out.values(), *(_ignored_by_sgd(pairs, services) if protocol == "sgd" else ())],
    }


def joint_scores(
    references: object,
    predictions: object,
    protocol: str,
    schema: object,
    reference_name: str,
    prediction_name: str,
) -> list[list[float]]:
    """For each reference dialogue, the scores of its units. Their overall mean is joint goal accuracy."""
    services = None if schema is None else read_schema(schema)
    _, judged = judge(references, predictions, protocol, services, reference_name, prediction_name)
    return [_joint(units) for units in judged]


def judge(
    references: object,
    predictions: object,
    protocol: str,
    schema: Schema | None,
    reference_name: str,
    prediction_name: str,
) -> tuple[list[Pair], list[list[Unit]]]:
    """The paired dialogues, and the units of each."""
    if protocol not in PROTOCOLS:
        raise ScoringError(f"unknown protocol {quote(str(protocol))}: use {' or '.join(map(quote, PROTOCOLS))}")
    pairs = pair_dialogues(references, predictions, reference_name, prediction_name)
    if schema is not None:
        for reference, _ in pairs:
            check_services(reference, schema)
    return pairs, [list(_JUDGES[protocol](*pair, schema)) for pair in pairs]


def _read_seen(seen_services: object) -> set[str]:
    if isinstance(seen_services, Iterable) and not isinstance(seen_services, str):
        names = list(seen_services)
        if all(isinstance(name, str) for name in names):
            return set(names)
    raise ScoringError(f"seen_services should be a list of service names, but is {reprlib.repr(seen_services)}")


def _split(units: Iterable[Unit], group_of: Callable[[str], str]) -> dict[str, list[Unit]]:
    """Each group's share of every unit that involves one of its services."""
    groups: dict[str, list[Unit]] = defaultdict(list)
    for unit in units:
        shares: dict[str, list[Verdict]] = defaultdict(list)
        for verdict in unit:
            if verdict.involved:
                shares[group_of(verdict.service)].append(verdict)
        for name, share in shares.items():
            groups[name].append(share)
    return groups


def _by_tag(pairs: Sequence[Pair], judged: Sequence[Sequence[Unit]]) -> dict[str, list[Unit]]:
    groups: dict[str, list[Unit]] = defaultdict(list)
    for (reference, _), units in zip(pairs, judged, strict=True):
        for unit in filter(None, units):
            for tag in reference.turns[unit[0].turn].tags:
                groups[tag].append(unit)
    return groups


def _by_slot(units: Iterable[Unit]) -> dict[str, dict[str, float]]:
    by_slot = {}
    for service, shares in sorted(_split(units, lambda service: service).items()):
        verdicts = [verdict for share in shares for verdict in share]
        for slot in sorted({slot for verdict in verdicts for slot in verdict.slots}):
            goals = [verdict.goals[slot] for verdict in verdicts if slot in verdict.goals]
            by_slot[f"{service}/{slot}"] = {
                "count": len(verdicts),
                # A slot that no schema declares is judged only where it is filled; elsewhere it is right.
                "slot_accuracy": fmean(verdict.slots.get(slot, 1.0) for verdict in verdicts),
                "filled": len(goals),
                **({"average_goal_accuracy": fmean(goals)} if goals else {}),
            }
    return by_slot


def _joint(units: Iterable[Unit]) -> list[float]:
    return [
        prod(value for verdict in unit for value in verdict.slots.values())
        for unit in units
        if all(verdict.joint_is_defined for verdict in unit)
    ]


def _measures(units: Sequence[Unit], left_out: Collection[str]) -> dict[str, float]:
    verdicts = [verdict for unit in units for verdict in unit]
    slots = [[value for verdict in unit for value in verdict.slots.values()] for unit in units]
    goals = [[value for verdict in unit for value in verdict.goals.values()] for unit in units]
    samples = {
        "joint_goal_accuracy": _joint(units),
        "average_goal_accuracy": [fmean(scores) for scores in goals if scores],
        "slot_accuracy": [fmean(scores) for scores in slots if scores],
        "intent_accuracy": [verdict.intent for verdict in verdicts if verdict.intent is not None],
        "requested_slots_f1": [verdict.requested for verdict in verdicts if verdict.requested is not None],
    }
    means = {name: fmean(sample) for name, sample in samples.items() if sample and name not in left_out}
    return {"count": len(units), **means}


def _over_whole_schema(units: Sequence[Unit], schema: Schema) -> dict[str, float]:
    """Slot accuracy as papers on MultiWOZ give it: the empty slots of services that a dialogue never uses count too."""
    declared, means = sum(map(len, schema.values())), []
    for unit in units:
        count = declared + sum(slot not in schema.get(v.service, ()) for v in unit for slot in v.slots)
        wrong = sum(1 - value for verdict in unit for value in verdict.slots.values())
        if count:
            means.append((count - wrong) / count)
    return {"schema_slot_accuracy": fmean(means)} if means else {}


def _left_out(pairs: Sequence[Pair], protocol: str, schema: Schema | None) -> dict[str, str]:
    """The measures that this input cannot support, each with the note that says why."""
    states = [state for _, prediction in pairs for turn in prediction.turns for state in turn.frames.values()]
    notes = {}
    if schema is None:
        free_text = "every slot counts as free text and " if protocol == "sgd" else ""
        notes["slot_accuracy"] = f"No schema was given, so {free_text}slot accuracy is left out."
    if all(state.intent is None for state in states):
        notes["intent_accuracy"] = 'No prediction has "active_intent", so intent accuracy is left out.'
    if all(state.requested is None for state in states):
        notes["requested_slots_f1"] = 'No prediction has "requested_slots", so requested-slot F1 is left out.'
    return notes


def _ignored_by_sgd(pairs: Sequence[Pair], schema: Schema | None) -> Iterator[str]:
    """Notes on what the official rules passed over in this input."""
    extra_frames = frameless_turns = 0
    unknown_slots: set[str] = set()
    for reference, prediction in pairs:
        for expected, predicted in zip(reference.turns, prediction.turns, strict=True):
            frameless_turns += expected.speaker == "user" and not expected.frames
            for service, state in predicted.frames.items():
                if service not in expected.frames:
                    extra_frames += bool(state.values)
                elif schema is not None:
                    filled = {*state.values, *expected.frames[service].values}
                    unknown_slots.update(f"{service}.{slot}" for slot in filled.difference(schema[service]))
    if extra_frames:
        yield f"Predicted frames with values but no reference frame were ignored: {extra_frames}."
    if frameless_turns:
        yield f"User turns with no reference frame were not scored: {frameless_turns}."
    if unknown_slots:
        more = f" and {len(unknown_slots) - 5} more" if len(unknown_slots) > 5 else ""
        yield f"Slots outside the schema were ignored: {', '.join(sorted(unknown_slots)[:5])}{more}."
