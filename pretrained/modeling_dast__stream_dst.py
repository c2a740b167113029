"""StreamDST: encodes each turn once, whatever the length of the history or the number of services."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from .configuration__stream_dst import StreamDSTConfig
from .processing__stream__vocabulary import ROLE_FEATURES
from .processing__tokens import SYSTEM
from .modeling_dast__base import TrackerModel, build_encoder
from .modeling_dast__layers import Correction, full_precision
from .modeling_dast__stream__encoding import encode_elements, query_stretch, turn_stretch
from .modeling_dast__stream__heads import Heads, Scores
from .modeling_dast__stream__layer_stack import RunLayers, Stretch, run_layers
from .modeling_dast__stream__loss import service_loss
from .modeling_dast__stream__matching import STEP_FEATURES, Matches, match_service, reduce_groups, unit
from .modeling_dast__stream__memory import Elements, HistoryCache, Memory, SchemaCache, extended
from .modeling_dast__stream__passes import Answer, Play, Reading, Runtime, Steps
from .modeling_dast__stream__router import CURRENT, NEW, Router, Routes, choose_services, routing_loss, statuses, swayed_by_letters

_ROUTING_WEIGHT = 0.5


@dataclass
class StreamDSTOutput(ModelOutput):
    """
    Args:
        loss: Given `labels`, the loss, and nothing else.
        services: The probabilities for each service that was in play, by its index: see `_probabilities`.
        cache: What the next call needs in order to go on with these dialogues.
    """

    loss: Tensor | None = None
    services: dict[int, dict[str, Tensor]] | None = None
    cache: HistoryCache | None = None


class StreamDST(TrackerModel):
    """One encoder reads the schema, the turns, and a query token for each slot and intent in play.

    Its masks are causal by step, so one call over a dialogue equals a call per turn through `cache`.
    """

    config_class = StreamDSTConfig

    def __init__(self, config: StreamDSTConfig) -> None:
        super().__init__(config)
        hidden = config.encoder_config.hidden_size
        self.encoder = build_encoder(config)
        if not hasattr(getattr(self.encoder, "encoder", None), "layer"):
            raise ValueError("StreamDST needs an encoder whose layers are laid out as BERT's and RoBERTa's are.")
        self.query_role = Correction(ROLE_FEATURES, hidden)
        self.query_standing = Correction(3, hidden)
        self.query_match = nn.Linear(STEP_FEATURES, hidden, bias=False)
        self.router = Router(hidden)
        self.heads = Heads(hidden, config.window, config.max_value_tokens, config.weigh_claims)
        self.post_init()

    def forward(
        self,
        topics: dict[str, Tensor],
        services: list[dict[str, Tensor]],
        turns: dict[str, Tensor],
        user_steps: Tensor,
        in_play: Tensor | None = None,
        told: Tensor | None = None,
        labels: dict[str, Any] | None = None,
        schema_cache: SchemaCache | None = None,
        cache: HistoryCache | None = None,
        runtime: Runtime | None = None,
        user_runs: Tensor | None = None,
    ) -> StreamDSTOutput:
        """
        Args:
            topics, services, turns, user_steps, user_runs: The processor's tensors.
            in_play: (dialogues, steps, services), where to run each service. By default the router chooses.
            told: (dialogues,), true where `in_play` is known to be right.
        """
        config, runtime, schema_cache = self.config, runtime or self, schema_cache or SchemaCache()
        steps = Steps(turns, cache.steps if cache else 0, user_steps.shape[1], cache.turns if cache else None)
        status = cache.status if cache else user_steps.new_full((len(user_steps), len(services)), NEW, dtype=torch.long)
        reading = None
        if in_play is None and len(services) == 1:
            in_play = user_steps[..., None]
        elif in_play is None:
            reading = runtime.read(steps)
            routes = self._route(steps, reading, topics, user_runs, schema_cache)
            in_play = choose_services(routes, status, user_steps, config.continue_threshold, config.open_threshold)
        status = statuses(status, in_play, user_steps)
        before = status[:, :-1]
        told = torch.zeros_like(in_play) if told is None else told[:, None, None].expand_as(in_play)
        standing = torch.stack([before == NEW, before < CURRENT, told], 3).float()
        if cache is None:
            # Where the system speaks first, it has opened the service, so a bare answer is no stray remark.
            standing[_system_speaks_first(turns), 0, :, :2] = 0

        queries, plays = dict(cache.queries) if cache else {}, {}
        for index in in_play.any(1).any(0).nonzero()[:, 0].tolist():
            service = services[index]
            if index not in schema_cache.services:
                schema_cache.services[index] = self.encode_service(service)
            frames = _frames(in_play[..., index], standing[:, :, index], steps)
            plays[index] = Play(service, schema_cache.services[index], *frames, queries.get(index))

        if labels is not None:
            reading, scored = self._score(steps, list(plays.values()), reading, run_layers)
            routes = self._route(steps, reading, topics, user_runs, schema_cache)
            loss = _ROUTING_WEIGHT * routing_loss(routes, labels["about"], user_steps)
            for (index, play), (scores, _) in zip(plays.items(), scored, strict=True):
                owners = play.service["option_slots"]
                loss = loss + service_loss(scores, labels["services"][index], play.steps, turns["step_ids"], owners)
            return StreamDSTOutput(loss=loss / user_steps.sum())

        reading, answers = runtime.answer(steps, list(plays.values()), reading)
        answered = dict(zip(plays, answers, strict=True))
        queries |= {index: answer.queries for index, answer in answered.items()}
        read = int(steps.first) + steps.length
        oldest = read - config.window + 1
        queries = {i: past.since(oldest) for i, past in queries.items() if past.tokens["step_ids"].max() >= oldest}
        return StreamDSTOutput(
            services={index: answer.probabilities for index, answer in answered.items()},
            cache=HistoryCache(read, reading.history.since(oldest), queries, status[:, -1]),
        )

    def encode_service(self, service: dict[str, Tensor]) -> Elements:
        return encode_elements(self.encoder, service["input_ids"], len(service["roles"]))

    def read(self, steps: Steps, run: RunLayers = run_layers) -> Reading:
        return self._score(steps, [], None, run)[0]

    def answer(
        self, steps: Steps, plays: list[Play], reading: Reading | None, run: RunLayers = run_layers
    ) -> tuple[Reading, list[Answer]]:
        reading, scored = self._score(steps, plays, reading, run)
        return reading, [
            Answer(self._probabilities(scores, play.steps, reading.history.tokens, play.service), queries)
            for play, (scores, queries) in zip(plays, scored, strict=True)
        ]

    def _score(
        self, steps: Steps, plays: list[Play], reading: Reading | None, run: RunLayers
    ) -> tuple[Reading, list[tuple[Scores, Memory]]]:
        """Steps that have not been read yet go through the encoder with the queries, so its weights load once."""
        stretches = []
        if reading is None:
            tokens = extended(steps.past, steps.turns)
            stretches = [turn_stretch(self.encoder, steps.turns, tokens["step_ids"], steps.past, self.config.window)]
        history = reading.history if reading else Memory(stretches[0].layers, tokens)
        asked = [self._ask(steps, history, play) for play in plays]
        stretches += [stretch for stretch, _, _ in asked]
        states = run(self.encoder, stretches) if stretches else []

        # Mixed precision is for the encoder. The heads add up many small probabilities.
        with full_precision(steps.turns["input_ids"].device):
            reading = reading or self._reading(steps, history, states.pop(0))
            scored = []
            for play, queries, (_, written, matches) in zip(plays, states, asked, strict=True):
                features = _at(matches.steps, play.columns)
                by_frame, summary = queries.unflatten(1, features.shape[1:3]), _at(reading.summary, play.columns)
                scored.append(self.heads(by_frame, summary, features, reading.history.tokens, matches, play, written))
        return reading, scored

    def _ask(self, steps: Steps, history: Memory, play: Play) -> tuple[Stretch, Memory, Matches]:
        with full_precision(play.steps.device):
            matches = match_service(self._words(history.tokens), history.tokens, steps, play.service, play.elements)
        seeds = play.elements.mean_words + self.query_match(_at(matches.steps, play.columns))
        seeds = seeds + 0.1 * (self.query_role(play.service["roles"]) + self.query_standing(play.standing)[:, :, None])
        attraction = 1.5 * matches.slots.mT
        stretch, written = query_stretch(
            self.encoder, seeds, play.steps, play.elements, history, attraction, play.past, self.config.window
        )
        return stretch, written, matches

    def _reading(self, steps: Steps, history: Memory, states: Tensor) -> Reading:
        turns = steps.turns
        opens_step = (turns["position_ids"] == 0) & (turns["step_ids"] >= 0)
        groups = torch.where(opens_step, turns["step_ids"] - steps.first, steps.length)[..., None]
        summary = reduce_groups(states, groups, steps.length + 1, 1, "sum")[:, : steps.length]
        features = extended(steps.past, self.heads.read_tokens(states, turns))
        return Reading(Memory(history.layers, history.tokens | features), states, summary)

    def _words(self, tokens: dict[str, Tensor]) -> Tensor:
        return unit(self.get_input_embeddings()(tokens["input_ids"]).detach())

    def _route(
        self,
        steps: Steps,
        reading: Reading,
        topics: dict[str, Tensor],
        user_runs: Tensor | None,
        schema_cache: SchemaCache,
    ) -> Routes:
        if schema_cache.topics is None:
            with torch.no_grad():  # This makes it cheap to train against many unrelated services.
                if "overview_ids" in topics:
                    overviews = encode_elements(self.encoder, topics["overview_ids"]).vectors
                    schema_cache.overviews = topics["overview_weight"] * overviews
                schema_cache.topics = encode_elements(self.encoder, topics["input_ids"])
        with full_precision(reading.states.device):
            words, owners = self._words(steps.turns), topics["services"]
            routes = self.router(words, steps, reading, schema_cache.topics, owners, schema_cache.overviews)
            return routes if user_runs is None else swayed_by_letters(routes, user_runs, topics)

    def _probabilities(
        self, scores: Scores, steps: Tensor, history: dict[str, Tensor], service: dict[str, Tensor]
    ) -> dict[str, Tensor]:
        """Every shape starts with (dialogues, frames)."""
        starts = scores.pointer.topk(torch.sym_min(self.config.span_candidates, scores.pointer.shape[3])).indices
        places = torch.stack([history["step_ids"], history["position_ids"]], 2)
        rows = torch.arange(steps.shape[0], device=steps.device).view(-1, 1, 1, 1)
        return {
            "steps": steps,  # -1 is padding
            "intent": scores.intent.softmax(2),  # NONE, then each intent
            "requested": scores.requested.sigmoid(),  # slots
            "operations": scores.operations.exp(),  # slots, 3
            "options": scores.options.exp().sum(3),  # options
            "option_places": places[rows[..., 0], scores.options.argmax(3)],  # options, (step, position)
            "span_places": places[rows, starts],  # slots, candidates, (step, position)
            "spans": scores.spans(starts).exp()
            * ~service["is_categorical"][:, None, None],  # slots, candidates, lengths
        }


def _system_speaks_first(turns: dict[str, Tensor]) -> Tensor:
    return (turns["is_text"] & (turns["speaker_ids"] == SYSTEM) & (turns["step_ids"] == 0)).any(1)


def _frames(in_play: Tensor, standing: Tensor, steps: Steps) -> tuple[Tensor, Tensor, Tensor]:
    """The columns, steps and standing of a `Play`, from those of every new step."""
    present, columns = in_play.int().sort(dim=1, descending=True, stable=True)
    count = int(in_play.sum(1).max())
    columns = columns[:, :count]
    return columns, torch.where(present[:, :count].bool(), columns + steps.first, -1), _at(standing, columns)


def _at(by_step: Tensor, columns: Tensor) -> Tensor:
    return by_step[torch.arange(columns.shape[0], device=columns.device)[:, None], columns]
