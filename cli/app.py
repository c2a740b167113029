"""Assembles the commands. Each imports torch only if it runs a model, so that the others start at once."""

import sys
import warnings

import typer

from ..processing.errors import InputError
from .adapt import adapt
from .calibrate import calibrate
from .chat import chat
from .check import check
from .compare import compare
from .convert import convert
from .demo import demo
from .export import export
from .predict import predict
from .push import push
from .score import score
from .terminal import printable, warn

app = typer.Typer(
    help="Schema-guided dialogue state tracking.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (chat, demo, check, predict, score, compare, convert, adapt, calibrate, export, push):
    app.command()(command)


def main() -> None:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(message)
            app()
    except InputError as error:
        sys.exit(f"error: {printable(str(error))}")
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}")
