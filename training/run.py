"""Carries out a recipe."""

from pathlib import Path

from accelerate.utils import set_seed
from transformers.utils import logging

from .data import load_corpus
from .loop import Trainer, build_accelerator
from .recipe import Recipe
from .run_state import RunState
from .sampling import Source
from .starting_point import fitted_to, reconfigured, starting_tracker


def run(recipe: Recipe, source: str) -> None:
    """`source` names the recipe in error messages."""
    logging.disable_progress_bar()
    accelerator = build_accelerator(recipe)
    # A bad output folder is reported before the slow loading of data.
    Path(recipe.output_dir).mkdir(parents=True, exist_ok=True)
    state = RunState(recipe, accelerator)
    state.read_progress()
    set_seed(recipe.seed)
    tracker = starting_tracker(recipe.model, source)
    if getattr(tracker.model.config, "weigh_claims", False) and state.lacks_weights("heads.rivalry."):
        # The run began before its starting checkpoint, such as the bundled one, had these parts.
        tracker = reconfigured(tracker, {"weigh_claims": False}, source)
    validation = load_corpus(recipe.validation, recipe) if recipe.validation else None
    sources = [Source(load_corpus(settings, recipe), settings) for settings in recipe.train]
    tracker = fitted_to(tracker, [source.corpus for source in sources])
    trainer = Trainer(tracker, sources, validation, recipe, accelerator)
    best, progress = trainer.train(), trainer.progress
    accelerator.print(
        f"{progress.unaligned_changes:,} of the {progress.value_changes:,} changes of value in the training "
        "labels could not be aligned with the text."
    )
    outcome = "With no validation, the model is saved as it stood"
    if recipe.validation:
        outcome = f"Best joint goal accuracy ({recipe.validation.protocol} protocol): {best['joint_goal_accuracy']:.4f}"
    accelerator.print(f"{outcome} at step {best['step']}, in {Path(recipe.output_dir, 'best')}")
