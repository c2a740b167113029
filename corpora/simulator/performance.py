"""Turns the bank's scripts into dialogues, with fresh values and a typist's habits each time."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

from ...conversation.mentions import mention_pattern, nested
from ...processing.dialogue import Dialogue, Frame, LabelledState, Turn
from ...processing.schema import DONTCARE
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
    typist = _draw_typist(rng)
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
        turns += _Performance([bank], script, rng, typist, carried).turns()
    return Dialogue(dialogue_id, tuple(bank.service.name for bank in services), tuple(turns))


def perform_joint(services: Sequence[BankService], rng: Random, dialogue_id: str, script: Script) -> Dialogue:
    """A model-labelled dialogue made of one script that moves between `services`."""
    turns = _Performance(services, script, rng, _draw_typist(rng)).turns()
    return Dialogue(dialogue_id, tuple(bank.service.name for bank in services), tuple(turns))


def _draw_typist(rng: Random) -> Typist | None:
    return Typist.draw(rng) if rng.random() < _RETYPED_SHARE else None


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
        self,
        services: Sequence[BankService],
        script: Script,
        rng: Random,
        typist: Typist | None,
        carried: str | None = None,
    ) -> None:
        self._banks = {bank.service.name: bank for bank in services}
        self._script, self._rng, self._typist = script, rng, typist
        self._owners = self._owners_in(script)
        self._owners_by_service = {
            name: self._owners_in(line for line in script if line.service == name) for name in self._banks
        }
        self._swaps = self._draw_swaps()
        if carried:
            self._swaps.pop(carried.lower(), None)

    def turns(self) -> list[Turn]:
        turns, states = [], dict.fromkeys(self._banks, LabelledState())
        for line in self._script:
            text = self._text(line)
            state = None
            if line.speaker == "USER":
                state = states[line.service] = self._state_after(line, states[line.service])
            turns.append(Turn(line.speaker, plain(text), (Frame(line.service, state, spans_in(text, line.service)),)))
        return turns

    def _state_after(self, line: ScriptTurn, before: LabelledState) -> LabelledState:
        changes = {
            slot: (self._swaps.get(value.lower(), value) if self._is_said(line.service, slot, value) else value,)
            for slot, value in line.values.items()
        }
        values = {slot: accepted for slot, accepted in {**before.slot_values, **changes}.items() if accepted[0]}
        return LabelledState(line.intent or before.active_intent, line.requested, values)

    def _is_said(self, service: str, slot: str, value: str) -> bool:
        return value not in ("", DONTCARE) and not self._banks[service].slots[slot].slot.options

    def _owners_in(self, lines: Iterable[ScriptTurn]) -> dict[str, tuple[str, str]]:
        """The free-text values that these turns set, in lower case, each with its service and slot."""
        return {
            value.lower(): (line.service, slot)
            for line in lines
            for slot, value in line.values.items()
            if self._is_said(line.service, slot, value)
        }

    def _draw_swaps(self) -> dict[str, str]:
        swaps: dict[str, str] = {}
        whole = "\n".join(line.text for line in self._script)
        for old, (service, name) in self._owners.items():
            slot = self._banks[service].slots[name]
            new = spellings(slot, draw_value(slot, self._rng))[-1]
            # A value inside another cannot change alone, and a new one must not be in the text already.
            overlaps = any(nested(old, other) for other in self._owners if other != old)
            clashes = mention_pattern(new).search("\n".join([whole, *swaps.values()]))
            if self._rng.random() < _SWAP_SHARE and not overlaps and not clashes:
                swaps[old] = new
        return swaps

    def _text(self, line: ScriptTurn) -> Text:
        parts = [line.text]
        if self._owners:
            parts = re.split(f"({mention_pattern(*self._owners).pattern})", line.text, flags=re.IGNORECASE)
        # Where two slots hold the same text, a mention belongs to the one that this turn sets, or else to its service.
        owners = self._owners | self._owners_by_service[line.service] | self._owners_in([line])
        pieces = (
            Mention(self._swaps.get(part.lower(), part), *owners[part.lower()]) if at % 2 else part
            for at, part in enumerate(parts)
        )
        text = tuple(piece for piece in pieces if piece)
        return self._typist.write(text, self._rng) if self._typist and line.speaker == "USER" else text
