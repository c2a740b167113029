import gc
import json
import weakref

import pytest
from samples import OFFER_ACCEPTED, SERVICES

from dast import InputError
from dast.processing.limits import MAX_UTTERANCE_CHARACTERS
from dast.spaces_demo import panels
from dast.spaces_demo.visit import MAX_PASTED_TURNS, Visit, Visits

OPENING = OFFER_ACCEPTED.turns[0].utterance
TOO_LONG = "a" * (MAX_UTTERANCE_CHARACTERS + 1)


def opened(visit):
    visit.start(json.dumps(SERVICES))
    visit.say(OPENING)
    return visit


@pytest.fixture
def visit(stream_tracker):
    return opened(Visit(stream_tracker))


@pytest.mark.filterwarnings("ignore:.*word pieces are read")
def test_every_tracker_gets_a_reply_and_fills_the_panels(tracker):
    chat = opened(Visit(tracker)).chat
    assert chat.turns[1].utterance.startswith(("Let me confirm: area centre", "What is the name of the inn?"))
    assert "<mark>centre</mark>" in panels.state_panel(chat)
    assert OPENING.split()[0] in panels.transcript(chat)


@pytest.mark.parametrize(
    ("action", "arguments", "cause"),
    [
        (Visit.say, ["  "], "type something"),
        (Visit.say_as_system, [TOO_LONG], "limit"),
        (Visit.apply, ["service: [unclosed"], "not valid YAML"),
        (Visit.paste, [f"hello\nsystem: {TOO_LONG}"], "turn 2 of the transcript"),
        (Visit.paste, ["hello\n" * (MAX_PASTED_TURNS + 1)], "limit is 200"),
        (Visit.correct, ["Inn", "area", "south"], "not one of its options"),
    ],
    ids=["blank", "long turn", "bad schema", "long pasted turn", "long transcript", "no such option"],
)
def test_refused_action_changes_nothing(visit, action, arguments, cause):
    before = visit.saved()
    with pytest.raises(InputError, match=cause):
        action(visit, *arguments)
    assert visit.saved() == before


def test_pasted_transcript_replaces_the_conversation(visit):
    visit.paste("\ufeffUSER: at 7:30\r\n\r\n Assistant : sure\r\nnote: thanks\r\n")
    assert [(turn.speaker, turn.utterance) for turn in visit.chat.turns] == [
        ("USER", "at 7:30"),
        ("SYSTEM", "sure"),
        ("USER", "note: thanks"),
    ]


@pytest.mark.parametrize(("own_system_turns", "turns_left"), [(False, 0), (True, 1)])
def test_undo_takes_back_what_the_visitor_last_wrote(visit, own_system_turns, turns_left):
    visit.undo(own_system_turns)
    assert len(visit.chat.turns) == turns_left


def test_leaving_frees_the_conversation_and_returning_resumes_it(stream_tracker):
    visits = Visits(stream_tracker)
    with visits.attend("tab", None) as visit:
        saved, chat = opened(visit).saved(), weakref.ref(visit.chat)
    del visit
    visits.leave("tab")
    gc.collect()
    assert chat() is None
    with visits.attend("tab", saved) as visit:
        assert visit.saved() == saved


def test_longest_idle_visit_makes_room(stream_tracker):
    visits = Visits(stream_tracker, capacity=2)
    live = {}
    for visitor in "abac":
        with visits.attend(visitor, None) as visit:
            live[visitor] = weakref.ref(visit)
    gc.collect()
    assert [visitor for visitor, visit in live.items() if visit()] == ["a", "c"]


def test_an_event_locks_its_own_visit_and_no_other(stream_tracker):
    visits = Visits(stream_tracker)
    with visits.attend("a", None) as first:
        with visits.attend("b", None) as second:
            pass
        assert (first.lock.locked(), second.lock.locked()) == (True, False)
