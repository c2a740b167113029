"""One model per tracker. Importing any of them registers all with transformers' Auto classes."""

from .. import register
from .da_dst import DADST
from .sm_dst import SMDST
from .stream_dst import StreamDST

__all__ = ["DADST", "SMDST", "StreamDST"]

register()
