"""Compares a user's words with each service's by runs of letters, which survive the typos that wreck word pieces."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from ..schema import Intent, Service, Slot
from ..tensors import padded
from ..wordpieces import in_words

_RUN_LENGTH = 4
_WORD = re.compile(r"[^\W\d_]{3,}")


def runs_in(text: str) -> Counter[int]:
    """A hash of each run of letters, where a word's two ends count as letters."""
    words = (f" {word} " for word in _WORD.findall(text.casefold()))
    runs = (word[at : at + _RUN_LENGTH] for word in words for at in range(len(word) - _RUN_LENGTH + 1))
    return Counter(zlib.crc32(run.encode()) for run in runs)


def pack_service_runs(services: Sequence[Service], weight: float) -> dict[str, Tensor]:
    """Every service's runs. One tells more if the service repeats it, and less if others share it."""
    counts = [runs_in(_all_words(service)) for service in services]
    sharers, total = Counter(run for count in counts for run in count), len(services) + 1
    entries = [
        (run, row, weight * math.log1p(uses) * math.log(total / sharers[run], total) / len(count) ** 0.25)
        for row, count in enumerate(counts)
        for run, uses in count.items()
    ]
    return {
        "runs": torch.tensor([run for run, _, _ in entries], dtype=torch.long),
        "run_services": torch.tensor([row for _, row, _ in entries], dtype=torch.long),
        "run_weights": torch.tensor([weight for _, _, weight in entries], dtype=torch.float),
    }


def pack_user_runs(texts: Sequence[Sequence[str]]) -> Tensor:
    """(dialogues, steps, runs): each step's distinct runs, in rising order after a padding of -1."""
    steps = max(map(len, texts))
    rows = [list(runs_in(text)) for dialogue in texts for text in (*dialogue, *[""] * (steps - len(dialogue)))]
    return padded([[-1, *row] for row in rows], -1).sort().values.unflatten(0, (len(texts), steps))


def _all_words(service: Service) -> str:
    described: list[Service | Intent | Slot] = [service, *service.intents, *service.slots]
    options = (option for slot in service.slots if not slot.is_boolean for option in slot.options)
    return " ".join([*(f"{in_words(each.name)} {each.description}" for each in described), *options])
