"""Fine-tunes a tracker, in minutes, for one user's schema."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from accelerate import Accelerator

from ..conversation.tracker import Tracker, load
from ..corpora.corpus import Corpus
from ..corpora.example_values import ExampleValues, with_labelled_values
from ..corpora.simulated import improvised_corpus, simulated_corpus
from ..processing.dialogue import Dialogue
from ..processing.schema import Schema
from .loop import Trainer, build_accelerator
from .recipe import ModelSettings, Recipe, TrainingData, ValidationData
from .sampling import Source
from .starting_point import with_settings
from .validation import validate

_OWN_CREDIT = "the user's own labelled conversations"
_HELD_OUT_SHARE = 0.25
_MAX_HELD_OUT = 40
_SIMULATED = 600
_FEWEST_STEPS, _MOST_STEPS = 150, 400
_STEPS_PER_DIALOGUE = 10


class Adapted(NamedTuple):
    tracker: Tracker
    held_out: Corpus
    before: float
    after: float
    """Joint goal accuracy on `held_out`, of a model that was not trained on it: exact protocol, gold services."""


def adapt(
    tracker: Tracker,
    schema: Schema,
    dialogues: Sequence[Dialogue],
    examples: ExampleValues,
    steps: int | None,
    minutes: float,
    seed: int,
    refit: bool = False,
) -> Adapted:
    """With no `dialogues`, simulated ones are all that is trained on and scored.

    With `refit`, the model that was scored gives way to one trained in the same way on all the `dialogues`.
    """
    shuffled = Random(seed).sample(dialogues, len(dialogues))
    count = min(max(round(len(shuffled) * _HELD_OUT_SHARE), 1), _MAX_HELD_OUT)
    kept_aside, taught = shuffled[:count], shuffled[count:]
    refit = refit and bool(dialogues)
    run = _Run(tracker, schema, examples, steps or _steps_for(len(taught)), minutes / 2 if refit else minutes, seed)
    held_out = Corpus(_OWN_CREDIT, schema, kept_aside) if dialogues else run.simulated_validation()
    before = run.starting_score(held_out)
    adapted, scores = run.train(taught, held_out)
    if refit:
        adapted, _ = run.train(shuffled, held_out=None)
    return Adapted(adapted, held_out, before, scores["joint_goal_accuracy"])


@dataclass(frozen=True)
class _Run:
    start: Tracker
    schema: Schema
    examples: ExampleValues
    steps: int
    minutes: float
    seed: int

    def simulated_validation(self) -> Corpus:
        return improvised_corpus(self.schema, self.examples, _MAX_HELD_OUT, f"dev {self.seed}")

    def starting_score(self, held_out: Corpus) -> float:
        scores = validate(self.start.model, self.start.processor, held_out, _validation(held_out), Accelerator())
        return scores["joint_goal_accuracy"]

    def train(self, taught: Sequence[Dialogue], held_out: Corpus | None) -> tuple[Tracker, dict[str, float]]:
        """A trained copy of the starting model, and its scores on `held_out`."""
        tracker, sources = Tracker(deepcopy(self.start.model), self.start.processor), self._sources(taught)
        if taught and "empty_weight" in tracker.processor.settings:
            # It makes up for shyness on an unknown schema, which labelled conversations cure.
            tracker = with_settings(tracker, {"empty_weight": 1.0})
        with TemporaryDirectory() as folder:
            recipe = Recipe(
                model=ModelSettings(checkpoint=tracker.model.name_or_path),
                train=[source.settings for source in sources],
                validation=_validation(held_out) if held_out else None,
                output_dir=folder,
                steps=self.steps,
                minutes=self.minutes,
                seed=self.seed,
                learning_rate=1e-4,
                head_learning_rate=3e-4,
                start_share=0.4,
                warmup_steps=10,
                # Only at the end, so that the held-out dialogues choose nothing.
                validate_every=self.steps,
                save_every=self.steps,
                save_float16=tracker.model.fits_float16,
            )
            scores = Trainer(tracker, sources, held_out, recipe, build_accelerator(recipe)).train()
            return load(f"{folder}/best"), scores

    @cached_property
    def _other_services(self) -> Corpus:
        """Dialogues about them are meant to limit forgetting."""
        return simulated_corpus(_SIMULATED, f"train {self.seed}")

    def _sources(self, taught: Sequence[Dialogue]) -> list[Source]:
        examples, seed = with_labelled_values(self.examples, taught), f"train {self.seed}"
        mixture = [
            (improvised_corpus(self.schema, examples, _SIMULATED, seed), 0.2 if taught else 0.6),
            (self._other_services, 0.2 if taught else 0.4),
        ]
        if taught:
            mixture.append((Corpus(_OWN_CREDIT, self.schema, taught), 0.6))
        return [
            Source(
                corpus,
                TrainingData(
                    corpus="simulated", dialogues=len(corpus.dialogues), weight=weight, batch_turns=16, distractors=2
                ),
            )
            for corpus, weight in mixture
        ]


def _validation(held_out: Corpus) -> ValidationData:
    return ValidationData(corpus="simulated", dialogues=len(held_out.dialogues), protocol="exact")


def _steps_for(taught: int) -> int:
    """In a long run on a few dialogues, the model learns them by heart."""
    return min(max(_STEPS_PER_DIALOGUE * taught, _FEWEST_STEPS), _MOST_STEPS) if taught else _MOST_STEPS
