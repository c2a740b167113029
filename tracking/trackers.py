"""The table of trackers. Nothing above this folder branches on a tracker's type."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..modeling_dast.base import TrackerModel
from ..modeling_dast.da_dst import DADST
from ..modeling_dast.sm_dst import SMDST
from ..modeling_dast.stream_dst import StreamDST
from .session import Engine
from .stream import StreamEngine
from .turnwise import DADSTEngine, SMDSTEngine


class TrackerKind(NamedTuple):
    model: type[TrackerModel]
    engine: Callable[[Any, Any], Engine]


TRACKERS = {
    "da-dst": TrackerKind(DADST, DADSTEngine),
    "sm-dst": TrackerKind(SMDST, SMDSTEngine),
    "stream-dst": TrackerKind(StreamDST, StreamEngine),
}


def engine_for(model: Any, processor: Any) -> Engine:
    return TRACKERS[model.config.model_type].engine(model, processor)
