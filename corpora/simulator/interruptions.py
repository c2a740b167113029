"""Interrupts a dialogue with small talk, or with a turn from another service's script. Either must change nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ...processing.dialogue import Dialogue, Frame, Turn
from . import wording
from .asides import draw_aside
from .bank import BankService
from .scripts import ScriptTurn
from .subject_changes import as_change_of_subject

_ASIDE_SHARE = 0.6
# A shorter turn, or one with a yes or a no, could pass for an answer to whatever was just asked.
_MIN_WORDS = 5
_ANSWER = re.compile(r"\b(y(es|eah|ep)|no(pe|t)?|nah|ok(ay)?|sure|fine|never|either|any|whatever)\b", re.IGNORECASE)


def interrupted(dialogue: Dialogue, bank: Sequence[BankService], rng: Random) -> Dialogue:
    """Adds a remark or a request that belongs elsewhere, after which the system repeats itself."""
    turns = dialogue.turns
    at = rng.choice([0, *(at for at, turn in enumerate(turns) if turn.speaker == "SYSTEM")])
    borrowed = _borrow(dialogue, rng.choice(bank), rng) if rng.random() >= _ASIDE_SHARE else None
    stray = borrowed.text if borrowed else draw_aside(rng)
    if at and borrowed and borrowed.intent:
        stray = as_change_of_subject(stray, rng)
    if turns[at].speaker == "USER":
        added = (Turn("USER", stray), Turn("SYSTEM", rng.choice(wording.HOW_CAN_I_HELP)))
    else:
        in_hand = turns[at - 1].frames[-1:] if at else ()
        frames = tuple(Frame(f.service, replace(f.state, requested_slots=())) for f in in_hand if f.state)
        added = (turns[at], Turn("USER", stray, frames))
    return replace(dialogue, turns=(*turns[:at], *added, *turns[at:]))


def _borrow(dialogue: Dialogue, stranger: BankService, rng: Random) -> ScriptTurn | None:
    strays = [turn for script in stranger.scripts for turn in _strays(script)]
    return rng.choice(strays) if strays and stranger.service.name not in dialogue.services else None


def _strays(script: Sequence[ScriptTurn]) -> list[ScriptTurn]:
    """The opening request, if it says what is wanted, and the remarks that carry no label."""
    first, *rest = (turn for turn in script if turn.speaker == "USER")
    requests = [first] if first.intent and script[0] is first else []
    remarks = [t for t in rest if not (t.intent or t.values or t.requested or _ANSWER.search(t.text))]
    # Remarks are the rarer, so each counts twice.
    return [turn for turn in requests + remarks * 2 if len(turn.text.split()) >= _MIN_WORDS]
