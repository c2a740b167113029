import json
import subprocess
import sys
import warnings
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest
import torch
from accelerate.state import AcceleratorState
from samples import DIALOGUES, OFFER_ACCEPTED, SCHEMA, TYPED_VALUE, corpus
from tiny import train, untrained

import dast
from dast.corpora.rewording import reword
from dast.training.batches import Batches
from dast.training.recipe import TrainingData
from dast.training.sampling import Source, plan_batches


@pytest.fixture
def any_precision():
    """Accelerate fixes the precision once for the whole process."""
    AcceleratorState._reset_state(reset_partial_state=True)
    yield
    AcceleratorState._reset_state(reset_partial_state=True)


def test_mixed_precision_runs_the_encoder_in_bfloat16_and_saves_float32(encoder, kind, tmp_path, any_precision):
    tracker, seen = untrained(kind, encoder()), set()
    layer = tracker.model.encoder.encoder.layer[0].intermediate.dense
    layer.register_forward_hook(lambda module, _, output: seen.add((module.training, output.dtype)))
    train(tracker, DIALOGUES, tmp_path, steps=3, mixed_precision="bf16")
    assert seen == {(True, torch.bfloat16), (False, torch.float32)}
    assert all(w.dtype == torch.float32 and w.isfinite().all() for w in dast.load(tmp_path / "best").model.parameters())


def test_accumulation_takes_several_batches_a_step(encoder, tmp_path):
    tracker, batches = untrained("stream-dst", encoder()), []
    tracker.model.register_forward_hook(lambda module, *_: batches.append(module.training))
    assert train(tracker, DIALOGUES, tmp_path, steps=2, gradient_accumulation=3).progress.step == 2
    assert sum(batches) == 6


def test_a_budget_in_minutes_ends_the_run(encoder, tmp_path):
    progress = train(untrained("stream-dst", encoder()), DIALOGUES, tmp_path, minutes=1e-6, steps=1000).progress
    assert [scores["step"] for scores in progress.validations] == [1]


def test_workers_pack_the_same_batches(encoder, tmp_path):
    for workers in (0, 2):
        train(untrained("sm-dst", encoder()), DIALOGUES, tmp_path / str(workers), steps=4, workers=workers)
    first, second = (path.read_bytes() for path in tmp_path.glob("*/best/model.safetensors"))
    assert first == second


def test_the_best_checkpoint_is_kept_when_later_ones_are_worse(checkpoint, tmp_path):
    ruinous = {"learning_rate": 1.0, "head_learning_rate": 1.0, "warmup_steps": 2000}
    progress = train(dast.load(checkpoint()), DIALOGUES, tmp_path, steps=40, validate_every=2, **ruinous).progress
    assert progress.validations[-1]["joint_goal_accuracy"] < progress.best["joint_goal_accuracy"]
    assert dast.load(tmp_path / "best").model.config.provenance["settings"]["steps"] == progress.best["step"]


def test_the_card_counts_the_steps_of_earlier_runs(encoder, tmp_path):
    tracker = untrained("stream-dst", encoder())
    for steps in (1, 2, 4):
        train(tracker, DIALOGUES, tmp_path / str(steps), steps=steps)
        tracker = dast.load(tmp_path / str(steps) / "best")
    assert "earlier runs" not in (tmp_path / "1/best/README.md").read_text()
    assert "| steps in earlier runs | 3 |" in (tmp_path / "4/best/README.md").read_text()


def test_a_share_of_the_starting_weights_is_mixed_into_the_saved_ones(checkpoint, tmp_path):
    for name, share in (("trained", 0), ("mixed", 0.25)):
        train(dast.load(checkpoint()), DIALOGUES, tmp_path / name, steps=2, warmup_steps=0, start_share=share)
    start, trained, mixed = (
        torch.nn.utils.parameters_to_vector(dast.load(folder).model.parameters())
        for folder in (checkpoint(), tmp_path / "trained/best", tmp_path / "mixed/best")
    )
    assert (trained - start).abs().max() > 1e-4
    assert torch.allclose(mixed, 0.25 * start + 0.75 * trained, atol=1e-6)


