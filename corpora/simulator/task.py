"""One service's part in a dialogue: its state so far, and the labels of the turn being written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from ...processing.dialogue import Action, LabelledState
from ...processing.schema import DONTCARE, NO_INTENT, Intent
from .bank import BankService, BankSlot
from .cues import names_of
from .kinds import Kind, kind_of
from .text import Mention, Text, fill
from .typist import Typist
from .values import Value, draw_value, spellings

NO_PREFERENCE = Value(DONTCARE, "")

_DRAW_ATTEMPTS = 12


@dataclass
class Task:
    bank: BankService
    goal: Intent
    rng: Random
    typist: Typist
    is_active: bool = False
    """Whether the text so far shows that `goal` is the user's intent."""
    values: dict[BankSlot, Value] = field(default_factory=dict)
    actions: list[Action] = field(default_factory=list)
    owed_reply: Text = ()
    """What the system must say first in its next turn, such as the answer to a request."""

    @property
    def name(self) -> str:
        return self.bank.service.name

    def open_slots(self, *skipped: BankSlot) -> list[BankSlot]:
        """The goal's slots that have no value, in random order, with required ones tending to lead."""
        weighted = [(self.rng.random(), name) for name in self.goal.required_slots]
        weighted += [(self.rng.random() + 0.25, name) for name in self.goal.optional_slots]
        slots = (self.bank.slots[name] for _, name in sorted(weighted))
        return [slot for slot in slots if slot not in self.values and slot not in skipped]

    def given_slots(self, booleans: bool = True) -> list[BankSlot]:
        """The slots that have a definite value, in random order."""
        slots = [slot for slot, value in self.values.items() if value is not NO_PREFERENCE]
        self.rng.shuffle(slots)
        return [slot for slot in slots if booleans or kind_of(slot) is not Kind.BOOLEAN]

    def draw(self, slot: BankSlot, *unlike: Value) -> Value:
        """A value unlike those in play. A slot with few values may have none such."""
        labels = {old.label.lower() for old in (*unlike, self.values.get(slot)) if old}
        said = {old.said.lower() for old in self.values.values()}
        for _ in range(_DRAW_ATTEMPTS):
            value = draw_value(slot, self.rng)
            if value.label.lower() not in labels and value.said.lower() not in said:
                break
        if slot.slot.options:
            return value
        spelt = self.typist.spell(value.said, self.rng)
        return Value(spelt, spelt)

    def mention(self, slot: BankSlot, value: Value) -> Text:
        if kind_of(slot) is Kind.BOOLEAN:
            return (value.said,)
        return (Mention(value.said),) if slot.slot.options else (Mention(value.said, self.name, slot.name),)

    def word(
        self,
        templates: Sequence[str],
        slot: BankSlot | None = None,
        value: Text | str = (),
        **named: Text | str,
    ) -> Text:
        """One of the templates, filled in. `{name}` becomes a name for the slot."""
        if slot:
            named["name"] = self.rng.choice(names_of(slot))
        return fill(self.rng.choice(templates), value, **named)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def act(self, act: str, slot: str = "", *values: str) -> None:
        self.actions.append(Action(act, slot, values))

    def inform(self, slot: BankSlot, value: Value | None = None) -> Text:
        """Label the user's stating a value, by default a new one, and return its mention."""
        self.values[slot] = value = value or self.draw(slot)
        self.act("INFORM", slot.name, value.label)
        return self.mention(slot, value)

    def state(self) -> LabelledState:
        return LabelledState(
            self.goal.name if self.is_active else NO_INTENT,
            tuple(action.slot for action in self.actions if action.act == "REQUEST"),
            {slot.name: spellings(slot, value) for slot, value in self.values.items()},
        )
