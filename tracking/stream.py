"""Tracks conversations with StreamDST, reusing the encoded schema and history."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from ..modeling_dast.stream.memory import HistoryCache, SchemaCache
from ..processing.dialogue import Turn
from ..processing.schema import Schema
from ..processing.state import ServiceState, State
from ..processing.stream.decoding import decode_steps
from ..processing.stream.services import ServiceLayout, layouts_of
from ..processing.stream.steps import NO_TURN, Step, pack_steps, pack_user_steps
from ..processing.tensors import to_device
from .session import Engine, Session

_CACHED_SCHEMAS = 16
# Attention within a call is quadratic, so a long conversation is read in blocks of about this many tokens.
_BLOCK_TOKENS = 512


@dataclass(frozen=True)
class _PackedSchema:
    layouts: list[ServiceLayout]
    tensors: dict[str, Any]
    cache: SchemaCache = field(default_factory=SchemaCache)


class StreamEngine(Engine):
    def __init__(self, model: Any, processor: Any) -> None:
        self._model = model
        self._packer = processor.packer
        self._packed = lru_cache(_CACHED_SCHEMAS)(self._pack)

    def start(self, schema: Schema) -> Session:
        return StreamSession(self._model, self._packer, schema, self._packed(schema, self._model.device))

    def _pack(self, schema: Schema, device: torch.device) -> _PackedSchema:
        layouts = layouts_of(schema)
        return _PackedSchema(layouts, to_device(self._packer.pack_schema(layouts), device))


class StreamSession(Session):
    def __init__(self, model: Any, packer: Any, schema: Schema, packed: _PackedSchema) -> None:
        self.state = State(dict.fromkeys(schema.names, ServiceState()))
        self.cache: HistoryCache | None = None
        self._model = model
        self._packer = packer
        self._schema = packed
        self._turns: list[Turn] = []
        self._steps: list[Step] = []

    @torch.inference_mode()
    def advance(self, turns: Sequence[Turn], gold_services: bool = False) -> list[State]:
        turns = [*self._turns, *turns]
        # System turns wait, unread, for the user turn that follows them.
        unread = self._steps[-1].user_turn + 1 if self._steps else 0
        steps = self._steps + self._packer.cutter.cut(turns, unread)

        cache, outputs = self.cache, []
        for block in _blocks(steps[len(self._steps) :]):
            inputs = {
                "turns": pack_steps([block], cache.steps if cache else 0),
                "user_steps": pack_user_steps([block]),
            }
            if gold_services:
                inputs |= {"in_play": self._framed(block, turns), "told": torch.tensor([True])}
            output = self._model(
                **self._schema.tensors,
                **to_device(inputs, self._model.device),
                schema_cache=self._schema.cache,
                cache=cache,
            )
            cache = output.cache
            outputs.append(output.services)

        states = list(decode_steps(outputs, self._schema.layouts, turns, steps, len(self._steps), self.state))
        self._turns, self._steps, self.cache = turns, steps, cache
        self.state = states[-1] if states else self.state
        return states

    def _framed(self, steps: list[Step], turns: Sequence[Turn]) -> Tensor:
        names = [layout.service.name for layout in self._schema.layouts]
        return torch.tensor(
            [
                [
                    [
                        step.user_turn != NO_TURN and turns[step.user_turn].frame(name) is not None
                        for name in names
                    ]
                    for step in steps
                ]
            ]
        )


def _blocks(steps: list[Step]) -> list[list[Step]]:
    blocks: list[list[Step]] = []
    size = _BLOCK_TOKENS
    for step in steps:
        if size >= _BLOCK_TOKENS:
            blocks.append([])
            size = 0
        blocks[-1].append(step)
        size += len(step.tokens)
    return blocks
