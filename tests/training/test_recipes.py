import json
from dataclasses import replace
from pathlib import Path

import pytest
from samples import DIALOGUES, SERVICES
from tiny import untrained

import dast
from dast.corpora.messages import to_messages
from dast.training.recipe import ModelSettings
from dast.training.recipe_files import read_recipe
from dast.training.run import run
from dast.training.starting_point import starting_tracker

RECIPE = """
model: {encoder: some-encoder}
train:
  - {corpus: simulated, dialogues: 8}
validation: {corpus: files, path: chats.jsonl, schema: schema.json}
output_dir: out
steps: 2
learning_rate: 1e-4
"""


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    return tmp_path / "recipe.yaml"


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[2].glob("recipes/**/*.yaml")), ids=lambda path: path.stem
)
def test_every_shipped_recipe_builds_its_tracker(path, encoder):
    model = read_recipe(path).model
    assert starting_tracker(replace(model, encoder=encoder()), str(path)).model.config.model_type == model.type


def test_overrides_take_either_spelling_and_reach_nested_keys(recipe):
    overrides = [
        "--steps",
        "null",
        "--minutes=1.5",
        "train.0.weight=2",
        "--model.config.window",
        "4",
        "--save-float16",
        "true",
    ]
    read = read_recipe(recipe, overrides)
    assert (read.steps, read.minutes, read.learning_rate, read.save_float16) == (None, 1.5, 1e-4, True)
    assert (read.train[0].weight, read.model.config) == (2.0, {"window": 4})


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("train.0.wieght=1", 'train entry 1: unknown key "wieght". Did you mean "weight"'),
        ("steps=many", '"steps" should be a whole number, but is "many"'),
        ("steps=0", '"steps" should be above 0'),
        ("steps=null", "give a budget"),
        ("validation.protocol=fuzzy", 'validation: "protocol" should be one of sgd, exact'),
        ("train.3.weight=1", "no such place"),
        ("output_dir=", '"output_dir" is missing'),
        ("--steps", "write it as --key value"),
        ("log_with=tensorbored", 'Did you mean "tensorboard"'),
    ],
)
def test_a_bad_setting_is_refused_by_name(recipe, override, cause):
    with pytest.raises(dast.InputError, match=cause):
        run(read_recipe(recipe, [override]), "recipe")


@pytest.mark.parametrize(
    ("kind", "config", "processor", "cause"),
    [
        ("stream-dst", {"windw": 3}, {}, 'Did you mean "window"'),
        ("stream-dst", {"window": "wide"}, {}, "window"),
        ("stream-dst", {}, {"chunks": 3}, "chunks"),
        ("da-dst", {"variant": "S"}, {}, "D\\+S, D, baseline"),
        ("trade", {}, {}, "da-dst, sm-dst, stream-dst"),
    ],
)
def test_a_bad_model_setting_is_refused_by_name(encoder, kind, config, processor, cause):
    with pytest.raises(dast.InputError, match=cause):
        untrained(kind, encoder(), config, processor)


def test_a_recipe_changes_a_checkpoints_processor_settings(checkpoint):
    def start(**changes):
        return starting_tracker(ModelSettings(checkpoint=str(checkpoint()), processor_changes=changes), "r.yaml")

    assert start(empty_weight=0.5).processor.settings == start().processor.settings | {"empty_weight": 0.5}
    for bad in ({"empty_wait": 0.5}, {"empty_weight": 2}):
        with pytest.raises(dast.InputError, match=f"r.yaml: model: processor_changes: .*{next(iter(bad))}"):
            start(**bad)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"weigh_claim": True}, "weigh_claims"),
        ({"window": 0}, "at least 1"),
        ({"max_value_tokens": 5}, "size mismatch"),
    ],
)
def test_a_bad_change_to_a_checkpoints_config_is_refused(checkpoint, changes, cause):
    with pytest.raises(dast.InputError, match=f"r.yaml: model: config_changes: .*{cause}"):
        starting_tracker(ModelSettings(checkpoint=str(checkpoint()), config_changes=changes), "r.yaml")


@pytest.mark.filterwarnings("ignore:.*word pieces are read")  # The tiny vocabulary spells most words out.
def test_a_checkpoint_trains_on_from_messages_and_keeps_its_credits(recipe, checkpoint, kind, tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(SERVICES))
    (tmp_path / "chats.jsonl").write_text("\n".join(json.dumps(to_messages(d.to_dict())) for d in DIALOGUES))
    read = read_recipe(recipe, [f"data_dir={tmp_path}", f"output_dir={tmp_path / 'out'}"])
    own = replace(read.train[0], corpus="files", path="chats.jsonl", schema="schema.json", dialogues=None)
    run(replace(read, model=ModelSettings(checkpoint=str(checkpoint(kind))), train=[*read.train, own]), "recipe")
    config = dast.load(tmp_path / "out" / "best").model.config
    assert config.model_type == kind
    assert [credit.split()[0] for credit in config.provenance["data"]] == ["the", "dast's", "`chats.jsonl`:"]
    assert config.provenance["validation"]["scores"]["joint_goal_accuracy"] > 0.5


@pytest.mark.filterwarnings("ignore:.*word pieces are read")
def test_with_no_validation_the_last_weights_are_saved_without_the_starting_models_scores(recipe, checkpoint, tmp_path):
    overrides = ["validation=null", "validate_every=1", f"model.checkpoint={checkpoint()}", f"output_dir={tmp_path}"]
    run(read_recipe(recipe, overrides), "recipe")
    assert dast.load(tmp_path / "best").model.config.provenance["settings"]["steps"] == 2
    assert "joint goal accuracy" in (checkpoint() / "README.md").read_text()
    assert "joint goal accuracy" not in (tmp_path / "best/README.md").read_text()
