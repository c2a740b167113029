"""One config class per tracker."""

from .stream_dst import StreamDSTConfig

__all__ = ["StreamDSTConfig"]
