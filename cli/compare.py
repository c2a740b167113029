"""dast compare: tests whether two files of predictions differ in joint goal accuracy."""

import json
from typing import Annotated, Any, Literal

import typer

from ..conversation.schema_files import read_schema
from ..corpora.sgd import read_dialogues, schema_beside
from ..evaluate_metric.scoring import ScoringError
from ..processing.errors import InputError
from .terminal import console, printable


def compare(
    a: Annotated[str, typer.Argument(help="What `dast predict` wrote with one model.")],
    b: Annotated[str, typer.Argument(help="The same with another.")],
    reference: Annotated[str, typer.Option(metavar="REF", help="The labelled dialogues: a file or a folder.")],
    schema: Annotated[str | None, typer.Option(metavar="FILE", show_default="schema.json beside the reference")] = None,
    protocol: Annotated[Literal["sgd", "exact"], typer.Option(help="As for `dast score`.")] = "sgd",
    seed: Annotated[int, typer.Option(min=0, help="Seeds the bootstrap.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Compare joint goal accuracy, A minus B, by a paired t-test and a bootstrap over dialogues."""
    from ..evaluate_metric import comparison  # scipy is slow to import

    schema_file = schema or schema_beside(reference)
    services = read_schema(schema_file).to_list() if schema_file else None
    expected, first, second = ([d.to_dict() for d in read_dialogues(path)] for path in (reference, a, b))
    try:
        result = comparison.compare(
            expected,
            first,
            second,
            protocol=protocol,
            schema=services,
            seed=seed,
            reference_name=reference,
            names=(a, b),
        )
    except ScoringError as error:
        raise InputError(str(error)) from None
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        _show(result, a, b)


def _show(result: dict[str, Any], a: str, b: str) -> None:
    low, high = result["interval"]
    test = "undefined, as every dialogue gives the same difference"
    if result["t"] is not None:
        test = f"t = {result['t']:.2f}, p = {result['p_value']:.3g}"
    for line in (
        f"protocol: {result['protocol']}; matching: {result['matcher']}; {result['dialogues']:,} dialogues",
        f"joint goal accuracy of A: {result['a']:.4f} ({a})",
        f"joint goal accuracy of B: {result['b']:.4f} ({b})",
        f"A minus B: {result['difference']:+.4f}",
        f"{result['confidence']:.0%} bootstrap interval: {low:+.4f} to {high:+.4f}",
        f"paired t-test: {test}",
        *(f"note: {note}" for note in result["notes"]),
    ):
        console.print(printable(line))
