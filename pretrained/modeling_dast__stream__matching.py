"""Match features. They use only token ids and frozen word embeddings, so they hold for unseen schemas."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .modeling_dast__stream__memory import Elements
from .modeling_dast__stream__passes import Steps

STEP_FEATURES = 8


@dataclass(frozen=True)
class Matches:
    options: Tensor  # (dialogues, tokens, options): does the option start at, or resemble, the token?
    slots: Tensor  # (dialogues, tokens, queries): the best of each slot's options
    steps: Tensor  # (dialogues, new steps, queries, STEP_FEATURES)


def unit(vectors: Tensor) -> Tensor:
    return vectors / torch.linalg.vector_norm(vectors, dim=-1, keepdim=True).clamp(min=1e-12)


def resemblance(left: Tensor, right: Tensor) -> Tensor:
    """From 0 for unrelated unit word embeddings, whose cosine is up to about 0.3, to 1 for the same word."""
    return (left @ right.mT - 0.3).relu() / 0.7


def reduce_groups(values: Tensor, groups: Tensor, count: int, dim: int, reduce: str = "amax") -> Tensor:
    """Reduces the entries along `dim` that share a group. An empty group gives 0."""
    shape = list(values.shape)
    shape[dim] = count
    return values.new_zeros(shape).scatter_reduce(dim, groups.expand_as(values), values, reduce, include_self=False)


def by_utterance(values: Tensor, steps: Steps, reduce: str = "amax") -> Tensor:
    """Reduces (dialogues, new tokens, n) to (dialogues, steps, 2, n): the system's words, then the user's."""
    turns, count = steps.turns, 2 * steps.length
    groups = torch.where(turns["is_text"], 2 * (turns["step_ids"] - steps.first) + turns["speaker_ids"], count)
    return reduce_groups(values, groups[..., None], count + 1, 1, reduce)[:, :count].unflatten(1, (steps.length, 2))


def description_match(words: Tensor, steps: Steps, elements: Elements) -> Tensor:
    """MaxSim of each element against each utterance: (dialogues, steps, 2, elements)."""
    by_token = by_utterance(resemblance(words, elements.words), steps) * elements.weights
    return reduce_groups(by_token, elements.owners, elements.vectors.shape[0], 3, "sum")


def match_service(
    words: Tensor, history: dict[str, Tensor], steps: Steps, service: dict[str, Tensor], elements: Elements
) -> Matches:
    """`words` are the unit embeddings of the whole `history`, which ends with the new steps' tokens."""
    queries, slots = service["roles"].shape[0], service["is_categorical"].shape[0]
    options = _option_match(words, history["input_ids"], service, elements) * history["is_text"][..., None]
    by_slot = reduce_groups(options, service["option_slots"], queries, 2)

    new = slice(-steps.turns["input_ids"].shape[1], None)
    match = 3 * description_match(words[:, new], steps, elements)[..., :queries]
    # The best slot's match or, where there are no slots, the best intent's.
    is_slot = torch.arange(queries, device=match.device) < slots
    best = (match * (is_slot == is_slot[:1])).amax(-1, keepdim=True)
    features = [match, match - best, match - match.mean(-1, keepdim=True), by_utterance(by_slot[:, new], steps)]
    return Matches(options, by_slot, torch.cat(features, 2).mT)


def ahead(values: Tensor, length: int, fill: int = 0) -> Tensor:
    """For each token of (dialogues, tokens, ...), the `length` tokens from it on: (dialogues, tokens, length, ...)."""
    places = torch.arange(values.shape[1], device=values.device)[:, None] + torch.arange(length, device=values.device)
    padding = values.new_full((values.shape[0], length, *values.shape[2:]), fill)
    return torch.cat([values, padding], 1).index_select(1, places.flatten()).unflatten(1, places.shape)


def _option_match(words: Tensor, input_ids: Tensor, service: dict[str, Tensor], elements: Elements) -> Tensor:
    spellings = service["option_spellings"]  # (options, 2, length)
    following = ahead(input_ids, spellings.shape[2], -1)[:, :, None, None]
    spelt = spellings[..., 0] >= 0
    exact = (((following == spellings) | (spellings < 0)).all(-1) & spelt).any(-1)
    near = resemblance(words, elements.words[elements.attended :])
    near = reduce_groups(near, elements.owners[elements.attended :], elements.vectors.shape[0], 2)
    return exact + near.index_select(2, service["option_elements"]) * spelt[:, 0]
