"""Python code that tracks a conversation under the visitor's schema."""

_TEMPLATE = '''import dast
from dast.conversation.schema_files import parse_schema_text

SCHEMA = """\\
{schema}"""

chat = dast.load({model}).start(parse_schema_text(SCHEMA))
state = chat.user({utterance!r})
print(state.to_dict())
# Record each reply with chat.system(...), then call chat.user again.
'''


def snippet(schema_text: str, utterance: str, model: str | None) -> str:
    # Escaped so that no schema can end the string, while an ordinary one reads as it was typed.
    escaped = "".join(
        character if character == "\n" or (character.isprintable() and character != "\\") else ascii(character)[1:-1]
        for character in schema_text.removesuffix("\n") + "\n"
    ).replace('"""', r"\"\"\"")
    return _TEMPLATE.format(schema=escaped, model=repr(model) if model else "", utterance=utterance)
