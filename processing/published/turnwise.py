"""The packer of a tracker that carries nothing between turns but the state."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from ..dialogue import Turn
from ..layout import ServiceLayout, layouts_of
from ..packer import Hints, Packer
from ..schema import Schema
from ..state import State
from .windows import Window


class TurnwisePacker(Packer):
    @abstractmethod
    def window(self, turns: Sequence[Turn], user_turn: int) -> Window: ...

    @abstractmethod
    def pack_turns(
        self,
        layouts: list[ServiceLayout],
        turns: Sequence[Turn],
        windows: list[Window],
        state: State,
        hints: Hints,
    ) -> dict[str, Any]:
        """The inputs for the consecutive user turns in `windows`, which follow `state`."""

    @abstractmethod
    def decode_turns(
        self,
        outputs: Mapping[str, Any],
        layouts: list[ServiceLayout],
        turns: Sequence[Turn],
        windows: list[Window],
        state: State,
        hints: Hints,
    ) -> list[State]: ...

    def windows(self, turns: Sequence[Turn], first: int = 0) -> list[Window]:
        return [self.window(turns, index) for index in range(first, len(turns)) if turns[index].speaker == "USER"]

    def pack(self, schema: Schema, turns: Sequence[Turn]) -> dict[str, Any]:
        layouts = layouts_of(schema)
        return self.pack_schema(layouts) | self.pack_turns(
            layouts, turns, self.windows(turns), State.empty(schema), Hints()
        )

    def decode(self, outputs: Mapping[str, Any], schema: Schema, turns: Sequence[Turn]) -> list[State]:
        return self.decode_turns(outputs, layouts_of(schema), turns, self.windows(turns), State.empty(schema), Hints())
