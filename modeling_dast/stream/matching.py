"""Match features. They use only token ids and frozen word embeddings, so they hold for unseen schemas."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from .memory import Elements

STEP_FEATURES = 8


@dataclass(frozen=True)
class Matches:
    options: Tensor  # (dialogues, tokens, options): does the option start at, or resemble, the token?
    slots: Tensor  # (dialogues, tokens, queries): the best of each slot's options
    steps: Tensor  # (dialogues, new steps, queries, STEP_FEATURES)


def cosine(left: Tensor, right: Tensor) -> Tensor:
    return functional.normalize(left, dim=-1) @ functional.normalize(right, dim=-1).mT


def resemblance(left: Tensor, right: Tensor) -> Tensor:
    """From 0 for unrelated word embeddings, whose cosine is up to about 0.3, to 1 for the same word."""
    return (cosine(left, right) - 0.3).relu() / 0.7


def reduce_groups(values: Tensor, groups: Tensor, count: int, dim: int, reduce: str = "amax") -> Tensor:
    """Reduces the entries along `dim` that share a group. An empty group gives 0."""
    shape = list(values.shape)
    shape[dim] = count
    return values.new_zeros(shape).scatter_reduce(dim, groups.expand_as(values), values, reduce, include_self=False)


def by_utterance(values: Tensor, turns: dict[str, Tensor], steps: range, reduce: str = "amax") -> Tensor:
    """Reduces (dialogues, tokens, n) to (dialogues, steps, 2, n): the system's words, then the user's."""
    count = 2 * len(steps)
    groups = torch.where(turns["is_text"], 2 * (turns["step_ids"] - steps.start) + turns["speaker_ids"], count)
    return reduce_groups(values, groups[..., None], count + 1, 1, reduce)[:, :count].unflatten(1, (len(steps), 2))


def description_match(words: Tensor, turns: dict[str, Tensor], steps: range, elements: Elements) -> Tensor:
    """MaxSim of each element against each utterance: (dialogues, steps, 2, elements)."""
    by_token = by_utterance(resemblance(words, elements.words), turns, steps) * elements.weights
    return reduce_groups(by_token, elements.owners, len(elements.vectors), 3, "sum")


def match_service(
    words: Tensor,
    history: dict[str, Tensor],
    turns: dict[str, Tensor],
    steps: range,
    service: dict[str, Tensor],
    elements: Elements,
) -> Matches:
    """`words` are the embeddings of the whole `history`, which ends with the new `turns`."""
    queries, slots = len(service["roles"]), len(service["is_categorical"])
    options = _option_match(words, history["input_ids"], service, elements, elements.owners >= queries)
    options = options * history["is_text"][..., None]
    by_slot = reduce_groups(options, service["option_slots"], queries, 2)

    new = slice(-turns["input_ids"].shape[1], None)
    match = 3 * description_match(words[:, new], turns, steps, elements)[..., :queries]
    best = match[..., : slots or queries].amax(-1, keepdim=True)
    features = [
        match,
        match - best,
        match - match.mean(-1, keepdim=True),
        by_utterance(by_slot[:, new], turns, steps),
    ]
    return Matches(options, by_slot, torch.cat(features, 2).mT)


def _option_match(
    words: Tensor, input_ids: Tensor, service: dict[str, Tensor], elements: Elements, of_options: Tensor
) -> Tensor:
    spellings = service["option_spellings"]  # (options, 2, length)
    length = spellings.shape[2]
    ahead = functional.pad(input_ids, (0, length - 1), value=-1).unfold(1, length, 1)[:, :, None, None]
    spelt = spellings[..., 0] >= 0
    exact = (((ahead == spellings) | (spellings < 0)).all(-1) & spelt).any(-1)
    near = resemblance(words, elements.words[of_options])
    near = reduce_groups(near, elements.owners[of_options], len(elements.vectors), 2)
    return exact + near[..., service["option_elements"]] * spelt[:, 0]
