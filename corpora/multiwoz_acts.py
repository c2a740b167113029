"""Turns MultiWOZ's dialogue acts into SGD's acts, on the schema's services and slots."""

from collections import defaultdict
from collections.abc import Sequence

from ..processing.dialogue import Action
from ..processing.record import Record
from .corpus import text_pair
from .multiwoz_schema import SLOTS

Acts = dict[tuple[str, str], list[tuple[str, str]]]  # (domain, act) -> pairs of slot and value

_SGD_ACTS = {
    **dict.fromkeys(("recommend", "select"), "OFFER"),
    **dict.fromkeys(("book", "offerbook", "offerbooked"), "CONFIRM"),
    **dict.fromkeys(("nobook", "nooffer"), "NOTIFY_FAILURE"),
}
_SHORT_NAMES = {
    "arrive": "arriveby",
    "depart": "departure",
    "dest": "destination",
    "leave": "leaveat",
    "price": "pricerange",
}
_BOOKABLE = ("hotel", "restaurant", "train")


def parse_acts(turn: Record) -> Acts:
    if turn.data.get("dialog_act") == "No Annotation":
        return {}
    labels = Record(turn.get("dialog_act", dict, {}), f"{turn.place}: dialog_act")
    acts: Acts = {}
    for name in labels.data:
        domain, _, act = name.lower().partition("-")
        acts[domain, act] = [text_pair(pair, labels, name) for pair in labels.get(name, list)]
    return acts


def actions_by_service(acts: Acts, recent: Sequence[str]) -> dict[str, tuple[Action, ...]]:
    """`recent` holds the dialogue's services, the latest spoken of first. Acts about others are left out."""
    named = [domain for domain, _ in acts if domain in recent]
    bookable = [service for service in (*named, *recent) if service in _BOOKABLE]
    actions = defaultdict(list)
    for (domain, act), pairs in acts.items():
        service = _booked(pairs, bookable) if domain == "booking" and bookable else domain
        if service not in recent:
            continue
        for name, value in pairs:
            slot = _slot(service, name)
            values = (value,) if slot and value not in ("", "?", "none") else ()
            actions[service].append(Action(_SGD_ACTS.get(act, act.upper()), slot, values))
    return {service: tuple(dict.fromkeys(found)) for service, found in actions.items()}


def _booked(pairs: Sequence[tuple[str, str]], candidates: Sequence[str]) -> str:
    """A Booking act names no domain: take the first candidate among those that have most of its slots."""
    return max(candidates, key=lambda service: sum(bool(_slot(service, name)) for name, _ in pairs))


def _slot(service: str, name: str) -> str:
    """The tracked slot that an act means, or nothing."""
    stem = _SHORT_NAMES.get(name.lower(), name.lower()).removeprefix("book")
    return next((slot for slot in (f"{service}-{stem}", f"{service}-book{stem}") if slot in SLOTS), "")
