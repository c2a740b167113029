from random import Random

import pytest

from dast.corpora.simulator.bank import read_service_bank
from dast.corpora.simulator.performance import perform
from dast.corpora.simulator.subject_changes import as_change_of_subject

BANK = """\
S | bike_hire | Rent a bicycle
I | HireBike | Reserve a bicycle | T | day | back | I need a bike
N | day | Day of the ride | Friday ; 3 May | on {} | Which day?
N | back | Day of the return | Friday ; 3 May | until {} | Until when?
D
U | a bike for Monday | !HireBike ; day=Monday
A | Until when?
U | let me think

S | picnic | Order a picnic
I | Order | Order a picnic | T | date | | I want a picnic
N | date | Day of the picnic | Saturday ; 9 June | on {} | Which date?
D
A | Picnics here.
U | Hello, a hamper for Lady Day | !Order ; date=Lady Day
A | A hamper for Lady Day, then.
U | yes
"""


def performances(tmp_path, bank=BANK):
    (tmp_path / "bank.txt").write_text(bank, encoding="utf-8")
    services = read_service_bank(tmp_path)
    return [perform(services, Random(seed), "1").turns for seed in range(40)]


def opening_of_picnic(turns):
    return next(at for at, turn in enumerate(turns) if turn.frames and turn.frames[0].service == "picnic")


def test_the_second_script_refers_back_to_the_day_of_the_first(tmp_path):
    for turns in performances(tmp_path):
        (day,) = turns[0].frames[0].state.slot_values["day"]
        request, confirmation, _ = turns[opening_of_picnic(turns) :]
        assert request.frames[0].state.slot_values == {"date": (day,)}
        assert not request.frames[0].spans
        assert day not in request.utterance
        assert "Lady" not in request.utterance
        assert confirmation.utterance == f"A hamper for {day}, then."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("for Monday | !HireBike ; day=Monday", "Monday to Tuesday | !HireBike ; day=Monday ; back=Tuesday"),
        ("day=Monday", "day=dontcare"),
        ("Picnics here.", "Picnics here, from Lady Day."),
    ],
)
def test_no_value_is_carried_where_a_reference_would_be_in_doubt(tmp_path, old, new):
    for turns in performances(tmp_path, BANK.replace(old, new)):
        request = turns[opening_of_picnic(turns)]
        assert request.frames[0].state.slot_values["date"][0] in request.utterance


def test_the_subject_changes_both_after_a_question_and_after_a_close(tmp_path):
    prompts = [turns[opening_of_picnic(turns) - 1] for turns in performances(tmp_path)]
    assert all(prompt.speaker == "SYSTEM" for prompt in prompts)
    assert {prompt.utterance == "Until when?" for prompt in prompts} == {True, False}


@pytest.mark.parametrize(
    ("request_", "kept"), [("Hi there, a van", "a van"), ("hire a van", "hire a van"), ("hello", "hello")]
)
def test_a_change_of_subject_loses_its_greeting_and_nothing_else(request_, kept):
    said = {as_change_of_subject(request_, Random(seed)) for seed in range(20)}
    assert min(said, key=len) == kept
    assert len(said) > 1
    assert all(text.endswith(kept) for text in said)
