"""Predicts the states of a whole dialogue, as frames in SGD's format."""

from dataclasses import replace
from typing import Literal

from ..processing.dialogue import Dialogue, Frame, LabelledState, Turn
from ..processing.errors import InputError, suggestion
from ..processing.schema import Schema
from ..processing.state import ServiceState
from .session import Engine

ServiceMode = Literal["auto", "listed", "gold"]


def services_to_load(dialogue: Dialogue, schema: Schema, mode: ServiceMode, source: str = "input") -> Schema:
    """The part of `schema` that `mode` loads for the dialogue. `source` opens any error message."""
    if mode == "auto":
        return schema
    place = f'{source}: dialogue "{dialogue.dialogue_id}"'
    framed = [frame.service for turn in dialogue.turns if turn.speaker == "USER" for frame in turn.frames]
    names = sorted(set(framed if mode == "gold" else dialogue.services))
    if not names:
        wanted = "a frame on its user turns" if mode == "gold" else 'a "services" list'
        raise InputError(f'{place}: with services "{mode}" it needs {wanted}. Use "auto" for plain text.')
    for name in names:
        if name not in schema.names:
            raise InputError(
                f'{place}: the schema lacks its service "{name}".{suggestion(name, schema.names)}'
            )
    return Schema(tuple(schema[name] for name in names))


def predict_dialogue(engine: Engine, dialogue: Dialogue, schema: Schema, mode: ServiceMode) -> Dialogue:
    """The dialogue, with predicted frames in place of any that it had."""
    gold = mode == "gold"
    # The tracker never sees a label, other than the services' names when asked to.
    bare = [
        replace(turn, frames=tuple(Frame(frame.service) for frame in turn.frames if gold))
        for turn in dialogue.turns
    ]
    states = iter(engine.start(services_to_load(dialogue, schema, mode)).advance(bare, gold_services=gold))
    turns = []
    for turn in bare:
        frames: tuple[Frame, ...] = ()
        if turn.speaker == "USER":
            state = next(states)
            names = [frame.service for frame in turn.frames] if gold else list(state.services)
            frames = tuple(Frame(name, _as_label(state[name])) for name in names)
        turns.append(Turn(turn.speaker, turn.utterance, frames))
    return replace(dialogue, turns=tuple(turns))


def _as_label(state: ServiceState) -> LabelledState:
    values = {slot: (value,) for slot, value in state.slot_values.items()}
    return LabelledState(state.active_intent, state.requested_slots, values)
