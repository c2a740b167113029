"""One config class per tracker."""

from .da_dst import DADSTConfig
from .sm_dst import SMDSTConfig
from .stream_dst import StreamDSTConfig

__all__ = ["DADSTConfig", "SMDSTConfig", "StreamDSTConfig"]
