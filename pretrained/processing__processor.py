"""The one processor of all trackers."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from transformers import ProcessorMixin

from .remote_code import ENTRY_MODULE, write_code
from .processing__dialogue import Turn, parse_message
from .processing__errors import InputError
from .processing__packer import Packer
from .processing__published__da_dst import DADSTPacker
from .processing__published__sm_dst import SMDSTPacker
from .processing__record import Record
from .processing__schema import Schema, parse_schema
from .processing__state import State
from .processing__stream__packer import StreamPacker
from .processing__wordpieces import WordPieces

_PACKERS: dict[str, Any] = {"da-dst": DADSTPacker, "sm-dst": SMDSTPacker, "stream-dst": StreamPacker}


class DastProcessor(ProcessorMixin):
    """Packs a schema and a conversation into tensors, and decodes a model's outputs into states.

    >>> turns = [{"role": "user", "content": "a large one"}]
    >>> outputs = model(**processor(schema, turns))
    >>> processor.decode(outputs, schema, turns)[-1]["Pizza"].slot_values
    {'size': 'large'}

    Args:
        tokenizer: The encoder's tokenizer.
        tracker_type: The `model_type` of the tracker to pack for.
        settings: Keywords for that tracker's packer.
    """

    def __init__(
        self, tokenizer: Any, tracker_type: str = "stream-dst", settings: dict[str, Any] | None = None
    ) -> None:
        super().__init__(tokenizer)
        self.tracker_type = tracker_type
        self.settings = settings or {}
        self.auto_map = {"AutoProcessor": f"{ENTRY_MODULE}.{type(self).__name__}"}
        self.packer: Packer = _PACKERS[tracker_type](WordPieces(tokenizer), **self.settings)

    def __call__(self, schema: Any, turns: Sequence[Mapping[str, str]]) -> dict[str, Any]:
        """`schema` is one service or a list, in SGD's format. Each turn has a `role` and a `content`."""
        parsed_schema, parsed_turns = parse_conversation({"schema": schema, "turns": turns})
        if not any(turn.speaker == "USER" for turn in parsed_turns):
            raise InputError("input: there is no user turn to track.")
        return self.packer.pack(parsed_schema, parsed_turns)

    def decode(self, outputs: Mapping[str, Any], schema: Any, turns: Sequence[Mapping[str, str]]) -> list[State]:
        """The state after each user turn, from the model's outputs for the same `schema` and `turns`."""
        return self.packer.decode(outputs, *parse_conversation({"schema": schema, "turns": turns}))

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> Any:
        write_code(save_directory)
        return super().save_pretrained(save_directory, *args, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing, because `save_pretrained` writes the code itself: stock saving fails on sub-packages."""


def parse_conversation(data: object) -> tuple[Schema, list[Turn]]:
    """Read `{"schema": ..., "turns": [{"role": ..., "content": ...}]}`."""
    record = Record(data, "input")
    if record.data.get("schema") is None:
        raise record.error('"schema" is missing.')
    turns = [parse_message(turn) for turn in record.records("turns", "turn", required=True)]
    return parse_schema(record.data["schema"]), turns
