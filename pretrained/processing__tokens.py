"""Tokens of a conversation, and the way between them and its text."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .processing__dialogue import Turn
from .processing__state import Evidence, Value
from .processing__wordpieces import Piece

SYSTEM, USER = 0, 1
NO_TURN = -1


class Token(NamedTuple):
    piece: Piece
    speaker: int
    turn: int
    """The index of the utterance that the piece is from, or NO_TURN for a special token."""


def special_token(token_id: int, speaker: int) -> Token:
    return Token(Piece(token_id, 0, 0, starts_word=False, ends_word=False), speaker, NO_TURN)


def quoted(turns: Sequence[Turn], first: Token, last: Token, confidence: float) -> Value:
    """The text from one token to another, exactly as typed."""
    turn, start, end = turns[first.turn], first.piece.start, last.piece.end
    return Value(turn.utterance[start:end], confidence, Evidence(first.turn, turn.speaker, start, end))


def implied(turns: Sequence[Turn], index: int, text: str, confidence: float) -> Value:
    """A value that a whole utterance implies."""
    return Value(text, confidence, Evidence(index, turns[index].speaker, 0, len(turns[index].utterance)))


class MentionFinder:
    """Finds where a conversation says a value in whole words, as positions among `tokens`."""

    def __init__(self, turns: Sequence[Turn], tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self._utterances = {turn: turns[turn].utterance for _, _, turn in tokens if turn != NO_TURN}
        self._starts = {(t.turn, t.piece.start): at for at, t in enumerate(tokens) if t.piece.starts_word}
        self._ends = {(t.turn, t.piece.end): at for at, t in enumerate(tokens) if t.piece.ends_word}
        self._found: dict[str, list[tuple[int, int]]] = {}

    def find(self, spellings: Iterable[str]) -> list[tuple[int, int]]:
        """The first and last token of each mention, from the oldest to the newest."""
        spans = {span for spelling in spellings for span in self._find(spelling)}
        return sorted(spans, key=lambda span: (self.tokens[span[0]].turn, span))

    def _find(self, spelling: str) -> list[tuple[int, int]]:
        if spelling not in self._found:
            pattern = re.compile(re.escape(spelling.strip()), re.IGNORECASE)
            self._found[spelling] = [
                (self._starts[turn, match.start()], self._ends[turn, match.end()])
                for turn, utterance in self._utterances.items()
                for match in pattern.finditer(utterance)
                if match[0] and (turn, match.start()) in self._starts and (turn, match.end()) in self._ends
            ]
        return self._found[spelling]
