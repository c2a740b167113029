"""Splits text into word pieces that remember where they came from."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from tokenizers import Tokenizer

_cuts: ContextVar[list[str]] = ContextVar("cuts")


@contextmanager
def recorded_cuts() -> Iterator[list[str]]:
    """Collects this thread's warnings of cut schema texts, since a server's users never see Python's warnings."""
    token = _cuts.set([])
    try:
        yield _cuts.get()
    finally:
        _cuts.reset(token)


class Piece(NamedTuple):
    id: int
    start: int
    end: int
    starts_word: bool
    ends_word: bool


class WordPieces:
    def __init__(self, tokenizer: Any) -> None:
        # A private copy, so that other users of the tokenizer cannot turn truncation or padding on.
        self._backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # A typed "[SEP]" is text.
        self.cls_id: int = tokenizer.cls_token_id
        self.sep_id: int = tokenizer.sep_token_id

    def ids(self, text: str) -> list[int]:
        return [piece.id for piece in self.split(text)]

    def limited(self, text: str, limit: int, place: str) -> list[int]:
        """The ids of a text from the schema: at least one, and at most `limit`, with a warning if it has more."""
        ids = self.ids(text)
        if len(ids) > limit:
            message = f"{place}: only the first {limit} of its {len(ids)} word pieces are read."
            _cuts.get([]).append(message)
            warnings.warn(message, stacklevel=2)
        return ids[:limit] or [self.sep_id]

    def split(self, text: str) -> list[Piece]:
        # The space gives the first word its mid-sentence form in byte-level vocabularies.
        # Each lone surrogate, which the tokenizer refuses, becomes one "?", so offsets hold.
        encoding = self._backend.encode(" " + text.encode(errors="replace").decode(), add_special_tokens=False)
        spans = [(max(start - 1, 0), end - 1) for start, end in encoding.offsets]
        words = encoding.word_ids
        pieces: list[Piece] = []
        for index, (token, (start, end)) in enumerate(zip(encoding.ids, spans, strict=True)):
            while start < end and text[start].isspace():
                start += 1
            if start >= end:
                continue
            starts_word = not pieces or words[index - 1] != words[index]
            ends_word = index + 1 == len(words) or words[index + 1] != words[index]
            # An uncased tokenizer drops combining marks, yet a value must keep its last one.
            while ends_word and end < len(text) and unicodedata.category(text[end]) == "Mn":
                end += 1
            pieces.append(Piece(token, start, end, starts_word, ends_word))
        return pieces


def in_words(name: str) -> str:
    """`dropOffTime` and `drop_off_time` both give "drop off time"."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower().split())
