import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from dast.evaluate_metric import scoring

evaluate = pytest.importorskip("evaluate")

FOLDER = Path(scoring.__file__).resolve().parent
SCHEMA = {"service_name": "Food_1", "slots": [{"name": "time"}, {"name": "city"}]}


def dialogue(identifier: str, **values: str | list[str]) -> dict[str, Any]:
    frames = [{"service": "Food_1", "state": {"active_intent": "Order", "slot_values": values}}]
    return {"dialogue_id": identifier, "turns": [{"speaker": "USER", "utterance": "Hi", "frames": frames}]}


REFERENCES = [dialogue("a", time=["6 pm"]), dialogue("b", city=["Zürich"])]
PREDICTIONS = [dialogue("b", city="zürich"), {**dialogue("a", time=["7 pm"]), "not_json": object()}]


@pytest.fixture
def metric(tmp_path: Path) -> Any:
    return evaluate.load(str(FOLDER / "joint_goal_accuracy.py"), cache_dir=str(tmp_path))


@pytest.mark.parametrize(("protocol", "joint"), [("sgd", 0.875), ("exact", 0.5)])
def test_compute_gives_the_scorers_result(metric: Any, protocol: str, joint: float) -> None:
    options: dict[str, Any] = {"protocol": protocol, "schema": SCHEMA, "seen_services": ["Food_1"]}
    result = metric.compute(predictions=PREDICTIONS, references=REFERENCES, **options)
    assert result["joint_goal_accuracy"] == joint
    assert result == scoring.score(REFERENCES, PREDICTIONS, **options)


def test_dialogues_are_paired_across_batches(metric: Any) -> None:
    metric.add_batch(predictions=PREDICTIONS[:1], references=REFERENCES[:1])
    metric.add(prediction=PREDICTIONS[1], reference=REFERENCES[1])
    assert metric.compute() == scoring.score(REFERENCES, PREDICTIONS)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        (PREDICTIONS[:1], 'predictions: dialogue "a": is missing'),
        ([], "predictions: there are no dialogues"),
        (None, "predictions: the top level should be a list"),
    ],
)
def test_errors_keep_the_scorers_message(metric: Any, predictions: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        metric.compute(predictions=predictions, references=REFERENCES)


def test_card_example_runs(monkeypatch: pytest.MonkeyPatch) -> None:
    (example,) = re.findall(r"```python\n(.*?)```", (FOLDER / "README.md").read_text("utf-8"), re.DOTALL)
    monkeypatch.chdir(FOLDER)
    exec(example, {})


def test_scorer_needs_only_the_standard_library() -> None:
    # -S hides every installed package, dast included.
    code = f"import sys; sys.path.append({str(FOLDER.parent)!r}); import evaluate_metric.scoring"
    subprocess.run([sys.executable, "-I", "-S", "-c", code], check=True)
