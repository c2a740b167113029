"""One model per tracker. Importing any of them registers all with transformers' Auto classes."""

from .. import register
from .stream_dst import StreamDST

__all__ = ["StreamDST"]

register()
