"""Joint goal accuracy and its companion measures, as a metric for `evaluate.load`."""

# The loader copies only the siblings that this file imports, so it has to name them all. It also takes a
# comment at the end of an import for a URL, which is why the exemption covers the whole file.
# ruff: noqa: F401

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import datasets
import evaluate

from .matching import fuzzy_match
from .pairing import pair_dialogues
from .protocols import judge_frames
from .reading import read_dialogues
from .scoring import score

_DESCRIPTION = """\
Scores dialogue state tracking: joint goal accuracy, average goal accuracy, slot accuracy, intent accuracy and
requested-slot F1, overall and by service, by domain, and for seen and unseen services.
"""

_INPUTS = """
Args:
    predictions: dialogues in SGD's format, with a predicted state in each user frame.
    references: the labelled dialogues, matched to the predictions by `dialogue_id`.
    protocol: "sgd" (the default: per frame, fuzzy and fractional) or "exact" (per turn, all or nothing).
    schema: one service or a list, in SGD's format. Without it every slot counts as free text.
    seen_services: the names of the services seen in training.
Returns:
    `protocol`, `matcher`, `dialogues`, `count`, `joint_goal_accuracy`, `average_goal_accuracy`,
    `slot_accuracy`, `intent_accuracy`, `requested_slots_f1`, `by_service`, `by_domain`, `by_slot`, `by_tag`,
    `seen`, `unseen`, `notes` and, under "exact", `schema_slot_accuracy`. A measure that is undefined, or a group that
    is empty, has no key.
Raises:
    ValueError: the input is malformed, or the predictions do not line up with the references.
"""


class JointGoalAccuracy(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation="",
            inputs_description=_INPUTS,
            license="Apache-2.0",
            features=datasets.Features(
                {"predictions": datasets.Value("string"), "references": datasets.Value("string")}
            ),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add two lists of dialogues. A prediction and its reference may come in different batches."""
        # One row of JSON for the whole batch: Arrow would pad the states' keys, and would reject lists of
        # unequal length before the scorer could say which dialogue is missing.
        super().add_batch(
            predictions=[_encode(predictions, "predictions")], references=[_encode(references, "references")]
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one predicted dialogue and one reference dialogue."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(
        self,
        predictions: Iterable[str],
        references: Iterable[str],
        protocol: str = "sgd",
        schema: Sequence[Mapping[str, Any]] | Mapping[str, Any] | None = None,
        seen_services: Iterable[str] | None = None,
    ) -> dict[str, Any]:
        return score(
            _decode(references),
            _decode(predictions),
            protocol=protocol,
            schema=schema,
            seen_services=seen_services,
        )


def _encode(dialogues: object, source: str) -> str:
    read_dialogues(dialogues, source)
    # After that check, whatever JSON cannot hold is under a key that is not scored.
    return json.dumps(dialogues, skipkeys=True, default=lambda _: None)


def _decode(batches: Iterable[str]) -> list[dict[str, Any]]:
    return [dialogue for batch in batches for dialogue in json.loads(batch)]
