"""Reads a recipe file, with overrides from the command line."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from ..conversation.files import FilePath, read_text
from ..conversation.yaml_text import parse_yaml
from ..processing.errors import InputError, suggestion
from ..processing.record import Record, kind_of
from .recipe import Recipe


def read_recipe(path: FilePath, overrides: Sequence[str] = ()) -> Recipe:
    """An override is `--key value` or `key=value`, and a key may be dotted, as in `train.0.weight`."""
    data = dict(Record(parse_yaml(read_text(path), str(path)), str(path)).data)
    words = iter(overrides)
    for word in words:
        key, equals, text = word.lstrip("-").partition("=")
        value = text if equals else next(words, None) if word.startswith("--") else None
        if value is None:
            raise InputError(f'override "{word}": write it as --key value or key=value.')
        _override(data, key.replace("-", "_"), parse_yaml(value, f'override "{key}"'))
    return _build(Recipe, data, f"{path} with its overrides" if overrides else str(path))


def _override(data: Any, key: str, value: Any) -> None:
    *parents, last = key.split(".")
    try:
        for part in parents:
            data = data[int(part)] if isinstance(data, list) else data.setdefault(part, {})
        data[int(last) if isinstance(data, list) else last] = value
    except (ValueError, IndexError, TypeError, AttributeError):
        raise InputError(f'override "{key}": the recipe has no such place.') from None


def _build(settings: Any, data: object, place: str) -> Any:
    record = Record(data, place)
    known = {field.name: field for field in fields(settings)}
    for key in record.data:
        if key not in known:
            raise record.error(f'unknown key "{key}".{suggestion(str(key), known)}')
    values = {}
    for name, field in known.items():
        if record.data.get(name) is not None:
            values[name] = _convert(field.type, record, name)
        elif field.default is MISSING and field.default_factory is MISSING:
            raise record.error(f'"{name}" is missing.')
    try:
        return settings(**values)
    except InputError as error:
        raise record.error(str(error)) from None


def _convert(kind: Any, record: Record, name: str) -> Any:
    """The YAML reader keeps scalars as text, so each takes its type from the setting."""
    if get_origin(kind) in (Union, UnionType):
        if record.data[name] == "null":
            return None
        kind = get_args(kind)[0]
    value, origin, arguments = record.data[name], get_origin(kind), get_args(kind)
    if is_dataclass(kind):
        return _build(kind, value, f"{record.place}: {name}")
    if origin is list and arguments[0] is str:
        return [value] if isinstance(value, str) else list(record.texts(name))
    if origin is list:
        return [_build(arguments[0], item.data, item.place) for item in record.records(name, f"{name} entry")]
    if origin is dict:
        return {key: _as_json(item) for key, item in record.get(name, dict).items()}
    if origin is Literal:
        if value not in arguments:
            raise record.error(f'"{name}" should be one of {", ".join(arguments)}, but is "{value}".')
        return value
    if kind in (int, float):
        with suppress(ValueError, TypeError):
            return kind(value)
        found = f'"{value}"' if isinstance(value, str) else kind_of(value)
        raise record.error(f'"{name}" should be {kind_of(kind())}, but is {found}.')
    return record.get(name, kind)


def _as_json(value: Any) -> Any:
    with suppress(ValueError, TypeError):
        return json.loads(value)
    return value
