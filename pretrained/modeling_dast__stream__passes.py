"""What goes into and comes out of one pass of StreamDST through its encoder."""

from typing import NamedTuple, Protocol

from torch import Tensor

from .modeling_dast__stream__memory import Elements, Memory


class Steps(NamedTuple):
    """The steps that a call reads."""

    turns: dict[str, Tensor]  # Their tokens.
    first: int | Tensor
    length: int
    past: Memory | None  # The tokens of the steps before them.


class Reading(NamedTuple):
    """The encoded conversation, which every service reads."""

    history: Memory  # The remembered tokens, then the new ones.
    states: Tensor  # (dialogues, new tokens, hidden)
    summary: Tensor  # (dialogues, new steps, hidden): their [CLS] states.


class Play(NamedTuple):
    """One service's part in a call. Its frames are the steps at which it is in play."""

    service: dict[str, Tensor]
    elements: Elements
    columns: Tensor  # (dialogues, frames): positions among the new steps
    steps: Tensor  # (dialogues, frames): -1 is padding
    standing: Tensor  # (dialogues, frames, 3): whether it is new, was out of play, and is known to be in play
    past: Memory | None  # Its earlier queries.


class Answer(NamedTuple):
    probabilities: dict[str, Tensor]
    queries: Memory


class Runtime(Protocol):
    """Does the work that every turn repeats. The model is its own runtime, unless it is given another."""

    def read(self, steps: Steps) -> Reading: ...

    def answer(self, steps: Steps, plays: list[Play], reading: Reading | None) -> tuple[Reading, list[Answer]]: ...
