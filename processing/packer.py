"""What the processor asks of each tracker's packing and decoding."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Any

from .dialogue import Dialogue, Turn
from .schema import Schema
from .state import State


class Packer(ABC):
    """A subclass is built from the word pieces and the processor's `settings`, as keywords."""

    @abstractmethod
    def pack(self, schema: Schema, turns: Sequence[Turn]) -> dict[str, Any]:
        """The model's inputs for one whole conversation."""

    @abstractmethod
    def decode(self, outputs: Mapping[str, Any], schema: Schema, turns: Sequence[Turn]) -> list[State]:
        """The state after each user turn, from the model's outputs for what `pack` gave."""

    @abstractmethod
    def pack_labelled(
        self, schema: Schema, dialogues: Sequence[Dialogue], distractors: Collection[str], rng: Random
    ) -> dict[str, Any]:
        """Inputs and labels for a batch. `distractors` are the services that no dialogue is about."""
