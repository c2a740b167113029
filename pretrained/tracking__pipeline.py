"""The transformers pipeline for the task "dialogue-state-tracking"."""

import os
from typing import Any

from transformers import Pipeline

from .processing__processor import parse_conversation
from .tracking__trackers import engine_for


class TrackingPipeline(Pipeline):
    """Takes one conversation, or a list of them, and gives one state dict per user turn.

    >>> track({"schema": schema, "turns": [{"role": "user", "content": "a large one"}]})
    [{'Pizza': {'active_intent': 'OrderPizza', 'requested_slots': [], 'slot_values': {'size': 'large'}}}]
    """

    _load_processor: Any = True
    _load_tokenizer: Any = False
    _load_image_processor: Any = False
    _load_feature_extractor: Any = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._engine = engine_for(self.model, self.processor)

    def _sanitize_parameters(self, **pipeline_parameters: Any) -> tuple[dict[str, Any], ...]:
        return {}, {}, {}

    def preprocess(self, input_: Any, **preprocess_parameters: Any) -> dict[str, Any]:
        schema, turns = parse_conversation(input_)
        return {"session": self._engine.start(schema), "turns": turns}

    def _forward(self, input_tensors: dict[str, Any], **forward_parameters: Any) -> Any:
        return {"states": input_tensors["session"].advance(input_tensors["turns"])}

    def postprocess(self, model_outputs: Any, **postprocess_parameters: Any) -> list[dict[str, Any]]:
        return [state.to_dict() for state in model_outputs["states"]]

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """The stock method leaves the processor out."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)  # type: ignore[union-attr]
