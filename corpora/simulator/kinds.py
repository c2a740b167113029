"""Guesses, from a slot's examples, what kind of value it holds."""

import re
from enum import Enum, auto
from functools import cache

from . import lexicon
from .bank import BankSlot


class Kind(Enum):
    BOOLEAN = auto()
    OPTION = auto()
    DATE = auto()
    TIME = auto()
    PERSON = auto()
    ADDRESS = auto()
    NUMBER = auto()
    """Counts, amounts and codes."""
    TEXT = auto()


def _any_of(words: tuple[str, ...]) -> str:
    return rf"\b(?:{'|'.join(map(re.escape, words))})\b"


_DAY = _any_of(lexicon.WEEKDAYS + lexicon.NEAR_DAYS)
_MONTH = _any_of(lexicon.MONTHS + tuple(month[:3] for month in lexicon.MONTHS))
_DATE = rf"{_DAY}|{_MONTH}|^the \d+(?:st|nd|rd|th)$|^\d\d?/\d\d?$"
_MERIDIEM = r"\d ?[ap]m\b"
_TIME = rf"{_MERIDIEM}|^\d\d?:\d\d$|noon|midnight|o'clock|^half |^quarter "
_PERSON = "^" + _any_of(lexicon.TITLES + lexicon.FIRST_NAMES)
_ADDRESS = rf"^\d+\w? .*{_any_of(lexicon.STREET_TYPES)}"
_NUMBER = rf"\d|{_any_of(lexicon.NUMBERS + lexicon.LARGE_NUMBERS)}"


def holds_number(text: str) -> bool:
    return re.search(_NUMBER, text, re.IGNORECASE) is not None


@cache
def kind_of(slot: BankSlot) -> Kind:
    if slot.slot.options:
        return Kind.OPTION if slot.phrases else Kind.BOOLEAN

    def share(pattern: str) -> float:
        return sum(bool(re.search(pattern, value, re.IGNORECASE)) for value in slot.examples) / len(slot.examples)

    if share(_TIME) >= 0.6 and share(_MERIDIEM) and not share(_DAY):
        return Kind.TIME
    # A slot that takes only months, or only weekdays, must not be given whole dates.
    if share(_DATE) >= 0.6 and share(_DAY) and share(r"\d") and not share(_MERIDIEM):
        return Kind.DATE
    if share(_ADDRESS) >= 0.35:
        return Kind.ADDRESS
    if share(_PERSON) >= 0.35:
        return Kind.PERSON
    return Kind.NUMBER if share(_NUMBER) >= 0.6 else Kind.TEXT
