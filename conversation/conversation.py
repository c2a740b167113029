"""A live conversation."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..processing.dialogue import Turn, parse_message
from ..processing.errors import InputError, suggestion
from ..processing.record import Record
from ..processing.schema import DONTCARE, Schema, Slot, truth_of
from ..processing.state import Change, State, Value
from ..tracking.session import Engine
from .files import FilePath, staged
from .log import Entry, floors_of
from .review import Rules
from .saving import conversation_to_dict
from .schema_files import SchemaSource, read_schema, schema_warnings


class Conversation:
    """Keeps its own history, so each turn is one call. Get one from `Tracker.start` or `Tracker.resume`.

    A call that raises leaves the conversation as it was. Use a conversation from one thread at a time.
    """

    def __init__(self, engine: Engine, rules: Rules, log: Sequence[Entry] = ()) -> None:
        self._engine = engine
        self._rules = rules
        self._log = list(log)
        # The model catches up with the log at the next user turn.
        self._session = engine.start(rules.schema)

    @property
    def schema(self) -> Schema:
        return self._rules.schema

    @property
    def schema_warnings(self) -> tuple[str, ...]:
        """Names the descriptions that are missing, and those that the tracker cuts."""
        return (*schema_warnings(self.schema), *self._session.schema_cuts)

    @property
    def state(self) -> State:
        """The state after the latest user turn or edit."""
        return self._log[-1].state if self._log else State.empty(self.schema)

    @property
    def turns(self) -> tuple[Turn, ...]:
        """Both speakers' turns, which `Evidence.turn` indexes."""
        return tuple(entry.turn for entry in self._log if entry.turn)

    @property
    def states(self) -> tuple[State, ...]:
        """The state after each user turn, with any edits made before the next."""
        states: list[State] = []
        for entry in self._log:
            if entry.turn and entry.turn.speaker == "USER":
                states.append(entry.state)
            elif states:
                states[-1] = entry.state
        return tuple(states)

    def system(self, utterance: str) -> None:
        """Records what the system said. The state changes only when the user answers."""
        self._log.append(Entry(_turn("system", utterance), self.state))

    def user(self, utterance: str) -> State:
        """Reads what the user said, and returns the new state.

        >>> chat.user("a large one to 12 Elm St")["Pizza"].slot_values
        {'size': 'large', 'address': '12 Elm St'}
        """
        turn, before = _turn("user", utterance), self.state
        session = self._session.caught_up(self.turns, before)
        (proposed,) = session.advance([turn])
        state = self._rules.review(before, proposed, session.turns, floors_of(self._log))
        self._session = session
        self._log.append(Entry(turn, state))
        return state

    def set(self, slot: str, value: object, service: str | None = None) -> State:
        """Gives a slot a value, which holds until someone mentions the slot again.

        `service` is needed only if several have such a slot. The threshold and the validator do not apply.
        """
        service, found = self._find(slot, service)
        return self._edit(service, slot, self._rules.typed(service, slot, Value(_as_text(value, found))))

    def clear(self, slot: str, service: str | None = None) -> State:
        """Empties a slot until someone mentions it again."""
        return self._edit(self._find(slot, service)[0], slot, None)

    def undo(self) -> State:
        """Takes back the latest user turn or edit, and whatever the system said after it."""
        undoable = [index for index, entry in enumerate(self._log) if not entry.is_system_turn]
        if not undoable:
            raise InputError("there is no user turn or edit to undo.")
        del self._log[undoable[-1] :]
        if len(self._session.turns) > len(self.turns):
            self._session = self._engine.start(self.schema)
        return self.state

    def replay(self, schema: SchemaSource) -> "Conversation":
        """A new conversation with the same turns under another schema, and those edits that still fit it."""
        replayed = Conversation(self._engine, replace(self._rules, schema=read_schema(schema)))
        for entry in self._log:
            if entry.turn:
                (replayed.system if entry.is_system_turn else replayed.user)(entry.turn.utterance)
                continue
            (edit,) = entry.state.changes
            with suppress(InputError):
                if edit.new:
                    replayed.set(edit.slot, edit.new.text, edit.service)
                else:
                    replayed.clear(edit.slot, edit.service)
        return replayed

    def to_dict(self) -> dict[str, Any]:
        """All that `Tracker.resume` needs, other than the validator, as plain JSON data."""
        return conversation_to_dict(self._rules, self._log)

    def save(self, path: FilePath) -> None:
        with staged(path) as draft:
            draft.write_text(json.dumps(self.to_dict(), separators=(",", ":")), encoding="utf-8")

    def _edit(self, service: str, slot: str, value: Value | None) -> State:
        before = self.state
        change = Change(service, slot, before[service].values.get(slot), value)
        self._log.append(Entry(None, self._rules.apply(before, replace(before, warnings=()), [change])))
        return self.state

    def _find(self, slot: str, service: str | None) -> tuple[str, Slot]:
        if service is not None and service not in self.schema.names:
            raise InputError(f'the schema has no service "{service}".{suggestion(service, self.schema.names)}')
        services = [self.schema[service]] if service else list(self.schema)
        fillable = [(s.name, one) for s in services for one in s.slots if one.name in s.fillable_slots]
        found = [(name, one) for name, one in fillable if one.name == slot]
        if not found:
            raise InputError(f'no slot "{slot}" can hold a value.{suggestion(slot, (one.name for _, one in fillable))}')
        if len(found) > 1:
            raise InputError(f'slot "{slot}" is in {" and ".join(name for name, _ in found)}: name the service.')
        return found[0]


def _turn(role: str, utterance: str) -> Turn:
    return parse_message(Record({"role": role, "content": utterance}, f"{role} turn"))


def _as_text(value: object, slot: Slot) -> str:
    """An option takes the schema's spelling."""
    text = "" if value is None else str(value)
    if not text.strip():
        raise InputError(f'slot "{slot.name}": the value is empty. To empty the slot, clear it.')
    if not slot.options or text == DONTCARE or text in slot.options:
        return text
    for option in slot.options:
        if option.casefold() == text.strip().casefold() or (slot.is_boolean and truth_of(option) == truth_of(text)):
            return option
    raise InputError(f'slot "{slot.name}": "{text}" is not one of its options: {", ".join(slot.options)}.')
