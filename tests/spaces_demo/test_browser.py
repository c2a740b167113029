"""Drives Chromium against a copy of the Space's folder, started as a Space starts it."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from samples import OFFER_ACCEPTED, SCHEMA, SERVICES, TYPED_VALUE
from spaces import started_space

import dast.spaces_demo
from dast.corpora.sgd import read_dialogues
from dast.processing.limits import MAX_UTTERANCE_CHARACTERS
from dast.spaces_demo.starters import STARTERS

CAB = TYPED_VALUE.turns[0].utterance
PLACE = "Café Zoë 🍕 東京"
MARKUP = "<img src=x onerror=alert(1)> **b** ${1+1} {{value}}"
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if "CI" in os.environ else pytest.skip)("the browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture(scope="module")
def address(browser, checkpoint, tmp_path_factory):
    folder = shutil.copytree(Path(dast.spaces_demo.__file__).parent, tmp_path_factory.mktemp("space") / "copy")
    with started_space(folder, os.environ | {"DAST_MODEL": str(checkpoint())}) as served_at:
        yield served_at


@pytest.fixture
def arrive(browser, address):
    """Opens the page as a new visitor. No test's page may ask anything of another host."""
    pages, outside = [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def open_page(width=1400):
        pages.append(page := browser.new_page(viewport={"width": width, "height": 900}))
        page.route(lambda url: not url.startswith(address), refuse)
        page.goto(address)
        expect(page.locator("#opener")).to_be_visible()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert outside == []


@pytest.fixture
def page(arrive):
    """A visitor with the sample schema."""
    page = arrive()
    apply(page, json.dumps(SERVICES))
    expect(page.locator("#schema-status")).to_contain_text("2 services")
    return page


def press(page, name):
    page.get_by_role("button", name=name).click()


def apply(page, text):
    page.locator("#editor .cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
    press(page, "Apply")


def send(page, text, box="#message"):
    page.locator(f"{box} textarea").fill(text)
    page.keyboard.press("Enter")


def say(page, text, box="#message"):
    send(page, text, box)
    expect(page.locator(f"{box} textarea")).to_have_value("")


def test_visitors_see_only_their_own_schema_and_conversation(page, arrive):
    say(page, CAB)
    expect(page.locator("#transcript mark")).to_have_text(PLACE)
    other = arrive(width=390)
    other.locator("#opener").click()
    expect(other.locator(".by-user p")).to_have_text([STARTERS[0].opener])
    expect(other.locator(".service h3")).to_have_text(["Pizza"])
    assert other.evaluate("document.documentElement.scrollWidth") <= 390
    press(other, "Two services")
    expect(other.locator("#editor")).to_contain_text("DogWalking")
    expect(other.locator(".turn")).to_have_count(0)

    say(page, "yes")
    expect(page.locator(".by-user p")).to_have_text([CAB, "yes"])
    expect(page.locator("#state")).not_to_contain_text("DogWalking")
    press(page, "Undo")
    expect(page.locator(".turn p")).to_have_text([CAB, f"Let me confirm: destination {PLACE}. Is that right?"])
    press(page, "Reset")
    expect(page.locator(".turn, #state mark")).to_have_count(0)


def test_markup_shows_as_text(page):
    apply(page, json.dumps({"service": MARKUP, "slots": {MARKUP: MARKUP}}))
    expect(page.locator(".service h3")).to_have_text([MARKUP])
    expect(page.locator("#schema-status")).to_contain_text(MARKUP)
    say(page, MARKUP)
    expect(page.locator(".by-user p")).to_have_text(MARKUP)
    press(page, "Correct a value")
    expect(page.get_by_label("Slot", exact=True)).to_have_value(f"{MARKUP}: {MARKUP}")
    page.get_by_label("Slot", exact=True).click()
    expect(page.get_by_role("option")).to_contain_text(MARKUP)
    apply(page, json.dumps({"service": "A", MARKUP: 1}))
    expect(page.locator("#schema-notice")).to_contain_text(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_bad_edit_loses_nothing_and_a_good_one_replays(page):
    say(page, CAB)
    apply(page, "service: [unclosed")
    expect(page.locator("#schema-notice")).to_contain_text("not valid YAML")
    expect(page.locator("#state mark")).to_have_text(PLACE)
    say(page, "yes")
    expect(page.locator(".service h3")).to_contain_text(["Cab"])
    expect(page.locator("#editor .cm-content")).to_have_text("service: [unclosed")

    apply(page, json.dumps(SERVICES[:1]))
    expect(page.locator(".service h3")).to_have_text(["Inn"])
    expect(page.locator(".by-user p")).to_have_text([CAB, "yes"])
    expect(page.locator("#schema-notice")).to_be_hidden()
    press(page, "Use this schema in Python")
    expect(page.locator("#snippet")).to_contain_text('[{"service_name": "Inn"')


def test_refused_turn_keeps_the_text_and_the_conversation(page):
    say(page, CAB)
    too_long = "a" * (MAX_UTTERANCE_CHARACTERS + 1)
    send(page, too_long)
    expect(page.locator("#chat-notice")).to_contain_text("the limit is 20,000")
    expect(page.locator("#message textarea")).to_have_value(too_long)
    expect(page.locator("#state mark")).to_have_text(PLACE)
    say(page, "yes")
    expect(page.locator(".by-user p")).to_have_text([CAB, "yes"])
    expect(page.locator("#chat-notice")).to_be_hidden()


def test_pasted_written_and_corrected_turns_download_as_training_data(page, tmp_path):
    turns = OFFER_ACCEPTED.turns
    press(page, "Paste a transcript")
    page.get_by_label("Transcript, one turn").fill("\n".join(f"{t.speaker}: {t.utterance}" for t in turns[:3]))
    press(page, "Replace the conversation")
    expect(page.locator(".by-system mark")).to_have_text("Blue Boar")
    page.get_by_label("I write the system's turns").check()
    say(page, turns[3].utterance, "#system-message")
    say(page, turns[4].utterance)
    expect(page.locator(".turn p")).to_have_text([turn.utterance for turn in turns])

    press(page, "Correct a value")
    page.get_by_label("Slot", exact=True).click()
    page.get_by_role("option", name="Inn: parking").click()
    press(page, "Clear the slot")
    expect(page.locator(".changes li")).to_have_text("parking Yes → empty")
    page.get_by_label("Right value").fill("no")
    press(page, "Set the value")
    expect(page.locator(".slot.is-changed")).to_contain_text("corrected")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as a training example").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    (dialogue,) = read_dialogues(path, SCHEMA)
    assert [turn.frames[0].state.slot_values["parking"] for turn in dialogue.turns[::2]] == [("NO",)] * 3
