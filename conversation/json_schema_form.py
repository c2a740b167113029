"""Translates a JSON Schema or a tool definition into an SGD service with one intent."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from ..processing.errors import InputError, shortened
from ..processing.limits import MAX_JSON_SCHEMA_PARTS, MAX_OPTIONS, MAX_SLOTS
from ..processing.record import Record
from ..processing.schema import BOOLEAN_OPTIONS

PARAMETER_KEYS = ("parameters", "input_schema", "inputSchema")

_SCALARS = ("string", "integer", "number", "boolean", "null")
_UNTRACKABLE = {
    "items": "an array",
    "prefixItems": "an array",
    "patternProperties": '"patternProperties"',
    "if": '"if"',
    "not": '"not"',
    "dependentSchemas": '"dependentSchemas"',
}
_COMBINERS = ("allOf", "anyOf", "oneOf")


def from_tool(record: Record, parts_read: Iterator[int]) -> dict[str, Any]:
    if (kind := record.get("type", str, "function").lower()) not in ("function", "custom"):
        raise record.error(f'a tool of type "{shortened(kind)}" has no parameters to track.')
    tool = Record(record.data.get("function", record.data), record.place)
    if not any(key in tool.data for key in PARAMETER_KEYS):
        tool.refuse_misspelt_keys(*PARAMETER_KEYS)
    parameters: object = next((tool.data[key] for key in PARAMETER_KEYS if tool.data.get(key) is not None), {})
    hints = Record(tool.get("annotations", dict, {}), tool.place)
    return from_json_schema(
        Record(parameters, tool.place),
        parts_read,
        tool.name("name"),
        tool.get("description", str, ""),
        is_transactional=not hints.get("readOnlyHint", bool, True),
    )


def from_json_schema(
    root: Record,
    parts_read: Iterator[int],
    name: str = "",
    description: str = "",
    is_transactional: bool = False,
) -> dict[str, Any]:
    """`parts_read` counts across the services of one schema, whose references could multiply the work."""
    model = Record({**_follow(root, root), **root.data}, root.place) if "$ref" in root.data else root
    model.refuse_misspelt_keys("properties", "required", "description")
    _refuse_untrackable(model, _UNTRACKABLE | {key: f'"{key}" over whole objects' for key in _COMBINERS})
    if model.data.get("type", "object") != "object":
        raise model.error('the schema should have the type "object", with a property for each slot.')
    if "properties" not in model.data and (stray := [key for key in model.data if _is_field(model, key)]):
        raise model.error(f'"{shortened(stray[0])}" cannot be tracked. Slots belong under "properties".')
    properties = model.get("properties", dict, {})
    model.refuse_excess("properties", properties, MAX_SLOTS)
    slots, fillable = [], []
    for key, body in properties.items():
        place = f'{model.place}: property "{shortened(key)}"'
        notes, alternatives = _unfold(Record({} if body is True else body, place), root, parts_read)
        slots.append({"name": key, "description": notes.data.get("description"), **_values(alternatives)})
        if not notes.get("readOnly", bool, False):
            fillable.append(key)
    if slots and not fillable:
        raise model.error("every property is read-only. At least one must be able to hold a value.")
    required = [key for key in model.texts("required") if key in fillable or key not in properties]
    name = name or model.get("title", str, "Request")
    description = description or model.get("description", str, "")
    intent = {
        "name": name,
        "description": description,
        "is_transactional": is_transactional,
        "required_slots": required,
        "optional_slots": [key for key in fillable if key not in required],
    }
    return {"service_name": name, "description": description, "slots": slots, "intents": [intent]}


def _is_field(model: Record, key: str) -> bool:
    return isinstance(model.data[key], Mapping) and key not in ("$defs", "definitions")


def _unfold(field: Record, root: Record, parts_read: Iterator[int]) -> tuple[Record, list[Record]]:
    """A property's keywords, the outermost winning, and the plain schemas that a value may match."""
    notes: dict[str, Any] = {}
    pending, alternatives = [field], []
    for steps, node in enumerate(pending):
        if next(parts_read) >= MAX_JSON_SCHEMA_PARTS:
            raise field.error(f"more properties and alternatives than the limit of {MAX_JSON_SCHEMA_PARTS:,}.")
        if steps > 2 * MAX_OPTIONS:
            raise field.error('its "$ref"s form a loop, or it has too many alternatives.')
        _refuse_untrackable(node, _UNTRACKABLE | {"properties": "a nested object"})
        if "const" not in node.data or node is field:  # an option's description is not the slot's
            notes = {key: node.data[key] for key in ("description", "readOnly") if key in node.data} | notes
        key = next((key for key in ("$ref", *_COMBINERS) if key in node.data), None)
        if key is None:
            alternatives.append(node)
            continue
        branches = [_follow(node, root)] if key == "$ref" else node.get(key, list)
        node.refuse_excess("alternatives", branches, MAX_OPTIONS)
        if not branches or (key == "allOf" and len(branches) > 1):
            raise node.error(f'"{key}" with {len(branches)} parts cannot be tracked.')
        shared = {word: node.data[word] for word in ("type", "format", "enum", "const") if word in node.data}
        pending += [Record({**Record(part, node.place).data, **shared}, node.place) for part in branches]
        field.refuse_excess("alternatives", pending, 3 * MAX_OPTIONS)
    return Record(notes, field.place), alternatives


