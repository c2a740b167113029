"""Corpora of simulated dialogues, over the bundled service bank or over a user's schema."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from random import Random

from ..processing.dialogue import Dialogue
from ..processing.schema import Schema
from .corpus import Corpus
from .simulator.bank import BankService, read_service_bank
from .simulator.carrying import carried_kinds
from .simulator.dialogues import simulate
from .simulator.improvised import improvise
from .simulator.interruptions import interrupted
from .simulator.performance import perform, perform_joint
from .simulator.scripts import services_of

_CREDIT = "dast's simulated dialogues over its model-written service bank, model-labelled, Apache-2.0"
_TWO_SERVICE_SHARE = 0.32
# Only dialogues assembled from phrases go back to their first service.
_TWO_SCRIPT_SHARE = 0.7
_INTERRUPTED_SHARE = 0.33
# A batch shares its services, so dialogues are made in runs of at least this many.
_RUN_LENGTH = 4
_PAIRS_DRAWN = 5

_bundled_bank = cache(read_service_bank)


def simulated_corpus(count: int, seed: str, bank_files: Sequence[str] = ()) -> Corpus:
    bank, rng = read_service_bank(names=bank_files) if bank_files else _bundled_bank(), Random(seed)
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
    return (write(rng, f"simulated_{number}") for number, write in enumerate(islice(_writers(bank, rng), count)))


def _writers(bank: Sequence[BankService], rng: Random) -> Iterator[Callable[[Random, str], Dialogue]]:
    """One for each dialogue. A round plays every script once as it stands, and draws others to join at random."""
    by_name = {entry.service.name: entry for entry in bank}
    while True:
        for entry in rng.sample(bank, len(bank)):
            yield from (partial(perform, [entry], scripts=[script]) for script in entry.scripts)
            yield from [partial(simulate, [entry])] * max(_RUN_LENGTH - len(entry.scripts), 1)
            for script in entry.joint_scripts:
                yield partial(perform_joint, [by_name[name] for name in services_of(script)], script=script)
            if len(bank) > 1 and rng.random() < _TWO_SERVICE_SHARE:
                pair = _pair(bank, rng)
                for _ in range(_RUN_LENGTH):
                    scripted = all(each.scripts for each in pair) and rng.random() < _TWO_SCRIPT_SHARE
                    yield partial(perform if scripted else simulate, rng.sample(pair, 2))


def _pair(bank: Sequence[BankService], rng: Random) -> list[BankService]:
    """Two services, by preference two between which a value could be carried."""
    pairs = [rng.sample(bank, 2) for _ in range(_PAIRS_DRAWN)]
    return max(pairs, key=lambda pair: len(carried_kinds(pair[0]) & carried_kinds(pair[1])))
