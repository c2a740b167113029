"""Fine-tunes a tracker, in minutes, for one user's schema."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..conversation.tracker import Tracker, load
from ..corpora.corpus import Corpus
from ..corpora.example_values import ExampleValues, with_labelled_values
from ..corpora.simulated import improvised_corpus, simulated_corpus
from ..processing.dialogue import Dialogue
from ..processing.schema import Schema
from .loop import Trainer, build_accelerator
from .recipe import ModelSettings, Recipe, TrainingData, ValidationData
from .sampling import Source
from .validation import validate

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
    """Joint goal accuracy on `held_out`: exact protocol, gold services."""


def adapt(
    tracker: Tracker,
    schema: Schema,
    dialogues: Sequence[Dialogue],
    examples: ExampleValues,
    steps: int | None,
    minutes: float,
    seed: int,
) -> Adapted:
    """With no `dialogues`, simulated ones are all that is trained on and scored."""
    shuffled = Random(seed).sample(dialogues, len(dialogues))
    count = min(max(round(len(shuffled) * _HELD_OUT_SHARE), 1), _MAX_HELD_OUT)
    kept_aside, taught = shuffled[:count], shuffled[count:]
    steps = steps or _steps_for(len(taught))
    examples = with_labelled_values(examples, taught)
    # Dialogues about other services are meant to limit forgetting.
    mixture = [
        (improvised_corpus(schema, examples, _SIMULATED, f"train {seed}"), 0.2 if taught else 0.6),
        (simulated_corpus(_SIMULATED, f"train {seed}"), 0.2 if taught else 0.4),
    ]
    if dialogues:
        held_out = Corpus("the user's own labelled conversations", schema, kept_aside)
        mixture.append((replace(held_out, dialogues=taught), 0.6))
    else:
        held_out = improvised_corpus(schema, examples, _MAX_HELD_OUT, f"dev {seed}")
    sources = [
        Source(
            corpus,
            TrainingData(
                corpus="simulated", dialogues=len(corpus.dialogues), weight=weight, batch_turns=16, distractors=2
            ),
        )
        for corpus, weight in mixture
    ]
    with TemporaryDirectory() as folder:
        recipe = Recipe(
            model=ModelSettings(checkpoint=tracker.model.name_or_path),
            train=[source.settings for source in sources],
            validation=ValidationData(corpus="simulated", dialogues=len(held_out.dialogues), protocol="exact"),
            output_dir=folder,
            steps=steps,
            minutes=minutes,
            seed=seed,
            learning_rate=1e-4,
            head_learning_rate=3e-4,
            start_share=0.4,
            warmup_steps=10,
            # Only at the end, so that the held-out dialogues choose nothing.
            validate_every=steps,
            save_every=steps,
            save_float16=tracker.model.fits_float16,
        )
        accelerator = build_accelerator(recipe)
        before = validate(tracker.model, tracker.processor, held_out, recipe.validation, accelerator)
        after = Trainer(tracker, sources, held_out, recipe, accelerator).train()
        return Adapted(load(f"{folder}/best"), held_out, before["joint_goal_accuracy"], after["joint_goal_accuracy"])


def _steps_for(taught: int) -> int:
    """In a long run on a few dialogues, the model learns them by heart."""
    return min(max(_STEPS_PER_DIALOGUE * taught, _FEWEST_STEPS), _MOST_STEPS) if taught else _MOST_STEPS
