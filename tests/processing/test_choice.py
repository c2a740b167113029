import pytest

from dast.processing.schema import Slot
from dast.processing.state import Evidence, Value
from dast.processing.stream.calibration import Calibration
from dast.processing.stream.choice import Chooser

TEXT = "friday at noon"
DAY, TIME, EARLY = Slot("day"), Slot("time"), Slot("early", type="boolean")


def said(words, text=None, turn=0):
    start = TEXT.index(words)
    return Value(text or words, evidence=Evidence(turn, "USER", start, start + len(words)))


def choose(outcomes, before=None, empty_weight=1.0, overlap_weight=1.0):
    values = Chooser(Calibration(), empty_weight, overlap_weight).choose(outcomes, before or {})
    return {slot: value.text for slot, value in values.items()}


def test_outcomes_with_the_same_value_add_up_to_its_confidence():
    outcomes = {DAY: [(None, 0.4), (said("friday"), 0.25), (said("friday", "Friday", turn=2), 0.35)]}
    (value,) = Chooser(Calibration(), 1.0, 1.0).choose(outcomes, {}).values()
    assert (value.text, value.evidence.turn, value.confidence) == ("Friday", 2, pytest.approx(0.6))


def test_a_low_empty_weight_fills_an_empty_slot_and_does_not_block_a_retraction():
    outcomes = {DAY: [(None, 0.6), (said("friday"), 0.4)]}
    assert choose(outcomes) == {}
    assert choose(outcomes, empty_weight=0.5) == {"day": "friday"}
    current = Value("monday")
    assert choose({DAY: [(current, 0.4), (None, 0.6)]}, {"day": current}, empty_weight=0.5) == {}


def test_words_go_to_the_surer_slot_whatever_the_order():
    outcomes = {TIME: [(said(TEXT), 0.6), (said("noon"), 0.4)], DAY: [(None, 0.1), (said("friday"), 0.9)]}
    assert choose(outcomes) == {"day": "friday", "time": TEXT}
    for ordered in (outcomes, dict(reversed(outcomes.items()))):
        assert choose(ordered, overlap_weight=0.1) == {"day": "friday", "time": "noon"}


def test_two_sure_slots_share_their_words():
    outcomes = {slot: [(None, 0.01), (said("friday"), 0.99)] for slot in (DAY, TIME)}
    assert choose(outcomes, overlap_weight=0.1) == {"day": "friday", "time": "friday"}


@pytest.mark.parametrize(
    ("slot", "value", "before"),
    [
        (EARLY, said("noon", "True"), False),
        (DAY, said(TEXT, "dontcare"), False),
        (DAY, said("noon"), True),
        (DAY, said("noon", turn=2), False),
    ],
    ids=["boolean", "dontcare", "kept", "other turn"],
)
def test_some_values_leave_the_words_free(slot, value, before):
    outcomes = {slot: [(value, 1.0)], TIME: [(None, 0.4), (said("noon"), 0.6)]}
    assert choose(outcomes, {slot.name: value} if before else {}, overlap_weight=0.0)["time"] == "noon"


@pytest.mark.parametrize("weights", [(0, 1), (2, 1), (1, -0.1)])
def test_weights_out_of_range_are_refused(weights):
    with pytest.raises(ValueError, match="empty_weight must be above 0"):
        Chooser(Calibration(), *weights)
