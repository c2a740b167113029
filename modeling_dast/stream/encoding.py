"""Prepares schema, turn and query tokens for the encoder's layers, each with its own attention mask."""

from typing import Any

import torch
from torch import Tensor

from ..layers import MASKED
from .layer_stack import Stretch, run_layers
from .matching import reduce_groups, unit
from .memory import Elements, Memory, extended

# Bounds the memory that a very large schema takes while it is encoded.
_ELEMENTS_AT_ONCE = 256


def embed(encoder: Any, words: Tensor, positions: Tensor, speakers: Tensor) -> Tensor:
    embeddings = encoder.embeddings
    # RoBERTa counts positions from its padding index, and has a single segment.
    first_position = getattr(embeddings, "padding_idx", -1) + 1
    segments = speakers.clamp(max=encoder.config.type_vocab_size - 1)
    return embeddings(inputs_embeds=words, position_ids=positions + first_position, token_type_ids=segments)


def history_bias(encoder: Any, from_steps: Tensor, to_steps: Tensor, window: int, bonus: Tensor | float = 0) -> Tensor:
    """(dialogues, heads, from, to): hides later and forgotten steps, and penalises distant ones."""
    distance = (from_steps[:, :, None] - to_steps[:, None])[:, None]
    # Some heads stay in the current step, and others range over the window.
    heads = torch.linspace(1, 0, encoder.config.num_attention_heads, device=distance.device)
    slopes = (4 * heads**1.5 + 0.1)[:, None, None]
    hidden = (distance < 0) | (distance >= window) | (to_steps < 0)[:, None, None]
    for_all_heads = torch.where(hidden, MASKED, -(distance > 0).float()) + bonus
    return torch.addcmul(for_all_heads, -slopes, distance.clamp(0, 8).float())


def encode_elements(encoder: Any, input_ids: Tensor, queries: int = 0) -> Elements:
    """`input_ids` is (elements, tokens), padded with -1. The first `queries` elements will be attended to."""
    vectors, memories = [], []
    for first in range(0, len(input_ids), _ELEMENTS_AT_ONCE):
        ids = input_ids[first : first + _ELEMENTS_AT_ONCE]
        present = ids >= 0
        # Position 0 is left to the queries, which stand where a [CLS] would.
        positions = torch.ones_like(ids).cumsum(1)
        embedded = embed(encoder, encoder.get_input_embeddings()(ids.clamp(min=0)), positions, torch.zeros_like(ids))
        stretch = Stretch(embedded, present, torch.where(present, 0.0, MASKED)[:, None, None])
        (states,) = run_layers(encoder, [stretch])
        vectors.append(unit(states.sum(1)))
        kept = max(queries - first, 0)
        memories.append([layer[:kept].transpose(1, 2)[present[:kept]] for layer in stretch.layers])

    present = input_ids >= 0
    token_ids, owners = input_ids[present], present.nonzero()[:, 0]
    words = encoder.get_input_embeddings()(token_ids)
    # Content words have longer embeddings than function words, and a word that many descriptions share tells little.
    uses = token_ids[owners < queries].bincount(minlength=int(token_ids.max()) + 1)[token_ids].clamp(min=1)
    weights = words.detach().square().sum(1) / uses
    weights = weights / reduce_groups(weights, owners, len(input_ids), 0, "sum")[owners].clamp(min=1e-9)
    mean_words = reduce_groups(words, owners[:, None], len(input_ids), 0, "mean")
    layers = [torch.cat(parts).transpose(0, 1).contiguous()[None] for parts in zip(*memories, strict=True)]
    return Elements(layers, owners, unit(words.detach()), weights, mean_words[:queries], torch.cat(vectors))


def turn_stretch(encoder: Any, turns: dict[str, Tensor], visible: Tensor, past: Memory | None, window: int) -> Stretch:
    """The new tokens see their own step and earlier ones, whose steps are `visible`, and never the schema."""
    words = encoder.get_input_embeddings()(turns["input_ids"])
    embedded = embed(encoder, words, turns["position_ids"], turns["speaker_ids"])
    bias = history_bias(encoder, turns["step_ids"], visible, window)
    return Stretch(embedded, turns["step_ids"] >= 0, bias, past.layers if past else None)


def query_stretch(
    encoder: Any,
    seeds: Tensor,
    steps: Tensor,
    service: Elements,
    history: Memory,
    attraction: Tensor,
    past: Memory | None,
    window: int,
) -> tuple[Stretch, Memory]:
    """One query per slot and intent at each of `steps` (dialogues, frames), and the memory that it will fill.

    `seeds` is (dialogues, frames, queries, hidden). `attraction` (dialogues, queries, tokens) draws a query's
    attention to tokens of the history.
    """
    dialogues, frames, count, _ = seeds.shape
    own_steps = steps[..., None].expand(-1, -1, count).flatten(1)
    own_elements = torch.arange(count, device=steps.device).expand(dialogues, frames, -1).flatten(1)
    peers = extended(past, {"step_ids": own_steps, "elements": own_elements})

    to_schema = torch.where(own_elements[:, :, None] == service.owners[: service.attended], 1.0, MASKED)
    bonus = attraction.repeat(1, frames, 1)[:, None]
    to_history = history_bias(encoder, own_steps, history.tokens["step_ids"], window, bonus)
    age = own_steps[:, :, None] - peers["step_ids"][:, None]
    same = own_elements[:, :, None] == peers["elements"][:, None]
    earlier = same & (age > 0) & (age < window) & (peers["step_ids"] >= 0)[:, None]
    to_peers = torch.where(age == 0, torch.where(same, 0.0, -2.0), torch.where(earlier, -1 - 0.5 * age, MASKED))
    heads = (-1, to_history.shape[1], -1, -1)
    bias = torch.cat([to_schema[:, None].expand(heads), to_history, to_peers[:, None].expand(heads)], 3)

    zeros = torch.zeros_like(own_steps)
    embedded = embed(encoder, seeds.flatten(1, 2), zeros, zeros)
    stretch = Stretch(embedded, own_steps >= 0, bias, past.layers if past else None, (service.layers, history.layers))
    return stretch, Memory(stretch.layers, peers)
