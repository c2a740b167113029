"""Finds a value in a text."""

import re


def mention_pattern(*values: str) -> re.Pattern[str]:
    """Matches the longest of `values` as whole words, in any letter case."""
    choices = "|".join(map(re.escape, sorted(values, key=lambda value: (-len(value), value))))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)
