"""A value that the user gave for one service, and takes over to another without saying it again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from ...conversation.mentions import mention_pattern, nested
from ...processing.schema import DONTCARE
from . import exchanges, wording
from .bank import BankService, BankSlot
from .cues import speaks_for_itself
from .kinds import Kind, kind_of
from .scripts import Script
from .task import Task
from .text import Text
from .values import Value

_PHRASES = {
    Kind.DATE: wording.SAME_DAY,
    Kind.TIME: wording.SAME_TIME,
    Kind.ADDRESS: wording.SAME_ADDRESS,
    Kind.PERSON: wording.SAME_PERSON,
}
_STAND_INS = {
    Kind.DATE: wording.THAT_DAY,
    Kind.TIME: wording.THAT_TIME,
    Kind.ADDRESS: wording.THAT_ADDRESS,
    Kind.PERSON: wording.THAT_PERSON,
}


def carried_kinds(bank: BankService) -> set[Kind]:
    return {kind_of(bank.slots[name]) for name in bank.service.fillable_slots} & _STAND_INS.keys()


def into_script(
    source: BankService, held: Mapping[str, Sequence[str]], bank: BankService, script: Script, rng: Random
) -> tuple[Script, str] | None:
    """`script`, rewritten to refer back to one of the values `held` for `source`, and that value. None if it cannot."""
    labels = [(at, kind_of(bank.slots[name]), v) for at, turn in enumerate(script) for name, v in turn.values.items()]
    for at, kind, old in labels:
        if kind not in _STAND_INS:
            continue
        alike = [values[0] for name, values in held.items() if kind_of(source.slots[name]) is kind]
        # With a second value of its kind in either dialogue, "the same" could mean either.
        rivals = sum(turn <= at and other is kind for turn, other, _ in labels) - 1
        if len(alike) != 1 or rivals or {"", DONTCARE} & {old, *alike}:
            continue
        new, pattern = alike[0], mention_pattern(old)
        overlaps = any(nested(old, other) for _, _, other in labels if other not in ("", old))
        offered = any(pattern.search(turn.text) for turn in script[:at])
        if overlaps or offered or any(mention_pattern(new).search(turn.text) for turn in script):
            continue
        stand_in = rng.choice(_STAND_INS[kind])
        rewritten = tuple(
            replace(
                turn,
                text=(stand_in if number == at else new).join(pattern.split(turn.text)),
                values={slot: new if value == old else value for slot, value in turn.values.items()},
            )
            for number, turn in enumerate(script)
        )
        return rewritten, new
    return None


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
