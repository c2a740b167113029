"""Uploads go to a loopback stand-in for the Hub, and are then used where dast is not installed."""

import json
import os
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import pytest
from bare_install import only_packages
from gradio_client import Client
from huggingface_hub import ModelCard, SpaceCard
from loopback_hub import TOKEN, LoopbackHub
from samples import DIALOGUES, OFFER_ACCEPTED, SERVICES, messages, talk
from spaces import started_space

import dast

ROOT = Path(__file__).parents[2]


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with LoopbackHub() as server:
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", server.address)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(tmp_path / "home" / "token"))
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server
        server.shutdown()


def bare_environment(hub, tmp_path, *requirements):
    return os.environ | {
        "PYTHONPATH": str(only_packages(tmp_path / "site", *requirements)),
        "HF_HOME": str(tmp_path / "home"),
        "HF_ENDPOINT": hub.address,
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_XET": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        "GRADIO_ANALYTICS_ENABLED": "False",
    }


def output_of(script, data, environment, folder):
    command = [sys.executable, "-S", "-c", f"import json, sys; data = json.load(sys.stdin); {script}"]
    run = subprocess.run(command, input=json.dumps(data), env=environment, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def checked_out(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@contextmanager
def visited_space(folder, environment):
    with started_space(folder, environment, "-S") as address:
        yield Client(address, verbose=False, analytics_enabled=False)


def test_a_pushed_checkpoint_loads_by_its_id(hub, dast_command, checkpoint, tmp_path):
    run = dast_command("push", "checkpoint", "team/tracker", "--model", checkpoint())
    assert run.returncode == 0 and f"{hub.address}/team/tracker" in run.stdout, run.stderr
    script = (
        "from transformers import pipeline;"
        "print(json.dumps(pipeline('dialogue-state-tracking', model='team/tracker', trust_remote_code=True)(data)))"
    )
    conversation = {"schema": SERVICES, "turns": messages(OFFER_ACCEPTED)}
    states = output_of(script, conversation, bare_environment(hub, tmp_path, "torch", "transformers"), tmp_path)
    assert states == [state.to_dict() for state in talk(dast.load(checkpoint()).start(SERVICES), OFFER_ACCEPTED.turns)]
    files = hub.files["models/team/tracker"]
    assert not any(TOKEN.encode() in content for content in files.values())
    results = {
        result.metric_type: result.metric_value for result in ModelCard(files["README.md"].decode()).data.eval_results
    }
    assert results["joint_goal_accuracy"] == 1


def test_the_command_the_method_and_a_dry_run_give_the_same_files(hub, dast_command, checkpoint, kind, tmp_path):
    dast_command("push", "checkpoint", "team/command", "--model", checkpoint(kind))
    dast_command("push", "checkpoint", "team/dry", "--model", checkpoint(kind), "--dry-run", tmp_path / "dry")
    dast.load(checkpoint(kind)).model.push_to_hub("team/method", private=True)
    written = {file.name: file.read_bytes() for file in (tmp_path / "dry").iterdir()}
    assert {"README.md", "model.safetensors", "tokenizer.json", "dast_tracker.py"} <= set(written)
    assert hub.files == {"models/team/command": written, "models/team/method": written}
    assert hub.private == {"models/team/command": False, "models/team/method": True}


def test_the_pushed_space_starts_from_its_own_folder(hub, dast_command, checkpoint, tmp_path):
    assert dast_command("push", "space", "team/demo", "--model", checkpoint()).returncode == 0
    folder = checked_out(hub.files["spaces/team/demo"], tmp_path / "space")
    assert SpaceCard.load(folder / "README.md").data.sdk == "gradio"
    requirements = (folder / "requirements.txt").read_text().split()
    assert set(requirements) <= set(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    with visited_space(folder, bare_environment(hub, tmp_path, "gradio", *requirements)) as page:
        assert "Pizza" in json.dumps(page.config)


def test_the_pushed_metric_loads_by_its_id_and_serves_its_page(hub, dast_command, tmp_path):
    assert dast_command("push", "metric", "team/dst-accuracy").returncode == 0
    folder = checked_out(hub.files["spaces/team/dst-accuracy"], tmp_path / "space")
    environment = bare_environment(hub, tmp_path, "gradio", *(folder / "requirements.txt").read_text().split())
    dialogues = [dialogue.to_dict() for dialogue in DIALOGUES]
    script = "import evaluate; print(json.dumps(evaluate.load('team/dst-accuracy').compute(**data)))"
    result = output_of(script, {"references": dialogues, "predictions": dialogues}, environment, tmp_path)
    assert result["joint_goal_accuracy"] == 1
    with visited_space(folder, environment) as page:
        assert page.predict(protocol="sgd", api_name="/scores")["joint_goal_accuracy"] == 0.75
        assert "references: not valid JSON" in page.predict("[", api_name="/scores")["error"]


@pytest.mark.parametrize(
    ("token", "arguments", "message"),
    [
        ("", "metric team/metric", "needs a Hugging Face token"),
        ("hf_wrongToken", "metric team/metric", "401: Invalid credentials: Bearer [token]). The token is not valid"),
        (TOKEN, "metric others/metric", "403: You may not write to this namespace). The token needs write access"),
        (TOKEN, "metric team/a/b", "not a repository's id"),
        (TOKEN, "metric team/scoring", 'cannot load under the name "scoring"'),
        (TOKEN, "metric team/metric --model x", "The metric has no model"),
        (TOKEN, "metric team/metric --dry-run .", "needs a new or empty folder"),
    ],
)
def test_a_failed_push_says_why_and_hides_the_token(hub, dast_command, monkeypatch, token, arguments, message):
    monkeypatch.setenv("HF_TOKEN", token)
    run = dast_command("push", *arguments.split())
    assert run.returncode == 1 and message in run.stderr
    assert "hf_" not in run.stdout + run.stderr and not hub.files


def test_a_private_push_leaves_a_public_repository_alone(hub, dast_command):
    hub.files["spaces/team/metric"], hub.private["spaces/team/metric"] = {}, False
    assert "exists and is public" in dast_command("push", "metric", "team/metric", "--private").stderr
    assert hub.files == {"spaces/team/metric": {}}
