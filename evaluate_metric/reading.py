"""Checks dialogues and schemas in SGD's format, and keeps the parts that are scored."""

import json
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

NO_INTENT = "NONE"
Schema = Mapping[str, Mapping[str, bool]]  # service -> slot -> whether it is categorical

_SPEAKERS = {"user": "user", "system": "system", "assistant": "system"}
_KINDS: dict[type, tuple[str, tuple[type, ...]]] = {
    dict: ("an object", (dict,)),
    list: ("a list", (list, tuple)),
    str: ("a string", (str,)),
    bool: ("true or false", (bool,)),
}


class ScoringError(ValueError):
    """The input cannot be scored. The message gives the file, the place and the cause."""


@dataclass(frozen=True)
class State:
    """One service's state. `intent` and `requested` are None where the input lacks the key."""

    values: Mapping[str, Sequence[str]]
    intent: str | None = None
    requested: Sequence[str] | None = None

    @property
    def is_blank(self) -> bool:
        return not self.values and not self.requested and self.intent in (None, NO_INTENT)


@dataclass(frozen=True)
class Turn:
    place: str  # how a message about this turn starts
    speaker: str
    utterance: str
    frames: Mapping[str, State]  # by service; empty on system turns
    tags: frozenset[str]  # its own and its dialogue's


@dataclass(frozen=True)
class Dialogue:
    identifier: str
    place: str
    turns: Sequence[Turn]
    services: frozenset[str]  # those that the dialogue involves


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def read_dialogues(dialogues: object, source: str) -> dict[str, Dialogue]:
    """The dialogues by id. `source` names the input in messages."""
    by_id: dict[str, Dialogue] = {}
    for number, dialogue in enumerate(_expect(dialogues, list, f"{source}: the top level"), 1):
        position = f"{source}: dialogue number {number}"
        identifier = _expect(dialogue, dict, position).get("dialogue_id")
        identifier = str(identifier) if type(identifier) is int else _field(dialogue, "dialogue_id", str, position)
        place = f"{source}: dialogue {quote(identifier)}"
        if identifier in by_id:
            raise ScoringError(f"{place}: appears more than once")
        by_id[identifier] = _read_dialogue(dialogue, identifier, place)
    return by_id


def read_schema(schema: object) -> Schema:
    services: dict[str, dict[str, bool]] = {}
    listed = [schema] if isinstance(schema, dict) else _expect(schema, list, "schema: the top level")
    for number, service in enumerate(listed, 1):
        name = _field(service, "service_name", str, f"schema: service number {number}")
        place = f"schema: service {quote(name)}"
        if name in services:
            raise ScoringError(f"{place}: appears more than once")
        services[name] = {}
        for slot_number, slot in enumerate(_field(service, "slots", list, place), 1):
            slot_name = _field(slot, "name", str, f"{place}: slot number {slot_number}")
            categorical = _optional(slot, "is_categorical", bool, f"{place}: slot {quote(slot_name)}")
            services[name][slot_name] = bool(categorical)
    return services


def _read_dialogue(dialogue: dict[str, Any], identifier: str, place: str) -> Dialogue:
    tags = _optional_strings(dialogue, "tags", place) or ()
    turns = [
        _read_turn(turn, tags, f"{place}: turn {number}")
        for number, turn in enumerate(_field(dialogue, "turns", list, place), 1)
    ]
    listed = _optional_strings(dialogue, "services", place) or ()
    # MultiWOZ 2.2 pads every turn with a blank frame for each service that the dialogue does not list.
    framed = {name for turn in turns for name, state in turn.frames.items() if not (listed and state.is_blank)}
    return Dialogue(identifier, place, turns, frozenset(framed.union(listed)))


def _read_turn(turn: Any, shared_tags: Sequence[str], place: str) -> Turn:
    written = _field(turn, "speaker", str, place)
    speaker = _SPEAKERS.get(written.lower())
    if speaker is None:
        raise ScoringError(f'{place}: the speaker should be "USER" or "SYSTEM", but is {quote(written)}')
    utterance = _field(turn, "utterance", str, place)
    frames: dict[str, State] = {}
    if speaker == "user":
        if turn.get("frames") is None:
            raise ScoringError(f'{place}: "frames" is missing, so this user turn has no labelled state')
        for number, frame in enumerate(_field(turn, "frames", list, place), 1):
            service = _field(frame, "service", str, f"{place}: frame {number}")
            frame_place = f"{place}: service {quote(service)}"
            if service in frames:
                raise ScoringError(f"{frame_place}: has more than one frame")
            frames[service] = _read_state(_field(frame, "state", dict, frame_place), frame_place)
    tags = frozenset([*shared_tags, *(_optional_strings(turn, "tags", place) or ())])
    return Turn(place, speaker, utterance, frames, tags)


def _read_state(state: dict[str, Any], place: str) -> State:
    values = {}
    for slot, value in _field(state, "slot_values", dict, place).items():
        _expect(slot, str, f"{place}: a slot's name")
        spellings = [value] if isinstance(value, str) else value
        # Arrow tables pad unset slots with None.
        if spellings is not None and _strings(spellings, f"{place}: slot {quote(slot)}"):
            values[slot] = spellings
    intent = _optional(state, "active_intent", str, place)
    return State(values, intent, _optional_strings(state, "requested_slots", place))


def _field(parent: Any, key: str, kind: type, place: str) -> Any:
    if key not in _expect(parent, dict, place):
        raise ScoringError(f'{place}: "{key}" is missing')
    return _expect(parent[key], kind, f'{place}: "{key}"')


def _optional(parent: dict[str, Any], key: str, kind: type, place: str) -> Any:
    return None if parent.get(key) is None else _field(parent, key, kind, place)


def _optional_strings(parent: dict[str, Any], key: str, place: str) -> Sequence[str] | None:
    return None if parent.get(key) is None else _strings(parent[key], f'{place}: "{key}"')


def _strings(value: object, subject: str) -> Sequence[str]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise ScoringError(f"{subject} should be a list of strings, but is {reprlib.repr(value)}")
    return value


def _expect(value: object, kind: type, subject: str) -> Any:
    description, accepted = _KINDS[kind]
    if not isinstance(value, accepted):
        raise ScoringError(f"{subject} should be {description}, but is {reprlib.repr(value)}")
    return value
