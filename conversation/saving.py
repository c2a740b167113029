"""The saved form of a conversation. It records what each turn did, so it opens the same under any model."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from ..processing.dialogue import Turn, parse_message
from ..processing.errors import InputError
from ..processing.record import Record
from ..processing.schema import parse_schema
from ..processing.state import Change, Evidence, State, Value
from .clock import reference_in_zone
from .log import Entry
from .review import Rules, Validator

CONVERSATION_FORMAT = 1

_KINDS_OF_CHANGE = ("changes", "held_back", "refused")


def conversation_to_dict(rules: Rules, log: Sequence[Entry]) -> dict[str, Any]:
    befores = [State.empty(rules.schema), *(entry.state for entry in log)]
    return {
        "format_version": CONVERSATION_FORMAT,
        "schema": rules.schema.to_list(),
        "threshold": rules.threshold,
        "reference_time": rules.reference_time.isoformat(),
        "timezone": getattr(rules.reference_time.tzinfo, "key", None),
        "log": [_entry_to_dict(entry, before) for entry, before in zip(log, befores, strict=False)],
    }


def _entry_to_dict(entry: Entry, before: State) -> dict[str, Any]:
    state = entry.state
    message = {"role": entry.turn.speaker.lower(), "content": entry.turn.utterance} if entry.turn else {}
    if entry.is_system_turn:
        return message
    effects = {
        "in_play": list(state.in_play),
        "intents": {
            name: s.active_intent for name, s in state.services.items() if s.active_intent != before[name].active_intent
        },
        "requested": {name: list(s.requested_slots) for name, s in state.services.items() if s.requested_slots},
        "warnings": list(state.warnings),
        **{kind: [_change_to_dict(change) for change in getattr(state, kind)] for kind in _KINDS_OF_CHANGE},
    }
    return message | {key: effect for key, effect in effects.items() if effect}


def _change_to_dict(change: Change) -> dict[str, Any]:
    saved: dict[str, Any] = {"service": change.service, "slot": change.slot}
    if value := change.new:
        saved |= {"text": value.text, "confidence": value.confidence}
        if value.evidence:
            saved["evidence"] = [value.evidence.turn, value.evidence.start, value.evidence.end]
    return saved


def conversation_from_dict(data: object, source: str, validator: Validator | None) -> tuple[Rules, list[Entry]]:
    record = Record(data, source)
    if "format_version" not in record.data:
        raise record.error('this is not a saved conversation: it has no "format_version".')
    if (version := record.get("format_version", int)) > CONVERSATION_FORMAT:
        raise record.error(f"its format version, {version}, needs a newer release of dast.")
    schema = parse_schema(record.get("schema", list), f"{source}: schema")
    written, timezone = record.get("reference_time", str), record.get("timezone", str, "")
    try:
        reference_time = reference_in_zone(datetime.fromisoformat(written), timezone or None)
    except ValueError as error:
        raise record.error(f'"reference_time": {error}') from None
    rules = Rules(schema, _fraction(record, "threshold"), reference_time, validator)

    log: list[Entry] = []
    turns: list[Turn] = []
    state = State.empty(schema)
    for saved in record.records("log", "log entry", required=True):
        turn = parse_message(saved) if "role" in saved.data else None
        turns += [turn] if turn else []
        if not turn or turn.speaker == "USER":
            state = _read_state(saved, state, turns, rules)
        if not turn and len(state.changes) != 1:
            raise saved.error('it should be a turn, with a "role", or an edit, with one change.')
        log.append(Entry(turn, state))
    return rules, log


def _read_state(saved: Record, before: State, turns: list[Turn], rules: Rules) -> State:
    intents, requested = (Record(saved.get(key, dict, {}), f"{saved.place}: {key}") for key in ("intents", "requested"))
    services = {
        name: replace(s, active_intent=intents.get(name, str, s.active_intent), requested_slots=requested.texts(name))
        for name, s in before.services.items()
    }
    changes, held_back, refused = (
        tuple(_read_change(change, before, turns, rules) for change in saved.records(kind, "change"))
        for kind in _KINDS_OF_CHANGE
    )
    state = rules.apply(before, State(services, saved.texts("in_play"), saved.texts("warnings")), changes)
    return replace(state, held_back=held_back, refused=refused)


def _read_change(saved: Record, before: State, turns: list[Turn], rules: Rules) -> Change:
    service, slot = saved.name("service"), saved.name("slot")
    if service not in before.services or slot not in rules.schema[service].fillable_slots:
        raise saved.error(f'the schema has no slot "{slot}" in service "{service}".')
    value = None
    if "text" in saved.data:
        match saved.get("evidence", list, []):
            case []:
                evidence = None
            case [int(turn), int(start), int(end)] if 0 <= turn < len(turns):
                evidence = Evidence(turn, turns[turn].speaker, start, end)
            case _:
                raise saved.error('"evidence" should be an earlier turn\'s index, a start and an end.')
        value = rules.typed(service, slot, Value(saved.get("text", str), _fraction(saved, "confidence"), evidence))
    return Change(service, slot, before[service].values.get(slot), value)


def _fraction(record: Record, key: str) -> float:
    value = record.data.get(key)
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError(f'{record.place}: "{key}" should be a number from 0 to 1.')
    return value