def _values(alternatives: list[Record]) -> dict[str, Any]:
    """The options and the type that cover every alternative."""
    kinds: set[str] = set()
    options: list[Any] = []
    is_open = False
    for node in alternatives:
        types = _types(node)
        listed = [node.data["const"]] if "const" in node.data else node.get("enum", list, [])
        if "enum" in node.data and not listed:
            raise node.error('"enum" is empty.')
        # YAML keeps a bare null as text.
        options += [value for value in listed if value is not None and (value, True) != ("null", "null" in types)]
        types -= {"null"}
        if types == {"boolean"} and not listed:
            options += BOOLEAN_OPTIONS
        is_open |= bool(types - {"boolean"}) and not listed
        node.refuse_excess("options", options, MAX_OPTIONS)
        format_name = node.get("format", str, "")
        kinds |= {format_name} if types == {"string"} and format_name in ("date", "time") else types
    if "number" in kinds:
        kinds -= {"integer", "string"}  # Pydantic writes a Decimal as a number or a string
    kind = kinds.pop() if len(kinds) == 1 else None
    if kind == "boolean" and len(options) != 2:
        kind = None
    return {"possible_values": [] if is_open else options, "type": kind}


def _types(node: Record) -> set[str]:
    written = node.data.get("type", "string")
    types = {name.lower() for name in ([written] if isinstance(written, str) else node.texts("type"))}
    for name in sorted(types.difference(_SCALARS)):
        names = {"array": "an array", "object": "a nested object"}
        raise _untrackable(node, names.get(name, f'type "{shortened(name)}"'))
    return types


def _follow(node: Record, root: Record) -> Mapping[str, Any]:
    reference = node.get("$ref", str)
    start, *steps = reference.split("/")
    target: Any = root.data if start == "#" else None
    for step in steps:
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        target = target.get(key) if isinstance(target, Mapping) else None
    if not isinstance(target, Mapping):
        raise node.error(f'"$ref" points to "{shortened(reference)}", which is not in this schema.')
    return target


def _refuse_untrackable(node: Record, constructs: Mapping[str, str]) -> None:
    for key, construct in constructs.items():
        if key in node.data:
            raise _untrackable(node, construct)


def _untrackable(node: Record, construct: str) -> InputError:
    return node.error(f"{construct} cannot be tracked. A slot holds one text, number, boolean, date or time.")
