import pytest

from dast.conversation.yaml_text import parse_yaml
from dast.processing.errors import InputError
from dast.processing.limits import MAX_NESTING, MAX_YAML_ALIASES

BOMB = "a0: &a0 {x: y}\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


def test_scalars_stay_as_typed():
    assert parse_yaml("[yes, no, 007, 12:30, .nan, '', ~]", "") == [
        "yes",
        "no",
        "007",
        "12:30",
        ".nan",
        "",
        None,
    ]


def test_own_keys_win_over_merged_ones():
    assert parse_yaml("[&a {x: 1, y: 2}, {y: 3, <<: *a}]", "")[1] == {"x": "1", "y": "3"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\na: 2", 'line 2, column 1: duplicate key "a"'),
        ("```yaml\na: b", "Markdown fence"),
        ("a: b\nc:\xa0d: e: f", "no-break space"),
        ("a: Note: this", "Quote text"),
        ("a:\n\tb: c", "spaces, not tabs"),
        ("a: é\nb: \x00", "line 2: not valid YAML"),
        ("a: \ud800", "line 1"),
        (r'a: "\ud800"', "line 1"),
        ("a: !!int x", "tags"),
        ("[a]: b", "key should be text"),
        ("<<: a", "only mappings"),
        ("&a [*a]", "no finished anchor"),
        ("a\n---\nb", "one YAML document"),
        pytest.param(BOMB, "more values than the limit", id="bomb"),
        pytest.param("[" * (MAX_NESTING + 1) + "]" * (MAX_NESTING + 1), "too deeply", id="deep"),
        pytest.param(f"[&a x{', *a' * (MAX_YAML_ALIASES + 1)}]", "more aliases", id="aliases"),
    ],
)
def test_faulty_yaml_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=f"^a.yaml: .*{message}"):
        parse_yaml(text, "a.yaml")
