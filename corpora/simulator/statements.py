"""The things a user can say within a turn. Each returns its wording and updates the task's labels."""

from collections.abc import Sequence

from ...processing.schema import truth_of
from . import lexicon, wording
from .asides import draw_aside
from .bank import BankSlot
from .cues import phrases_of, speaks_for_itself, unasked_phrases, uncapitalised
from .kinds import Kind, holds_number, kind_of
from .task import NO_PREFERENCE, Task
from .text import Mention, Text, fill, plain, sentences
from .values import Value


def volunteer(task: Task, slot: BankSlot, value: Value | None = None) -> Text:
    """A value that no question asked for, so the wording has to show its slot."""
    if value is None and slot.name in task.goal.optional_slots and task.chance(0.05):
        return waive(task, slot)
    mention = task.inform(slot, value)
    if kind_of(slot) is Kind.BOOLEAN:
        if task.chance(0.1):
            return task.word(wording.NAMED_BOOLEAN[str(truth_of(task.values[slot].label))], slot)
        return mention
    if speaks_for_itself(task.bank, slot) and task.chance(0.12):
        return mention
    phrases = unasked_phrases(task.bank, slot)
    return task.word(phrases if phrases and task.chance(0.82) else wording.NAMED_VALUE, slot, mention)


def volunteer_all(task: Task, slots: Sequence[BankSlot]) -> Text:
    if len(slots) > 1 and task.chance(0.3):
        terse = [task.inform(s) if speaks_for_itself(task.bank, s) else volunteer(task, s) for s in slots]
        return run_on(task, terse, (" ", " ", ", "))
    return run_on(task, [volunteer(task, slot) for slot in slots])


def run_on(task: Task, clauses: Sequence[Text], joints: Sequence[str] = ()) -> Text:
    joints = joints or (wording.TIDY_JOINTS if task.typist.punctuates else wording.LOOSE_JOINTS)
    joined: Text = ()
    for clause in filter(None, clauses):
        if joined:
            left, right, joint = plain(joined), plain(clause), task.rng.choice(joints)
            if left[-1] in ".?!":
                joint = " "
            elif joint == " " and _would_merge(left.split()[-1], right.split()[0]):
                joint = ", "
            joined += (joint,)
        joined += clause
    return joined


def _would_merge(last: str, first: str) -> bool:
    """Whether two words would read as one value, or the first as negating the second."""
    if first.lower() in ("no", "not", "yes") or last.lower() in ("no", "not", "without", "any"):
        return True
    return holds_number(last) and holds_number(first) and (last.isdigit() or last.isalpha())


def answer(task: Task, slot: BankSlot, value: Value | None = None) -> Text:
    """A value for the one slot that was just asked about, so it may be bare."""
    mention = task.inform(slot, value)
    if kind_of(slot) is Kind.BOOLEAN:
        short = task.word(wording.BOOLEAN_ANSWER[str(truth_of(task.values[slot].label))])
        return task.rng.choice((short, short, mention, (*short, ", ", *mention)))
    roll = task.rng.random()
    if roll < 0.36:
        return mention
    if roll < 0.62 or not phrases_of(slot):
        return task.word(wording.ANSWER, slot, mention)
    return task.word(phrases_of(slot) if roll < 0.92 else wording.NAMED_VALUE, slot, mention)


def waive(task: Task, slot: BankSlot, was_asked: bool = False) -> Text:
    task.inform(slot, NO_PREFERENCE)
    if was_asked and task.chance(0.8):
        is_boolean = kind_of(slot) is Kind.BOOLEAN
        return task.word(wording.INDIFFERENT if is_boolean else wording.INDIFFERENT + wording.ANY_VALUE)
    return task.word(wording.NAMED_DONTCARE, slot)


def correct(task: Task, slot: BankSlot) -> Text:
    old = task.values[slot]
    new = task.draw(slot)
    if new.label.lower() == old.label.lower():
        return restate(task, slot)
    if kind_of(slot) is Kind.BOOLEAN or task.chance(0.35):
        return task.word(wording.SECOND_THOUGHTS, slot, volunteer(task, slot, new))
    templates = wording.NAMED_CHANGE
    if _is_told_by_its_value(task, slot) and task.chance(0.6):
        templates = wording.CONTRAST
    elif speaks_for_itself(task.bank, slot) and task.chance(0.5):
        templates = wording.BARE_CHANGE
    return task.word(templates, slot, task.inform(slot, new), old=(Mention(old.said),))


