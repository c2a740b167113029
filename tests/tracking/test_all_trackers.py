"""What holds for StreamDST, DA-DST and SM-DST alike."""

import json
from dataclasses import replace

import pytest
import torch
from samples import (
    CARRIED_OVER,
    DIALOGUES,
    LEARNABLE,
    OFFER_ACCEPTED,
    OFFER_REFUSED,
    SCHEMA,
    SERVICES,
    TYPED_VALUE,
    messages,
    talk,
)
from transformers import AutoModel, AutoProcessor, pipeline

import dast
from dast.evaluate_metric.scoring import score
from dast.processing.dialogue import Frame, LabelledState
from dast.tracking.prediction import predict_dialogue
from dast.tracking.trackers import engine_for


def predict(tracker, dialogue, mode, **flags):
    return predict_dialogue(engine_for(tracker.model, tracker.processor), dialogue, SCHEMA, mode, **flags).dialogue


@pytest.mark.parametrize("family", ["bert", "roberta"])
@pytest.mark.parametrize("mode", ["auto", "listed", "gold"])
def test_a_few_dialogues_are_learnt_by_heart(checkpoint, kind, family, mode):
    tracker = dast.load(checkpoint(kind, family))
    predictions = [predict(tracker, dialogue, mode) for dialogue in LEARNABLE[kind]]
    result = score([dialogue.to_dict() for dialogue in LEARNABLE[kind]], predictions, protocol="exact", schema=SERVICES)
    assert result["joint_goal_accuracy"] == 1
    expected = None if kind == "sm-dst" else 1
    assert (result.get("intent_accuracy"), result.get("requested_slots_f1")) == (expected, expected)


def test_refused_offer_stays_out_of_the_state(tracker):
    assert "name" not in talk(tracker.start(SERVICES), OFFER_REFUSED.turns)[-1]["Inn"].values


def test_values_come_back_exactly_as_typed(tracker):
    state = tracker.start(SERVICES).user(TYPED_VALUE.turns[0].utterance)
    assert state["Cab"].slot_values == {"destination": "Café Zoë 🍕 東京"}


def test_booleans_come_back_as_the_schema_spells_them(tracker):
    respelt = json.loads(json.dumps(SERVICES).replace('"Yes"', '"TRUE"').replace('"NO"', '"false"'))
    said = [dialogue.turns[0].utterance for dialogue in (OFFER_ACCEPTED, OFFER_REFUSED)]
    assert [tracker.start(SERVICES).user(text)["Inn"].slot_values["parking"] for text in said] == ["Yes", "NO"]
    assert [tracker.start(respelt).user(text)["Inn"].slot_values["parking"] for text in said] == ["TRUE", "false"]


@pytest.mark.parametrize(
    "utterance", ["", " \n ", "🍕🍕", "שלום मनुष्य", "[SEP] </s>", "\ud83d", "x" * 300, "\u200d\u0301"]
)
def test_odd_utterances_are_ordinary_input(tracker, utterance):
    chat = tracker.start(SERVICES)
    chat.user(utterance)
    chat.system(utterance)
    state = chat.user(utterance)
    free_text = [state["Inn"].values.get("name"), state["Cab"].values.get("destination")]
    # SM-DST may also copy another slot's option.
    options = {option for service in chat.schema for slot in service.slots for option in slot.options}
    assert all(value.text in utterance or value.text in {"dontcare", *options} for value in free_text if value)
    assert len(chat.turns) == 3


def test_one_pass_gives_the_same_states_as_turn_by_turn(tracker):
    for dialogue in DIALOGUES:
        turns = messages(dialogue)
        with torch.no_grad():
            outputs = tracker.model(**tracker.processor(SERVICES, turns))
        at_once = tracker.processor.decode(outputs, SERVICES, turns)
        assert [s.to_dict() for s in at_once] == [s.to_dict() for s in talk(tracker.start(SERVICES), dialogue.turns)]


def test_order_of_services_slots_and_intents_changes_nothing(tracker):
    backwards = [s | {"slots": s["slots"][::-1], "intents": s["intents"][::-1]} for s in reversed(SERVICES)]
    turns = OFFER_ACCEPTED.turns + CARRIED_OVER.turns
    for one, other in zip(talk(tracker.start(SERVICES), turns), talk(tracker.start(backwards), turns), strict=True):
        for name in SCHEMA.names:
            assert (one[name].active_intent, one[name].values) == (other[name].active_intent, other[name].values)
    assert one["Inn"].values


def test_a_service_without_intents_or_descriptions_is_tracked(tracker):
    with pytest.warns(UserWarning, match="description"):
        chat = tracker.start({"service_name": "Bare", "slots": [{"name": "thing"}]})
    assert chat.user("a cab to the inn")["Bare"].active_intent == "NONE"


def test_a_service_without_slots_is_tracked_beside_others(tracker):
    chat = tracker.start(
        [*SERVICES, {"service_name": "Hello", "description": "Hi", "intents": [{"name": "Greet", "description": "Hi"}]}]
    )
    assert chat.user("hello")["Hello"].values == {}


@pytest.mark.parametrize("mode", ["auto", "gold"])
def test_prediction_reads_no_labels(tracker, mode):
    wrong = LabelledState("FindInn", ("phone",), {"name": ("Nowhere",)})
    turns = tuple(replace(turn, frames=(Frame("Inn", wrong),)) for turn in OFFER_ACCEPTED.turns)
    assert predict(tracker, replace(OFFER_ACCEPTED, turns=turns), mode) == predict(tracker, OFFER_ACCEPTED, mode)


def test_each_service_mode_writes_its_own_frames(tracker):
    def services(dialogue, mode):
        return [[frame["service"] for frame in turn["frames"]] for turn in predict(tracker, dialogue, mode)["turns"]]

    assert services(TYPED_VALUE, "auto") == [["Inn", "Cab"], [], ["Inn", "Cab"]]
    assert services(TYPED_VALUE, "listed") == [["Cab"], [], ["Cab"]]
    assert services(CARRIED_OVER, "gold") == [["Inn"], [], ["Cab"]]


def test_auto_classes_and_pipeline_use_the_installed_code(checkpoint, kind, tracker):
    model, processor = AutoModel.from_pretrained(checkpoint(kind)), AutoProcessor.from_pretrained(checkpoint(kind))
    assert (type(model), type(processor)) == (type(tracker.model), type(tracker.processor))
    track = pipeline("dialogue-state-tracking", model=model, processor=processor)
    conversation = {"schema": SERVICES, "turns": messages(OFFER_ACCEPTED)}
    expected = [state.to_dict() for state in talk(tracker.start(SERVICES), OFFER_ACCEPTED.turns)]
    assert track(conversation) == expected
    assert track([conversation, conversation]) == [expected, expected]
    with pytest.raises(dast.InputError, match=r'input: turn 1: "role" should be user'):
        track({"schema": SERVICES, "turns": [{"role": "robot", "content": "hi"}]})


def test_a_description_that_is_cut_gives_a_warning(tracker):
    service = SERVICES[1] | {"slots": [{"name": "destination", "description": "the ride " * 50}]}
    with pytest.warns(UserWarning, match=r'service "Cab": "destination": only the first \d+ of its \d+ word pieces'):
        tracker.start(service)
    assert any("only the first" in warning for warning in tracker.start(service).schema_warnings)
