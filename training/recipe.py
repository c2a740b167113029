"""The settings of a training run. docs/training.md describes each."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..corpora.settings import CorpusSettings
from ..processing.errors import InputError
from ..processing.service_modes import ServiceMode


def _require(settings: object, rule: str, test: Any, *names: str) -> None:
    for name in names:
        value = getattr(settings, name)
        if value is not None and not test(value):
            raise InputError(f'"{name}" should be {rule}, but is {value}.')


def _positive(settings: object, *names: str) -> None:
    _require(settings, "above 0", lambda value: value > 0, *names)


def _not_negative(settings: object, *names: str) -> None:
    _require(settings, "0 or more", lambda value: value >= 0, *names)


def _share(settings: object, *names: str) -> None:
    _require(settings, "from 0 to 1", lambda value: 0 <= value <= 1, *names)


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    checkpoint: str | None = None
    type: str = "stream-dst"
    encoder: str | None = None
    encoder_licence: str | None = None
    dropout: float | None = None
    config: dict[str, Any] = field(default_factory=dict)
    processor: dict[str, Any] = field(default_factory=dict)
    config_changes: dict[str, Any] = field(default_factory=dict)
    processor_changes: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _share(self, "dropout")
        if not self.checkpoint and not self.encoder:
            raise InputError('give an "encoder" to build on, or a "checkpoint" to start from.')


@dataclass(frozen=True, kw_only=True)
class DataSettings(CorpusSettings):
    """The keys that name a corpus and select from it are those of `dast convert`: see docs/corpora.md."""

    credit: str | None = None


@dataclass(frozen=True, kw_only=True)
class TrainingData(DataSettings):
    weight: float = 1.0
    batch_turns: int = 24
    balance: float = 1.0
    reword: float = 0.0
    simplify: float = 0.0
    drop_slots: float = 0.0
    distractors: int = 0
    in_order: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        _positive(self, "weight", "batch_turns")
        _share(self, "balance", "reword", "simplify", "drop_slots")
        _not_negative(self, "distractors")


@dataclass(frozen=True, kw_only=True)
class ValidationData(DataSettings):
    split: str = "dev"
    services: ServiceMode = "gold"
    protocol: Literal["sgd", "exact"] = "sgd"
    system_acts: bool = False


@dataclass(frozen=True, kw_only=True)
class Recipe:
    model: ModelSettings
    train: list[TrainingData]
    validation: ValidationData | None
    output_dir: str
    data_dir: str = "."
    steps: int | None = None
    minutes: float | None = None
    seed: int = 0
    learning_rate: float = 1.5e-4
    head_learning_rate: float = 6e-4
    weight_decay: float = 0.01
    warmup_steps: int = 50
    decay_share: float = 2 / 3
    max_grad_norm: float = 1.0
    freeze_word_embeddings: bool = True
    gradient_accumulation: int = 1
    mixed_precision: Literal["no", "bf16", "fp16"] | None = None
    workers: int = 0
    validate_every: int = 500
    save_every: int = 100
    log_every: int = 20
    log_with: list[str] = field(default_factory=list)
    save_float16: bool = False
    start_share: float = 0.0

    def __post_init__(self) -> None:
        _positive(self, "steps", "minutes", "max_grad_norm", "gradient_accumulation")
        _positive(self, "validate_every", "save_every", "log_every")
        _not_negative(self, "seed", "learning_rate", "head_learning_rate", "weight_decay", "warmup_steps", "workers")
        _share(self, "decay_share", "start_share")
        if self.steps is None and self.minutes is None:
            raise InputError('give a budget: "steps", "minutes" or both.')
        if not self.train:
            raise InputError('"train" lists no data.')
