"""Chooses the operation by which SM-DST should reach each labelled value."""

from collections.abc import Sequence
from typing import NamedTuple

from .processing__dialogue import Turn
from .processing__options import likeness, nearest_option
from .processing__schema import DONTCARE, Slot, truth_of
from .processing__state import Value
from .processing__tensors import IGNORE
from .processing__tokens import MentionFinder, quoted
from .processing__published__vocabulary import FALSE, INFORM, REFER, SET_DONTCARE, SPAN, TRUE
from .processing__published__windows import Window

_MIN_LIKENESS = 0.8
_MAX_PARAPHRASE_WORDS = 3


class Target(NamedTuple):
    operation: int
    start: int = IGNORE
    end: int = IGNORE
    source: int = IGNORE


def as_value_of(slot: Slot, text: str) -> str:
    """Copied text becomes the nearest option of a categorical slot."""
    return nearest_option(text, slot.options) if slot.options and text != DONTCARE else text


def target_for(
    slot: Slot,
    wanted: Sequence[str],
    informed: Value | None,
    others: dict[int, Sequence[str]],
    turns: Sequence[Turn],
    window: Window,
) -> Target:
    """`others` holds the previous values of the other slots, by row. An unreachable value has no label."""
    if DONTCARE in wanted:
        return Target(SET_DONTCARE)
    if not wanted:  # No operation empties a slot.
        return Target(IGNORE)
    truth = truth_of(wanted[0])
    if truth is not None and any(truth_of(option) == truth for option in slot.options):
        return Target(TRUE if truth else FALSE)
    if slot.is_boolean:
        return Target(IGNORE)

    spellings = {spelling.casefold() for spelling in wanted}
    mentions = MentionFinder(turns, window.tokens).find(wanted)
    by_user = [span for span in mentions if window.tokens[span[0]].turn == window.user_turn]
    if by_user := by_user or _paraphrases(slot, spellings, turns, window):
        return Target(SPAN, *by_user[-1])
    if informed and as_value_of(slot, informed.text).casefold() in spellings:
        return Target(INFORM)
    for row, values in others.items():
        if spellings & {value.casefold() for value in values}:
            return Target(REFER, source=row)
    return Target(SPAN, *mentions[-1]) if mentions else Target(IGNORE)


def _paraphrases(slot: Slot, spellings: set[str], turns: Sequence[Turn], window: Window) -> list[tuple[int, int]]:
    """The user's words that map to the wanted option, as "center" does to "centre". The likest come last."""
    options = [option for option in slot.options if option.casefold() in spellings]
    if not options:
        return []
    said = [(at, token) for at, token in enumerate(window.tokens) if token.turn == window.user_turn]
    found = []
    for start, first in ((at, token) for at, token in said if token.piece.starts_word):
        ends = [(at, token) for at, token in said if at >= start and token.piece.ends_word]
        for end, last in ends[:_MAX_PARAPHRASE_WORDS]:
            text = quoted(turns, first, last, 1.0).text
            if (score := likeness(text, options[0])) >= _MIN_LIKENESS and as_value_of(slot, text) == options[0]:
                found.append((score, start, end))
    return [(start, end) for _, start, end in sorted(found)]
