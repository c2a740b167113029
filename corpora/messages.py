"""Dialogues as JSON Lines of chat messages, each with a `role`, a `content` and, for the user's, a `state`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..conversation.files import FilePath, parse_json, read_lines
from ..processing.dialogue import Dialogue, LabelledState, parse_message
from ..processing.record import Record


def is_json_lines(path: FilePath) -> bool:
    return Path(path).suffix.lower() in (".jsonl", ".ndjson")


def read_messages(path: FilePath) -> Iterator[dict[str, Any]]:
    """Each dialogue in SGD's format. A line holds a whole dialogue, or the file is one, a message to a line."""
    loose: list[Record] = []
    count = 0
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        place = f"{path}: line {number}"
        data = parse_json(line.rstrip("\n"), str(path), number)
        record = Record({"messages": data} if isinstance(data, list) else data, place)
        if "role" in record.data:
            loose.append(record)
        else:
            count += 1
            yield dict(record.data) if "turns" in record.data else _whole_dialogue(record, count)
        if loose and count:
            raise record.error("the file mixes lines of one message with lines of a whole dialogue.")
    if loose:
        yield _dialogue("1", [], loose)


def _whole_dialogue(record: Record, number: int) -> dict[str, Any]:
    name = record.data.get("dialogue_id", record.data.get("id", number))
    messages = record.records("messages", "message", required=True)
    return _dialogue(str(name), list(record.texts("services")), messages) | {"dast": record.data.get("dast")}


def _dialogue(name: str, services: list[str], messages: list[Record]) -> dict[str, Any]:
    turns = []
    for message in messages:
        turn = parse_message(message)
        states = message.get("state", dict, {})
        if states and turn.speaker != "USER":
            raise message.error('only the user\'s messages have a "state".')
        frames = [
            _frame(service, Record(state, f'{message.place}: state of "{service}"'))
            for service, state in states.items()
        ]
        turns.append({"speaker": turn.speaker, "utterance": turn.utterance, "frames": frames})
    named = (service for message in messages for service in message.get("state", dict, {}))
    return {"dialogue_id": name, "services": services or list(dict.fromkeys(named)), "turns": turns}


def _frame(service: str, state: Record) -> dict[str, Any]:
    values = {slot: _spellings(value) for slot, value in state.get("slot_values", dict).items()}
    return {"service": service, "state": {**state.data, "slot_values": values}}


def _spellings(value: Any) -> Any:
    """People write a count as 2 and a boolean as true. An empty value leaves the slot empty."""
    if isinstance(value, str | int | float):
        return [str(value)] if str(value).strip() else []
    return value


def to_messages(dialogue: Mapping[str, Any]) -> dict[str, Any]:
    """A dialogue in SGD's format, as the object that one line holds."""
    messages = []
    for turn in dialogue["turns"]:
        messages.append({"role": turn["speaker"].lower(), "content": turn["utterance"]})
        if turn["speaker"] == "USER":
            messages[-1]["state"] = {frame["service"]: _plain(frame["state"]) for frame in turn["frames"]}
    return {"dialogue_id": dialogue["dialogue_id"], "services": dialogue["services"], "messages": messages}


def _plain(state: Mapping[str, Any]) -> dict[str, Any]:
    values = state["slot_values"].items()
    return {**state, "slot_values": {slot: texts[0] if len(texts) == 1 else texts for slot, texts in values}}


def focused(dialogue: Dialogue) -> Dialogue:
    """Where a turn states several services, keeps those that it is about: the changed ones, or else the last."""
    known: dict[str, LabelledState] = {}
    about: list[str] = []
    turns = []
    for turn in dialogue.turns:
        states = {frame.service: frame.state for frame in turn.frames if frame.state}
        changed = [name for name, state in states.items() if state != known.get(name, LabelledState())]
        if states:
            about = list(states) if len(states) == 1 else changed or about
        known |= {name: replace(state, requested_slots=()) for name, state in states.items()}
        turns.append(replace(turn, frames=tuple(frame for frame in turn.frames if frame.service in about)))
    return replace(dialogue, turns=tuple(turns))
