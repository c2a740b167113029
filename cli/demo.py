"""dast demo: serves the Space's page on this machine."""

from typing import Annotated

import typer

from ..conversation.extras import require_extra
from ..processing.errors import InputError
from .model import ModelOption, load_quietly
from .terminal import console

_LOOPBACK = "127.0.0.1"


def demo(
    model: ModelOption = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help=f"The port to listen on, at {_LOOPBACK}.")] = 7860,
) -> None:
    """Try schemas and conversations in a browser."""
    require_extra("demo", "the demo", "gradio")
    from ..spaces_demo.page import build_page, launch

    page = build_page(load_quietly(model), model)
    try:
        address = launch(page, _LOOPBACK, port)
    except OSError:
        raise InputError(
            f"cannot listen on port {port}: it is in use or reserved. Choose another with --port."
        ) from None
    console.print(f"The demo is at {address} until you press Ctrl+C.")
    page.block_thread()
