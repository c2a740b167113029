"""Measures what `dast adapt` gains from 20 dialogues of an unseen SGD dev service, and what it loses on others.

python benchmarks/adaptation.py SGD_DEV_FOLDER SERVICE... [--model M] [--seed N] [--no-refit]
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import dast
from dast.cli.adapt import DEFAULT_MINUTES, DEFAULT_STEPS
from dast.conversation.schema_files import read_schema
from dast.corpora.sgd import read_dialogues
from dast.evaluate_metric.scoring import score
from dast.processing.dialogue import Dialogue
from dast.processing.schema import Schema
from dast.tracking.prediction import predict_dialogue
from dast.training.adaptation import adapt

GIVEN = 20
SCORED = 60


def joint_goal(tracker: dast.Tracker, dialogues: Sequence[Dialogue], schema: Schema) -> float:
    predictions = [predict_dialogue(tracker.engine, dialogue, schema, "gold").dialogue for dialogue in dialogues]
    references = [dialogue.to_dict() for dialogue in dialogues]
    return score(references, predictions, protocol="sgd", schema=schema.to_list())["joint_goal_accuracy"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("services", nargs="+")
    parser.add_argument("--model", help="a checkpoint's folder or Hub id (default: the bundled model)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--refit", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    schema, dialogues = read_schema(options.folder / "schema.json"), read_dialogues(options.folder)
    Random(0).shuffle(dialogues)
    print(
        "| service | dialogues scored | before | after | others, before | others, after | minutes |\n"
        + "|---" * 7
        + "|"
    )
    for name in options.services:
        own = [dialogue for dialogue in dialogues if dialogue.services == (name,)]
        scored = [own[GIVEN : GIVEN + SCORED], [d for d in dialogues if name not in d.services][:SCORED]]
        tracker = dast.load(options.model)
        before = [joint_goal(tracker, group, schema) for group in scored]
        started = time.monotonic()
        adapted = adapt(
            tracker,
            Schema((schema[name],)),
            own[:GIVEN],
            {},
            DEFAULT_STEPS,
            DEFAULT_MINUTES,
            options.seed,
            options.refit,
        ).tracker
        minutes = (time.monotonic() - started) / 60
        after = [joint_goal(adapted, group, schema) for group in scored]
        figures = " | ".join(f"{figure:.3f}" for pair in zip(before, after, strict=True) for figure in pair)
        print(f"| {name} | {len(scored[0])} | {figures} | {minutes:.1f} |", flush=True)


if __name__ == "__main__":
    main()
