from random import Random

import pytest

from dast.corpora import simulated
from dast.corpora.simulator.bank import read_service_bank
from dast.corpora.simulator.performance import perform_joint
from dast.processing.errors import InputError

BIKES = """\
S | bike_hire | Rent a bicycle
I | HireBike | Reserve a bicycle | T | day | helmet | I need a bike
N | day | Day of the ride | Friday ; 3 May | on {} | Which day?
B | helmet | Whether a helmet is lent | with a helmet | no helmet | Do you need a helmet?
"""
PICNIC = """\
S | picnic | Order a picnic
I | Order | Order a picnic | T | date | | I want a picnic
N | date | Day of the picnic | Saturday ; 9 June | on {} | Which date?
D
M | bike_hire
U | a bike for Lady Day | !HireBike ; day=Lady Day
A | One bike for Lady Day.
M | picnic
U | and a hamper to take along | !Order ; date=Lady Day
A | One hamper for Lady Day.
M | bike_hire
U | a helmet too | helmet=True
D
U | just a hamper | !Order
"""


def bank_of(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return read_service_bank(folder)


def test_each_service_keeps_its_own_state_and_a_carried_value_is_swapped_in_both(tmp_path):
    bank, days = bank_of(tmp_path, both=BIKES + PICNIC), set()
    for seed in range(20):
        turns = perform_joint(bank, Random(seed), "1", bank[1].joint_scripts[0]).turns
        opening, booked, hamper, ordered, helmet = (turn.frames[0] for turn in turns)
        (day,) = opening.state.slot_values["day"]
        assert day in turns[0].utterance
        assert (hamper.service, hamper.state.slot_values) == ("picnic", {"date": (day,)})
        assert (helmet.state.active_intent, set(helmet.state.slot_values)) == ("HireBike", {"day", "helmet"})
        assert [span.slot for frame in (booked, ordered) for span in frame.spans] == ["day", "date"]
        days.add(day)
    assert len(days) > 3


def test_the_next_script_starts_in_its_own_service_again(tmp_path):
    _, picnic = bank_of(tmp_path, both=BIKES + PICNIC)
    assert [[turn.service for turn in script] for script in picnic.scripts] == [["picnic"]]


def test_a_simulated_corpus_plays_joint_scripts(tmp_path, monkeypatch):
    monkeypatch.setattr(simulated, "_bundled_bank", lambda: bank_of(tmp_path, both=BIKES + PICNIC))
    dialogues = simulated.simulated_corpus(30, "0").dialogues
    joint = [d for d in dialogues if any(turn.utterance.startswith("One hamper") for turn in d.turns)]
    assert {dialogue.services for dialogue in joint} == {("bike_hire", "picnic")}


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"b": BIKES + PICNIC.replace("M | picnic", "M | picnik")}, 'b.txt: line 12: .*Did you mean "picnic"'),
        ({"b": BIKES + PICNIC.replace("M | picnic", "M |")}, "b.txt: line 12: the service is empty"),
        ({"b": BIKES + PICNIC.replace("M | picnic\n", "")}, 'b.txt: line 12: "Order" is not an intent'),
        ({"a": BIKES, "b": PICNIC}, "b.txt: line 5: .*an earlier one in the file"),
    ],
)
def test_a_wrong_move_is_refused(tmp_path, files, error):
    with pytest.raises(InputError, match=error):
        bank_of(tmp_path, **files)
