"""Scores a model on validation data, through the same path as `dast predict` and `dast score`."""

from typing import Any

from accelerate import Accelerator
from accelerate.utils import gather_object
from tqdm.auto import tqdm

from ..corpora.corpus import Corpus
from ..evaluate_metric.scoring import score
from ..tracking.prediction import predict_dialogue
from ..tracking.trackers import engine_for
from .recipe import ValidationData


def validate(
    model: Any, processor: Any, corpus: Corpus, settings: ValidationData, accelerator: Accelerator
) -> dict[str, float]:
    """Each process predicts its share of the dialogues, and all get the overall scores."""
    engine = engine_for(model, processor)
    share = corpus.dialogues[accelerator.process_index :: accelerator.num_processes]
    shown = tqdm(share, "validating", leave=False, disable=None if accelerator.is_main_process else True)
    predictions = [
        predict_dialogue(engine, d, corpus.schema, settings.services, settings.system_acts).dialogue for d in shown
    ]
    references = [dialogue.to_dict() for dialogue in corpus.dialogues]
    scores = score(references, gather_object(predictions), protocol=settings.protocol, schema=corpus.schema.to_list())
    return {name: value for name, value in scores.items() if isinstance(value, float)}
