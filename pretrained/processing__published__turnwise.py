"""The packer of a tracker that carries nothing between turns but the state."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .processing__dialogue import Turn
from .processing__layout import ServiceLayout, layouts_of
from .processing__packer import Hints, Packer
from .processing__schema import Schema
from .processing__state import State
from .processing__published__windows import Window


class Passage(NamedTuple):
    """Consecutive user turns to track, as `windows` on a conversation's `turns`, and the `state` before them."""

    layouts: list[ServiceLayout]
    turns: Sequence[Turn]
    windows: list[Window]
    state: State
    hints: Hints


class TurnwisePacker(Packer):
    @abstractmethod
    def window(self, turns: Sequence[Turn], user_turn: int) -> Window: ...

    @abstractmethod
    def pack_turns(self, passage: Passage) -> dict[str, Any]:
        """The inputs that depend on the turns."""

    @abstractmethod
    def decode_turns(self, outputs: Mapping[str, Any], passage: Passage) -> list[State]: ...

    def windows(self, turns: Sequence[Turn], first: int = 0) -> list[Window]:
        return [self.window(turns, index) for index in range(first, len(turns)) if turns[index].speaker == "USER"]

    def pack(self, schema: Schema, turns: Sequence[Turn]) -> dict[str, Any]:
        passage = self._whole(schema, turns)
        return self.pack_schema(passage.layouts) | self.pack_turns(passage)

    def decode(self, outputs: Mapping[str, Any], schema: Schema, turns: Sequence[Turn]) -> list[State]:
        return self.decode_turns(outputs, self._whole(schema, turns))

    def _whole(self, schema: Schema, turns: Sequence[Turn]) -> Passage:
        return Passage(layouts_of(schema), turns, self.windows(turns), State.empty(schema), Hints())
