"""Saves and restores all that a killed run needs in order to go on exactly."""

import hashlib
import json
import shutil
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from accelerate import Accelerator
from safetensors import safe_open

from ..conversation.files import read_json
from ..processing.errors import InputError
from .recipe import Recipe
from .sampling import Source

STATE_FORMAT = 1
_DIGESTED_DIALOGUES = 100

# These change nothing that is learnt, so they may differ when a run resumes.
_FREE_SETTINGS = ("output_dir", "data_dir", "workers", "save_every", "log_every", "log_with")


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    value_changes: int = 0
    unaligned_changes: int = 0
    """Of the changes of value trained on so far, how many could not be aligned with the text."""
    validations: list[dict[str, float]] = field(default_factory=list)
    """The step and the scores of each validation so far."""

    @property
    def best(self) -> dict[str, float]:
        """The later one wins a tie. With no validations, it is the latest step, which has no scores."""
        latest: dict[str, float] = {"step": self.step}
        return max(reversed(self.validations), key=lambda scores: scores["joint_goal_accuracy"], default=latest)


class RunState:
    """Lives in `output_dir/state-STEP`. A folder gets that name only once it is complete."""

    def __init__(self, recipe: Recipe, accelerator: Accelerator, sources: Sequence[Source] = ()) -> None:
        self._folder = Path(recipe.output_dir)
        self._digest = _digest(sources)
        self._accelerator = accelerator
        self._settings: dict[str, Any] = {
            key: value for key, value in asdict(recipe).items() if key not in _FREE_SETTINGS
        }
        self._settings |= {
            "processes": accelerator.num_processes,
            "mixed_precision": accelerator.mixed_precision,
        }

    def read_progress(self) -> Progress:
        """Where the run in the output folder stopped, or the start. A run with other settings is refused."""
        if not (saved := self._saved()):
            return Progress()
        path = saved[-1] / "progress.json"
        record = read_json(path)
        if record["format_version"] > STATE_FORMAT:
            raise InputError(f"{path}: its format version, {record['format_version']}, needs a newer release of dast.")
        if changed := _differences(record["settings"], self._settings):
            raise InputError(
                f"{self._folder}: it holds a run with other settings ({', '.join(changed)}). "
                "Use the same ones to resume it, or choose another output_dir."
            )
        return Progress(**record["progress"])

    def lacks_weights(self, prefix: str) -> bool:
        """Whether a run is saved here, and its model has no weights whose names start so."""
        if not (saved := self._saved()):
            return False
        with safe_open(saved[-1] / "model.safetensors", "pt") as weights:
            names = weights.keys()
        return not any(name.startswith(prefix) for name in names)

    def restore(self) -> None:
        if not (saved := self._saved()):
            return
        self._accelerator.load_state(str(saved[-1]))
        digest = read_json(saved[-1] / "progress.json").get("data_digest")
        if digest != self._digest and self._accelerator.is_main_process:
            doubt = "differ from" if digest else "could not be compared with"
            warnings.warn(
                f"{self._folder}: the training dialogues {doubt} those that the run was saved with. It goes on with "
                "these. Simulated ones can change with the release of dast.",
                stacklevel=2,
            )

    def save(self, progress: Progress) -> None:
        draft = self._folder / ".state-draft"
        self._accelerator.save_state(str(draft))
        self._accelerator.wait_for_everyone()
        if self._accelerator.is_main_process:
            record = {
                "format_version": STATE_FORMAT,
                "settings": self._settings,
                "data_digest": self._digest,
                "progress": asdict(progress),
            }
            (draft / "progress.json").write_text(json.dumps(record, indent=2), encoding="utf-8")
            draft.rename(self._folder / f"state-{progress.step:08d}")
            for older in self._saved()[:-1]:
                shutil.rmtree(older)
        self._accelerator.wait_for_everyone()

    def _saved(self) -> list[Path]:
        return sorted(self._folder.glob("state-" + "[0-9]" * 8))


def _digest(sources: Sequence[Source]) -> str:
    """Of each corpus's size and an even sample of its dialogues, since reading them all would take a minute."""
    digest = hashlib.sha256()
    for dialogues in (source.corpus.dialogues for source in sources):
        places = range(0, len(dialogues), max(len(dialogues) // _DIGESTED_DIALOGUES, 1))
        digest.update(json.dumps([len(dialogues), *(dialogues[at].to_dict() for at in places)]).encode())
    return digest.hexdigest()


def _differences(saved: Any, current: Any, place: str = "") -> list[str]:
    """The dotted keys that differ. A setting newer than the saved run is no difference."""
    if isinstance(saved, list) and isinstance(current, list) and len(saved) == len(current):
        saved, current = dict(enumerate(saved)), dict(enumerate(current))
    if isinstance(saved, dict) and isinstance(current, dict):
        return [found for key in saved for found in _differences(saved[key], current.get(key), f"{place}{key}.")]
    return [] if saved == current else [place.rstrip(".")]
