"""Decides which dialogues form each batch. The endless plan depends only on the data and the seed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, cycle
from random import Random
from statistics import mean
from typing import NamedTuple

from ..corpora.corpus import Corpus
from ..processing.dialogue import Dialogue
from .recipe import TrainingData


class Source(NamedTuple):
    corpus: Corpus
    settings: TrainingData


class PlannedBatch(NamedTuple):
    source: int
    services: tuple[str, ...]
    dialogues: list[int]
    seed: int


def plan_batches(sources: Sequence[Source], seed: int) -> Iterator[PlannedBatch]:
    rng = Random(seed)
    plans = [
        (_plan_in_order if source.settings.in_order else _plan_source)(number, source, Random(rng.random()))
        for number, source in enumerate(sources)
    ]
    weights = [source.settings.weight for source in sources]
    while True:
        yield next(rng.choices(plans, weights)[0])


def _services_and_length(dialogue: Dialogue) -> tuple[tuple[str, ...], int]:
    said = [turn for turn in dialogue.turns if turn.speaker == "USER"]
    return tuple(sorted({frame.service for turn in said for frame in turn.frames})), len(said)


def _plan_in_order(number: int, source: Source, rng: Random) -> Iterator[PlannedBatch]:
    """No dialogue comes twice before all have come once, where drawing at random would by then have missed a third."""
    batches: list[tuple[tuple[str, ...], list[int]]] = []
    turns = 0
    for index, (services, length) in enumerate(map(_services_and_length, source.corpus.dialogues)):
        if not batches or services != batches[-1][0] or turns + length / 2 > source.settings.batch_turns:
            batches.append((services, []))
            turns = 0
        batches[-1][1].append(index)
        turns += length
    return (PlannedBatch(number, services, batch, rng.getrandbits(64)) for services, batch in cycle(batches))


def _plan_source(number: int, source: Source, rng: Random) -> Iterator[PlannedBatch]:
    """A batch's dialogues have the same services, so that each schema is encoded once."""
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    lengths = []
    for index, (services, length) in enumerate(map(_services_and_length, source.corpus.dialogues)):
        groups[services].append(index)
        lengths.append(length)

    counts = Counter(service for services, members in groups.items() for service in services * len(members))
    exponent = source.settings.balance - 1
    # Weighed by turns, because a group of long dialogues takes more batches to get through.
    weights = [
        sum(lengths[index] for index in members) * mean(counts[service] ** exponent for service in services)
        for services, members in groups.items()
    ]
    keys, cumulative = list(groups), list(accumulate(weights))
    unused: dict[tuple[str, ...], list[int]] = defaultdict(list)
    while True:
        services = rng.choices(keys, cum_weights=cumulative)[0]
        queue = unused[services] = unused[services] or rng.sample(groups[services], len(groups[services]))
        batch = [queue.pop()]
        # Stop at whichever total is nearer to the size asked for.
        while queue and sum(lengths[i] for i in batch) + lengths[queue[-1]] / 2 <= source.settings.batch_turns:
            batch.append(queue.pop())
        yield PlannedBatch(number, services, batch, rng.getrandbits(64))