def test_a_run_resumes_only_with_its_own_settings_and_format(encoder, tmp_path):
    train(untrained("stream-dst", encoder()), DIALOGUES, tmp_path, steps=1)
    with pytest.raises(dast.InputError, match=r"other settings \(seed\)"):
        train(untrained("stream-dst", encoder()), DIALOGUES, tmp_path, steps=1, seed=1)
    (path,) = tmp_path.glob("state-*/progress.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 2}))
    with pytest.raises(dast.InputError, match="needs a newer release"):
        train(untrained("stream-dst", encoder()), DIALOGUES, tmp_path, steps=1)


def test_resuming_warns_of_other_dialogues_or_of_a_state_that_does_not_record_them(encoder, tmp_path):
    def resume(dialogues):
        return train(untrained("stream-dst", encoder()), dialogues, tmp_path, steps=1)

    resume(DIALOGUES)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*training dialogues")
        resume(DIALOGUES)
    with pytest.warns(UserWarning, match="training dialogues differ"):
        resume(DIALOGUES[::-1])
    (path,) = tmp_path.glob("state-*/progress.json")
    path.write_text(json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k != "data_digest"}))
    with pytest.warns(UserWarning, match="could not be compared"):
        resume(DIALOGUES)


def plan(dialogues, count, **settings):
    return list(
        islice(plan_batches([Source(corpus(dialogues), TrainingData(corpus="sgd", path="", **settings))], 0), count)
    )


def test_every_dialogue_is_used_before_any_is_used_again():
    batches = plan([TYPED_VALUE] * 12, 8, batch_turns=6)
    assert [len(batch.dialogues) for batch in batches] == [3] * 8
    assert sorted(index for batch in batches[:4] for index in batch.dialogues) == list(range(12))


def test_in_order_a_batch_ends_where_it_is_full_or_the_services_change():
    batches = plan([TYPED_VALUE] * 4 + [OFFER_ACCEPTED, TYPED_VALUE], 5, batch_turns=6, in_order=True)
    assert [batch.dialogues for batch in batches] == [[0, 1, 2], [3], [4], [5], [0, 1, 2]]
    assert batches[0].seed != batches[4].seed


def test_balance_evens_out_the_services():
    def rare_share(balance):
        batches = plan([OFFER_ACCEPTED] * 2 + [TYPED_VALUE] * 97, 2000, balance=balance)
        return Counter(batch.services for batch in batches)["Inn",] / 2000

    assert rare_share(1) == pytest.approx(6 / 200, abs=0.02)
    assert rare_share(0) == pytest.approx(3 / 5, abs=0.05)


def test_rewording_moves_every_label_to_the_new_names():
    old = SCHEMA["Cab"]
    slots = tuple(replace(slot, name=slot.name.upper()) for slot in old.slots)
    new = replace(old, name="Taxi", slots=slots, intents=(replace(old.intents[0], name="Hail"),))
    dialogue = reword(TYPED_VALUE, {"Cab": (old, new)})
    first, last = dialogue.turns[0].frame("Taxi"), dialogue.turns[-1].frame("Taxi")
    assert (dialogue.services, last.state.active_intent, last.state.requested_slots) == (("Taxi",), "Hail", ("FARE",))
    assert {first.spans[0].slot, first.actions[0].slot, *first.state.slot_values} == {"DESTINATION"}


def test_the_loop_needs_no_data_or_demo_library():
    script = "import sys; sys.modules |= dict.fromkeys(['datasets', 'evaluate', 'gradio']); import dast.training.loop"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_dropped_slots_vary_by_batch_and_leave_a_batch_that_trains(encoder, kind):
    tracker, counts = untrained(kind, encoder()), set()
    sources = [Source(corpus(DIALOGUES), TrainingData(corpus="sgd", path="unused", drop_slots=0.5))]
    batches = Batches(sources, tracker.processor.packer)
    for planned in islice(plan_batches(sources, 0), 12):
        batch, alignment = batches[planned._replace(services=SCHEMA.names, dialogues=range(len(DIALOGUES)))]
        counts.add(alignment.changes)
        assert tracker.model(**batch).loss.isfinite()
    assert len(counts) > 2
