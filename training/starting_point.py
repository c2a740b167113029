"""Builds the tracker that a run starts from."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from huggingface_hub.errors import StrictDataclassError
from transformers import AutoTokenizer

from ..configuration.base import CHECKPOINT_FORMAT
from ..conversation.tracker import Tracker, load
from ..corpora.corpus import Corpus
from ..processing.errors import InputError, suggestion
from ..processing.processor import DastProcessor
from ..tracking.trackers import TRACKERS
from .recipe import ModelSettings


def starting_tracker(settings: ModelSettings, source: str) -> Tracker:
    """A checkpoint, where one is named, comes with its own settings, and only the two `_changes` alter them."""
    if settings.checkpoint:
        tracker = load(None if settings.checkpoint == "bundled" else settings.checkpoint)
    else:
        tracker = _untrained(settings, source)
    if settings.config_changes:
        tracker = reconfigured(tracker, settings.config_changes, f"{source}: model: config_changes")
    try:
        return with_settings(tracker, settings.processor_changes)
    except (ValueError, TypeError) as error:
        raise InputError(f"{source}: model: processor_changes: {error}") from error


def _untrained(settings: ModelSettings, source: str) -> Tracker:
    if settings.type not in TRACKERS:
        raise InputError(f'{source}: model: "type" should be one of {", ".join(TRACKERS)}, but is "{settings.type}".')
    model_class, encoder = TRACKERS[settings.type].model, str(settings.encoder)
    _require_config_keys(model_class, settings.config, f"{source}: model: config")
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


def reconfigured(tracker: Tracker, changes: dict[str, Any], place: str) -> Tracker:
    """Parts that the changes add start untrained."""
    model_class = type(tracker.model)
    _require_config_keys(model_class, changes, place)
    settings = tracker.model.config.to_dict() | {"format_version": CHECKPOINT_FORMAT} | changes
    try:
        model = model_class(model_class.config_class(**settings))
        model.load_state_dict(tracker.model.state_dict(), strict=False)
    except (ValueError, RuntimeError, StrictDataclassError) as error:
        raise InputError(f"{place}: {' '.join(str(error).split())}") from error
    return with_settings(Tracker(model, tracker.processor), model.config.packer_settings())


def _require_config_keys(model_class: Any, settings: dict[str, Any], place: str) -> None:
    known = [field.name for field in fields(model_class.config_class)]
    for key in settings:
        if key not in known:
            raise InputError(f'{place}: unknown key "{key}".{suggestion(key, known)}')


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
