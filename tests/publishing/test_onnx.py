import json
import shutil

import pytest
import torch
from samples import DIALOGUES, SERVICES, talk, write_corpus

import dast
from dast.publishing.onnx_export import export


@pytest.fixture(scope="module")
def exported(checkpoint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    export(dast.load(checkpoint()), folder, int8=False)
    return folder


def test_the_graph_gives_pytorch_states_and_confidences(exported):
    plain, fast = dast.load(exported), dast.load(exported, backend="onnx")
    # The last is longer than the window.
    for turns in [*(dialogue.turns for dialogue in DIALOGUES), DIALOGUES[0].turns * 12]:
        for expected, found in zip(talk(plain.start(SERVICES), turns), talk(fast.start(SERVICES), turns), strict=True):
            assert found.to_dict() == expected.to_dict()
            for name, service in expected.services.items():
                for slot, value in service.values.items():
                    assert found[name].values[slot].confidence == pytest.approx(value.confidence, abs=1e-3)


def test_the_graph_takes_other_shapes_of_schema_and_a_long_utterance(exported):
    plain, fast = dast.load(exported), dast.load(exported, backend="onnx")
    schema = {"service_name": "Cab", "description": "A cab", "slots": [{"name": "destination", "description": "Where"}]}
    for text in ("", "a cab to the Green Man " * 60):
        assert fast.start(schema).user(text).to_dict() == plain.start(schema).user(text).to_dict()


def test_an_int8_export_predicts_and_travels_with_its_checkpoint(dast_command, checkpoint, exported, tmp_path):
    data, output, folder = write_corpus(tmp_path / "dev"), tmp_path / "out.json", tmp_path / "int8"
    assert dast_command("export", folder, "--model", checkpoint()).returncode == 0
    assert (folder / "model.onnx").stat().st_size < (exported / "model.onnx").stat().st_size
    dast_command("push", "checkpoint", "team/tracker", "--model", folder, "--dry-run", tmp_path / "pushed")
    dast_command("predict", data, "--output", output, "--model", tmp_path / "pushed", "--backend", "onnx")
    assert json.loads(dast_command("score", data, output, "--json").stdout)["joint_goal_accuracy"] == 1


def test_a_missing_damaged_or_outdated_graph_is_refused(checkpoint, exported, tmp_path):
    with pytest.raises(dast.InputError, match="dast export"):
        dast.load(checkpoint(), backend="onnx")
    folder = shutil.copytree(exported, tmp_path / "copy")
    retrained = dast.load(folder)
    with torch.no_grad():
        next(retrained.model.parameters()).add_(0.1)
    retrained.save_pretrained(folder)
    with pytest.raises(dast.InputError, match="made from another model"):
        dast.load(folder, backend="onnx")
    (folder / "model.onnx").write_bytes(b"half a file")
    with pytest.raises(dast.InputError, match="not a readable graph"):
        dast.load(folder, backend="onnx")


def test_only_stream_dst_exports(dast_command, checkpoint, tmp_path):
    assert "only stream-dst" in dast_command("export", tmp_path / "out", "--model", checkpoint("da-dst")).stderr
    assert not (tmp_path / "out").exists()
