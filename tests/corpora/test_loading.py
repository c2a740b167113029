from pathlib import Path
from typing import Any

import pytest

from dast.corpora.corpus import Corpus, check_labels
from dast.corpora.loading import read_corpus
from dast.corpora.settings import CorpusSettings
from dast.evaluate_metric.scoring import score
from dast.processing.errors import InputError
from dast.training.recipe_files import read_recipe

from .tiny_corpora import Json, dialogue, frame, multiwoz, sgd, woz

pytestmark = pytest.mark.filterwarnings("ignore:.*no description")

HOTEL, TAXI = frame("hotel", area="east"), frame("taxi", leaveat="9")


def read(root: Path, corpus: str = "multiwoz", seed: int = 0, split: str = "dev", **keys: Any) -> Corpus:
    return read_corpus(CorpusSettings(corpus=corpus, path=str(root), split=split, **keys), seed=seed)


def ids(corpus: Corpus) -> list[str]:
    return [dialogue.dialogue_id for dialogue in corpus.dialogues]


@pytest.fixture
def root(tmp_path: Path) -> Path:
    both = dialogue("both", [HOTEL], [HOTEL, TAXI])
    return multiwoz(tmp_path / "multiwoz", dialogue("hotel", [HOTEL]), dialogue("taxi", [TAXI]), both)


def test_sgd_x_moves_the_labels_to_the_variant(tmp_path: Path) -> None:
    corpus = read(sgd(tmp_path), "sgd-x", variant=2, domain="Cabs")
    [labels] = corpus.dialogues[0].turns[0].frames
    assert (corpus.schema.names, labels.service) == (("Cabs_12",), "Cabs_12")
    assert labels.state.slot_values == {"city2": ("Ely",)}
    with pytest.raises(InputError, match='v1: the corpus has no split "dev"'):
        read(tmp_path, "sgd-x", variant=1)


def test_single_domain_drops_mixed_dialogues(root: Path) -> None:
    assert ids(read(root, single_domain=True)) == ["hotel", "taxi"]


def test_zero_shot_leaves_no_trace_of_the_domain(root: Path, tmp_path: Path) -> None:
    assert ids(read(root, hold_out="taxi")) == ["hotel"]
    corpus = read(sgd(tmp_path / "sgd"), "sgd", hold_out="Inns")
    assert [schema.names for schema in (corpus.schema, *corpus.rewordings)] == [("Cabs_1",), ("Cabs_12",)]


def test_few_shot_keeps_a_seeded_share(tmp_path: Path) -> None:
    multiwoz(tmp_path, dialogue("hotel", [HOTEL]), *(dialogue(str(n), [TAXI]) for n in range(200)))
    first, again, other = (read(tmp_path, seed=s, hold_out="taxi", hold_out_share=0.01) for s in (1, 1, 2))
    assert ids(first) == ids(again) != ids(other)
    assert len(first.dialogues) == 3
    assert "taxi" in first.schema.names


@pytest.mark.parametrize(("denominator", "accuracy"), [("involved", 1 / 3), ("all", 2 / 4)])
def test_one_domain_is_scored_over_either_denominator(root: Path, denominator: str, accuracy: float) -> None:
    corpus = read(root, domain="taxi", denominator=denominator)
    for kept in corpus.dialogues:
        check_labels(kept, corpus.schema, "selection")
    gold = [kept.to_dict() for kept in corpus.dialogues]
    silent = [d | {"turns": [turn | {"frames": []} for turn in d["turns"]]} for d in gold]
    result = score(gold, silent, protocol="exact", schema=corpus.schema.to_list())
    assert result["joint_goal_accuracy"] == result["by_domain"]["taxi"]["joint_goal_accuracy"] == accuracy


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"hold_out": "hotels"}, 'no domain "hotels". Did you mean "hotel"'),
        ({"domain": "zoo"}, "It has: attraction, hotel"),
        ({"domain": "train"}, "leaves no dialogues"),
        ({"split": "test"}, 'no split "test". It has: dev'),
        ({"corpus": "woz"}, 'not corpus "woz".*looks like corpus "multiwoz"'),
        ({"corpus": "multiwoz-json"}, 'no data.json.*looks like corpus "multiwoz"'),
        ({"corpus": "sgd-x"}, 'needs "variant"'),
        ({"corpus": "sgd-x", "variant": 6}, "from 1 to 5"),
        ({"slots": "spans"}, 'is for corpus "woz"'),
        ({"hold_out_share": 0.01}, 'needs "hold_out"'),
        ({"denominator": "all"}, 'needs "domain"'),
    ],
)
def test_a_mistake_is_named(root: Path, keys: Json, message: str) -> None:
    with pytest.raises(InputError, match=message):
        read(root, **keys)


def test_a_recipe_takes_the_same_keys(tmp_path: Path) -> None:
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text(
        "{model: {encoder: e}, steps: 1, output_dir: out, validation: {corpus: sgd-x, path: s, variant: 2},"
        " train: [{corpus: woz, path: w, split: dev, slots: spans, single_domain: true}]}"
    )
    woz(tmp_path / "w")
    corpus = read_corpus(read_recipe(recipe).train[0], tmp_path)
    assert corpus.credit.endswith("slots as spans, dev split, single-domain dialogues")
