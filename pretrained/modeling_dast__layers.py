"""Layers and steps that the trackers share."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .processing__tensors import IGNORE

# Finite, so that a fully masked row of padding gives numbers and not NaN, in float16 too.
MASKED = -1e4
# Rows are encoded together until one is shorter than this share of the longest.
_LEAST_FILL = 0.7


class Correction(nn.Linear):
    """A linear layer that starts with zero weights, so that training begins from what the encoder knows."""

    def __init__(self, inputs: int, outputs: int, start: float | tuple[float, ...] = 0.0) -> None:
        super().__init__(inputs, outputs)
        self.start = start


def full_precision(device: torch.device) -> AbstractContextManager[Any]:
    """Suspends mixed precision, and costs next to nothing where there is none."""
    return torch.autocast(device.type, enabled=False) if torch.is_autocast_enabled(device.type) else nullcontext()


def encode(encoder: Any, input_ids: Tensor, segment_ids: Tensor, embeddings: Tensor | None = None) -> Tensor:
    """The token outputs for ids padded with -1, or for `embeddings` in their place."""
    inputs = {"input_ids": input_ids.clamp(min=0)} if embeddings is None else {"inputs_embeds": embeddings}
    if getattr(encoder.config, "type_vocab_size", 1) > 1:  # RoBERTa and DistilBERT have no second segment.
        inputs["token_type_ids"] = segment_ids
    inputs["attention_mask"] = (input_ids >= 0).long()
    lengths = inputs["attention_mask"].sum(1).tolist()
    groups, outputs = _of_like_length(lengths), []
    for rows in groups:
        width = lengths[rows[0]]
        tokens = encoder(**{name: tensor[rows, :width] for name, tensor in inputs.items()}).last_hidden_state
        outputs.append(functional.pad(tokens.float(), (0, 0, 0, input_ids.shape[1] - width)))
    return torch.cat(outputs)[torch.tensor([row for rows in groups for row in rows]).argsort()]


def _of_like_length(lengths: list[int]) -> list[list[int]]:
    """Groups of rows, each with its longest first. In one group, padding would be nearly half of the work."""
    groups: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        if groups and lengths[row] >= _LEAST_FILL * lengths[groups[-1][0]]:
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups


def span_log_probs(logits: Tensor, turns: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """From (turns, slots, tokens, 2) logits, a softmax over the starts of words and one over their ends."""
    starts = logits[..., 0].float().masked_fill(~turns["starts_word"][:, None], MASKED).log_softmax(2)
    return starts, logits[..., 1].float().masked_fill(~turns["ends_word"][:, None], MASKED).log_softmax(2)


def best_spans(logits: Tensor, turns: dict[str, Tensor], longest: int) -> tuple[Tensor, Tensor]:
    """The likeliest (first, last) tokens within one utterance, and their probability: 0 where there is no text."""
    starts, ends = span_log_probs(logits, turns)

    def ahead(values: Tensor, fill: float) -> Tensor:
        return functional.pad(values, (0, longest - 1), value=fill).unfold(-1, longest, 1)

    valid = (ahead(turns["turn_ids"], -2) == turns["turn_ids"][..., None]) & turns["starts_word"][..., None]
    scores = (starts[..., None] + ahead(ends, MASKED)).masked_fill(~valid[:, None], -torch.inf)
    best, index = scores.flatten(2).max(2)
    return torch.stack([index // longest, index // longest + index % longest], 2), best.exp()


def summed_nll(log_probs: Tensor, targets: Tensor) -> Tensor:
    """Over the last dimension of `log_probs`, skipping the targets that are IGNORE."""
    return functional.nll_loss(log_probs.flatten(0, -2), targets.flatten(), ignore_index=IGNORE, reduction="sum")
