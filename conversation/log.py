"""A conversation's history: its turns and edits, each with the state that it left."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..processing.dialogue import Turn
from ..processing.state import State
from .review import Floors


@dataclass(frozen=True)
class Entry:
    turn: Turn | None
    """None for an edit, which is then the one change of `state`."""
    state: State

    @property
    def is_system_turn(self) -> bool:
        return self.turn is not None and self.turn.speaker == "SYSTEM"


def floors_of(log: Sequence[Entry]) -> Floors:
    floors, turns = {}, 0
    for entry in log:
        turns += entry.turn is not None
        if not entry.is_system_turn:
            for change in entry.state.refused if entry.turn else entry.state.changes:
                floors[change.service, change.slot] = turns
    return floors
