"""dast chat: tracks a conversation that is typed or piped in."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from .. import EXAMPLE_SCHEMA
from ..conversation.schema_files import read_schema
from ..conversation.transcript import split_line
from ..processing.errors import InputError
from ..processing.schema import Schema
from ..processing.state import ServiceState, State
from .model import ModelOption, load_quietly
from .terminal import console, notices, printable, warn

if TYPE_CHECKING:
    from ..conversation.conversation import Conversation

_HELP = 'A line is a user turn, unless it starts with "system:". Commands: /undo, /reset, /quit.'


def chat(
    schema: Annotated[
        str, typer.Option(metavar="FILE", help="The services to track.", show_default="a pizza shop")
    ] = EXAMPLE_SCHEMA,
    model: ModelOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each state as one line of JSON.")] = False,
) -> None:
    """Track a conversation that you type or pipe in.

    A line is a user turn, unless it starts with "system:". Commands: /undo, /reset, /quit.
    """
    services = read_schema(schema)
    tracker = load_quietly(model)
    conversation = tracker.start(services)
    typed = sys.stdin.isatty()
    if typed:
        _introduce(services)
    for number, line in enumerate(_lines(typed), 1):
        if line.strip() == "/quit":
            break
        if line.strip() == "/reset":
            conversation = tracker.start(services)
            continue
        try:
            state = _take(conversation, line, echo=not typed and not as_json)
        except InputError as error:
            if not typed:
                raise InputError(f"standard input: line {number}: {error}") from None
            warn(error)
            continue
        if state and as_json:
            print(json.dumps(state.to_dict()), flush=True)
        elif state:
            _show(state)


def _introduce(schema: Schema) -> None:
    for service in schema:
        slots = ", ".join(slot.name for slot in service.slots)
        notices.print(Text.assemble((printable(service.name), "bold"), ": ", printable(slots)))
    notices.print(_HELP, style="dim")


def _lines(typed: bool) -> Iterator[str]:
    sys.stdin.reconfigure(encoding="utf-8-sig", newline=None)  # type: ignore[union-attr]
    while True:
        if typed:
            notices.print("> ", end="")
        try:
            line = sys.stdin.readline()
        except UnicodeDecodeError:
            raise InputError("standard input: this is not UTF-8 text.") from None
        if not line:
            return
        yield line.removesuffix("\n")


def _take(conversation: "Conversation", line: str, echo: bool) -> State | None:
    """Blank lines only space a transcript out. An empty utterance is written "user:"."""
    if not line.strip():
        return None
    if line.strip() == "/undo":
        return conversation.undo()
    speaker, utterance = split_line(line)
    (conversation.user if speaker == "user" else conversation.system)(utterance)
    if echo:
        console.print(Text.assemble((f"{speaker}: ", "bold"), printable(utterance)))
    return conversation.state if speaker == "user" else None


def _show(state: State) -> None:
    shown = [name for name, service in state.services.items() if name in state.in_play or service != ServiceState()]
    changed = {(change.service, change.slot) for change in state.changes}
    for name in shown:
        service = state[name]
        console.print(Text.assemble("  ", (printable(name), "cyan"), f"  intent: {printable(service.active_intent)}"))
        for slot, text in service.slot_values.items():
            mark, style = ("*", "green") if (name, slot) in changed else (" ", "")
            console.print(f"  {mark} {printable(slot)} = {printable(text)}", style=style)
        for label, slots in (("requested", service.requested_slots), ("missing", service.missing_slots)):
            if slots:
                console.print(f"    {label}: {printable(', '.join(slots))}", style="dim")
    if not shown:
        console.print("  no service is in play", style="dim")
    for warning in state.warnings:
        warn(warning)
