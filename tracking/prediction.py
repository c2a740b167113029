"""Predicts the states of a whole dialogue, as frames in SGD's format."""

from typing import Any, Literal, NamedTuple

from ..processing.dialogue import Dialogue, Frame, Turn
from ..processing.errors import InputError, suggestion
from ..processing.packer import Hints
from ..processing.schema import Schema
from ..processing.state import ServiceState
from .session import Engine

ServiceMode = Literal["auto", "listed", "gold"]


class Prediction(NamedTuple):
    dialogue: dict[str, Any]
    cut_turns: int
    """At how many user turns the tracker cut its input."""


def services_to_load(dialogue: Dialogue, schema: Schema, mode: ServiceMode, source: str = "input") -> Schema:
    """The part of `schema` that `mode` loads for the dialogue. `source` opens any error message."""
    if mode == "auto":
        return schema
    place = f'{source}: dialogue "{dialogue.dialogue_id}"'
    framed = [frame.service for turn in dialogue.turns if turn.speaker == "USER" for frame in turn.frames]
    names = sorted(set(framed if mode == "gold" else dialogue.services))
    if not names:
        wanted = "frames on its user turns" if mode == "gold" else 'a "services" list'
        raise InputError(f'{place}: with services "{mode}" it needs {wanted}. Use "auto" for plain text.')
    for name in names:
        if name not in schema.names:
            raise InputError(f'{place}: the schema lacks its service "{name}".{suggestion(name, schema.names)}')
    return Schema(tuple(schema[name] for name in names))


def predict_dialogue(
    engine: Engine, dialogue: Dialogue, schema: Schema, mode: ServiceMode, system_acts: bool = False
) -> Prediction:
    hints = Hints(mode == "gold", system_acts)
    session = engine.start(services_to_load(dialogue, schema, mode), hints)
    states = session.advance([_without_labels(turn, hints) for turn in dialogue.turns])
    remaining, turns = iter(states), []
    for turn in dialogue.turns:
        frames = []
        if turn.speaker == "USER":
            state = next(remaining)
            names = [frame.service for frame in turn.frames] if hints.gold_services else state.services
            frames = [{"service": name, "state": _in_sgd_format(state[name], engine)} for name in names]
        turns.append({"speaker": turn.speaker, "utterance": turn.utterance, "frames": frames})
    predicted = {"dialogue_id": dialogue.dialogue_id, "services": list(dialogue.services), "turns": turns}
    return Prediction(predicted, sum(bool(state.warnings) for state in states))


def _without_labels(turn: Turn, hints: Hints) -> Turn:
    """A tracker never gets to see more than it was allowed."""
    if turn.speaker == "USER":
        frames = [Frame(frame.service) for frame in turn.frames if hints.gold_services]
    else:
        frames = [Frame(frame.service, actions=frame.actions) for frame in turn.frames if hints.system_acts]
    return Turn(turn.speaker, turn.utterance, tuple(frames))


def _in_sgd_format(state: ServiceState, engine: Engine) -> dict[str, Any]:
    values = {"slot_values": {slot: [text] for slot, text in state.slot_values.items()}}
    return state.to_dict() | values if engine.tracks_intents else values
