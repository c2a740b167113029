"""Builds the tracker that a run starts from."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from huggingface_hub.errors import StrictDataclassError
from transformers import AutoTokenizer

from ..conversation.tracker import Tracker, load
from ..corpora.corpus import Corpus
from ..processing.errors import InputError, suggestion
from ..processing.processor import DastProcessor
from ..tracking.trackers import TRACKERS
from .recipe import ModelSettings


def starting_tracker(settings: ModelSettings, source: str) -> Tracker:
    """A checkpoint, where one is named, comes with its own settings, and only `processor_changes` alters them."""
    if settings.checkpoint:
        tracker = load(None if settings.checkpoint == "bundled" else settings.checkpoint)
    else:
        tracker = _untrained(settings, source)
    try:
        return with_settings(tracker, settings.processor_changes)
    except (ValueError, TypeError) as error:
        raise InputError(f"{source}: model: processor_changes: {error}") from error


def _untrained(settings: ModelSettings, source: str) -> Tracker:
    if settings.type not in TRACKERS:
        raise InputError(f'{source}: model: "type" should be one of {", ".join(TRACKERS)}, but is "{settings.type}".')
    model_class, encoder = TRACKERS[settings.type].model, str(settings.encoder)
    known = [field.name for field in fields(model_class.config_class)]
    for key in settings.config:
        if key not in known:
            raise InputError(f'{source}: model: config: unknown key "{key}".{suggestion(key, known)}')
    # A folder's path would mean nothing to a reader of the card.
    credit = {
        "encoder": Path(encoder).name if Path(encoder).is_dir() else encoder,
        "encoder_licence": settings.encoder_licence,
    }
    try:
        model = model_class.from_encoder(encoder, settings.dropout, provenance=credit, **settings.config)
        tokenizer = AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
        processor = DastProcessor(tokenizer, settings.type, settings.processor | model.config.packer_settings())
    except (OSError, ValueError, TypeError, StrictDataclassError) as error:
        raise InputError(f'{source}: model: cannot build on "{encoder}": {" ".join(str(error).split())}') from error
    return Tracker(model, processor)


def fitted_to(tracker: Tracker, corpora: Sequence[Corpus]) -> Tracker:
    """The tracker, with the settings that its processor takes from the training data."""
    dialogues = (dialogue for corpus in corpora for dialogue in corpus.dialogues)
    learnt = tracker.processor.packer.settings_from(dialogues, [corpus.known_values for corpus in corpora])
    return with_settings(tracker, learnt)


def with_settings(tracker: Tracker, changes: dict[str, Any]) -> Tracker:
    processor = tracker.processor
    return Tracker(
        tracker.model, DastProcessor(processor.tokenizer, processor.tracker_type, processor.settings | changes)
    )
