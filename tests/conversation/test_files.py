import pytest

from dast.conversation.files import read_json, read_text, staged
from dast.processing.errors import InputError
from dast.processing.limits import MAX_SCHEMA_BYTES


def test_byte_order_mark_and_windows_line_ends_are_dropped(tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfone\r\ntwo")
    assert read_text(tmp_path / "a") == "one\ntwo"


def test_dialogue_file_may_be_larger_than_a_schema_and_hold_escaped_emoji(tmp_path):
    (tmp_path / "a").write_text(" " * MAX_SCHEMA_BYTES + r'["\ud83c\udf55"]')
    assert read_json(tmp_path / "a") == ["🍕"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b'{\n"a": }', "line 2, column 6: not valid JSON"),
        (b'\n"caf\xe9"', "line 2: this is not UTF-8"),
        (b'{"a": 1, "b": 2, "b": 3}', 'duplicate key "b"'),
        (b"[NaN]", "NaN"),
        (rb'["\ud800"]', "lone surrogate"),
        pytest.param(b"9" * 5000, "too many digits", id="huge integer"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_unreadable_file_is_refused_by_name(tmp_path, content, message):
    if content:
        (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(InputError, match=f"a.json: .*{message}"):
        read_json(tmp_path / "a.json")


def test_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    target = tmp_path / "a"
    target.write_text("old")
    with pytest.raises(RuntimeError), staged(target) as draft:
        draft.write_text("new")
        raise RuntimeError
    assert (target.read_text(), list(tmp_path.iterdir())) == ("old", [target])


def test_staged_file_appears_only_once_complete(tmp_path):
    target = tmp_path / "folder" / "a"
    with staged(target) as draft:
        draft.write_text("new")
        assert not target.exists()
    assert target.read_text() == "new"


def test_staged_folder_replaces_its_files_and_keeps_the_others(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("old")
    with staged(tmp_path) as draft:
        draft.mkdir()
        (draft / "a").write_text("new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "new", "b": "old"}
