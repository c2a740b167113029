"""The page of the metric's Space: paste references and predictions, and read their scores."""

import json
from pathlib import Path
from typing import Any
from uuid import uuid4

import evaluate
import gradio as gr

_SCRIPT = str(Path(__file__).resolve().with_name("joint_goal_accuracy.py"))
_MAX_CHARACTERS = 5_000_000


def _example(time: str) -> str:
    state = {"active_intent": "BookTable", "requested_slots": [], "slot_values": {"time": [time]}}
    turn = {"speaker": "USER", "utterance": "A table at 6 pm", "frames": [{"service": "Restaurant", "state": state}]}
    return json.dumps([{"dialogue_id": "1", "turns": [turn]}], indent=1)


def _parsed(text: str, name: str) -> Any:
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"{name}: this page takes at most {_MAX_CHARACTERS:,} characters.")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name}: not valid JSON: {error}.") from None


def scores(references: str, predictions: str, protocol: str) -> dict[str, Any]:
    # A metric holds what it was given, so visitors cannot share one.
    metric = evaluate.load(_SCRIPT, experiment_id=uuid4().hex)
    try:
        return metric.compute(
            references=_parsed(references or "", "references"),
            predictions=_parsed(predictions or "", "predictions"),
            protocol=protocol,
        )
    except ValueError as error:
        return {"error": str(error)}


if __name__ == "__main__":
    gr.Interface(
        scores,
        [
            gr.Code(_example("6 pm"), "json", label="References", max_lines=16),
            gr.Code(_example("7 pm"), "json", label="Predictions", max_lines=16),
            gr.Radio(["sgd", "exact"], value="sgd", label="Protocol"),
        ],
        gr.JSON(label="Scores"),
        title="Joint goal accuracy",
        description="Dialogues are in SGD's format. `sgd` gives partial credit to a near miss, and `exact` gives none.",
        flagging_mode="never",
        analytics_enabled=False,
        api_name="scores",
    ).launch()
