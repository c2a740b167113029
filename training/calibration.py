"""Measures how far confidences can be trusted, and fits them to labelled dialogues."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ..conversation.tracker import Tracker
from ..evaluate_metric.matching import exact_match
from ..processing.dialogue import Dialogue
from ..processing.errors import InputError
from ..processing.schema import Schema
from ..processing.state import State
from ..processing.stream.calibration import Calibration, log_odds
from ..tracking.prediction import track_dialogue
from .starting_point import with_settings

MIN_VALUES = 50
_BINS = 10


class Observation(NamedTuple):
    confidence: float
    is_right: bool


def observe(tracker: Tracker, dialogues: Iterable[Dialogue], schema: Schema) -> list[Observation]:
    """Each value at the turn that sets it, with gold services. It is right if it matches a label exactly."""
    observations = []
    for dialogue in dialogues:
        before = State.empty(schema)
        said = [turn for turn in dialogue.turns if turn.speaker == "USER"]
        for turn, state in zip(said, track_dialogue(tracker.engine, dialogue, schema, "gold"), strict=True):
            for service, labels in ((frame.service, frame.state) for frame in turn.frames if frame.state):
                for slot, value in state[service].values.items():
                    if value.text != before[service].slot_values.get(slot):
                        is_right = any(exact_match(text, value.text) for text in labels.slot_values.get(slot, ()))
                        observations.append(Observation(value.confidence, is_right))
            before = state
    return observations


def calibration_error(observations: Sequence[Observation]) -> float:
    """The gap between confidence and accuracy, averaged over ten bins of equal width by their size."""
    confidence, is_right = np.array(observations, dtype=float).T
    gaps, _ = np.histogram(confidence, _BINS, (0, 1), weights=confidence - is_right)
    return float(np.abs(gaps).sum() / len(observations))


def fit(observations: Sequence[Observation]) -> Calibration:
    """Platt scaling of uncalibrated confidences."""
    if len(observations) < MIN_VALUES:
        raise InputError(f"the model set {len(observations)} value(s), and calibration needs {MIN_VALUES} or more.")
    odds = np.array([log_odds(confidence) for confidence, _ in observations])
    signs = np.array([1 if is_right else -1 for _, is_right in observations])

    def loss(line: np.ndarray) -> float:
        # The pull towards no change keeps the fit finite when every value is right.
        return np.logaddexp(0, -signs * (line[0] * odds + line[1])).sum() + np.square(line - Calibration()).sum() / 2

    slope, intercept = minimize(loss, Calibration(), bounds=[(0.01, None), (None, None)]).x
    return Calibration(round(float(slope), 4), round(float(intercept), 4))


def with_calibration(tracker: Tracker, calibration: Calibration) -> Tracker:
    if not tracker.engine.can_calibrate:
        raise InputError(f"only stream-dst can be calibrated, and this model is {tracker.model.config.model_type}.")
    return with_settings(tracker, {"calibration": list(calibration)})
