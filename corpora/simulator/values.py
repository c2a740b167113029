"""Draws slot values, and varies free-text ones so that a model cannot memorise them."""

import re
from dataclasses import dataclass
from random import Random

from . import lexicon
from .bank import BankSlot
from .kinds import Kind, holds_number, kind_of

_FRESH_SHARE = 0.55
_ARTICLE = re.compile(r"(the|an?) (?=\S)", re.IGNORECASE)
# Minutes and ordinals are left alone: most other digits would make nonsense of them.
_DIGIT_RUN = re.compile(r"(?<![\d:h])\d{2,}(?![\d:]|st|nd|rd|th)")


@dataclass(frozen=True)
class Value:
    label: str
    """What the state holds."""
    said: str
    """How it is worded, which for an option may differ from the label."""


def draw_value(slot: BankSlot, rng: Random) -> Value:
    if slot.slot.options:
        option = rng.choice(slot.slot.options)
        return Value(option, rng.choice(slot.wordings[option]))
    text = rng.choice(slot.examples)
    if rng.random() < _FRESH_SHARE:
        text = _fresh(text, kind_of(slot), rng)
    return Value(text, text)


def spellings(slot: BankSlot, value: Value) -> tuple[str, ...]:
    """The accepted spellings, the one that was said first."""
    article = None if slot.slot.options else _ARTICLE.match(value.label)
    # In "a dozen" or "an hour" the article is the number.
    if not article or (article[1].lower() != "the" and any(map(holds_number, slot.examples))):
        return (value.label,)
    return value.label, value.label[article.end() :]


def _fresh(example: str, kind: Kind, rng: Random) -> str:
    match kind:
        case Kind.DATE:
            return _date(rng)
        case Kind.TIME:
            return _time(rng)
        case Kind.PERSON:
            return _person(rng)
        case Kind.ADDRESS:
            number = rng.randint(1, rng.choice((30, 200, 4000)))
            return f"{number} {rng.choice(lexicon.STREET_NAMES)} {rng.choice(lexicon.STREET_TYPES)}"
        case Kind.NUMBER:
            return _DIGIT_RUN.sub(lambda run: _reroll(run[0], rng), example)
    return example


def _reroll(digits: str, rng: Random) -> str:
    """Keeps the leading digit, so that an amount stays plausible."""
    if digits in ("10", "100") or not digits.strip("0"):
        return digits
    kept = 3 if len(digits) == 4 and digits[:2] in ("19", "20") else 1
    return digits[:kept] + "".join(rng.choices("001234556789", k=len(digits) - kept))


def _date(rng: Random) -> str:
    day, weekday, month = rng.randint(1, 28), rng.choice(lexicon.WEEKDAYS), rng.choice(lexicon.MONTHS)
    nth = f"{day}{'th' if 10 < day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"
    by_week = (weekday, weekday, f"next {weekday}", f"this {weekday}", rng.choice(lexicon.SHORT_WEEKDAYS))
    by_month = (f"{month} {nth}", f"{day} {month}", f"{month[:3]} {day}", f"the {nth} of {month}")
    other = (
        f"the {nth}",
        f"{weekday} the {nth}",
        f"{rng.randint(1, 12)}/{day}",
        rng.choice(lexicon.NEAR_DAYS),
    )
    return rng.choice(by_week + by_month + other)


def _time(rng: Random) -> str:
    hour, half = rng.randint(1, 12), rng.choice(("am", "pm", "pm"))
    minutes = rng.choice(("00", "10", "15", "20", "30", "30", "45", "50"))
    word = rng.choice((lexicon.NUMBERS[hour - 1], str(hour)))
    part = "morning" if hour > 8 else "afternoon" if hour < 6 else "evening"
    short = (f"{hour}{half}", f"{hour} {half}", f"{hour}:{minutes}", f"{rng.randint(6, 23):02}:{minutes}")
    exact = (f"{hour}:{minutes} {half}", f"{hour}.{minutes}{half}")
    spoken = (f"half past {word}", f"quarter to {word}", f"{word} o'clock", f"{word} in the {part}")
    return rng.choice(short * 2 + exact + spoken)


def _person(rng: Random) -> str:
    first, last = rng.choice(lexicon.FIRST_NAMES), rng.choice(lexicon.SURNAMES)
    return rng.choice((f"{first} {last}",) * 4 + (first, f"{rng.choice(lexicon.TITLES)} {last}"))
