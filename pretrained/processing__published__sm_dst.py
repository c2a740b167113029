"""Packs inputs and labels for SM-DST, and decodes its outputs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import torch

from .processing__dialogue import Dialogue, Turn
from .processing__errors import InputError
from .processing__layout import ServiceLayout, layouts_of
from .processing__packer import Alignment, KnownValues
from .processing__schema import DONTCARE, Schema, truth_of
from .processing__state import State, Value
from .processing__tensors import IGNORE, padded
from .processing__tokens import implied, quoted
from .processing__wordpieces import WordPieces, in_words
from .processing__published__informed import Place, ValueSpotter, collect_known_values, informed_by_acts
from .processing__published__sm_labels import Target, as_value_of, target_for
from .processing__published__turnwise import Passage, TurnwisePacker
from .processing__published__vocabulary import FALSE, INFORM, NONE, REFER, SET_DONTCARE, SPAN, TRUE
from .processing__published__windows import Window, WindowCutter, pack_windows


class SMDSTPacker(TurnwisePacker):
    """
    Args:
        max_tokens: The longest input. The oldest history is cut first.
        description_tokens: The same as in the model's config.
        train_with_system_acts: In training, take informed values from the system's acts and not from its words.
        known_values: What to look for in the system's words. Training collects them.
    """

    def __init__(
        self,
        pieces: WordPieces,
        max_tokens: int = 180,
        description_tokens: int = 24,
        train_with_system_acts: bool = False,
        known_values: KnownValues | None = None,
    ) -> None:
        self._pieces = pieces
        self._cutter = WindowCutter(pieces, max_tokens)
        self._description_tokens = description_tokens
        self._train_with_system_acts = train_with_system_acts
        self._known_values = known_values or {}
        self._spotter = ValueSpotter(self._known_values)

    def settings_from(self, dialogues: Iterable[Dialogue], databases: Iterable[KnownValues]) -> dict[str, Any]:
        return {"known_values": collect_known_values(dialogues, [self._known_values, *databases])}

    def window(self, turns: Sequence[Turn], user_turn: int) -> Window:
        return self._cutter.with_history(turns, user_turn)

    def pack_schema(self, layouts: list[ServiceLayout]) -> dict[str, Any]:
        pieces, places = self._pieces, _places(layouts)
        room = self._description_tokens - 4  # [CLS] [INFORM] [SEP] description [SEP]
        rows = [
            [
                pieces.cls_id,
                *pieces.limited(slot.description or in_words(slot.name), room, f'service "{service}": "{slot.name}"'),
                pieces.sep_id,
            ]
            for service, slot in places
        ]
        truths = [{truth_of(option) for option in slot.options} for _, slot in places]
        # In the order of the operations. Whether there is anything to copy is for the model to add.
        allowed = [
            [
                True,
                True,
                not slot.is_boolean,
                True in truth,
                False in truth,
                not slot.is_boolean,
                not slot.is_boolean,
            ]
            for (_, slot), truth in zip(places, truths, strict=True)
        ]
        return {
            "slots": {
                "input_ids": padded(rows, -1),
                "separator_id": torch.tensor(pieces.sep_id),
                "operations": torch.tensor(allowed, dtype=torch.bool),
            }
        }

    def pack_turns(self, passage: Passage) -> dict[str, Any]:
        layouts, turns, windows, state, hints = passage
        places = _places(layouts)
        informed = [self._informed(turns, window, places, hints.system_acts) for window in windows]
        in_play = [
            [not hints.gold_services or bool(turns[w.user_turn].frame(name)) for name, _ in places] for w in windows
        ]
        return {
            "turns": pack_windows(windows),
            "informed": torch.tensor([[bool(value) for value in row] for row in informed], dtype=torch.bool),
            "filled": torch.tensor([[slot.name in state[name].values for name, slot in places]], dtype=torch.bool),
            "in_play": torch.tensor(in_play, dtype=torch.bool),
        }

    def decode_turns(self, outputs: Mapping[str, Any], passage: Passage) -> list[State]:
        layouts, turns, windows, state, hints = passage
        places, states = _places(layouts), []
        columns = {name: tensor.tolist() for name, tensor in outputs["slots"].items()}
        for at, window in enumerate(windows):
            previous = [state[name].values.get(slot.name) for name, slot in places]
            informed = self._informed(turns, window, places, hints.system_acts)
            values = {name: dict(service.values) for name, service in state.services.items()}
            for row, (name, slot) in enumerate(places):
                scores = {key: column[at][row] for key, column in columns.items()}
                value = _value(scores, places[row], previous, informed[row], turns, window)
                if value and value.text != state[name].slot_values.get(slot.name):
                    values[name][slot.name] = value
            changed = tuple(name for name in values if values[name] != state[name].values)
            decoded = {layout.service.name: layout.state(0, set(), values[layout.service.name]) for layout in layouts}
            state = State({name: decoded[name] for name in values}, changed, window.warnings)
            states.append(state)
        return states

    def pack_labelled(
        self, schema: Schema, dialogues: Sequence[Dialogue], distractors: Collection[str], rng: Random
    ) -> tuple[dict[str, Any], Alignment]:
        layouts, alignment = layouts_of(schema), Alignment()
        places = _places(layouts)
        windows, informs, fills, targets = [], [], [], []
        for dialogue in dialogues:
            states: dict[str, Mapping[str, Sequence[str]]] = {name: {} for name in schema.names}
            for window in self.windows(dialogue.turns):
                before = [states[name].get(slot.name, ()) for name, slot in places]
                states |= {f.service: f.state.slot_values for f in dialogue.turns[window.user_turn].frames if f.state}
                informed = self._informed(dialogue.turns, window, places, self._train_with_system_acts)
                turn_targets = [Target(NONE)] * len(places)
                for row, (name, slot) in enumerate(places):
                    wanted = states[name].get(slot.name, ())
                    if wanted != before[row] and not set(wanted) & set(before[row]):
                        others = {other: values for other, values in enumerate(before) if other != row}
                        turn_targets[row] = target_for(slot, wanted, informed[row], others, dialogue.turns, window)
                        alignment.count(turn_targets[row].operation != IGNORE)
                windows.append(window)
                informs.append([bool(value) for value in informed])
                fills.append([bool(values) for values in before])
                targets.append(turn_targets)
        inputs = {
            "turns": pack_windows(windows),
            "informed": torch.tensor(informs, dtype=torch.bool),
            "filled": torch.tensor(fills, dtype=torch.bool),
            "labels": torch.tensor(targets),
        }
        return self.pack_schema(layouts) | inputs, alignment

    def _informed(
        self, turns: Sequence[Turn], window: Window, places: list[Place], by_acts: bool
    ) -> list[Value | None]:
        return (informed_by_acts if by_acts else self._spotter.informed)(turns, window.user_turn, places)


def _places(layouts: list[ServiceLayout]) -> list[Place]:
    """The rows of every tensor: the slots of all services that can hold a value."""
    places = [
        (each.service.name, slot) for each in layouts for slot in each.slots if slot.name in each.service.fillable_slots
    ]
    if not places:
        raise InputError("schema: it has no slot that can hold a value, and SM-DST tracks nothing else.")
    return places


def _value(
    scores: dict[str, Any],
    place: Place,
    previous: list[Value | None],
    informed: Value | None,
    turns: Sequence[Turn],
    window: Window,
) -> Value | None:
    (_, slot), operation, confidence = place, scores["operation"], scores["confidence"]
    source = previous[scores["source"]]
    if operation == SPAN:
        first, last = (window.tokens[position] for position in scores["span"])
        value = quoted(turns, first, last, confidence)
    elif operation == INFORM and informed:
        value = replace(informed, confidence=confidence)
    elif operation == REFER and source:
        value = implied(turns, window.user_turn, source.text, confidence)
    elif operation in (TRUE, FALSE):
        option = next(option for option in slot.options if truth_of(option) == (operation == TRUE))
        value = implied(turns, window.user_turn, option, confidence)
    elif operation == SET_DONTCARE:
        value = implied(turns, window.user_turn, DONTCARE, confidence)
    else:
        return None
    return replace(value, text=as_value_of(slot, value.text))
