"""What every tracker offers to the code above it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple, Self

from .processing__dialogue import Turn
from .processing__layout import ServiceLayout, layouts_of
from .processing__packer import Hints
from .processing__schema import Schema
from .processing__state import State
from .processing__tensors import to_device
from .processing__wordpieces import recorded_cuts
from .tracking__warm_caches import WarmCaches

CACHE_MEGABYTES = 1000
_CACHED_SCHEMAS = 16


class Prepared(NamedTuple):
    """What all conversations over one schema share."""

    layouts: list[ServiceLayout]
    inputs: dict[str, Any]
    cuts: tuple[str, ...]


class Session(ABC):
    """One conversation in progress. It replaces its fields and never alters them, so a copy is independent."""

    def __init__(self, engine: "Engine", schema: Schema, hints: Hints) -> None:
        self.state = State.empty(schema)
        self.turns: tuple[Turn, ...] = ()
        self._engine: Any = engine
        self._model = engine.model
        self._packer = engine.packer
        self._prepared = engine.prepared(schema, engine.model.device)
        self._hints = hints
        self.schema_cuts = self._prepared.cuts

    @abstractmethod
    def advance(self, turns: Sequence[Turn]) -> list[State]:
        """Reads the next turns, and returns the state after each user turn among them.

        A call that fails leaves the session as it was.
        """

    def caught_up(self, turns: Sequence[Turn], state: State) -> Self:
        """A copy that has read `turns`, which begin with this session's, and that holds `state`."""
        session = copy(self)
        session.advance(turns[len(self.turns) :])
        session.state = state
        return session


class Engine:
    """A model with its processor, and the schemas that it has encoded. Build a new one when the weights change."""

    session_class: type[Session]
    tracks_intents = True
    reads_system_acts = False
    can_calibrate = False

    def __init__(self, model: Any, processor: Any, cache_megabytes: int = CACHE_MEGABYTES) -> None:
        self.model = model
        self.warm_caches = WarmCaches(cache_megabytes * 10**6)
        self.packer = processor.packer
        self.prepared = lru_cache(_CACHED_SCHEMAS)(self._prepare)

    def start(self, schema: Schema, hints: Hints | None = None) -> Session:
        return self.session_class(self, schema, hints or Hints())

    def _prepare(self, schema: Schema, device: Any) -> Prepared:
        layouts = layouts_of(schema)
        with recorded_cuts() as cuts:
            inputs = to_device(self.packer.pack_schema(layouts), device)
        return Prepared(layouts, inputs | self._kept_encodings(inputs), tuple(dict.fromkeys(cuts)))

    def _kept_encodings(self, schema_inputs: dict[str, Any]) -> dict[str, Any]:
        """Further inputs to the model, which save it from encoding the schema at every turn."""
        return {}
