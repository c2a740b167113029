import json
import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import CARRIED_OVER, DIALOGUES, OFFER_ACCEPTED, OFFER_REFUSED, RETRACTED, SERVICES, TYPED_VALUE, talk

import dast
from dast import Change, Evidence, InputError, Value
from dast.processing.limits import MAX_UTTERANCE_CHARACTERS

NOON = datetime(2030, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def stream(checkpoint):
    return dast.load(checkpoint())


def test_a_value_has_a_confidence_and_the_mention_that_first_set_it(tracker):
    chat = tracker.start(SERVICES)
    value = talk(chat, OFFER_ACCEPTED.turns)[-1]["Inn"].values["name"]
    assert value.evidence == Evidence(1, "SYSTEM", 14, 23)
    assert chat.turns[1].utterance[14:23] == value.text == "Blue Boar"
    assert 0.5 < value.confidence <= 1


def test_each_turn_says_what_changed_and_what_is_missing(stream):
    states = talk(stream.start(SERVICES), OFFER_ACCEPTED.turns)
    assert [[change.slot for change in state.changes] for state in states] == [
        ["area", "parking"],
        ["name"],
        ["guests"],
    ]
    assert [state["Inn"].missing_slots for state in states] == [(), ("guests",), ()]
    before, after = talk(stream.start(SERVICES), RETRACTED.turns)
    assert after.changes == (Change("Inn", "area", before["Inn"].values["area"], None),)


def test_typed_values_keep_their_text_and_add_its_meaning(stream):
    values = talk(stream.start(SERVICES), OFFER_ACCEPTED.turns)[-1]["Inn"].values
    assert [(values[slot].text, values[slot].parsed) for slot in ("guests", "parking", "area")] == [
        ("2", 2),
        ("Yes", True),
        ("centre", None),
    ]


def test_dates_are_relative_to_the_conversations_time_and_zone(stream):
    schema = {
        "service_name": "Diary",
        "description": "Days",
        "slots": [{"name": "day", "description": "Day", "type": "date"}],
    }
    chat = stream.start(schema, reference_time=NOON, timezone="Pacific/Auckland")
    assert chat.set("day", "tomorrow")["Diary"].values["day"].parsed == date(2030, 3, 3)
    assert stream.resume(chat.to_dict()).set("day", "today")["Diary"].values["day"].parsed == date(2030, 3, 2)
    with pytest.raises(InputError, match='unknown time zone "Mars/Olympus"'):
        stream.start(schema, timezone="Mars/Olympus")


def test_a_threshold_holds_back_values_below_it(stream):
    text = "book the Blue Lion up north for two without parking"
    values = stream.start(SERVICES).user(text)["Inn"].values
    lowest = min(values, key=lambda slot: values[slot].confidence)
    state = stream.start(SERVICES, threshold=values[lowest].confidence + 0.0005).user(text)
    assert Change("Inn", lowest, None, values[lowest]) in state.held_back
    assert lowest not in state["Inn"].values
    assert stream.start(SERVICES, threshold=values[lowest].confidence).user(text)["Inn"].values == values


def test_a_validator_can_refuse_a_value_and_keep_the_old_one(tracker):
    chat = tracker.start(SERVICES, validator=lambda service, slot, value: value.text != "Blue Boar")
    talk(chat, OFFER_ACCEPTED.turns[:1])
    chat.set("name", "Old Inn")
    refusing, later = talk(chat, OFFER_ACCEPTED.turns[1:])
    assert [(change.old.text, change.new.text) for change in refusing.refused] == [("Old Inn", "Blue Boar")]
    assert (later["Inn"].slot_values["name"], later.refused) == ("Old Inn", ())


def test_edits_hold_against_older_mentions(tracker):
    chat = tracker.start(SERVICES)
    talk(chat, OFFER_ACCEPTED.turns[:2])
    chat.clear("name")
    chat.set("area", "NORTH")
    accepting, later = talk(chat, OFFER_ACCEPTED.turns[2:])
    assert "name" not in accepting["Inn"].values
    assert later["Inn"].slot_values.get("name") != "Blue Boar"
    assert later["Inn"].values["area"] == Value("north")


def test_a_new_mention_overrides_an_edit(tracker):
    chat = tracker.start(SERVICES)
    chat.set("destination", "Elsewhere")
    chat.clear("destination")
    assert talk(chat, TYPED_VALUE.turns)[-1]["Cab"].slot_values == {"destination": "Café Zoë 🍕 東京"}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("gests", "2"), 'Did you mean "guests"'),
        (("phone", "123"), 'no slot "phone" can hold a value'),
        (("area", "south"), "not one of its options: north, centre"),
        (("name", " "), "the value is empty"),
        (("name", "x", "Hotel"), 'no service "Hotel"'),
    ],
)
def test_a_bad_edit_is_refused(stream, edit, cause):
    with pytest.raises(InputError, match=cause):
        stream.start(SERVICES).set(*edit)


def test_a_slot_in_two_services_needs_the_services_name(stream):
    chat = stream.start([SERVICES[0], SERVICES[0] | {"service_name": "Motel"}])
    with pytest.raises(InputError, match="Inn and Motel"):
        chat.set("parking", False)
    assert chat.set("parking", False, service="Motel")["Motel"].slot_values == {"parking": "NO"}


