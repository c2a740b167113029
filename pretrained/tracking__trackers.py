"""The table of trackers. Nothing above this folder branches on a tracker's type."""

from typing import Any, NamedTuple

from .modeling_dast__base import TrackerModel
from .modeling_dast__da_dst import DADST
from .modeling_dast__sm_dst import SMDST
from .modeling_dast__stream_dst import StreamDST
from .tracking__session import CACHE_MEGABYTES, Engine
from .tracking__stream import StreamEngine
from .tracking__turnwise import DADSTEngine, SMDSTEngine


class TrackerKind(NamedTuple):
    model: type[TrackerModel]
    engine: type[Engine]
    exports_to_onnx: bool = False


TRACKERS = {
    "da-dst": TrackerKind(DADST, DADSTEngine),
    "sm-dst": TrackerKind(SMDST, SMDSTEngine),
    "stream-dst": TrackerKind(StreamDST, StreamEngine, exports_to_onnx=True),
}


def engine_for(model: Any, processor: Any, cache_megabytes: int = CACHE_MEGABYTES) -> Engine:
    return TRACKERS[model.config.model_type].engine(model, processor, cache_megabytes)
