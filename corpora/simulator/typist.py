"""A person's habits at the keyboard: case, punctuation and typos."""

import re
from dataclasses import dataclass
from random import Random

from .text import Mention, Text, plain

_LONG_WORD = re.compile(r"\b[a-z]{5,}\b")
_SENTENCE_START = re.compile(r"(?<=[.?!] )[a-z]")
_QUESTION = re.compile(r"(?:^|[.?!] )(?:can|could|what|how|when|where|which|who|is|are|do|does)\b[^.?!]*$", re.I)
_SHORTHANDS = {"please": "pls", "thanks": "thx", "you": "u", "okay": "ok", "about": "abt", "people": "ppl"}
_SHORTENABLE = re.compile(rf"\b(?:{'|'.join(_SHORTHANDS)})\b(?!')")


@dataclass(frozen=True)
class Typist:
    """The default is the system, which writes properly."""

    lower_case: bool = False
    punctuates: bool = True
    abbreviates: bool = False
    typo_rate: float = 0.0
    chattiness: float = 0.0

    @classmethod
    def draw(cls, rng: Random) -> "Typist":
        lower_case = rng.random() < 0.4
        return cls(
            lower_case=lower_case,
            punctuates=rng.random() < (0.15 if lower_case else 0.75),
            abbreviates=lower_case and rng.random() < 0.4,
            typo_rate=rng.choice((0.0, 0.0, 0.0, 0.03, 0.1)),
            chattiness=rng.choice((0.0, 0.05, 0.1, 0.35)),
        )

    def spell(self, value: str, rng: Random) -> str:
        """A value is spelt once, before it is labelled, so that label and text agree."""
        if self.lower_case and rng.random() < 0.8:
            value = value.lower()
        elif rng.random() < 0.06:
            value = value[0].upper() + value[1:]
        return self._mistype(value, rng)

    def write(self, text: Text, rng: Random) -> Text:
        if self.punctuates and (whole := plain(text))[-1] not in ".?!":
            text += ("?" if _QUESTION.search(whole) else ".",)
        pieces: list[str | Mention] = []
        for piece in text:
            if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
                pieces[-1] += piece
            else:
                pieces.append(piece)
        if not self.lower_case and isinstance(first := pieces[0], str):
            pieces[0] = first[0].upper() + first[1:]
        if not self.punctuates and isinstance(last := pieces[-1], str) and rng.random() < 0.7:
            pieces[-1] = last.rstrip(".?!")
        return tuple(self._restyle(piece, rng) if isinstance(piece, str) else piece for piece in pieces)

    def _restyle(self, words: str, rng: Random) -> str:
        words = words.lower() if self.lower_case else _SENTENCE_START.sub(lambda m: m[0].upper(), words)
        if self.abbreviates:
            words = _SHORTENABLE.sub(lambda word: _SHORTHANDS[word[0]], words).replace("'", "")
        return self._mistype(words, rng)

    def _mistype(self, words: str, rng: Random) -> str:
        if not self.typo_rate:
            return words
        return _LONG_WORD.sub(lambda m: _typo(m[0], rng) if rng.random() < self.typo_rate else m[0], words)


def _typo(word: str, rng: Random) -> str:
    at = rng.randrange(2, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    return rng.choice((head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:]))
