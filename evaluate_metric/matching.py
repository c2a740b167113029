"""How close a predicted value is to a reference value, from 0 to 1."""

import re
from difflib import SequenceMatcher

# The official SGD scorer deletes these rather than folding them, so "café" reads as "caf".
_DROP_LATIN_1 = dict.fromkeys(range(128, 256))


def fuzzy_match(reference: str, prediction: str) -> float:
    """The official SGD similarity, as it is without Levenshtein installed. The arguments' order matters."""
    expected, predicted = _sorted_words(reference), _sorted_words(prediction)
    if expected == predicted:
        return 1.0
    return round(100 * SequenceMatcher(None, expected, predicted).ratio()) / 100


def exact_match(reference: str, prediction: str) -> float:
    """Equality, ignoring case and outer spaces."""
    return float(reference.strip().casefold() == prediction.strip().casefold())


def _sorted_words(text: str) -> str:
    words = re.sub(r"\W", " ", text.translate(_DROP_LATIN_1)).lower().split()
    return " ".join(sorted(words))
