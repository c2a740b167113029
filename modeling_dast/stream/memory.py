"""What StreamDST remembers between calls."""

from dataclasses import dataclass, field

import torch
from torch import Tensor


@dataclass(frozen=True)
class Memory:
    """Encoded tokens that later tokens can attend to. Every tensor has the shape (dialogues, tokens, ...)."""

    layers: list[Tensor]
    """Each layer's keys and values, side by side."""
    tokens: dict[str, Tensor]
    """What is known of each token: its `step_ids` at least."""

    def after(self, past: "Memory | None") -> "Memory":
        if past is None:
            return self
        return Memory(
            [torch.cat(pair, 1) for pair in zip(past.layers, self.layers, strict=True)],
            {name: torch.cat([past.tokens[name], tensor], 1) for name, tensor in self.tokens.items()},
        )

    def since(self, step: int) -> "Memory":
        """Drops the leading tokens that come before `step` in every dialogue."""
        wanted = (self.tokens["step_ids"] >= max(step, 0)).any(0)
        start = int((wanted.cumsum(0) == 0).sum())
        return Memory(
            [layer[:, start:] for layer in self.layers],
            {name: tensor[:, start:] for name, tensor in self.tokens.items()},
        )


@dataclass(frozen=True)
class Elements:
    """Short schema texts, each encoded on its own. Their tokens lie end to end."""

    layers: list[Tensor]  # (tokens, 2 * hidden) each, for the leading elements that have a query
    owners: Tensor  # (tokens,): the element of each token
    words: Tensor  # (tokens, hidden): the word embeddings
    weights: Tensor  # (tokens,): how much each token tells of its element; they sum to 1 in each
    mean_words: Tensor  # (elements, hidden)
    vectors: Tensor  # (elements, hidden): the mean of the encoded tokens


@dataclass
class SchemaCache:
    """One schema's encodings, made when first needed. Any number of conversations can share it."""

    topics: Elements | None = None
    services: dict[int, Elements] = field(default_factory=dict)


@dataclass(frozen=True)
class HistoryCache:
    """A conversation's window of recent steps. A call never changes it, and returns the next one."""

    steps: int
    turns: Memory
    queries: dict[int, Memory]
    status: Tensor  # (dialogues, services)
