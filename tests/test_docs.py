"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import dast
from dast.conversation.schema_files import parse_schema_text, read_schema
from dast.corpora.example_values import read_example_values
from dast.corpora.sgd import read_dialogues

ROOT = Path(__file__).parents[1]


def blocks(page, *languages):
    found = re.findall(
        rf"^```(?:{'|'.join(languages)})\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M
    )
    assert found, f"{page} has no such example"
    return found


@pytest.mark.parametrize(
    "page", ["README.md", "docs/conversations.md", "docs/bots.md", "docs/scoring.md", "pretrained/README.md"]
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {"MODEL": dast.BUNDLED_MODEL})


def test_the_readme_shows_what_its_command_prints():
    command = next(line for line in blocks("README.md", "bash")[0].splitlines() if line.startswith("dast chat"))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(command, shell=True, cwd=ROOT, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.endswith(blocks("README.md", "text")[0])


@pytest.mark.filterwarnings("ignore:.*no description")
@pytest.mark.parametrize("page", ["README.md", "docs/schemas.md"])
def test_schema_examples_parse(page):
    assert all(service.slots for text in blocks(page, "yaml", "json") for service in parse_schema_text(text))


def test_the_example_values_fit_the_example_schema(tmp_path):
    (tmp_path / "values.yaml").write_text(blocks("docs/adapting.md", "yaml")[0])
    values = read_example_values(tmp_path / "values.yaml", read_schema(dast.EXAMPLE_SCHEMA))
    assert "4 Station Road" in values["Pizza"]["address"]


def test_the_json_lines_example_fits_the_example_schema(tmp_path):
    (tmp_path / "example.jsonl").write_text(blocks("docs/formats.md", "jsonl")[0])
    (dialogue,) = read_dialogues(tmp_path / "example.jsonl", read_schema(dast.EXAMPLE_SCHEMA))
    assert dialogue.turns[1].frame("Pizza").state.slot_values == {"size": ("large",)}


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
