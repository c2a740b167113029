"""Plans a whole dialogue: its opening, its moves between services and its end."""

from collections.abc import Callable, Sequence
from random import Random

from ...processing.dialogue import Dialogue
from . import carrying, exchanges, statements, wording
from .bank import BankService
from .cues import words_of
from .task import Task
from .text import Text, sentences
from .transcript import Transcript
from .typist import Typist

_OPENING_VALUE_COUNTS = (0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4)


def simulate(services: Sequence[BankService], rng: Random, dialogue_id: str) -> Dialogue:
    """A model-labelled dialogue about one service, or about two in the order given."""
    names = tuple(service.service.name for service in services)
    if len(names) not in (1, 2) or len(set(names)) < len(names):
        raise ValueError(f"A dialogue needs one service or two different ones, but got {list(names)}.")
    typist = Typist.draw(rng)
    transcript = Transcript(rng, typist)
    first, *others = (Task(bank, rng.choice(bank.service.intents), rng, typist) for bank in services)
    _open(transcript, first)
    if others:
        last = _serve_both(transcript, first, others[0])
    else:
        last = first
        _work_on(transcript, first, rng.randint(3, 5))
    if rng.random() < 0.4:
        _play(transcript, last, exchanges.closing)
    return Dialogue(dialogue_id, names, tuple(transcript.turns))


def _open(transcript: Transcript, task: Task) -> None:
    is_greeted = task.chance(0.25)
    if not is_greeted and task.chance(0.07):
        transcript.user(task.word(wording.LONE_GREETING))
        is_greeted = True
    slots = task.open_slots()
    values_alone = bool(slots) and task.chance(0.35 if is_greeted else 0.06)
    welcome = task.word(wording.WELCOME, value=words_of(task.name))
    if values_alone and is_greeted and task.chance(0.5) and (exchange := exchanges.ask_and_answer(task)):
        prompt, text = exchange
    else:
        prompt = task.word(wording.HOW_CAN_I_HELP)
        if values_alone:
            text = statements.volunteer_all(task, slots[: task.rng.randint(2, 4)])
        else:
            text = _request_service(task)
        if task.chance(0.25):
            text = task.word(wording.GREETING, value=text)
    if is_greeted:
        transcript.system(task, sentences(welcome, prompt))
    task.is_active = task.is_active or _values_show_goal(task)
    transcript.user(statements.pad(task, text), task)
    if not task.is_active:
        _play(transcript, task, exchanges.propose_intent)


def _request_service(task: Task) -> Text:
    text = statements.state_intent(task, task.rng.choice(_OPENING_VALUE_COUNTS))
    return sentences(text, statements.request(task)) if task.chance(0.04) else text


def _values_show_goal(task: Task) -> bool:
    given = {slot.name for slot in task.values}
    return sum(given <= {*i.required_slots, *i.optional_slots} for i in task.bank.service.intents) == 1


def _work_on(transcript: Transcript, task: Task, exchange_count: int) -> None:
    for _ in range(exchange_count):
        was_complete = not task.open_slots()
        _play(transcript, task, exchanges.next_exchange)
        # With nothing left to give, only rare moves remain, and they would become common.
        if was_complete and task.chance(0.7):
            break


def _serve_both(transcript: Transcript, first: Task, second: Task) -> Task:
    """Moves from the first task to the second and maybe back, and returns the one left in hand."""
    _work_on(transcript, first, first.rng.randint(1, 3))
    is_suspended = first.chance(0.4)
    _switch(transcript, first, second, is_suspended)
    if second.chance(0.4) and (exchange := carrying.answer(first, second)):
        _play(transcript, second, lambda _: exchange)
    _work_on(transcript, second, second.rng.randint(1, 2))
    if not first.is_active or not first.chance(0.6 if is_suspended else 0.12):
        return second
    transcript.system(second, sentences(_lead_in(second), second.word(wording.PROGRESS + wording.DONE)))
    transcript.user(_resume(first), first)
    _work_on(transcript, first, first.rng.randint(0, 1))
    return first


def _switch(transcript: Transcript, first: Task, second: Task, is_suspended: bool) -> None:
    lead, wish = _lead_in(first), _request_service(second)
    if first.chance(0.6):
        wish = statements.run_on(second, [wish, carrying.volunteer(first, second)], (" ", ", "))
    if is_suspended:
        slots = first.open_slots()
        prompt = exchanges.question(first, slots[0]) if slots else first.word(wording.PROGRESS)
        text = first.word(wording.SUSPENSION, value=wish)
    elif first.chance(0.5):
        prompt = sentences(first.word(wording.DONE), first.word(wording.ANYTHING_ELSE))
        text = first.word(wording.NEXT_TOPIC + ("{}",) * 5, value=wish)
    else:
        ending = first.rng.choice((exchanges.accepted_offer, exchanges.declined_intent, _thanked))
        prompt, farewell = ending(first) or _thanked(first)
        text = sentences(farewell, first.word(wording.NEXT_TOPIC, value=wish))
    transcript.system(first, sentences(lead, prompt))
    transcript.user(text, *((first, second) if first.actions else (second,)))


def _thanked(task: Task) -> exchanges.Exchange:
    task.act("THANK_YOU")
    return task.word(wording.DONE), task.word(wording.THANKS)


def _resume(task: Task) -> Text:
    slots, given = task.open_slots(), task.given_slots()
    if given and (not slots or task.chance(0.3)):
        text = statements.correct(task, given[0])
    elif slots:
        text = statements.volunteer_all(task, slots[: task.rng.randint(1, 2)])
    else:
        text = statements.state_intent(task, 0)
    return task.word(wording.RESUMPTION, value=text, topic=words_of(task.name))


def _lead_in(task: Task) -> Text:
    """What opens the system's next turn. Take it before an exchange, whose reply may be owed a new one."""
    owed, task.owed_reply = task.owed_reply, ()
    return owed or (task.word(wording.ACKNOWLEDGEMENT) if task.chance(0.3) else ())


def _play(transcript: Transcript, task: Task, exchange: Callable[[Task], exchanges.Exchange]) -> None:
    lead = _lead_in(task)
    prompt, reply = exchange(task)
    transcript.system(task, sentences(lead, prompt))
    transcript.user(statements.pad(task, reply), task)
