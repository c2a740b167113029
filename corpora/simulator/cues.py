"""Which ways of naming a slot, or of giving its value unasked, a reader could not mistake."""

import re
from functools import cache

from . import wording
from .bank import BankService, BankSlot
from .kinds import Kind, holds_number, kind_of

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_-]")
_GLUED_TO_VALUE = re.compile(r"\w\{\}|\{\}\w")
_CLAUSE_OPENER = re.compile(r"(?:what|when|where|who|how|which|why)\b")


@cache
def words_of(name: str) -> str:
    return _WORD_BREAK.sub(" ", name).lower()


def uncapitalised(description: str) -> str:
    return description if description[:2].isupper() else description[0].lower() + description[1:]


@cache
def names_of(slot: BankSlot) -> tuple[str, ...]:
    """Noun phrases for the slot: its name, and its description if that is short."""
    name, description = words_of(slot.name), uncapitalised(slot.slot.description).removeprefix("the ")
    if len(description.split()) > 3 or is_clause(description) or kind_of(slot) is Kind.BOOLEAN:
        return (name,)
    return name, name, description


def is_clause(description: str) -> bool:
    return _CLAUSE_OPENER.match(description.lower()) is not None


@cache
def phrases_of(slot: BankSlot) -> tuple[str, ...]:
    """The bank's phrases that leave the value on word boundaries."""
    return tuple(phrase for phrase in slot.phrases if not _GLUED_TO_VALUE.search(phrase))


@cache
def unasked_phrases(service: BankService, slot: BankSlot) -> tuple[str, ...]:
    """The bank's phrases that tell the slot from its rivals with no question to help."""
    rivals = _rivals(service, slot)
    if not rivals:
        return phrases_of(slot)
    return tuple(
        phrase
        for phrase in phrases_of(slot)
        if not wording.EMPTY_WORDS.issuperset(phrase.lower().split())
        and not any(phrase in rival.phrases for rival in rivals)
    )


@cache
def speaks_for_itself(service: BankService, slot: BankSlot) -> bool:
    """Whether a bare value shows which slot it is for."""
    if kind_of(slot) is Kind.BOOLEAN or _rivals(service, slot):
        return False
    if kind_of(slot) in (Kind.TEXT, Kind.PERSON):
        wordy = [other for other in _fillable(service) if kind_of(other) in (Kind.TEXT, Kind.PERSON)]
        return len(wordy) == 1 or "{}" in slot.phrases
    return True


def _fillable(service: BankService) -> list[BankSlot]:
    return [slot for slot in service.slots.values() if slot.name in service.service.fillable_slots]


@cache
def _rivals(service: BankService, slot: BankSlot) -> tuple[BankSlot, ...]:
    return tuple(other for other in _fillable(service) if other is not slot and _look_alike(slot, other))


def _look_alike(one: BankSlot, other: BankSlot) -> bool:
    kinds = {kind_of(one), kind_of(other)}
    if Kind.BOOLEAN in kinds:
        return False
    if _vocabulary(one) & _vocabulary(other) or (_is_numeric(one) and _is_numeric(other)):
        return True
    if kinds == {Kind.TEXT}:
        return not set(words_of(one.name).split()).isdisjoint(words_of(other.name).split())
    return len(kinds) == 1 and Kind.OPTION not in kinds


def _is_numeric(slot: BankSlot) -> bool:
    return kind_of(slot) is Kind.NUMBER or any(map(holds_number, slot.slot.options))


def _vocabulary(slot: BankSlot) -> set[str]:
    return {said.lower() for ways in (slot.examples, *slot.wordings.values()) for said in ways}
