"""Loads the corpora that a recipe names, into `datasets`."""

from dataclasses import replace
from pathlib import Path

from ..corpora.corpus import Corpus
from ..corpora.dataset import DatasetDialogues, to_dataset
from ..corpora.loading import read_corpus
from .recipe import DataSettings, Recipe


def load_corpus(settings: DataSettings, recipe: Recipe) -> Corpus:
    corpus = read_corpus(settings, Path(recipe.data_dir).expanduser(), recipe.seed)
    dialogues = DatasetDialogues(to_dataset(corpus.dialogues))
    return replace(corpus, credit=settings.credit or corpus.credit, dialogues=dialogues)
