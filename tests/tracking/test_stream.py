"""StreamDST's cache, window, chunks and choice of services."""

from random import Random

import pytest
import torch
from samples import CARRIED_OVER, DIALOGUES, SCHEMA, SERVICES, TYPED_VALUE, messages, talk
from transformers import AutoModel

import dast
from dast import EXAMPLE_SCHEMA
from dast.processing.dialogue import Dialogue, Turn
from dast.processing.processor import DastProcessor
from dast.processing.stream.steps import pack_steps, pack_user_steps
from dast.tracking.trackers import engine_for

WINDOW = 3


@pytest.fixture
def narrow(checkpoint):
    """A trained tracker whose window and chunks are so small that every test passes them."""
    model = AutoModel.from_pretrained(checkpoint(), window=WINDOW)
    return dast.Tracker(model, DastProcessor(dast.load(checkpoint()).processor.tokenizer, settings={"chunk_tokens": 6}))


def rambling(seed, length=24):
    return Random(seed).choices([turn for dialogue in DIALOGUES for turn in dialogue.turns], k=length)


@pytest.mark.parametrize("seed", range(4))
def test_turn_by_turn_equals_one_pass_beyond_the_window_and_across_chunks(narrow, seed):
    turns = rambling(seed)
    said = messages(Dialogue("", (), tuple(turns)))
    with torch.no_grad():
        at_once = narrow.processor.decode(narrow.model(**narrow.processor(SERVICES, said)), SERVICES, said)
    live = talk(narrow.start(SERVICES), turns)
    assert [(s.to_dict(), s.in_play) for s in live] == [(s.to_dict(), s.in_play) for s in at_once]
    assert {name for state in live for name in state.in_play} == {"Inn", "Cab"}


@torch.no_grad()
def test_cached_probabilities_equal_those_of_one_pass(narrow):
    packer = narrow.processor.packer
    inputs, steps = packer.pack(SCHEMA, rambling(0)), packer.cutter.cut(rambling(0))
    whole, cache, compared = narrow.model(**inputs).services, None, 0
    for number, step in enumerate(steps):
        one = {"turns": pack_steps([[step]], number), "user_steps": pack_user_steps([[step]])}
        output = narrow.model(**inputs | one, cache=cache)
        cache = output.cache
        for index, live in output.services.items():
            column = whole[index]["steps"][0].tolist().index(number)
            for name in ("intent", "requested", "operations", "options"):
                torch.testing.assert_close(live[name][0, 0], whole[index][name][0, column], atol=1e-4, rtol=0)
            compared += 1
    assert compared > 3 * WINDOW


@torch.no_grad()
def test_padding_in_a_batch_changes_nothing(narrow):
    packer = narrow.processor.packer
    short, long = (packer.cutter.cut(turns) for turns in (CARRIED_OVER.turns, rambling(1)))
    alone = packer.pack(SCHEMA, CARRIED_OVER.turns)
    batch = narrow.model(**alone | {"turns": pack_steps([short, long]), "user_steps": pack_user_steps([short, long])})
    for index, expected in narrow.model(**alone).services.items():
        frames = expected["steps"].shape[1]
        torch.testing.assert_close(
            batch.services[index]["operations"][:1, :frames], expected["operations"], atol=1e-4, rtol=0
        )


def test_cache_holds_only_the_window(narrow):
    session = engine_for(narrow.model, narrow.processor).start(SCHEMA)
    session.advance(rambling(2, length=60))
    for memory in (session.cache.turns, *session.cache.queries.values()):
        assert memory.tokens["step_ids"].min() > session.cache.steps - WINDOW
        assert memory.layers[0].shape[2] == memory.tokens["step_ids"].shape[1]


def test_a_live_turn_encodes_neither_schema_nor_history_again(checkpoint):
    tracker = dast.load(checkpoint())
    talk(tracker.start(SERVICES), TYPED_VALUE.turns)
    chat = tracker.start(SERVICES)
    talk(chat, TYPED_VALUE.turns[:2])
    encoded = []
    tracker.model.encoder.embeddings.register_forward_hook(lambda _, __, output: encoded.append(output.shape[1]))
    chat.user("what is the fare ?")
    # [CLS] on its way [SEP] what is the fare ? [SEP], then Cab's two slots and one intent.
    assert encoded == [11, 3]


def test_a_value_stays_after_its_mention_leaves_the_window(checkpoint):
    tracker = dast.Tracker(AutoModel.from_pretrained(checkpoint(), window=2), dast.load(checkpoint()).processor)
    states = talk(tracker.start(SERVICES), TYPED_VALUE.turns + TYPED_VALUE.turns[1:] * 3)
    assert states[-1]["Cab"].values == states[0]["Cab"].values != {}


def test_the_service_is_chosen_turn_by_turn_and_a_value_carries_over(checkpoint):
    first, second = talk(dast.load(checkpoint()).start(SERVICES), CARRIED_OVER.turns)
    assert (first.in_play, second.in_play) == (("Inn",), ("Cab",))
    assert second["Inn"] == first["Inn"]
    assert second["Cab"].values["destination"].evidence == dast.Evidence(0, "USER", 9, 18)


def test_chunks_lose_no_word_and_break_between_sentences(narrow):
    cutter = narrow.processor.packer.cutter
    turns = [Turn("SYSTEM", "how about the inn ? " * 3), Turn("USER", "a cab please ? book a room up north")]
    steps = cutter.cut(turns)

    def words(step, turn):
        return [turns[turn].utterance[t.piece.start : t.piece.end] for t in step.tokens if t.turn == turn]

    assert [words(step, 0) for step in steps] == [["how", "about", "the", "inn", "?"]] * 3 + [[]]
    assert [" ".join(words(step, 1)) for step in steps] == ["", "", "a cab please ?", "book a room up north"]
    assert [step.ends_turn for step in steps] == [False, False, False, True]


def test_a_schema_encoded_in_several_batches_gives_the_same_states(checkpoint, monkeypatch):
    def track():
        states = talk(dast.load(checkpoint()).start(SERVICES), rambling(3))
        return [(state.to_dict(), state.in_play) for state in states]

    expected = track()
    monkeypatch.setattr("dast.modeling_dast.stream.encoding._ELEMENTS_AT_ONCE", 3)
    assert track() == expected


@pytest.mark.parametrize(
    ("question", "slot", "answer"),
    [("Where should we deliver it?", "address", "12 Elm St"), ("What time should it arrive?", "delivery_time", "7 pm")],
)
def test_a_bare_answer_to_the_systems_opening_question_is_taken(bundled, question, slot, answer):
    chat = bundled.start(EXAMPLE_SCHEMA)
    chat.system(question)
    assert chat.user(answer)["Pizza"].slot_values == {slot: answer}
