import json
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest
from samples import DIALOGUES, LEARNABLE, SERVICES, TYPED_VALUE, write_corpus

from dast.corpora.messages import to_messages
from dast.processing.dialogue import Turn


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
def test_predictions_score_against_their_reference(dast_command, checkpoint, kind, tmp_path, suffix):
    data, output = write_corpus(tmp_path / "dev", LEARNABLE[kind]), tmp_path / "new" / f"predicted.{suffix}"
    assert dast_command("predict", data, "--output", output, "--model", checkpoint(kind)).returncode == 0
    for protocol in ("sgd", "exact"):
        result = json.loads(dast_command("score", data, output, "--protocol", protocol, "--json").stdout)
        assert (result["protocol"], result["joint_goal_accuracy"], result["slot_accuracy"]) == (protocol, 1, 1)
        assert ("intent_accuracy" in result) == (kind != "sm-dst")


def test_plain_messages_need_no_labels(dast_command, checkpoint, tmp_path):
    (tmp_path / "chat.jsonl").write_text(json.dumps({"role": "user", "content": TYPED_VALUE.turns[0].utterance}))
    options = ["--schema", write_corpus(tmp_path / "dev") / "schema.json", "--output", tmp_path / "out.json"]
    dast_command("predict", tmp_path / "chat.jsonl", *options, "--model", checkpoint())
    (dialogue,) = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))
    assert dialogue["turns"][0]["frames"][1]["state"]["slot_values"] == {"destination": ["Café Zoë 🍕 東京"]}
    assert dialogue["dast"] == {"format_version": 1, "services": "auto", "system_acts": False}
    assert "needs frames" in dast_command("predict", tmp_path / "chat.jsonl", *options, "--services", "gold").stderr


def test_the_table_names_the_protocol_and_splits_seen_from_unseen(dast_command, tmp_path):
    data = write_corpus(tmp_path / "dev")
    (tmp_path / "train").mkdir()
    (tmp_path / "train" / "schema.json").write_text(json.dumps(SERVICES[:1]))
    (tmp_path / "p.jsonl").write_text(
        "\n".join(json.dumps(to_messages(d.to_dict())) for d in DIALOGUES).replace('"Blue Boar"', '"x"')
    )
    shown = dast_command("score", data, tmp_path / "p.jsonl", "--by-slot").stdout
    rows = [line.split() for line in shown.splitlines()]
    assert shown.startswith("protocol: sgd")
    assert ["seen", "services", "9", "0.7778"] in [row[:4] for row in rows]
    assert ["unseen", "services", "3", "1.0000"] in [row[:4] for row in rows]
    assert ["Inn/name", "9", "0.7778"] in rows


def test_a_cut_input_is_reported(dast_command, checkpoint, tmp_path):
    data = write_corpus(tmp_path / "dev", [replace(TYPED_VALUE, turns=(Turn("USER", "a cab " * 200),))])
    run = dast_command("predict", data, "--output", tmp_path / "out.json", "--model", checkpoint("da-dst"))
    assert "was cut, at 1 user turn" in run.stderr


