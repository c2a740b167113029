import pytest

from dast.spaces_demo.assistant import reply

READ_BACK = "Let me confirm: name Red Lion, guests 2. Is that right?"


def answer(talk):
    talk.chat.system(reply(talk.chat))
    return talk.chat.turns[-1].utterance


@pytest.fixture
def confirming(script):
    talk = script().user("book the Red Lion for 2", intent="BookInn", name="Red Lion", guests="2")
    answer(talk)
    return talk


def test_asks_for_each_missing_slot_then_confirms_and_closes(script):
    talk = script()
    assert answer(talk.user("a room", intent="BookInn")) == "What is the name of the inn?"
    assert answer(talk.user("Red Lion", name="Red Lion")) == "What is the number of guests: 1 or 2?"
    assert answer(talk.user("2", guests="2")) == READ_BACK
    assert "Thank you" in answer(talk.user("yes"))
    assert "?" not in answer(talk.user("bye", intent="NONE"))


def test_gives_up_on_a_slot_that_is_missed_twice(script):
    talk = script()
    answer(talk.user("a room for 2", intent="BookInn", guests="2"))
    assert answer(talk.user("mumble")) == "Sorry, I did not catch that. What is the name of the inn?"
    assert answer(talk.user("mumble")).startswith("I will go on without the name of the inn. Let me confirm: guests 2.")
    assert "Thank you" in answer(talk.user("yes"))


def test_refused_read_back_asks_what_to_change_and_confirms_again(confirming):
    assert answer(confirming.user("No, that is wrong")).endswith("What should I change?")
    assert answer(confirming.user("mumble")).startswith("I did not catch a change.")
    assert answer(confirming.user("just 1", guests="1")) == READ_BACK.replace("2", "1")


def test_request_is_answered_without_inventing_data(confirming):
    said = answer(confirming.user("what is the phone?", requested=["phone"]))
    assert said == f"I am a demo with no data, so I cannot tell you the phone number. {READ_BACK}"
    assert answer(confirming.user("for how many?", requested=["guests"])).startswith("For the guests I have 2.")


def test_without_an_intent_asks_for_every_fillable_slot_required_first(script):
    talk = script()
    said = [answer(talk.user("hm", name="Red Lion")), answer(talk.user("2", guests="2"))]
    said += [answer(talk.user("any", area="dontcare")), answer(talk.user("sure", parking="Yes"))]
    assert said == [
        "What is the number of guests: 1 or 2?",
        "What is the part of town: north or centre?",
        "Could you tell me whether parking is needed: yes or no?",
        "Let me confirm: name Red Lion, area no preference, guests 2, parking yes. Is that right?",
    ]


def test_offers_the_services_until_a_turn_is_about_one(script):
    talk = script()
    assert answer(talk.user("hello", None)).endswith("rooms for the night or rides across town?")
    assert answer(talk.user("a cab", "Cab", "GetCab")) == "Could you tell me where the ride ends?"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("slot", "question"),
    [
        ({"pickupDate_local": None}, "What is the pickup date local?"),
        ({"pin": "PIN of the card. Four digits."}, "What is the PIN of the card?"),
        ({"age": "How old are you?"}, "How old are you?"),
        ({"note": "word " * 1000}, "What is the note?"),
        ({"row": list("abcdefghij")}, "What is the row: a, b, c, d, e, f, g, h or another?"),
    ],
)
def test_question_is_built_from_the_description_or_the_name(script, slot, question):
    assert answer(script({"service": "Form", "slots": slot}).user("hello", None)) == question
