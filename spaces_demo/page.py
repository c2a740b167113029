"""Lays the page out, connects it to the visits and serves it."""

import json
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from ..conversation.tracker import Tracker
from ..processing.errors import InputError, SchemaWarning
from . import panels
from .snippet import snippet
from .starters import STARTERS, Starter
from .visit import Visit, Visits

Updates = dict[Any, Any]

_HEADING = """<h1>dast <span>dialogue state tracking</span></h1>
<p>Describe a service, talk to it, and see what the tracker heard and why. A new schema needs no training.</p>"""


def build_page(tracker: Tracker, model: str | None = None) -> gr.Blocks:
    """`model` is the name that `tracker` was loaded by, for the code snippet."""
    with gr.Blocks(title="dast: dialogue state tracking", analytics_enabled=False, fill_width=True) as blocks:
        _Page(Visits(tracker), model).connect(blocks)
    return blocks.queue(default_concurrency_limit=4)


def launch(page: gr.Blocks, host: str | None = None, port: int | None = None) -> str:
    """Serves in the background, and gives the address. Gradio chooses what is not given, as a Space needs."""
    # The page shows these to the visitor whose schema it is.
    warnings.filterwarnings("ignore", category=SchemaWarning)
    _, address, _ = page.launch(
        server_name=host,
        server_port=port,
        theme=_theme(),
        css_paths=Path(__file__).with_name("style.css"),
        footer_links=[],
        share=False,
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        quiet=True,
        prevent_thread_lock=True,
    )
    return address


def _theme() -> gr.themes.Base:
    # Local fonts ship with Gradio, so that the page asks nothing of other hosts. Their semi-bold lacks most letters.
    font = [gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700)), gr.themes.Font("sans-serif")]
    theme = gr.themes.Base(primary_hue="indigo", neutral_hue="slate", radius_size="lg", font=font)
    return theme.set(button_primary_background_fill="*primary_600", button_primary_background_fill_hover="*primary_500")


def _html(name: str, value: str = "") -> gr.HTML:
    return gr.HTML(value, elem_id=name, apply_default_css=False, js_on_load=None)


def _line(label: str, placeholder: str, **options: Any) -> gr.Textbox:
    return gr.Textbox(label=label, show_label=False, placeholder=placeholder, max_lines=4, **options)


