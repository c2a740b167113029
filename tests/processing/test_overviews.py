"""The overviews of services that sway StreamDST's router."""

from dataclasses import replace
from random import Random

import pytest
import torch
from samples import CARRIED_OVER, SCHEMA, SERVICES, messages, talk

import dast
from dast.processing.dialogue import Turn
from dast.processing.layout import layouts_of
from dast.processing.schema import Schema, Service, Slot
from dast.training.starting_point import with_settings

# They differ only in what the router's other texts leave out.
DESKS = Schema(
    (
        Service(
            "desk_1", "Order goods or book a visit", (Slot("subject", "The wine, cheese or bread to be delivered"),)
        ),
        Service(
            "desk_2", "Order goods or book a visit", (Slot("subject", "The sick dog, cat or rabbit that needs a vet"),)
        ),
    )
)


def test_the_slots_descriptions_tell_services_apart():
    tracker = with_settings(dast.load(), {"letters_weight": 0, "overview_weight": 20})
    tracker.model.config.open_threshold = 0.0  # Only the choice is in question, and these services say too little.
    requests = ["I need someone to look at my poorly puppy", "I would like to order some merlot and brie"]
    first, second = DESKS.services
    swapped = Schema((replace(first, slots=second.slots), replace(second, slots=first.slots)))

    def chosen(schema):
        return [talk(tracker.start(schema), [Turn("USER", text)])[0].in_play for text in requests]

    # Without overviews the router would read the two schemas alike, and could not be right on both.
    assert chosen(DESKS) == [("desk_2",), ("desk_1",)]
    assert chosen(swapped) == [("desk_1",), ("desk_2",)]


def test_turn_by_turn_equals_one_pass(checkpoint):
    tracker, said = with_settings(dast.load(checkpoint()), {"overview_weight": 500}), messages(CARRIED_OVER)
    with torch.no_grad():
        at_once = tracker.processor.decode(tracker.model(**tracker.processor(SERVICES, said)), SERVICES, said)
    live = talk(tracker.start(SCHEMA), CARRIED_OVER.turns)
    assert [(s.to_dict(), s.in_play) for s in live] == [(s.to_dict(), s.in_play) for s in at_once]


def test_a_long_schema_gives_a_bounded_overview_and_training_none(checkpoint):
    packer = with_settings(dast.load(checkpoint()), {"overview_weight": 20}).processor.packer
    large = replace(DESKS.services[0], slots=tuple(Slot(f"slot_{n}", "A long story") for n in range(90)))
    assert packer.pack_schema(layouts_of(Schema((large, DESKS.services[1]))))["topics"]["overview_ids"].shape == (
        2,
        128,
    )
    assert "overview_ids" not in packer.pack_labelled(SCHEMA, [CARRIED_OVER], (), Random(0))[0]["topics"]


def test_a_negative_weight_is_refused(checkpoint):
    with pytest.raises(ValueError, match="overview_weight"):
        with_settings(dast.load(checkpoint()), {"overview_weight": -1})
