"""dast predict: tracks every dialogue in a file."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, TextIO

import typer
from rich.progress import track

from ..conversation.files import staged
from ..conversation.schema_files import read_schema
from ..corpora.messages import is_json_lines, to_messages
from ..corpora.sgd import PREDICTION_FORMAT, dialogue_files, read_dialogues, schema_beside
from ..processing.errors import InputError
from .model import ModelOption, load_quietly
from .terminal import notices, printable, warn


def predict(
    dialogues: Annotated[str, typer.Argument(help="A JSON or JSON Lines file, or a folder of dialogues_*.json.")],
    output: Annotated[
        str, typer.Option(metavar="FILE", help="JSON in SGD's format, or messages if it ends in .jsonl.")
    ],
    schema: Annotated[str | None, typer.Option(metavar="FILE", show_default="schema.json beside the dialogues")] = None,
    model: ModelOption = None,
    services: Annotated[
        Literal["auto", "listed", "gold"],
        typer.Option(
            help="Choose among all services, among those that a dialogue lists, or take each turn's from its frames."
        ),
    ] = "auto",
    system_acts: Annotated[
        bool, typer.Option("--system-acts", help="Let SM-DST read the system's dialogue acts.")
    ] = False,
) -> None:
    """Predict the state after every user turn of some dialogues."""
    parsed = read_dialogues(dialogues)
    schema_file = schema or schema_beside(dialogues)
    if schema_file is None:
        raise InputError(f"{dialogues}: there is no schema.json beside it, so name one with --schema.")
    loaded = read_schema(schema_file)
    if Path(output).is_dir():
        raise InputError(f"{output}: this is a folder, and the output is a file.")
    if Path(output).exists() and any(Path(output).samefile(read) for read in (*dialogue_files(dialogues), schema_file)):
        raise InputError(f"{output}: the output would overwrite an input.")
    if system_acts and not any(f.actions for d in parsed for t in d.turns if t.speaker == "SYSTEM" for f in t.frames):
        raise InputError(f"{dialogues}: --system-acts was given, but no system turn has any.")

    from ..tracking.prediction import predict_dialogue, services_to_load
    from ..tracking.trackers import engine_for

    for dialogue in parsed:
        services_to_load(dialogue, loaded, services, dialogues)
    tracker = load_quietly(model)
    engine = engine_for(tracker.model, tracker.processor)
    if system_acts and not engine.reads_system_acts:
        raise InputError(f"--system-acts was given, but {tracker.model.config.model_type} reads only text.")
    made_with = {"format_version": PREDICTION_FORMAT, "services": services, "system_acts": system_acts}
    cuts = []

    def predictions() -> Iterator[dict[str, Any]]:
        for dialogue in track(parsed, "tracking", console=notices, transient=True, disable=not notices.is_terminal):
            predicted, cut_turns = predict_dialogue(engine, dialogue, loaded, services, system_acts)
            cuts.append(cut_turns)
            yield (to_messages(predicted) if is_json_lines(output) else predicted) | {"dast": made_with}

    with staged(output) as draft, draft.open("w", encoding="utf-8", errors="backslashreplace") as file:
        _write(file, predictions(), as_lines=is_json_lines(output))
    if sum(cuts):
        warn(f"the input was too long for the tracker, and was cut, at {sum(cuts):,} user turn(s).")
    notices.print(f"Wrote {len(parsed):,} dialogue(s) to {printable(output)}.")


def _write(file: TextIO, dialogues: Iterable[dict[str, Any]], as_lines: bool) -> None:
    opening, separator, closing = ("", "\n", "\n") if as_lines else ("[\n", ",\n", "\n]\n")
    for number, dialogue in enumerate(dialogues):
        file.write((separator if number else opening) + json.dumps(dialogue, ensure_ascii=False))
    file.write(closing)
