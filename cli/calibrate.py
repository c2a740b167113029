"""dast calibrate: measures a model's confidences on labelled dialogues, or fits them."""

from statistics import mean
from typing import Annotated

import typer

from ..conversation.schema_files import read_schema
from ..corpora.sgd import read_dialogues
from ..processing.errors import InputError
from .inputs import SchemaOption, require_new_folder, schema_file_for
from .model import ModelOption, load_quietly
from .terminal import console, figures_table, printable

_THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95)


def calibrate(
    dialogues: Annotated[str, typer.Argument(help="Labelled dialogues that the model was not trained on.")],
    schema: SchemaOption = None,
    model: ModelOption = None,
    output: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Fit the confidences, and write a checkpoint here.")
    ] = None,
) -> None:
    """Show how accuracy rises with the threshold on confidence. With --output, calibrate the model."""
    services = read_schema(schema_file_for(dialogues, schema))
    labelled = read_dialogues(dialogues, services)
    if output:
        require_new_folder(output, "--output")

    from ..processing.stream.calibration import Calibration
    from ..training.calibration import Observation, calibration_error, fit, observe, with_calibration

    tracker = load_quietly(model)
    observations = observe(with_calibration(tracker, Calibration()) if output else tracker, labelled, services)
    if not observations:
        raise InputError(f"{dialogues}: the model set no value in these dialogues.")
    if output:
        fitted = fit(observations)
        with_calibration(tracker, fitted).save_pretrained(output, tracker.model.fits_float16)
        console.print(
            f"Wrote {printable(output)}. Before fitting, the error was {calibration_error(observations):.3f}."
        )
        console.print("These figures are of the dialogues that it was fitted to. Measure on others as well.")
        observations = [Observation(fitted.confidence(confidence), is_right) for confidence, is_right in observations]
    console.print(f"Expected calibration error: {calibration_error(observations):.3f}, of {len(observations):,} values")
    table = figures_table("threshold", "values kept", "right among them")
    for threshold in _THRESHOLDS:
        if kept := [is_right for confidence, is_right in observations if confidence >= threshold]:
            table.add_row(str(threshold), f"{len(kept) / len(observations):.1%}", f"{mean(kept):.1%}")
    console.print(table)
