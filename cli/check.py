"""`dast check`: validates a schema and shows how it was read."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..conversation.schema_files import read_schema, schema_warnings
from ..processing.errors import SchemaWarning
from ..processing.schema import Service
from .terminal import console, printable, warn


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A schema in any form, as YAML or JSON.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the schema in SGD's format.")] = False,
) -> None:
    """Validate a schema and show how it was read."""
    with warnings.catch_warnings(action="ignore", category=SchemaWarning):
        schema = read_schema(file)
    if as_json:
        console.out(json.dumps(schema.to_list(), indent=2))
    else:
        console.out("\n\n".join("\n".join(map(printable, _outline(service))) for service in schema))
    for sentence in schema_warnings(schema):
        warn(sentence)


def _outline(service: Service) -> Iterator[str]:
    yield _headline(f"service {service.name}", service.description)
    for slot in service.slots:
        traits = [slot.type or ("choice" if slot.options else "text")]
        traits += [] if slot.name in service.fillable_slots else ["can only be asked about"]
        yield _headline(f"  slot {slot.name} ({', '.join(traits)})", slot.description)
        if slot.options:
            yield f"    options: {' | '.join(slot.options)}"
    for intent in service.intents:
        trait = " (transactional)" if intent.is_transactional else ""
        yield _headline(f"  intent {intent.name}{trait}", intent.description)
        for label, names in (("required", intent.required_slots), ("optional", intent.optional_slots)):
            if names:
                yield f"    {label}: {', '.join(names)}"


def _headline(subject: str, description: str) -> str:
    return f"{subject}: {' '.join(description.split())}" if description.strip() else subject
