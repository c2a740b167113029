"""A saved checkpoint works where only torch and transformers are installed, with no network."""

import ast
import json
import os
import subprocess
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from samples import OFFER_ACCEPTED, SERVICES, messages, talk

import dast

SCRIPT = """
import importlib.util, json, sys
from transformers import AutoModel, AutoProcessor, pipeline

assert not any(map(importlib.util.find_spec, ["dast", "accelerate", "datasets", "evaluate", "scipy"]))
conversation, results = json.load(sys.stdin), []
for number, folder in enumerate(sys.argv[1:]):
    model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    processor = AutoProcessor.from_pretrained(folder, trust_remote_code=True)
    by_hand = [state.to_dict() for state in processor.decode(model(**processor(**conversation)), **conversation)]
    track = pipeline("dialogue-state-tracking", model=folder, trust_remote_code=True)
    track.save_pretrained(f"again{number}")
    again = pipeline("dialogue-state-tracking", model=f"again{number}", trust_remote_code=True)
    results.append([by_hand, track(conversation), again(conversation)])
print(json.dumps(results))
"""


@pytest.fixture(scope="module")
def bare_packages(tmp_path_factory):
    """A folder of links to torch, transformers and what they require, and to nothing else."""
    folder = tmp_path_factory.mktemp("packages")
    pending, seen = ["torch", "transformers"], set()
    while pending:
        if (name := canonicalize_name(pending.pop())) in seen:
            continue
        seen.add(name)
        distribution = metadata.distribution(name)
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(distribution.locate_file(top))
        requirements = map(Requirement, distribution.requires or [])
        pending += [r.name for r in requirements if not r.marker or r.marker.evaluate({"extra": ""})]
    return folder


def test_checkpoints_load_track_and_save_again_without_dast(checkpoint, bare_packages, tmp_path):
    folders = [*(checkpoint(kind) for kind in ("stream-dst", "da-dst", "sm-dst")), dast.BUNDLED_MODEL]
    run = subprocess.run(
        [sys.executable, "-S", "-c", SCRIPT, *map(str, folders)],
        input=json.dumps({"schema": SERVICES, "turns": messages(OFFER_ACCEPTED)}),
        env=os.environ | {"PYTHONPATH": str(bare_packages), "HF_HOME": str(tmp_path / "home")},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    for number, (folder, results) in enumerate(zip(folders, json.loads(run.stdout), strict=True)):
        for source in (folder, tmp_path / f"again{number}"):
            expected = [state.to_dict() for state in talk(dast.load(source).start(SERVICES), OFFER_ACCEPTED.turns)]
            assert results == [expected] * 3


def test_every_travelling_file_imports_only_what_a_bare_install_has(checkpoint):
    """A local load checks only the entry file, but a load from the Hub checks them all."""
    files = {path.stem: ast.parse(path.read_text(encoding="utf-8")) for path in checkpoint().glob("*.py")}
    allowed = {"torch", "transformers", "tokenizers", "huggingface_hub", *sys.stdlib_module_names}
    assert len(files) > 20
    for name, tree in files.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                assert node.level == 1 and node.module in files, (name, node.module)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                modules = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                assert {module.split(".")[0] for module in modules} <= allowed, (name, modules)
