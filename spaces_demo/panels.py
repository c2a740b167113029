"""The page's HTML. Every text from a schema or a message is escaped here."""

from html import escape
from itertools import pairwise
from urllib.parse import quote

from ..conversation.conversation import Conversation
from ..processing.schema import DONTCARE, NO_INTENT, Schema, Service, Slot
from ..processing.state import Change, Evidence, State, Value
from .training_example import training_example

_HUES = (215, 150, 28, 285, 345, 185, 55, 100)
_UNSURE_BELOW = 0.7
_WARNINGS_SHOWN = 3


def notice(text: str, kind: str = "error") -> str:
    role = "alert" if kind == "error" else "status"
    return f'<p class="notice is-{kind}" role="{role}">{escape(text[:1].upper() + text[1:])}</p>'


def schema_status(chat: Conversation) -> str:
    schema = chat.schema
    counts = {
        "service": len(schema.names),
        "intent": sum(len(service.intents) for service in schema),
        "slot": sum(len(service.slots) for service in schema),
    }
    summary = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    warnings = "".join(notice(text, "warning") for text in chat.schema_warnings[:_WARNINGS_SHOWN])
    return notice(f"In use: {summary}.", "fine") + warnings


def download_link(chat: Conversation) -> str:
    """The link holds the data itself, so that no visitor's text is written to the server's disk."""
    line = training_example(chat)
    target = f'download="dialogue.jsonl" href="data:application/jsonl;charset=utf-8,{quote(line)}"' if line else ""
    return f'<a class="download" {target}>Download as a training example</a>'


def transcript(chat: Conversation) -> str:
    mentions = [
        (value.evidence, name, _hue(chat.schema, service, name))
        for service, state in chat.state.services.items()
        for name, value in state.values.items()
        if value.evidence
    ]
    bubbles = "".join(
        f'<li class="turn by-{turn.speaker.lower()}"><span class="speaker">{turn.speaker.title()} · {index + 1}</span>'
        f'<p dir="auto">{_highlighted(turn.utterance, [m for m in mentions if m[0].turn == index])}</p></li>'
        for index, turn in enumerate(chat.turns)
    )
    hint = '<p class="hint">Talk as a customer would.<br>The words behind each value light up here.</p>'
    return f'<div class="turns" role="log" tabindex="0">{f"<ol>{bubbles}</ol>" if bubbles else hint}</div>'


def _highlighted(text: str, mentions: list[tuple[Evidence, str, int]]) -> str:
    """Cut at every boundary, because two slots' evidence may overlap."""
    cuts = sorted({0, len(text), *(at for evidence, _, _ in mentions for at in (evidence.start, evidence.end))})
    pieces = []
    for start, end in pairwise(cuts):
        piece = escape(text[start:end])
        if over := [mention for mention in mentions if mention[0].start <= start < mention[0].end]:
            ending = escape(", ".join(slot for evidence, slot, _ in over if evidence.end == end))
            piece = f'<mark style="--hue:{over[-1][2]}" data-slots="{ending}">{piece}</mark>'
        pieces.append(piece)
    return "".join(pieces)


def state_panel(chat: Conversation) -> str:
    state = chat.state
    services = sorted(chat.schema, key=lambda service: service.name not in state.in_play)
    changes = "".join(map(_change, state.changes)) or '<li class="faint">Nothing</li>'
    return (
        "".join(notice(warning, "warning") for warning in state.warnings)
        + "".join(_card(chat.schema, service, state) for service in services)
        + (f'<section class="changes"><h3>Just changed</h3><ul>{changes}</ul></section>' if chat.states else "")
    )


def _card(schema: Schema, service: Service, state: State) -> str:
    intent = state[service.name].active_intent
    label = _tag("no intent", "quiet") if intent == NO_INTENT else _tag(intent, "intent")
    rows = "".join(_row(service, slot, state, _hue(schema, service.name, slot.name)) for slot in service.slots)
    return f'<section class="service"><header><h3>{escape(service.name)}</h3>{label}</header>{rows}</section>'


def _row(service: Service, slot: Slot, state: State, hue: int) -> str:
    own = state[service.name]
    value = own.values.get(slot.name)
    changed = any((change.service, change.slot) == (service.name, slot.name) for change in state.changes)
    tags = _tag("missing", "missing") * (slot.name in own.missing_slots)
    tags += _tag("requested", "requested") * (slot.name in own.requested_slots)
    if value:
        parsed = "" if value.parsed is None or str(value.parsed) == value.text else f"= {value.parsed}"
        shown = f'<mark>{_text(value)}</mark> <span class="faint">{escape(parsed)}</span>'
    else:
        takes = slot.type or " · ".join(slot.options[:6]) + " …" * (len(slot.options) > 6) or "text"
        shown = f'<span class="faint">{escape(takes) if slot.name in service.fillable_slots else "ask only"}</span>'
    return (
        f'<div class="slot{" is-changed" * changed}" style="--hue:{hue}">'
        f'<span class="name" title="{escape(slot.description)}">{escape(slot.name)}</span>'
        f'<span class="content">{shown}</span>'
        f'<span class="side">{tags}{_confidence(value) if value else ""}</span></div>'
    )


def _confidence(value: Value) -> str:
    if value.evidence is None:
        return _tag("corrected", "quiet")
    return (
        f'<span class="confidence{" is-unsure" * (value.confidence < _UNSURE_BELOW)}" '
        f'style="--share:{value.confidence:.0%}" title="Confidence, from turn {value.evidence.turn + 1}">'
        f"{value.confidence:.0%}</span>"
    )


def _change(change: Change) -> str:
    old = f"<del>{_text(change.old)}</del> " if change.old else ""
    new = f"<b>{_text(change.new)}</b>" if change.new else "empty"
    return f'<li><span class="name">{escape(change.slot)}</span> {old}→ {new}</li>'


def _text(value: Value) -> str:
    return "<i>no preference</i>" if value.text == DONTCARE else escape(value.text)


def _tag(text: str, kind: str) -> str:
    return f'<span class="tag is-{kind}">{escape(text)}</span>'


def _hue(schema: Schema, service: str, slot: str) -> int:
    place = [one.name for one in schema[service].slots].index(slot)
    return _HUES[(place + 4 * schema.names.index(service)) % len(_HUES)]
