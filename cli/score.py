"""dast score: scores predictions against their reference."""

import json
from itertools import groupby
from typing import Annotated, Any, Literal

import typer

from ..conversation.schema_files import read_schema
from ..corpora.sgd import read_unparsed, schema_beside
from ..evaluate_metric import scoring
from ..evaluate_metric.mistakes import first_mistakes
from ..evaluate_metric.reading import quote
from ..processing.errors import InputError
from .terminal import console, figures_table, printable

_COLUMNS = {
    "joint_goal_accuracy": "joint goal",
    "average_goal_accuracy": "avg. goal",
    "slot_accuracy": "slot",
    "intent_accuracy": "intent",
    "requested_slots_f1": "req. F1",
}


def score(
    reference: Annotated[str, typer.Argument(help="Labelled dialogues: a file, or a folder of dialogues_*.json.")],
    predictions: Annotated[str, typer.Argument(help="What `dast predict` wrote for them.")],
    schema: Annotated[str | None, typer.Option(metavar="FILE", show_default="schema.json beside the reference")] = None,
    train_schema: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Its services count as seen.", show_default="../train/schema.json"),
    ] = None,
    protocol: Annotated[
        Literal["sgd", "exact"], typer.Option(help="SGD's fuzzy rules by frame, or exact match by turn.")
    ] = "sgd",
    by_slot: Annotated[bool, typer.Option("--by-slot", help="Also show each slot's accuracy.")] = False,
    errors: Annotated[
        bool, typer.Option("--errors", help="Also list the turns at which a mistake first enters the state.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
) -> None:
    """Score predictions: joint goal accuracy and the other measures, overall and by group."""
    expected, predicted = read_unparsed(reference), read_unparsed(predictions)
    beside = schema_beside(reference)
    schema_file = schema or beside
    seen_file = train_schema or (beside and schema_beside(beside.resolve().parent.parent / "train" / beside.name))
    options: dict[str, Any] = {
        "protocol": protocol,
        "schema": read_schema(schema_file).to_list() if schema_file else None,
        "reference_name": reference,
        "prediction_name": predictions,
    }
    seen = read_schema(seen_file).names if seen_file else None
    try:
        result = scoring.score(expected, predicted, seen_services=seen, **options)
        if errors:
            result["errors"] = first_mistakes(expected, predicted, **options)
    except scoring.ScoringError as error:
        raise InputError(str(error)) from None
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        _show_errors(result.get("errors", []))
        _show(result, by_slot)


def _show_errors(errors: list[dict[str, Any]]) -> None:
    for (dialogue, turn), group in groupby(errors, lambda error: (error["dialogue_id"], error["turn"])):
        mistakes = list(group)
        console.print(printable(f"dialogue {dialogue}, turn {turn}"), style="bold")
        for speaker in ("system", "user"):
            if mistakes[0][speaker] is not None:
                console.print(f"  {speaker}: {printable(mistakes[0][speaker])}")
        for mistake in mistakes:
            expected = " or ".join(map(quote, mistake["expected"])) or "nothing"
            predicted = "nothing" if mistake["predicted"] is None else quote(mistake["predicted"])
            line = f"{mistake['service']}/{mistake['slot']}: expected {expected}, got {predicted}"
            console.print(f"  {printable(line)}", style="red")


def _show(result: dict[str, Any], by_slot: bool) -> None:
    console.print(f"protocol: {result['protocol']}; matching: {result['matcher']}; {result['dialogues']:,} dialogue(s)")
    measures = [measure for measure in _COLUMNS if measure in result]
    table = figures_table("", "frames" if result["protocol"] == "sgd" else "turns", *(_COLUMNS[m] for m in measures))
    overall = {"all": result} | {f"{key} services": result[key] for key in ("seen", "unseen") if key in result}
    domains = {
        f"domain {name}": group for name, group in result["by_domain"].items() if name not in result["by_service"]
    }
    tags = {f"tag {name}": group for name, group in result.get("by_tag", {}).items()}
    for section in (overall, tags, domains, result["by_service"]):
        for name, group in section.items():
            table.add_row(
                printable(name),
                f"{group['count']:,}",
                *(f"{group[m]:.4f}" if m in group else "" for m in measures),
            )
        table.add_section()
    console.print(table)
    if "schema_slot_accuracy" in result:
        console.print(f"slot accuracy over the whole schema: {result['schema_slot_accuracy']:.4f}")
    if by_slot:
        slots = figures_table("slot", "count", "accuracy")
        for name, group in result["by_slot"].items():
            slots.add_row(printable(name), f"{group['count']:,}", f"{group['slot_accuracy']:.4f}")
        console.print(slots)
    for note in result["notes"]:
        console.print(f"note: {printable(note)}")
