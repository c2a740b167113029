"""Tests whether two trackers differ in joint goal accuracy. The only file here that needs scipy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats

from .scoring import MATCHERS, ScoringError, joint_scores

CONFIDENCE = 0.95
RESAMPLES = 10_000
_NO_SCHEMA = "No schema was given, so every slot counts as free text."


def compare(
    references: Sequence[Mapping[str, Any]],
    a: Sequence[Mapping[str, Any]],
    b: Sequence[Mapping[str, Any]],
    *,
    protocol: str = "sgd",
    schema: Sequence[Mapping[str, Any]] | Mapping[str, Any] | None = None,
    seed: int = 0,
    reference_name: str = "references",
    names: tuple[str, str] = ("A", "B"),
) -> dict[str, Any]:
    """The difference is `a` minus `b`. Dialogues are the samples, as an error carries into later turns."""
    scores_a, scores_b = (
        [scores for scores in joint_scores(references, side, protocol, schema, reference_name, name) if scores]
        for side, name in zip((a, b), names, strict=True)
    )
    if len(scores_a) < 2:
        raise ScoringError(f"{reference_name}: a comparison needs at least 2 scored dialogues")
    counts = np.array([len(scores) for scores in scores_a])
    # Totals, not means: a long dialogue then weighs in the test as it does in joint goal accuracy.
    totals_a, totals_b = (np.array([sum(scores) for scores in side]) for side in (scores_a, scores_b))
    gains = totals_a - totals_b
    return {
        "protocol": protocol,
        "matcher": MATCHERS[protocol],
        "dialogues": len(counts),
        "count": int(counts.sum()),
        "a": float(totals_a.sum() / counts.sum()),
        "b": float(totals_b.sum() / counts.sum()),
        "difference": float(gains.sum() / counts.sum()),
        **_t_test(gains),
        "interval": _interval(gains, counts, seed),
        "confidence": CONFIDENCE,
        "resamples": RESAMPLES,
        "seed": seed,
        "notes": [_NO_SCHEMA] if schema is None and protocol == "sgd" else [],
    }


def _t_test(gains: np.ndarray) -> dict[str, float | None]:
    """The paired test, on the pairs' differences. It is undefined where they do not vary."""
    if np.allclose(gains, gains[0]):
        return {"t": None, "p_value": None}
    test = stats.ttest_1samp(gains, 0)
    return {"t": float(test.statistic), "p_value": float(test.pvalue)}


def _interval(gains: np.ndarray, counts: np.ndarray, seed: int) -> list[float]:
    bootstrap = stats.bootstrap(
        (gains, counts),
        lambda gained, counted, axis: gained.sum(axis) / counted.sum(axis),
        paired=True,
        n_resamples=RESAMPLES,
        batch=500,
        confidence_level=CONFIDENCE,
        method="percentile",
        rng=np.random.default_rng(seed),
    )
    return [float(end) for end in bootstrap.confidence_interval]
