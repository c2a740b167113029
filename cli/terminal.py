"""Prints users' text as text: neither rich's markup nor a terminal's escape codes take effect."""

import re

from rich import box
from rich.console import Console
from rich.table import Table

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
notices = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)


def warn(message: object) -> None:
    notices.print(f"warning: {printable(str(message))}", style="yellow")


def figures_table(first: str, *figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(first, overflow="fold")
    for header in figures:
        table.add_column(header, justify="right", no_wrap=True)
    return table
