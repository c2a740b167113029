"""Turns StreamDST's probabilities into states."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from torch import Tensor

from ..dialogue import Turn
from ..layout import ServiceLayout
from ..schema import DONTCARE
from ..state import ServiceState, State, Value
from ..tokens import implied, quoted
from .choice import Chooser, Outcome
from .spelling import Speller
from .steps import Step
from .vocabulary import CLEAR, KEEP, SET_DONTCARE

_NEGLIGIBLE = 1e-3


def decode_steps(
    outputs: Sequence[Mapping[int, Mapping[str, Tensor]]],
    layouts: Sequence[ServiceLayout],
    turns: Sequence[Turn],
    steps: Sequence[Step],
    first_step: int,
    state: State,
    speller: Speller,
    chooser: Chooser,
) -> Iterator[State]:
    """The state after each user turn in `steps[first_step:]`, starting from `state`.

    `outputs` holds the model's `services` from each call that read some of those steps, in a batch of one.
    """
    frames: dict[int, list[tuple[ServiceLayout, dict[str, Any]]]] = defaultdict(list)
    for index, scores in (item for services in outputs for item in services.items()):
        # NumPy picks single numbers out of an array far faster than torch does.
        arrays = {name: tensor.numpy(force=True)[0] for name, tensor in scores.items()}
        for column, number in enumerate(arrays["steps"].tolist()):
            frames[number].append((layouts[index], {name: array[column] for name, array in arrays.items()}))

    services = dict(state.services)
    in_play: set[str] = set()
    for number in range(first_step, len(steps)):
        for layout, frame in frames[number]:
            name = layout.service.name
            outcomes = _outcomes(services[name], layout, frame, turns, steps, steps[number].user_turn)
            fillable = layout.service.fillable_slots
            by_slot = {slot: outcomes[row] for row, slot in enumerate(layout.slots) if slot.name in fillable}
            before = services[name].values
            values = speller.respelt(layout.service, chooser.choose(by_slot, before), before)
            requested = {layout.slots[row].name for row in (frame["requested"] > 0.5).nonzero()[0]}
            if name in in_play:  # An earlier chunk of this turn may have asked for more.
                requested.update(services[name].requested_slots)
            services[name] = layout.state(int(frame["intent"].argmax()), requested, values)
            in_play.add(name)
        if steps[number].ends_turn:
            for name, service in services.items():
                if service.requested_slots and name not in in_play:
                    services[name] = replace(service, requested_slots=())
            yield State(dict(services), tuple(name for name in services if name in in_play))
            in_play = set()


def _outcomes(
    before: ServiceState,
    layout: ServiceLayout,
    frame: dict[str, Any],
    turns: Sequence[Turn],
    steps: Sequence[Step],
    user_turn: int,
) -> list[list[Outcome]]:
    dontcare = implied(turns, user_turn, DONTCARE, 1.0)
    outcomes: list[list[Outcome]] = [
        [(before.values.get(slot.name), p[KEEP]), (None, p[CLEAR]), (dontcare, p[SET_DONTCARE])]
        for slot, p in zip(layout.slots, frame["operations"].tolist(), strict=True)
    ]
    options, spans = frame["options"], frame["spans"]
    option_places, span_places = frame["option_places"].tolist(), frame["span_places"].tolist()
    for column in (options > _NEGLIGIBLE).nonzero()[0]:
        row, option = layout.options[column]
        number, position = option_places[column]
        mention = _option_mention(option, turns, steps[number], position)
        outcomes[row].append((replace(mention, text=option), float(options[column])))
    for row, candidate, length in zip(*(spans > _NEGLIGIBLE).nonzero(), strict=True):
        number, position = span_places[row][candidate]
        tokens = steps[number].tokens
        value = quoted(turns, tokens[position], tokens[position + length], 1.0)
        outcomes[row].append((value, float(spans[row, candidate, length])))
    return outcomes


def _option_mention(option: str, turns: Sequence[Turn], step: Step, position: int) -> Value:
    """The option's own words, if the token at `position` is among them, and otherwise that token's word."""
    token = step.tokens[position]
    same_turn = [other for other in step.tokens if other.turn == token.turn]
    firsts = [t for t in same_turn if t.piece.starts_word and t.piece.start <= token.piece.start] or [token]
    lasts = [t for t in same_turn if t.piece.ends_word and t.piece.end >= token.piece.end] or [token]
    words = len(option.split()) + 1
    around = (quoted(turns, first, last, 1.0) for first in firsts[-words:] for last in lasts[:words])
    spelt = (mention for mention in around if mention.text.casefold() == option.casefold())
    return next(spelt, quoted(turns, firsts[-1], lasts[0], 1.0))
