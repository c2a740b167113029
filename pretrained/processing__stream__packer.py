"""Assembles StreamDST's batches."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from random import Random
from typing import Any

import torch

from .processing__dialogue import Dialogue, Turn
from .processing__layout import ServiceLayout, layouts_of
from .processing__packer import Alignment, KnownValues, Packer
from .processing__published__informed import collect_known_values
from .processing__schema import Schema
from .processing__state import State
from .processing__tokens import NO_TURN
from .processing__wordpieces import WordPieces
from .processing__stream__calibration import Calibration
from .processing__stream__choice import Chooser
from .processing__stream__decoding import decode_steps
from .processing__stream__labels import Example, pack_labels
from .processing__stream__letter_runs import pack_service_runs, pack_user_runs
from .processing__stream__services import ServicePacker
from .processing__stream__spelling import Speller
from .processing__stream__steps import Step, StepCutter, pack_steps, pack_user_steps

# Half the training dialogues are read as if the services were given. In the others a service is also put
# in play at turns that are not about it, as the router sometimes will, to learn that nothing changes there.
_TOLD_SHARE = 0.5
_STRAY_TURN_SHARE = 0.2
_STRAY_SERVICE_SHARE = 0.25


class StreamPacker(Packer):
    """
    Args:
        chunk_tokens: The most word pieces of one speaker in one step. Longer utterances take several steps.
        max_description_tokens: The most word pieces read of a name with its description, or of an option.
        calibration: The slope and the intercept that turn a value's log-odds into those of its confidence.
        empty_weight: Scales the probability that an empty slot stays empty. On a new schema a model is too shy.
        overlap_weight: Scales the probability of words that a surer slot has taken in the same step.
        known_values: Spellings, by service and slot, that a near miss takes. If given, training adds its labels.
        letters_weight: How much the router is swayed by runs of letters that a turn shares with a service.
        overview_weight: How much it is swayed by a turn's likeness to a service's whole schema, read as one text.
    """

    def __init__(
        self,
        pieces: WordPieces,
        chunk_tokens: int = 96,
        max_description_tokens: int = 64,
        calibration: Sequence[float] = (1.0, 0.0),
        empty_weight: float = 1.0,
        overlap_weight: float = 1.0,
        known_values: KnownValues | None = None,
        letters_weight: float = 0.0,
        overview_weight: float = 0.0,
    ) -> None:
        for name, weight in (("letters_weight", letters_weight), ("overview_weight", overview_weight)):
            if weight < 0:
                raise ValueError(f"{name} must be 0 or more.")
        self._letters_weight, self._overview_weight = letters_weight, overview_weight
        self._learns_values = known_values is not None
        self._speller = Speller(known_values or {})
        self._chooser = Chooser(Calibration(*calibration), empty_weight, overlap_weight)
        self.cutter = StepCutter(pieces, chunk_tokens)
        self._services = ServicePacker(pieces, max_description_tokens)

    def settings_from(self, dialogues: Iterable[Dialogue], databases: Iterable[KnownValues]) -> dict[str, Any]:
        return {"known_values": collect_known_values(dialogues, [self._speller.known])} if self._learns_values else {}

    def pack_schema(self, layouts: list[ServiceLayout]) -> dict[str, Any]:
        inputs = self._pack_trained_schema(layouts)
        if self._overview_weight and len(layouts) > 1:
            overviews = self._services.pack_overviews(layouts)
            inputs["topics"] |= {"overview_ids": overviews, "overview_weight": torch.tensor(self._overview_weight)}
        return inputs

    def _pack_trained_schema(self, layouts: list[ServiceLayout]) -> dict[str, Any]:
        """Training leaves out the overviews, which would be slow to encode in every batch."""
        topics = self._services.pack_topics(layouts)
        if self._letters_weight:
            topics |= pack_service_runs([layout.service for layout in layouts], self._letters_weight)
        return {"topics": topics, "services": [self._services.pack_service(layout) for layout in layouts]}

    def pack_turns(
        self, turns: Sequence[Sequence[Turn]], steps: Sequence[Sequence[Step]], first_step: int = 0, routed: bool = True
    ) -> dict[str, Any]:
        """The model's inputs for some `steps` of each dialogue, which were cut from its `turns`.

        Unless `routed`, they leave out what only the router reads.
        """
        inputs = {"turns": pack_steps(steps, first_step), "user_steps": pack_user_steps(steps)}
        if routed and self._letters_weight:
            texts = [[step.user_text(said) for step in cut] for said, cut in zip(turns, steps, strict=True)]
            inputs["user_runs"] = pack_user_runs(texts)
        return inputs

    def pack(self, schema: Schema, turns: Sequence[Turn]) -> dict[str, Any]:
        return self.pack_schema(layouts_of(schema)) | self.pack_turns([turns], [self.cutter.cut(turns)])

    def decode(self, outputs: Mapping[str, Any], schema: Schema, turns: Sequence[Turn]) -> list[State]:
        empty = State.empty(schema)
        return self.decode_steps([outputs["services"]], layouts_of(schema), turns, self.cutter.cut(turns), 0, empty)

    def decode_steps(
        self,
        outputs: Sequence[Any],
        layouts: Sequence[ServiceLayout],
        turns: Sequence[Turn],
        steps: Sequence[Step],
        first_step: int,
        state: State,
    ) -> list[State]:
        return list(decode_steps(outputs, layouts, turns, steps, first_step, state, self._speller, self._chooser))

    def pack_labelled(
        self, schema: Schema, dialogues: Sequence[Dialogue], distractors: Collection[str], rng: Random
    ) -> tuple[dict[str, Any], Alignment]:
        layouts = layouts_of(schema)
        names = [layout.service.name for layout in layouts]
        steps = [self.cutter.cut(dialogue.turns) for dialogue in dialogues]
        inputs = self._pack_trained_schema(layouts) | self.pack_turns([each.turns for each in dialogues], steps)
        told = [rng.random() < _TOLD_SHARE for _ in dialogues]
        strays = [name for name in names if name not in distractors]
        if distractors and rng.random() < _STRAY_SERVICE_SHARE:
            strays.append(rng.choice(sorted(distractors)))

        about = torch.zeros(*inputs["user_steps"].shape, len(names), dtype=torch.bool)
        in_play = torch.zeros_like(about)
        for row, dialogue in enumerate(dialogues):
            for number, step in enumerate(steps[row]):
                if step.user_turn == NO_TURN:
                    continue
                framed = [frame.service for frame in dialogue.turns[step.user_turn].frames]
                share = 0 if told[row] else _STRAY_TURN_SHARE if framed else 1
                playing = framed + [name for name in strays if rng.random() < share]
                about[row, number] = torch.tensor([name in framed for name in names])
                in_play[row, number] = torch.tensor([name in playing for name in names])

        alignment = Alignment()
        examples = [Example(dialogue, cut) for dialogue, cut in zip(dialogues, steps, strict=True)]
        played = in_play.any(1).any(0).nonzero()[:, 0].tolist()
        inputs |= {
            "in_play": in_play,
            "told": torch.tensor(told),
            "labels": {
                "about": about,
                "services": {at: pack_labels(layouts[at], examples, alignment) for at in played},
            },
        }
        return inputs, alignment
