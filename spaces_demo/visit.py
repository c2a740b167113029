"""What each visitor has and can do, apart from any page."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from ..conversation.schema_files import parse_schema_text
from ..conversation.tracker import Tracker
from ..conversation.transcript import split_line
from ..processing.errors import InputError
from .assistant import reply
from .starters import STARTERS

MAX_PASTED_TURNS = 200

# A visit as plain data: the schema's text and the saved conversation.
Saved = tuple[str, dict[str, Any]]


class Visit:
    """One visitor's working schema and conversation. A call that raises `InputError` changes neither."""

    def __init__(self, tracker: Tracker, saved: Saved | None = None) -> None:
        self._tracker = tracker
        self.lock = Lock()
        if saved:
            self.schema_text, self.chat = saved[0], tracker.resume(saved[1])
        else:
            self.start(STARTERS[0].schema_text)

    def saved(self) -> Saved:
        return self.schema_text, self.chat.to_dict()

    def start(self, schema_text: str) -> None:
        self.chat, self.schema_text = self._tracker.start(parse_schema_text(schema_text)), schema_text

    def apply(self, schema_text: str) -> None:
        self.chat, self.schema_text = self.chat.replay(parse_schema_text(schema_text)), schema_text

    def reset(self) -> None:
        self.chat = self._tracker.start(self.chat.schema)

    def say(self, text: str, own_system_turns: bool = False) -> None:
        self.chat.user(_not_blank(text))
        if not own_system_turns:
            self.chat.system(reply(self.chat))

    def say_as_system(self, text: str) -> None:
        self.chat.system(_not_blank(text))

    def undo(self, own_system_turns: bool = False) -> None:
        saved = self.chat.to_dict()
        if own_system_turns and saved["log"] and saved["log"][-1].get("role") == "system":
            # `Conversation.undo` would take the user's turn as well.
            self.chat = self._tracker.resume(saved | {"log": saved["log"][:-1]})
        else:
            self.chat.undo()

    def paste(self, transcript: str) -> None:
        """Replaces the conversation. As in `dast chat`, a line is the user's unless it names another speaker."""
        lines = [line.strip() for line in _not_blank(transcript.removeprefix("\ufeff")).splitlines() if line.strip()]
        if len(lines) > MAX_PASTED_TURNS:
            raise InputError(f"the transcript has {len(lines):,} turns, and the demo's limit is {MAX_PASTED_TURNS}.")
        chat = self._tracker.start(self.chat.schema)
        for number, line in enumerate(lines, 1):
            speaker, utterance = split_line(line)
            try:
                (chat.user if speaker == "user" else chat.system)(utterance)
            except InputError as error:
                raise InputError(f"turn {number} of the transcript: {error}") from None
        self.chat = chat

    def correct(self, service: str, slot: str, value: str | None) -> None:
        """None empties the slot."""
        if not self.chat.states:
            raise InputError("there is nothing to correct until the user has spoken.")
        if value is None:
            self.chat.clear(slot, service)
        else:
            self.chat.set(slot, value.strip(), service)


class Visits:
    """The live visits. One that was dropped, as when a phone slept, resumes from its saved form."""

    def __init__(self, tracker: Tracker, capacity: int = 100) -> None:
        self._tracker = tracker
        self._capacity = capacity
        self._live: dict[str | None, Visit] = {}
        self._lock = Lock()

    @contextmanager
    def attend(self, visitor: str | None, saved: Saved | None) -> Iterator[Visit]:
        """Gives the visit to one event at a time."""
        with self._lock:
            self._live[visitor] = visit = self._live.pop(visitor, None) or Visit(self._tracker, saved)
            # Not every client says when it leaves, so the longest idle makes room.
            if len(self._live) > self._capacity:
                del self._live[next(iter(self._live))]
        with visit.lock:
            yield visit

    def leave(self, visitor: str | None) -> None:
        with self._lock:
            self._live.pop(visitor, None)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise InputError("type something first.")
    return text.strip()
