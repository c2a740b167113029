import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from dast.corpora import simulated
from dast.corpora.loading import read_corpus
from dast.corpora.settings import CorpusSettings
from dast.corpora.simulator.bank import BUNDLED_BANK, read_service_bank
from dast.corpora.simulator.performance import perform
from dast.processing.errors import InputError
from dast.processing.schema import Intent, parse_schema

BIKES = """\
S | bike_hire | Rent a bicycle
I | HireBike | Reserve a bicycle | T | day | frame,helmet | I need a bike
N | day | Day of the ride | Friday ; 3 May | on {} | Which day?
C | frame | Frame size | small=petite ; large | a {} frame | What size?
B | helmet | Whether a helmet is lent | with a helmet | no helmet | Do you need a helmet?
R | price | Cost per day | £12 | how much is it
"""
SCRIPT = """\
D
U | a bike for my tiny niece, Monday | !HireBike ; frame=small ; day=Monday
A | Monday is full. Would Sunday do?
U | go on then. how much | day=Sunday ; ?price
U | forget the size, and any helmet will do | frame= ; helmet=dontcare
"""


def test_each_type_of_line_is_read_despite_a_byte_order_mark(tmp_path: Path) -> None:
    (tmp_path / "bikes.txt").write_text(BIKES, encoding="utf-8-sig", newline="\r\n")
    (bikes,) = read_service_bank(tmp_path)
    assert bikes.service.intents == (Intent("HireBike", "Reserve a bicycle", True, ("day",), ("frame", "helmet")),)
    options = {slot.name: slot.options for slot in bikes.service.slots}
    assert options == {"day": (), "frame": ("small", "large"), "helmet": ("True", "False"), "price": ()}
    assert bikes.slots["frame"].wordings["small"] == ("small", "petite")
    assert bikes.slots["helmet"].wordings["False"] == ("no helmet",)
    assert [(slot.name, slot.examples) for slot in bikes.results] == [("price", ("£12",))]


def test_the_bundled_bank_has_valid_services_whose_results_cannot_be_filled() -> None:
    bank = read_service_bank()
    services = tuple(entry.service for entry in bank)
    assert len(services) > 400
    # One at a time, since the bank has more services than a user's schema may.
    assert all(parse_schema(service.to_dict()).services == (service,) for service in services)
    assert not any(slot.name in entry.service.fillable_slots for entry in bank for slot in entry.results)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("N | day", "X | day", 3, 'but is "X"'),
        (" | Which day?", "", 3, "takes 6 fields, but found 5"),
        ("Day of the ride", "", 3, "description is empty"),
        ("Friday ; 3 May", ";", 3, "no values"),
        ("on {}", "on Friday", 3, "exactly one {}"),
        ("| T |", "| yes |", 2, "T or F"),
        ("frame,helmet", "frame,helmit", 2, 'Did you mean "helmet"'),
        ("frame,helmet", "frame,price", 2, '"price" is not an N, C or B slot'),
        ("frame,helmet", "frame,day", 2, "listed twice"),
        ("day | frame,helmet", " | ", 1, "no intent that takes a slot"),
        ("; large", "; small", 4, "listed twice"),
        ("R | price", "R | day", 6, 'slot "day" is defined twice'),
        ("S | bike_hire | Rent a bicycle", "", 2, "S line must come first"),
        ("how much is it\n", "how much is it\n" + BIKES, 7, 'service "bike_hire" is defined twice'),
    ],
)
def test_a_malformed_line_is_refused_with_its_file_line_and_cause(
    tmp_path: Path, old: str, new: str, line: int, cause: str
) -> None:
    (tmp_path / "bikes.txt").write_text(BIKES.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError) as refusal:
        read_service_bank(tmp_path)
    assert f"bikes.txt: line {line}: " in str(refusal.value)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("D\n", "", 7, "a D line must come first"),
        ("!HireBike", "!HireBik", 8, 'Did you mean "HireBike"'),
        ("frame=small", "frame=tiny", 8, 'not an option of "frame"'),
        ("day=Monday", "day=Sunday", 8, "has not been said"),
        ("day=Monday", "price=Monday", 8, "not a slot that an intent takes"),
        ("?price", "price", 10, "should be !intent, ?slot or slot=value"),
        ("helmet=dontcare\n", "helmet=dontcare\nA | Bye\n", 12, "turn should follow"),
    ],
)
def test_a_malformed_script_is_refused(tmp_path, old, new, line, cause):
    (tmp_path / "bikes.txt").write_text(BIKES + SCRIPT.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError) as refusal:
        read_service_bank(tmp_path)
    assert f"bikes.txt: line {line}: " in str(refusal.value)
    assert cause in str(refusal.value)


