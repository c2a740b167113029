"""A saved checkpoint works where only torch and transformers are installed, with no network."""

import ast
import json
import os
import subprocess
import sys

from bare_install import only_packages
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


def test_checkpoints_load_track_and_save_again_without_dast(checkpoint, tmp_path):
    folders = [*(checkpoint(kind) for kind in ("stream-dst", "da-dst", "sm-dst")), dast.BUNDLED_MODEL]
    run = subprocess.run(
        [sys.executable, "-S", "-c", SCRIPT, *map(str, folders)],
        input=json.dumps({"schema": SERVICES, "turns": messages(OFFER_ACCEPTED)}),
        env=os.environ
        | {
            "PYTHONPATH": str(only_packages(tmp_path / "site", "torch", "transformers")),
            "HF_HOME": str(tmp_path / "home"),
        },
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
    allowed = {"torch", "transformers", "tokenizers", "huggingface_hub", "jinja2", *sys.stdlib_module_names}
    assert len(files) > 20
    for name, tree in files.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                assert node.level == 1 and node.module in files, (name, node.module)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                modules = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                assert {module.split(".")[0] for module in modules} <= allowed, (name, modules)
