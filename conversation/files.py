"""Reads users' text and JSON files, and writes outputs so that a failure leaves the old ones whole."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..processing.errors import InputError

FilePath = str | os.PathLike[str]


def read_text(path: FilePath) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def read_json(path: FilePath) -> Any:
    return parse_json(read_text(path), str(path))


def parse_json(text: str, source: str) -> Any:
    def refuse_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            repeated = next(key for key in record if keys.count(key) > 1)
            opening = json.dumps(dict(pairs[:1]), ensure_ascii=False)[:60].removesuffix("}")
            raise InputError(f'{source}: the object that begins {opening}...: duplicate key "{repeated}".')
        return record

    try:
        return json.loads(text, object_pairs_hook=refuse_duplicates)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source}: line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}."
        ) from None
    except RecursionError:
        raise InputError(f"{source}: the JSON is nested too deeply.") from None


@contextmanager
def staged(target: FilePath) -> Iterator[Path]:
    """A path at which to build a file or a flat folder. It takes the place of `target` only once complete.

    In an existing folder each file is swapped whole, and other files stay.
    """
    final = Path(target).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{final.name}.", dir=final.parent) as scratch:
        draft = Path(scratch, final.name)
        yield draft
        if draft.is_dir() and final.is_dir():
            for file in draft.iterdir():
                file.replace(final / file.name)
        else:
            draft.replace(final)
