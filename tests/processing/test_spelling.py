import pytest
from samples import DIALOGUES

import dast
from dast.processing.processor import DastProcessor
from dast.processing.schema import Service, Slot
from dast.processing.state import Value
from dast.processing.stream.spelling import Speller

SERVICE = Service("Tours", "", (Slot("place"),), ())
SPELLER = Speller({"Tours": {"place": ["the old mill", "pier 12"]}})


@pytest.mark.parametrize(
    ("said", "written"), [("Old Mill", "the old mill"), ("the harbour", "the harbour"), ("pier 13", "pier 13")]
)
def test_only_a_near_miss_without_digits_is_respelt(said, written):
    assert SPELLER.respelt(SERVICE, {"place": Value(said)}, {})["place"].text == written


def test_a_value_already_in_the_state_stays_as_it_is():
    values = {"place": Value("Old Mill")}
    assert SPELLER.respelt(SERVICE, values, values) == values


def test_spellings_are_learnt_only_when_asked_for_and_reach_the_state():
    tracker = dast.load()

    def processor(**settings):
        return DastProcessor(tracker.processor.tokenizer, settings=settings)

    assert processor().packer.settings_from(DIALOGUES, []) == {}
    assert processor(known_values={}).packer.settings_from(DIALOGUES, [])["known_values"]
    spelling = processor(known_values={"Pizza": {"address": ["station road"]}})
    chat = dast.Tracker(tracker.model, spelling).start(dast.EXAMPLE_SCHEMA)
    chat.system("What is the delivery address?")
    assert chat.user("Staton Road")["Pizza"].slot_values["address"] == "station road"
