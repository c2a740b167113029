"""dast export: writes a checkpoint that ONNX Runtime can run."""

from typing import Annotated

import typer

from ..conversation.extras import require_extra
from .model import ModelOption, load_quietly
from .terminal import notices, printable


def export(
    folder: Annotated[str, typer.Argument(help="Where to write the checkpoint, with model.onnx in it.")],
    model: ModelOption = None,
    int8: Annotated[bool, typer.Option(help="Store the encoder's layers as 8-bit integers, which is faster.")] = True,
) -> None:
    """Export a StreamDST model to ONNX."""
    require_extra("onnx", "exporting", "onnx", "onnxruntime", "onnxscript")
    from ..publishing import onnx_export

    onnx_export.export(load_quietly(model), folder, int8)
    notices.print(f'Wrote {printable(folder)}. Run it with --backend onnx, or dast.load(FOLDER, backend="onnx").')
