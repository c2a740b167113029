"""The package installs from a wheel, and runs outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_tracks_a_conversation(tmp_path):
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "data", "runs", "venv")
    source, site = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored), tmp_path / "site"
    outside = {"tests", "docs", "benchmarks", "recipes"}
    folders = [folder for folder in source.iterdir() if folder.is_dir() and folder.name not in outside]
    expected = {path.relative_to(source) for folder in folders for path in folder.rglob("*") if path.is_file()}

    install = [
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--no-compile",
        "--target",
        site,
        source,
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    assert expected - {path.relative_to(site / "dast") for path in site.glob("dast/**/*")} == set()

    script = "import dast; print(dast.__file__); from dast.cli.app import main; main()"
    run = subprocess.run(
        [sys.executable, "-c", script, "chat"],
        input="I'd like a large pizza",
        env=os.environ | {"PYTHONPATH": str(site)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.stdout.startswith(str(site)) and "size = large" in run.stdout, run.stderr
