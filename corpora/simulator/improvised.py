"""Gives a user's service the wording and the example values that the simulator needs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...processing.schema import Intent, Service, Slot, truth_of
from . import lexicon
from .bank import BankService, BankSlot
from .cues import uncapitalised, words_of
from .kinds import Kind, kind_of

_PHRASES = ("{}", "the NAME is {}", "NAME {}", "{} for the NAME", "with {} as the NAME", "make the NAME {}")
_QUESTIONS = ("What is the NAME?", "Which NAME would you like?", "And the NAME?", "Could you tell me the NAME?")
_REQUESTS = ("what is the NAME", "NAME?", "can you tell me the NAME", "what about the NAME")
_YES_OR_NO = ("Would you like NAME?", "NAME, yes or no?", "What about NAME?")
_SIDES = {
    True: ("with NAME", "NAME please", "yes to NAME", "I do want NAME"),
    False: ("no NAME", "without NAME", "not NAME", "I don't need NAME"),
}
_OPENINGS = ("NAME", "I want to NAME", "can you NAME", "I'd like to NAME", "NAME please")
_COUNTS = (*map(str, range(1, 13)), "15", "24", "40", "120", *lexicon.NUMBERS[:10])
_NUMBERS = {"integer": _COUNTS, "number": (*_COUNTS, "0.5", "1.5", "2.75", "19.99", "350", "1200")}
_KINDS = {"date": Kind.DATE, "time": Kind.TIME}
_FILLER_WORDS = {"a", "an", "the", "of", "to", "for", "in", "is", "be", "that", "or", "and", "s"}
_LENDERS = 3


def improvise(service: Service, examples: Mapping[str, Sequence[str]], bank: Sequence[BankService]) -> BankService:
    """A free-text slot with no `examples` takes values from its type, or from the most alike slots in `bank`."""
    about = _plain(service.description) or _plain(words_of(service.name))
    intents = service.intents or (Intent("Request", f"get help with {about}"),)
    if not any(intent.required_slots or intent.optional_slots for intent in intents):
        intents = tuple(replace(intent, optional_slots=tuple(s.name for s in service.slots)) for intent in intents)
    intents = tuple(replace(i, description=_plain(i.description) or _plain(words_of(i.name)) or about) for i in intents)
    lenders = [slot for entry in bank for slot in entry.slots.values() if slot.examples and slot.phrases]
    slots = {
        slot.name: _bank_slot(slot, slot.name in service.fillable_slots, tuple(examples.get(slot.name, ())), lenders)
        for slot in service.slots
    }
    openings = {
        intent.name: _worded(_OPENINGS, uncapitalised(intent.description))
        + _worded(_OPENINGS[:2], words_of(intent.name))
        for intent in intents
    }
    results = tuple(slot for name, slot in slots.items() if name not in service.fillable_slots)
    return BankService(replace(service, intents=intents), slots, openings, results)


def _bank_slot(slot: Slot, is_fillable: bool, examples: tuple[str, ...], lenders: Sequence[BankSlot]) -> BankSlot:
    name = words_of(slot.name)
    described = replace(slot, description=_plain(slot.description) or _plain(name) or "it")
    questions = _worded(_REQUESTS if not is_fillable else _YES_OR_NO if slot.is_boolean else _QUESTIONS, name)
    if slot.is_boolean:
        topic = re.sub(r"^(?:is|has|needs?|wants?) ", "", name)
        sides = {option: _worded(_SIDES[bool(truth_of(option))], topic) for option in slot.options}
        return BankSlot(described, wordings=sides, questions=questions)
    phrases = _worded(_PHRASES, name)
    if slot.options:
        return BankSlot(described, (), {option: _ways_to_say(option) for option in slot.options}, phrases, questions)
    alike = _most_alike(slot, lenders)
    namesakes = [other for other in alike if words_of(other.name) == name]
    borrowed = _NUMBERS.get(slot.type or "") or tuple(value for other in alike for value in other.examples)
    phrases += tuple(phrase for other in namesakes for phrase in other.phrases)
    return BankSlot(described, examples or borrowed, phrases=phrases, questions=questions)


def _most_alike(slot: Slot, lenders: Sequence[BankSlot]) -> list[BankSlot]:
    def likeness(other: BankSlot) -> float:
        return _overlap(slot.name, other.name) + _overlap(*(f"{s.name} {s.description}" for s in (slot, other.slot)))

    if slot.type in _KINDS:
        lenders = [other for other in lenders if kind_of(other) is _KINDS[slot.type]]
    return sorted(lenders, key=likeness, reverse=True)[:_LENDERS]


def _overlap(one: str, other: str) -> float:
    first, second = (set(re.findall(r"\w+", words_of(text))) - _FILLER_WORDS for text in (one, other))
    return len(first & second) / max(len(first | second), 1)


def _ways_to_say(option: str) -> tuple[str, ...]:
    if option in _COUNTS[:10]:
        return option, lexicon.NUMBERS[int(option) - 1]
    return option, words_of(option).strip() or option


def _worded(templates: Sequence[str], name: str) -> tuple[str, ...]:
    return tuple(template.replace("NAME", _plain(name) or "it") for template in templates)


def _plain(text: str) -> str:
    """Braces would be taken for a template's gaps."""
    return " ".join(re.sub(r"[{}]", " ", text).split()).rstrip(" .")
