"""The one entry point to every kind of corpus."""

from dataclasses import replace
from pathlib import Path

from ..conversation.schema_files import read_schema
from ..processing.errors import InputError
from .corpus import Corpus
from .multiwoz import read_multiwoz
from .multiwoz_json import read_multiwoz_json
from .selection import select
from .settings import CorpusSettings
from .sgd import read_dialogues, read_sgd
from .sgd_x import read_sgd_x
from .simulated import simulated_corpus
from .woz import read_woz

# A folder has a layout if it holds any one of these files.
_LAYOUTS = {
    "sgd-x": ["sgd_x/data/v*/*/schema.json"],
    "sgd": ["*/schema.json"],
    "woz": ["woz_*.json", "data/woz/woz_*.json"],
    "multiwoz": ["schema.json"],
    "multiwoz-json": ["data.json", "train.json", "val.json", "test.json"],
}


def read_corpus(settings: CorpusSettings, data_dir: Path = Path(), seed: int = 0) -> Corpus:
    """Relative paths start at `data_dir`. `seed` fixes simulated dialogues and a held-out domain's share."""
    path = data_dir / Path(settings.path or "").expanduser()
    if settings.corpus == "simulated":
        corpus = simulated_corpus(settings.dialogues or 0, f"{settings.split} {seed}", settings.bank_files or ())
    elif settings.corpus == "files":
        schema = read_schema(data_dir / Path(settings.schema or "").expanduser())
        corpus = Corpus(f"`{path.name}`", schema, read_dialogues(path, schema))
    else:
        _check_layout(path, settings.corpus)
        corpus = _read_published(path, settings)
        corpus = replace(corpus, credit=f"{corpus.credit}, {settings.split} split")
    return select(corpus, settings, seed)


def _read_published(root: Path, settings: CorpusSettings) -> Corpus:
    if settings.corpus == "woz":
        return read_woz(root, settings.split, settings.language or "en", settings.slots or "categorical")
    if settings.corpus == "sgd-x":
        return read_sgd_x(root, settings.split, settings.variant or 1)
    readers = {"sgd": read_sgd, "multiwoz": read_multiwoz, "multiwoz-json": read_multiwoz_json}
    return readers[settings.corpus](root, settings.split)


def _check_layout(root: Path, kind: str) -> None:
    if not root.is_dir():
        raise InputError(f'{root}: no such folder. Corpus "{kind}" is read from the folder of all its splits.')
    found = [name for name, files in _LAYOUTS.items() if any(any(root.glob(file)) for file in files)]
    if kind in found:
        return
    hint = f' It looks like corpus "{found[-1]}".' if found else ""
    if any(root.glob("dialogues*.json")):
        hint = " It looks like one split: give the folder above it."
    raise InputError(f'{root}: this is not corpus "{kind}": the folder has no {" or ".join(_LAYOUTS[kind])}.{hint}')