def test_a_script_keeps_its_labels_true_while_its_values_are_swapped(tmp_path):
    (tmp_path / "bikes.txt").write_text(BIKES + SCRIPT, encoding="utf-8")
    bank, first_days = read_service_bank(tmp_path), set()
    for seed in range(30):
        opening, offer, acceptance, retraction = perform(bank, Random(seed), "1").turns
        first, second, third = (turn.frames[0].state for turn in (opening, acceptance, retraction))
        spanned = [offer.utterance[span.start : span.end] for span in offer.frames[0].spans]
        assert spanned == [*first.slot_values["day"], *second.slot_values["day"]]
        assert spanned[0] in opening.utterance
        assert (second.active_intent, second.requested_slots, third.requested_slots) == ("HireBike", ("price",), ())
        assert third.slot_values == {"day": (spanned[1],), "helmet": ("dontcare",)}
        first_days.add(spanned[0])
    assert "Monday" in first_days
    assert len(first_days) > 3


def test_a_file_in_another_encoding_is_refused(tmp_path: Path) -> None:
    (tmp_path / "bikes.txt").write_text(BIKES, encoding="latin-1")
    with pytest.raises(InputError, match=r"bikes\.txt: cannot be read as UTF-8"):
        read_service_bank(tmp_path)


def test_a_folder_without_services_is_refused(tmp_path: Path) -> None:
    with pytest.raises(InputError, match="defines a service"):
        read_service_bank(tmp_path)


def test_a_simulated_corpus_plays_every_script_before_it_repeats_one(tmp_path: Path, monkeypatch) -> None:
    scripts = "".join(f"D\nA | Desk {number}.\nU | a bike please | !HireBike\n" for number in range(9))
    (tmp_path / "bikes.txt").write_text(BIKES + scripts, encoding="utf-8")
    monkeypatch.setattr(simulated, "_bundled_bank", lambda: read_service_bank(tmp_path))
    openings = [dialogue.turns[0].utterance for dialogue in simulated.simulated_corpus(20, "0").dialogues]
    assert [text for text in openings if text.startswith("Desk")] == [f"Desk {number}." for number in range(9)] * 2


def test_a_recipe_can_choose_the_banks_files() -> None:
    chosen = read_corpus(CorpusSettings(corpus="simulated", dialogues=30, bank_files=["food", "home"]))
    lines = [line for name in ("food", "home") for line in (BUNDLED_BANK / f"{name}.txt").read_bytes().splitlines()]
    assert len(chosen.schema.names) == sum(line.startswith(b"S |") for line in lines)
    with pytest.raises(InputError, match=r'no file "fod"\. Did you mean "food"'):
        read_corpus(CorpusSettings(corpus="simulated", dialogues=30, bank_files=["fod"]))


def test_in_the_bundled_scripts_a_yes_mostly_means_true_and_a_no_false() -> None:
    """A model learns whichever is commoner as the rule."""
    turns = [turn for entry in read_service_bank() for script in entry.scripts for turn in script]
    for answer, usual, unusual in ((r"y(es|eah|ep)\b", "True", "False"), (r"n(o|ope|ah)\b", "False", "True")):
        labels = Counter(v for turn in turns if re.match(answer, turn.text.lower()) for v in turn.values.values())
        assert labels[usual] > 3 * labels[unusual] > 0
