"""dast convert: writes a split of any corpus in SGD's format, for `dast predict` and `dast score`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..conversation.files import staged
from ..corpora.loading import read_corpus
from ..corpora.settings import CorpusSettings, Denominator, Language, SlotKind
from ..processing.errors import InputError
from .terminal import console, printable

_DIALOGUES = "dialogues_001.json"


def convert(
    corpus: Annotated[
        Literal["sgd", "sgd-x", "woz", "multiwoz", "multiwoz-json", "files"],
        typer.Argument(
            metavar="CORPUS",
            help="sgd, sgd-x, woz, multiwoz (the layout of 2.2), multiwoz-json (data.json) or files.",
        ),
    ],
    path: Annotated[str, typer.Argument(help="The corpus, as its publisher lays it out.")],
    output: Annotated[Path, typer.Option(metavar="DIR", help=f"Gets schema.json and {_DIALOGUES}.")],
    split: Annotated[str, typer.Option(help="train, dev or test.")] = "test",
    schema: Annotated[str | None, typer.Option(metavar="FILE", help="For files: their services.")] = None,
    variant: Annotated[int | None, typer.Option(help="For sgd-x: 1 to 5.")] = None,
    language: Annotated[Language | None, typer.Option(help="For woz.", show_default="en")] = None,
    slots: Annotated[SlotKind | None, typer.Option(help="For woz.", show_default="categorical")] = None,
    single_domain: Annotated[
        bool, typer.Option("--single-domain", help="Keep only the dialogues about one domain.")
    ] = False,
    hold_out: Annotated[str | None, typer.Option(metavar="DOMAIN", help="Leave out its dialogues.")] = None,
    hold_out_share: Annotated[float, typer.Option(help="Keep this share of them: 0.01 is 1%.")] = 0.0,
    seed: Annotated[int, typer.Option(help="Picks that share.")] = 0,
    domain: Annotated[str | None, typer.Option(help="Keep only this domain's slots.")] = None,
    denominator: Annotated[
        Denominator, typer.Option(help="With --domain: the dialogues that involve it, or all.")
    ] = "involved",
    dialogues: Annotated[int | None, typer.Option(help="Keep this many, evenly spread.")] = None,
) -> None:
    """Write one split of a corpus, or a selection from it, in SGD's format."""
    settings = CorpusSettings(
        corpus=corpus,
        path=path,
        split=split,
        schema=schema,
        variant=variant,
        language=language,
        slots=slots,
        single_domain=single_domain,
        hold_out=hold_out,
        hold_out_share=hold_out_share,
        domain=domain,
        denominator=denominator,
        dialogues=dialogues,
    )
    _check_output(output, Path(path).expanduser())
    read = read_corpus(settings, seed=seed)
    with staged(output) as folder:
        folder.mkdir()
        (folder / "schema.json").write_text(json.dumps(read.schema.to_list(), indent=2))
        (folder / _DIALOGUES).write_text(json.dumps([dialogue.to_dict() for dialogue in read.dialogues]))
    console.print(printable(f"Wrote {len(read.dialogues):,} dialogue(s) to {output}, from {read.credit}."))


def _check_output(output: Path, source: Path) -> None:
    if output.is_file():
        raise InputError(f"{output}: this is a file, but --output names a folder.")
    target, corpus = output.resolve(), source.resolve()
    if target == corpus or target / _DIALOGUES == corpus or target.parent == corpus:
        raise InputError(f"{output}: writing here would change the corpus. Choose a folder outside it.")
    if others := sorted(file.name for file in output.glob("dialogues*.json") if file.name != _DIALOGUES):
        raise InputError(f"{output}: it holds {others[0]}, which would be read with the new dialogues.")
