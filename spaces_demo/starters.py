"""The example schemas that the page offers, each with a first thing to say."""

from pathlib import Path
from typing import NamedTuple

from .. import EXAMPLE_SCHEMA


class Starter(NamedTuple):
    title: str
    schema_text: str
    opener: str


STARTERS = [
    Starter(title, Path(EXAMPLE_SCHEMA).with_name(file).read_text(encoding="utf-8"), opener)
    for title, file, opener in (
        ("Pizza", "pizza.yaml", "I'd like a large pizza with mushrooms, delivered at 7 pm"),
        ("Two services", "pet_care.yaml", "I need someone to walk my dog tomorrow. His name is Biscuit"),
        ("JSON Schema", "laundry.json", "Please collect 3 bags of laundry on Friday"),
        ("Tools", "parcel_tools.json", "What is the postage to Canada?"),
    )
]
