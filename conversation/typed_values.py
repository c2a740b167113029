"""Parses the text of a typed slot. Whatever is unclear gives None, since a bot can ask again."""

from datetime import date, datetime, time

from ..processing.limits import MAX_NAME_CHARACTERS
from ..processing.schema import Slot, truth_of
from .spoken_dates import parse_date
from .spoken_numbers import parse_number
from .spoken_times import parse_time

TypedValue = int | float | bool | date | time


def parse_value(text: str, slot: Slot, reference: datetime) -> TypedValue | None:
    """`reference` is the present moment, in the conversation's time zone."""
    if len(text) > MAX_NAME_CHARACTERS:
        return None
    words = " ".join(text.lower().replace("\u2019", "'").split()).rstrip(" .,!?")
    if slot.is_boolean:
        return truth_of(words)
    try:
        if slot.type == "date":
            return parse_date(words, reference)
        if slot.type == "time":
            return parse_time(words, reference)
        if slot.type in ("integer", "number") and (number := parse_number(words)) is not None:
            if slot.type == "number":
                return float(number)
            return int(number) if number.denominator == 1 else None
    except (ValueError, OverflowError):  # 30 February, 25:00, or a million years from now
        pass
    return None
