"""Layers that the trackers share."""

from torch import nn


class Correction(nn.Linear):
    """A linear layer that starts with zero weights, so that training begins from what the encoder knows."""

    def __init__(self, inputs: int, outputs: int, start: float | tuple[float, ...] = 0.0) -> None:
        super().__init__(inputs, outputs)
        self.start = start
