"""Small helpers for building batches."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

# The label that torch's losses skip.
IGNORE = -100


def padded(rows: Sequence[Sequence[int]], fill: int) -> Tensor:
    """A long tensor of shape (rows, longest row), at least one column wide."""
    width = max([1, *map(len, rows)])
    filled = [[*row, *[fill] * (width - len(row))] for row in rows]
    return torch.tensor(filled, dtype=torch.long).view(len(rows), width)


def to_device(batch: Any, device: torch.device) -> Any:
    if isinstance(batch, Mapping):
        return {key: to_device(value, device) for key, value in batch.items()}
    if isinstance(batch, list):
        return [to_device(value, device) for value in batch]
    return batch.to(device) if isinstance(batch, Tensor) else batch
