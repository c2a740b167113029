"""Scores a model on everyday services, by kind of difficulty too.

python benchmarks/everyday_accuracy.py [FOLDER] [--model M] [--backend torch|onnx]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import dast
from dast.conversation.schema_files import read_schema
from dast.corpora.sgd import read_dialogues, read_unparsed
from dast.evaluate_metric.scoring import score
from dast.tracking.prediction import predict_dialogue

_IDLE_TAGS = {"small_talk", "out_of_scope"}


def values_by_turn(dialogue: dict[str, Any]) -> Iterator[tuple[dict[str, Any], bool]]:
    """Each user turn, and whether it changes a value."""
    known: dict[str, Any] = {}
    for turn in dialogue["turns"]:
        if turn["speaker"].upper() == "USER":
            values = {frame["service"]: frame["state"]["slot_values"] for frame in turn["frames"]}
            yield turn, any(slots != known.get(service, {}) for service, slots in values.items())
            known |= values


def idle_turn_changes(references: list[Any], predictions: list[Any]) -> list[bool]:
    """For each turn of small talk, or for no loaded service, that should change no value: whether it did."""
    return [
        was_changed
        for pair in zip(references, predictions, strict=True)
        for (turn, should_change), (_, was_changed) in zip(*map(values_by_turn, pair), strict=True)
        if not should_change and _IDLE_TAGS.intersection(turn.get("tags", ()))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).with_name("everyday") / "dev")
    parser.add_argument("--model", help="a checkpoint's folder or Hub id (default: the bundled model)")
    parser.add_argument("--backend", choices=("torch", "onnx"), default="torch")
    options = parser.parse_args()
    engine = dast.load(options.model, backend=options.backend).engine
    schema, references = read_schema(options.folder / "schema.json"), read_unparsed(options.folder)
    dialogues = read_dialogues(options.folder)
    gold = [predict_dialogue(engine, dialogue, schema, "gold").dialogue for dialogue in dialogues]
    auto = [predict_dialogue(engine, dialogue, schema, "auto").dialogue for dialogue in dialogues]
    results = {
        "gold services, `sgd`": score(references, gold, protocol="sgd", schema=schema.to_list()),
        "gold services, `exact`": score(references, gold, protocol="exact", schema=schema.to_list()),
        f"{len(schema.names)} services, `auto`, `exact`": score(
            references, auto, protocol="exact", schema=schema.to_list()
        ),
    }
    print("| inputs and protocol | joint goal | average goal | intent | requested F1 |\n|---|---|---|---|---|")
    measures = ("joint_goal_accuracy", "average_goal_accuracy", "intent_accuracy", "requested_slots_f1")
    for name, result in results.items():
        print(f"| {name} | {' | '.join(f'{result[measure]:.3f}' for measure in measures)} |")
    print("\n| tag | frames | joint goal, gold services, `sgd` |\n|---|---|---|")
    for tag, group in next(iter(results.values())).get("by_tag", {}).items():
        print(f"| {tag} | {group['count']} | {group['joint_goal_accuracy']:.3f} |")
    if changes := idle_turn_changes(references, auto):
        print(f"\nUnder `auto`, {sum(changes)} of {len(changes)} idle turns changed a value: {mean(changes):.1%}.")


if __name__ == "__main__":
    main()
