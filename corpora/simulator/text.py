"""Utterances under construction, which remember where their values are."""

import re
from dataclasses import dataclass

_PLACEHOLDER = re.compile(r"\{(\w*)\}")
_LAST_DETERMINER = re.compile(r"\b(?:the|an?|my|our|some) $", re.IGNORECASE)
_FIRST_DETERMINER = re.compile(r"(?:the|an?|my|our) ", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """A value's wording, which typing noise must not touch. It gets a span if it has a slot."""

    text: str
    service: str = ""
    slot: str = ""


Text = tuple[str | Mention, ...]


def fill(template: str, value: Text | str = (), **named: Text | str) -> Text:
    """Put `value` at `{}`, and each of `named` at its name."""
    pieces: list[str | Mention] = []
    for index, part in enumerate(_PLACEHOLDER.split(template)):
        if index % 2 == 0:
            pieces.append(part)
            continue
        filler = named[part] if part else value
        filler = (filler,) if isinstance(filler, str) else filler
        pieces[-1] = _agree(str(pieces[-1]), plain(filler))
        pieces += filler
    return tuple(piece for piece in pieces if piece)


def _agree(before: str, after: str) -> str:
    """Avoid "the the Fishbowl" and "a urgent"."""
    if _FIRST_DETERMINER.match(after):
        return _LAST_DETERMINER.sub("", before)
    if (before == "a " or before.endswith(" a ")) and after[:1].lower() in "aeiou":
        return before[:-1] + "n "
    return before


def plain(text: Text) -> str:
    return "".join(piece if isinstance(piece, str) else piece.text for piece in text)


def sentences(*parts: Text | str) -> Text:
    """Join the parts, ending each with a full stop unless it has its own punctuation."""
    joined: Text = ()
    for part in parts:
        if part:
            if joined:
                joined += (" " if plain(joined)[-1] in ".?!,:" else ". ",)
            joined += (part,) if isinstance(part, str) else part
    return joined
