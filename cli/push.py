"""dast push: publishes a checkpoint, the Space or the metric."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..conversation.files import staged
from ..processing.errors import InputError
from .inputs import require_new_folder
from .model import ModelOption, load_quietly
from .terminal import console, printable


def push(
    what: Annotated[Literal["checkpoint", "space", "metric"], typer.Argument(help="What to publish.")],
    repo_id: Annotated[str, typer.Argument(help="OWNER/NAME. The repository is made if it does not exist.")],
    model: ModelOption = None,
    private: Annotated[bool, typer.Option("--private", help="Make the repository private.")] = False,
    dry_run: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Write the files to this new folder, and upload nothing.")
    ] = None,
) -> None:
    """Upload a checkpoint, the demo or the metric to the Hugging Face Hub.

    The token comes from `hf auth login` or from HF_TOKEN.
    """
    if what == "metric" and model:
        raise InputError("--model is for a checkpoint or the Space. The metric has no model.")

    from ..modeling_dast.hub import check_repo_id, upload
    from ..publishing.repositories import write_checkpoint, write_metric, write_space

    def write(folder: Path) -> None:
        if what == "metric":
            write_metric(repo_id, folder)
        else:
            (write_space if what == "space" else write_checkpoint)(load_quietly(model), folder)

    if dry_run:
        check_repo_id(repo_id)
        require_new_folder(dry_run, "--dry-run")
        with staged(dry_run) as draft:
            write(draft)
        console.print(f"Wrote {printable(dry_run)}. Nothing was uploaded.")
    else:
        address = upload(write, repo_id, "model" if what == "checkpoint" else "space", private=private or None)
        console.print(f"Uploaded: {printable(address)}")
