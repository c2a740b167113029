import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from dast.cli.compare import compare
from dast.processing.errors import InputError

from ..corpora.tiny_corpora import dialogue, frame, write


def run(folder: Path, a: str, b: str, *flags: str) -> str:
    """In `a` and `b` a word is a dialogue and a digit is a turn, which is right if it is 1."""
    for name, marks in {"a": a, "b": b, "gold": a.replace("0", "1")}.items():
        dialogues = [
            dialogue(str(number), *([frame("taxi", leaveat=mark)] for mark in word))
            for number, word in enumerate(marks.split())
        ]
        write(folder / f"{name}.json", dialogues)
    app = typer.Typer()
    app.command()(compare)
    arguments = [f"{folder}/a.json", f"{folder}/b.json", "--reference", f"{folder}/gold.json", *flags]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_turns_weigh_in_the_difference_but_dialogues_are_the_samples(tmp_path: Path) -> None:
    result = json.loads(run(tmp_path, "111 11 10", "000 00 00", "--protocol", "exact", "--json"))
    assert (result["a"], result["b"], result["difference"]) == (6 / 7, 0, 6 / 7)
    # Gains of 3, 2 and 1 have mean 2 and deviation 1, with 2 degrees of freedom.
    assert (result["t"], result["p_value"]) == pytest.approx((2 * 3**0.5, 1 - (6 / 7) ** 0.5))
    assert result["interval"] == [0.5, 1]


def test_the_seed_fixes_the_interval(tmp_path: Path) -> None:
    a = " ".join(f"{number**3:b}" for number in range(1, 15))
    b = a.replace("1", "0")
    first, again, other = (json.loads(run(tmp_path, a, b, "--json", "--seed", s))["interval"] for s in "112")
    assert first == again != other


def test_equal_predictions_have_no_t_test(tmp_path: Path) -> None:
    shown = run(tmp_path, "10 1", "10 1")
    assert "A minus B: +0.0000" in shown
    assert "t-test: undefined" in shown


@pytest.mark.parametrize(
    ("a", "b", "message"), [("1 1 1", "1 1", 'b.json: dialogue "2": is missing'), ("1", "0", "at least 2")]
)
def test_files_that_cannot_be_compared_are_refused(tmp_path: Path, a: str, b: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        run(tmp_path, a, b)
