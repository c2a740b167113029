"""Dialogues with their optional labels, and their parser for SGD's dialogue format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .processing__limits import MAX_UTTERANCE_CHARACTERS
from .processing__record import Record
from .processing__schema import NO_INTENT

Speaker = Literal["USER", "SYSTEM"]

_SPEAKERS: dict[str, Speaker] = {"user": "USER", "system": "SYSTEM", "assistant": "SYSTEM"}


@dataclass(frozen=True)
class Span:
    """Where an utterance holds a value of a slot, in characters."""

    slot: str
    start: int
    end: int


@dataclass(frozen=True)
class Action:
    act: str
    slot: str = ""
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class LabelledState:
    """The right state of one service. A slot maps to every accepted spelling of its value."""

    active_intent: str = NO_INTENT
    requested_slots: tuple[str, ...] = ()
    slot_values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return {
            "active_intent": self.active_intent,
            "requested_slots": list(self.requested_slots),
            "slot_values": {slot: list(values) for slot, values in self.slot_values.items()},
        }


@dataclass(frozen=True)
class Frame:
    """A turn's labels for one service. Only user turns have a state."""

    service: str
    state: LabelledState | None = None
    spans: tuple[Span, ...] = ()
    actions: tuple[Action, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        frame: dict[str, Any] = {"service": self.service}
        # The official scorer computes span F1 for any frame that has a "slots" key.
        if self.spans:
            frame["slots"] = [{"slot": s.slot, "start": s.start, "exclusive_end": s.end} for s in self.spans]
        if self.actions:
            frame["actions"] = [{"act": a.act, "slot": a.slot, "values": list(a.values)} for a in self.actions]
        if self.state:
            frame["state"] = self.state.to_dict()
        return frame


@dataclass(frozen=True)
class Turn:
    speaker: Speaker
    utterance: str
    frames: tuple[Frame, ...] = ()

    def frame(self, service: str) -> Frame | None:
        return next((frame for frame in self.frames if frame.service == service), None)


@dataclass(frozen=True)
class Dialogue:
    dialogue_id: str
    services: tuple[str, ...]
    turns: tuple[Turn, ...]

    def to_dict(self) -> dict[str, Any]:
        turns = [
            {
                "speaker": turn.speaker,
                "utterance": turn.utterance,
                "frames": [f.to_dict() for f in turn.frames],
            }
            for turn in self.turns
        ]
        return {"dialogue_id": self.dialogue_id, "services": list(self.services), "turns": turns}


def parse_dialogue(record: Record) -> Dialogue:
    """Read one dialogue in SGD's format. `services` and `frames` may be left out."""
    turns = tuple(_parse_turn(turn) for turn in record.records("turns", "turn", required=True))
    return Dialogue(record.name("dialogue_id"), record.texts("services"), turns)


def parse_message(record: Record) -> Turn:
    """Read one chat message, which has a `role` and a `content`."""
    return Turn(_parse_speaker(record, "role"), _parse_utterance(record, "content"))


def _parse_utterance(record: Record, key: str) -> str:
    utterance = record.get(key, str)
    if len(utterance) > MAX_UTTERANCE_CHARACTERS:
        raise record.error(
            f"the utterance has {len(utterance):,} characters, and the limit is {MAX_UTTERANCE_CHARACTERS:,}."
        )
    return utterance


def _parse_speaker(record: Record, key: str) -> Speaker:
    speaker = record.get(key, str)
    if (known := _SPEAKERS.get(speaker.strip().lower())) is None:
        raise record.error(f'"{key}" should be user, system or assistant, but is "{speaker}".')
    return known


def _parse_turn(record: Record) -> Turn:
    frames = tuple(_parse_frame(frame) for frame in record.records("frames", "frame", "service"))
    record.refuse_duplicates("frame for service", (frame.service for frame in frames))
    return Turn(_parse_speaker(record, "speaker"), _parse_utterance(record, "utterance"), frames)


def _parse_frame(record: Record) -> Frame:
    spans = tuple(
        Span(span.name("slot"), span.get("start", int), span.get("exclusive_end", int))
        for span in record.records("slots", "span")
        if "copy_from" not in span.data  # MultiWOZ 2.2 lists copied values here, with no offsets.
    )
    actions = tuple(
        Action(action.name("act"), action.get("slot", str, ""), action.texts("values"))
        for action in record.records("actions", "action")
    )
    state = record.data.get("state")
    labelled = None if state is None else _parse_state(Record(state, f"{record.place}: state"))
    return Frame(record.name("service"), labelled, spans, actions)


def _parse_state(record: Record) -> LabelledState:
    values = Record(record.get("slot_values", dict, {}), f"{record.place}: slot_values")
    return LabelledState(
        record.get("active_intent", str, NO_INTENT),
        record.texts("requested_slots"),
        {slot: spellings for slot in values.data if (spellings := values.texts(slot))},
    )
