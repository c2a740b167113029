"""Records how a checkpoint was made, for its model card."""

from collections.abc import Sequence
from typing import Any

from ..corpora.corpus import Corpus
from .recipe import Recipe
from .run_state import Progress
from .sampling import Source

_REPORTED = ("seed", "learning_rate", "head_learning_rate", "weight_decay", "gradient_accumulation", "start_share")


def provenance(
    inherited: dict[str, Any],
    recipe: Recipe,
    sources: Sequence[Source],
    validation: Corpus | None,
    progress: Progress,
    processes: int,
) -> dict[str, Any]:
    """`inherited` is that of the starting model, whose encoder and data keep their credit."""
    data = [f"{corpus.credit}: {len(corpus.dialogues):,} dialogues" for corpus, _ in sources]
    run = {"steps": progress.step, "minutes": round(progress.seconds / 60), "processes": processes}
    if before := inherited.get("settings"):
        run["steps_in_earlier_runs"] = before["steps"] + before.get("steps_in_earlier_runs", 0)
    record = inherited | {
        "data": list(dict.fromkeys([*inherited.get("data", []), *data])),
        "settings": run | {name: getattr(recipe, name) for name in _REPORTED},
    }
    record.pop("validation", None)  # Those scores were the starting model's.
    if validation and (scored := recipe.validation):
        record["validation"] = {
            "data": f"{len(validation.dialogues):,} dialogues of {validation.credit}",
            "services": scored.services,
            "system_acts": scored.system_acts,
            "protocol": scored.protocol,
            "scores": {name: round(value, 4) for name, value in progress.validations[-1].items() if name != "step"},
        }
    return record
