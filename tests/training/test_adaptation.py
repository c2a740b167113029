import re
from dataclasses import replace

import pytest
import torch
from samples import DIALOGUES, SCHEMA, write_corpus

import dast
from dast.corpora.corpus import check_labels
from dast.corpora.example_values import read_example_values, with_labelled_values
from dast.corpora.simulated import improvised_corpus
from dast.processing.schema import Intent, Schema, Service, Slot
from dast.training import adaptation
from dast.training.starting_point import with_settings


@pytest.fixture(autouse=True)
def few_simulated_dialogues(monkeypatch):
    monkeypatch.setattr(adaptation, "_SIMULATED", 60)


def values_of(corpus, slot):
    frames = (frame for dialogue in corpus.dialogues for turn in dialogue.turns for frame in turn.frames)
    return {frame.state.slot_values[slot][0] for frame in frames if frame.state and slot in frame.state.slot_values}


def test_any_schema_can_be_simulated():
    slots = (
        Slot("{gift}_wrap", options=("yes", "no")),
        Slot("colour", "{}", ("dark_red", "3")),
        Slot("only", options=("one",)),
        Slot("day", type="date"),
        Slot("count", type="integer"),
        Slot("plant"),
        Slot("東京"),
    )
    asks = (Intent("{Look}"), Intent("Buy", required_slots=("plant",)))
    schema = Schema((Service("Bare", "", slots), Service("Asks", ".", slots, asks), Service("Talk", "", (), asks[:1])))
    corpus = improvised_corpus(schema, {"Bare": {"plant": ["fern"]}, "Asks": {"plant": ["fern"]}}, 300, "seed")
    for dialogue in corpus.dialogues:
        check_labels(dialogue, schema, "simulated")
    assert values_of(corpus, "{gift}_wrap") - {"dontcare"} == {"yes", "no"}
    assert values_of(corpus, "colour") - {"dontcare"} == {"dark_red", "3"}
    assert "fern" in values_of(corpus, "plant") and len(values_of(corpus, "day")) > 10


def test_example_values_stay_as_typed_and_join_the_labelled_ones(tmp_path):
    (tmp_path / "values.yaml").write_text("Inn:\n  name: [007, no]\n")
    values = with_labelled_values(read_example_values(tmp_path / "values.yaml", SCHEMA), DIALOGUES)
    assert values["Inn"]["name"] == ["007", "no", "Blue Boar", "Green Man"]


def test_a_schema_alone_gives_an_ordinary_checkpoint(dast_command, checkpoint, tmp_path):
    options = ["--schema", dast.EXAMPLE_SCHEMA, "--model", checkpoint(), "--steps", 5]
    run = dast_command("adapt", *options, "--output", tmp_path / "adapted")
    assert re.search(r"40 held-out simulated .* 0\.\d+ before, 0\.\d+ after", run.stdout), run.stderr
    before, after = (dast.load(folder).model for folder in (checkpoint(), tmp_path / "adapted"))
    assert any(not old.equal(new) for old, new in zip(before.parameters(), after.parameters(), strict=True))
    card = (tmp_path / "adapted" / "README.md").read_text()
    assert "the test dialogues" in card and "over the user's schema" in card


def test_held_out_conversations_are_not_trained_on(checkpoint, monkeypatch):
    taught, trainer = [], adaptation.Trainer

    def watched(tracker, sources, *others):
        taught.extend(dialogue.dialogue_id for source in sources for dialogue in source.corpus.dialogues)
        return trainer(tracker, sources, *others)

    monkeypatch.setattr(adaptation, "Trainer", watched)
    dialogues = [replace(dialogue, dialogue_id=f"mine {at}") for at, dialogue in enumerate(DIALOGUES * 4)]
    adapted = adaptation.adapt(dast.load(checkpoint()), SCHEMA, dialogues, {}, steps=2, minutes=5, seed=0)
    held_out = {dialogue.dialogue_id for dialogue in adapted.held_out.dialogues}
    assert len(held_out) == 5 and adapted.before == 1
    assert {name for name in taught if name.startswith("mine")} == {d.dialogue_id for d in dialogues} - held_out


