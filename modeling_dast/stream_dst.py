"""StreamDST: encodes each turn once, whatever the length of the history or the number of services."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from ..configuration.stream_dst import StreamDSTConfig
from ..processing.stream.vocabulary import ROLE_FEATURES
from .base import TrackerModel, build_encoder
from .layers import Correction
from .stream.encoding import encode_elements, encode_queries, encode_turns
from .stream.heads import Heads, Scores
from .stream.loss import service_loss
from .stream.matching import STEP_FEATURES, match_service, reduce_groups
from .stream.memory import Elements, HistoryCache, Memory, SchemaCache
from .stream.router import CURRENT, NEW, Router, Routes, choose_services, routing_loss, statuses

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


@dataclass(frozen=True)
class _Reading:
    """The encoded conversation, which every service reads."""

    steps: range  # The new steps.
    turns: dict[str, Tensor]  # Their tokens.
    summary: Tensor  # (dialogues, new steps, hidden): their [CLS] states.
    history: Memory  # The remembered tokens, then the new ones.
    words: Tensor  # The word embeddings of `history`.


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
        self.heads = Heads(hidden, config.window, config.max_value_tokens)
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
    ) -> StreamDSTOutput:
        """
        Args:
            topics, services, turns, user_steps: The processor's tensors.
            in_play: (dialogues, steps, services), where to run each service. By default the router chooses.
            told: (dialogues,), true where `in_play` is known to be right.
        """
        config = self.config
        schema_cache = schema_cache or SchemaCache()
        reading = self._read(turns, user_steps.shape[1], cache)
        status = cache.status if cache else user_steps.new_full((len(user_steps), len(services)), NEW, dtype=torch.long)
        if in_play is None and len(services) == 1:
            in_play = user_steps[..., None]
        elif in_play is None:
            routes = self._route(reading, topics, schema_cache)
            in_play = choose_services(routes, status, user_steps, config.continue_threshold, config.open_threshold)
        status = statuses(status, in_play, user_steps)
        before = status[:, :-1]
        told = torch.zeros_like(in_play) if told is None else told[:, None, None].expand_as(in_play)
        standing = torch.stack([before == NEW, before < CURRENT, told], 3).float()

        queries = dict(cache.queries) if cache else {}
        losses, probabilities = [], {}
        for index in in_play.any(1).any(0).nonzero()[:, 0].tolist():
            service = services[index]
            if index not in schema_cache.services:
                schema_cache.services[index] = encode_elements(
                    self.encoder, service["input_ids"], len(service["roles"])
                )
            steps, scores, written = self._track(
                reading,
                service,
                schema_cache.services[index],
                in_play[..., index],
                standing[:, :, index],
                queries.get(index),
            )
            if labels is None:
                queries[index] = written.after(queries.get(index))
                probabilities[index] = self._probabilities(scores, steps, reading.history.tokens, service)
            else:
                losses.append(
                    service_loss(scores, labels["services"][index], steps, turns["step_ids"], service["option_slots"])
                )

        if labels is not None:
            routes = self._route(reading, topics, schema_cache)
            losses.append(_ROUTING_WEIGHT * routing_loss(routes, labels["about"], user_steps))
            return StreamDSTOutput(loss=torch.stack(losses).sum() / user_steps.sum())
        oldest = reading.steps.stop - config.window + 1
        queries = {
            i: memory.since(oldest) for i, memory in queries.items() if memory.tokens["step_ids"].max() >= oldest
        }
        cache = HistoryCache(reading.steps.stop, reading.history.since(oldest), queries, status[:, -1])
        return StreamDSTOutput(services=probabilities, cache=cache)

    def _read(self, turns: dict[str, Tensor], count: int, cache: HistoryCache | None) -> _Reading:
        first, past = (cache.steps, cache.turns) if cache else (0, None)
        new = encode_turns(self.encoder, turns, past, self.config.window)
        history = new.after(past)
        opens_step = (turns["position_ids"] == 0) & (turns["step_ids"] >= 0)
        groups = torch.where(opens_step, turns["step_ids"] - first, count)[..., None]
        summary = reduce_groups(new.tokens["states"], groups, count + 1, 1, "sum")[:, :count]
        words = self.get_input_embeddings()(history.tokens["input_ids"]).detach()
        return _Reading(range(first, first + count), new.tokens, summary, history, words)

    def _route(self, reading: _Reading, topics: dict[str, Tensor], schema_cache: SchemaCache) -> Routes:
        if schema_cache.topics is None:
            with torch.no_grad():  # This makes it cheap to train against many unrelated services.
                schema_cache.topics = encode_elements(self.encoder, topics["input_ids"])
        words = reading.words[:, -reading.turns["input_ids"].shape[1] :]
        with self._full_precision():
            return self.router(
                words, reading.turns, reading.summary, reading.steps, schema_cache.topics, topics["services"]
            )

    def _track(
        self,
        reading: _Reading,
        service: dict[str, Tensor],
        elements: Elements,
        in_play: Tensor,
        standing: Tensor,
        past: Memory | None,
    ) -> tuple[Tensor, Scores, Memory]:
        """Runs one service's queries at the steps where it is in play, and returns those steps first."""
        present, columns = in_play.int().sort(dim=1, descending=True, stable=True)
        frames = int(in_play.sum(1).max())
        at = (torch.arange(len(in_play), device=in_play.device)[:, None], columns[:, :frames])
        steps = torch.where(present[:, :frames].bool(), at[1] + reading.steps.start, -1)

        history = reading.history
        with self._full_precision(), torch.no_grad():
            matches = match_service(reading.words, history.tokens, reading.turns, reading.steps, service, elements)
        features = matches.steps[at]
        seeds = elements.mean_words[: len(service["roles"])] + self.query_match(features)
        seeds = seeds + 0.1 * (self.query_role(service["roles"]) + self.query_standing(standing[at])[:, :, None])
        queries, written = encode_queries(
            self.encoder, seeds, steps, elements, history, 1.5 * matches.slots.mT, past, self.config.window
        )
        with self._full_precision():
            scores = self.heads(
                queries,
                reading.summary[at],
                features,
                steps,
                history.tokens,
                matches,
                service,
                elements.vectors,
            )
        return steps, scores, written

    def _probabilities(
        self, scores: Scores, steps: Tensor, history: dict[str, Tensor], service: dict[str, Tensor]
    ) -> dict[str, Tensor]:
        """Every shape starts with (dialogues, frames)."""
        starts = scores.pointer.topk(min(self.config.span_candidates, scores.pointer.shape[3])).indices
        places = torch.stack([history["step_ids"], history["position_ids"]], 2)
        rows = torch.arange(len(steps), device=steps.device).view(-1, 1, 1, 1)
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

    def _full_precision(self) -> torch.autocast:
        """Mixed precision is for the encoder. The heads add up many small probabilities."""
        return torch.autocast(self.device.type, enabled=False)
