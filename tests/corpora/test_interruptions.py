from itertools import pairwise
from random import Random

import pytest

from dast.corpora.simulator.bank import read_service_bank
from dast.corpora.simulator.dialogues import simulate
from dast.corpora.simulator.interruptions import interrupted

BANK = read_service_bank()


@pytest.fixture(scope="module")
def pairs():
    """Dialogues that were interrupted, each after its original."""
    rng = Random(0)
    originals = [simulate(rng.sample(BANK, 1 + n % 2), rng, str(n)) for n in range(200)]
    return [(original, interrupted(original, BANK, rng)) for original in originals]


def values_held(dialogue):
    """Each different set of values that the dialogue passes through."""
    history = [{}]
    for turn in dialogue.turns:
        held = history[-1] | {frame.service: frame.state.slot_values for frame in turn.frames if frame.state}
        if held != history[-1]:
            history.append(held)
    return history


def test_an_interruption_adds_one_exchange_and_changes_no_value(pairs):
    for original, changed in pairs:
        assert len(changed.turns) == len(original.turns) + 2
        assert all(turn.speaker != following.speaker for turn, following in pairwise(changed.turns))
        assert values_held(changed) == values_held(original)


def test_the_borrowed_turn_asks_for_nothing_and_marks_no_span(pairs):
    for original, changed in pairs:
        (borrowed,) = (turn for turn in changed.turns if turn.speaker == "USER" and turn not in original.turns)
        assert not any(frame.spans or frame.state.requested_slots for frame in borrowed.frames)


def test_a_service_is_not_interrupted_with_its_own_words():
    own, rng = next(entry for entry in BANK if entry.scripts), Random(0)
    dialogue = simulate([own], rng, "")
    said = {turn.utterance for _ in range(40) for turn in interrupted(dialogue, [own], rng).turns}
    added = said - {turn.utterance for turn in dialogue.turns}
    assert len(added) > 30
    assert added.isdisjoint(turn.text for script in own.scripts for turn in script)
