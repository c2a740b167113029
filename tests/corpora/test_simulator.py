import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import pytest

from dast.corpora.simulator import cues, statements
from dast.corpora.simulator.bank import read_service_bank
from dast.corpora.simulator.dialogues import simulate
from dast.corpora.simulator.kinds import Kind, kind_of
from dast.corpora.simulator.task import Task
from dast.corpora.simulator.text import fill, plain
from dast.corpora.simulator.typist import Typist
from dast.corpora.simulator.values import Value, draw_value, spellings
from dast.processing.dialogue import Dialogue, Frame, LabelledState, Turn
from dast.processing.schema import DONTCARE, NO_INTENT

BANK = {entry.service.name: entry for entry in read_service_bank()}


@dataclass
class Step:
    """A user frame, with what came before it."""

    turn: Turn
    frame: Frame
    before: LabelledState
    after: LabelledState
    prompt: Turn | None
    elsewhere: set[str]
    """The values that other services hold."""

    def slots(self, act: str) -> set[str]:
        return {action.slot for action in self.frame.actions if action.act == act}

    @property
    def changed(self) -> set[str]:
        return {s for s, values in self.after.slot_values.items() if self.before.slot_values.get(s) != values}


def steps_of(dialogue: Dialogue) -> Iterator[Step]:
    states: dict[str, LabelledState] = {}
    for prompt, turn in zip((None, *dialogue.turns), dialogue.turns, strict=False):
        for frame in turn.frames:
            if frame.state:
                others = [state for name, state in states.items() if name != frame.service]
                elsewhere = {values[0] for state in others for values in state.slot_values.values()}
                yield Step(turn, frame, states.get(frame.service, LabelledState()), frame.state, prompt, elsewhere)
                states[frame.service] = frame.state


def spanned(turn: Turn | None, service: str) -> set[tuple[str, str]]:
    if turn is None or (frame := turn.frame(service)) is None:
        return set()
    return {(span.slot, turn.utterance[span.start : span.end]) for span in frame.spans}


@pytest.fixture(scope="module")
def dialogues() -> list[Dialogue]:
    rng, services = Random(0), list(BANK.values())
    return [simulate(rng.sample(services, 1 + (n % 3 == 0)), rng, str(n)) for n in range(1500)]


@pytest.fixture(scope="module")
def steps(dialogues: list[Dialogue]) -> list[Step]:
    return [step for dialogue in dialogues for step in steps_of(dialogue)]


def test_speakers_alternate_and_only_user_frames_have_a_state(dialogues: list[Dialogue]) -> None:
    for dialogue in dialogues:
        for turn, following in pairwise(dialogue.turns):
            assert turn.speaker != following.speaker
        for index, turn in enumerate(dialogue.turns):
            assert turn.utterance.strip() and "{" not in turn.utterance
            assert turn.frames or (index, turn.speaker) == (0, "USER")
            assert all((frame.state is not None) == (turn.speaker == "USER") for frame in turn.frames)


def test_spans_lie_on_word_boundaries_and_only_on_free_text(dialogues: list[Dialogue]) -> None:
    for turn in (turn for dialogue in dialogues for turn in dialogue.turns):
        padded = f" {turn.utterance} "
        for frame in turn.frames:
            for span in frame.spans:
                assert not BANK[frame.service].slots[span.slot].slot.options
                assert not padded[span.start].isalnum() and not padded[span.end + 1].isalnum(), turn


def test_states_hold_only_what_the_schema_allows(steps: list[Step]) -> None:
    for step in steps:
        bank = BANK[step.frame.service]
        assert step.after.active_intent in (NO_INTENT, *bank.openings)
        for name, values in step.after.slot_values.items():
            assert name in bank.service.fillable_slots
            if options := bank.slots[name].slot.options:
                assert len(values) == 1 and values[0] in (*options, DONTCARE)


def carried_over(step: Step) -> set[str]:
    """The slots that change to a value that another service holds, and that the last exchange does not give."""
    said = spanned(step.turn, step.frame.service) | spanned(step.prompt, step.frame.service)
    unsaid = step.changed - step.slots("INFORM") - {name for name, _ in said}
    return {name for name in unsaid if step.after.slot_values[name][0] in step.elsewhere}


def test_some_values_are_carried_over_from_the_other_service(steps: list[Step]) -> None:
    kinds = {kind_of(BANK[step.frame.service].slots[name]) for step in steps for name in carried_over(step)}
    assert {Kind.DATE, Kind.TIME} <= kinds


