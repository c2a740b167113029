"""Decides which services each step is about, with no pass through the encoder per service.

A service that was in play either continues or drops out, and at most one other service opens.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...processing.tokens import USER
from ..layers import MASKED, Correction
from .matching import by_utterance, description_match, reduce_groups, unit
from .memory import Elements
from .passes import Reading, Steps

# A service's status: never in play; in play once; at the last step; at the last step, as another opened.
NEW, DORMANT, CURRENT, CLOSING = range(4)

_SIMILARITIES = 7
_CONTEXT_SIZE = 32
_HIDDEN_SIZE = 64
_COUNTERFACTUAL_WEIGHT = 0.3


@dataclass(frozen=True)
class Routes:
    services: Tensor  # (dialogues, steps, services, 4): for each status, the logit of opening or continuing
    nothing: Tensor  # (dialogues, steps, 2): the logit of opening nothing, if no service continues and if one does


class Router(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.token = Correction(hidden, hidden)
        self.summary = Correction(hidden, hidden)
        self.context = nn.Linear(hidden, _CONTEXT_SIZE)
        self.score = nn.Sequential(
            nn.Linear(2 * _SIMILARITIES + _CONTEXT_SIZE, _HIDDEN_SIZE), nn.GELU(), Correction(_HIDDEN_SIZE, 4)
        )
        self.nothing = Correction(hidden, 2, start=(1.0, 7.0))

    def forward(
        self, words: Tensor, steps: Steps, reading: Reading, topics: Elements, owners: Tensor, overviews: Tensor | None
    ) -> Routes:
        """`overviews` (services, hidden) are as long as their weight."""
        summary, tokens = reading.summary, reading.states + self.token(reading.states)
        utterances = unit(by_utterance(tokens, steps, "mean"))
        similarities = torch.cat(
            [
                (unit(summary + self.summary(summary)) @ topics.vectors.T)[:, :, None],
                utterances @ topics.vectors.T,
                by_utterance(unit(tokens) @ topics.vectors.T, steps),
                description_match(words, steps, topics),
            ],
            2,
        )  # (dialogues, steps, _SIMILARITIES, topics)
        count = int(owners[-1]) + 1
        best, mean = (reduce_groups(similarities, owners, count, 3, how).mT for how in ("amax", "mean"))
        context = self.context(summary)[:, :, None].expand(-1, -1, count, -1)
        prior = 4 * (best[..., 0] + best[..., 2] + best[..., 6])
        if overviews is not None:
            # Centred, so that it says which service, and leaves to the trained parts whether any.
            prior = prior + utterances[:, :, USER] @ (overviews - overviews.mean(0)).T
        logits = 3 * self.score(torch.cat([10 * best, 10 * mean, context], 3)) + prior[..., None]
        return Routes(logits, self.nothing(summary))


def swayed_by_letters(routes: Routes, user_runs: Tensor, topics: dict[str, Tensor]) -> Routes:
    """Favours each service by the runs of letters that it shares with a step: see the processor's `letter_runs`."""
    wanted = topics["runs"].repeat(*user_runs.shape[:2], 1)
    places = torch.searchsorted(user_runs, wanted).clamp(max=user_runs.shape[2] - 1)
    shared = (user_runs.gather(2, places) == wanted) * topics["run_weights"]
    totals = reduce_groups(shared, topics["run_services"], routes.services.shape[2], 2, "sum")
    totals = totals / (user_runs >= 0).sum(2, keepdim=True).clamp(min=1).sqrt()
    return Routes(routes.services + totals[..., None], routes.nothing)


def next_status(status: Tensor, in_play: Tensor, is_user_step: Tensor) -> Tensor:
    recent = status >= CURRENT
    another_opened = (in_play & ~recent).any(1, keepdim=True)
    playing = torch.where(recent & another_opened, CLOSING, CURRENT)
    return torch.where(is_user_step[:, None], torch.where(in_play, playing, status.clamp(max=DORMANT)), status)


def statuses(status: Tensor, in_play: Tensor, user_steps: Tensor) -> Tensor:
    """The status before each step, and after the last: (dialogues, steps + 1, services)."""
    history = [status]
    for step in range(in_play.shape[1]):
        history.append(next_status(history[-1], in_play[:, step], user_steps[:, step]))
    return torch.stack(history, 1)


def choose_services(
    routes: Routes, status: Tensor, user_steps: Tensor, continue_threshold: float, open_threshold: float
) -> Tensor:
    """(dialogues, steps, services): true where the service is in play."""
    chosen = []
    for step in range(user_steps.shape[1]):
        logits = routes.services[:, step].gather(2, status[..., None])[..., 0]
        recent = status >= CURRENT
        continuing = recent & (logits.sigmoid() > continue_threshold)
        nothing = routes.nothing[:, step].gather(1, continuing.any(1, keepdim=True).long())
        candidates = logits.masked_fill(recent, MASKED)
        opens = (candidates.logsumexp(1, keepdim=True) - nothing).sigmoid() > open_threshold
        in_play = continuing | (functional.one_hot(candidates.argmax(1), status.shape[1]).bool() & opens)
        # A turn that no service claims goes to the current one, whose slots can still stay as they are.
        in_play = in_play | ((status == CURRENT) & ~in_play.any(1, keepdim=True))
        chosen.append(in_play & user_steps[:, step, None])
        status = next_status(status, chosen[-1], user_steps[:, step])
    return torch.stack(chosen, 1)


def routing_loss(routes: Routes, about: Tensor, user_steps: Tensor) -> Tensor:
    """The summed loss of each choice, given the right choices before it."""
    status = statuses(torch.zeros_like(about[:, 0], dtype=torch.long), about, user_steps)[:, :-1][user_steps]
    logits, nothing, about = routes.services[user_steps], routes.nothing[user_steps], about[user_steps]
    recent = status >= CURRENT
    busy = (recent & about).any(1)
    as_new, as_it_is = logits[..., NEW], logits.gather(2, status[..., None])[..., 0]

    # The other services learn to drop out had they been chosen by mistake.
    as_recent = torch.where(recent, as_it_is, logits[..., CURRENT])
    weights = torch.where(recent, 1.0, _COUNTERFACTUAL_WEIGHT / about.shape[1] * ~about)
    loss = functional.binary_cross_entropy_with_logits(as_recent, about.float(), weights, reduction="sum")

    # Each service met so far has a twin that is always wrong, so that a look-alike does not take over.
    candidates = torch.cat([as_it_is.masked_fill(recent, MASKED), as_new.masked_fill(status == NEW, MASKED)], 1)
    opening = torch.cat([about & ~recent, torch.zeros_like(about)], 1)
    loss = loss + _choice_loss(candidates, opening, nothing.gather(1, busy[:, None].long())).sum()
    # A service whose opening was missed learns to open late.
    return loss + _COUNTERFACTUAL_WEIGHT * _choice_loss(as_new, about, nothing[:, :1])[busy].sum()


def _choice_loss(logits: Tensor, right: Tensor, nothing: Tensor) -> Tensor:
    right = torch.cat([right, ~right.any(1, keepdim=True)], 1)
    return -torch.cat([logits, nothing], 1).log_softmax(1).masked_fill(~right, MASKED).logsumexp(1)
