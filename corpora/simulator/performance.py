"""Turns the bank's scripts into dialogues, with fresh values and a typist's habits each time."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from ...conversation.mentions import mention_pattern, nested
from ...processing.dialogue import Dialogue, Frame, LabelledState, Turn
from ...processing.schema import DONTCARE, NO_INTENT
from . import carrying, wording
from .bank import BankService
from .scripts import Script, ScriptTurn
from .subject_changes import as_change_of_subject
from .text import Mention, Text, plain
from .transcript import spans_in
from .typist import Typist
from .values import draw_value, spellings

_SWAP_SHARE = 0.55
# A script has its own voice, so most are typed as they were written.
_RETYPED_SHARE = 0.3
_UNPROMPTED_SHARE = 0.75
# Few scripts can take over a value, so several are tried.
_SPARE_SCRIPTS = 3


def perform(services: Sequence[BankService], rng: Random, dialogue_id: str, scripts: Sequence[Script] = ()) -> Dialogue:
    """A model-labelled dialogue made of one script of each service, in the order given. By default, any one."""
    typist = Typist.draw(rng) if rng.random() < _RETYPED_SHARE else None
    turns: list[Turn] = []
    for number, bank in enumerate(services):
        script, carried = scripts[number] if scripts else rng.choice(bank.scripts), None
        if number:
            turns, cut = _broken_off(turns, rng)
            spares = [] if scripts else rng.choices(bank.scripts, k=_SPARE_SCRIPTS)
            source, held = services[number - 1], _held(turns[-1])
            rewritten = (carrying.into_script(source, held, bank, each, rng) for each in (script, *spares))
            script, carried = next(filter(None, rewritten), (script, None))
            script = _as_sequel(script, rng)
            if script[0].speaker == "USER":
                turns.append(_joining_turn(cut, rng))
        turns += _Performance(bank, script, rng, typist, carried).turns()
    return Dialogue(dialogue_id, tuple(bank.service.name for bank in services), tuple(turns))


def _as_sequel(script: Script, rng: Random) -> Script:
    """A request needs no welcome before it. Any other first turn makes sense only after the system's."""
    first, *rest = script[script[0].speaker == "SYSTEM" :]
    return (replace(first, text=as_change_of_subject(first.text, rng)), *rest) if first.intent else script


def _broken_off(turns: list[Turn], rng: Random) -> tuple[list[Turn], list[Turn]]:
    """The turns up to one of the user's for the last service, and those that are cut."""
    service = turns[-1].frames[0].service
    ends = [at for at, turn in enumerate(turns, 1) if turn.speaker == "USER" and turn.frame(service)]
    end = max(rng.choices(ends, k=2))  # A later end leaves more values to refer back to.
    return turns[:end], turns[end:]


def _held(turn: Turn) -> Mapping[str, Sequence[str]]:
    return state.slot_values if (state := turn.frames[0].state) else {}


def _joining_turn(cut: list[Turn], rng: Random) -> Turn:
    """The system often does not expect a change of subject."""
    if cut and rng.random() < _UNPROMPTED_SHARE:
        return cut[0]
    return Turn("SYSTEM", rng.choice(wording.DONE + wording.ANYTHING_ELSE))


class _Performance:
    def __init__(
        self, bank: BankService, script: Script, rng: Random, typist: Typist | None, carried: str | None
    ) -> None:
        self._bank, self._script, self._rng, self._typist = bank, script, rng, typist
        self._name = bank.service.name
        # The free-text values of the script, in lower case, and their slots.
        self._owners = {
            value.lower(): slot for turn in script for slot, value in turn.values.items() if self._is_said(slot, value)
        }
        self._swaps = self._draw_swaps()
        if carried:
            self._swaps.pop(carried.lower(), None)

    def turns(self) -> list[Turn]:
        turns, intent = [], NO_INTENT
        values: dict[str, tuple[str, ...]] = {}
        for line in self._script:
            text = self._text(line)
            state = None
            if line.speaker == "USER":
                intent = line.intent or intent
                values = values | {slot: self._accepted(slot, value) for slot, value in line.values.items()}
                state = LabelledState(intent, line.requested, {slot: v for slot, v in values.items() if v})
            turns.append(Turn(line.speaker, plain(text), (Frame(self._name, state, spans_in(text, self._name)),)))
        return turns

    def _is_said(self, slot: str, value: str) -> bool:
        return value not in ("", DONTCARE) and not self._bank.slots[slot].slot.options

    def _draw_swaps(self) -> dict[str, str]:
        swaps: dict[str, str] = {}
        whole = "\n".join(line.text for line in self._script)
        for old, name in self._owners.items():
            slot = self._bank.slots[name]
            new = spellings(slot, draw_value(slot, self._rng))[-1]
            # A value inside another cannot change alone, and a new one must not be in the text already.
            overlaps = any(nested(old, other) for other in self._owners if other != old)
            clashes = mention_pattern(new).search("\n".join([whole, *swaps.values()]))
            if self._rng.random() < _SWAP_SHARE and not overlaps and not clashes:
                swaps[old] = new
        return swaps

    def _accepted(self, slot: str, value: str) -> tuple[str, ...]:
        if self._is_said(slot, value):
            return (self._swaps.get(value.lower(), value),)
        return (value,) if value else ()

    def _text(self, line: ScriptTurn) -> Text:
        parts = [line.text]
        if self._owners:
            parts = re.split(f"({mention_pattern(*self._owners).pattern})", line.text, flags=re.IGNORECASE)
        # Where two slots hold the same text, a mention belongs to the one that this turn sets.
        owners = self._owners | {v.lower(): slot for slot, v in line.values.items() if self._is_said(slot, v)}
        pieces = (
            Mention(self._swaps.get(part.lower(), part), self._name, owners[part.lower()]) if at % 2 else part
            for at, part in enumerate(parts)
        )
        text = tuple(piece for piece in pieces if piece)
        return self._typist.write(text, self._rng) if self._typist and line.speaker == "USER" else text
