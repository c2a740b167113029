"""Dialogues in SGD's format, and as JSON Lines of messages."""

import json
import re

import pytest
from samples import CARRIED_OVER, DIALOGUES, SCHEMA, write_corpus

from dast import InputError
from dast.corpora.dataset import DatasetDialogues, to_dataset
from dast.corpora.messages import to_messages
from dast.corpora.sgd import read_dialogues


def lines(path, *objects):
    path.write_text("\n".join(json.dumps(item, ensure_ascii=False) for item in objects), encoding="utf-8")
    return path


def essentials(dialogues):
    return [
        [(t.speaker, t.utterance, [(f.service, f.state) for f in t.frames if f.state]) for t in d.turns]
        for d in dialogues
    ]


def test_dialogues_survive_a_file_and_a_dataset(tmp_path):
    assert read_dialogues(write_corpus(tmp_path), SCHEMA) == DIALOGUES
    assert list(DatasetDialogues(to_dataset(DIALOGUES))) == DIALOGUES


def test_messages_as_windows_saves_them_read_the_same(tmp_path):
    text = "\r\n\r\n".join(json.dumps(to_messages(d.to_dict()), ensure_ascii=False) for d in DIALOGUES)
    text = text.replace('"user"', '"User"').replace('"system"', '"ASSISTANT"')
    (tmp_path / "CHATS.JSONL").write_bytes(text.encode("utf-8-sig"))
    assert essentials(read_dialogues(tmp_path / "CHATS.JSONL", SCHEMA)) == essentials(DIALOGUES)


def test_a_message_to_a_line_is_one_dialogue(tmp_path):
    path = lines(tmp_path / "chat.jsonl", {"role": "assistant", "content": "a\u2028b"}, {"role": "user", "content": ""})
    assert essentials(read_dialogues(path)) == [[("SYSTEM", "a\u2028b", []), ("USER", "", [])]]


def test_training_keeps_the_services_that_a_turn_changes(tmp_path):
    dialogue = to_messages(CARRIED_OVER.to_dict())
    first, _, last = dialogue["messages"]
    last["state"] |= first["state"]
    first["state"]["Cab"] = {"slot_values": {}}
    path = lines(tmp_path / "chat.jsonl", dialogue)
    assert essentials(read_dialogues(path, SCHEMA)) == essentials([CARRIED_OVER])
    assert [len(turn.frames) for turn in read_dialogues(path)[0].turns] == [2, 0, 2]


def user(**state):
    return {"role": "user", "content": "hi", "state": state}


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        ([[user()], [{"role": "robot", "content": ""}]], 'line 2: message 1: "role" should be user'),
        ([[{"role": "user"}]], 'line 1: message 1: "content" is missing'),
        ([[user()], user()], "line 2: the file mixes"),
        ([user(Inn={"name": "x"})], 'line 1: state of "Inn": "slot_values" is missing'),
        (
            [user(Inn={"slot_values": {"nme": "x"}})],
            'dialogue "1": turn 1: the schema has no slot "nme". Did you mean "name"?',
        ),
        ([user(Pub={"slot_values": {}})], 'dialogue "1": turn 1: the schema has no service "Pub"'),
        ([user()], 'dialogue "1": no user turn has a frame with a state'),
        ([{"id": 7, "messages": [user(Inn={"slot_values": {}})]}] * 2, 'duplicate dialogue_id "7"'),
        ([], "there are no dialogues"),
    ],
)
def test_bad_messages_are_refused_with_their_place(tmp_path, objects, message):
    with pytest.raises(InputError, match=re.escape(f"chats.jsonl: {message}")):
        read_dialogues(lines(tmp_path / "chats.jsonl", *objects), SCHEMA)


def test_a_broken_line_is_named(tmp_path):
    (tmp_path / "chats.jsonl").write_text('[]\n\n{"role": }\n')
    with pytest.raises(InputError, match=r"chats\.jsonl: line 3, column 10: not valid JSON"):
        read_dialogues(tmp_path / "chats.jsonl")


def test_values_may_be_numbers_booleans_or_empty(tmp_path):
    values = {"guests": 2, "parking": False, "name": "", "area": None}
    (dialogue,) = read_dialogues(lines(tmp_path / "chat.jsonl", user(Inn={"slot_values": values})))
    assert dialogue.turns[0].frame("Inn").state.slot_values == {"guests": ("2",), "parking": ("False",)}
