"""Writes tiny corpora of invented dialogues, in their publishers' layouts."""

import json
from pathlib import Path
from typing import Any

from dast.corpora.multiwoz_schema import SCHEMA

Json = dict[str, Any]


def write(path: Path, data: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))


def frame(service: str, intent: str = "NONE", requested: tuple[str, ...] = (), **values: str) -> Json:
    state = {
        "active_intent": intent,
        "requested_slots": [f"{service}-{slot}" for slot in requested],
        "slot_values": {f"{service}-{slot}": [value] for slot, value in values.items()},
    }
    return {"service": service, "state": state}


def dialogue(name: str, *user_turns: list[Json], services: tuple[str, ...] = ()) -> Json:
    turns = []
    for frames in user_turns:
        turns.append({"speaker": "USER", "utterance": "To the Owl Inn", "frames": frames})
        turns.append({"speaker": "SYSTEM", "utterance": "Very well", "frames": []})
    return {"dialogue_id": name, "services": services, "turns": turns}


def multiwoz(root: Path, *dialogues: Json) -> Path:
    services = SCHEMA.to_list()
    for service in services:
        name, tracked = service["service_name"], [slot["name"] for slot in service["slots"]]
        service["slots"].append({"name": f"{name}-phone"})
        intent = "book_taxi" if name == "taxi" else f"find_{name}"
        service["intents"] = [{"name": intent, "optional_slots": tracked}]
    write(root / "schema.json", [*services, {"service_name": "police", "slots": [{"name": "police-name"}]}])
    write(root / "dev" / "dialogues_001.json", dialogues)
    return root


def woz(root: Path, language: str = "en", area: str = "center", ontology_folder: str = "") -> Path:
    informable = {"request": ["phone"], "area": ["centre", "north"]}
    ontology = {"requestable": ["area", "phone"], "informable": informable}
    write(root / ontology_folder / f"ontology_dstc2_{language}.json", ontology)
    beliefs = [{"act": "request", "slots": [["slot", "phone"]]}, {"act": "inform", "slots": [["area", area]]}]
    turns = [
        {"system_transcript": "", "system_acts": [], "transcript": "Hello", "belief_state": []},
        {
            "system_transcript": "Where? North?",
            "system_acts": ["area", ["area", "north"]],
            "transcript": "The center. Its number?",
            "belief_state": beliefs,
        },
    ]
    write(root / f"woz_validate_{language}.json", [{"dialogue_idx": 7, "dialogue": turns}])
    return root


def sgd(root: Path) -> Path:
    for folder, mark in ((root, ""), (root / "sgd_x/data/v2", "2")):
        services = [
            {"service_name": f"{name}_1{mark}", "slots": [{"name": f"city{mark}"}]} for name in ("Inns", "Cabs")
        ]
        write(folder / "dev" / "schema.json", services)
    frames = {name: [{"service": name, "state": {"slot_values": {"city": ["Ely"]}}}] for name in ("Inns_1", "Cabs_1")}
    dialogues = [dialogue(name, found, services=(name,)) for name, found in frames.items()]
    write(root / "dev" / "dialogues_001.json", dialogues)
    return root
