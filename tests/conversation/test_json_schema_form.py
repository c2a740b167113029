from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from dast.conversation.schema_files import parse_schema_text, read_schema
from dast.processing.errors import InputError
from dast.processing.schema import Intent, Service, Slot

pytestmark = pytest.mark.filterwarnings("ignore::dast.processing.errors.SchemaWarning")

PARAMETERS = {"type": "object", "properties": {"slots": {"type": "integer"}}, "required": ["slots"]}
TOOL = {"name": "go", "description": "Go"}


class Size(Enum):
    """Any size."""

    SMALL = "small"
    LARGE = "large"


class Cake(BaseModel):
    """Order a cake"""

    size: Size = Field(description="Size of the cake")
    day: date
    hour: time | None = None
    tiers: Literal[1, 2] | None = None
    shape: Literal["round"] = "round"
    vegan: bool | None = None
    price: Decimal = Field(json_schema_extra={"readOnly": True})


def test_pydantic_model_is_a_schema():
    slots = (
        Slot("size", "Size of the cake", ("small", "large")),
        Slot("day", type="date"),
        Slot("hour", type="time"),
        Slot("tiers", options=("1", "2"), type="integer"),
        Slot("shape", options=("round",)),
        Slot("vegan", type="boolean"),
        Slot("price", type="number"),
    )
    intent = Intent("Cake", "Order a cake", False, ("size", "day"), ("hour", "tiers", "shape", "vegan"))
    assert read_schema(Cake).services == (Service("Cake", "Order a cake", slots, (intent,)),)
    assert read_schema([Cake]) == read_schema(Cake)


@pytest.mark.parametrize(
    "tools",
    [
        [{"type": "function", "function": TOOL | {"parameters": PARAMETERS}}],
        TOOL | {"type": "function", "parameters": PARAMETERS},
        [TOOL | {"input_schema": PARAMETERS}],
        {"tools": [TOOL | {"inputSchema": PARAMETERS}]},
    ],
)
def test_every_vendors_tool_reads_alike(tools):
    expected = Service("go", "Go", (Slot("slots", type="integer"),), (Intent("go", "Go", False, ("slots",)),))
    assert read_schema(tools).services == (expected,)


def test_each_tool_is_a_service_even_without_parameters():
    writer = TOOL | {"inputSchema": PARAMETERS, "annotations": {"readOnlyHint": False}}
    schema = read_schema([writer, {"name": "stop"}])
    assert [(s.name, s.intents[0].is_transactional) for s in schema] == [("go", True), ("stop", False)]


def test_null_in_yaml_is_not_an_option():
    schema = parse_schema_text("properties: {a: {type: [string, null], enum: [x, null]}}")
    assert schema["Request"].slots == (Slot("a", options=("x",)),)


def test_enum_beside_any_string_is_free_text():
    schema = read_schema({"properties": {"a": {"anyOf": [{"enum": ["x"]}, {"type": "string"}]}}})
    assert schema["Request"].slots == (Slot("a"),)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"type": "array"}, "an array"),
        ({"anyOf": [{"items": {}}, {"type": "null"}]}, "an array"),
        ({"type": "object"}, "a nested object"),
        ({"$ref": "#"}, "a nested object"),
        ({"$ref": "#/properties/a"}, "loop"),
        ({"$ref": "other.json#/a"}, "not in this schema"),
        ({"allOf": [{}, {}]}, "allOf"),
        ({"not": {}}, '"not"'),
        ({"enum": []}, "empty"),
    ],
)
def test_untrackable_property_is_refused_by_name(field, message):
    with pytest.raises(InputError, match=f'property "a": .*{message}'):
        read_schema({"properties": {"a": field}})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"oneOf": [PARAMETERS]}, "oneOf"),
        ({"type": "web_search"}, "web_search"),
        (TOOL | {"parameters": {"city": {"type": "string"}}}, 'under "properties"'),
        (PARAMETERS | {"required": ["slot"]}, "which the service lacks"),
    ],
)
def test_untrackable_whole_is_refused_by_name(data, message):
    with pytest.raises(InputError, match=message):
        read_schema(data)
