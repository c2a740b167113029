"""Runs the encoder's layers over one dialogue on a CPU, where each call into torch and each new tensor counts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .layer_stack import Stretch, attend
from .live_products import Product, product
from .passes import Answer, Play, Reading, Steps

# oneDNN compiles kernels for each new number of tokens, which takes about as long as a turn.
_ROW_MULTIPLE = 4


class _Layer(NamedTuple):
    """Looking these up in modules would cost a tenth of a turn."""

    projection: Product  # to queries, keys and values at once
    mixing: Product
    widening: Product
    narrowing: Product
    activation: Callable[[Tensor], Tensor]
    first_norm: tuple[Any, ...]
    second_norm: tuple[Any, ...]


class LiveRuntime:
    """For one dialogue at a time. It copies the weights, so build a new one when they change."""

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
        count, embedded = sum(sizes), [stretch.embedded for stretch in stretches]
        padding = embedded[0].new_zeros(1, -count % _ROW_MULTIPLE, embedded[0].shape[2])
        states = torch.cat([*embedded, padding], 1)[0]
        for layer in self._layers:
            projected = layer.projection(states)[:count].contiguous()
            by_head = projected.view(count, 3, 1, self._heads, -1).permute(1, 2, 3, 0, 4)
            parts = zip(stretches, by_head.split_with_sizes(sizes, 3), strict=True)
            mixed = torch.cat([*(attend(stretch, *part.unbind()) for stretch, part in parts), padding], 1)[0]
            states = torch.layer_norm(states.add_(layer.mixing(mixed)), *layer.first_norm)
            widened = layer.activation(layer.widening(states))
            states = torch.layer_norm(states.add_(layer.narrowing(widened)), *layer.second_norm)
        return list(states[None, :count].float().split_with_sizes(sizes, 1))


def _gathered(layer: Any, is_gelu: bool) -> _Layer:
    attention, after = layer.attention.self, layer.attention.output
    three = (attention.query, attention.key, attention.value)
    mixing, widening, narrowing = (
        product(d.weight, d.bias) for d in (after.dense, layer.intermediate.dense, layer.output.dense)
    )
    first, second = ((n.normalized_shape, n.weight, n.bias, n.eps) for n in (after.LayerNorm, layer.output.LayerNorm))
    projection = product(torch.cat([part.weight for part in three]), torch.cat([part.bias for part in three]))
    activation = torch.ops.aten.gelu_.default if is_gelu else layer.intermediate.intermediate_act_fn
    return _Layer(projection, mixing, widening, narrowing, activation, first, second)
