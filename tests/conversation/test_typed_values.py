from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dast.conversation.typed_values import parse_value
from dast.processing.schema import Slot

ZONE = ZoneInfo("America/New_York")
WEDNESDAY = datetime(2025, 3, 12, 22, 30, tzinfo=ZONE)  # already Thursday in UTC
CLEAR = {
    "integer": {
        "Two": 2,
        "a dozen": 12,
        "half a dozen": 6,
        "3 people": 3,
        "a hundred and five": 105,
        "5k": 5000,
    },
    "number": {"50 euros": 50.0, "$1,200.50": 1200.5, "two and a half": 2.5, "minus 3": -3.0, "5 km": 5.0},
    "boolean": {"True": True, "no": False},
    "date": {
        "tomorrow": date(2025, 3, 13),
        "Friday": date(2025, 3, 14),
        "wednesday": date(2025, 3, 19),
        "next friday": date(2025, 3, 21),
        "monday next week": date(2025, 3, 17),
        "the 19th": date(2025, 3, 19),
        "the third": date(2025, 4, 3),
        "March 3rd": date(2026, 3, 3),
        "the twenty-first of May": date(2025, 5, 21),
        "Friday, Mar. 14": date(2025, 3, 14),
        "13/4": date(2025, 4, 13),
        "2024-02-01": date(2024, 2, 1),
        "in two weeks": date(2025, 3, 26),
        "a week from friday": date(2025, 3, 21),
    },
    "time": {
        "half past two": time(14, 30),
        "7pm": time(19),
        "noon": time(12),
        "12 am": time(0),
        "07:30": time(7, 30),
        "4.15 p.m.": time(16, 15),
        "six oh five am": time(6, 5),
        "quarter to nine in the evening": time(20, 45),
        "in 2 hours": time(0, 30),
        "in an hour and a half": time(0),
    },
}
UNCLEAR = {
    None: ["2"],
    "integer": [
        "dontcare",
        "",
        "a few",
        "2.5",
        "2 or 3",
        "two three",
        "2-3",
        "not 2",
        "two or more",
        "a third",
    ],
    "number": ["1,5", "1.200", "under 50", "nan", "1e9", "1/2", "a few thousand", "5m", "50 cents"],
    "boolean": ["dontcare", "maybe"],
    "date": ["dontcare", "3/4", "next week", "in May", "february 30", "friday the 15th", "not friday", "7pm"],
    "time": ["dontcare", "evening", "7:30", "25:00", "9 to 11", "2 hours", "15 am", "after 5pm", "in 5"],
}
CASES = [(kind, text, value) for kind, values in CLEAR.items() for text, value in values.items()]


def parse(kind, text, reference=WEDNESDAY):
    return parse_value(text, Slot("a", type=kind), reference)


@pytest.mark.parametrize(("kind", "text", "expected"), CASES)
def test_what_people_say_is_parsed(kind, text, expected):
    value = parse(kind, text)
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind in UNCLEAR for text in UNCLEAR[kind]])
def test_unclear_text_is_not_guessed(kind, text):
    assert parse(kind, text) is None


def test_yes_and_no_options_make_a_slot_boolean():
    assert parse_value("Yes", Slot("a", options=("Yes", "No")), WEDNESDAY) is True


def test_delay_counts_a_change_of_the_clocks():
    assert parse("time", "in 2 hours", datetime(2025, 3, 9, 1, tzinfo=ZONE)) == time(4)


def test_day_of_the_month_skips_a_month_that_lacks_it():
    assert parse("date", "the 30th", datetime(2025, 1, 31, tzinfo=ZONE)) == date(2025, 3, 30)


def test_threads_get_the_same_values():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda case: parse(*case[:2]), CASES * 8)) == [case[2] for case in CASES * 8]


WORDS = sorted({word for _, text, _ in CASES for word in text.split()} | {"9" * 30, "days", "million", "²"})


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join) | st.text("01:./-$ apm٣é", max_size=8))
def test_any_text_gives_the_slots_type_or_none(text):
    for kind, expected in {"integer": int, "number": float, "date": date, "time": time}.items():
        assert type(parse(kind, text)) in (expected, type(None))
