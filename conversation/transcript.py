"""Reads the lines of a typed or pasted transcript."""

import re

_SPEAKER = re.compile(r"\s*(user|system|assistant)\s*:\s*", re.IGNORECASE)


def split_line(line: str) -> tuple[str, str]:
    """The speaker, "user" or "system", and the utterance. A line is the user's unless it names another speaker."""
    if prefix := _SPEAKER.match(line):
        return "user" if prefix[1].lower() == "user" else "system", line[prefix.end() :]
    return "user", line
