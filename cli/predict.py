"""dast predict: tracks every dialogue in a file."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer
from rich.progress import track

from ..conversation.files import staged
from ..conversation.schema_files import read_schema
from ..corpora.messages import is_json_lines, to_messages
from ..corpora.sgd import PREDICTION_FORMAT, dialogue_files, read_dialogues, stream_dialogues
from ..processing.dialogue import Dialogue
from ..processing.errors import InputError
from ..processing.schema import Schema
from ..processing.service_modes import ServiceMode, services_to_load
from .inputs import SchemaOption, schema_file_for
from .model import BackendOption, ModelOption, load_quietly
from .terminal import notices, printable, warn


def predict(
    dialogues: Annotated[str, typer.Argument(help="A JSON or JSON Lines file, or a folder of dialogues_*.json.")],
    output: Annotated[
        str, typer.Option(metavar="FILE", help="JSON in SGD's format, or messages if it ends in .jsonl.")
    ],
    schema: SchemaOption = None,
    model: ModelOption = None,
    services: Annotated[
        ServiceMode,
        typer.Option(
            help="Choose among all services, among those that a dialogue lists, or take each turn's from its frames."
        ),
    ] = "auto",
    system_acts: Annotated[
        bool, typer.Option("--system-acts", help="Let SM-DST read the system's dialogue acts.")
    ] = False,
    device: Annotated[str, typer.Option(help="A PyTorch device, such as cuda.")] = "cpu",
    backend: BackendOption = "torch",
) -> None:
    """Predict the state after every user turn of some dialogues."""
    # All of the input is checked before any is tracked. A JSON Lines file may outgrow memory, so it is read twice.
    held = None if is_json_lines(dialogues) and Path(dialogues).is_file() else read_dialogues(dialogues)

    def parsed() -> Iterable[Dialogue]:
        return held or (dialogue for _, dialogue in stream_dialogues(dialogues))

    schema_file = schema_file_for(dialogues, schema)
    loaded = read_schema(schema_file)
    if Path(output).is_dir():
        raise InputError(f"{output}: this is a folder, and the output is a file.")
    if Path(output).exists() and any(Path(output).samefile(read) for read in (*dialogue_files(dialogues), schema_file)):
        raise InputError(f"{output}: the output would overwrite an input.")
    count = _check(parsed(), loaded, services, system_acts, dialogues)

    from ..tracking.prediction import predict_dialogue

    tracker = load_quietly(model, device, backend)
    engine = tracker.engine
    if system_acts and not engine.reads_system_acts:
        raise InputError(f"--system-acts was given, but {tracker.model.config.model_type} reads only text.")
    made_with = {"format_version": PREDICTION_FORMAT, "services": services, "system_acts": system_acts}
    cuts = 0

    def predictions() -> Iterator[dict[str, Any]]:
        nonlocal cuts
        for dialogue in track(
            parsed(), "tracking", count, console=notices, transient=True, disable=not notices.is_terminal
        ):
            predicted, cut_turns = predict_dialogue(engine, dialogue, loaded, services, system_acts)
            cuts += cut_turns
            yield (to_messages(predicted) if is_json_lines(output) else predicted) | {"dast": made_with}

    with staged(output) as draft, draft.open("w", encoding="utf-8", errors="backslashreplace") as file:
        _write(file, predictions(), as_lines=is_json_lines(output))
    if cuts:
        warn(f"the input was too long for the tracker, and was cut, at {cuts:,} user turn(s).")
    notices.print(f"Wrote {count:,} dialogue(s) to {printable(output)}.")


def _check(dialogues: Iterable[Dialogue], schema: Schema, mode: ServiceMode, needs_acts: bool, source: str) -> int:
    """Returns how many there are."""
    count, has_acts = 0, False
    for dialogue in dialogues:
        services_to_load(dialogue, schema, mode, source)
        has_acts |= any(frame.actions for turn in dialogue.turns if turn.speaker == "SYSTEM" for frame in turn.frames)
        count += 1
    if needs_acts and not has_acts:
        raise InputError(f"{source}: --system-acts was given, but no system turn has any.")
    return count


def _write(file: TextIO, dialogues: Iterable[dict[str, Any]], as_lines: bool) -> None:
    opening, separator, closing = ("", "\n", "\n") if as_lines else ("[\n", ",\n", "\n]\n")
    for number, dialogue in enumerate(dialogues):
        file.write((separator if number else opening) + json.dumps(dialogue, ensure_ascii=False))
    file.write(closing)
