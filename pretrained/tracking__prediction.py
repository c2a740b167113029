"""Predicts the states of a whole dialogue, as frames in SGD's format."""

from typing import Any, NamedTuple

from .processing__dialogue import Dialogue, Frame, Turn
from .processing__packer import Hints
from .processing__schema import Schema
from .processing__service_modes import ServiceMode, services_to_load
from .processing__state import ServiceState, State
from .tracking__session import Engine


class Prediction(NamedTuple):
    dialogue: dict[str, Any]
    cut_turns: int
    """At how many user turns the tracker cut its input."""


def track_dialogue(
    engine: Engine, dialogue: Dialogue, schema: Schema, mode: ServiceMode, system_acts: bool = False
) -> list[State]:
    """The state after each user turn."""
    hints = Hints(mode == "gold", system_acts)
    session = engine.start(services_to_load(dialogue, schema, mode), hints)
    return session.advance([_without_labels(turn, hints) for turn in dialogue.turns])


def predict_dialogue(
    engine: Engine, dialogue: Dialogue, schema: Schema, mode: ServiceMode, system_acts: bool = False
) -> Prediction:
    states = track_dialogue(engine, dialogue, schema, mode, system_acts)
    remaining, turns = iter(states), []
    for turn in dialogue.turns:
        frames = []
        if turn.speaker == "USER":
            state = next(remaining)
            names = [frame.service for frame in turn.frames] if mode == "gold" else state.services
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
