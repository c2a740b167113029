"""Turns labelled states into StreamDST's targets: every outcome that leads to the right state."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .processing__dialogue import Dialogue, Frame, LabelledState
from .processing__layout import ServiceLayout
from .processing__packer import Alignment
from .processing__schema import DONTCARE
from .processing__tensors import IGNORE, padded
from .processing__tokens import NO_TURN, MentionFinder
from .processing__stream__steps import Step
from .processing__stream__vocabulary import CLEAR, KEEP, SET_DONTCARE, USER_ACTS

_MAX_MENTIONS = 4


class Example:
    """A labelled dialogue, cut into steps."""

    def __init__(self, dialogue: Dialogue, steps: Sequence[Step]) -> None:
        self.turns = dialogue.turns
        self.steps = steps
        self.tokens = [token for step in steps for token in step.tokens]
        self._finder = MentionFinder(self.turns, self.tokens)

    def latest_mentions(self, spellings: Sequence[str], last_turn: int) -> list[tuple[int, int]]:
        so_far = [span for span in self._finder.find(spellings) if self.tokens[span[0]].turn <= last_turn]
        return so_far[-_MAX_MENTIONS:]


def pack_labels(layout: ServiceLayout, examples: Sequence[Example], alignment: Alignment) -> dict[str, Tensor]:
    """One service's targets. Most have the shape (dialogues, steps, ...)."""
    size = (len(examples), max(len(example.steps) for example in examples))
    slots = len(layout.slots)
    labels = {
        "intent": torch.full(size, IGNORE),
        "requested": torch.zeros(*size, slots),
        "acts": torch.zeros(*size, len(USER_ACTS)),
        "operations": torch.zeros(*size, slots, 3, dtype=torch.bool),
        "mentions": torch.full((*size, slots, _MAX_MENTIONS, 2), -1),
        "options": torch.zeros(*size, len(layout.options), dtype=torch.bool),
        "set_at": torch.zeros(*size, slots, dtype=torch.long),
    }
    for row, example in enumerate(examples):
        _label_dialogue(layout, example, {name: tensor[row] for name, tensor in labels.items()}, alignment)
    return labels | {"tags": padded([_tags(layout, example) for example in examples], IGNORE)}


def _label_dialogue(layout: ServiceLayout, example: Example, labels: dict[str, Tensor], alignment: Alignment) -> None:
    before = LabelledState()
    set_at: dict[str, int] = {}
    for number, step in enumerate(example.steps):
        if not step.ends_turn:
            continue
        # A turn about something else leaves the service as it was.
        frame = example.turns[step.user_turn].frame(layout.service.name) or Frame(layout.service.name)
        state = frame.state or LabelledState(before.active_intent, (), before.slot_values)
        labels["intent"][number] = layout.intent_class(state.active_intent)
        labels["requested"][number] = torch.tensor([slot.name in state.requested_slots for slot in layout.slots])
        acts = {action.act for action in frame.actions}
        labels["acts"][number] = torch.tensor([act in acts for act in USER_ACTS])
        informed = {action.slot for action in frame.actions if action.act == "INFORM"}

        for row, slot in enumerate(layout.slots):
            if slot.name not in layout.service.fillable_slots:
                continue
            old, new = before.slot_values.get(slot.name, ()), state.slot_values.get(slot.name, ())
            # A value that the user says again is set again, not kept: the caller may have edited it since.
            kept = (not old and not new) or (bool(set(old) & set(new)) and slot.name not in informed)
            if kept:
                labels["operations"][number, row, KEEP] = True
            elif not new or DONTCARE in new:
                labels["operations"][number, row, SET_DONTCARE if new else CLEAR] = True
            else:
                set_at[slot.name] = number
            if not new or DONTCARE in new:
                continue
            labels["set_at"][number, row] = set_at.get(slot.name, number)
            options = layout.option_rows(row, new)
            labels["options"][number, options] = True
            mentions = [] if slot.options else example.latest_mentions(new, step.user_turn)
            labels["mentions"][number, row, : len(mentions)] = torch.tensor(mentions).view(-1, 2)
            if not kept:
                alignment.count(bool(options or mentions))
        before = state


def _tags(layout: ServiceLayout, example: Example) -> list[int]:
    """For each token, 1 + the row of the slot that it is a value of, or 0."""
    turns = example.turns
    if not any(frame.spans for turn in turns for frame in turn.frames):
        return [IGNORE] * len(example.tokens)
    rows = {slot.name: row for row, slot in enumerate(layout.slots, 1)}
    tags = []
    for piece, _, turn in example.tokens:
        frame = None if turn == NO_TURN else turns[turn].frame(layout.service.name)
        if frame is None:
            tags.append(IGNORE)
        else:
            around = (span.slot for span in frame.spans if span.start <= piece.start and piece.end <= span.end)
            tags.append(rows.get(next(around, ""), 0))
    return tags
