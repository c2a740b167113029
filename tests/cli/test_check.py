import json

import typer
from typer.testing import CliRunner

from dast import EXAMPLE_SCHEMA, InputError
from dast.cli.check import check
from dast.conversation.schema_files import read_schema
from dast.processing.schema import parse_schema


def run(*arguments: object):
    app = typer.Typer()
    app.command()(check)
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_outline_shows_how_the_schema_was_read():
    result = run(EXAMPLE_SCHEMA)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "slot price (text, can only be asked about)" in result.stdout
    assert "options: small | medium | large" in result.stdout
    assert "required: size, topping, address" in result.stdout


def test_json_output_is_the_same_schema_in_sgd_format():
    assert parse_schema(json.loads(run(EXAMPLE_SCHEMA, "--json").stdout)) == read_schema(EXAMPLE_SCHEMA)


def test_markup_shows_as_text_and_warnings_stay_off_standard_output(tmp_path):
    (tmp_path / "a.yaml").write_text('service: "[red]A\\e[2J"\nslots: [a]')
    result = run(tmp_path / "a.yaml")
    assert result.stdout == "service [red]A\\x1b[2J\n  slot a (text)\n"
    assert result.stderr.count("no description") == 1


def test_missing_file_is_an_input_error(tmp_path):
    assert isinstance(run(tmp_path / "a.yaml").exception, InputError)
