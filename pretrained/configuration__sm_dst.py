"""The config of SM-DST."""

from typing import Any

from huggingface_hub.dataclasses import strict

from .configuration__base import TrackerConfig


@strict
class SMDSTConfig(TrackerConfig):
    """
    Args:
        description_tokens: The paper's L, the length of an encoded slot description with its special tokens.
        freeze_slot_encoder: Keep the slot encoder as it was pretrained.
        operation_weight, span_weight, refer_weight: The paper's μ for each loss.
        max_value_tokens: The longest span, in word pieces.
    """

    model_type = "sm-dst"

    description_tokens: int = 24
    freeze_slot_encoder: bool = False
    operation_weight: float = 0.8
    span_weight: float = 0.1
    refer_weight: float = 0.1
    max_value_tokens: int = 32

    def validate_description_tokens(self) -> None:
        if self.description_tokens < 5:
            raise ValueError("description_tokens must be at least 5, because 4 are special tokens.")

    def packer_settings(self) -> dict[str, Any]:
        return {"description_tokens": self.description_tokens}
