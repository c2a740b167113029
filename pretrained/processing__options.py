"""Matches what was said against a slot's options."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from .processing__schema import Slot, truth_of

_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
NUMBER_WORDS = {str(number): word for number, word in enumerate(_NUMBERS.split())}


def option_text(slot: Slot, option: str) -> str:
    """What the encoder reads for an option. Every spelling of a boolean reads the same."""
    return str(truth_of(option)).lower() if slot.is_boolean else option.replace("_", " ")


def likeness(text: str, option: str) -> float:
    """From 0 to 1. "two" is wholly like "2", and "center" is much like "centre"."""
    text, option = text.casefold(), option.casefold()
    return 1.0 if text == NUMBER_WORDS.get(option) else SequenceMatcher(None, text, option).ratio()


def nearest_option(text: str, options: Sequence[str]) -> str:
    return max(options, key=lambda option: likeness(text, option))
