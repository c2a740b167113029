"""The parts of StreamDST's heads that `weigh_claims` adds."""

import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from samples import CARRIED_OVER, SCHEMA, SERVICES, talk

import dast
from dast.modeling_dast.stream.claims import Recall, Rivalry, fillable_slots, record_claims
from dast.training.recipe import ModelSettings, Recipe, TrainingData
from dast.training.run import run
from dast.training.starting_point import starting_tracker

TOKENS = 4
BOTH = torch.tensor([[True], [True]])


def pointing_at(*frames):
    """Logits for frames in each of which every slot is sure of a token or, given None, of staying as it is."""
    outcomes = torch.tensor([[0 if token is None else 3 + token for token in frame] for frame in frames])
    return 15.0 * torch.nn.functional.one_hot(outcomes, 3 + TOKENS)[None]


def trusting(module, **evidence):
    """Makes each named part give a weight of 1 to the evidence at that index, and none to the rest."""
    for weights in module.requires_grad_(False).parameters():
        weights.zero_()
    for part, index in evidence.items():
        getattr(module, part).bias[index] = 1
    return module


def rounded(tensor):
    return tensor.round(decimals=2).tolist()


def test_a_slot_learns_of_a_rivals_token_and_not_of_its_own():
    rivalry = trusting(Rivalry(TOKENS), pointer=0, ends=0)
    logits, ends = rivalry(torch.zeros(1, 1, 2, TOKENS), pointing_at([0, 2]), BOTH)
    assert rounded(logits[0, 0, :, 3:]) == [[0, 0, 1, 0], [1, 0, 0, 0]]
    assert rounded(ends[0, 0, 0]) == [0, 0, 1, 1]


@pytest.mark.parametrize(("first_is_linked", "felt"), [(1, 0), (0, 1)])
def test_a_slot_that_no_intent_names_is_no_rival_unless_none_is_named(first_is_linked, felt):
    fillable = fillable_slots(torch.tensor([[[first_is_linked, 0], [0, 0]]]))
    logits, _ = trusting(Rivalry(TOKENS), pointer=0)(torch.zeros(1, 1, 2, TOKENS), pointing_at([0, 2]), fillable)
    assert rounded(logits[0, 0, 0, 3:]) == [0, 0, felt, 0]


def test_a_slot_recalls_its_token_at_later_steps_within_the_window():
    tokens, steps = torch.eye(TOKENS)[None], torch.arange(4)[None]
    logits = pointing_at([1, None], [None, None], [None, None], [None, None])
    queries = {
        "records": record_claims(logits, BOTH, tokens, is_new=torch.tensor(True)).flatten(1, 2),
        "step_ids": steps.repeat_interleave(2, 1),
        "elements": torch.tensor([[0, 1] * 4]),
    }
    recall = trusting(Recall(TOKENS), pointer=0, operations=1)
    added = recall(torch.zeros(1, 4, 2, TOKENS), tokens, steps, queries, window=3)[0]
    assert rounded(added[:, 0, 0]) == rounded(added[:, 0, 3 + 1]) == [0, 1, 1, 0]
    assert added[:, 1].abs().max() < 0.01


@pytest.fixture
def format_1(checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint(), tmp_path / "old")
    config = json.loads((folder / "config.json").read_text()) | {"format_version": 1}
    del config["weigh_claims"]
    (folder / "config.json").write_text(json.dumps(config))
    weights = load_file(folder / "model.safetensors")
    kept = {name: w.clone() for name, w in weights.items() if not name.startswith(("heads.rivalry", "heads.recall"))}
    save_file(kept, folder / "model.safetensors")
    return folder


def test_a_format_1_checkpoint_opens_and_gains_the_new_parts_with_no_change_in_its_answers(format_1):
    old = dast.load(format_1)
    new = starting_tracker(ModelSettings(checkpoint=str(format_1), config_changes={"weigh_claims": True}), "r.yaml")
    assert (old.model.config.format_version, new.model.config.format_version) == (1, 2)
    assert new.model.num_parameters() > old.model.num_parameters()
    inputs = old.processor.packer.pack(SCHEMA, CARRIED_OVER.turns)
    with torch.no_grad():
        torch.testing.assert_close(new.model(**inputs).services, old.model(**inputs).services)
    assert talk(old.start(SERVICES), CARRIED_OVER.turns)[-1].in_play == ("Cab",)


@pytest.mark.filterwarnings("ignore:.*word pieces are read")
def test_a_run_resumes_after_its_starting_checkpoint_gains_the_new_parts(format_1, checkpoint, tmp_path, capsys):
    model, data = ModelSettings(checkpoint=str(format_1)), TrainingData(corpus="simulated", dialogues=8)
    recipe = Recipe(model=model, train=[data], validation=None, output_dir=str(tmp_path / "run"), steps=1)
    run(recipe, "recipe")
    shutil.copytree(checkpoint(), format_1, dirs_exist_ok=True)
    run(recipe, "recipe")
    assert "Training from step 1 " in capsys.readouterr().out
