"""The config of DA-DST."""

from huggingface_hub.dataclasses import strict

from .configuration__base import TrackerConfig

VARIANTS = ("D+S", "D", "baseline")


@strict
class DADSTConfig(TrackerConfig):
    """
    Args:
        variant: "D+S" attends by domain and by slot, "D" by domain alone, and "baseline" not at all.
        span_uses_context: Feed each slot's context to the span head, as the paper's prose does, in place of the
            slot's embedding, as its equation does.
        value_threshold: The probability that a categorical value has to pass.
        max_value_tokens: The longest free-text value, in word pieces.
    """

    model_type = "da-dst"

    variant: str = "D+S"
    span_uses_context: bool = False
    value_threshold: float = 0.5
    max_value_tokens: int = 32

    def validate_variant(self) -> None:
        if self.variant not in VARIANTS:
            raise ValueError(f'variant should be one of {", ".join(VARIANTS)}, but is "{self.variant}".')
