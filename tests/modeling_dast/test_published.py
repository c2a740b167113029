"""What the papers of DA-DST and SM-DST ask of each."""

from pathlib import Path
from random import Random

import pytest
import torch
from safetensors.torch import load_file
from samples import CARRIED_OVER, DIALOGUES, LEARNABLE, OFFER_ACCEPTED, SCHEMA, SERVICES, messages, talk
from tiny import train, untrained
from transformers import AutoModel

import dast
from dast.modeling_dast.layers import encode
from dast.processing.dialogue import Action, Frame, Turn
from dast.processing.packer import Hints
from dast.processing.published.vocabulary import NONE, OPERATIONS, STATUSES
from dast.processing.tensors import IGNORE, padded
from dast.tracking.trackers import engine_for


def same_weights(one, other):
    theirs = other.state_dict()
    return all(torch.equal(tensor, theirs[name]) for name, tensor in one.state_dict().items())


def labelled(tracker, dialogues):
    return tracker.processor.packer.pack_labelled(SCHEMA, dialogues, (), Random(0))


def test_training_leaves_the_schema_encoder_unchanged(checkpoint, encoder):
    model, pretrained = dast.load(checkpoint("da-dst")).model, AutoModel.from_pretrained(encoder())
    assert same_weights(model.schema_encoder, pretrained)
    assert not same_weights(model.encoder, pretrained)


def test_schema_is_embedded_once_and_again_when_the_weights_change(checkpoint):
    tracker, rows = dast.load(checkpoint("da-dst")), []
    # By rows, because a service's texts take one pass for each group of like length.
    tracker.model.schema_encoder.register_forward_hook(lambda _, __, output: rows.append(len(output.last_hidden_state)))
    texts = sum(len(service["input_ids"]) for service in labelled(tracker, DIALOGUES)[0]["services"])
    for _ in range(2):
        talk(tracker.start(SERVICES), OFFER_ACCEPTED.turns)
    assert sum(rows) == texts
    tracker.model.load_state_dict(tracker.model.state_dict())
    tracker.start(SERVICES).user("hello")
    assert sum(rows) == 2 * texts


def test_rows_of_unlike_lengths_are_encoded_as_they_would_be_alone(encoder):
    model = AutoModel.from_pretrained(encoder()).eval()
    rows = [list(range(5, 5 + length)) for length in (3, 12, 7, 11, 2)]
    ids = padded(rows, -1)
    together = encode(model, ids, torch.zeros_like(ids))
    for row, tokens in zip(rows, together, strict=True):
        alone = model(torch.tensor([row])).last_hidden_state[0]
        torch.testing.assert_close(tokens[: len(row)], alone)


@pytest.mark.parametrize(
    ("config", "attention"),
    [({"variant": "D"}, ["domain"]), ({"variant": "baseline"}, []), ({"span_uses_context": True}, ["domain", "slot"])],
)
def test_every_part_of_each_variant_gets_a_gradient(encoder, config, attention):
    tracker = untrained("da-dst", encoder(), config)
    model = tracker.model.train()
    model(**labelled(tracker, DIALOGUES)[0]).loss.backward()
    assert list(model.attention) == attention
    assert {name.split(".")[0] for name, weight in model.named_parameters() if weight.grad is None} == {
        "schema_encoder"
    }


def test_no_option_passing_the_threshold_leaves_the_slot_as_it_was(checkpoint):
    tracker = dast.load(checkpoint("da-dst"))
    assert "area" in tracker.start(SERVICES).user(OFFER_ACCEPTED.turns[0].utterance)["Inn"].values
    tracker.model.config.value_threshold = 1.0
    assert tracker.start(SERVICES).user(OFFER_ACCEPTED.turns[0].utterance)["Inn"].values == {}


def test_sample_dialogues_need_every_status_and_operation(checkpoint):
    batch, alignment = labelled(dast.load(checkpoint("sm-dst")), LEARNABLE["sm-dst"])
    assert set(batch["labels"][..., 0].flatten().tolist()) == set(range(OPERATIONS))
    assert alignment.unaligned == 0
    batch, alignment = labelled(dast.load(checkpoint("da-dst")), LEARNABLE["da-dst"])
    inn = batch["labels"][1]
    assert set(inn["status"].flatten().tolist()) == set(range(STATUSES))
    assert set(inn["intent"].tolist()) == {0, 1, 2}
    assert inn["requested"].any() and inn["options"].any() and (inn["starts"] != IGNORE).any()
    assert alignment.unaligned == 0


