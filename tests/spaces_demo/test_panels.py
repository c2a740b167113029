import re
from html import unescape

import pytest

from dast.spaces_demo import panels

MARKUP = '"><img src=x>'


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def test_overlapping_evidence_is_marked_without_repeating_words(script):
    schema = {"service": "Inn", "description": "Inns", "slots": {"name": "Name", "town": "Town"}}
    html = panels.transcript(script(schema).user("🍕 the Bath Arms please", name="Bath Arms", town="Bath").chat)
    assert re.findall(r'data-slots="(\w*)">([^<]*)<', html) == [("town", "Bath"), ("name", " Arms")]
    assert text_of(html) == "User · 1 🍕 the Bath Arms please"


def test_state_shows_intent_confidence_needs_and_changes(script):
    talk = script().user("up north", area="north")
    chat = talk.user("centre, phone?", intent="BookInn", requested=["phone"], area="centre").chat
    shown = text_of(panels.state_panel(chat))
    assert shown.startswith("Inn BookInn name text missing area centre 50%")
    assert "phone ask only requested" in shown
    assert shown.endswith("Just changed area north → centre")


@pytest.mark.filterwarnings("ignore::dast.processing.errors.SchemaWarning")
def test_no_name_description_or_value_becomes_markup(script):
    slots = {MARKUP: MARKUP, "pick": [MARKUP, "b"]}
    talk = script({"service": MARKUP, "description": MARKUP, "slots": slots, "intents": {MARKUP: MARKUP}})
    chat = talk.user(f"{MARKUP} and {MARKUP}", MARKUP, MARKUP, **{MARKUP: MARKUP}).chat
    for html in (panels.transcript(chat), panels.state_panel(chat), panels.schema_status(chat)):
        assert "<img" not in html
        assert MARKUP in unescape(html)
    assert "<img" not in panels.download_link(chat)
