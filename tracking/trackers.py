"""The table of trackers. Nothing above this folder branches on a tracker's type."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..modeling_dast.base import TrackerModel
from ..modeling_dast.stream_dst import StreamDST
from .session import Engine
from .stream import StreamEngine


class TrackerKind(NamedTuple):
    model: type[TrackerModel]
    engine: Callable[[Any, Any], Engine]


TRACKERS = {"stream-dst": TrackerKind(StreamDST, StreamEngine)}


def engine_for(model: Any, processor: Any) -> Engine:
    return TRACKERS[model.config.model_type].engine(model, processor)
