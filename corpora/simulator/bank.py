"""The service bank: invented services with their wording, and the reader of its text format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...processing.errors import InputError, suggestion
from ...processing.schema import Intent, Service, Slot
from .bank_lines import SCRIPT_KINDS, Line, read_blocks, split
from .scripts import Script, parse_scripts, services_of

BUNDLED_BANK = Path(__file__).parent.parent / "service_bank"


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
    scripts: tuple[Script, ...] = ()
    joint_scripts: tuple[Script, ...] = ()
    """Those that involve another service."""


def read_service_bank(folder: Path = BUNDLED_BANK, names: Sequence[str] = ()) -> list[BankService]:
    """Read the `.txt` files in `folder` that have these `names`. By default, all of them, in order of name."""
    paths = {path.stem: path for path in sorted(folder.glob("*.txt"))}
    if unknown := [name for name in names if name not in paths]:
        raise InputError(f'{folder}: the service bank has no file "{unknown[0]}".{suggestion(unknown[0], paths)}')
    services: dict[str, BankService] = {}
    for path in (paths[name] for name in dict.fromkeys(names or paths)):
        in_file: dict[str, Service] = {}
        for head, *body in read_blocks(path):
            if head.name in services:
                raise head.error(f'service "{head.name}" is defined twice.')
            services[head.name] = _parse_service(head, body, in_file)
            in_file[head.name] = services[head.name].service
    if not services:
        raise InputError(f"{folder}: found no .txt file that defines a service.")
    return list(services.values())


def _parse_service(head: Line, body: list[Line], earlier: Mapping[str, Service]) -> BankService:
    slots: dict[str, BankSlot] = {}
    for line in body:
        if line.kind not in ("I", *SCRIPT_KINDS):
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
    scripts = parse_scripts([line for line in body if line.kind in SCRIPT_KINDS], service, earlier)
    alone = tuple(script for script in scripts if services_of(script) == (head.name,))
    joint = tuple(script for script in scripts if script not in alone)
    return BankService(service, slots, openings, results, alone, joint)


def _parse_intent(line: Line, fillable: list[str]) -> Intent:
    if line.rest[0] not in ("T", "F"):
        raise line.error(f'the transactional field should be T or F, but is "{line.rest[0]}".')
    required, optional = (() if names == "-" else split(names, ",") for names in line.rest[1:3])
    for name in required + optional:
        if name not in fillable:
            raise line.error(f'"{name}" is not an N, C or B slot of the service.{suggestion(name, fillable)}')
    if len(set(required + optional)) < len(required + optional):
        raise line.error("a slot is listed twice.")
    return Intent(line.name, line.description, line.rest[0] == "T", required, optional)


def _parse_slot(line: Line) -> BankSlot:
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
    wordings = {ways[0]: ways for value in values if (ways := split(value, "="))}
    if len(wordings) < len(values):
        raise line.error("an option is empty or listed twice.")
    return BankSlot(Slot(line.name, line.description, tuple(wordings)), (), wordings, phrases, questions)
