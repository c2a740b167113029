"""Reads WoZ 2.0 as one service with one intent."""

from collections.abc import Iterator
from pathlib import Path

from ..conversation.files import read_json
from ..processing.dialogue import Action, Dialogue, Frame, LabelledState, Turn
from ..processing.errors import InputError
from ..processing.record import Record, kind_of, records
from ..processing.schema import DONTCARE, Intent, Schema, Service, Slot
from .corpus import Corpus, checked, require_split, text_pair
from .settings import Language, SlotKind

_CREDIT = (
    "[WoZ 2.0](https://github.com/nmrksic/neural-belief-tracker) (Wen et al. 2017, Mrkšić et al. 2017), Apache-2.0"
)
_SERVICE, _INTENT = "restaurant", "find_restaurant"
_SPLITS = {"train": "train", "dev": "validate", "test": "test"}
_TRANSLATED_DONTCARE = ("es ist egal", "non importa")
_DESCRIPTIONS = {
    name: description
    for names, description in (
        (("food", "essen", "cibo"), "Cuisine that the restaurant serves"),
        (("area", "gegend"), "Part of town that the restaurant is in"),
        (("price range", "preisklasse", "prezzo"), "How expensive the restaurant is"),
        (("name", "nome"), "Name of the restaurant"),
        (("address", "adresse", "indirizzo"), "Street address of the restaurant"),
        (("phone", "telefon", "telefono"), "Phone number of the restaurant"),
        (("postcode", "postleitzahl", "codice postale"), "Postcode of the restaurant"),
    )
    for name in names
}


def read_woz(root: Path, split: str, language: Language = "en", slots: SlotKind = "categorical") -> Corpus:
    """`root` is the publisher's repository, or a folder that holds both the dialogues and the ontology."""
    folder = root / "data" / "woz" if (root / "data" / "woz").is_dir() else root
    files = {name: folder / f"woz_{stem}_{language}.json" for name, stem in _SPLITS.items()}
    require_split(folder / f"woz_*_{language}.json", split, [s for s, file in files.items() if file.is_file()])
    schema = _read_ontology(folder, language, slots)
    file, items = str(files[split]), read_json(files[split])
    if not isinstance(items, list):
        raise InputError(f"{file}: expected a list of dialogues, but found {kind_of(items)}.")
    dialogues = [
        Dialogue(str(record.get("dialogue_idx", int)), (_SERVICE,), tuple(_turns(record)))
        for record in records(items, file, "dialogue")
    ]
    return Corpus(f"{_CREDIT}, {language}, slots as {slots}", schema, checked(dialogues, schema, file))


def _read_ontology(folder: Path, language: Language, kind: SlotKind) -> Schema:
    name = f"ontology_dstc2_{language}.json"
    places = (folder / name, (folder / ".." / ".." / "ontologies" / name).resolve())
    path = next((place for place in places if place.is_file()), places[0])
    ontology = Record(read_json(path), str(path))
    values = Record(ontology.get("informable", dict), f"{path}: informable")
    informable = tuple(slot for slot in values.data if slot != "request")
    slots = tuple(
        Slot(slot, _DESCRIPTIONS.get(slot, ""), values.texts(slot) if kind == "categorical" else ())
        for slot in dict.fromkeys(informable + ontology.texts("requestable"))
    )
    # A slot that the intent does not name can be requested, but never filled.
    intent = Intent(_INTENT, "Find a restaurant to eat at", optional_slots=informable)
    return Schema((Service(_SERVICE, "Finds restaurants in Cambridge", slots, (intent,)),))


def _turns(dialogue: Record) -> Iterator[Turn]:
    for exchange in dialogue.records("dialogue", "turn", required=True):
        if said := exchange.get("system_transcript", str, ""):
            actions = tuple(_action(act, exchange) for act in exchange.get("system_acts", list, []))
            yield Turn("SYSTEM", said, (Frame(_SERVICE, actions=actions),) if actions else ())
        yield Turn("USER", exchange.get("transcript", str), (Frame(_SERVICE, _state(exchange)),))


def _action(act: object, exchange: Record) -> Action:
    if isinstance(act, str):
        return Action("REQUEST", act)
    slot, value = text_pair(act, exchange, "system_acts")
    return Action("CONFIRM", slot, _spellings(value))


def _state(exchange: Record) -> LabelledState:
    requested, values = [], {}
    for belief in exchange.records("belief_state", "belief", required=True):
        if (act := belief.get("act", str)) not in ("inform", "request"):
            raise belief.error(f'"act" should be inform or request, but is "{act}".')
        for pair in belief.get("slots", list):
            slot, value = text_pair(pair, belief, "slots")
            if act == "request":
                requested.append(value)
            else:
                values[slot] = _spellings(value)
    return LabelledState(_INTENT, tuple(dict.fromkeys(requested)), values)


def _spellings(value: str) -> tuple[str, ...]:
    """Trackers write "dontcare" in every language, so it is accepted beside its translation."""
    return (DONTCARE, value) if value in _TRANSLATED_DONTCARE else (value,)
