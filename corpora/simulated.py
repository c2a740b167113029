"""Corpora of simulated dialogues, over the bundled service bank or over a user's schema."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from random import Random

from ..processing.dialogue import Dialogue
from ..processing.schema import Schema
from .corpus import Corpus
from .simulator.bank import BankService, read_service_bank
from .simulator.dialogues import simulate
from .simulator.improvised import improvise
from .simulator.interruptions import interrupted
from .simulator.performance import perform

_CREDIT = "dast's simulated dialogues over its model-written service bank, model-labelled, Apache-2.0"
_TWO_SERVICE_SHARE = 0.2
_SCRIPT_SHARE = 0.85
# Only simulated dialogues carry values from one service to the next.
_TWO_SCRIPT_SHARE = 0.45
_INTERRUPTED_SHARE = 0.15
# A batch shares its services, so dialogues are made in runs.
_RUN_LENGTH = 4

_bundled_bank = cache(read_service_bank)


def simulated_corpus(count: int, seed: str) -> Corpus:
    bank, rng = _bundled_bank(), Random(seed)
    dialogues = [
        interrupted(dialogue, bank, rng) if rng.random() < _INTERRUPTED_SHARE else dialogue
        for dialogue in _dialogues(bank, count, rng)
    ]
    return Corpus(_CREDIT, Schema(tuple(entry.service for entry in bank)), dialogues)


def improvised_corpus(
    schema: Schema, examples: Mapping[str, Mapping[str, Sequence[str]]], count: int, seed: str
) -> Corpus:
    """`examples` holds values by service and slot. Any may be absent."""
    bank = _bundled_bank()
    entries = [improvise(service, examples.get(service.name, {}), bank) for service in schema]
    credit = "dast's simulated dialogues over the user's schema, model-labelled"
    return Corpus(credit, schema, list(_dialogues(entries, count, Random(seed))))


def _dialogues(bank: Sequence[BankService], count: int, rng: Random) -> Iterator[Dialogue]:
    for number in range(count):
        if number % _RUN_LENGTH == 0:
            services = rng.sample(bank, 2 if rng.random() < _TWO_SERVICE_SHARE and len(bank) > 1 else 1)
        share = _SCRIPT_SHARE if len(services) == 1 else _TWO_SCRIPT_SHARE
        make = perform if all(entry.scripts for entry in services) and rng.random() < share else simulate
        yield make(rng.sample(services, len(services)), rng, f"simulated_{number}")
