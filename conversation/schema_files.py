"""Reads a schema from a file, from text or from Python objects."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..processing.errors import InputError, SchemaWarning
from ..processing.limits import MAX_SCHEMA_BYTES
from ..processing.schema import Schema
from .files import FilePath, parse_json, read_text
from .schema_forms import parse_any_form
from .schema_size import refuse_crowded_json, refuse_long_text
from .yaml_text import parse_yaml_documents

SchemaSource = FilePath | Mapping[str, Any] | type | Sequence[Mapping[str, Any] | type] | Schema

_JSON_OPENING = re.compile(r'[\s\[]*+\{\s*+"')
_NAMES_SHOWN = 5


def read_schema(source: SchemaSource) -> Schema:
    """`source` is the path of a JSON or YAML file, a dict, a Pydantic model class, or a list of services."""
    if isinstance(source, Schema):
        return source
    if not isinstance(source, str | os.PathLike):
        documents = [[source] if hasattr(source, "model_json_schema") else source]
        return _with_warning(parse_any_form(documents, "schema"), "schema")
    if "\n" in str(source):
        raise InputError("schema: expected a path, but found lines of text. Read them with parse_schema_text.")
    text = read_text(source, MAX_SCHEMA_BYTES)
    return _with_warning(_parse_text(text, str(source), Path(source).suffix.lower()), str(source))


def parse_schema_text(text: str, source: str = "schema") -> Schema:
    """`text` is JSON or YAML. `source` opens every message."""
    refuse_long_text(text, source)
    return _with_warning(_parse_text(text.removeprefix("\ufeff"), source), source)


def schema_warnings(schema: Schema) -> list[str]:
    """A sentence for each service that lacks descriptions."""
    sentences = []
    for service in schema:
        bare = [] if service.description.strip() else ["the service"]
        bare += [f'slot "{slot.name}"' for slot in service.slots if not slot.description.strip()]
        bare += [f'intent "{intent.name}"' for intent in service.intents if not intent.description.strip()]
        if bare:
            sentences.append(
                f'service "{service.name}": no description for {_first_few(bare, ", ")}. '
                "The model reads descriptions, so they help it."
            )
    return sentences


def _parse_text(text: str, source: str, suffix: str = "") -> Schema:
    if suffix == ".json" or (suffix not in (".yaml", ".yml") and _JSON_OPENING.match(text)):
        refuse_crowded_json(text, source)
        return parse_any_form([parse_json(text, source)], source)
    return parse_any_form(parse_yaml_documents(text, source), source)


def _with_warning(schema: Schema, source: str) -> Schema:
    if sentences := schema_warnings(schema):
        warnings.warn(f"{source}: {_first_few(sentences, ' ')}", SchemaWarning, stacklevel=3)
    return schema


def _first_few(items: list[str], separator: str) -> str:
    rest = len(items) - _NAMES_SHOWN
    return separator.join(items[:_NAMES_SHOWN]) + (f" (and {rest} more)" if rest > 0 else "")
