import json
import warnings
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from dast import EXAMPLE_SCHEMA
from dast.conversation.schema_files import parse_schema_text, read_schema, schema_warnings
from dast.processing import limits
from dast.processing.errors import InputError, SchemaWarning
from dast.processing.schema import SLOT_TYPES, parse_schema

pytestmark = pytest.mark.filterwarnings("ignore::dast.processing.errors.SchemaWarning")

EXAMPLES = [
    Path(EXAMPLE_SCHEMA).with_name(name)
    for name in ("pizza.yaml", "pet_care.yaml", "laundry.json", "parcel_tools.json")
]
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_example_reads_alike_as_text_and_as_windows_saves_it(example, tmp_path):
    text = "\ufeff\r\n" + example.read_text().replace("\n", "\r\n\r\n")
    (copy := tmp_path / example.name.upper()).write_bytes(text.encode())
    with warnings.catch_warnings(action="error"):
        assert read_schema(copy) == parse_schema_text(text) == read_schema(example)


def test_sgd_format_keeps_its_rule_for_unnamed_slots():
    text = "service_name: A\nslots: [{name: a}, {name: b}]\nintents: [{name: Go, required_slots: [a]}]"
    assert parse_schema_text(text)["A"].fillable_slots == {"a"}


def test_missing_descriptions_give_one_warning_at_the_caller():
    with pytest.warns(SchemaWarning, match='slot "a"') as caught:
        schema = read_schema([{"service": name, "slots": {"a": None, "b": "Words"}} for name in "AB"])
        assert read_schema(schema) is schema
    assert [warning.filename for warning in caught] == [__file__]
    assert ['"b"' in sentence for sentence in schema_warnings(schema)] == [False, False]


def test_a_thousand_services_are_allowed():
    [pizza] = read_schema(EXAMPLE_SCHEMA).to_list()
    text = json.dumps([pizza | {"service_name": f"s{number}"} for number in range(1000)])
    assert len(parse_schema_text(text).names) == 1000


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: "# nothing yet", "empty"),
        (lambda: "hello", "expected a service"),
        (lambda: '{"service": "A",}', "not valid JSON"),
        (lambda: "#" * (limits.MAX_SCHEMA_BYTES + 1), "larger than the limit"),
        (lambda: '[{"a": 1}' + ",0" * limits.MAX_SCHEMA_VALUES, "more values than the limit"),
        (lambda: '{"a":' * 60 + "1" + "}" * 60, "nested too deeply"),
    ],
)
def test_unusable_text_is_refused_from_an_editor_and_from_a_file(build, message, tmp_path):
    (tmp_path / "schema").write_text(build())
    with pytest.raises(InputError, match=f"^editor: .*{message}"):
        parse_schema_text(build(), "editor")
    with pytest.raises(InputError, match=message):
        read_schema(tmp_path / "schema")


def test_references_cannot_multiply_past_the_limit():
    properties = {f"p{number}": {"$ref": "#/$defs/big"} for number in range(limits.MAX_SLOTS)}
    model = {"properties": properties, "$defs": {"big": {"enum": list(range(limits.MAX_OPTIONS))}}}
    with pytest.raises(InputError, match="more values than the limit"):
        read_schema([model | {"title": title} for title in "AB"])


def test_references_to_a_wide_union_cannot_multiply_the_work():
    properties = {f"p{number}": {"$ref": "#/$defs/wide"} for number in range(limits.MAX_SLOTS)}
    with pytest.raises(InputError, match="alternatives than the limit"):
        read_schema({"properties": properties, "$defs": {"wide": {"anyOf": [{}] * limits.MAX_OPTIONS}}})


def test_text_given_as_a_path_points_to_the_right_function():
    with pytest.raises(InputError, match="parse_schema_text"):
        read_schema("service: A\nslots: [a]")


names = st.text("abNo07:#é -", min_size=1, max_size=5).filter(str.strip) | st.sampled_from(["yes", "~", "name"])
slots = st.fixed_dictionaries({"options": st.lists(names, min_size=1, max_size=3, unique=True)}) | (
    st.fixed_dictionaries({}, optional={"type": st.sampled_from(SLOT_TYPES), "required": st.booleans()})
)


@quick
@given(names, st.dictionaries(names, slots, min_size=1, max_size=4))
def test_service_survives_every_notation(name, slots):
    written = {"service": name, "slots": slots}
    schema = read_schema(written)
    assert schema[name].fillable_slots == set(slots)
    assert parse_schema(schema.to_list()) == schema
    for data in (written, schema.to_list()):
        assert parse_schema_text(json.dumps(data)) == schema
        assert parse_schema_text(yaml.safe_dump(data, sort_keys=False)) == schema


def containers(data: object) -> list:
    if not isinstance(data, dict | list):
        return []
    return [
        data,
        *(c for item in (data.values() if isinstance(data, dict) else data) for c in containers(item)),
    ]


KEYS = [
    "name",
    "type",
    "$ref",
    "anyOf",
    "enum",
    "const",
    "required",
    "options",
    "slots",
    "function",
    "\ud800",
]
junk = st.recursive(
    st.sampled_from([None, True, 0, float("nan"), "", "x", "#", "array", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=3,
)
SAMPLES = [json.dumps(yaml.safe_load(example.read_text())) for example in EXAMPLES]


@settings(quick, max_examples=300)
@given(st.sampled_from(SAMPLES), st.booleans(), junk, st.data())
def test_damaged_schema_is_read_or_refused_cleanly(sample, as_sgd, value, choices):
    data = parse_schema_text(sample).to_list() if as_sgd else json.loads(sample)
    places = [
        (part, key)
        for part in containers(data)
        for key in ([*part, *KEYS] if isinstance(part, dict) else range(len(part)))
    ]
    part, key = places[choices.draw(st.integers(0, len(places) - 1))]
    part[key] = value
    try:
        schema = read_schema(data)
    except InputError as error:
        assert str(error).encode().startswith(b"schema: ")
    else:
        assert parse_schema(schema.to_list()) == schema
