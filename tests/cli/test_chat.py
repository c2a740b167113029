import json

from samples import OFFER_ACCEPTED, write_corpus


def test_with_no_arguments_it_tracks_the_example_schema(dast_command):
    run = dast_command("chat", stdin=b"system: What size?\nlarge\n")
    assert (run.returncode, run.stderr) == (0, "")
    assert "system: What size?\nuser: large\n" in run.stdout and "* size = large" in run.stdout


def test_a_piped_transcript_gives_a_state_for_each_user_turn(dast_command, checkpoint, kind, tmp_path):
    lines = [f"{turn.speaker}: {turn.utterance}" for turn in OFFER_ACCEPTED.turns] + [
        "/undo",
        "/reset",
        "user:",
        "/quit",
        "hi",
    ]
    options = ["--schema", write_corpus(tmp_path) / "schema.json", "--model", checkpoint(kind), "--json"]
    run = dast_command("chat", *options, stdin="\r\n\r\n".join(lines).encode("utf-8-sig"))
    first, second, third, undone, after_reset = (
        json.loads(line)["Inn"]["slot_values"] for line in run.stdout.splitlines()
    )
    assert first == {"area": "centre", "parking": "Yes"}
    assert third == first | {"name": "Blue Boar", "guests": "2"}
    assert undone == second != third
    assert after_reset.get("name") is None


def test_markup_and_escape_codes_show_as_text(dast_command):
    run = dast_command("chat", stdin=b"[bold]hi[/bold] :pizza: \x1b[2J\n")
    assert "user: [bold]hi[/bold] :pizza: \\x1b[2J" in run.stdout and "\x1b" not in run.stdout


def test_bad_piped_input_is_refused_with_its_line(dast_command):
    run = dast_command("chat", stdin=b"hi\n" + b"x" * 20_001)
    assert (
        run.returncode == 1 and "standard input: line 2: user turn: the utterance has 20,001 characters" in run.stderr
    )
    assert "not UTF-8" in dast_command("chat", stdin=b"caf\xe9\n").stderr
