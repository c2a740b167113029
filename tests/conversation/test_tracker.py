import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file
from samples import DIALOGUES, SERVICES, talk

import dast


def test_a_saved_tracker_has_weights_processor_code_and_card(tracker, kind, tmp_path):
    tracker.save_pretrained(tmp_path / "saved")
    names = {path.name for path in (tmp_path / "saved").iterdir()}
    assert names >= {"model.safetensors", "config.json", "processor_config.json", "tokenizer.json", "dast_tracker.py"}
    card = ModelCard.load(tmp_path / "saved" / "README.md")
    assert kind in card.data.tags and "the test dialogues" in card.text and "joint goal accuracy" in card.text
    assert str(tmp_path.parent) not in (tmp_path / "saved" / "config.json").read_text()
    again = dast.load(tmp_path / "saved")
    assert talk(again.start(SERVICES), DIALOGUES[0].turns) == talk(tracker.start(SERVICES), DIALOGUES[0].turns)


def test_float16_halves_the_file_and_loads_as_float32(checkpoint, tmp_path):
    dast.load(checkpoint()).save_pretrained(tmp_path, float16=True)
    assert (tmp_path / "model.safetensors").stat().st_size < 0.6 * (checkpoint() / "model.safetensors").stat().st_size
    assert {weight.dtype for weight in dast.load(tmp_path).model.parameters()} == {torch.float32}


def test_a_save_that_fails_leaves_the_old_checkpoint_whole(checkpoint, tmp_path):
    old = shutil.copytree(checkpoint("da-dst"), tmp_path / "model")
    before = {path.name: path.read_bytes() for path in old.iterdir()}
    tracker = dast.load(checkpoint())
    tracker.processor.settings["unsaveable"] = object()
    with pytest.raises(TypeError):
        tracker.save_pretrained(old)
    assert {path.name: path.read_bytes() for path in old.iterdir()} == before
    assert list(tmp_path.iterdir()) == [old]


def from_the_future(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 99}))


def without_a_head(folder):
    weights = load_file(folder / "model.safetensors")
    save_file(
        {name: w.clone() for name, w in weights.items() if "heads.intent" not in name}, folder / "model.safetensors"
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "no such folder"),
        (lambda folder: (folder / "config.json").unlink(), "not a checkpoint"),
        (lambda folder: (folder / "config.json").write_text("{"), "not a valid JSON"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"broken"), "cannot load"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer.json"),
        (lambda folder: (folder / "processor_config.json").unlink(), "processor_config.json"),
        (from_the_future, "format version 99"),
        (without_a_head, "lack heads.intent"),
    ],
)
def test_a_damaged_checkpoint_is_refused_by_name(checkpoint, tmp_path, damage, cause):
    folder = shutil.copytree(checkpoint(), tmp_path / "model")
    damage(folder)
    with pytest.raises(dast.InputError, match=cause) as refusal:
        dast.load(folder)
    assert str(refusal.value).startswith(str(folder))


def test_a_plain_encoder_is_no_tracker(encoder):
    with pytest.raises(dast.InputError, match='of type "bert"'):
        dast.load(encoder())


def test_eight_threads_give_the_same_states_as_one(checkpoint, kind):
    def track(tracker, dialogue):
        return talk(tracker.start(SERVICES), dialogue.turns)

    alone, shared = dast.load(checkpoint(kind)), dast.load(checkpoint(kind))
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda dialogue: track(shared, dialogue), DIALOGUES * 8))
    assert together == [track(alone, dialogue) for dialogue in DIALOGUES] * 8


def test_bundled_model_is_small_and_credits_its_sources():
    folder = Path(dast.BUNDLED_MODEL)
    assert sum(path.stat().st_size for path in folder.iterdir() if path.is_file()) <= 50_000_000
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert all(
        credit in card for credit in ("all-MiniLM-L6-v2", "Apache-2.0", "Schema-Guided Dialogue", "CC BY-SA 4.0")
    )


def test_bundled_model_carries_the_current_code(bundled, tmp_path):
    """To bring it up to date: dast.load().save_pretrained("pretrained", float16=True)"""
    bundled.save_pretrained(tmp_path, float16=True)

    def code(folder):
        return {path.name: path.read_text(encoding="utf-8") for path in Path(folder).glob("*.py")}

    assert code(dast.BUNDLED_MODEL) == code(tmp_path)


def test_bundled_model_tracks_a_service_that_it_never_saw(bundled):
    chat = bundled.start(dast.EXAMPLE_SCHEMA)
    chat.system("What can I get you?")
    state = chat.user("a large one to 12 Elm St").to_dict()
    assert state == {
        "Pizza": {
            "active_intent": "OrderPizza",
            "requested_slots": [],
            "slot_values": {"size": "large", "address": "12 Elm St"},
        }
    }
