"""Runs the encoder's layers over one dialogue on a CPU, where each call into torch and each new tensor counts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .layer_stack import Stretch, attend
from .passes import Answer, Play, Reading, Steps

# Up to this many tokens, the time goes on reading the weights and not on multiplying.
_FEW_TOKENS = 96


class _Layer(NamedTuple):
    """A linear map is its biases and its matrix. Looking them up in modules would cost a tenth of a turn."""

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
        self._layers = [
            _gathered(layer, model.encoder.config.hidden_act == "gelu") for layer in model.encoder.encoder.layer
        ]

    def read(self, steps: Steps) -> Reading:
        return self._model.read(steps, self._run_layers)

    def answer(self, steps: Steps, plays: list[Play], reading: Reading | None) -> tuple[Reading, list[Answer]]:
        return self._model.answer(steps, plays, reading, self._run_layers)

    def _run_layers(self, encoder: Any, stretches: list[Stretch]) -> list[Tensor]:
        sizes = [stretch.embedded.shape[1] for stretch in stretches]
        linear = _by_columns if sum(sizes) <= _FEW_TOKENS else _by_rows
        states = torch.cat([stretch.embedded[0] for stretch in stretches])
        for layer in self._layers:
            projected = linear(states, *layer.projection).contiguous()
            by_head = projected.view(sum(sizes), 3, 1, self._heads, -1).permute(1, 2, 3, 0, 4)
            parts = zip(stretches, by_head.split_with_sizes(sizes, 3), strict=True)
            mixed = torch.cat([attend(stretch, *part.unbind()) for stretch, part in parts], 1)[0]
            states = torch.layer_norm(states.add_(linear(mixed, *layer.mixing)), *layer.first_norm)
            widened = layer.activation(linear(states, *layer.widening))
            states = torch.layer_norm(states.add_(linear(widened, *layer.narrowing)), *layer.second_norm)
        return list(states[None].float().split_with_sizes(sizes, 1))


def _by_columns(states: Tensor, bias: Tensor, weight: Tensor) -> Tensor:
    """With the weights on the left, the BLAS library does not repack them."""
    return torch.addmm(bias[:, None], weight, states.T).T


def _by_rows(states: Tensor, bias: Tensor, weight: Tensor) -> Tensor:
    return (states @ weight.T).add_(bias)


def _gathered(layer: Any, is_gelu: bool) -> _Layer:
    attention, after = layer.attention.self, layer.attention.output
    three = (attention.query, attention.key, attention.value)
    mixing, widening, narrowing = (
        (d.bias, d.weight) for d in (after.dense, layer.intermediate.dense, layer.output.dense)
    )
    first, second = ((n.normalized_shape, n.weight, n.bias, n.eps) for n in (after.LayerNorm, layer.output.LayerNorm))
    projection = torch.cat([part.bias for part in three]), torch.cat([part.weight for part in three])
    activation = torch.ops.aten.gelu_.default if is_gelu else layer.intermediate.intermediate_act_fn
    return _Layer(projection, mixing, widening, narrowing, activation, first, second)
