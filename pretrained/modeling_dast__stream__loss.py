"""The loss of one service's heads."""

import torch
from torch import Tensor
from torch.nn import functional

from .processing__tensors import IGNORE
from .modeling_dast__layers import MASKED
from .modeling_dast__stream__heads import Scores


def service_loss(
    scores: Scores, labels: dict[str, Tensor], steps: Tensor, token_steps: Tensor, option_slots: Tensor
) -> Tensor:
    """Summed over the frames at `steps` (dialogues, frames), where -1 is padding."""
    rows = torch.arange(len(steps), device=steps.device)[:, None]
    at = {name: tensor[rows, steps] for name, tensor in labels.items() if name != "tags"}
    present = steps >= 0
    labelled = present & (at["intent"] != IGNORE)
    has_acts = present & at["acts"].any(2)

    likelihood = _state_log_likelihood(scores, at, token_steps, option_slots)
    # Nothing can be learnt from a value that is not in the text, or is out of the window.
    reachable = present[..., None] & (likelihood > MASKED / 4)
    binary = functional.binary_cross_entropy_with_logits
    return (
        -likelihood[reachable].sum()
        + 0.5 * functional.cross_entropy(scores.intent[labelled], at["intent"][labelled], reduction="sum")
        + 0.5 * binary(scores.requested[labelled], at["requested"][labelled], reduction="sum")
        + 0.3 * binary(scores.acts[has_acts], at["acts"][has_acts], reduction="sum")
        + 0.3 * functional.nll_loss(scores.tags.flatten(0, 1), labels["tags"].flatten(), reduction="sum")
    )


def _state_log_likelihood(scores: Scores, labels: dict[str, Tensor], token_steps: Tensor, owners: Tensor) -> Tensor:
    """For each slot, the total of every outcome that gives its right value: (dialogues, frames, slots)."""
    starts, ends = labels["mentions"].unbind(-1)
    spans = scores.spans(starts.clamp(min=0))
    longest = spans.shape[-1] - 1
    spans = spans.gather(4, (ends - starts).clamp(max=longest)[..., None])[..., 0]
    spans = spans.masked_fill((starts < 0) | (ends - starts > longest), MASKED)

    # Tokens that come after an option was chosen are no evidence for it.
    too_late = token_steps[:, None, None] > labels["set_at"][:, :, owners, None]
    options = scores.options.masked_fill(too_late, MASKED).logsumexp(3).masked_fill(~labels["options"], MASKED)
    foreign = owners != torch.arange(spans.shape[2], device=owners.device)[:, None]
    options = options[:, :, None].masked_fill(foreign, MASKED)

    operations = scores.operations.masked_fill(~labels["operations"], MASKED)
    return torch.cat([operations, spans, options], 3).logsumexp(3)
