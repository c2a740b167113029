"""Builds each planned batch: varies the schema, adds unrelated services and packs the tensors."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from torch.utils.data import Dataset

from ..corpora.rewording import reword
from ..processing.packer import Alignment, Packer
from ..processing.schema import Schema, Service
from .sampling import PlannedBatch, Source


class Batches(Dataset[tuple[dict[str, Any], Alignment]]):
    """Indexed by `PlannedBatch`, whose seed fixes every random choice, whichever process does the packing."""

    def __init__(self, sources: Sequence[Source], packer: Packer) -> None:
        self._sources = sources
        self._packer = packer

    def __getitem__(self, index: PlannedBatch) -> tuple[dict[str, Any], Alignment]:
        source, rng = self._sources[index.source], Random(index.seed)
        schema = source.corpus.schema
        distractors = _unrelated(schema, index.services, source.settings.distractors, rng)
        pairs = {name: (schema[name], _wording(source, name, rng)) for name in (*index.services, *distractors)}
        dialogues = [reword(source.corpus.dialogues[at], pairs) for at in index.dialogues]
        services = tuple(_simplified(service, source.settings.simplify, rng) for _, service in pairs.values())
        if share := source.settings.drop_slots:
            services = tuple(_with_fewer_slots(service, share, rng) for service in services)
        return self._packer.pack_labelled(Schema(services), dialogues, distractors, rng)


def _unrelated(schema: Schema, services: Sequence[str], count: int, rng: Random) -> list[str]:
    # Hotels_2 could serve a dialogue about Hotels_1, so it would be no fair wrong answer.
    domains = {name.split("_")[0] for name in services}
    others = [name for name in schema.names if name.split("_")[0] not in domains]
    return rng.sample(others, min(count, len(others)))


def _wording(source: Source, name: str, rng: Random) -> Service:
    corpus = source.corpus
    if not corpus.rewordings or rng.random() >= source.settings.reword:
        return corpus.schema[name]
    return replace(rng.choice(corpus.rewordings).services[corpus.schema.names.index(name)], name=name)


def _simplified(service: Service, share: float, rng: Random) -> Service:
    """Leaves out what users leave out of their schemas: the descriptions, the intents, or the intents' kind."""
    if rng.random() < share:
        slots = tuple(replace(slot, description="") for slot in service.slots)
        intents = tuple(replace(intent, description="") for intent in service.intents)
        service = Service(service.name, "", slots, intents)
    if rng.random() < share and service.slots:
        return replace(service, intents=())
    if rng.random() < share:
        return replace(service, intents=tuple(replace(intent, is_transactional=False) for intent in service.intents))
    return service


def _with_fewer_slots(service: Service, share: float, rng: Random) -> Service:
    """The dialogue then holds values that belong in no slot, as users' conversations do."""
    kept = {slot.name for slot in service.slots if rng.random() >= share}
    if kept.isdisjoint(service.fillable_slots):
        return service
    intents = tuple(
        replace(
            intent,
            required_slots=tuple(name for name in intent.required_slots if name in kept),
            optional_slots=tuple(name for name in intent.optional_slots if name in kept),
        )
        for intent in service.intents
    )
    return replace(service, slots=tuple(slot for slot in service.slots if slot.name in kept), intents=intents)
