"""Turns a value's probability under the model into the confidence that users see."""

import math
from typing import NamedTuple

# Float32 sums cannot tell probabilities nearer to 0 or 1 apart.
_MARGIN = 1e-6


def log_odds(probability: float) -> float:
    probability = min(max(probability, _MARGIN), 1 - _MARGIN)
    return math.log(probability / (1 - probability))


class Calibration(NamedTuple):
    slope: float = 1.0
    intercept: float = 0.0

    def confidence(self, probability: float) -> float:
        return (1 + math.tanh((self.slope * log_odds(probability) + self.intercept) / 2)) / 2
