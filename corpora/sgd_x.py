"""Reads a split of SGD with its labels moved to one of SGD-X's reworded schemas."""

from pathlib import Path

from ..conversation.schema_files import read_schema
from .corpus import Corpus, require_split
from .rewording import reword
from .sgd import read_sgd


def read_sgd_x(root: Path, split: str, variant: int) -> Corpus:
    folder = root / "sgd_x" / "data" / f"v{variant}"
    require_split(folder, split, sorted(path.parent.name for path in folder.glob("*/schema.json")))
    schema = read_schema(folder / split / "schema.json")
    original = read_sgd(root, split)  # This also checks that the two schemas pair up.
    pairs = {old.name: (old, new) for old, new in zip(original.schema, schema, strict=True)}
    dialogues = [reword(dialogue, pairs) for dialogue in original.dialogues]
    return Corpus(f"{original.credit}, variant {variant}", schema, dialogues)
