"""Saves and restores all that a killed run needs in order to go on exactly."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from accelerate import Accelerator

from ..conversation.files import read_json
from ..processing.errors import InputError
from .recipe import Recipe

STATE_FORMAT = 1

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
        """The later one wins a tie."""
        return max(reversed(self.validations), key=lambda scores: scores["joint_goal_accuracy"])


class RunState:
    """Lives in `output_dir/state-STEP`. A folder gets that name only once it is complete."""

    def __init__(self, recipe: Recipe, accelerator: Accelerator) -> None:
        self._folder = Path(recipe.output_dir)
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

    def restore(self) -> None:
        if saved := self._saved():
            self._accelerator.load_state(str(saved[-1]))

    def save(self, progress: Progress) -> None:
        draft = self._folder / ".state-draft"
        self._accelerator.save_state(str(draft))
        self._accelerator.wait_for_everyone()
        if self._accelerator.is_main_process:
            record = {
                "format_version": STATE_FORMAT,
                "settings": self._settings,
                "progress": asdict(progress),
            }
            (draft / "progress.json").write_text(json.dumps(record, indent=2), encoding="utf-8")
            draft.rename(self._folder / f"state-{progress.step:08d}")
            for older in self._saved()[:-1]:
                shutil.rmtree(older)
        self._accelerator.wait_for_everyone()

    def _saved(self) -> list[Path]:
        return sorted(self._folder.glob("state-" + "[0-9]" * 8))


def _differences(saved: Any, current: Any, place: str = "") -> list[str]:
    """The dotted keys that differ. A setting newer than the saved run is no difference."""
    if isinstance(saved, list) and isinstance(current, list) and len(saved) == len(current):
        saved, current = dict(enumerate(saved)), dict(enumerate(current))
    if isinstance(saved, dict) and isinstance(current, dict):
        return [found for key in saved for found in _differences(saved[key], current.get(key), f"{place}{key}.")]
    return [] if saved == current else [place.rstrip(".")]
