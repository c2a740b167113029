import json

import pytest
from samples import OFFER_ACCEPTED, OFFER_REFUSED, SCHEMA, talk

from dast.corpora.sgd import read_dialogues
from dast.spaces_demo.training_example import training_example


def states(chat):
    return [message["state"] for message in json.loads(training_example(chat))["messages"] if "state" in message]


def labels(chat, slot):
    return [state["Inn"]["slot_values"].get(slot) for state in states(chat)]


def test_joined_downloads_read_as_training_data(tracker, tmp_path):
    chats = [tracker.start(SCHEMA), tracker.start(SCHEMA)]
    talk(chats[0], OFFER_ACCEPTED.turns)
    talk(chats[1], OFFER_REFUSED.turns)
    path = tmp_path / "dialogues.jsonl"
    path.write_text("".join(map(training_example, chats)), encoding="utf-8")
    accepted, _ = read_dialogues(path, SCHEMA)
    assert [turn.utterance for turn in accepted.turns] == [turn.utterance for turn in OFFER_ACCEPTED.turns]
    assert [f.state.slot_values for f in accepted.turns[-1].frames] == [
        OFFER_ACCEPTED.turns[-1].frames[0].state.slot_values
    ]


def test_turn_states_only_the_services_that_it_is_about(script):
    chat = script().user("up north", area="north").user("a cab", "Cab", "GetCab").user("hm", None).chat
    assert [list(state) for state in states(chat)] == [["Inn"], ["Cab"], []]


def test_nothing_to_download_until_a_turn_is_about_a_service(script):
    assert training_example(script().user("hello", None).chat) is None


@pytest.mark.parametrize(
    ("slot", "right", "expected"),
    [
        pytest.param("name", "Red Lion", [None, "Red Lion", "Red Lion", "Red Lion"], id="wrong value"),
        pytest.param("name", "The Lion Inn", [None, *["The Lion Inn"] * 3], id="wrong value, never said"),
        pytest.param("name", None, [None] * 4, id="invented value"),
        pytest.param("area", "centre", ["north", "north", "centre", "centre"], id="missed change of mind"),
        pytest.param("guests", "2", [None, "2", "2", "2"], id="missed value"),
        pytest.param("parking", "Yes", [None, None, None, "Yes"], id="missed value, never said"),
    ],
)
def test_correction_goes_back_to_the_turn_of_the_mistake(script, slot, right, expected):
    talk = script().user("yes, up north", area="north").user("the Red Lion for 2", name="Lion")
    chat = talk.user("no, in the centre").user("thanks").chat
    if right:
        chat.set(slot, right)
    else:
        chat.clear(slot)
    assert labels(chat, slot) == expected


def test_missed_offer_enters_at_the_turn_that_accepts_it(script):
    talk = script().user("an inn")
    talk.chat.system("how about the Blue Boar ?")
    talk.user("great").user("thanks").chat.set("name", "Blue Boar")
    assert labels(talk.chat, "name") == [None, "Blue Boar", "Blue Boar"]


def test_correction_gives_way_to_a_later_change_of_mind(script):
    talk = script().user("the Red Lion", name="Lion").user("hm")
    talk.chat.set("name", "Red Lyon")
    talk.chat.set("name", "Red Lion")
    assert labels(talk.user("no, Blue Boar", name="Blue Boar").chat, "name") == ["Red Lion", "Red Lion", "Blue Boar"]


def test_correction_adds_the_service_that_the_tracker_overlooked(script):
    chat = script().user("an inn, and a cab to Elm St", area="north").user("thanks").chat
    chat.set("destination", "Elm St")
    assert [list(state) for state in states(chat)] == [["Inn", "Cab"], ["Inn"]]


def test_clearing_and_then_setting_mends_one_mistake(script):
    chat = script().user("an inn").user("with a car", parking="NO").user("thanks").chat
    chat.clear("parking")
    chat.set("parking", "yes")
    assert labels(chat, "parking") == [None, "Yes", "Yes"]
