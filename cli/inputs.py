"""Options and checks for the files that several commands read and write."""

from pathlib import Path
from typing import Annotated

import typer

from ..corpora.sgd import schema_beside
from ..processing.errors import InputError

SchemaOption = Annotated[str | None, typer.Option(metavar="FILE", show_default="schema.json beside the dialogues")]


def schema_file_for(dialogues: str, given: str | None) -> Path:
    found = given or schema_beside(dialogues)
    if found is None:
        raise InputError(f"{dialogues}: there is no schema.json beside it, so name one with --schema.")
    return Path(found)


def require_new_folder(path: str, option: str) -> None:
    if Path(path).exists() and (Path(path).is_file() or any(Path(path).iterdir())):
        raise InputError(f"{path}: {option} needs a new or empty folder.")
