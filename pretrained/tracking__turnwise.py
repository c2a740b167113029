"""Tracks conversations with DA-DST and SM-DST, which carry nothing between turns but the state."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import torch

from .processing__dialogue import Turn
from .processing__published__turnwise import Passage
from .processing__state import State
from .processing__tensors import to_device
from .tracking__session import Engine, Session

_BLOCK_TURNS = 16


class TurnwiseSession(Session):
    @torch.inference_mode()
    def advance(self, turns: Sequence[Turn]) -> list[State]:
        turns, layouts = (*self.turns, *turns), self._prepared.layouts
        windows = self._packer.windows(turns, len(self.turns))
        states = [self.state]
        for first in range(0, len(windows), _BLOCK_TURNS):
            passage = Passage(layouts, turns, windows[first : first + _BLOCK_TURNS], states[-1], self._hints)
            inputs = to_device(self._packer.pack_turns(passage), self._model.device)
            states += self._packer.decode_turns(self._model(**self._prepared.inputs, **inputs), passage)
        self.turns, self.state = turns, states[-1]
        return states[1:]

    def caught_up(self, turns: Sequence[Turn], state: State) -> Self:
        session = copy(self)
        session.turns, session.state = tuple(turns), state
        return session


class DADSTEngine(Engine):
    session_class = TurnwiseSession


class SMDSTEngine(Engine):
    session_class = TurnwiseSession
    tracks_intents = False
    reads_system_acts = True

    @torch.inference_mode()
    def _kept_encodings(self, schema_inputs: dict[str, Any]) -> dict[str, Any]:
        return {"descriptions": self.model.encode_slots(schema_inputs["slots"])}