def test_a_refit_starts_afresh_on_every_conversation_and_keeps_the_held_out_score(checkpoint, monkeypatch):
    runs, trainer = [], adaptation.Trainer

    def watched(tracker, sources, validation, recipe, accelerator):
        taught = {d.dialogue_id for d in sources[-1].corpus.dialogues}
        assert validation is None or taught.isdisjoint(d.dialogue_id for d in validation.dialogues)
        assert all(map(torch.equal, tracker.model.parameters(), dast.load(checkpoint()).model.parameters()))
        runs.append((len(taught), recipe.minutes))
        return trainer(tracker, sources, validation, recipe, accelerator)

    monkeypatch.setattr(adaptation, "Trainer", watched)
    dialogues = [replace(dialogue, dialogue_id=f"mine {at}") for at, dialogue in enumerate(DIALOGUES * 4)]
    adapted = adaptation.adapt(dast.load(checkpoint()), SCHEMA, dialogues, {}, steps=2, minutes=6, seed=0, refit=True)
    assert runs == [(15, 3), (20, 3)]
    provenance = adapted.tracker.model.config.provenance
    assert "the user's own labelled conversations: 20 dialogues" in provenance["data"]
    assert "validation" not in provenance and adapted.after > 0.5


@pytest.mark.parametrize(("flags", "taught"), [([], 5), (["--no-refit"], 4)])
def test_the_command_says_when_it_wrote_a_refit(dast_command, checkpoint, tmp_path, flags, taught):
    write_corpus(tmp_path / "own", DIALOGUES)
    options = ["--schema", tmp_path / "own/schema.json", "--dialogues", tmp_path / "own", "--steps", 1, *flags]
    run = dast_command("adapt", *options, "--model", checkpoint(), "--output", tmp_path / "adapted")
    assert ("trained again on all 5" in run.stdout) == (taught == 5), run.stderr
    assert f"labelled conversations: {taught} dialogues" in (tmp_path / "adapted" / "README.md").read_text()


@pytest.mark.parametrize(("dialogues", "weight"), [(DIALOGUES, 1), ([], 0.25)])
def test_only_labelled_conversations_end_the_push_to_fill_slots(checkpoint, dialogues, weight):
    tracker = with_settings(dast.load(checkpoint()), {"empty_weight": 0.25})
    adapted = adaptation.adapt(tracker, SCHEMA, dialogues, {}, steps=1, minutes=5, seed=0)
    assert adapted.tracker.processor.settings["empty_weight"] == weight


@pytest.mark.parametrize(
    ("count", "asked", "steps"), [(0, None, 400), (4, None, 150), (40, None, 300), (90, None, 400), (4, 900, 900)]
)
def test_the_steps_suit_the_number_of_conversations_unless_given(checkpoint, monkeypatch, count, asked, steps):
    def stopped(tracker, sources, held_out, recipe, accelerator):
        raise InterruptedError(recipe.steps)

    monkeypatch.setattr(adaptation, "Trainer", stopped)
    monkeypatch.setattr(adaptation, "_SIMULATED", 4)
    dialogues = [replace(DIALOGUES[0], dialogue_id=str(at)) for at in range(count)]
    with pytest.raises(InterruptedError, match=f"^{steps}$"):
        adaptation.adapt(dast.load(checkpoint()), SCHEMA, dialogues, {}, asked, minutes=5, seed=0)


@pytest.mark.parametrize(
    ("examples", "arguments", "message"),
    [
        ("Inns: {name: [a]}", "", 'values.yaml: the schema has no service "Inns". Did you mean "Inn"?'),
        ("Inn: {area: [a]}", "", 'values.yaml: service "Inn": it has no free-text slot "area"'),
        ("Inn: {name: a}", "", '"name" should be a list'),
        ("Inn: {name: ['']}", "", 'each value of "name" should have 1 to'),
        ("{}", "--dialogues dev", "dev: it has 2 conversation(s), and adapting needs 4"),
        ("{}", "--output dev", "dev: --output needs a new or empty folder"),
    ],
)
def test_bad_input_is_refused_before_training(dast_command, tmp_path, monkeypatch, examples, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path / "dev", DIALOGUES[:2])
    (tmp_path / "values.yaml").write_text(examples)
    options = ["--schema", "dev/schema.json", "--examples", "values.yaml", "--output", "out", *arguments.split()]
    assert message in dast_command("adapt", *options).stderr
