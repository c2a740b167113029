import json
from pathlib import Path

import pytest

from dast.corpora.corpus import Corpus
from dast.corpora.multiwoz import read_multiwoz
from dast.corpora.multiwoz_json import read_multiwoz_json
from dast.processing.dialogue import Action, Span
from dast.processing.errors import InputError

from .tiny_corpora import Json, dialogue, frame, multiwoz, write

pytestmark = pytest.mark.filterwarnings("ignore:.*no description")


def states(corpus: Corpus) -> list[Json]:
    turns = corpus.dialogues[0].turns[::2]
    return [{frame.service: frame.state.slot_values for frame in turn.frames} for turn in turns]


def logged(*exchanges: tuple[Json, Json], goal: str = "hotel") -> Json:
    log = []
    for metadata, acts in exchanges:
        log += [{"text": "Hi", "metadata": {}}, {"text": "Yes", "metadata": metadata, "dialog_act": acts}]
    return {"goal": {goal: {"info": {}}, "taxi": {}}, "log": log}


EAST = {"hotel": {"semi": {"area": "east"}}}


@pytest.mark.parametrize("emptied", [[frame("hotel")], []], ids=["blank frame", "dropped frame"])
def test_a_turn_has_frames_for_changes_including_an_emptied_state(tmp_path: Path, emptied: list[Json]) -> None:
    hotel, taxi = frame("hotel", area="East "), frame("taxi", leaveat="9")
    multiwoz(tmp_path, dialogue("a", [hotel, frame("taxi")], [hotel, taxi], [hotel, taxi], [*emptied, taxi]))
    assert states(read_multiwoz(tmp_path, "dev")) == [
        {"hotel": {"hotel-area": ("East ",)}},
        {"taxi": {"taxi-leaveat": ("9",)}},
        {},
        {"hotel": {}},
    ]


def test_a_request_keeps_the_frame_but_not_an_untracked_slot(tmp_path: Path) -> None:
    asking = [[frame("hotel", requested=(slot,), stars="4")] for slot in ("area", "phone")]
    corpus = read_multiwoz(multiwoz(tmp_path, dialogue("a", *asking)), "dev")
    requested = [turn.frames[0].state.requested_slots for turn in corpus.dialogues[0].turns[::2]]
    assert requested == [("hotel-area",), ()]


def test_only_five_domains_and_thirty_slots_remain(tmp_path: Path) -> None:
    police = dialogue("b", [frame("police", "find_police")], services=("police",))
    corpus = read_multiwoz(multiwoz(tmp_path, dialogue("a", [frame("hotel", area="east")]), police), "dev")
    assert [len(service.slots) for service in corpus.schema] == [3, 10, 7, 4, 6]
    assert [d.dialogue_id for d in corpus.dialogues] == ["a"]


@pytest.mark.parametrize("intents", [[], ["find_taxi"], ["book_taxi"]])
def test_the_schemas_intents_follow_the_labels(tmp_path: Path, intents: list[str]) -> None:
    corpus = read_multiwoz(multiwoz(tmp_path, dialogue("a", [frame("taxi", *intents, leaveat="9")])), "dev")
    assert [intent.name for intent in corpus.schema["taxi"].intents] == intents


@pytest.mark.parametrize(("split", "option"), [("train", "swimming pool"), ("dev", "swimmingpool")])
def test_options_are_spaced_as_in_the_training_labels_alone(tmp_path: Path, split: str, option: str) -> None:
    multiwoz(tmp_path, dialogue("a", [frame("attraction", type="park")]))
    services = json.loads((tmp_path / "schema.json").read_text())
    [slot] = [slot for service in services for slot in service["slots"] if slot["name"] == "attraction-type"]
    slot |= {"is_categorical": True, "possible_values": ["park", "swimmingpool"]}
    write(tmp_path / "schema.json", services)
    write(tmp_path / split / "dialogues_002.json", [dialogue("b", [frame("attraction", type="swimming pool")])])
    options = {slot.name: slot.options for slot in read_multiwoz(tmp_path, "dev").schema["attraction"].slots}
    assert options["attraction-type"] == ("park", option)


