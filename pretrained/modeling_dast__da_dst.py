"""DA-DST, from Balaraman and Magnini, "Domain-Aware Dialogue State Tracker".

No parameter belongs to any one service, slot or value. Comments give the paper's names for the layers.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import initialization
from transformers.utils import ModelOutput

from .configuration__da_dst import DADSTConfig
from .processing__published__vocabulary import STATUSES
from .modeling_dast__base import TrackerModel, build_encoder
from .modeling_dast__layers import best_spans, encode, span_log_probs, summed_nll

_CACHED_SERVICES = 512


@dataclass
class DADSTOutput(ModelOutput):
    """
    Args:
        loss: Given `labels`, the loss, and nothing else.
        services: For each service that was run, by its index: the `rows` of the turns, and their probabilities.
    """

    loss: Tensor | None = None
    services: dict[int, dict[str, Tensor]] | None = None


class PairHead(nn.Module):
    """`W gelu(W' (a ⊕ b))`. W' is held as two halves, so that `a` and `b` are not repeated for every pair."""

    def __init__(self, hidden: int, outputs: int) -> None:
        super().__init__()
        self.left = nn.Linear(hidden, hidden)
        self.right = nn.Linear(hidden, hidden, bias=False)
        self.output = nn.Linear(hidden, outputs)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        return self.output(functional.gelu(self.left(left) + self.right(right))).float()


def _projection(hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(hidden, hidden), nn.GELU())


def _forget_schemas(model: Any, _: object) -> None:
    model.schema_embeddings.clear()


class DADST(TrackerModel):
    config_class = DADSTConfig

    def __init__(self, config: DADSTConfig) -> None:
        super().__init__(config)
        hidden, heads = config.encoder_config.hidden_size, config.encoder_config.num_attention_heads
        self.encoder = build_encoder(config)
        self.schema_encoder = build_encoder(config)
        attending = {"D+S": ["domain", "slot"], "D": ["domain"], "baseline": []}[config.variant]
        self.attention = nn.ModuleDict({by: nn.MultiheadAttention(hidden, heads, batch_first=True) for by in attending})
        self.context = nn.Linear(len(attending) * hidden, hidden) if attending else None  # W4
        self.no_intent = nn.Embedding(1, hidden)
        self.for_intent, self.intent = _projection(hidden), PairHead(hidden, 1)  # W1; W2, W3
        self.for_requested, self.requested = _projection(hidden), PairHead(hidden, 1)  # W5; W6, W7
        self.for_status, self.status = _projection(hidden), PairHead(hidden, STATUSES)  # W8; W9, W10
        self.option, self.for_option = _projection(hidden), _projection(hidden)  # W11; W12
        self.span = PairHead(hidden, 2)  # W13, W14
        self.schema_embeddings: dict[tuple[Any, ...], Tensor] = {}
        self.register_load_state_dict_post_hook(_forget_schemas)
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        # The heads are several layers deep, and BERT's small initial weights would all but silence them.
        if isinstance(module, nn.Linear):
            initialization.xavier_uniform_(module.weight)

    def frozen_modules(self) -> list[nn.Module]:
        return [self.schema_encoder]

    def forward(
        self,
        services: list[dict[str, Tensor]],
        turns: dict[str, Tensor],
        in_play: Tensor,
        labels: dict[int, dict[str, Tensor]] | None = None,
    ) -> DADSTOutput:
        """`turns` holds (turns, tokens) tensors. `in_play` (turns, services) says where to run each service."""
        tokens = encode(self.encoder, turns["input_ids"], turns["segment_ids"])
        losses, probabilities = [], {}
        for index in in_play.any(0).nonzero()[:, 0].tolist():
            rows = in_play[:, index].nonzero()[:, 0]
            own_turns = {name: tensor[rows] for name, tensor in turns.items()}
            logits = self._score(services[index], tokens[rows], own_turns["input_ids"] < 0)
            if labels is None:
                probabilities[index] = {"rows": rows} | self._probabilities(logits, own_turns)
            else:
                losses.append(_loss(logits, labels[index], own_turns))
        if labels is None:
            return DADSTOutput(services=probabilities)
        return DADSTOutput(loss=torch.stack(losses).sum() / len(tokens))

    def embed_schema(self, service: dict[str, Tensor]) -> Tensor:
        """The frozen encoder's [CLS] output for each of a service's texts, computed once."""
        ids = service["input_ids"]
        key = (ids.device, ids.shape, ids.cpu().numpy().tobytes())
        if (embeddings := self.schema_embeddings.get(key)) is None:
            # An ordinary float32 tensor whatever the caller's mode, so that training and inference can share it.
            with torch.inference_mode(False), torch.no_grad(), torch.autocast(ids.device.type, enabled=False):
                embeddings = encode(self.schema_encoder, ids, service["segment_ids"])[:, 0].clone()
            if len(self.schema_embeddings) >= _CACHED_SERVICES:
                self.schema_embeddings.clear()
            self.schema_embeddings[key] = embeddings
        return embeddings

    def _score(self, service: dict[str, Tensor], tokens: Tensor, padding: Tensor) -> dict[str, Tensor]:
        domain, intents, slots, options = self.embed_schema(service).split(service["counts"].tolist())
        utterance = tokens[:, :1]  # (turns, 1, hidden)
        size = (len(tokens), len(slots), -1)

        context = utterance.expand(size)  # (turns, slots, hidden)
        if self.context is not None and len(slots):
            queries = {"domain": domain, "slot": slots}
            attended = [
                attention(queries[by].expand(len(tokens), -1, -1), tokens, tokens, padding, need_weights=False)[0]
                for by, attention in self.attention.items()
            ]
            context = self.context(torch.cat([vectors.expand(size) for vectors in attended], 2))

        by_slot = context[:, :, None] if self.config.span_uses_context else slots[:, None]
        return {
            "intent": self.intent(torch.cat([self.no_intent.weight, intents]), self.for_intent(utterance))[..., 0],
            "requested": self.requested(slots, self.for_requested(context))[..., 0],
            "status": self.status(self.for_status(context), slots),
            "options": (self.for_option(context)[:, service["option_slots"]] * self.option(options)).sum(2).float(),
            "span": self.span(tokens[:, None], by_slot),  # (turns, slots, tokens, 2)
        }

    def _probabilities(self, logits: dict[str, Tensor], turns: dict[str, Tensor]) -> dict[str, Tensor]:
        spans, span_probabilities = best_spans(logits["span"], turns, self.config.max_value_tokens)
        return {
            "intent": logits["intent"].softmax(1),  # NONE, then each intent
            "requested": logits["requested"].sigmoid(),
            "status": logits["status"].softmax(2),
            "options": functional.threshold(logits["options"].sigmoid(), self.config.value_threshold, 0.0),
            "spans": spans,
            "span_probabilities": span_probabilities,
        }


def _loss(logits: dict[str, Tensor], labels: dict[str, Tensor], turns: dict[str, Tensor]) -> Tensor:
    starts, ends = span_log_probs(logits["span"], turns)
    binary = functional.binary_cross_entropy_with_logits
    return (
        summed_nll(logits["intent"].log_softmax(1), labels["intent"])
        + summed_nll(logits["status"].log_softmax(2), labels["status"])
        + binary(logits["requested"], labels["requested"].float(), reduction="sum")
        + binary(logits["options"], labels["options"].float(), reduction="sum")
        + (summed_nll(starts, labels["starts"]) + summed_nll(ends, labels["ends"])) / 2
    )
