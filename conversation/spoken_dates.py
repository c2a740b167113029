"""Reads a date, preferring the future. A phrase must match a rule whole, so that no word of it is ignored."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from .spoken_numbers import with_digits

_FILLER = re.compile(r"\b(?:on|the|of|for|by|in(?= the)|morning|afternoon|evening|night)\b|,")
_NAMED_DAYS = {
    **dict.fromkeys(("today", "later today", "tonight", "this", "now"), 0),  # "this evening" leaves "this"
    **dict.fromkeys(("tomorrow", "tmrw", "tmr"), 1),
    **dict.fromkeys(("yesterday", "last"), -1),
    "day after tomorrow": 2,
    "day before yesterday": -2,
}
_SPAN = re.compile(
    r"(?P<ahead>in )?(?P<count>\d+|a) (?P<unit>day|week|fortnight|month|year)s?(?:'?s?'? time)?"
    r"(?: (?P<ago>ago)| (?:from|after) (?P<start>.+))?"
)
_WEEKDAY = re.compile(r"(?:(this coming|this|coming|next|last)( week)? )?([a-z]+)(?: (this|next|last) week)?")
_DAY_OF_MONTH = re.compile(r"(\d\d?)(?:st|nd|rd|th)?(?: (this|next) month)?")
_NUMERIC = re.compile(r"(\d\d?)([/.-])(\d\d?)(?:\2(\d{4}|\d\d))?")
_STEPS = {"last": -1, "this": 0, "next": 1}


def parse_date(words: str, reference: datetime) -> date | None:
    if words in ("this", "last"):
        return None
    words = re.sub(r"(?<=[a-z])\.", " ", with_digits(words))
    return _date(" ".join(_FILLER.sub(" ", words).split()), reference.date())


def _date(words: str, today: date) -> date | None:
    from dateutil.relativedelta import relativedelta

    if words in _NAMED_DAYS:
        return today + timedelta(_NAMED_DAYS[words])
    if (span := _SPAN.fullmatch(words)) and (span["ahead"] or span["ago"] or span["start"]):
        count = (1 if span["count"] == "a" else int(span["count"])) * (-1 if span["ago"] else 1)
        unit, count = ("week", 2 * count) if span["unit"] == "fortnight" else (span["unit"], count)
        start = _date(span["start"], today) if span["start"] else today
        return start and start + relativedelta(**{f"{unit}s": count})  # type: ignore[arg-type]
    if (match := _WEEKDAY.fullmatch(words)) and (weekday := _weekday(match[3])) is not None:
        if week := match[4] or (match[2] and match[1].split()[0]):
            return today + timedelta(weekday - today.weekday(), weeks=_STEPS.get(week, 1))
        return _nearest_weekday(weekday, match[1], today)
    # A weekday beside a date must agree with it.
    first, _, rest = words.partition(" ")
    weekday = _weekday(first)
    day = _calendar_date(words if weekday is None else rest, today)
    return day if day and weekday in (None, day.weekday()) else None


def _nearest_weekday(weekday: int, which: str | None, today: date) -> date | None:
    ahead = (weekday - today.weekday()) % 7
    if which == "last":
        return today + timedelta(ahead - 7)
    if which == "next":
        return today + timedelta(weekday - today.weekday(), weeks=1)
    return today + timedelta(ahead if ahead or which == "this" else 7)


def _calendar_date(words: str, today: date) -> date | None:
    if match := re.fullmatch(r"(\d{4})([/.-])(\d\d?)\2(\d\d?)", words):
        return date(int(match[1]), int(match[3]), int(match[4]))
    if match := _NUMERIC.fullmatch(words):
        low, high = sorted((int(match[1]), int(match[3])))
        # 3/4 may be in March or April, and 3-14 may be a range.
        if low < high <= 12 or (not match[4] and match[2] != "/") or len(match[4] or "") == 2:
            return None
        return _in_year(match[4], low, high, today)
    if match := _DAY_OF_MONTH.fullmatch(words):
        for ahead in {"this": [0], "next": [1]}.get(match[2], [0, 1, 2]):
            years, month = divmod(today.month - 1 + ahead, 12)
            with suppress(ValueError):
                if (day := date(today.year + years, month + 1, int(match[1]))) >= today or match[2]:
                    return day
        return None
    words = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", words).replace("-", " ")
    words = re.sub("(this|next|last) year$", lambda year: str(today.year + _STEPS[year[1]]), words)
    words = re.sub(r"^(\d\d?) ?([a-z]+)", r"\2 \1", words)
    if (match := re.fullmatch(r"([a-z]+) ?(\d\d?)(?: (\d{4}))?", words)) and (named := _month(match[1])):
        return _in_year(match[3], named, int(match[2]), today)
    return None


def _in_year(year: str | None, month: int, day: int, today: date) -> date:
    return date(int(year) if year else today.year + ((month, day) < (today.month, today.day)), month, day)


def _weekday(word: str) -> int | None:
    from dateutil.parser import parserinfo

    return parserinfo().weekday({"tues": "tue", "weds": "wed", "thur": "thu", "thurs": "thu"}.get(word, word))


def _month(word: str) -> int | None:
    from dateutil.parser import parserinfo

    return parserinfo().month(word)