def test_a_copied_value_stays_in_the_state_without_a_span(tmp_path: Path) -> None:
    spans = [
        {"slot": "taxi-departure", "copy_from": "hotel-name", "value": ["Elm"]},
        {"slot": "taxi-destination", "start": 7, "exclusive_end": 14},
    ]
    multiwoz(tmp_path, dialogue("a", [frame("taxi", departure="Elm") | {"slots": spans}]))
    [read] = read_multiwoz(tmp_path, "dev").dialogues[0].turns[0].frames
    assert read.spans == (Span("taxi-destination", 7, 14),)
    assert read.state.slot_values == {"taxi-departure": ("Elm",)}


def test_the_separate_acts_land_on_system_frames(tmp_path: Path) -> None:
    multiwoz(tmp_path, dialogue("a", [frame("hotel", area="east")]))
    acts = {"Hotel-Recommend": [["name", "Elm"]], "Booking-Request": [["bookday", "?"]], "general-bye": []}
    write(tmp_path / "dialog_acts.json", {"a": {"1": {"dialog_act": acts}}})
    [read] = read_multiwoz(tmp_path, "dev").dialogues[0].turns[1].frames
    assert read.actions == (Action("OFFER", "hotel-name", ("Elm",)), Action("REQUEST", "hotel-bookday"))


def test_known_values_come_from_the_databases_alone(tmp_path: Path) -> None:
    root = multiwoz(tmp_path / "2.2", dialogue("a", [frame("hotel", name="Elm")]))
    assert read_multiwoz(root, "dev").known_values == {}
    write(tmp_path / "db" / "hotel_db.json", [{"name": "owl inn", "area": "?", "phone": "1"}])
    assert read_multiwoz(root, "dev").known_values == {
        "hotel": {"hotel-name": ("owl inn",)},
        "taxi": {"taxi-departure": ("owl inn",), "taxi-destination": ("owl inn",)},
    }


def test_a_misspelt_service_is_not_dropped_in_silence(tmp_path: Path) -> None:
    with pytest.raises(InputError, match='turn 1: the schema has no service "Hotel"'):
        read_multiwoz(multiwoz(tmp_path, dialogue("a", [frame("Hotel", area="east")])), "dev")


def test_another_schema_is_refused(tmp_path: Path) -> None:
    write(tmp_path / "schema.json", [{"service_name": "Pizza", "slots": [{"name": "size"}]}])
    with pytest.raises(InputError, match=r"schema\.json: this is not the schema of MultiWOZ 2\.2"):
        read_multiwoz(tmp_path, "dev")


def test_the_state_is_taken_from_the_reply_and_named_as_in_2_2(tmp_path: Path) -> None:
    semi = {"leaveAt": "9 am", "day": "not mentioned", "departure": "none", "destination": "Ely|Diss"}
    train = {"semi": semi, "book": {"booked": [{"reference": "X"}], "people": "2", "ticket": "5"}}
    write(tmp_path / "val.json", {"a": logged(({"train": train}, {}))})
    values = {"train-leaveat": ("9 am",), "train-destination": ("Ely|Diss",), "train-bookpeople": ("2",)}
    assert states(read_multiwoz_json(tmp_path, "dev")) == [{"train": values}]


@pytest.mark.parametrize(("name", "slot"), [("People", "restaurant-bookpeople"), ("Stay", "hotel-bookstay")])
def test_a_booking_goes_to_the_latest_service_with_its_slots(tmp_path: Path, name: str, slot: str) -> None:
    both = EAST | {"restaurant": {"semi": {"food": "thai"}}}
    write(tmp_path / "val.json", {"a": logged((EAST, {}), (both, {"Booking-Book": [[name, "2"]]}))})
    [read] = read_multiwoz_json(tmp_path, "dev").dialogues[0].turns[3].frames
    assert read.actions == (Action("CONFIRM", slot, ("2",)),)


def test_data_json_is_split_by_its_lists(tmp_path: Path) -> None:
    splits = ("train", "dev", "test")
    write(tmp_path / "data.json", {f"{split}.json": logged((EAST, {})) for split in splits})
    (tmp_path / "valListFile.txt").write_text("dev.json\n")
    with pytest.raises(InputError, match="no testListFile"):
        read_multiwoz_json(tmp_path, "train")
    (tmp_path / "testListFile.json").write_text("test\n")
    for split in splits:
        assert [d.dialogue_id for d in read_multiwoz_json(tmp_path, split).dialogues] == [f"{split}.json"]
    (tmp_path / "valListFile.txt").write_text("lost.json\n")
    with pytest.raises(InputError, match='dialogue "lost" is not in'):
        read_multiwoz_json(tmp_path, "dev")
