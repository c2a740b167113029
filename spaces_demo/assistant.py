"""A rule-based assistant that lets one person try a schema.

It remembers nothing outside the conversation, so it stays in step through undo, corrections and schema edits.
"""

import re
from collections.abc import Sequence

from ..conversation.conversation import Conversation
from ..processing.errors import shortened
from ..processing.limits import MAX_UTTERANCE_CHARACTERS
from ..processing.schema import DONTCARE, NO_INTENT, Service, Slot, truth_of
from ..processing.state import ServiceState

_TRIES = 2
_OPTIONS_NAMED = 8
_CLAUSE = re.compile(r"(whether|if|how|what|when|where|which|who|why)\b")
_DETERMINER = re.compile(r"(the|an?|your|any)\b")
_REFUSAL = re.compile(r"\W*(no(?!\W+(problem|worries))|nope|not)\b|.*\b(wrong|incorrect|not right)\b", re.IGNORECASE)
_CONFIRM = "Let me confirm:"
_WHAT_TO_CHANGE = "Sorry about that. What should I change?"
_CLOSE = "Great, that is everything I need. Thank you!"


def reply(chat: Conversation) -> str:
    """What to say to the user turn that ends `chat`."""
    service = _topic(chat)
    if service is None:
        offers = [_phrase(service.description, service.name) for service in chat.schema]
        return f"What would you like to do: {_choice(offers)}?"
    state = chat.state[service.name]
    answers = [_answer(slot, state) for slot in service.slots if slot.name in state.requested_slots]
    return " ".join([*answers, _next_step(chat, service)])[:MAX_UTTERANCE_CHARACTERS]


def _topic(chat: Conversation) -> Service | None:
    if len(chat.schema.names) == 1:
        return chat.schema.services[0]
    for state in reversed(chat.states):
        asked_about = [name for name, service in state.services.items() if service.requested_slots]
        names = [change.service for change in state.changes] + asked_about
        # A tracker that does not route has every service in play, which says nothing of the topic.
        names += [name for name in state.in_play if len(state.in_play) == 1 or state[name].active_intent != NO_INTENT]
        if names:
            return chat.schema[names[0]]
    return None


def _next_step(chat: Conversation, service: Service) -> str:
    said = [turn.utterance for turn in chat.turns if turn.speaker == "SYSTEM"]
    state, wanted = chat.state[service.name], _wanted(chat, service)
    for slot in wanted:
        question = _question(slot)
        if sum(question in text for text in said) < _TRIES:
            unheard = said and question in said[-1] and not (chat.state.changes or state.requested_slots)
            return f"Sorry, I did not catch that. {question}" if unheard else question
    if not state.values:
        return "I could not make out any details. You can say them another way, or correct a value yourself."

    summary = ", ".join(f"{_words(s.name)} {_spoken(s, state)}" for s in service.slots if s.name in state.values)
    read_back = f"{_CONFIRM} {summary}. Is that right?"
    since = said[max((index for index, text in enumerate(said) if _CONFIRM in text), default=len(said)) :]
    if not since or read_back not in since[0] or (len(since) == 1 and state.requested_slots):
        skipped = f"I will go on without {_choice([_subject(slot) for slot in wanted])}. " if wanted else ""
        return skipped + read_back
    if len(since) == 1:
        return _WHAT_TO_CHANGE if _REFUSAL.match(chat.turns[-1].utterance) else _CLOSE
    if _WHAT_TO_CHANGE in since[-1]:
        return "I did not catch a change. You can say it another way, or correct the value yourself."
    return "Tell me if you would like to change anything."


def _wanted(chat: Conversation, service: Service) -> list[Slot]:
    """The empty slots that the latest intent requires. With no intent to go by, all empty slots, required first."""
    values = chat.state[service.name].values
    empty = [slot for slot in service.slots if slot.name in service.fillable_slots and slot.name not in values]
    # An intent lapses when the user says goodbye, which must not open new questions.
    for state in reversed(chat.states):
        for intent in service.intents:
            if intent.name == state[service.name].active_intent:
                names = intent.required_slots or (() if values else intent.optional_slots)
                return [slot for slot in empty if slot.name in names]
    return sorted(empty, key=lambda slot: all(slot.name not in intent.required_slots for intent in service.intents))


def _question(slot: Slot) -> str:
    subject = _subject(slot)
    if slot.description.strip().endswith("?"):
        question = shortened(slot.description.strip()[:-1])
    elif _CLAUSE.match(subject):
        question = f"Could you tell me {subject}"
    else:
        question = f"What about {subject}" if slot.is_boolean else f"What is {subject}"
    options = ("yes", "no") if slot.is_boolean else slot.options
    return f"{question}: {_choice(options)}?" if options else f"{question}?"


def _answer(slot: Slot, state: ServiceState) -> str:
    if slot.name in state.values:
        return f"For the {_words(slot.name)} I have {_spoken(slot, state)}."
    return f"I am a demo with no data, so I cannot tell you {_subject(slot)}."


def _subject(slot: Slot) -> str:
    """Words that can follow "tell me"."""
    phrase = _phrase("" if slot.description.strip().endswith("?") else slot.description, slot.name)
    return phrase if _CLAUSE.match(phrase) or _DETERMINER.match(phrase) else f"the {phrase}"


def _phrase(description: str, name: str) -> str:
    """The description's first sentence, fit for the middle of another, or else the name in words."""
    sentence = re.split(r"\.\s+(?=[A-Z])|\n", description.strip())[0].rstrip(".")
    if not sentence or sentence != shortened(sentence):
        return _words(name)
    return sentence if sentence[1:2].isupper() else sentence[0].lower() + sentence[1:]


def _words(name: str) -> str:
    return re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()


def _spoken(slot: Slot, state: ServiceState) -> str:
    text = state.values[slot.name].text
    if text == DONTCARE:
        return "no preference"
    return ("yes" if truth_of(text) else "no") if slot.is_boolean else shortened(text)


def _choice(items: Sequence[str]) -> str:
    *others, last = [*items[:_OPTIONS_NAMED], "another"] if len(items) > _OPTIONS_NAMED else items
    return f"{', '.join(others)} or {last}" if others else last
