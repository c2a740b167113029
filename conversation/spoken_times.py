"""Reads a time of day.

By rule, because a general date parser guesses where a bot should ask again.
"""

import re
from datetime import UTC, datetime, time, timedelta

from .spoken_numbers import with_digits

_FILLER = re.compile(r"\b(?:at|around|about|by|in|the|this|today|tomorrow|sharp|exactly|o'? ?clock)\b|ish\b")
_PERIOD = re.compile(r"(?<![a-z])(?:[ap]\.? ?m\b\.?|(?:morning|afternoon|evening|tonight|night)\b)")
_CLOCK = re.compile(r"(?P<hour>\d\d?)(?:[:.h ]?(?P<minute>\d\d)(?::(?P<second>\d\d))?)?(?: ?(?:hours|hrs|h))?")
_OFFSET = re.compile(
    r"(?:a )?(?P<minutes>half|quarter|\d\d?)(?: min(?:ute)?s?)? "
    r"(?P<way>past|after|to|before|till?) (?P<hour>\w+)"
)
_DELAY = re.compile(r"(?:(?P<hours>\d+(?:\.\d+)?) ?(?:hours?|hrs?|h))?(?: ?(?:and )?(?P<minutes>\d+) ?min(?:ute)?s?)?")
_DELAY_IDIOMS = {
    r"\b(?:about|around) ": "",
    r"\b(?:half an|a half) hour": "30 minutes",
    r"\b(?:a )?quarter of an hour": "15 minutes",
    r"\ba couple(?: of)? ": "2 ",
    r"\ban? (?=hour|minute)": "1 ",
    r"(?: hours?)? and a half(?: hours?)?": ".5 hours",
}
_HOURS = {
    "am": range(12),
    "pm": range(12, 24),
    "morning": range(1, 12),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    "night": (*range(18, 24), *range(5)),
    "tonight": (*range(17, 24), *range(5)),
}
# With no am or pm, "half past two" is in the afternoon, while "at eight" could be either.
_USUAL_HOURS = range(6, 24)


def parse_time(words: str, reference: datetime) -> time | None:
    if words in ("now", "right now"):
        return reference.time().replace(second=0, microsecond=0)
    words = re.sub(r"\b(?:oh|o) (?=\d\b)", "0", with_digits(words))
    if delay := _delay(words):
        # In UTC, so that a change of the clocks counts.
        return (reference.astimezone(UTC) + delay).astimezone(reference.tzinfo).time().replace(microsecond=0)
    if re.fullmatch(r"in \S+|.* hours?", words) and not re.search(r"\d{4} hours", words):
        return None
    words = re.sub(r"\b(?:12 )?(?:noon|midday)\b", "12 pm", re.sub(r"\b(?:12 )?midnight\b", "00", words))
    periods = [period.replace(".", "").replace(" ", "") for period in _PERIOD.findall(words)]
    words = " ".join(_FILLER.sub(" ", _PERIOD.sub(" ", words)).split())
    if match := _OFFSET.fullmatch(words):
        minutes = {"half": 30, "quarter": 15}.get(match["minutes"]) or int(match["minutes"])
        is_past = match["way"] in ("past", "after")
        # "9 to 11" is a range, and "10 to 11" may be.
        if minutes > 59 or (not is_past and minutes < 13 and minutes != 5 and "min" not in words):
            return None
        shift = minutes if is_past else -minutes
    elif match := _CLOCK.fullmatch(words):
        shift = 0
    else:
        return None
    parts = match.groupdict()
    hours = _possible_hours(parts["hour"], periods)
    if len(hours) != 1:
        return None
    start = time(hours.pop(), int(parts.get("minute") or 0), int(parts.get("second") or 0))
    return (datetime.combine(reference.date(), start) + timedelta(minutes=shift)).time()


def _possible_hours(written: str, periods: list[str]) -> set[int]:
    hour = int(written)
    if not 1 <= hour <= 12 or (written.startswith("0") and not periods):
        hours = {hour}
    elif periods:
        hours = {hour % 12, hour % 12 + 12}
    else:
        hours = {candidate for candidate in (hour % 12, hour % 12 + 12) if candidate in _USUAL_HOURS}
    for period in periods:
        hours &= set(_HOURS[period])
    return hours


def _delay(words: str) -> timedelta | None:
    if not re.search(r"^in | from now$", words):
        return None
    for idiom, replacement in _DELAY_IDIOMS.items():
        words = re.sub(idiom, replacement, words)
    match = _DELAY.fullmatch(re.sub(r"^in | from now$|'?s?'? time$", "", words))
    return match and timedelta(hours=float(match["hours"] or 0), minutes=int(match["minutes"] or 0))
