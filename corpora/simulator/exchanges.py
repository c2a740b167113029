"""A system turn with the user's reply. An exchange that does not fit the state returns None, unchanged."""

from collections.abc import Callable

from . import statements, wording
from .bank import BankSlot
from .cues import is_clause, speaks_for_itself, uncapitalised, words_of
from .kinds import Kind, kind_of
from .statements import run_on, volunteer_all
from .task import Task
from .text import Mention, Text, plain, sentences
from .values import Value

Exchange = tuple[Text, Text]


def next_exchange(task: Task) -> Exchange:
    exchanges, weights = zip(*_EXCHANGES, strict=True)
    while (exchange := task.rng.choices(exchanges, weights)[0](task)) is None:
        pass
    return exchange


def question(task: Task, slot: BankSlot) -> Text:
    description = uncapitalised(slot.slot.description)
    if task.chance(0.72):
        return task.word(slot.questions)
    if kind_of(slot) is Kind.BOOLEAN:
        if description.startswith("whether "):
            return task.word(wording.ASK_CLAUSE, value=description)
        return task.word(wording.ASK_BOOLEAN, value=description)
    if slot.slot.options and task.chance(0.3):
        *others, last = slot.slot.options
        return task.word(wording.ASK_OPTIONS, slot, f"{', '.join(others)} or {last}" if others else last)
    if task.chance(0.6):
        return task.word(wording.ASK_NAME, slot)
    if is_clause(description) or description.startswith("whether "):
        return task.word(wording.ASK_CLAUSE, value=description)
    return task.word(wording.ASK_NAME, name=description.removeprefix("the "))


def _extras(task: Task, text: Text, *skipped: BankSlot, share: float = 0.25) -> Text:
    """Sometimes adds further values, or a request, to a reply."""
    if task.chance(share):
        text = run_on(task, [text, volunteer_all(task, task.open_slots(*skipped)[: task.rng.choice((1, 1, 2))])])
    return sentences(text, statements.request(task)) if task.chance(0.05) else text


def _extras_apart(task: Task, text: Text, slot: BankSlot) -> Text:
    """After a negation, a further value gets its own sentence, so that it does not read as negated too."""
    slots = task.open_slots(slot)[:1] if task.chance(0.12) else []
    return sentences(text, task.word(wording.AFTERTHOUGHT, value=volunteer_all(task, slots))) if slots else text


def _indifference(task: Task, slot: BankSlot) -> float:
    """How likely the user is not to care. Nobody says so of a required name or code."""
    if slot.name in task.goal.optional_slots:
        return 0.18
    return 0.07 if kind_of(slot) in (Kind.DATE, Kind.TIME, Kind.OPTION) else 0.0


def ask_and_answer(task: Task) -> Exchange | None:
    if not (slots := task.open_slots()):
        return None
    slot = slots[0]
    if task.chance(_indifference(task, slot)):
        reply = statements.waive(task, slot, was_asked=True)
    elif kind_of(slot) is not Kind.BOOLEAN and task.chance(0.08):
        return question(task, slot), _extras_apart(task, statements.rule_out(task, slot), slot)
    else:
        reply = statements.answer(task, slot)
    return question(task, slot), _extras(task, reply, slot)


def _ask_two(task: Task) -> Exchange | None:
    slots = task.open_slots()[:2]
    if len(slots) < 2:
        return None
    first, second = slots
    has_boolean = Kind.BOOLEAN in map(kind_of, slots)
    if has_boolean or task.chance(0.6):
        prompt = sentences(question(task, first), question(task, second))
    else:
        prompt = task.word(wording.ASK_TWO, first, other=words_of(second.name))
    if not has_boolean and task.chance(0.5):
        # Bare values come in the order of the questions.
        distinct = kind_of(first) is not kind_of(second)
        joints = (", ", " and ", " ", " ") if distinct else (", ", " and ")
        return prompt, run_on(task, [task.inform(first), task.inform(second)], joints)
    return prompt, volunteer_all(task, task.rng.sample(slots, 1 if task.chance(0.2) else 2))


def _answer_another(task: Task) -> Exchange | None:
    if len(slots := task.open_slots()) < 2:
        return None
    reply = volunteer_all(task, slots[1 : task.rng.choice((2, 2, 3))])
    if _could_answer(slots[0], reply) or task.chance(0.25):
        reply = task.word(wording.SIDESTEP, value=reply)
    return question(task, slots[0]), reply


