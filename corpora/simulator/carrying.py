"""A value that the user gave for one service, and takes over to another without saying it again."""

from . import exchanges, wording
from .bank import BankSlot
from .cues import speaks_for_itself
from .kinds import Kind, kind_of
from .task import Task
from .text import Text
from .values import Value

_PHRASES = {
    Kind.DATE: wording.SAME_DAY,
    Kind.TIME: wording.SAME_TIME,
    Kind.ADDRESS: wording.SAME_ADDRESS,
    Kind.PERSON: wording.SAME_PERSON,
}


def volunteer(source: Task, task: Task) -> Text:
    """As in "on the same day". Empty if no value could be taken over without doubt."""
    for slot, value in _candidates(source, task):
        if speaks_for_itself(task.bank, slot):
            task.values[slot] = value
            return task.word(_PHRASES[kind_of(slot)])
    return ()


def answer(source: Task, task: Task) -> exchanges.Exchange | None:
    for slot, value in _candidates(source, task):
        task.values[slot] = value
        phrases = wording.SAME_AGAIN if task.chance(0.3) else _PHRASES[kind_of(slot)]
        return exchanges.question(task, slot), task.word(phrases)
    return None


def _candidates(source: Task, task: Task) -> list[tuple[BankSlot, Value]]:
    """The open slots for which `source` holds just one value of the right kind."""
    found = []
    for slot in task.open_slots():
        alike = [other for other in source.given_slots() if kind_of(other) is kind_of(slot)]
        if kind_of(slot) in _PHRASES and len(alike) == 1:
            found.append((slot, source.values[alike[0]]))
    return found
