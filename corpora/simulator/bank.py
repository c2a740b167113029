"""The service bank: invented services with their wording, and the reader of its text format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...processing.errors import InputError, suggestion
from ...processing.schema import Intent, Service, Slot

BUNDLED_BANK = Path(__file__).parent.parent / "service_bank"

_FIELD_COUNTS = {"S": 3, "I": 7, "N": 6, "C": 6, "B": 6, "R": 5}


# Compared by identity, so that what is derived from an entry is cheap to cache.
@dataclass(frozen=True, eq=False)
class BankSlot:
    slot: Slot
    examples: tuple[str, ...] = ()
    """Values of a free-text or result slot."""
    wordings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The ways to say each option. A boolean's are whole phrases."""
    phrases: tuple[str, ...] = ()
    """How a user gives a value, which goes at `{}`."""
    questions: tuple[str, ...] = ()
    """How the system asks for the slot or, for a result slot, how the user does."""

    @property
    def name(self) -> str:
        return self.slot.name


@dataclass(frozen=True, eq=False)
class BankService:
    service: Service
    slots: Mapping[str, BankSlot]
    openings: Mapping[str, tuple[str, ...]]
    """The ways to ask for each intent."""
    results: tuple[BankSlot, ...] = ()


@dataclass(frozen=True)
class _Line:
    place: str
    kind: str
    name: str
    description: str
    rest: tuple[str, ...]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def alternatives(self, index: int, what: str) -> tuple[str, ...]:
        if not (found := _split(self.rest[index], ";")):
            raise self.error(f'"{self.name}" has no {what}.')
        return found


def read_service_bank(folder: Path = BUNDLED_BANK) -> list[BankService]:
    """Read every `.txt` file in `folder`, in order of name."""
    services: dict[str, BankService] = {}
    for path in sorted(folder.glob("*.txt")):
        for head, *body in _read_blocks(path):
            if head.name in services:
                raise head.error(f'service "{head.name}" is defined twice.')
            services[head.name] = _parse_service(head, body)
    if not services:
        raise InputError(f"{folder}: found no .txt file that defines a service.")
    return list(services.values())


def _read_blocks(path: Path) -> list[list[_Line]]:
    """The file's lines, grouped by service."""
    try:
        content = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text: {error}.") from error
    blocks: list[list[_Line]] = []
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


def _parse_line(text: str, place: str) -> _Line:
    fields = [part.strip() for part in text.split("|")]
    kind = fields[0]
    if kind not in _FIELD_COUNTS:
        raise InputError(f'{place}: the type should be one of {", ".join(_FIELD_COUNTS)}, but is "{kind}".')
    if len(fields) != _FIELD_COUNTS[kind]:
        raise InputError(f"{place}: type {kind} takes {_FIELD_COUNTS[kind]} fields, but found {len(fields)}.")
    if not fields[1] or not fields[2]:
        raise InputError(f"{place}: the name or the description is empty.")
    return _Line(place, kind, fields[1], fields[2], tuple(fields[3:]))


def _parse_service(head: _Line, body: list[_Line]) -> BankService:
    slots: dict[str, BankSlot] = {}
    for line in body:
        if line.kind != "I":
            if line.name in slots:
                raise line.error(f'slot "{line.name}" is defined twice.')
            slots[line.name] = _parse_slot(line)
    results = tuple(slots[line.name] for line in body if line.kind == "R")
    fillable = [name for name, slot in slots.items() if slot not in results]
    intents: list[Intent] = []
    openings: dict[str, tuple[str, ...]] = {}
    for line in body:
        if line.kind == "I":
            if line.name in openings:
                raise line.error(f'intent "{line.name}" is defined twice.')
            intents.append(_parse_intent(line, fillable))
            openings[line.name] = line.alternatives(3, "openings")
    if not any(intent.required_slots or intent.optional_slots for intent in intents):
        raise head.error(f'service "{head.name}" has no intent that takes a slot.')
    service = Service(head.name, head.description, tuple(s.slot for s in slots.values()), tuple(intents))
    return BankService(service, slots, openings, results)


def _parse_intent(line: _Line, fillable: list[str]) -> Intent:
    if line.rest[0] not in ("T", "F"):
        raise line.error(f'the transactional field should be T or F, but is "{line.rest[0]}".')
    required, optional = (() if names == "-" else _split(names, ",") for names in line.rest[1:3])
    for name in required + optional:
        if name not in fillable:
            raise line.error(f'"{name}" is not an N, C or B slot of the service.{suggestion(name, fillable)}')
    if len(set(required + optional)) < len(required + optional):
        raise line.error("a slot is listed twice.")
    return Intent(line.name, line.description, line.rest[0] == "T", required, optional)


def _parse_slot(line: _Line) -> BankSlot:
    free_text = Slot(line.name, line.description)
    if line.kind == "R":
        return BankSlot(free_text, line.alternatives(0, "values"), questions=line.alternatives(1, "questions"))
    questions = line.alternatives(2, "questions")
    if line.kind == "B":
        sides = {"True": line.alternatives(0, "true phrases"), "False": line.alternatives(1, "false phrases")}
        return BankSlot(Slot(line.name, line.description, tuple(sides)), wordings=sides, questions=questions)
    values, phrases = line.alternatives(0, "values"), line.alternatives(1, "phrases")
    for phrase in phrases:
        if phrase.count("{}") != 1 or phrase.count("{") != 1:
            raise line.error(f'the phrase "{phrase}" should hold exactly one {{}}.')
    if line.kind == "N":
        return BankSlot(free_text, values, phrases=phrases, questions=questions)
    wordings = {ways[0]: ways for value in values if (ways := _split(value, "="))}
    if len(wordings) < len(values):
        raise line.error("an option is empty or listed twice.")
    return BankSlot(Slot(line.name, line.description, tuple(wordings)), (), wordings, phrases, questions)


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(separator) if part.strip())
