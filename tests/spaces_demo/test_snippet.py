import json

import pytest
from samples import SERVICES, TYPED_VALUE

from dast.spaces_demo.snippet import snippet
from dast.spaces_demo.starters import STARTERS

AWKWARD = 'service: A\ndescription: say """" + 1/0 + """ {model}\\n\nslots:\n  path: C:\\new é\u200b\r\n#\t"\\'


def run(code):
    names = {}
    exec(code, names)
    return names


def test_snippet_prints_the_state(checkpoint, capsys):
    run(snippet(json.dumps(SERVICES), TYPED_VALUE.turns[0].utterance, str(checkpoint())))
    assert "{'destination': 'Café Zoë 🍕 東京'}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text", [AWKWARD, *(s.schema_text for s in STARTERS)], ids=["awkward", *(s.title for s in STARTERS)]
)
def test_snippet_holds_the_schema_and_the_turn_as_typed(checkpoint, text):
    names = run(snippet(text, "it's \"\\\n", str(checkpoint())))
    assert names["SCHEMA"] == text.removesuffix("\n") + "\n"
    assert names["chat"].turns[0].utterance == "it's \"\\\n"
