"""Remarks and off-topic questions that answer nothing, whatever was asked. A language model wrote them."""

from functools import cache
from pathlib import Path
from random import Random


@cache
def _asides() -> list[str]:
    return Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()


def draw_aside(rng: Random) -> str:
    return rng.choice(_asides())
