"""A model with its processor: loading, saving and starting conversations."""

import os
from pathlib import Path
from typing import Any

from huggingface_hub.errors import StrictDataclassError
from safetensors import SafetensorError
from transformers import AutoConfig

from .. import BUNDLED_MODEL
from ..processing.errors import InputError
from ..processing.processor import DastProcessor
from ..tracking.trackers import TRACKERS, engine_for
from .card import model_card
from .conversation import Conversation
from .files import FilePath, staged
from .schema_files import SchemaSource, read_schema


class Tracker:
    """Serves any number of conversations, over any schemas. Get one from `dast.load`."""

    def __init__(self, model: Any, processor: Any) -> None:
        self.model = model.eval()
        self.processor = processor
        self._engine = engine_for(model, processor)

    def start(self, schema: SchemaSource) -> Conversation:
        """`schema` is the path of a JSON or YAML file, one service as a dict, or a list of services."""
        return Conversation(self._engine.start(read_schema(schema)))

    def save_pretrained(self, folder: FilePath, float16: bool = False) -> None:
        """Writes the model, the processor, their code and a model card.

        `float16` halves the weights' file. They still load as float32.
        """
        if Path(folder).is_file():
            raise InputError(f"{folder}: this is a file, and a checkpoint is a folder.")
        weights = (
            {name: tensor.half() for name, tensor in self.model.state_dict().items()} if float16 else None
        )
        with staged(folder) as draft:
            self.model.save_pretrained(draft, state_dict=weights)
            self.processor.save_pretrained(draft)
            (draft / "README.md").write_text(model_card(self.model.config), encoding="utf-8")


def load(model: FilePath | None = None, device: str = "cpu") -> Tracker:
    """Loads the bundled model, or the checkpoint in a folder or at a Hub id. It runs none of a checkpoint's code."""
    name = os.fspath(BUNDLED_MODEL if model is None else model)
    if Path(name).exists() and not Path(name, "config.json").is_file():
        raise InputError(f"{name}: this is not a checkpoint, which is a folder with a config.json.")
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.model_type not in TRACKERS:
            raise ValueError(
                f'it is of type "{config.model_type}", and a tracker is one of: {", ".join(TRACKERS)}.'
            )
        loaded, report = TRACKERS[config.model_type].model.from_pretrained(
            name, config=config, output_loading_info=True
        )
        if missing := sorted(report["missing_keys"]):
            raise ValueError(f"its weights lack {missing[0]}.")
        processor = DastProcessor.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, RuntimeError, SafetensorError, StrictDataclassError) as error:
        what = (
            "cannot load the model"
            if Path(name).exists()
            else "no such folder, and not loadable from the Hub"
        )
        raise InputError(f"{name}: {what}: {' '.join(str(error).split())}") from error
    return Tracker(loaded.to(device), processor)  # type: ignore[arg-type]
