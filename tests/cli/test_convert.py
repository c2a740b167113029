from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from dast.cli.convert import convert
from dast.conversation.schema_files import read_schema
from dast.corpora.sgd import read_dialogues
from dast.corpora.woz import read_woz
from dast.processing.errors import InputError

from ..corpora.tiny_corpora import dialogue, frame, multiwoz, woz, write

pytestmark = pytest.mark.filterwarnings("ignore:.*no description")


def run(corpus: str, root: Path, output: Path, *flags: str) -> None:
    app = typer.Typer()
    app.command()(convert)
    arguments = [corpus, str(root), "--split", "dev", "--output", str(output), *flags]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0


def test_the_output_reads_back_as_the_corpus(tmp_path: Path) -> None:
    root, output = woz(tmp_path / "woz"), tmp_path / "out"
    run("woz", root, output, "--slots", "spans")
    corpus = read_woz(root, "dev", slots="spans")
    assert read_schema(output / "schema.json") == corpus.schema
    assert read_dialogues(output) == corpus.dialogues


@pytest.mark.parametrize(
    ("flags", "kept"),
    [("--hold-out taxi", "h"), ("--domain taxi", "t"), ("--domain taxi --denominator all", "ht")],
)
def test_flags_select_dialogues(tmp_path: Path, flags: str, kept: str) -> None:
    dialogues = dialogue("h", [frame("hotel", area="east")]), dialogue("t", [frame("taxi", leaveat="9")])
    run("multiwoz", multiwoz(tmp_path / "in", *dialogues), tmp_path / "out", *flags.split())
    assert [d.dialogue_id for d in read_dialogues(tmp_path / "out")] == list(kept)


@pytest.mark.parametrize(
    ("output", "message"),
    [("in/dev", "would change the corpus"), ("old", "holds dialogues_002"), ("in/schema.json", "is a file")],
)
def test_an_output_that_would_spoil_data_is_refused(tmp_path: Path, output: str, message: str) -> None:
    root = multiwoz(tmp_path / "in", dialogue("h", [frame("hotel", area="east")]))
    write(tmp_path / "old" / "dialogues_002.json", [])
    with pytest.raises(InputError, match=message):
        run("multiwoz", root, tmp_path / output)