@pytest.mark.parametrize(("kind", "unaligned"), [("da-dst", 2), ("sm-dst", 1), ("stream-dst", 0)])
def test_labels_out_of_a_trackers_reach_are_counted(checkpoint, kind, unaligned):
    assert labelled(dast.load(checkpoint(kind)), DIALOGUES)[1].unaligned == unaligned


def test_parameter_count_does_not_depend_on_the_schema(checkpoint, encoder):
    tracker = dast.load(checkpoint("sm-dst"))
    many = {"service_name": "Many", "slots": [{"name": f"s{n}", "description": f"Part {n}"} for n in range(40)]}
    outputs = tracker.model(**tracker.processor(many, messages(CARRIED_OVER)))
    assert outputs.slots["operation"].shape == (2, 40)
    assert tracker.model.num_parameters() == untrained("sm-dst", encoder()).model.num_parameters()


def test_sm_dst_refers_to_its_own_previous_state(checkpoint):
    chat = dast.load(checkpoint("sm-dst")).start(SERVICES)
    talk(chat, CARRIED_OVER.turns[:2])
    chat.set("name", "Somewhere Else")
    assert chat.user(CARRIED_OVER.turns[2].utterance)["Cab"].slot_values == {"destination": "Somewhere Else"}


@pytest.mark.parametrize(("system_acts", "name"), [(False, "Blue Boar"), (True, "From The Acts")])
def test_informed_values_come_from_acts_only_when_asked(checkpoint, system_acts, name):
    tracker = dast.load(checkpoint("sm-dst"))
    first, offer, answer = OFFER_ACCEPTED.turns[:3]
    offer = Turn("SYSTEM", offer.utterance, (Frame("Inn", actions=(Action("OFFER", "name", ("From The Acts",)),)),))
    session = engine_for(tracker.model, tracker.processor).start(SCHEMA, Hints(system_acts=system_acts))
    assert session.advance([first, offer, answer])[-1]["Inn"].slot_values["name"] == name


@pytest.mark.parametrize("frozen", [True, False])
def test_slot_encoder_is_tuned_unless_frozen(encoder, tmp_path, frozen):
    tracker = untrained("sm-dst", encoder(), {"freeze_slot_encoder": frozen})
    train(tracker, DIALOGUES, tmp_path, steps=2)
    assert same_weights(tracker.model.slot_encoder, AutoModel.from_pretrained(encoder())) == frozen


@pytest.mark.parametrize(("kind", "limit"), [("da-dst", 128), ("sm-dst", 180)])
def test_a_published_tracker_says_when_it_cuts(checkpoint, kind, limit):
    tracker = dast.load(checkpoint(kind))
    chat = tracker.start(SERVICES)
    assert chat.user("a cab").warnings == ()
    assert f"limit of {limit} tokens" in chat.user("a cab " * 100).warnings[0]
    assert tracker.processor(SERVICES, [{"role": "user", "content": "a cab " * 100}])["turns"]["input_ids"].shape == (
        1,
        limit,
    )
    assert bool(chat.user("a cab").warnings) == (kind == "sm-dst")


def test_skipping_unflagged_descriptions_leaves_the_loss_as_it_is(checkpoint):
    tracker = dast.load(checkpoint("sm-dst"))
    model, (batch, _) = tracker.model, labelled(tracker, LEARNABLE["sm-dst"])
    assert batch["informed"].any() and not batch["informed"].any(0).all()
    every = model.encode_slots(batch["slots"])
    torch.testing.assert_close(model(**batch).loss, model(**batch, descriptions=every).loss)


def test_an_untrained_sm_dst_takes_likeness_as_evidence_and_a_loaded_one_keeps_its_weights(encoder, checkpoint):
    model = untrained("sm-dst", encoder()).model
    assert (model.span.weight > 0).all() and not model.span.weight[0].equal(model.span.weight[1])
    assert model.operation.weight[NONE].sum() < 0
    saved = load_file(Path(checkpoint("sm-dst"), "model.safetensors"))
    loaded = dast.load(checkpoint("sm-dst")).model
    assert loaded.span.weight.equal(saved["span.weight"]) and loaded.operation.bias.equal(saved["operation.bias"])
