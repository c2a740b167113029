"""What the configs of all trackers share."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

CHECKPOINT_FORMAT = 2


class TrackerConfig(PreTrainedConfig):
    """Holds the encoder's config inside its own, so that a checkpoint loads with no network."""

    sub_configs_defaults: ClassVar = {"encoder_config": SubConfigSpec(AutoConfig, model_type="bert")}

    encoder_config: Any = None
    format_version: int = CHECKPOINT_FORMAT
    provenance: dict[str, Any] | None = None
    """The encoder, data, settings and scores that the model card reports."""

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > CHECKPOINT_FORMAT:
            raise ValueError(
                f"the checkpoint has format version {self.format_version}, but this release of dast reads "
                f"up to version {CHECKPOINT_FORMAT}. Upgrade dast."
            )
        super().__post_init__(**kwargs)

    def packer_settings(self) -> dict[str, Any]:
        """The processor's settings that have to agree with this config."""
        return {}
