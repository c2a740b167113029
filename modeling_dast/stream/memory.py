"""What StreamDST remembers between calls."""

from dataclasses import dataclass, field

import torch
from torch import Tensor


@dataclass(frozen=True)
class Memory:
    """Encoded tokens that later tokens can attend to."""

    layers: list[Tensor]
    """Each layer's keys and then its values: (dialogues, heads, tokens, head size)."""
    tokens: dict[str, Tensor]
    """What is known of each token, its `step_ids` at least: (dialogues, tokens, ...)."""

    def since(self, step: int) -> "Memory":
        """Drops the leading tokens that come before `step` in every dialogue."""
        wanted = (self.tokens["step_ids"] >= max(step, 0)).any(0)
        start = int((wanted.cumsum(0) == 0).sum())
        if not start:
            return self
        return Memory(
            [layer[:, :, start:] for layer in self.layers],
            {name: tensor[:, start:] for name, tensor in self.tokens.items()},
        )


def extended(past: Memory | None, tokens: dict[str, Tensor]) -> dict[str, Tensor]:
    """These facts about new tokens, after the same facts about the remembered ones."""
    return {name: torch.cat([past.tokens[name], new], 1) for name, new in tokens.items()} if past else tokens


@dataclass(frozen=True)
class Elements:
    """Short schema texts, each encoded on its own. Their tokens lie end to end."""

    layers: list[Tensor]  # as in Memory, with one dialogue, for the leading elements that have a query
    owners: Tensor  # (tokens,): the element of each token
    words: Tensor  # (tokens, hidden): the word embeddings, of length 1
    weights: Tensor  # (tokens,): how much each token tells of its element; they sum to 1 in each
    mean_words: Tensor  # (queries, hidden)
    vectors: Tensor  # (elements, hidden): the mean of the encoded tokens, of length 1

    @property
    def attended(self) -> int:
        """How many of the tokens belong to elements that have a query."""
        return self.layers[0].shape[2]


@dataclass
class SchemaCache:
    """One schema's encodings, made when first needed. Any number of conversations can share it."""

    topics: Elements | None = None
    overviews: Tensor | None = None  # (services, hidden)
    services: dict[int, Elements] = field(default_factory=dict)


@dataclass(frozen=True)
class HistoryCache:
    """A conversation's window of recent steps. A call never changes it, and returns the next one."""

    steps: int
    turns: Memory
    queries: dict[int, Memory]
    status: Tensor  # (dialogues, services)

    @property
    def bytes(self) -> int:
        memories = (self.turns, *self.queries.values())
        return sum(tensor.nbytes for memory in memories for tensor in (*memory.layers, *memory.tokens.values()))
