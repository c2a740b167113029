"""Schema-guided dialogue state tracking.

>>> import dast
>>> chat = dast.load().start(dast.EXAMPLE_SCHEMA)
>>> chat.user("I'd like a large pizza")["Pizza"].slot_values
{'size': 'large'}
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .processing.errors import InputError
from .processing.state import Change, Evidence, ServiceState, State, Value

if TYPE_CHECKING:
    from .conversation.conversation import Conversation
    from .conversation.tracker import Tracker, load

__all__ = [
    "BUNDLED_MODEL",
    "EXAMPLE_SCHEMA",
    "METRIC_PATH",
    "Change",
    "Conversation",
    "Evidence",
    "InputError",
    "ServiceState",
    "State",
    "Tracker",
    "Value",
    "load",
    "register",
]

# Strings, because `evaluate.load` takes no Path.
BUNDLED_MODEL = str(Path(__file__).parent / "pretrained")
EXAMPLE_SCHEMA = str(Path(__file__).parent / "examples" / "pizza.yaml")
METRIC_PATH = str(Path(__file__).parent / "evaluate_metric" / "joint_goal_accuracy.py")

# These need torch, which takes seconds to import.
_LAZY = {"Conversation": "conversation", "Tracker": "tracker", "load": "tracker"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".conversation.{_LAZY[name]}", __name__), name)


def register() -> None:
    """Adds the trackers to transformers' Auto classes and to its pipelines."""
    from transformers import AutoConfig, AutoModel, AutoProcessor
    from transformers.pipelines import PIPELINE_REGISTRY

    from .processing.processor import DastProcessor
    from .remote_code import PIPELINE_TASK
    from .tracking.pipeline import TrackingPipeline
    from .tracking.trackers import TRACKERS

    for model_type, kind in TRACKERS.items():
        config = kind.model.config_class
        AutoConfig.register(model_type, config, exist_ok=True)
        AutoModel.register(config, kind.model, exist_ok=True)
        AutoProcessor.register(config, DastProcessor, exist_ok=True)
    if PIPELINE_TASK not in PIPELINE_REGISTRY.get_supported_tasks():
        PIPELINE_REGISTRY.register_pipeline(PIPELINE_TASK, TrackingPipeline, pt_model=AutoModel)
