"""A model with its processor: loading, saving and starting conversations."""

import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from huggingface_hub.errors import StrictDataclassError
from safetensors import SafetensorError
from transformers import AutoConfig
from transformers.utils import cached_file

from .. import BUNDLED_MODEL
from ..processing.errors import InputError
from ..processing.processor import DastProcessor
from ..tracking.session import CACHE_MEGABYTES, Engine
from ..tracking.trackers import TRACKERS, engine_for
from .clock import reference_in_zone
from .conversation import Conversation
from .extras import require_extra
from .files import FilePath, read_json, staged
from .onnx_backend import GRAPH_FILE, OnnxEngine
from .review import Rules, Validator
from .saving import conversation_from_dict
from .schema_files import SchemaSource, read_schema


class Tracker:
    """Serves any number of conversations, over any schemas and on any threads. Get one from `dast.load`."""

    def __init__(self, model: Any, processor: Any, engine: Engine | None = None) -> None:
        self.model = model.eval()
        self.processor = processor
        self.engine = engine or engine_for(model, processor)

    def start(
        self,
        schema: SchemaSource,
        *,
        threshold: float = 0.0,
        validator: Validator | None = None,
        reference_time: datetime | None = None,
        timezone: str | None = None,
    ) -> Conversation:
        """
        Args:
            schema: The path of a JSON or YAML file, one service as a dict, or a list of services.
            threshold: A new value with less confidence than this is held back.
            validator: Called with a service's name, a slot's name and each new `Value`. Unless it returns
                true, the slot keeps its old value.
            reference_time: What "tomorrow" and "in two hours" are relative to. By default, now.
            timezone: A name such as "Europe/London". By default, that of `reference_time` or of this machine.
        """
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold should be from 0 to 1, but is {threshold}.")
        rules = Rules(read_schema(schema), threshold, reference_in_zone(reference_time, timezone), validator)
        return Conversation(self.engine, rules)

    def resume(self, saved: FilePath | Mapping[str, Any], *, validator: Validator | None = None) -> Conversation:
        """Goes on from the file that `Conversation.save` wrote, or from what `to_dict` gave."""
        data, source = (saved, "conversation") if isinstance(saved, Mapping) else (read_json(saved), str(saved))
        return Conversation(self.engine, *conversation_from_dict(data, source, validator))

    def save_pretrained(self, folder: FilePath, float16: bool = False) -> None:
        """Writes the model, the processor, their code and a model card.

        `float16` halves the weights' file. They still load as float32.
        """
        if Path(folder).is_file():
            raise InputError(f"{folder}: this is a file, and a checkpoint is a folder.")
        with staged(folder) as draft:
            self.model.save_checkpoint(draft, self.processor, float16)


def load(
    model: FilePath | None = None,
    device: str = "cpu",
    *,
    backend: Literal["torch", "onnx"] = "torch",
    cache_megabytes: int = CACHE_MEGABYTES,
) -> Tracker:
    """Loads the bundled model, or the checkpoint in a folder or at a Hub id. It runs none of a checkpoint's code.

    Args:
        backend: "onnx" runs the graph that `dast export` wrote, on the CPU.
        cache_megabytes: What all conversations' caches may take together. Past it, the longest idle lose theirs,
            and read their turns again when they next speak.
    """
    if backend not in ("torch", "onnx"):
        raise InputError(f'the backend should be "torch" or "onnx", but is "{backend}".')
    if backend == "onnx":
        require_extra("onnx", "the ONNX backend", "onnxruntime")
        if device != "cpu":
            raise InputError(f'the ONNX backend runs on the CPU, not on "{device}".')
    name = os.fspath(BUNDLED_MODEL if model is None else model)
    if Path(name).exists() and not Path(name, "config.json").is_file():
        raise InputError(f"{name}: this is not a checkpoint, which is a folder with a config.json.")
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.model_type not in TRACKERS:
            raise ValueError(f'it is of type "{config.model_type}", and a tracker is one of: {", ".join(TRACKERS)}.')
        model_class: Any = TRACKERS[config.model_type].model
        loaded, report = model_class.from_pretrained(name, config=config, output_loading_info=True)
        if missing := sorted(report["missing_keys"]):
            raise ValueError(f"its weights lack {missing[0]}.")
        # Without these, transformers would quietly build a processor with an empty vocabulary.
        for file in ("tokenizer.json", "processor_config.json"):
            if Path(name).exists() and not Path(name, file).is_file():
                raise ValueError(f"it has no {file}.")
        processor = DastProcessor.from_pretrained(name, trust_remote_code=False)
        if backend == "onnx":
            graph = cached_file(name, GRAPH_FILE, _raise_exceptions_for_missing_entries=False)
            if graph is None:
                raise ValueError(f"it has no {GRAPH_FILE}. Make a folder that has one with `dast export`.")
            return Tracker(loaded, processor, OnnxEngine(loaded, processor, graph, cache_megabytes))
    except (OSError, ValueError, RuntimeError, SafetensorError, StrictDataclassError) as error:
        what = "cannot load the model" if Path(name).exists() else "no such folder, and not loadable from the Hub"
        raise InputError(f"{name}: {what}: {' '.join(str(error).split())}") from error
    try:
        loaded = loaded.to(device)
    except (RuntimeError, AssertionError) as error:  # A build of torch without CUDA asserts.
        raise InputError(f'cannot use the device "{device}": {" ".join(str(error).split())}') from error
    return Tracker(loaded, processor, engine_for(loaded, processor, cache_megabytes))
