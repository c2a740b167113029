"""Loads the corpora that a recipe names, into `datasets`."""

from dataclasses import replace
from pathlib import Path

from ..conversation.schema_files import read_schema
from ..corpora.corpus import Corpus
from ..corpora.dataset import DatasetDialogues, to_dataset
from ..corpora.sgd import read_dialogues, read_sgd
from ..corpora.simulated import simulated_corpus
from .recipe import DataSettings, Recipe


def load_corpus(settings: DataSettings, recipe: Recipe) -> Corpus:
    corpus = _read(settings, Path(recipe.data_dir).expanduser(), recipe.seed)
    total = len(corpus.dialogues)
    count = min(settings.dialogues or total, total)
    # Corpora are sorted by service, so a sample is spread evenly over the whole.
    dataset = to_dataset(corpus.dialogues[number * total // count] for number in range(count))
    return replace(corpus, credit=settings.credit or corpus.credit, dialogues=DatasetDialogues(dataset))


def _read(settings: DataSettings, data_dir: Path, seed: int) -> Corpus:
    if settings.corpus == "simulated":
        return simulated_corpus(settings.dialogues or 0, f"{settings.split} {seed}")
    path = data_dir / Path(settings.path or "").expanduser()
    if settings.corpus == "files":
        schema = read_schema(data_dir / Path(settings.schema or "").expanduser())
        return Corpus(f"`{path.name}`", schema, read_dialogues(path, schema))
    corpus = read_sgd(path, settings.split)
    return replace(corpus, credit=f"{corpus.credit}, {settings.split} split")
