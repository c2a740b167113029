"""Prints users' text as text: neither rich's markup nor a terminal's escape codes take effect."""

import re

from rich.console import Console

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
notices = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)


def warn(message: object) -> None:
    notices.print(f"warning: {printable(str(message))}", style="yellow")
