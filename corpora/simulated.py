"""A corpus of simulated dialogues over the bundled service bank."""

from random import Random

from ..processing.schema import Schema
from .corpus import Corpus
from .simulator.bank import read_service_bank
from .simulator.dialogues import simulate
from .simulator.performance import perform

_CREDIT = "dast's simulated dialogues over its model-written service bank, model-labelled, Apache-2.0"
_TWO_SERVICE_SHARE = 0.2
_SCRIPT_SHARE = 0.6
# A batch shares its services, so dialogues are made in runs.
_RUN_LENGTH = 4


def simulated_corpus(count: int, seed: str) -> Corpus:
    bank, rng = read_service_bank(), Random(seed)
    dialogues = []
    for number in range(count):
        if number % _RUN_LENGTH == 0:
            services = rng.sample(bank, 2 if rng.random() < _TWO_SERVICE_SHARE else 1)
        make = perform if all(entry.scripts for entry in services) and rng.random() < _SCRIPT_SHARE else simulate
        dialogues.append(make(rng.sample(services, len(services)), rng, f"simulated_{number}"))
    return Corpus(_CREDIT, Schema(tuple(entry.service for entry in bank)), dialogues)
