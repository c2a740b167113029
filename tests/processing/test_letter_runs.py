"""The runs of letters that sway StreamDST's router."""

import pytest
import torch
from samples import CARRIED_OVER, SCHEMA, SERVICES, messages, talk

import dast
from dast.modeling_dast.stream.router import Routes, swayed_by_letters
from dast.processing.dialogue import Turn
from dast.processing.processor import DastProcessor
from dast.processing.schema import Schema, Service, Slot
from dast.processing.stream.letter_runs import pack_service_runs, pack_user_runs
from dast.tracking.prediction import predict_dialogue

SHOPS = [
    Service("KeyCutting", "Order a copy of a key", (Slot("metal", "", ("brass", "nickel")),)),
    Service("Upholstery", "Order new covers", (Slot("furniture", "The sofa or armchair"),)),
]


def sway(*dialogues, services=SHOPS):
    runs = pack_user_runs(dialogues)
    level = Routes(torch.zeros(*runs.shape[:2], len(services), 4), torch.zeros(*runs.shape[:2], 2))
    return swayed_by_letters(level, runs, pack_service_runs(services, 1.0)).services[..., 0]


@pytest.mark.parametrize(("text", "service"), [("UPHOLSTRY pls", 1), ("my armchiar", 1), ("in nickle", 0), ("key", 0)])
def test_a_misspelt_name_description_or_option_favours_its_service_alone(text, service):
    assert sway([text])[0, 0].nonzero().tolist() == [[service]]


def test_a_word_that_services_share_counts_for_less():
    assert 0 < sway(["order"])[0, 0, 0] < sway(["brass"])[0, 0, 0] / 2


def test_padding_changes_nothing():
    batch = sway(["a brass key"], ["", "new covers for my old leather sofa"])
    torch.testing.assert_close(batch[0, 0], sway(["a brass key"])[0, 0])
    assert not batch[0, 1].any() and not batch[1, 0].any()


def test_text_or_services_with_no_letters_sway_nothing():
    assert not sway(["12 :-)"]).any()
    assert not sway(["a key"], services=[Service(name, "", (Slot("x"),)) for name in "ab"]).any()


def with_weight(checkpoint, weight, **settings):
    tracker = dast.load(checkpoint())
    settings |= {"letters_weight": weight}
    return dast.Tracker(tracker.model, DastProcessor(tracker.processor.tokenizer, settings=settings))


def test_enough_weight_overrules_the_router(checkpoint):
    turns = [Turn("USER", CARRIED_OVER.turns[0].utterance + " destinaton destinations")]
    chosen = [talk(with_weight(checkpoint, weight).start(SERVICES), turns)[0].in_play for weight in (0, 1e4)]
    assert chosen[0] != chosen[1]


def test_turn_by_turn_equals_one_pass_across_chunks(checkpoint):
    tracker, said = with_weight(checkpoint, 50, chunk_tokens=3), messages(CARRIED_OVER)
    with torch.no_grad():
        at_once = tracker.processor.decode(tracker.model(**tracker.processor(SERVICES, said)), SERVICES, said)
    live = talk(tracker.start(SCHEMA), CARRIED_OVER.turns)
    assert [(s.to_dict(), s.in_play) for s in live] == [(s.to_dict(), s.in_play) for s in at_once]


@pytest.mark.parametrize(("count", "mode", "reads"), [(2, "auto", True), (2, "gold", False), (1, "auto", False)])
def test_the_users_runs_are_read_only_where_the_router_runs(checkpoint, count, mode, reads):
    tracker, given = with_weight(checkpoint, 10), []
    tracker.model.register_forward_pre_hook(lambda _, __, inputs: given.append("user_runs" in inputs), with_kwargs=True)
    predict_dialogue(tracker.engine, CARRIED_OVER, Schema(SCHEMA.services[:count]), mode)
    assert set(given) == {reads}


def test_a_negative_weight_is_refused(checkpoint):
    with pytest.raises(ValueError, match="letters_weight"):
        with_weight(checkpoint, -1)
