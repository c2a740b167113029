"""SM-DST, from Manotumruksa et al., "Similarity-based Multi-Domain Dialogue State Tracking with Copy Mechanisms".

Three heads serve all slots. Shapes name turns N, slots S, dialogue tokens T and description tokens L.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import initialization
from transformers.utils import ModelOutput

from .configuration__sm_dst import SMDSTConfig
from .processing__published__vocabulary import INFORM, NONE, OPERATIONS, REFER, SPAN
from .modeling_dast__base import TrackerModel, build_encoder
from .modeling_dast__layers import MASKED, best_spans, encode, span_log_probs, summed_nll

# The heads read cosines times this. It only rescales their weights, which then need far fewer steps to grow.
_COSINE_SCALE = 10.0
_REFER_SIZE = 128


@dataclass
class SMDSTOutput(ModelOutput):
    """
    Args:
        loss: Given `labels`, the loss, and nothing else.
        slots: Each (N, S): the `operation`, its `confidence`, the `span` and the `source` to refer to.
    """

    loss: Tensor | None = None
    slots: dict[str, Tensor] | None = None


class SMDST(TrackerModel):
    config_class = SMDSTConfig

    def __init__(self, config: SMDSTConfig) -> None:
        super().__init__(config)
        hidden, length = config.encoder_config.hidden_size, config.description_tokens
        self.encoder = build_encoder(config)
        self.slot_encoder = build_encoder(config)
        # The word embeddings of the special tokens [INFORM] and [REFER].
        self.markers = nn.Embedding(2, self.slot_encoder.get_input_embeddings().embedding_dim)
        self.operation = nn.Linear(hidden + 3 * length, OPERATIONS)
        self.span = nn.Linear(length, 2)
        self.refer_turn = nn.Linear(hidden, _REFER_SIZE)
        self.refer_pair = nn.Linear(3 * length, _REFER_SIZE, bias=False)
        self.refer = nn.Linear(_REFER_SIZE, 1)
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        """Likeness starts out as evidence for a slot.

        From small random weights, training settles on values being unlike their descriptions, and a maximum over
        tokens can never pick those out.
        """
        super()._init_weights(module)
        length = self.config.description_tokens
        if module is self.span:
            # Starts and ends lean on different tokens of the description, so that they can come apart.
            alternate = torch.arange(length) % 2
            initialization.copy_(self.span.weight, 0.1 + 0.6 * torch.stack([alternate, 1 - alternate]))
        elif module is self.operation:
            weight, bias = torch.zeros_like(self.operation.weight), torch.zeros_like(self.operation.bias)
            weight[NONE, -3 * length : -2 * length], bias[NONE] = -0.25, 10
            initialization.copy_(self.operation.weight, weight)
            initialization.copy_(self.operation.bias, bias)

    def frozen_modules(self) -> list[nn.Module]:
        return [self.slot_encoder] if self.config.freeze_slot_encoder else []

    def encode_slots(self, slots: dict[str, Tensor], needed: Tensor | None = None) -> Tensor:
        """Unit vectors (3, S, L, hidden), zero at padding: plain, after [INFORM], and after [REFER].

        Those that are not `needed` (3, S) are left at zero.
        """
        ids = slots["input_ids"]
        marked = torch.cat([ids[:, :1], slots["separator_id"].expand(len(ids), 2), ids[:, 1:]], 1)
        ids = torch.stack([functional.pad(ids, (0, 2), value=-1), marked, marked])
        words = self.slot_encoder.get_input_embeddings()(ids.clamp(min=0)).clone()
        words[1:, :, 1] = self.markers.weight[:, None]
        needed = torch.ones_like(ids[..., 0], dtype=torch.bool) if needed is None else needed
        encoded = encode(self.slot_encoder, ids[needed], torch.zeros_like(ids[needed]), words[needed])
        tokens = encoded.new_zeros(*ids.shape, encoded.shape[2])
        tokens[needed] = functional.normalize(encoded, dim=2) * (ids[needed] >= 0)[..., None]
        return functional.pad(tokens, (0, 0, 0, self.config.description_tokens - ids.shape[2]))

    def forward(
        self,
        slots: dict[str, Tensor],
        turns: dict[str, Tensor],
        informed: Tensor,
        filled: Tensor,
        in_play: Tensor | None = None,
        labels: Tensor | None = None,
        descriptions: Tensor | None = None,
    ) -> SMDSTOutput:
        """
        Args:
            informed: (N, S), the paper's m_if.
            filled: The paper's m_ds. With `labels` it is (N, S), from the labelled states. Otherwise it is (1, S),
                for the first of N consecutive turns, and the model's own choices give the rest.
            in_play: (N, S), false where a slot has to stay as it is.
            labels: (N, S, 4), the operation, the span's start and end, and the slot referred to.
            descriptions: What `encode_slots` gave, if the caller kept it.
        """
        if descriptions is None:
            # With labels the flags are known beforehand, and most readings would only be multiplied by 0.
            flagged = torch.stack([torch.ones_like(filled[0]), informed.any(0), filled.any(0)])
            descriptions = self.encode_slots(slots, None if labels is None else flagged)
        tokens = encode(self.encoder, turns["input_ids"], turns["segment_ids"])
        cosines = torch.einsum("nth,kslh->knstl", functional.normalize(tokens, dim=2), descriptions).float()
        max_sims = cosines.masked_fill((turns["input_ids"] < 0)[:, None, :, None], -1).amax(3)  # (3, N, S, L)
        max_sims, summary = _COSINE_SCALE * max_sims, tokens[:, 0]
        span_logits = self.span(_COSINE_SCALE * cosines[0])
        kinship = _COSINE_SCALE * torch.einsum("slh,rmh->srlm", descriptions[0], descriptions[0]).amax(3)  # (S, S, L)

        if labels is not None:
            operations, sources = self._choose(summary, max_sims, kinship, informed, filled, slots["operations"])
            starts, ends = span_log_probs(span_logits, turns)
            operation, start, end, source = labels.unbind(2)
            loss = (
                self.config.operation_weight * summed_nll(operations, operation)
                + self.config.span_weight * (summed_nll(starts, start) + summed_nll(ends, end)) / 2
                + self.config.refer_weight * summed_nll(sources, source)
            )
            return SMDSTOutput(loss=loss / len(tokens))

        spans, span_probabilities = best_spans(span_logits, turns, self.config.max_value_tokens)
        choices = []
        for turn in range(len(tokens)):
            now = slice(turn, turn + 1)
            allowed = slots["operations"].clone()
            allowed[:, SPAN] &= span_probabilities[turn] > 0
            if in_play is not None:
                allowed[:, NONE + 1 :] &= in_play[turn, :, None]
            operations, sources = self._choose(summary[now], max_sims[:, now], kinship, informed[now], filled, allowed)
            (confidence, operation), (surety, source) = operations.exp().max(2), sources.exp().max(2)
            confidence = confidence * torch.where(operation == SPAN, span_probabilities[now], 1)
            choices.append((operation, confidence * torch.where(operation == REFER, surety, 1), source))
            filled = filled | (operation != NONE)
        operation, confidence, source = map(torch.cat, zip(*choices, strict=True))
        return SMDSTOutput(slots={"operation": operation, "confidence": confidence, "span": spans, "source": source})

    def _choose(
        self,
        summary: Tensor,
        max_sims: Tensor,
        kinship: Tensor,
        informed: Tensor,
        filled: Tensor,
        allowed: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Log-probabilities of each slot's operation (N, S, 7), and of the slot that it would refer to (N, S, S)."""
        turns, count = informed.shape
        plain, by_inform, by_state = (
            max_sims[0],
            max_sims[1] * informed[..., None],
            max_sims[2] * filled[..., None],
        )
        referable = filled[:, None] & ~torch.eye(count, dtype=torch.bool, device=filled.device)
        allowed = allowed.repeat(turns, 1, 1)
        allowed[..., INFORM] &= informed
        allowed[..., REFER] &= referable.any(2)
        operations = self.operation(torch.cat([summary[:, None].expand(-1, count, -1), plain, by_inform, by_state], 2))

        pairs = torch.cat(torch.broadcast_tensors(by_state[:, :, None], by_state[:, None], kinship[None]), 3)
        sources = self.refer(functional.gelu(self.refer_turn(summary)[:, None, None] + self.refer_pair(pairs)))[..., 0]
        return (
            operations.float().masked_fill(~allowed, MASKED).log_softmax(2),
            sources.float().masked_fill(~referable, MASKED).log_softmax(2),
        )
