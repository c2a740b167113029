"""Runs the encoder's layers over the few tokens of a live turn on a CPU, where each call into torch counts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .modeling_dast__stream__layer_stack import Stretch, attend, run_layers
from .modeling_dast__stream__passes import Answer, Play, Reading, Steps

# Up to this many tokens, the time goes on reading the weights and not on multiplying.
_FEW_TOKENS = 96


class _Layer(NamedTuple):
    """A linear map is a column of biases and a matrix. Looking them up in modules would cost a tenth of a turn."""

    projection: tuple[Tensor, Tensor]  # to queries, keys and values at once
    mixing: tuple[Tensor, Tensor]
    widening: tuple[Tensor, Tensor]
    narrowing: tuple[Tensor, Tensor]
    activation: Callable[[Tensor], Tensor]
    first_norm: tuple[Any, ...]
    second_norm: tuple[Any, ...]


class LiveRuntime:
    """For one dialogue at a time. It copies some of the weights, so build a new one when they change."""

    @torch.no_grad()
    def __init__(self, model: Any) -> None:
        self._model = model
        self._heads = model.encoder.config.num_attention_heads
        self._layers = [_gathered(layer) for layer in model.encoder.encoder.layer]

    def read(self, steps: Steps) -> Reading:
        return self._model.read(steps, self._run_layers)

    def answer(self, steps: Steps, plays: list[Play], reading: Reading | None) -> tuple[Reading, list[Answer]]:
        return self._model.answer(steps, plays, reading, self._run_layers)

    def _run_layers(self, encoder: Any, stretches: list[Stretch]) -> list[Tensor]:
        sizes = [stretch.embedded.shape[1] for stretch in stretches]
        if sum(sizes) > _FEW_TOKENS:
            return run_layers(encoder, stretches)
        states = torch.cat([stretch.embedded[0] for stretch in stretches])
        for layer in self._layers:
            # With the weights on the left, the BLAS library does not repack them.
            by_head = torch.addmm(*layer.projection, states.T).view(3, 1, self._heads, -1, sum(sizes)).mT.contiguous()
            parts = zip(stretches, by_head.split_with_sizes(sizes, 3), strict=True)
            mixed = torch.cat([attend(stretch, *part.unbind()) for stretch, part in parts], 1)[0]
            states = torch.layer_norm(states + torch.addmm(*layer.mixing, mixed.T).T, *layer.first_norm)
            widened = layer.activation(torch.addmm(*layer.widening, states.T))
            states = torch.layer_norm(states + torch.addmm(*layer.narrowing, widened).T, *layer.second_norm)
        return list(states[None].float().split_with_sizes(sizes, 1))


def _gathered(layer: Any) -> _Layer:
    attention, after = layer.attention.self, layer.attention.output
    three = (attention.query, attention.key, attention.value)
    mixing, widening, narrowing = (
        (d.bias[:, None], d.weight) for d in (after.dense, layer.intermediate.dense, layer.output.dense)
    )
    first, second = ((n.normalized_shape, n.weight, n.bias, n.eps) for n in (after.LayerNorm, layer.output.LayerNorm))
    projection = torch.cat([part.bias for part in three])[:, None], torch.cat([part.weight for part in three])
    activation = layer.intermediate.intermediate_act_fn
    return _Layer(projection, mixing, widening, narrowing, getattr(activation, "forward", activation), first, second)
