"""Which corpus to read and what to take of it, as a recipe or `dast convert` gives it."""

from dataclasses import dataclass
from typing import Literal

from ..processing.errors import InputError

Kind = Literal["sgd", "sgd-x", "woz", "multiwoz", "multiwoz-json", "files", "simulated"]
Language = Literal["en", "de", "it"]
SlotKind = Literal["categorical", "spans"]
Denominator = Literal["involved", "all"]

_NEEDS = {"simulated": ["dialogues"], "files": ["path", "schema"], "sgd-x": ["path", "variant"]}
_ONLY_FOR = {"schema": "files", "variant": "sgd-x", "language": "woz", "slots": "woz", "bank_files": "simulated"}


@dataclass(frozen=True, kw_only=True)
class CorpusSettings:
    corpus: Kind
    path: str | None = None
    split: str = "train"
    schema: str | None = None
    variant: int | None = None
    language: Language | None = None
    slots: SlotKind | None = None
    single_domain: bool = False
    hold_out: str | None = None
    hold_out_share: float = 0.0
    domain: str | None = None
    denominator: Denominator = "involved"
    dialogues: int | None = None
    bank_files: list[str] | None = None

    def __post_init__(self) -> None:
        for name in _NEEDS.get(self.corpus, ["path"]):
            if getattr(self, name) is None:
                raise InputError(f'corpus "{self.corpus}" needs "{name}".')
        for name, corpus in _ONLY_FOR.items():
            if getattr(self, name) is not None and self.corpus != corpus:
                raise InputError(f'"{name}" is for corpus "{corpus}", not "{self.corpus}".')
        for name, rule, holds in (
            ("dialogues", "above 0", self.dialogues is None or self.dialogues > 0),
            ("variant", "from 1 to 5", self.variant is None or 1 <= self.variant <= 5),
            ("hold_out_share", "from 0 to 1", 0 <= self.hold_out_share <= 1),
        ):
            if not holds:
                raise InputError(f'"{name}" should be {rule}, but is {getattr(self, name)}.')
        if self.hold_out_share and self.hold_out is None:
            raise InputError('"hold_out_share" needs "hold_out", the domain that it is a share of.')
        if self.denominator == "all" and self.domain is None:
            raise InputError('"denominator" needs "domain", the domain to score.')
