"""The options that choose a model, and its loading."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from ..conversation.tracker import Tracker

ModelOption = Annotated[
    str | None, typer.Option(help="A checkpoint's folder or Hub id.", show_default="the bundled model")
]
BackendOption = Annotated[
    Literal["torch", "onnx"], typer.Option(help="With onnx, the model is a folder that `dast export` wrote.")
]


def load_quietly(model: str | None, device: str = "cpu", backend: Literal["torch", "onnx"] = "torch") -> "Tracker":
    from transformers.utils import logging

    from ..conversation.tracker import load

    logging.disable_progress_bar()
    logging.set_verbosity_error()
    return load(model, device, backend=backend)
