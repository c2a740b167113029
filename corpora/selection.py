"""Takes the part of a corpus that an experiment trains or scores on."""

from collections.abc import Collection
from dataclasses import replace
from random import Random

from ..processing.dialogue import Dialogue
from ..processing.errors import InputError, suggestion
from ..processing.schema import Schema
from .corpus import Corpus, with_some_state
from .settings import CorpusSettings, Denominator


def select(corpus: Corpus, settings: CorpusSettings, seed: int) -> Corpus:
    place = settings.path or settings.corpus
    domains = sorted({_domain_of(name) for name in corpus.schema.names})
    for domain in (settings.hold_out, settings.domain):
        if domain is not None and domain not in domains:
            hint = suggestion(domain, domains) or f" It has: {', '.join(domains)}."
            raise InputError(f'{place}: the corpus has no domain "{domain}".{hint}')
    if settings.single_domain:
        single = [dialogue for dialogue in corpus.dialogues if len(_domains(dialogue)) == 1]
        corpus = replace(corpus, credit=f"{corpus.credit}, single-domain dialogues", dialogues=single)
    if settings.hold_out is not None:
        corpus = _hold_out(corpus, settings.hold_out, settings.hold_out_share, seed)
    if settings.domain is not None:
        corpus = _one_domain(corpus, settings.domain, settings.denominator)
    total = len(corpus.dialogues)
    if not total or not corpus.schema.services:
        raise InputError(f"{place}: the selection leaves no dialogues.")
    count = min(settings.dialogues or total, total)
    # Corpora are sorted by service, so a sample is spread evenly over the whole.
    return replace(corpus, dialogues=[corpus.dialogues[number * total // count] for number in range(count)])


def _hold_out(corpus: Corpus, domain: str, share: float, seed: int) -> Corpus:
    """Whole dialogues go: with only their labels removed, they would teach a model to ignore the domain."""
    involved = sorted(d.dialogue_id for d in corpus.dialogues if domain in _domains(d))
    count = max(1, round(share * len(involved))) if share and involved else 0
    Random(seed).shuffle(involved)
    dropped = set(involved[count:])
    corpus = replace(
        corpus,
        credit=f"{corpus.credit}, {domain} held out" + (f" but for {count} of its dialogues" if count else ""),
        dialogues=[dialogue for dialogue in corpus.dialogues if dialogue.dialogue_id not in dropped],
    )
    # Left in the schema, an unseen domain would still be trained on, as a distractor.
    others = [name for name in corpus.schema.names if _domain_of(name) != domain]
    return corpus if count else _with_services(corpus, others)


def _one_domain(corpus: Corpus, domain: str, denominator: Denominator) -> Corpus:
    names = tuple(name for name in corpus.schema.names if _domain_of(name) == domain)

    def narrowed(dialogue: Dialogue) -> Dialogue:
        turns = tuple(
            replace(turn, frames=tuple(frame for frame in turn.frames if frame.service in names))
            for turn in dialogue.turns
        )
        services = tuple(name for name in _services(dialogue) if name in names)
        return with_some_state(Dialogue(dialogue.dialogue_id, services or names, turns))

    dialogues = [narrowed(d) for d in corpus.dialogues if denominator == "all" or domain in _domains(d)]
    over = "every dialogue" if denominator == "all" else "the dialogues that involve it"
    credit = f"{corpus.credit}, {domain} only, over {over}"
    return _with_services(replace(corpus, credit=credit, dialogues=dialogues), names)


def _with_services(corpus: Corpus, names: Collection[str]) -> Corpus:
    positions = [at for at, name in enumerate(corpus.schema.names) if name in names]
    schema, *rewordings = (
        Schema(tuple(wording.services[at] for at in positions)) for wording in (corpus.schema, *corpus.rewordings)
    )
    known = {name: values for name, values in corpus.known_values.items() if name in names}
    return replace(corpus, schema=schema, rewordings=tuple(rewordings), known_values=known)


def _services(dialogue: Dialogue) -> list[str]:
    framed = (frame.service for turn in dialogue.turns for frame in turn.frames)
    return list(dict.fromkeys((*dialogue.services, *framed)))


def _domains(dialogue: Dialogue) -> set[str]:
    return {_domain_of(name) for name in _services(dialogue)}


def _domain_of(service: str) -> str:
    return service.partition("_")[0]
