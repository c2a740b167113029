from pathlib import Path

import pytest

from dast.corpora.woz import read_woz
from dast.processing.dialogue import Action, LabelledState
from dast.processing.errors import InputError

from .tiny_corpora import woz, write


def test_requests_acts_and_labels_outside_the_options_are_kept(tmp_path: Path) -> None:
    _, system, user = read_woz(woz(tmp_path), "dev").dialogues[0].turns
    assert system.frames[0].actions == (Action("REQUEST", "area"), Action("CONFIRM", "area", ("north",)))
    assert user.frames[0].state == LabelledState("find_restaurant", ("phone",), {"area": ("center",)})


@pytest.mark.parametrize(("slots", "options"), [("categorical", ("centre", "north")), ("spans", ())])
def test_only_informable_slots_can_be_filled(tmp_path: Path, slots: str, options: tuple[str, ...]) -> None:
    [service] = read_woz(woz(tmp_path), "dev", slots=slots).schema
    assert {slot.name: slot.options for slot in service.slots} == {"area": options, "phone": ()}
    assert service.fillable_slots == {"area"}
    assert all(slot.description for slot in service.slots)


def test_translated_dontcare_is_accepted_in_both_spellings(tmp_path: Path) -> None:
    turn = read_woz(woz(tmp_path, "it", "non importa"), "dev", "it").dialogues[0].turns[-1]
    assert turn.frames[0].state.slot_values == {"area": ("dontcare", "non importa")}


def test_the_publishers_repository_is_read_from_its_root(tmp_path: Path) -> None:
    woz(tmp_path / "data" / "woz", ontology_folder="../../ontologies")
    assert read_woz(tmp_path, "dev").dialogues[0].dialogue_id == "7"


def test_a_malformed_label_is_reported_with_its_place(tmp_path: Path) -> None:
    turn = {"transcript": "Hi", "belief_state": [{"act": "inform", "slots": [["area"]]}]}
    write(woz(tmp_path) / "woz_test_en.json", [{"dialogue_idx": 0, "dialogue": [turn]}])
    with pytest.raises(InputError, match=r"woz_test_en.json: dialogue 1: turn 1: belief 1: .*pairs"):
        read_woz(tmp_path, "test")
