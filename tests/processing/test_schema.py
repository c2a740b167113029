import pytest

from dast.processing import limits
from dast.processing.errors import InputError
from dast.processing.schema import SLOT_TYPES, Intent, Schema, Service, Slot, parse_schema


def lockers(**changes: object) -> dict:
    return {
        "service_name": "Lockers",
        "description": "Rent a locker",
        "slots": [
            {"name": "size", "is_categorical": True, "possible_values": ["small", 2, "dontcare"]},
            {"name": "station", "is_categorical": False, "possible_values": ["a mere example"]},
            {"name": "fee", "description": "Daily fee"},
        ],
        "intents": [
            {
                "name": "Rent",
                "is_transactional": True,
                "required_slots": ["size"],
                "optional_slots": {"station": "Central"},
                "result_slots": ["fee"],
            }
        ],
    } | changes


def with_slot(**fields: object) -> dict:
    return lockers(slots=[{"name": "size", **fields}], intents=[])


def test_sgd_service_is_read_alone_or_in_a_list():
    slots = (Slot("size", options=("small", "2")), Slot("station"), Slot("fee", "Daily fee"))
    service = Service("Lockers", "Rent a locker", slots, (Intent("Rent", "", True, ("size",), ("station",)),))
    assert parse_schema(lockers()) == parse_schema([lockers()]) == Schema((service,))


def test_slot_that_no_intent_names_is_fillable_only_when_none_is_named():
    assert parse_schema(lockers())["Lockers"].fillable_slots == {"size", "station"}
    assert "fee" in parse_schema(lockers(intents=[{"name": "Rent"}]))["Lockers"].fillable_slots


@pytest.mark.parametrize("kind", [None, *SLOT_TYPES])
def test_type_round_trips_and_is_written_only_when_set(kind):
    schema = Schema((Service("A", slots=(Slot("a", type=kind),)),))
    assert parse_schema(schema.to_list()) == schema
    assert ("type" in schema.to_list()[0]["slots"][0]) == bool(kind)


def test_boolean_slot_without_options_gets_two():
    assert parse_schema(with_slot(type="boolean"))["Lockers"].slots[0].options == ("True", "False")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "list of services is empty"),
        ("text", "expected a service or a list"),
        ([lockers(), lockers()], 'duplicate service "Lockers"'),
        (lockers(slots=[{"name": "a"}] * 2), 'duplicate slot "a"'),
        (lockers(intents=[{"name": "A"}] * 2), 'duplicate intent "A"'),
        (lockers(intents=[{"name": "NONE"}]), "reserved"),
        (lockers(intents=[{"name": "A", "required_slots": ["sise"]}]), 'lacks. Did you mean "size"'),
        (lockers(slots=[], intents=[]), "nothing to track"),
        (lockers(service_name=" "), "is empty"),
        (lockers(description="\ud800"), "lone surrogate"),
        (with_slot(is_categorical=True), 'slot "size": the slot is categorical, but has no options'),
        (with_slot(posible_values=["a"]), 'Did you mean "possible_values"'),
        (with_slot(possible_values=["a", "a"]), 'duplicate option "a"'),
        (with_slot(possible_values=[" "]), "empty option"),
        (with_slot(possible_values=[float("nan")]), "NaN"),
        (with_slot(possible_values=[10**5000]), "too large a number"),
        (with_slot(type="intger"), 'Did you mean "integer"'),
        (with_slot(type="boolean", possible_values=["on", "off"]), "yes and no"),
    ],
)
def test_faulty_schema_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=f"^lockers.json: .*{message}"):
        parse_schema(data, "lockers.json")


def named(count: int) -> list[dict]:
    return [{"name": f"n{number}"} for number in range(count)]


@pytest.mark.parametrize(
    ("limit", "build"),
    [
        (limits.MAX_SERVICES, lambda size: [lockers(service_name=f"s{n}") for n in range(size)]),
        (limits.MAX_SLOTS, lambda size: lockers(slots=named(size), intents=[])),
        (limits.MAX_INTENTS, lambda size: lockers(intents=named(size))),
        (limits.MAX_OPTIONS, lambda size: with_slot(possible_values=list(range(size)))),
        (
            limits.MAX_SERVICE_OPTIONS,
            lambda size: lockers(
                slots=[{"name": f"s{n}", "possible_values": list(range(n, size, 9))} for n in range(9)], intents=[]
            ),
        ),
        (limits.MAX_NAME_CHARACTERS, lambda size: with_slot(name="x" * size)),
        (limits.MAX_NAME_CHARACTERS, lambda size: with_slot(possible_values=["x" * size])),
        (limits.MAX_DESCRIPTION_CHARACTERS, lambda size: with_slot(description="x" * size)),
    ],
)
def test_limit_is_allowed_and_one_more_is_refused(limit, build):
    parse_schema(build(limit))
    with pytest.raises(InputError, match=f"the limit is {limit:,}"):
        parse_schema(build(limit + 1))
