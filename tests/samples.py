"""A small schema and dialogues that between them need every head and operation of every tracker."""

import json

from dast.corpora.corpus import Corpus
from dast.processing.dialogue import Action, Dialogue, Frame, LabelledState, Span, Turn
from dast.processing.schema import parse_schema


def _slot(name, description, *options):
    return {"name": name, "description": description, "is_categorical": bool(options), "possible_values": list(options)}


SERVICES = [
    {
        "service_name": "Inn",
        "description": "Rooms for the night",
        "slots": [
            _slot("name", "Name of the inn"),
            _slot("area", "Part of town", "north", "centre"),
            _slot("guests", "Number of guests", "1", "2") | {"type": "integer"},
            _slot("parking", "Whether parking is needed", "Yes", "NO"),
            _slot("phone", "Phone number"),
        ],
        "intents": [
            {
                "name": "FindInn",
                "description": "Find an inn",
                "optional_slots": {"area": "dontcare", "parking": "dontcare"},
            },
            {
                "name": "BookInn",
                "description": "Book a room",
                "is_transactional": True,
                "required_slots": ["name", "guests"],
            },
        ],
    },
    {
        "service_name": "Cab",
        "description": "Rides across town",
        "slots": [_slot("destination", "Where the ride ends"), _slot("fare", "Price of the ride")],
        "intents": [{"name": "GetCab", "description": "Call a cab", "required_slots": ["destination"]}],
    },
]
SCHEMA = parse_schema(SERVICES)


def _dialogue(dialogue_id, *lines):
    """A system line is its text and its offers. A user line is its text, service, intent, changes and requests."""
    turns, states = [], {}
    for text, *labels in lines:
        if len(labels) == 1:
            actions = tuple(Action("OFFER", slot, (value,)) for slot, value in labels[0].items())
            turns.append(Turn("SYSTEM", text, (Frame("Inn", None, _spans(text, labels[0]), actions),)))
            continue
        service, intent, changes, *requested = labels
        states[service] = {slot: value for slot, value in (states.get(service, {}) | changes).items() if value}
        state = LabelledState(intent, tuple(requested), {slot: (value,) for slot, value in states[service].items()})
        actions = tuple(Action("INFORM", slot) for slot, value in changes.items() if value and value in text)
        turns.append(Turn("USER", text, (Frame(service, state, _spans(text, changes), actions),)))
    return Dialogue(dialogue_id, tuple(states), tuple(turns))


def _spans(text, values):
    found = {
        slot: value for slot, value in values.items() if slot in ("name", "destination") and value and value in text
    }
    return tuple(Span(slot, text.index(value), text.index(value) + len(value)) for slot, value in found.items())


OFFER_ACCEPTED = _dialogue(
    "offer_accepted",
    ("find an inn in the center with parking", "Inn", "FindInn", {"area": "centre", "parking": "Yes"}),
    ("how about the Blue Boar ?", {"name": "Blue Boar"}),
    ("great, book it", "Inn", "BookInn", {"name": "Blue Boar"}),
    ("for how many ?", {}),
    ("two of us, and what is the phone ?", "Inn", "BookInn", {"guests": "2"}, "phone"),
)
OFFER_REFUSED = _dialogue(
    "offer_refused",
    ("find an inn anywhere without parking", "Inn", "FindInn", {"area": "dontcare", "parking": "NO"}),
    ("how about the Red Lion ?", {"name": "Red Lion"}),
    ("no thanks", "Inn", "FindInn", {}),
    ("anything else ?", {}),
    ("goodbye", "Inn", "NONE", {}),
)
TYPED_VALUE = _dialogue(
    "typed_value",
    ("a cab to Café Zoë 🍕 東京 please", "Cab", "GetCab", {"destination": "Café Zoë 🍕 東京"}),
    ("on its way", {}),
    ("what is the fare ?", "Cab", "GetCab", {}, "fare"),
)
CARRIED_OVER = _dialogue(
    "carried_over",
    ("book the Green Man for 1", "Inn", "BookInn", {"name": "Green Man", "guests": "1"}),
    ("it is booked", {}),
    ("now a cab to get there", "Cab", "GetCab", {"destination": "Green Man"}),
)
RETRACTED = _dialogue(
    "retracted",
    ("an inn up north", "Inn", "FindInn", {"area": "north"}),
    ("looking", {}),
    ("forget the area", "Inn", "FindInn", {"area": None}),
)
DIALOGUES = [OFFER_ACCEPTED, OFFER_REFUSED, TYPED_VALUE, CARRIED_OVER, RETRACTED]
# DA-DST reads only the last exchange, and neither published tracker can empty a slot.
LEARNABLE = {"stream-dst": DIALOGUES, "sm-dst": DIALOGUES[:4], "da-dst": DIALOGUES[:3]}


def corpus(dialogues=DIALOGUES):
    return Corpus("the test dialogues", SCHEMA, dialogues)


def messages(dialogue):
    return [{"role": turn.speaker.lower(), "content": turn.utterance} for turn in dialogue.turns]


def talk(chat, turns):
    """The state after each user turn."""
    states = [(chat.user if turn.speaker == "USER" else chat.system)(turn.utterance) for turn in turns]
    return [state for state in states if state]


def write_corpus(folder, dialogues=DIALOGUES):
    """In SGD's layout of one split."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "schema.json").write_text(json.dumps(SERVICES))
    (folder / "dialogues_001.json").write_text(json.dumps([dialogue.to_dict() for dialogue in dialogues]))
    return folder
