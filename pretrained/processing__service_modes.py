"""Which of a schema's services a tracker is given for a dialogue."""

from typing import Literal

from .processing__dialogue import Dialogue
from .processing__errors import InputError, suggestion
from .processing__schema import Schema

ServiceMode = Literal["auto", "listed", "gold"]


def services_to_load(dialogue: Dialogue, schema: Schema, mode: ServiceMode, source: str = "input") -> Schema:
    """The part of `schema` that `mode` loads for the dialogue. `source` opens any error message."""
    if mode == "auto":
        return schema
    place = f'{source}: dialogue "{dialogue.dialogue_id}"'
    framed = [frame.service for turn in dialogue.turns if turn.speaker == "USER" for frame in turn.frames]
    names = sorted(set(framed if mode == "gold" else dialogue.services))
    if not names:
        wanted = "frames on its user turns" if mode == "gold" else 'a "services" list'
        raise InputError(f'{place}: with services "{mode}" it needs {wanted}. Use "auto" for plain text.')
    for name in names:
        if name not in schema.names:
            raise InputError(f'{place}: the schema lacks its service "{name}".{suggestion(name, schema.names)}')
    return Schema(tuple(schema[name] for name in names))
