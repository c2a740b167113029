"""Writes a checkpoint's model card from the provenance in its config."""

from pathlib import Path
from typing import Any

from jinja2 import Template


def model_card(config: Any) -> str:
    text = Path(__file__).with_name("card.md.jinja").read_text(encoding="utf-8")
    template = Template(text, trim_blocks=True, keep_trailing_newline=True)
    return template.render(model_type=config.model_type, **(config.provenance or {}))
