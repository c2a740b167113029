"""Holds dialogues in a `datasets.Dataset`, whose Arrow table is far smaller than the objects."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from datasets import Dataset, Features, List, Value

from ..processing.dialogue import Dialogue, parse_dialogue
from ..processing.record import Record

# The turns are JSON text, because Arrow would give every state the slots of all the others.
_FEATURES = Features({"dialogue_id": Value("string"), "services": List(Value("string")), "turns": Value("string")})


def to_dataset(dialogues: Iterable[Dialogue]) -> Dataset:
    rows = (dialogue.to_dict() for dialogue in dialogues)
    return Dataset.from_list([row | {"turns": json.dumps(row["turns"])} for row in rows], features=_FEATURES)


class DatasetDialogues(Sequence[Dialogue]):
    """Reads the rows of such a dataset as dialogues, each when it is asked for."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    def __len__(self) -> int:
        return len(self.dataset)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return DatasetDialogues(self.dataset.select(range(len(self))[index]))
        row = self.dataset[index]
        return parse_dialogue(Record(row | {"turns": json.loads(row["turns"])}, f"row {index}"))