def _could_answer(asked: BankSlot, reply: Text) -> bool:
    """Whether a reply about another slot might be taken for the answer, unless it waves the question off."""
    if kind_of(asked) is Kind.BOOLEAN:
        return plain(reply).lower().startswith(("no", "yes", "i ", "it"))
    unlabelled = sum(len(piece.split()) for piece in reply if isinstance(piece, str)) < 2
    return unlabelled and kind_of(asked) in (Kind.TEXT, Kind.PERSON, Kind.NUMBER)


def _invite(task: Task) -> Exchange | None:
    if not (slots := task.open_slots()):
        return None
    return task.word(wording.INVITATION), volunteer_all(task, slots[: task.rng.randint(1, 3)])


def _ignored_prompt(task: Task, *skipped: BankSlot) -> Text:
    """A system turn that the user talks past. It is no yes-or-no question, which "no, wait" would answer."""
    slots = [slot for slot in task.open_slots(*skipped) if kind_of(slot) is not Kind.BOOLEAN]
    return question(task, slots[0]) if slots else task.word(wording.PROGRESS)


def _revise(task: Task) -> Exchange | None:
    if not (given := task.given_slots()):
        return None
    slot = given[0]
    moves = (statements.correct, statements.retract, statements.restate, statements.waive)
    weights = (10, 4, 2, 20 * _indifference(task, slot))
    move: Callable[[Task, BankSlot], Text] = task.rng.choices(moves, weights)[0]
    if (slots := task.open_slots()) and task.chance(0.25):
        reply = task.word(wording.AFTERTHOUGHT, value=move(task, slot))
        return question(task, slots[0]), sentences(statements.answer(task, slots[0]), reply)
    return _ignored_prompt(task), _extras_apart(task, move(task, slot), slot)


def _digress(task: Task) -> Exchange | None:
    slots = task.open_slots()
    if slots and task.chance(0.45):
        return question(task, slots[0]), task.word(wording.STALLING)
    return question(task, slots[0]) if slots else task.word(wording.PROGRESS), statements.chatter(task)


def _ask_back(task: Task) -> Exchange | None:
    prompt, reply = _ignored_prompt(task), statements.request(task)
    if not reply:
        return None
    if task.chance(0.25):
        reply = sentences(reply, volunteer_all(task, task.open_slots()[:1]))
    return prompt, reply


def _offerable(task: Task) -> BankSlot | None:
    return next((slot for slot in task.open_slots() if kind_of(slot) is not Kind.BOOLEAN), None)


def _proposal(task: Task, slot: BankSlot, value: Value) -> Text:
    mention = task.mention(slot, value)
    if speaks_for_itself(task.bank, slot) and task.chance(0.55):
        return task.word(wording.OFFER, slot, mention)
    if task.chance(0.4):
        return sentences(task.word(slot.questions[:1]), task.word(wording.OFFER, slot, mention))
    return task.word(wording.NAMED_OFFER, slot, mention)


def accepted_offer(task: Task) -> Exchange | None:
    if not (slot := _offerable(task)):
        return None
    task.values[slot] = value = task.draw(slot)
    if task.chance(0.15):
        task.act("AFFIRM")
        return _proposal(task, slot, value), task.word(wording.ECHO, slot, task.inform(slot, value))
    act, replies = task.rng.choice((("AFFIRM", wording.AGREEMENT), ("SELECT", wording.SELECTION)))
    task.act(act)
    return _proposal(task, slot, value), task.word(replies)


def _offer_one(task: Task) -> Exchange | None:
    if task.chance(0.52):
        exchange = accepted_offer(task)
        return exchange and (exchange[0], _extras(task, exchange[1]))
    if not (slot := _offerable(task)):
        return None
    offered = task.draw(slot)
    prompt, old = _proposal(task, slot, offered), (Mention(offered.said),)
    wanted, roll = task.draw(slot, offered), task.rng.random()
    if wanted.label.lower() == offered.label.lower():
        return None
    if roll < 0.45 or len(slot.slot.options) == 2:
        task.act("NEGATE")
        return prompt, task.word(wording.COUNTER_OFFER, slot, task.inform(slot, wanted), old=old)
    if roll < 0.85:
        act, replies = task.rng.choice((("NEGATE", wording.REFUSAL), ("REQUEST_ALTS", wording.ALTERNATIVES)))
        task.act(act)
        return prompt, _extras_apart(task, task.word(replies, slot, old=old), slot)
    return prompt, (statements.request(task) if task.chance(0.5) else ()) or task.word(wording.STALLING)


