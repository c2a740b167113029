import pytest

from dast.conversation.schema_files import parse_schema_text
from dast.processing.errors import InputError
from dast.processing.schema import Intent, Service, Slot

pytestmark = pytest.mark.filterwarnings("ignore::dast.processing.errors.SchemaWarning")


def service(body: str) -> Service:
    return parse_schema_text(f"service: A\n{body}")["A"]


def test_slot_is_a_description_options_a_type_nothing_or_a_mapping():
    assert service("slots: {a: Words, b: [no, 007, 12:30], c: date, d: , e: {type: int}, f: null}").slots == (
        Slot("a", "Words"),
        Slot("b", options=("no", "007", "12:30")),
        Slot("c", type="date"),
        Slot("d"),
        Slot("e", type="integer"),
        Slot("f"),
    )


@pytest.mark.parametrize(
    "text",
    [
        "name: A\nslots: {name: , size: [s, l]}",
        "service: A\nslots: [name, {name: size, choices: [s, l]}]",
        "service: A\nslots: [{name: ''}, {size: [s, l]}]",
        "service_name: A\nslots: [{name: name}, {name: size, options: [s, l]}]",
        "service: A\nslots:\n  name:\n  size:\n    Options: s, l",
        "services: {A: {slots: {name: , size: [s, l]}}}",
        "A: {slots: {name: , size: [s, l]}}",
    ],
)
def test_natural_spellings_read_alike(text):
    assert parse_schema_text(text).services == (Service("A", "", (Slot("name"), Slot("size", "", ("s", "l")))),)


@pytest.mark.parametrize("layout", ["[{}, {}]", "services: [{}, {}]", "---\n{}\n---\n{}\n---\n"])
def test_several_services_can_share_a_file(layout):
    text = layout.format("{service: A, slots: [a]}", "{service: B, slots: [b]}")
    assert parse_schema_text(text).names == ("A", "B")


def test_slot_that_no_intent_names_is_optional_in_all_unless_ask_only():
    read = service("slots: {a: , b: , c: {ask_only: yes}}\nintents: {Go: {requires: a, transactional: yes}, See: Look}")
    assert read.intents == (Intent("Go", "", True, ("a",), ("b",)), Intent("See", "Look", False, (), ("b",)))
    assert read.fillable_slots == {"a", "b"}


def test_required_and_ask_only_slots_need_no_written_intent():
    read = service("slots: {a: {required: true}, b: , c: {ask_only: true}}")
    assert read.intents == (Intent("A", "", False, ("a",), ("b",)),)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("slot: [a]", 'Did you mean "slots"'),
        ("name: B\nslots: [a]", 'repeats "service"'),
        ("slots: [a, a]", 'duplicate slot "a"'),
        ("slots: {a: {description: Size, in inches}}", 'slot "a": unknown key "in inches"'),
        ("slots: {a: []}", "options is empty"),
        ("slots: {a: {type: array, items: text}}", '"array" cannot be tracked'),
        ("slots: {a: {ask_only: true}}", "every slot is ask-only"),
        ("slots: {a: {ask_only: true}, b: }\nintents: {Go: [a]}", "it is ask-only"),
        ("slots: [a]\nintents: {Go: {required: a, optional: a}}", "both required and optional"),
        ("slots: [address]\nintents: {Go: [adress]}", 'intent "Go": .*Did you mean "address"'),
    ],
)
def test_slip_is_refused_with_its_place(body, message):
    with pytest.raises(InputError, match=f'service "A": .*{message}'):
        service(body)