def test_an_interrupted_run_leaves_the_old_output(dast_command, checkpoint, tmp_path):
    import torch

    data, output, calls = write_corpus(tmp_path / "dev"), tmp_path / "out" / "predicted.json", []
    options = ["predict", data, "--output", output, "--model", checkpoint()]
    dast_command(*options)
    good = output.read_bytes()

    def interrupt_third_dialogue(module, *_):
        calls.extend([1] * (type(module).__name__ == "StreamDST"))
        if len(calls) == 3:
            raise KeyboardInterrupt

    with torch.nn.modules.module.register_module_forward_hook(interrupt_third_dialogue):
        assert dast_command(*options, "--services", "gold").returncode != 0
    assert [(path, path.read_bytes()) for path in output.parent.iterdir()] == [(output, good)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict absent.json --schema dev/schema.json --output o.json", "absent.json: No such file"),
        (
            "predict broken.json --schema dev/schema.json --output o.json",
            "broken.json: line 1, column 2: not valid JSON",
        ),
        ("predict short.json --output o.json", "name one with --schema"),
        ("predict dev --output dev", "dev: this is a folder"),
        ("predict short.json --schema dev/schema.json --output short.json", "would overwrite an input"),
        ("predict dev --output dev/dialogues_001.json", "would overwrite an input"),
        (
            "predict dev --schema inn.json --services listed --output o.json",
            'dialogue "typed_value": the schema lacks its service "Cab"',
        ),
        ("predict dev --output o.json --model ./nowhere", "./nowhere: no such folder"),
        ("predict dev --output o.json --device abacus", 'cannot use the device "abacus"'),
        ("predict dev --output o.json --system-acts", "stream-dst reads only text"),
        ("score dev short.json", '"retracted"'),
        (
            "score dev future.json",
            'future.json: dialogue "offer_accepted": its format version, 2, needs a newer release',
        ),
        ("score dev dev/schema.json", "schema.json"),
        ("chat --schema broken.json", "broken.json: line 1"),
    ],
)
def test_bad_input_gets_one_clear_line(dast_command, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path / "dev")
    (tmp_path / "broken.json").write_text("[")
    (tmp_path / "inn.json").write_text(json.dumps(SERVICES[0]))
    (tmp_path / "short.json").write_text(json.dumps([dialogue.to_dict() for dialogue in DIALOGUES[:-1]]))
    (tmp_path / "future.json").write_text(
        json.dumps([d.to_dict() | {"dast": {"format_version": 2}} for d in DIALOGUES])
    )
    run = dast_command(*arguments.split())
    assert run.returncode == 1 and run.stderr.startswith("error: ") and run.stderr.count("\n") == 0
    assert message in run.stderr
    assert not (tmp_path / "o.json").exists()


def test_help_and_score_do_not_import_torch(tmp_path):
    data = write_corpus(tmp_path)
    script = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; from dast.cli.app import main; main()"
    )
    for arguments, expected in [(["--help"], "predict"), (["score", data, data], "1.0000")]:
        run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
        assert run.returncode == 0 and expected in run.stdout, run.stderr


def test_errors_are_listed_once_where_they_enter_and_tags_are_scored(dast_command, tmp_path):
    dialogue = DIALOGUES[0].to_dict()
    dialogue["turns"][0]["tags"] = ["terse"]
    data = write_corpus(tmp_path / "dev")
    (data / "dialogues_001.json").write_text(json.dumps([dialogue]))
    (tmp_path / "p.json").write_text(json.dumps([dialogue]).replace('["Blue Boar"]', '["[red]x"]'))
    result = json.loads(dast_command("score", data, tmp_path / "p.json", "--errors", "--json").stdout)
    assert [(e["user"], e["slot"], e["expected"], e["predicted"]) for e in result["errors"]] == [
        ("great, book it", "name", ["Blue Boar"], "[red]x")
    ]
    assert result["joint_goal_accuracy"] < result["by_tag"]["terse"]["joint_goal_accuracy"] == 1
    shown = dast_command("score", data, tmp_path / "p.json", "--errors").stdout
    assert 'Inn/name: expected "Blue Boar", got "[red]x"' in shown


def test_json_lines_are_never_held_whole(dast_command, checkpoint, tmp_path):
    line = {"messages": [{"role": "user", "content": "a cab"}], "note": "x" * 10**6}
    (tmp_path / "large.jsonl").write_text(f"{json.dumps(line)}\n" * 30)
    options = ["--schema", write_corpus(tmp_path / "dev") / "schema.json", "--output", tmp_path / "out.jsonl"]
    options += ["--model", checkpoint()]
    tracemalloc.start()
    run = dast_command("predict", tmp_path / "large.jsonl", *options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "Wrote 30 dialogue" in run.stderr and peak < 15 * 10**6
