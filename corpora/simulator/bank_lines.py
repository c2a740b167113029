"""Splits a file of the service bank into lines and fields."""

from dataclasses import dataclass
from pathlib import Path

from ...processing.errors import InputError

# The numbers of fields that each type of line may have.
_SCRIPT_FIELD_COUNTS = {"D": (1,), "M": (2,), "A": (2,), "U": (2, 3)}
_FIELD_COUNTS = {"S": (3,), "I": (7,), "N": (6,), "C": (6,), "B": (6,), "R": (5,)} | _SCRIPT_FIELD_COUNTS
SCRIPT_KINDS = tuple(_SCRIPT_FIELD_COUNTS)


@dataclass(frozen=True)
class Line:
    place: str
    kind: str
    fields: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.fields[0]

    @property
    def description(self) -> str:
        return self.fields[1]

    @property
    def rest(self) -> tuple[str, ...]:
        return self.fields[2:]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def alternatives(self, index: int, what: str) -> tuple[str, ...]:
        if not (found := split(self.rest[index], ";")):
            raise self.error(f'"{self.name}" has no {what}.')
        return found


def read_blocks(path: Path) -> list[list[Line]]:
    """The file's lines, grouped by service."""
    try:
        content = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text: {error}.") from error
    blocks: list[list[Line]] = []
    for number, text in enumerate(content.split("\n"), start=1):
        if not text.strip():
            continue
        line = _parse_line(text, f"{path}: line {number}")
        if line.kind == "S":
            blocks.append([])
        elif not blocks:
            raise line.error("an S line must come first, to name the service.")
        blocks[-1].append(line)
    return blocks


def _parse_line(text: str, place: str) -> Line:
    kind, *fields = (part.strip() for part in text.split("|"))
    line = Line(place, kind, tuple(fields))
    if kind not in _FIELD_COUNTS:
        raise line.error(f'the type should be one of {", ".join(_FIELD_COUNTS)}, but is "{kind}".')
    if len(fields) + 1 not in _FIELD_COUNTS[kind]:
        counts = " or ".join(map(str, _FIELD_COUNTS[kind]))
        raise line.error(f"type {kind} takes {counts} fields, but found {len(fields) + 1}.")
    if kind in SCRIPT_KINDS and not all(fields[:1]):
        raise line.error(f"the {'service' if kind == 'M' else 'utterance'} is empty.")
    if kind not in SCRIPT_KINDS and not all(fields[:2]):
        raise line.error("the name or the description is empty.")
    return line


def split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(separator) if part.strip())
