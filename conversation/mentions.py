"""Finds a value in a text."""

import re


def mention_pattern(*values: str) -> re.Pattern[str]:
    """Matches the longest of `values` as whole words, in any letter case."""
    choices = "|".join(map(re.escape, sorted(values, key=lambda value: (-len(value), value))))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


def nested(one: str, other: str) -> bool:
    """Whether either value lies within the other."""
    return bool(mention_pattern(one).search(other) or mention_pattern(other).search(one))