def _offer_two(task: Task) -> Exchange | None:
    if not (slot := _offerable(task)):
        return None
    first = task.draw(slot)
    second = task.draw(slot, first)
    if first.label.lower() == second.label.lower():
        return None
    prompt = task.word(wording.OFFER_TWO, slot, task.mention(slot, first), other=task.mention(slot, second))
    if task.chance(0.12):
        task.act("REQUEST_ALTS")
        return prompt, task.word(wording.NEITHER)
    picked, by_position = task.rng.choice(((first, wording.PICK_FIRST), (second, wording.PICK_SECOND)))
    task.act("SELECT")
    task.values[slot] = picked
    if task.chance(0.5):
        return prompt, _extras(task, task.word(by_position))
    return prompt, _extras(task, task.word(wording.PICK_BY_NAME, slot, task.inform(slot, picked)))


def _read_back(task: Task) -> Exchange | None:
    if not (slots := task.given_slots(booleans=False)[: task.rng.randint(1, 4)]):
        return None
    # As in a booking's summary, the system may fill a gap itself.
    items = [(slot, task.values[slot]) for slot in slots]
    is_accepted = task.chance(0.55)
    if is_accepted and task.chance(0.25) and (gap := _offerable(task)):
        task.values[gap] = task.draw(gap)
        items.append((gap, task.values[gap]))
    clauses = [task.word(wording.SUMMARY_ITEM, slot, task.mention(slot, value)) for slot, value in items]
    prompt = task.word(wording.READ_BACK, value=run_on(task, clauses, (", ",)))
    if is_accepted:
        task.act("AFFIRM")
        return prompt, _extras(task, task.word(wording.CONFIRMATION), share=0.15)
    task.act("NEGATE")
    return prompt, task.word(wording.OBJECTION, value=statements.correct(task, task.rng.choice(slots)))


def _change_intent(task: Task) -> Exchange | None:
    if not (others := [intent for intent in task.bank.service.intents if intent is not task.goal]):
        return None
    prompt = _ignored_prompt(task)
    task.goal = task.rng.choice(others)
    if task.chance(0.3):
        return propose_intent(task)
    return prompt, task.word(wording.CHANGE_OF_PLAN, value=statements.state_intent(task, task.rng.randint(0, 2)))


def _intent_question(task: Task) -> Text:
    return task.word(wording.OFFER_INTENT, value=statements.goal_as_verb(task) or words_of(task.goal.name))


def propose_intent(task: Task) -> Exchange:
    task.is_active = True
    task.act("AFFIRM_INTENT")
    return _intent_question(task), _extras(task, task.word(wording.AGREEMENT), share=0.4)


def declined_intent(task: Task) -> Exchange | None:
    if not (others := [intent for intent in task.bank.service.intents if intent is not task.goal]):
        return None
    goal, task.goal = task.goal, task.rng.choice(others)
    prompt = sentences(task.word(wording.DONE), _intent_question(task))
    task.goal, task.is_active = goal, False
    task.act("NEGATE_INTENT")
    return prompt, task.word(wording.NOT_NOW)


def closing(task: Task) -> Exchange:
    if task.chance(0.15) and (exchange := declined_intent(task)):
        return exchange
    done = task.word(wording.DONE)
    task.act("THANK_YOU")
    if task.chance(0.45):
        # As in SGD, the intent ends when the user turns down further help.
        task.is_active = False
        task.act("NEGATE")
        return sentences(done, task.word(wording.ANYTHING_ELSE)), task.word(wording.NOTHING_ELSE)
    if task.chance(0.4):
        return done, task.word(wording.THANKS)
    task.act("GOODBYE")
    return done, sentences(task.word(wording.THANKS), task.word(wording.GOODBYE))


_EXCHANGES: tuple[tuple[Callable[[Task], Exchange | None], float], ...] = (
    (ask_and_answer, 50),
    (_ask_two, 11),
    (_answer_another, 5),
    (_invite, 5),
    (_offer_one, 13),
    (_offer_two, 4),
    (_revise, 10),
    (_read_back, 4.5),
    (_ask_back, 4),
    (_digress, 4),
    (_change_intent, 4),
)
