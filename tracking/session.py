"""What every tracker offers to the code above it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..processing.dialogue import Turn
from ..processing.schema import Schema
from ..processing.state import State


class Session(ABC):
    """One conversation in progress."""

    state: State

    @abstractmethod
    def advance(self, turns: Sequence[Turn], gold_services: bool = False) -> list[State]:
        """Reads the next turns, and returns the state after each user turn among them.

        With `gold_services`, a user turn is about the services that its frames name. Nothing else of a frame is
        read. A call that fails leaves the session as it was.
        """


class Engine(ABC):
    """A model with its processor, and the schemas that it has encoded. Build a new one when the weights change."""

    @abstractmethod
    def start(self, schema: Schema) -> Session: ...
