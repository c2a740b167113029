"""Turns StreamDST's probabilities into states."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from torch import Tensor

from ..dialogue import Turn
from ..schema import DONTCARE, NO_INTENT
from ..state import ServiceState, State
from .services import ServiceLayout
from .steps import Step
from .vocabulary import CLEAR, KEEP, SET_DONTCARE

_NEGLIGIBLE = 1e-3

# A value that a slot may end up with, or None for empty, and its probability.
Outcome = tuple[str | None, float]


def decode_steps(
    outputs: Sequence[Mapping[int, Mapping[str, Tensor]]],
    layouts: Sequence[ServiceLayout],
    turns: Sequence[Turn],
    steps: Sequence[Step],
    first_step: int,
    state: State,
) -> Iterator[State]:
    """The state after each user turn in `steps[first_step:]`, starting from `state`.

    `outputs` holds the model's `services` from each call that read some of those steps, in a batch of one.
    """
    frames: dict[int, list[tuple[ServiceLayout, dict[str, Tensor]]]] = defaultdict(list)
    for index, scores in (item for services in outputs for item in services.items()):
        for column, number in enumerate(scores["steps"][0].tolist()):
            frames[number].append((layouts[index], {name: t[0, column].cpu() for name, t in scores.items()}))

    services = dict(state.services)
    in_play: set[str] = set()
    for number in range(first_step, len(steps)):
        for layout, frame in frames[number]:
            name = layout.service.name
            before = services[name] if name in in_play else replace(services[name], requested_slots=())
            services[name] = _update(before, layout, frame, turns, steps)
            in_play.add(name)
        if steps[number].ends_turn:
            for name, service in services.items():
                if service.requested_slots and name not in in_play:
                    services[name] = replace(service, requested_slots=())
            yield State(dict(services), tuple(name for name in services if name in in_play))
            in_play = set()


def _update(
    before: ServiceState,
    layout: ServiceLayout,
    frame: dict[str, Tensor],
    turns: Sequence[Turn],
    steps: Sequence[Step],
) -> ServiceState:
    outcomes: dict[int, list[Outcome]] = {}
    for row, (slot, operations) in enumerate(zip(layout.slots, frame["operations"].tolist(), strict=True)):
        current = before.slot_values.get(slot.name)
        outcomes[row] = [
            (current, operations[KEEP]),
            (None, operations[CLEAR]),
            (DONTCARE, operations[SET_DONTCARE]),
        ]
    for (row, option), probability in zip(layout.options, frame["options"].tolist(), strict=True):
        outcomes[row].append((option, probability))
    for row, candidate, length in (frame["spans"] > _NEGLIGIBLE).nonzero().tolist():
        number, position = frame["span_starts"][row, candidate].tolist()
        first, last = steps[number].tokens[position], steps[number].tokens[position + length]
        text = turns[first.turn].utterance[first.piece.start : last.piece.end]
        outcomes[row].append((text, frame["spans"][row, candidate, length].item()))

    values = {slot.name: _likeliest(outcomes[row]) for row, slot in enumerate(layout.slots)}
    requested = {
        slot.name for slot, p in zip(layout.slots, frame["requested"].tolist(), strict=True) if p > 0.5
    }
    requested |= set(before.requested_slots)
    intents = [NO_INTENT, *(intent.name for intent in layout.intents)]
    names = [slot.name for slot in layout.service.slots]
    return ServiceState(
        intents[int(frame["intent"].argmax())],
        tuple(name for name in names if name in requested),
        {name: value for name in names if name in layout.service.fillable_slots and (value := values[name])},
    )


def _likeliest(outcomes: list[Outcome]) -> str | None:
    """Outcomes that give the same value add up. The likeliest of them gives its spelling."""
    by_value: dict[str | None, list[Outcome]] = defaultdict(list)
    for value, probability in outcomes:
        by_value[value and value.casefold()].append((value, probability))
    best = max(by_value.values(), key=lambda group: sum(probability for _, probability in group))
    return max(best, key=lambda outcome: outcome[1])[0]
