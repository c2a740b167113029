"""Reads a schema from a file or from Python objects."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..processing.schema import Schema, parse_schema
from .files import FilePath, parse_json, read_text
from .yaml_text import parse_yaml

SchemaSource = FilePath | Mapping[str, Any] | Sequence[Mapping[str, Any]] | Schema


def read_schema(source: SchemaSource) -> Schema:
    """`source` is the path of a JSON or YAML file, one service as a dict, or a list of services."""
    if isinstance(source, Schema):
        return source
    if not isinstance(source, str | os.PathLike):
        return parse_schema(source)
    parse = parse_yaml if Path(source).suffix.lower() in (".yaml", ".yml") else parse_json
    return parse_schema(parse(read_text(source), str(source)), str(source))
