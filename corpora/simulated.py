"""A corpus of simulated dialogues over the bundled service bank."""

from random import Random

from ..processing.schema import Schema
from .corpus import Corpus
from .simulator.bank import read_service_bank
from .simulator.dialogues import simulate

_CREDIT = "dast's simulated dialogues over its model-written service bank, model-labelled, Apache-2.0"
_TWO_SERVICE_SHARE = 0.2
# A batch shares its services, so dialogues are made in runs.
_RUN_LENGTH = 4


def simulated_corpus(count: int, seed: str) -> Corpus:
    bank, rng = read_service_bank(), Random(seed)
    dialogues = []
    for number in range(count):
        if number % _RUN_LENGTH == 0:
            services = rng.sample(bank, 2 if rng.random() < _TWO_SERVICE_SHARE else 1)
        dialogues.append(simulate(rng.sample(services, len(services)), rng, f"simulated_{number}"))
    return Corpus(_CREDIT, Schema(tuple(entry.service for entry in bank)), dialogues)
