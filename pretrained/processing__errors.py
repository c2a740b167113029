"""The error for input that cannot be used, and the warning for a schema that could be better."""

from collections.abc import Iterable
from difflib import get_close_matches

from .processing__limits import MAX_NAME_CHARACTERS


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause, and is fit to show to a user."""


class SchemaWarning(UserWarning):
    """The schema works, but would be tracked better with a change that the message names."""


def shortened(text: object) -> str:
    """A user's text, cut to a length that a message can quote, and safe to encode."""
    whole = str(text)
    start = whole[:MAX_NAME_CHARACTERS].encode(errors="backslashreplace").decode()
    return start if len(whole) <= MAX_NAME_CHARACTERS else f"{start[:40]}..."


def suggestion(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that names the likeliest intended spelling, or nothing."""
    close = get_close_matches(name[:MAX_NAME_CHARACTERS], list(known), n=1, cutoff=cutoff)
    return f' Did you mean "{close[0]}"?' if close else ""
