"""The config of StreamDST."""

from huggingface_hub.dataclasses import strict

from .base import TrackerConfig


@strict
class StreamDSTConfig(TrackerConfig):
    """A step is a user turn with the system's words before it, or one chunk of a long turn.

    Args:
        window: How many steps, the current one included, can be attended to and copied from.
        max_value_tokens: The longest free-text value, in word pieces.
        span_candidates: How many starts of a value are decoded for each slot.
        continue_threshold: The probability above which a service stays in play.
        open_threshold: The probability above which one more service comes into play.
        weigh_claims: Whether slots compete for words, and recall what they took at earlier steps.
    """

    model_type = "stream-dst"

    window: int = 16
    max_value_tokens: int = 32
    span_candidates: int = 6
    continue_threshold: float = 0.3
    open_threshold: float = 0.3
    weigh_claims: bool = False

    def validate_sizes(self) -> None:
        for name in ("window", "max_value_tokens", "span_candidates"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1.")
