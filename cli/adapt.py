"""dast adapt: fine-tunes a model for a schema."""

from typing import Annotated

import typer

from ..conversation.extras import require_extra
from ..conversation.schema_files import read_schema
from ..corpora.example_values import read_example_values
from ..corpora.sgd import read_dialogues
from ..processing.errors import InputError
from .inputs import require_new_folder
from .model import ModelOption, load_quietly
from .terminal import console, printable, warn

DEFAULT_STEPS = None
DEFAULT_MINUTES = 7
_MIN_DIALOGUES = 4


def adapt(
    schema: Annotated[str, typer.Option(metavar="FILE", help="The services to adapt to.")],
    output: Annotated[str, typer.Option(metavar="FOLDER", help="Where to write the checkpoint.")],
    dialogues: Annotated[
        str | None, typer.Option(metavar="FILE", help="Labelled conversations. A quarter are held out for the score.")
    ] = None,
    examples: Annotated[
        str | None, typer.Option(metavar="FILE", help="YAML or JSON: by service and slot, a list of example values.")
    ] = None,
    model: ModelOption = None,
    steps: Annotated[
        int | None,
        typer.Option(min=1, help="Stop each run after this many steps. By default, 150 to 400, to suit the data."),
    ] = DEFAULT_STEPS,
    minutes: Annotated[
        float, typer.Option(min=0.1, help="Stop training after this long in all, if that is sooner.")
    ] = DEFAULT_MINUTES,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    refit: Annotated[
        bool, typer.Option(help="After scoring, train again on all the labelled conversations, and write that model.")
    ] = True,
) -> None:
    """Fine-tune a model for your schema, on simulated conversations and on any that you have labelled."""
    require_extra("train", "adapting", "accelerate")
    services = read_schema(schema)
    labelled = read_dialogues(dialogues, services) if dialogues else []
    if 0 < len(labelled) < _MIN_DIALOGUES:
        raise InputError(f"{dialogues}: it has {len(labelled)} conversation(s), and adapting needs {_MIN_DIALOGUES}.")
    values = read_example_values(examples, services) if examples else {}
    require_new_folder(output, "--output")

    from ..training import adaptation

    adapted = adaptation.adapt(load_quietly(model), services, labelled, values, steps, minutes, seed, refit)
    adapted.tracker.save_pretrained(output, adapted.tracker.model.fits_float16)
    console.print(
        f"Joint goal accuracy on {len(adapted.held_out.dialogues)} held-out "
        f"{'labelled' if labelled else 'simulated'} conversation(s), exact protocol, gold services: "
        f"{adapted.before:.3f} before, {adapted.after:.3f} after."
    )
    if not labelled:
        console.print("Simulated conversations resemble those trained on, so real ones will gain less.")
    elif refit:
        console.print(f"It was then trained again on all {len(labelled)}. --no-refit keeps the model that was scored.")
    if adapted.after < adapted.before:
        warn("the adapted model scored lower. Check the labels, or give more conversations.")
    console.print(f"Wrote {printable(output)}.")
