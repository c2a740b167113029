"""The options that choose a model, and its loading."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..conversation.tracker import Tracker

ModelOption = Annotated[
    str | None, typer.Option(help="A checkpoint's folder or Hub id.", show_default="the bundled model")
]


def load_quietly(model: str | None) -> "Tracker":
    from transformers.utils import logging

    from ..conversation.tracker import load

    logging.disable_progress_bar()
    logging.set_verbosity_error()
    return load(model)
