"""Reads the intent, the requested slots and each slot's value off the encoded queries."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...processing.stream.vocabulary import USER_ACTS
from ..layers import MASKED, Correction
from .claims import Recall, Rivalry, fillable_slots, record_claims
from .matching import STEP_FEATURES, Matches, ahead, unit
from .memory import Memory, extended
from .passes import Play

_DISTANCES = 5
_PAIR_SIZE = 64


@dataclass(frozen=True)
class Scores:
    """One service's scores. D is dialogues, F the steps at which it is in play, S slots and T tokens."""

    intent: Tensor  # (D, F, 1 + intents) logits, NONE first
    requested: Tensor  # (D, F, S) logits
    acts: Tensor  # (D, F, acts) logits
    tags: Tensor  # (D, T, 1 + S) log-probabilities
    operations: Tensor  # (D, F, S, 3) log-probabilities, which sum to one with the pointer's
    pointer: Tensor  # (D, F, S, T)
    options: Tensor  # (D, F, options, T) log-probability of pointing at the token and meaning the option
    end_by_slot: Tensor  # (D, F, S, T) logits
    end_by_start: Tensor  # (D, T, lengths) logits

    def spans(self, starts: Tensor) -> Tensor:
        """Log-probabilities (D, F, S, n, lengths) of the values that begin at `starts` (D, F, S, n)."""
        dialogues, tokens, lengths = self.end_by_start.shape
        ends = (starts[..., None] + torch.arange(lengths, device=starts.device)).clamp(max=tokens - 1)
        logits = self.end_by_slot.gather(3, ends.flatten(3)).view(ends.shape)
        logits = logits + self.end_by_start[torch.arange(dialogues, device=starts.device).view(-1, 1, 1, 1), starts]
        return self.pointer.gather(3, starts)[..., None] + logits.log_softmax(-1)


