import pytest
from samples import SERVICES

import dast


@pytest.fixture(scope="session")
def stream_tracker(checkpoint):
    return dast.load(checkpoint())


@pytest.fixture
def script(stream_tracker):
    """Gives a conversation in which the test, and no model, decides what each user turn did."""

    class Script:
        def __init__(self, schema=SERVICES):
            self.chat = stream_tracker.start(schema)

        def user(self, text, service="Inn", intent=None, requested=(), **values):
            turn = len(self.chat.turns)
            changes = []
            for slot, value in values.items():
                span = [text.index(value), text.index(value) + len(value)] if value in text else [0, 0]
                change = {"service": service, "slot": slot, "text": value, "confidence": 0.5}
                changes.append(change | {"evidence": [turn, *span]})
            entry = {"role": "user", "content": text, "changes": changes}
            if service:
                entry |= {"in_play": [service], "requested": {service: list(requested)}}
                entry |= {"intents": {service: intent}} if intent else {}
            saved = self.chat.to_dict()
            self.chat = stream_tracker.resume(saved | {"log": [*saved["log"], entry]})
            return self

    return Script