def test_a_turn_that_fails_leaves_the_conversation_as_it_was(tracker):
    failures = [ZeroDivisionError()]

    def validator(service, slot, value):
        if slot == "name" and failures:
            raise failures.pop()
        return True

    chat = tracker.start(SERVICES, validator=validator)
    talk(chat, OFFER_ACCEPTED.turns[:2])
    before = chat.to_dict()
    for utterance, error in [
        ("x" * (MAX_UTTERANCE_CHARACTERS + 1), InputError),
        (7, InputError),
        ("great, book it", ZeroDivisionError),
    ]:
        with pytest.raises(error):
            chat.user(utterance)
    assert chat.to_dict() == before
    assert talk(chat, OFFER_ACCEPTED.turns[2:]) == talk(tracker.start(SERVICES), OFFER_ACCEPTED.turns)[1:]


def test_undo_keeps_the_question_and_drops_the_answer(stream):
    chat = stream.start(SERVICES)
    first, _ = talk(chat, OFFER_REFUSED.turns[:4])
    assert chat.undo() == first
    assert [turn.utterance for turn in chat.turns] == [turn.utterance for turn in OFFER_REFUSED.turns[:2]]
    chat.undo()
    with pytest.raises(InputError, match="no user turn or edit to undo"):
        chat.undo()


def test_replay_tracks_the_same_turns_under_another_schema(stream):
    chat = stream.start(SERVICES[0])
    talk(chat, CARRIED_OVER.turns)
    chat.set("area", "north")
    assert chat.replay(SERVICES).state["Cab"].slot_values == {"destination": "Green Man"}
    assert chat.replay(SERVICES).states[-1]["Inn"].slot_values["area"] == "north"
    assert list(chat.replay(SERVICES[1]).state.services) == ["Cab"]


def test_a_saved_conversation_resumes_in_another_process(stream, checkpoint, tmp_path):
    chat = stream.start(SERVICES)
    talk(chat, CARRIED_OVER.turns[:2])
    chat.save(tmp_path / "chat.json")
    text = CARRIED_OVER.turns[2].utterance
    script = "import dast, sys; print(dast.load(sys.argv[1]).resume(sys.argv[2]).user(sys.argv[3]))"
    run = subprocess.run(
        [sys.executable, "-c", script, checkpoint(), tmp_path / "chat.json", text],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert run.stdout.strip() == str(chat.user(text)), run.stderr
    assert "Green Man" in str(chat.state["Cab"])


def test_format_1_opens_whole_under_any_model(tracker):
    path = Path(__file__).with_name("saved_format_1.json")
    chat = tracker.resume(path)
    assert chat.state["Inn"].slot_values == {"name": "Blue Boar", "area": "north"}
    assert chat.state["Inn"].values["name"].evidence == Evidence(1, "SYSTEM", 14, 23)
    assert (chat.state["Inn"].missing_slots, len(chat.turns)) == (("guests",), 5)
    assert chat.to_dict()["log"] == json.loads(path.read_text())["log"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"format_version": 2}, "needs a newer release"),
        ({"threshold": "high"}, '"threshold" should be a number'),
        ({"reference_time": "soon"}, '"reference_time"'),
        ({"log": [{}]}, "log entry 1: it should be a turn"),
        (
            {"log": [{"changes": [{"service": "Inn", "slot": "pool"}]}]},
            'log entry 1: change 1: the schema has no slot "pool"',
        ),
        (
            {"log": [{"changes": [{"service": "Inn", "slot": "name", "text": "x", "evidence": [4, 0, 1]}]}]},
            '"evidence"',
        ),
    ],
)
def test_a_damaged_saved_conversation_is_refused(stream, damage, cause):
    with pytest.raises(InputError, match=cause):
        stream.resume(stream.start(SERVICES).to_dict() | damage)


said = st.sampled_from([turn.utterance for dialogue in DIALOGUES for turn in dialogue.turns]) | st.text(max_size=8)
undoable = st.one_of(
    st.tuples(st.just("user"), said),
    st.tuples(st.just("user"), said),
    st.sampled_from([("set", "name", "Inn 7"), ("set", "guests", 1), ("clear", "name"), ("clear", "area")]),
)
scripts = st.lists(undoable | st.tuples(st.just("system"), said), max_size=5)
quick = settings(
    max_examples=15, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def play(chat, script):
    """What each call leaves. A model that catches up in one pass may differ in a confidence's last digit."""
    seen = []
    for method, *arguments in script:
        getattr(chat, method)(*arguments)
        evidence = [value.evidence for service in chat.state.services.values() for value in service.values.values()]
        seen.append((chat.state.to_dict(), chat.state.in_play, evidence))
    return seen


@quick
@given(before=scripts, mistake=undoable, after=scripts)
def test_an_undone_call_leaves_no_trace(tracker, before, mistake, after):
    careful, careless = (tracker.start(SERVICES, reference_time=NOON) for _ in range(2))
    play(careful, before)
    play(careless, [*before, mistake, ("system", "pardon ?"), ("undo",)])
    assert careless.to_dict() == careful.to_dict()
    assert play(careless, after) == play(careful, after)


@quick
@given(before=scripts, after=scripts)
def test_a_resumed_conversation_goes_on_as_the_original_does(tracker, before, after):
    def validator(service, slot, value):
        return slot != "parking"

    original = tracker.start(SERVICES, threshold=0.6, validator=validator)
    play(original, before)
    resumed = tracker.resume(json.loads(json.dumps(original.to_dict())), validator=validator)
    assert (resumed.states, resumed.turns) == (original.states, original.turns)
    assert play(resumed, after) == play(original, after)