class Heads(nn.Module):
    """Most scores are a scaled cosine of encoder states, plus corrections that start at zero."""

    def __init__(self, hidden: int, window: int, max_value_tokens: int, weigh_claims: bool = False) -> None:
        super().__init__()
        self.window = window
        self.no_intent = nn.Linear(hidden, 1)
        self.intent = nn.Linear(hidden, 1)
        self.acts = nn.Linear(hidden, len(USER_ACTS))
        self.match = nn.Linear(STEP_FEATURES, hidden, bias=False)
        self.context = nn.Sequential(nn.Linear(3 * hidden + 2, hidden), nn.GELU(), Correction(hidden, hidden))
        self.requested = Correction(hidden, 1, start=-4.0)
        self.operations = Correction(hidden, 3, start=(7.0, -1.0, 0.0))
        self.operations_by_match = Correction(STEP_FEATURES, 3)
        self.untagged = Correction(hidden, 1, start=5.0)
        self.tag = Correction(hidden, hidden)
        self.start = Correction(hidden, hidden)
        self.end = Correction(hidden, hidden)
        self.recency = Correction(hidden, 2 * _DISTANCES)
        self.trust = Correction(hidden, 2, start=(0.5, 2.5))
        self.salience = nn.Linear(hidden, 3)
        self.span_pair = nn.Linear(hidden, 2 * _PAIR_SIZE)
        self.span_length = Correction(hidden, max_value_tokens)
        self.option_by_token = Correction(hidden, hidden)
        self.option_by_slot = Correction(hidden, hidden)
        self.weigh_claims = weigh_claims
        if weigh_claims:
            self.rivalry, self.recall = Rivalry(hidden), Recall(hidden)

    def read_tokens(self, states: Tensor, turns: dict[str, Tensor]) -> dict[str, Tensor]:
        """All that the heads need of a token, whatever the service. It is worked out once, and remembered."""
        return {
            "as_value": unit(states),
            "as_tag": unit(states + self.tag(states)),
            "as_option": unit(states + self.option_by_token(states)),
            "untagged": self.untagged(states),
            "salience": self.salience(states),
            "ends": self._ends(states, turns),
        }

    def forward(
        self,
        queries: Tensor,  # (D, F, slots + intents, hidden)
        summary: Tensor,  # (D, F, hidden): each step's [CLS]
        features: Tensor,  # (D, F, slots + intents, STEP_FEATURES)
        history: dict[str, Tensor],
        matches: Matches,
        play: Play,
        written: Memory,  # the service's remembered queries, then the new ones
    ) -> tuple[Scores, Memory]:
        """The scores, and `written` with what later steps need to know of them."""
        service, steps, elements = play.service, play.steps, play.elements.vectors
        count = service["is_categorical"].shape[0]
        slots, intents, features = queries[:, :, :count], queries[:, :, count:], features[:, :, :count]
        tokens = history["as_value"]

        intent = self.intent(intents) + 8 * unit(intents) @ unit(summary)[..., None]
        intent = torch.cat([self.no_intent(summary), intent[..., 0]], 2)
        # Whether the likely intent requires or allows each slot.
        wanted = (intent.softmax(2)[..., 1:, None, None].detach() * service["links"]).sum(2)
        slots = slots + 3 * self.match(features)
        context = summary[:, :, None].expand_as(slots)
        slots = slots + self.context(torch.cat([slots, context, slots * context, 5 * wanted], 3))

        tags = 15 * (history["as_tag"] @ elements[:count].T)
        tags = torch.cat([history["untagged"], tags], 2).log_softmax(2)
        tagged = tags[..., 1:].clamp(min=-8).mT[:, None]
        as_start, as_end, as_option = history["salience"][:, None, None].unbind(-1)
        trust_tags, trust_options = self.trust(slots).split(1, 3)

        categorical = service["is_categorical"][:, None]
        distance = (steps[:, :, None] - history["step_ids"][:, None])[:, :, None]
        bucket = 2 * distance.clamp(0, _DISTANCES - 1) + history["speaker_ids"][:, None, None]
        pointer = 10 * _by_token(slots + self.start(slots), tokens) - 0.3 * distance
        pointer = pointer + self.recency(slots).gather(3, bucket.expand_as(pointer))
        as_option = as_option + trust_options * matches.slots.mT[:, None, :count]
        pointer = pointer + torch.where(categorical, as_option, as_start + trust_tags * tagged)
        allowed = (categorical & history["is_text"][:, None, None]) | history["starts_word"][:, None, None]
        pointer = pointer.masked_fill(~(allowed & (distance >= 0) & (distance < self.window)), MASKED)
        operations = self.operations(slots) + 5 * self.operations_by_match(features)
        logits = torch.cat([operations, pointer], 3)
        if self.weigh_claims:
            fillable = fillable_slots(service["links"])
            from_rivals, ends_from_rivals = self.rivalry(slots, logits, fillable)
            logits, as_end = logits + from_rivals, as_end + ends_from_rivals
            # A record owes nothing to earlier ones, so one pass can still take every step.
            records = record_claims(logits, fillable, tokens, distance == 0)
            records = functional.pad(records, (0, 0, 0, intents.shape[2])).flatten(1, 2)
            written = Memory(written.layers, written.tokens | extended(play.past, {"records": records}))
            logits = logits + self.recall(slots, tokens, steps, written.tokens, self.window)
        operations, pointer = logits.log_softmax(3).tensor_split([3], 3)

        scores = Scores(
            intent=intent,
            requested=self.requested(slots)[..., 0],
            acts=self.acts(summary),
            tags=tags,
            operations=operations,
            pointer=pointer,
            options=self._options(slots, history["as_option"], pointer, matches, service, elements),
            end_by_slot=5 * _by_token(slots + self.end(slots), tokens) + as_end + 0.5 * tagged,
            end_by_start=history["ends"],
        )
        return scores, written

    def _options(
        self,
        slots: Tensor,
        tokens: Tensor,
        pointer: Tensor,
        matches: Matches,
        service: dict[str, Tensor],
        elements: Tensor,
    ) -> Tensor:
        owners = service["option_slots"]
        options = elements[service["option_elements"]]
        by_token = 15 * (tokens @ options.T) + 3 * matches.options
        by_slot = (self.option_by_slot(slots)[:, :, owners] * options).sum(-1)
        # A softmax within each slot's options. The clamp keeps the exponentials inside float32.
        logits = (by_token.mT[:, None] + by_slot[..., None]).clamp(-60, 60)
        totals = torch.zeros_like(pointer).index_add(2, owners, logits.exp())
        return logits - totals.index_select(2, owners).log() + pointer.index_select(2, owners)

    def _ends(self, states: Tensor, turns: dict[str, Tensor]) -> Tensor:
        """A value ends where a word does, in the utterance where it starts."""
        lengths = self.span_length.out_features
        firsts, lasts = self.span_pair(states).chunk(2, 2)
        logits = (firsts[:, :, None] * ahead(lasts, lengths)).sum(3) / _PAIR_SIZE**0.5
        logits = logits + 0.1 * self.span_length(states) - 0.3 * torch.arange(lengths, device=logits.device)
        unbroken = (~ahead(turns["is_text"], lengths)).cumsum(2) == 0
        # Where a word is longer than any value may be, the value ends inside it.
        logits = logits.masked_fill(~ahead(turns["ends_word"], lengths), MASKED / 2)
        return logits.masked_fill(~unbroken, MASKED)


def _by_token(slots: Tensor, tokens: Tensor) -> Tensor:
    """The cosines (D, F, S, T) of slots with tokens of length 1."""
    return (unit(slots).flatten(1, 2) @ tokens.mT).unflatten(1, slots.shape[1:3])
