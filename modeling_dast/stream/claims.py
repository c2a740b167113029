"""Revises each slot's logits by what the other slots claim in this step, and by what all claimed in earlier ones.

A claim is a slot's probability of an outcome. The encoder cannot see one, since only the heads work it out.
Each slot's query says how much each kind of evidence counts. Shapes are as in the heads' `Scores`.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..layers import MASKED, Correction

_OPERATIONS = 3
_LARGEST_LOG_ODDS = 20
# Raised to this power, a token's cosine with a claim is near 0 unless it is the very token that was claimed.
_SHARPNESS = 6


class Rivalry(nn.Module):
    """Slots compete for a token, and for a "never mind" or an "any will do"."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.operations = Correction(hidden, _OPERATIONS * 7)
        self.pointer = Correction(hidden, 3)
        self.ends = Correction(hidden, 2)

    def forward(self, slots: Tensor, logits: Tensor, fillable: Tensor) -> tuple[Tensor, Tensor]:
        """What to add to the `logits` (D, F, S, operations + T), and to those of where a value ends."""
        odds = _odds(logits, fillable)
        claims = _claims(odds)
        rivals = claims.sum(2, keepdim=True) - claims
        outbid = -0.2 * ((odds + 1) / (odds.sum(2, keepdim=True) + 1)).log()
        emptied, taken = rivals[..., :2], rivals[..., 2:]
        padded = functional.pad(taken, (1, 1))
        before, after = padded[..., :-2], padded[..., 2:]

        busy = taken.sum(3, keepdim=True)
        by_step = [emptied, outbid[..., :2], busy.clamp(max=1), 0.3 * busy, emptied.sum(3, keepdim=True).clamp(max=1)]
        operations = _for_operations(self.operations(slots), by_step)
        pointer = _for_tokens(self.pointer(slots), [taken, before + after, outbid[..., 2:]])
        # The running total tells on a value that would reach over a rival's token.
        return torch.cat([operations, pointer], 3), _for_tokens(self.ends(slots), [taken.cumsum(3), after])


class Recall(nn.Module):
    """A slot knows whether it was set before, and to what. So a correction finds the slot that it corrects."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.operations = Correction(hidden, _OPERATIONS * 4)
        self.pointer = Correction(hidden, 6)

    def forward(self, slots: Tensor, tokens: Tensor, steps: Tensor, queries: dict[str, Tensor], window: int) -> Tensor:
        """What to add to the logits. `queries` are the remembered ones and the new, each with its `records`."""
        own = torch.arange(slots.shape[2], device=slots.device)[:, None] == queries["elements"][:, None, None]
        age = (steps[:, :, None] - queries["step_ids"][:, None])[:, :, None]
        earlier = own & (age > 0) & (age < window) & (queries["step_ids"] >= 0)[:, None, None]
        just_set = (earlier & (age == 1)) * queries["records"][:, None, None, :, :2].sum(4)
        (was_set, held), (was_just_set, just_held) = (
            _recalled(weights, queries["records"], tokens) for weights in (earlier.to(tokens.dtype), just_set)
        )
        same = held**_SHARPNESS
        by_token = [same, (same.sum(2, keepdim=True) - same).clamp(max=1)]
        for likeness in (held, just_held):
            best = functional.pad(likeness, (0, 0, 0, 1)).amax(2, keepdim=True)  # A service may have no slots.
            by_token += [2 * likeness, 2 * (likeness - best)]
        operations = _for_operations(self.operations(slots), [was_set, was_just_set])
        return torch.cat([operations, _for_tokens(self.pointer(slots), by_token)], 3)


def record_claims(logits: Tensor, fillable: Tensor, tokens: Tensor, is_new: Tensor) -> Tensor:
    """(D, F, S, 2 + hidden): the claims on "don't care" and on the step's own tokens, then the claimed tokens' sum."""
    claims = _claims(_odds(logits, fillable))
    dontcare, on_tokens = claims[..., 1:2], claims[..., 2:]
    claimed = (on_tokens.flatten(1, 2) @ tokens.detach()).unflatten(1, logits.shape[1:3])
    return torch.cat([dontcare, (on_tokens * is_new).sum(3, keepdim=True), claimed], 3)


def fillable_slots(links: Tensor) -> Tensor:
    """(S, 1). Where no intent names any slot, all can be filled."""
    linked = links.sum((0, 2))
    return ((linked > 0) | (linked.sum() == 0))[:, None]


def _odds(logits: Tensor, fillable: Tensor) -> Tensor:
    """Against keeping the slot as it is: of clearing it, of "don't care", then of each token."""
    log_odds = (logits[..., 1:] - logits[..., :1]).detach().masked_fill(~fillable, MASKED)
    return log_odds.clamp(max=_LARGEST_LOG_ODDS).exp()


def _claims(odds: Tensor) -> Tensor:
    return odds / (1 + odds.sum(3, keepdim=True))


def _recalled(weights: Tensor, records: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
    """From a weighted sum of records: how surely each slot was set, and how like its value each token is."""
    summed = weights.flatten(1, 2) @ records
    was_set, value = summed[..., :2].clamp(max=1), summed[..., 2:]
    likeness = (value / torch.linalg.vector_norm(value, dim=2, keepdim=True).clamp(min=1) @ tokens.mT).relu()
    return was_set.unflatten(1, weights.shape[1:3]), likeness.unflatten(1, weights.shape[1:3])


def _for_operations(weights: Tensor, evidence: list[Tensor]) -> Tensor:
    return (weights.unflatten(3, (_OPERATIONS, -1)) * torch.cat(evidence, 3)[:, :, :, None]).sum(4)


def _for_tokens(weights: Tensor, evidence: list[Tensor]) -> Tensor:
    return (weights[..., None] * torch.stack(evidence, 3)).sum(3)