def restate(task: Task, slot: BankSlot) -> Text:
    return task.word(wording.RESTATEMENT, slot, volunteer(task, slot, task.values[slot]))


def retract(task: Task, slot: BankSlot) -> Text:
    # "Drop the helmet" would read as False, so a boolean is withdrawn only as undecided.
    templates = wording.UNDECIDED
    if kind_of(slot) is not Kind.BOOLEAN:
        templates += wording.NAMED_RETRACTION + (wording.RETRACTION if _is_told_by_its_value(task, slot) else ())
    return task.word(templates, slot, old=(Mention(task.values.pop(slot).said),))


def _is_told_by_its_value(task: Task, slot: BankSlot) -> bool:
    said = [value.said.lower() for value in task.values.values()]
    return said.count(task.values[slot].said.lower()) == 1


def rule_out(task: Task, slot: BankSlot) -> Text:
    """Names a value only to reject it. With two options that would imply the other, which is then given."""
    unwanted = task.draw(slot)
    old = (Mention(unwanted.said),)
    if len(slot.slot.options) == 2 or task.chance(0.4):
        wanted = task.draw(slot, unwanted)
        if wanted.label.lower() == unwanted.label.lower():
            return answer(task, slot, wanted)
        return task.word(wording.PREFERENCE, slot, task.inform(slot, wanted), old=old)
    return task.word(wording.EXCLUSION, slot, old=old)


def request(task: Task) -> Text:
    """Asks for a result or, less often, for a value already given. Empty if there is neither."""
    given = task.given_slots(booleans=False)
    if given and task.chance(0.15):
        task.act("REQUEST", given[0].name)
        task.owed_reply = task.word(wording.REPORT, given[0], task.mention(given[0], task.values[given[0]]))
        return task.word(wording.RECALL, given[0])
    questions: list[Text] = []
    results = task.bank.results
    for slot in task.rng.sample(results, min(len(results), 2 if task.chance(0.2) else 1)):
        task.act("REQUEST", slot.name)
        report = task.word(wording.REPORT, slot, task.mention(slot, task.draw(slot)))
        task.owed_reply = sentences(task.owed_reply, report)
        question = task.word(slot.questions if task.chance(0.7) else wording.NAMED_REQUEST, slot)
        if not plain(question).endswith("?") and not plain(question).startswith(("I", "tell")):
            question += ("?",)
        questions.append(task.word(wording.QUESTION_FRAME, slot, question))
    return sentences(*questions)


def state_intent(task: Task, value_count: int) -> Text:
    """Asks for the task's goal, with up to `value_count` values before or after the request."""
    task.is_active = True
    task.act("INFORM_INTENT", "intent", task.goal.name)
    wish = task.word(task.bank.openings[task.goal.name])
    if (action := goal_as_verb(task)) and task.chance(0.22):
        wish = task.word(wording.WISH, value=action)
    slots = task.open_slots()[:value_count]
    leading = task.rng.randint(1, len(slots)) if slots and task.chance(0.2) else 0
    before, after = volunteer_all(task, slots[:leading]), volunteer_all(task, slots[leading:])
    # A prepositional phrase continues the request, as in "I need a room for an hour".
    if plain(after).partition(" ")[0] in wording.PREPOSITIONS and task.chance(0.8):
        return run_on(task, [before, (*wish, " ", *after)])
    return run_on(task, [before, wish, after])


def goal_as_verb(task: Task) -> str:
    """The goal's description if it can follow "I want to", or else nothing."""
    words = uncapitalised(task.goal.description).split()
    return "" if "'" in words[0] or {"you", "your", "user", "user's"} & set(words) else " ".join(words)


def chatter(task: Task) -> Text:
    """A remark that changes nothing, though it may hold words that look like values."""
    rng = task.rng
    if task.chance(0.6):
        return (draw_aside(rng),)
    return fill(
        rng.choice(wording.SMALL_TALK if task.chance(0.5) else wording.DISTRACTION),
        number=str(rng.randint(2, 19)),
        day=rng.choice(lexicon.WEEKDAYS),
        person=rng.choice(lexicon.FIRST_NAMES),
    )


def pad(task: Task, text: Text) -> Text:
    """Surrounds the text with talk, as often as this user does so."""
    if not task.chance(task.typist.chattiness):
        return text
    if task.chance(0.6):
        return task.word(wording.PADDING, value=text) if plain(text)[-1] not in ".?!" else text
    return sentences(text, chatter(task)) if task.chance(0.6) else sentences(chatter(task), text)
