"""The service bank's scripts: conversations written out in full, with labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from ...conversation.mentions import mention_pattern
from ...processing.dialogue import Speaker
from ...processing.errors import suggestion
from ...processing.schema import DONTCARE, NO_INTENT, Service
from .bank_lines import Line, split


@dataclass(frozen=True)
class ScriptTurn:
    service: str
    speaker: Speaker
    text: str
    intent: str | None = None
    """The new intent, if it changes."""
    requested: tuple[str, ...] = ()
    values: Mapping[str, str] = field(default_factory=dict)
    """The slots that change. An empty value empties its slot."""


Script = tuple[ScriptTurn, ...]


def services_of(script: Script) -> tuple[str, ...]:
    return tuple(dict.fromkeys(turn.service for turn in script))


def parse_scripts(lines: list[Line], own: Service, earlier: Mapping[str, Service]) -> tuple[Script, ...]:
    """A script is about its `own` service until it moves to one of those defined `earlier`."""
    scripts: list[list[ScriptTurn]] = []
    service = own
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line.kind != "U" and (following is None or following.kind in ("D", line.kind)):
            raise line.error("a user's turn should follow.")
        if line.kind == "D":
            scripts.append([])
            service = own
        elif not scripts:
            raise line.error("a D line must come first, to open the script.")
        elif line.kind == "M":
            name = _known(line, line.name, [own.name, *earlier], "this service or an earlier one in the file")
            service = earlier.get(name, own)
        elif line.kind == "A":
            scripts[-1].append(ScriptTurn(service.name, "SYSTEM", line.fields[0]))
        else:
            scripts[-1].append(_user_turn(line, service, [turn.text for turn in scripts[-1]]))
    return tuple(map(tuple, scripts))


def _known(line: Line, name: str, names: list[str], what: str) -> str:
    if name not in names:
        raise line.error(f'"{name}" is not {what}.{suggestion(name, names)}')
    return name


def _user_turn(line: Line, service: Service, earlier: list[str]) -> ScriptTurn:
    text, intent, requested, values = line.fields[0], None, [], {}
    slots = {slot.name: slot for slot in service.slots}
    known = partial(_known, line)
    for label in split("".join(line.fields[1:]), ";"):
        if label.startswith("!"):
            intent = known(label[1:], [NO_INTENT, *(each.name for each in service.intents)], "an intent")
        elif label.startswith("?"):
            requested.append(known(label[1:], list(slots), "a slot"))
        elif "=" not in label:
            raise line.error(f'the label "{label}" should be !intent, ?slot or slot=value.')
        else:
            name, _, value = (part.strip() for part in label.partition("="))
            slot = slots[known(name, sorted(service.fillable_slots), "a slot that an intent takes")]
            if value not in ("", DONTCARE) and slot.options:
                known(value, list(slot.options), f'an option of "{name}"')
            elif value not in ("", DONTCARE) and not any(map(mention_pattern(value).search, [*earlier, text])):
                raise line.error(f'the value "{value}" has not been said, as whole words, by this turn.')
            values[name] = value
    return ScriptTurn(service.name, "USER", text, intent, tuple(requested), values)
