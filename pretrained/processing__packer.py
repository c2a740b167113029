"""What the processor asks of each tracker's packing and decoding."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from .processing__dialogue import Dialogue, Turn
from .processing__layout import ServiceLayout
from .processing__schema import Schema
from .processing__state import State

# The values that each slot of each service is known to take.
KnownValues = Mapping[str, Mapping[str, Sequence[str]]]


class Hints(NamedTuple):
    """What a tracker may read of a turn's frames. By default it reads only the text."""

    gold_services: bool = False
    system_acts: bool = False


@dataclass
class Alignment:
    """Counts the changes of value in training labels, and those that the tracker has no way to produce."""

    changes: int = 0
    unaligned: int = 0

    def count(self, aligned: bool) -> None:
        self.changes += 1
        self.unaligned += not aligned


class Packer(ABC):
    """A subclass is built from the word pieces and the processor's `settings`, as keywords."""

    @abstractmethod
    def pack_schema(self, layouts: list[ServiceLayout]) -> dict[str, Any]:
        """The model's inputs that depend on the schema alone."""

    @abstractmethod
    def pack(self, schema: Schema, turns: Sequence[Turn]) -> dict[str, Any]:
        """The model's inputs for one whole conversation."""

    @abstractmethod
    def decode(self, outputs: Mapping[str, Any], schema: Schema, turns: Sequence[Turn]) -> list[State]:
        """The state after each user turn, from the model's outputs for what `pack` gave."""

    @abstractmethod
    def pack_labelled(
        self, schema: Schema, dialogues: Sequence[Dialogue], distractors: Collection[str], rng: Random
    ) -> tuple[dict[str, Any], Alignment]:
        """Inputs and labels for a batch. `distractors` are the services that no dialogue is about."""

    def settings_from(self, dialogues: Iterable[Dialogue], databases: Iterable[KnownValues]) -> dict[str, Any]:
        """The settings, if any, that this packer takes from the training data."""
        return {}
