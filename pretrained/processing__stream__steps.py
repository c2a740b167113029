"""Cuts a conversation into steps, the unit that StreamDST encodes: `[CLS] system [SEP] user [SEP]`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from torch import Tensor

from .processing__dialogue import Turn
from .processing__tensors import padded
from .processing__tokens import NO_TURN, SYSTEM, USER, Token, special_token
from .processing__wordpieces import Piece, WordPieces


@dataclass(frozen=True)
class Step:
    tokens: tuple[Token, ...]
    user_turn: int
    """The user turn that this step reads all or part of, or NO_TURN if it holds only the system's words."""
    ends_turn: bool

    def user_text(self, turns: Sequence[Turn]) -> str:
        said = [token.piece for token in self.tokens if token.turn == self.user_turn != NO_TURN]
        return turns[self.user_turn].utterance[said[0].start : said[-1].end] if said else ""


class StepCutter:
    def __init__(self, pieces: WordPieces, chunk_tokens: int) -> None:
        self._pieces = pieces
        self._chunk_tokens = chunk_tokens

    def cut(self, turns: Sequence[Turn], first: int = 0) -> list[Step]:
        """The steps of `turns[first:]`, up to the last user turn. A long utterance takes several."""
        steps: list[Step] = []
        system: list[Token] = []
        for index in range(first, len(turns)):
            turn = turns[index]
            speaker = USER if turn.speaker == "USER" else SYSTEM
            chunks = list(self._chunks(turn.utterance))
            for number, chunk in enumerate(chunks, 1):
                tokens = [*(Token(piece, speaker, index) for piece in chunk), self._separator(speaker)]
                if speaker == USER:
                    steps.append(self._step(system, tokens, index, ends_turn=number == len(chunks)))
                    system = []
                elif len(system) + len(chunk) > self._chunk_tokens:
                    steps += [self._step(system, [self._separator(USER)], NO_TURN, ends_turn=False)]
                    system = tokens
                else:
                    system += tokens
        while steps and not steps[-1].ends_turn:
            steps.pop()
        return steps

    def _step(self, system: list[Token], user: list[Token], user_turn: int, ends_turn: bool) -> Step:
        opening = special_token(self._pieces.cls_id, SYSTEM)
        return Step((opening, *(system or [self._separator(SYSTEM)]), *user), user_turn, ends_turn)

    def _separator(self, speaker: int) -> Token:
        return special_token(self._pieces.sep_id, speaker)

    def _chunks(self, utterance: str) -> Iterator[list[Piece]]:
        pieces = self._pieces.split(utterance)
        start = 0
        while len(pieces) - start > self._chunk_tokens:
            # A value cannot cross a cut, so take the best break in the later half of the chunk.
            last = start + self._chunk_tokens - 1
            candidates = range(last, last - (self._chunk_tokens + 1) // 2, -1)
            end = 1 + max(candidates, key=lambda at: _break_quality(utterance, pieces[at]))
            yield pieces[start:end]
            start = end
        yield pieces[start:]


def _break_quality(utterance: str, piece: Piece) -> tuple[bool, ...]:
    mark, spaced = utterance[piece.end - 1], utterance[piece.end : piece.end + 1].isspace()
    return spaced and mark in ".?!", spaced and mark in ",;", spaced, piece.ends_word


def pack_steps(dialogues: Sequence[Sequence[Step]], first_step: int = 0) -> dict[str, Tensor]:
    """Tensors of shape (dialogues, tokens). Padding has step -1."""
    rows = [
        [
            (number, position, token)
            for number, step in enumerate(steps, first_step)
            for position, token in enumerate(step.tokens)
        ]
        for steps in dialogues
    ]
    tokens = [[token for _, _, token in row] for row in rows]
    return {
        "input_ids": padded([[token.piece.id for token in row] for row in tokens], 0),
        "step_ids": padded([[number for number, _, _ in row] for row in rows], -1),
        "position_ids": padded([[position for _, position, _ in row] for row in rows], 0),
        "speaker_ids": padded([[token.speaker for token in row] for row in tokens], 0),
        "is_text": padded([[token.turn != NO_TURN for token in row] for row in tokens], 0).bool(),
        "starts_word": padded([[token.piece.starts_word for token in row] for row in tokens], 0).bool(),
        "ends_word": padded([[token.piece.ends_word for token in row] for row in tokens], 0).bool(),
    }


def pack_user_steps(dialogues: Sequence[Sequence[Step]]) -> Tensor:
    """(dialogues, steps): true where a step reads the user's words."""
    return padded([[step.user_turn != NO_TURN for step in steps] for steps in dialogues], 0).bool()
