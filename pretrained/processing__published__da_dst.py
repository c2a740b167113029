"""Packs inputs and labels for DA-DST, and decodes its outputs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import torch
from torch import Tensor

from .processing__dialogue import Dialogue, LabelledState, Turn
from .processing__layout import ServiceLayout, layouts_of
from .processing__options import option_text
from .processing__packer import Alignment
from .processing__schema import DONTCARE, NO_INTENT, Intent, Schema, Service, Slot
from .processing__state import ServiceState, State, Value
from .processing__tensors import IGNORE, padded
from .processing__tokens import MentionFinder, implied, quoted
from .processing__wordpieces import WordPieces, in_words
from .processing__published__turnwise import Passage, TurnwisePacker
from .processing__published__vocabulary import NONE, SET_DONTCARE, VALUE
from .processing__published__windows import Window, WindowCutter, pack_windows


class DADSTPacker(TurnwisePacker):
    """
    Args:
        max_tokens: The longest pair of a system and a user utterance.
        max_description_tokens: The most word pieces read of a name, a description or an option.
        other_service_share: In training, how often a service is also run, labelled as no change, on a turn
            that is not about it. The paper has none, because it is told each turn's services.
    """

    def __init__(
        self,
        pieces: WordPieces,
        max_tokens: int = 128,
        max_description_tokens: int = 64,
        other_service_share: float = 0.0,
    ) -> None:
        self._pieces = pieces
        self._cutter = WindowCutter(pieces, max_tokens)
        self._max_description_tokens = max_description_tokens
        self._other_service_share = other_service_share

    def window(self, turns: Sequence[Turn], user_turn: int) -> Window:
        return self._cutter.pair(turns, user_turn)

    def pack_schema(self, layouts: list[ServiceLayout]) -> dict[str, Any]:
        return {"services": [self._pack_service(layout) for layout in layouts]}

    def _pack_service(self, layout: ServiceLayout) -> dict[str, Tensor]:
        """One row each for the service, its intents, its slots and its options."""
        service, pieces = layout.service, self._pieces
        parts: list[Service | Intent | Slot] = [service, *layout.intents, *layout.slots]
        pairs = [(in_words(part.name), part.description) for part in parts]
        rows, segments = [], []
        for name, description in [
            *pairs,
            *((option_text(layout.slots[row], option), "") for row, option in layout.options),
        ]:
            limit, place = self._max_description_tokens, f'service "{service.name}": "{name}"'
            first = [*pieces.limited(name, limit, place), pieces.sep_id]
            described = [*pieces.limited(description, limit, place), pieces.sep_id] if description else []
            rows.append([pieces.cls_id, *first, *described])
            segments.append([0] * (1 + len(first)) + [1] * len(described))
        return {
            "input_ids": padded(rows, -1),
            "segment_ids": padded(segments, 0),
            "counts": torch.tensor([1, len(layout.intents), len(layout.slots), len(layout.options)]),
            "option_slots": torch.tensor([row for row, _ in layout.options], dtype=torch.long),
        }

    def pack_turns(self, passage: Passage) -> dict[str, Any]:
        layouts, turns, windows, _, hints = passage
        in_play = [
            [not hints.gold_services or bool(turns[window.user_turn].frame(layout.service.name)) for layout in layouts]
            for window in windows
        ]
        return {"turns": pack_windows(windows), "in_play": torch.tensor(in_play)}

    def decode_turns(self, outputs: Mapping[str, Any], passage: Passage) -> list[State]:
        layouts, turns, windows, state, hints = passage
        frames: list[dict[int, dict[str, Any]]] = [{} for _ in windows]
        for index, scores in outputs["services"].items():
            columns = {name: tensor.tolist() for name, tensor in scores.items()}
            for at, row in enumerate(columns["rows"]):
                frames[row][index] = {name: column[at] for name, column in columns.items()}

        states = []
        for window, scored in zip(windows, frames, strict=True):
            services = {name: replace(service, requested_slots=()) for name, service in state.services.items()}
            in_play = set()
            for index, frame in scored.items():
                name = layouts[index].service.name
                after = _updated(services[name], layouts[index], frame, turns, window)
                if hints.gold_services or after.active_intent != NO_INTENT or after.values != services[name].values:
                    in_play.add(name)
                services[name] = after
            state = State(services, tuple(name for name in services if name in in_play), window.warnings)
            states.append(state)
        return states

    def pack_labelled(
        self, schema: Schema, dialogues: Sequence[Dialogue], distractors: Collection[str], rng: Random
    ) -> tuple[dict[str, Any], Alignment]:
        layouts, alignment = layouts_of(schema), Alignment()
        windows, in_play = [], []
        labels: list[list[dict[str, Any]]] = [[] for _ in layouts]
        for dialogue in dialogues:
            before = [LabelledState()] * len(layouts)
            for window in self.windows(dialogue.turns):
                finder = MentionFinder(dialogue.turns, window.tokens)
                frames = [dialogue.turns[window.user_turn].frame(layout.service.name) for layout in layouts]
                playing = [bool(frame) or rng.random() < self._other_service_share for frame in frames]
                for index, frame in enumerate(frames):
                    if playing[index]:
                        state = (frame and frame.state) or LabelledState(slot_values=before[index].slot_values)
                        labels[index].append(_labels(layouts[index], before[index], state, finder, alignment))
                        before[index] = state
                if any(playing):
                    windows.append(window)
                    in_play.append(playing)
        targets = {
            index: {name: torch.tensor([frame[name] for frame in frames], dtype=torch.long) for name in frames[0]}
            for index, frames in enumerate(labels)
            if frames
        }
        inputs = {"turns": pack_windows(windows), "in_play": torch.tensor(in_play), "labels": targets}
        return self.pack_schema(layouts) | inputs, alignment


def _labels(
    layout: ServiceLayout,
    before: LabelledState,
    state: LabelledState,
    finder: MentionFinder,
    alignment: Alignment,
) -> dict[str, Any]:
    """The difference from the service's previous state."""
    count = len(layout.slots)
    statuses, starts, ends, options = (
        [NONE] * count,
        [IGNORE] * count,
        [IGNORE] * count,
        [0] * len(layout.options),
    )
    for row, slot in enumerate(layout.slots):
        old, new = before.slot_values.get(slot.name, ()), state.slot_values.get(slot.name, ())
        if old == new or set(old) & set(new):
            continue
        if DONTCARE in new:
            statuses[row] = SET_DONTCARE
        elif matching := layout.option_rows(row, new):
            statuses[row], options[matching[0]] = VALUE, 1
        elif not slot.options and (mentions := finder.find(new)):
            statuses[row], (starts[row], ends[row]) = VALUE, mentions[-1]
        alignment.count(statuses[row] != NONE)
    return {
        "intent": layout.intent_class(state.active_intent),
        "requested": [slot.name in state.requested_slots for slot in layout.slots],
        "status": statuses,
        "options": options,
        "starts": starts,
        "ends": ends,
    }


def _updated(
    before: ServiceState, layout: ServiceLayout, frame: dict[str, Any], turns: Sequence[Turn], window: Window
) -> ServiceState:
    values = dict(before.values)
    for row, slot in enumerate(layout.slots):
        confidence, status = max((p, status) for status, p in enumerate(frame["status"][row]))
        value: Value | None = None
        if status == SET_DONTCARE:
            value = implied(turns, window.user_turn, DONTCARE, confidence)
        elif status == VALUE and slot.options:
            own = [
                (p, option) for p, (owner, option) in zip(frame["options"], layout.options, strict=True) if owner == row
            ]
            probability, option = max(own, default=(0.0, ""))
            value = implied(turns, window.user_turn, option, confidence * probability) if probability else None
        elif status == VALUE and (probability := frame["span_probabilities"][row]):
            first, last = (window.tokens[position] for position in frame["spans"][row])
            value = quoted(turns, first, last, confidence * probability)
        if value and value.text != before.slot_values.get(slot.name):
            values[slot.name] = value
    requested = {slot.name for slot, p in zip(layout.slots, frame["requested"], strict=True) if p > 0.5}
    return layout.state(frame["intent"].index(max(frame["intent"])), requested, values)
