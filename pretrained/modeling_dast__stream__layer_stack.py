"""Runs a BERT-like encoder's layers over stretches of tokens, each with its own memories and attention mask."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .modeling_dast__layers import full_precision


@dataclass(frozen=True)
class Stretch:
    """Tokens that attend to each of `others`, then to `past` and to one another, with `bias` added to the scores.

    A memory is a list of each layer's keys and then its values, of shape (batch, heads, tokens, head size).
    """

    embedded: Tensor  # (batch, tokens, hidden)
    present: Tensor  # (batch, tokens)
    bias: Tensor
    past: list[Tensor] | None = None
    others: tuple[list[Tensor], ...] = ()
    layers: list[Tensor] = field(default_factory=list)
    """The memory of `past` and of these tokens. It fills layer by layer, so a later stretch of the run can read it."""


RunLayers = Callable[[Any, list[Stretch]], list[Tensor]]


def run_layers(encoder: Any, stretches: list[Stretch]) -> list[Tensor]:
    """Each stretch's final states. They share the linear layers' passes, which never see padding."""
    paddings = [_Padding(stretch.present) for stretch in stretches]
    parts = [padding.removed(stretch.embedded) for padding, stretch in zip(paddings, stretches, strict=True)]
    states, sizes = _joined(parts), [part.shape[0] for part in parts]
    for layer in encoder.encoder.layer:
        attention = layer.attention.self
        projected = [part(states) for part in (attention.query, attention.key, attention.value)]
        by_head = torch.stack(projected, 1).unflatten(2, (-1, attention.attention_head_size))
        mixed = [
            padding.removed(attend(stretch, *padding.restored(part).permute(2, 0, 3, 1, 4).unbind()))
            for stretch, padding, part in zip(stretches, paddings, by_head.split(sizes), strict=True)
        ]
        states = _residual(layer.attention.output, _joined(mixed), states)
        widened = layer.intermediate.intermediate_act_fn(layer.intermediate.dense(states))
        states = _residual(layer.output, widened, states)
    return [padding.restored(part).float() for padding, part in zip(paddings, states.split(sizes), strict=True)]


class _Padding:
    def __init__(self, present: Tensor) -> None:
        self._batch, self._length = present.shape
        # An exported graph reads one dialogue, which has no padding.
        whole = torch.compiler.is_exporting() or present.all()
        self._rows = None if whole else present.flatten().nonzero()[:, 0]

    def removed(self, states: Tensor) -> Tensor:
        flat = states.flatten(0, 1)
        return flat if self._rows is None else flat.index_select(0, self._rows)

    def restored(self, flat: Tensor) -> Tensor:
        if self._rows is not None:
            flat = flat.new_zeros(self._batch * self._length, *flat.shape[1:]).index_copy(0, self._rows, flat)
        return flat.unflatten(0, (self._batch, self._length))


def attend(stretch: Stretch, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    keys, values = _remember(stretch, keys), _remember(stretch, values)
    if queries.is_cpu and queries.dtype != torch.float32:
        with full_precision(queries.device):  # On a CPU, the backward pass is four times slower in bfloat16.
            mixed = functional.scaled_dot_product_attention(
                queries.float(), keys.float(), values.float(), stretch.bias.float()
            )
    else:
        mixed = functional.scaled_dot_product_attention(queries, keys, values, stretch.bias)
    return mixed.transpose(1, 2).flatten(2)


def _remember(stretch: Stretch, new: Tensor) -> Tensor:
    """Adds a layer's keys or values to the stretch's memory, and returns all of them that it can see."""
    at, batch = len(stretch.layers), new.shape[0]
    stretch.layers.append(torch.cat([stretch.past[at], new], 2) if stretch.past else new.contiguous())
    others = [memory[at] if batch == 1 else memory[at].expand(batch, -1, -1, -1) for memory in stretch.others]
    return _joined([*others, stretch.layers[at]], 2)


def _residual(block: Any, update: Tensor, states: Tensor) -> Tensor:
    return block.LayerNorm(states + block.dropout(block.dense(update)))


def _joined(parts: list[Tensor], dim: int = 0) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(parts, dim)
