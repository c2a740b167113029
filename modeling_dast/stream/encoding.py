"""Runs a BERT-like encoder's layers over schema, turn and query tokens, each with its own attention mask."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..layers import MASKED
from .matching import reduce_groups
from .memory import Elements, Memory

# Bounds the memory that a very large schema takes while it is encoded.
_ELEMENTS_AT_ONCE = 256


def embed(encoder: Any, words: Tensor, positions: Tensor, speakers: Tensor) -> Tensor:
    embeddings = encoder.embeddings
    # RoBERTa counts positions from its padding index, and has a single segment.
    first_position = getattr(embeddings, "padding_idx", -1) + 1
    segments = speakers.clamp(max=encoder.config.type_vocab_size - 1)
    return embeddings(inputs_embeds=words, position_ids=positions + first_position, token_type_ids=segments)


def run_layers(
    encoder: Any, embedded: Tensor, present: Tensor, bias: Tensor, *memories: list[Tensor]
) -> tuple[Tensor, list[Tensor]]:
    """The final states of (batch, tokens), and each layer's keys and values.

    Tokens attend to each of the `memories` and then to one another, with `bias` added to the scores.
    """
    batch, length, _ = embedded.shape
    heads = encoder.config.num_attention_heads
    # The linear layers are most of the cost, so they never see padding.
    rows = None if present.all() else present.flatten().nonzero()[:, 0]

    def unpad(states: Tensor) -> Tensor:
        flat = states.reshape(batch * length, -1)
        return flat if rows is None else flat.index_select(0, rows)

    def pad(flat: Tensor) -> Tensor:
        if rows is not None:
            flat = flat.new_zeros(batch * length, flat.shape[1]).index_copy(0, rows, flat)
        return flat.view(batch, length, -1)

    def by_head(states: Tensor) -> Tensor:
        return states.unflatten(2, (heads, -1)).transpose(1, 2)

    states, written = unpad(embedded), []
    for depth, layer in enumerate(encoder.encoder.layer):
        attention = layer.attention.self
        written.append(pad(torch.cat([attention.key(states), attention.value(states)], 1)))
        keys, values = torch.cat([*(memory[depth] for memory in memories), written[-1]], 1).chunk(2, 2)
        queries = by_head(pad(attention.query(states)))
        mixed = _attend(queries, by_head(keys), by_head(values), bias)
        states = layer.attention.output(unpad(mixed.transpose(1, 2)), states)
        states = layer.output(layer.intermediate(states), states)
    return pad(states), written


def _attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    if not queries.is_cpu:
        return functional.scaled_dot_product_attention(queries, keys, values, bias)
    with torch.autocast("cpu", enabled=False):  # On a CPU, its backward pass is four times slower in bfloat16.
        return functional.scaled_dot_product_attention(queries.float(), keys.float(), values.float(), bias.float())


def history_bias(encoder: Any, from_steps: Tensor, to_steps: Tensor, window: int) -> Tensor:
    """(dialogues, heads, from, to): hides later and forgotten steps, and penalises distant ones."""
    distance = (from_steps[:, :, None] - to_steps[:, None])[:, None]
    # Some heads stay in the current step, and others range over the window.
    heads = torch.linspace(1, 0, encoder.config.num_attention_heads, device=distance.device)
    slopes = (4 * heads**1.5 + 0.1)[:, None, None]
    hidden = (distance < 0) | (distance >= window) | (to_steps < 0)[:, None, None]
    return torch.where(hidden, MASKED, -(distance > 0).float()) - slopes * distance.clamp(0, 8)


def encode_elements(encoder: Any, input_ids: Tensor, queries: int = 0) -> Elements:
    """`input_ids` is (elements, tokens), padded with -1. The first `queries` elements will be attended to."""
    vectors, layers = [], []
    for first in range(0, len(input_ids), _ELEMENTS_AT_ONCE):
        ids = input_ids[first : first + _ELEMENTS_AT_ONCE]
        present = ids >= 0
        # Position 0 is left to the queries, which stand where a [CLS] would.
        positions = torch.ones_like(ids).cumsum(1)
        embedded = embed(encoder, encoder.get_input_embeddings()(ids.clamp(min=0)), positions, torch.zeros_like(ids))
        states, written = run_layers(encoder, embedded, present, torch.where(present, 0.0, MASKED)[:, None, None])
        vectors.append(states.float().sum(1) / present.sum(1, keepdim=True))
        kept = max(queries - first, 0)
        layers.append([layer[:kept][present[:kept]] for layer in written])

    present = input_ids >= 0
    token_ids, owners = input_ids[present], present.nonzero()[:, 0]
    words = encoder.get_input_embeddings()(token_ids)
    # Content words have longer embeddings than function words, and a word that many descriptions share tells little.
    uses = token_ids[owners < queries].bincount(minlength=int(token_ids.max()) + 1)[token_ids].clamp(min=1)
    weights = words.detach().square().sum(1) / uses
    weights = weights / reduce_groups(weights, owners, len(input_ids), 0, "sum")[owners].clamp(min=1e-9)
    mean_words = reduce_groups(words, owners[:, None], len(input_ids), 0, "mean")
    layers = [torch.cat(parts) for parts in zip(*layers, strict=True)]
    return Elements(layers, owners, words, weights, mean_words, torch.cat(vectors))


def encode_turns(encoder: Any, turns: dict[str, Tensor], past: Memory | None, window: int) -> Memory:
    """The new tokens only. They see their own step and earlier ones, and never the schema."""
    steps = turns["step_ids"]
    words = encoder.get_input_embeddings()(turns["input_ids"])
    visible = steps if past is None else torch.cat([past.tokens["step_ids"], steps], 1)
    states, layers = run_layers(
        encoder,
        embed(encoder, words, turns["position_ids"], turns["speaker_ids"]),
        steps >= 0,
        history_bias(encoder, steps, visible, window),
        *([past.layers] if past else []),
    )
    return Memory(layers, turns | {"states": states.float()})


def encode_queries(
    encoder: Any,
    seeds: Tensor,
    steps: Tensor,
    service: Elements,
    history: Memory,
    attraction: Tensor,
    past: Memory | None,
    window: int,
) -> tuple[Tensor, Memory]:
    """Encodes one query per slot and intent at each of `steps` (dialogues, frames).

    `seeds` is (dialogues, frames, queries, hidden), like the result. `attraction` (dialogues, queries, tokens)
    draws a query's attention to tokens of the history.
    """
    dialogues, frames, count, _ = seeds.shape
    own_steps = steps.repeat_interleave(count, 1)
    own_elements = torch.arange(count, device=steps.device).repeat(dialogues, frames)
    tokens = {"step_ids": own_steps, "elements": own_elements}
    peers = Memory([], tokens).after(past and Memory([], past.tokens)).tokens

    to_schema = torch.where(own_elements[:, :, None] == service.owners[: len(service.layers[0])], 1.0, MASKED)
    to_history = history_bias(encoder, own_steps, history.tokens["step_ids"], window)
    to_history = to_history + attraction.repeat(1, frames, 1)[:, None]
    age = own_steps[:, :, None] - peers["step_ids"][:, None]
    same = own_elements[:, :, None] == peers["elements"][:, None]
    earlier = same & (age > 0) & (age < window) & (peers["step_ids"] >= 0)[:, None]
    to_peers = torch.where(age == 0, torch.where(same, 0.0, -2.0), torch.where(earlier, -1 - 0.5 * age, MASKED))
    heads = (-1, to_history.shape[1], -1, -1)
    bias = torch.cat([to_schema[:, None].expand(heads), to_history, to_peers[:, None].expand(heads)], 3)

    zeros = torch.zeros_like(own_steps)
    states, layers = run_layers(
        encoder,
        embed(encoder, seeds.flatten(1, 2), zeros, zeros),
        own_steps >= 0,
        bias,
        [layer.expand(dialogues, -1, -1) for layer in service.layers],
        history.layers,
        *([past.layers] if past else []),
    )
    return states.float().view(seeds.shape), Memory(layers, tokens)
