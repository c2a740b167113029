"""`accelerate launch train.py`, in real processes."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from samples import write_corpus
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

ROOT = Path(__file__).parents[2]


@pytest.fixture
def recipe(tmp_path, encoder):
    for split in ("train", "dev"):
        write_corpus(tmp_path / "corpus" / split)
    settings = {
        "model": {"encoder": encoder(), "dropout": 0.1},
        "data_dir": str(tmp_path),
        "train": [{"corpus": "sgd", "path": "corpus", "batch_turns": 3, "distractors": 1, "simplify": 0.2}],
        "validation": {"corpus": "sgd", "path": "corpus", "services": "auto", "protocol": "exact"},
        "output_dir": str(tmp_path / "run"),
        "steps": 40,
        "learning_rate": 3e-3,
        "head_learning_rate": 3e-3,
        "warmup_steps": 5,
        "gradient_accumulation": 2,
        "save_every": 5,
        "validate_every": 15,
    }
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(settings))
    return tmp_path / "recipe.yaml"


def launch(recipe, *overrides, processes=1):
    command = [sys.executable, "-m", "accelerate.commands.launch", "--num_processes", processes, "--num_machines", 1]
    if processes > 1:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        # With --cpu, Accelerate would quietly run one process.
        command += ["--multi_gpu", "--main_process_ip", "127.0.0.1", "--main_process_port", port]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    return subprocess.Popen(
        [*map(str, [*command, "train.py", "--recipe", recipe, *overrides])],
        cwd=ROOT,
        env=os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": loopback, "CUDA_VISIBLE_DEVICES": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(process):
    output, _ = process.communicate(timeout=300)
    assert process.returncode == 0, output
    return output


def last_state(run):
    folder = max(run.glob("state-*"))
    return json.loads((folder / "progress.json").read_text()), (folder / "model.safetensors").read_bytes()


def test_two_processes_validate_to_the_same_score_as_one(recipe, dast_command):
    run, data = recipe.parent / "run", recipe.parent / "corpus" / "dev"
    output = finish(launch(recipe, "--steps", 16, "--log_with", "tensorboard", "--log-every=4", processes=2))
    record, _ = last_state(run)
    assert record["settings"]["processes"] == 2
    assert "on 2 process(es)" in output and "could not be aligned" in output

    # Five dialogues do not divide between two processes, so a dropped or a repeated one would show.
    dast_command("predict", data, "--model", run / "best", "--output", run / "predicted.json")
    alone = json.loads(dast_command("score", data, run / "predicted.json", "--protocol", "exact", "--json").stdout)
    best = max(reversed(record["progress"]["validations"]), key=lambda scores: scores["joint_goal_accuracy"])
    scores = {name: value for name, value in best.items() if name != "step"}
    assert scores == {name: alone[name] for name in scores}
    assert 0 < scores["slot_accuracy"] < 1

    logged = EventAccumulator(str(run / "logs")).Reload()
    assert [event.step for event in logged.Scalars("train/loss")] == [4, 8, 12, 16]
    assert [event.step for event in logged.Scalars("validation/joint_goal_accuracy")] == [15, 16]


def test_a_killed_run_resumes_to_the_very_same_weights(recipe):
    whole, broken = recipe.parent / "whole", recipe.parent / "run"
    undisturbed = launch(recipe, "--output_dir", whole)
    victim = launch(recipe)
    while not any(broken.glob("state-*")) and victim.poll() is None:
        time.sleep(0.01)
    os.killpg(victim.pid, signal.SIGKILL)
    victim.communicate()
    reached = last_state(broken)[0]["progress"]["step"]
    assert 0 < reached < 40

    assert f"Training from step {reached} " in finish(launch(recipe))
    finish(undisturbed)
    (resumed, resumed_weights), (expected, expected_weights) = last_state(broken), last_state(whole)
    assert resumed_weights == expected_weights
    assert resumed["progress"] | {"seconds": 0} == expected["progress"] | {"seconds": 0}


def test_a_mistake_in_the_recipe_gets_one_line(recipe):
    command = [sys.executable, "train.py", "--recipe", recipe, "--lerning_rate", "1"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 1
    assert (
        run.stderr == f'error: {recipe} with its overrides: unknown key "lerning_rate". Did you mean "learning_rate"?\n'
    )