class _Page:
    def __init__(self, visits: Visits, model: str | None) -> None:
        self.visits, self.model = visits, model
        self.saved = gr.State()
        _html("heading", _HEADING)
        with gr.Row(elem_id="columns"):
            for name, lay_out in (("schema", self._schema), ("chat", self._chat), ("state", self._state)):
                with gr.Column(elem_id=f"{name}-column", min_width=300):
                    lay_out()

    def _schema(self) -> None:
        _html("schema-title", "<h2>Schema</h2>")
        with gr.Row(elem_id="starters"):
            self.starters = [gr.Button(starter.title, size="sm") for starter in STARTERS]
        # JSON is YAML too, so one highlighter serves every form.
        self.editor = gr.Code(
            STARTERS[0].schema_text, "yaml", show_label=False, interactive=True, buttons=[], elem_id="editor"
        )
        self.schema_notice = _html("schema-notice")
        self.schema_status = _html("schema-status")
        self.apply = gr.Button("Apply and replay the conversation", variant="primary", size="md")
        with gr.Accordion("Use this schema in Python", open=False):
            self.snippet = gr.Code(
                language="python", show_label=False, interactive=False, buttons=["copy"], elem_id="snippet"
            )

    def _chat(self) -> None:
        _html("chat-title", "<h2>Conversation</h2>")
        self.transcript = _html("transcript")
        self.opener = gr.Button(visible=False, size="sm", elem_id="opener")
        self.chat_notice = _html("chat-notice")
        self.message = _line("User's turn", "Write the user's turn", submit_btn="Send", elem_id="message")
        self.system_message = _line(
            "System's turn", "Write the system's turn", submit_btn="Send", visible=False, elem_id="system-message"
        )
        with gr.Row(elem_id="chat-tools"):
            self.own_turns = gr.Checkbox(label="I write the system's turns", container=False)
            self.undo, self.reset = gr.Button("Undo", size="sm"), gr.Button("Reset", size="sm")
        with gr.Accordion("Paste a transcript", open=False):
            example = "user: I'd like a pizza\nsystem: What size?\nuser: Large, please"
            self.pasted = gr.Textbox(label="Transcript, one turn to a line", placeholder=example, lines=5, max_lines=12)
            self.paste_notice = _html("paste-notice")
            self.paste = gr.Button("Replace the conversation", size="md")

    def _state(self) -> None:
        _html("state-title", "<h2>State</h2>")
        self.state = _html("state")
        with gr.Accordion("Correct a value", open=False):
            self.slot = gr.Dropdown(label="Slot", interactive=True)
            self.value = gr.Textbox(label="Right value", max_lines=1)
            self.correction_notice = _html("correction-notice")
            with gr.Row():
                self.set = gr.Button("Set the value", size="md", min_width=100)
                self.clear = gr.Button("Clear the slot", size="md", min_width=100)
        self.download = _html("download")

    def connect(self, blocks: gr.Blocks) -> None:
        def leave(request: gr.Request) -> None:
            self.visits.leave(request.session_hash)

        def set_value(visit: Visit, slot: str | None, value: str | None = None) -> None:
            if not slot:
                raise InputError("choose a slot first.")
            service, name = json.loads(slot)
            visit.correct(service, name, value)

        def starting(starter: Starter) -> Callable[[Visit], None]:
            return lambda visit: visit.start(starter.schema_text)

        on, chat, correction = self._on, self.chat_notice, self.correction_notice
        on([blocks.load], lambda _: None, self.schema_notice, then=self._slots)
        on([self.apply.click], Visit.apply, self.schema_notice, [self.editor], then=self._slots)
        for button, starter in zip(self.starters, STARTERS, strict=True):
            on([button.click], starting(starter), self.schema_notice, then=self._slots_and_editor)
        on([self.message.submit], Visit.say, chat, [self.message, self.own_turns], empty=self.message)
        on([self.opener.click], Visit.say, chat, [self.opener, self.own_turns])
        on([self.system_message.submit], Visit.say_as_system, chat, [self.system_message], empty=self.system_message)
        on([self.undo.click], Visit.undo, chat, [self.own_turns])
        on([self.reset.click], Visit.reset, chat)
        on([self.paste.click], Visit.paste, self.paste_notice, [self.pasted])
        on([self.set.click, self.value.submit], set_value, correction, [self.slot, self.value], empty=self.value)
        on([self.clear.click], set_value, correction, [self.slot])
        self.own_turns.change(
            lambda own: gr.update(visible=own), self.own_turns, self.system_message, api_visibility="private"
        )
        blocks.unload(leave)

    def _on(
        self,
        triggers: Sequence[Any],
        action: Callable[..., None],
        notice: gr.HTML,
        inputs: Sequence[Any] = (),
        empty: gr.Textbox | None = None,
        then: Callable[[Visit], Updates] | None = None,
    ) -> None:
        """Runs `action` on the visit and redraws. If it is refused, `notice` says why and nothing else changes."""
        passing_notices = [self.chat_notice, self.paste_notice, self.correction_notice]

        def handle(request: gr.Request, saved: Any, *values: Any) -> Updates:
            with self.visits.attend(request.session_hash, saved) as visit:
                try:
                    action(visit, *values)
                except InputError as error:
                    return {notice: panels.notice(str(error))}
                cleared: Updates = dict.fromkeys([*passing_notices, notice, *filter(None, [empty])], "")
                return cleared | self._redrawn(visit) | (then(visit) if then else {})

        outputs = [self.saved, self.transcript, self.opener, self.state, self.download, self.snippet, *passing_notices]
        outputs += [self.schema_notice, self.schema_status, self.slot, self.editor] if then else []
        outputs += [empty] if empty else []
        gr.on(
            triggers,
            handle,
            [self.saved, *inputs],
            outputs,
            api_visibility="private",
            show_progress="minimal",
            show_progress_on=self.transcript,
        )

    def _redrawn(self, visit: Visit) -> Updates:
        chat = visit.chat
        opener = next((starter.opener for starter in STARTERS if starter.schema_text == visit.schema_text), "")
        first_turn = next((turn.utterance for turn in chat.turns if turn.speaker == "USER"), opener or "Hello")
        return {
            self.saved: visit.saved(),
            self.transcript: panels.transcript(chat),
            self.opener: gr.update(value=opener, visible=bool(opener) and not chat.turns),
            self.state: panels.state_panel(chat),
            self.download: panels.download_link(chat),
            self.snippet: snippet(visit.schema_text, first_turn, self.model),
        }

    def _slots(self, visit: Visit) -> Updates:
        schema = visit.chat.schema
        choices = [
            (f"{service.name}: {slot.name}", json.dumps([service.name, slot.name]))
            for service in schema
            for slot in service.slots
            if slot.name in service.fillable_slots
        ]
        return {
            self.slot: gr.update(choices=choices, value=choices[0][1] if choices else None),
            self.schema_status: panels.schema_status(visit.chat),
        }

    def _slots_and_editor(self, visit: Visit) -> Updates:
        return self._slots(visit) | {self.editor: visit.schema_text}
