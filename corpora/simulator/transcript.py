"""Turns finished wording into labelled turns."""

from dataclasses import dataclass, field
from random import Random

from ...processing.dialogue import Frame, Span, Turn
from .task import Task
from .text import Mention, Text, plain
from .typist import Typist

_SYSTEM_TYPIST = Typist()


@dataclass
class Transcript:
    rng: Random
    typist: Typist
    turns: list[Turn] = field(default_factory=list)

    def system(self, task: Task, text: Text) -> None:
        typed = _SYSTEM_TYPIST.write(text, self.rng)
        self.turns.append(Turn("SYSTEM", plain(typed), (Frame(task.name, spans=spans_in(typed, task.name)),)))

    def user(self, text: Text, *tasks: Task) -> None:
        typed = self.typist.write(text, self.rng)
        frames = tuple(Frame(t.name, t.state(), spans_in(typed, t.name), tuple(t.actions)) for t in tasks)
        for task in tasks:
            task.actions.clear()
        self.turns.append(Turn("USER", plain(typed), frames))


def spans_in(text: Text, service: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    start = 0
    for piece in text:
        end = start + len(piece if isinstance(piece, str) else piece.text)
        if isinstance(piece, Mention) and piece.service == service:
            spans.append(Span(piece.slot, start, end))
        start = end
    return tuple(spans)
