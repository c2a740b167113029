"""Tracks conversations with StreamDST, reusing the encoded schema and history."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from .modeling_dast__stream__live_runtime import LiveRuntime
from .modeling_dast__stream__memory import HistoryCache, SchemaCache
from .modeling_dast__stream__passes import Runtime
from .processing__dialogue import Turn
from .processing__state import State
from .processing__stream__steps import Step
from .processing__tensors import to_device
from .processing__tokens import NO_TURN
from .tracking__session import Engine, Session
from .tracking__warm_caches import Loan


class StreamSession(Session):
    _loan = Loan()
    _steps: tuple[Step, ...] = ()

    @property
    def cache(self) -> HistoryCache | None:
        return self._loan.cache

    @torch.inference_mode()
    def advance(self, turns: Sequence[Turn]) -> list[State]:
        turns = (*self.turns, *turns)
        # System turns wait, unread, for the user turn that follows them.
        new_steps = self._packer.cutter.cut(turns, self._steps[-1].user_turn + 1 if self._steps else 0)
        if not new_steps:
            self.turns = turns
            return []
        # A cache that was taken back is built again.
        outputs, cache = self._read(new_steps, turns, self.cache or self._read(self._steps, turns, None)[1])
        steps = (*self._steps, *new_steps)
        states = self._packer.decode_steps(outputs, self._prepared.layouts, turns, steps, len(self._steps), self.state)
        self.turns, self._steps, self.state = turns, steps, states[-1]
        self._loan = self._engine.warm_caches.lend(cache)
        return states

    def _read(self, steps: Sequence[Step], turns: Sequence[Turn], cache: HistoryCache | None) -> tuple[list[Any], Any]:
        outputs, routed = [], len(self._prepared.layouts) > 1 and not self._hints.gold_services
        for block in _blocks(steps, self._engine.block_tokens):
            inputs = self._packer.pack_turns([turns], [block], cache.steps if cache else 0, routed)
            if self._hints.gold_services:
                inputs |= {"in_play": self._framed(block, turns), "told": torch.tensor([True])}
            output = self._model(**self._prepared.inputs, **to_device(inputs, self._model.device), cache=cache)
            cache = output.cache
            outputs.append(output.services)
        return outputs, cache

    def _framed(self, steps: list[Step], turns: Sequence[Turn]) -> Tensor:
        names = [layout.service.name for layout in self._prepared.layouts]
        framed = [[f.service for f in turns[s.user_turn].frames] if s.user_turn != NO_TURN else [] for s in steps]
        return torch.tensor([[[name in services for name in names] for services in framed]])


class StreamEngine(Engine):
    session_class = StreamSession
    can_calibrate = True
    # Attention within a call is quadratic, so a conversation is read in batches of about this many tokens.
    block_tokens = 256

    def _kept_encodings(self, schema_inputs: dict[str, Any]) -> dict[str, Any]:
        return {"schema_cache": SchemaCache(), "runtime": self._runtime if self.model.device.type == "cpu" else None}

    @cached_property
    def _runtime(self) -> Runtime:
        return LiveRuntime(self.model)


def _blocks(steps: Sequence[Step], tokens: int) -> list[list[Step]]:
    blocks: list[list[Step]] = []
    size = tokens
    for step in steps:
        if size >= tokens:
            blocks.append([])
            size = 0
        blocks[-1].append(step)
        size += len(step.tokens)
    return blocks
