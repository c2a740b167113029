"""The encoder's input at one user turn, cut to a limit."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from .processing__dialogue import Turn
from .processing__tensors import padded
from .processing__tokens import NO_TURN, SYSTEM, USER, Token, special_token
from .processing__wordpieces import WordPieces


class Window(NamedTuple):
    user_turn: int
    tokens: list[Token]
    segments: list[int]
    warnings: tuple[str, ...]


def system_turns_before(turns: Sequence[Turn], user_turn: int) -> range:
    first = user_turn
    while first and turns[first - 1].speaker == "SYSTEM":
        first -= 1
    return range(first, user_turn)


class WindowCutter:
    def __init__(self, pieces: WordPieces, max_tokens: int) -> None:
        if max_tokens < 8:
            raise ValueError("max_tokens must be at least 8.")
        self._pieces = pieces
        self._max_tokens = max_tokens

    def pair(self, turns: Sequence[Turn], user_turn: int) -> Window:
        """`[CLS] system [SEP] user [SEP]`"""
        user, system, cut = self._exchange(turns, user_turn, self._max_tokens - 3)
        return self._window(user_turn, [system, user], "the start of the system's turn or the end of the user's" * cut)

    def with_history(self, turns: Sequence[Turn], user_turn: int) -> Window:
        """`[CLS] user [SEP] system [SEP] history [SEP]`, with the newest history first."""
        room = self._max_tokens - 4
        user, system, cut = self._exchange(turns, user_turn, room)
        room -= len(user) + len(system)
        history: list[Token] = []
        for index in reversed(range(system_turns_before(turns, user_turn).start)):
            if len(history) > room:
                break
            history += self._tokens(turns, index)
        lost = "part of this turn, and all history" if cut else "the oldest history" * (len(history) > room)
        return self._window(user_turn, [user, system, history[:room]], lost)

    def _exchange(self, turns: Sequence[Turn], user_turn: int, room: int) -> tuple[list[Token], list[Token], bool]:
        user = self._tokens(turns, user_turn)
        system = [token for index in system_turns_before(turns, user_turn) for token in self._tokens(turns, index)]
        # The system's last words hold its question, and keep up to a third of the room.
        kept = min(len(system), max(room // 3, room - len(user)))
        return user[: room - kept], system[len(system) - kept :], len(user) + len(system) > room

    def _tokens(self, turns: Sequence[Turn], index: int) -> list[Token]:
        speaker = USER if turns[index].speaker == "USER" else SYSTEM
        return [Token(piece, speaker, index) for piece in self._pieces.split(turns[index].utterance)]

    def _window(self, user_turn: int, parts: list[list[Token]], lost: str) -> Window:
        tokens = [special_token(self._pieces.cls_id, SYSTEM)]
        for part in parts:
            tokens += [*part, special_token(self._pieces.sep_id, SYSTEM)]
        segments = [int(position > len(parts[0]) + 1) for position in range(len(tokens))]
        warning = f"The input passed the limit of {self._max_tokens} tokens, so the tracker did not read {lost}."
        return Window(user_turn, tokens, segments, (warning,) if lost else ())


def pack_windows(windows: Sequence[Window]) -> dict[str, Tensor]:
    """Tensors of shape (user turns, tokens). Padding has the id -1."""
    rows = [window.tokens for window in windows]
    return {
        "input_ids": padded([[token.piece.id for token in row] for row in rows], -1),
        "segment_ids": padded([window.segments for window in windows], 0),
        "turn_ids": padded([[token.turn for token in row] for row in rows], NO_TURN),
        "starts_word": padded([[token.piece.starts_word for token in row] for row in rows], 0).bool(),
        "ends_word": padded([[token.piece.ends_word for token in row] for row in rows], 0).bool(),
    }