def test_any_other_new_value_is_stated_by_the_user_or_accepted_from_the_last_system_turn(steps: list[Step]) -> None:
    for step in steps:
        for name in step.changed - carried_over(step):
            is_stated = name in step.slots("INFORM")
            assert is_stated or step.slots("AFFIRM") or step.slots("SELECT"), step
            value = step.after.slot_values[name][0]
            if value != DONTCARE and not BANK[step.frame.service].slots[name].slot.options:
                assert (name, value) in spanned(step.turn if is_stated else step.prompt, step.frame.service)


def test_every_user_span_is_the_value_in_the_state(steps: list[Step]) -> None:
    for step in steps:
        for name, text in spanned(step.turn, step.frame.service):
            assert text in step.after.slot_values[name], step


def test_requests_last_one_turn_and_the_system_answers_them(steps: list[Step]) -> None:
    for step, following in pairwise(steps):
        assert set(step.after.requested_slots) == step.slots("REQUEST")
        if following.before is step.after and following.prompt and following.prompt.frame(step.frame.service):
            answered = {name for name, _ in spanned(following.prompt, step.frame.service)}
            results = {slot.name for slot in BANK[step.frame.service].results}
            assert step.slots("REQUEST") & results <= answered


def test_rare_moves_all_occur_but_most_turns_give_values(steps: list[Step]) -> None:
    acts = {action.act for step in steps for action in step.frame.actions}
    assert acts == {
        *("INFORM", "REQUEST", "SELECT", "AFFIRM", "NEGATE", "REQUEST_ALTS", "THANK_YOU", "GOODBYE"),
        *("INFORM_INTENT", "AFFIRM_INTENT", "NEGATE_INTENT"),
    }
    assert any(step.before.slot_values.keys() - step.after.slot_values.keys() for step in steps)
    assert any(step.changed & step.before.slot_values.keys() for step in steps)
    assert any(step.slots("INFORM") - step.changed for step in steps)
    assert any((DONTCARE,) in step.after.slot_values.values() for step in steps)
    assert any(len(step.turn.frames) == 2 for step in steps)
    assert sum(bool(step.changed) for step in steps) > 0.55 * len(steps)


def test_dialogues_are_short_and_a_quarter_open_with_the_system(dialogues: list[Dialogue]) -> None:
    user_turns = sum(turn.speaker == "USER" for dialogue in dialogues for turn in dialogue.turns)
    assert 4 < user_turns / len(dialogues) < 7
    assert 0.2 < sum(d.turns[0].speaker == "SYSTEM" for d in dialogues) / len(dialogues) < 0.3


def test_both_services_are_served_in_the_order_given(dialogues: list[Dialogue]) -> None:
    for dialogue in dialogues:
        assert tuple(dict.fromkeys(step.frame.service for step in steps_of(dialogue))) == dialogue.services


def test_a_seed_gives_the_same_dialogues_under_any_hash_seed() -> None:
    script = (
        "import random; from dast.corpora.simulator import bank, dialogues;"
        "rng, services = random.Random(3), bank.read_service_bank();"
        "print(ascii([dialogues.simulate(rng.sample(services, 2), rng, '') for _ in range(60)]))"
    )
    one, other = (
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    )
    assert one == other


@pytest.mark.parametrize("names", [(), ("pawnShop", "pawnShop"), ("pawnShop", "glazier", "keg_hire")])
def test_anything_but_one_service_or_two_different_ones_is_refused(names: tuple[str, ...]) -> None:
    with pytest.raises(ValueError, match="one service or two"):
        simulate([BANK[name] for name in names], Random(0), "")


def test_an_unasked_value_is_never_bare_when_another_slot_could_take_it() -> None:
    lenses, rng = BANK["ContactLensReorder"], Random(0)
    left = lenses.slots["leftPower"]
    assert cues.speaks_for_itself(lenses, lenses.slots["wearSchedule"])
    for _ in range(100):
        task = Task(lenses, lenses.service.intents[0], rng, Typist())
        assert plain(statements.volunteer(task, left)) != task.values[left].said


def test_dates_vary_far_beyond_the_banks_examples() -> None:
    slot, rng = BANK["dental_surgery"].slots["appt_date"], Random(0)
    assert len({draw_value(slot, rng) for _ in range(200)}) > 5 * len(slot.examples)


def test_an_article_is_optional_unless_it_is_the_number() -> None:
    slots = BANK["meeting_rooms"].slots
    assert spellings(slots["room"], Value("the Fishbowl", "the Fishbowl")) == ("the Fishbowl", "Fishbowl")
    assert spellings(slots["length"], Value("an hour", "an hour")) == ("an hour",)


def test_a_phrases_article_gives_way_to_the_value() -> None:
    assert plain(fill("in the {}", "the Fishbowl")) == "in the Fishbowl"
    assert plain(fill("a {} job", "urgent")) == "an urgent job"
