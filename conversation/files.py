"""Reads users' text and JSON files, and writes outputs so that a failure leaves the old ones whole."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from ..processing.errors import InputError, shortened

FilePath = str | os.PathLike[str]

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def read_text(path: FilePath, max_bytes: int | None = None) -> str:
    with _opened(path) as file:
        content = file.read(-1 if max_bytes is None else max_bytes + 1)
    if max_bytes is not None and len(content) > max_bytes:
        raise InputError(f"{path}: the file is larger than the limit of {max_bytes:,} bytes.")
    return "".join(_lines(BytesIO(content), path))


def read_lines(path: FilePath) -> Iterator[str]:
    """Holds one line in memory at a time."""
    with _opened(path) as file:
        yield from _lines(file, path)


def _opened(path: FilePath) -> BinaryIO:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{path!r} is not a file name.") from None


def _lines(file: BinaryIO, path: FilePath) -> Iterator[str]:
    # A strict decoder reads ahead, so it could not say which line is at fault.
    with TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as text:
        for number, line in enumerate(text, 1):
            if not line.isascii() and _UNDECODED_BYTE.search(line):
                raise InputError(f"{path}: line {number}: this is not UTF-8 text. Save the file as UTF-8.")
            yield line


def read_json(path: FilePath) -> Any:
    return parse_json(read_text(path), str(path))


def parse_json(text: str, file: str, line: int | None = None) -> Any:
    """`line` is given where `text` is that one line of the file."""
    source = f"{file}: line {line}" if line else file

    def refuse_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            repeated = shortened(Counter(key for key, _ in pairs).most_common(1)[0][0])
            opening = shortened(json.dumps(dict(pairs[:1]), ensure_ascii=False)[:60]).removesuffix("}")
            raise InputError(f'{source}: the object that begins {opening}...: duplicate key "{repeated}".')
        return record

    def refuse_constant(name: str) -> None:
        raise InputError(f"{source}: not valid JSON: {name} is not a number that JSON allows.")

    try:
        data = json.loads(text, object_pairs_hook=refuse_duplicates, parse_constant=refuse_constant)
        if _SURROGATE_ESCAPE.search(text):
            # An unpaired one would fail much later, in the tokenizer or on writing.
            json.dumps(data, ensure_ascii=False).encode()
        return data
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file}: line {line or error.lineno}, column {error.colno}: not valid JSON: {error.msg}."
        ) from None
    except UnicodeEncodeError as error:
        context = shortened(error.object[max(error.start - 30, 0) : error.start + 1])
        raise InputError(f"{source}: ...{context} is a lone surrogate, half of a character.") from None
    except ValueError:
        raise InputError(f"{source}: a number has too many digits.") from None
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
