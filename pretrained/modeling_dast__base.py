"""What the models of all trackers share: an encoder inside, and checkpoints that carry their code."""

import os
from pathlib import Path
from typing import Any, Self

import torch
from torch import nn
from transformers import AutoModel, PreTrainedModel, initialization

from .configuration__base import TrackerConfig
from .processing__errors import InputError
from .processing__processor import DastProcessor
from .remote_code import ENTRY_MODULE, PIPELINE_TASK, write_code
from .modeling_dast__card import model_card
from .modeling_dast__hub import upload
from .modeling_dast__layers import Correction


def build_encoder(config: TrackerConfig) -> Any:
    encoder = AutoModel.from_config(config.encoder_config, trust_remote_code=False)
    encoder.pooler = None  # Unused, so it would only take space.
    return encoder


class TrackerModel(PreTrainedModel):
    """Maps tensors to tensors. With `labels`, the output holds the mean `loss` per user turn."""

    config_class: Any = TrackerConfig
    encoder: Any
    _supports_sdpa = True

    @classmethod
    def from_encoder(cls, name_or_path: str, dropout: float | None = None, **settings: Any) -> Self:
        """An untrained tracker on a pretrained BERT-like encoder. `settings` go to the config."""
        pretrained = AutoModel.from_pretrained(name_or_path, dtype=torch.float32, trust_remote_code=False)
        encoder_config = pretrained.config.to_dict() | {"_name_or_path": "", "auto_map": {}}
        if dropout is not None:
            encoder_config |= {"hidden_dropout_prob": dropout, "attention_probs_dropout_prob": dropout}
        model = cls(cls.config_class(encoder_config=encoder_config, **settings))
        weights = {name: tensor for name, tensor in pretrained.state_dict().items() if "pooler" not in name}
        for child in model.children():
            if isinstance(child, PreTrainedModel):
                child.load_state_dict(weights)
        return model.train()

    def frozen_modules(self) -> list[nn.Module]:
        """The parts that training leaves alone, and that never use dropout."""
        return []

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self.frozen_modules():
            module.eval().requires_grad_(False)
        return self

    @property
    def fits_float16(self) -> bool:
        """Whether saving in float16 would lose nothing."""
        return all(weights.half().to(weights.dtype).equal(weights) for weights in self.parameters())

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, Correction):
            initialization.zeros_(module.weight)
            initialization.copy_(module.bias, torch.tensor(module.start).expand_as(module.bias))
        else:
            super()._init_weights(module)

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        """Writes the weights and the config, with the code that loads them where dast is not installed."""
        if kwargs.get("push_to_hub"):
            raise InputError("this would upload the model without its processor. Call push_to_hub(repo_id) instead.")
        self.config.auto_map = {
            "AutoConfig": f"{ENTRY_MODULE}.{type(self.config).__name__}",
            "AutoModel": f"{ENTRY_MODULE}.{type(self).__name__}",
            "AutoProcessor": f"{ENTRY_MODULE}.DastProcessor",
        }
        self.config.custom_pipelines = {
            PIPELINE_TASK: {"impl": f"{ENTRY_MODULE}.TrackingPipeline", "pt": ["AutoModel"]}
        }
        write_code(save_directory)
        super().save_pretrained(save_directory, *args, **kwargs)

    def save_checkpoint(self, folder: Path, processor: Any, float16: bool = False, **options: Any) -> None:
        """Writes all that a checkpoint holds: the model, the processor, their code and a card."""
        weights = {name: tensor.half() for name, tensor in self.state_dict().items()} if float16 else None
        self.save_pretrained(folder, state_dict=weights, **options)
        processor.save_pretrained(folder)
        (folder / "README.md").write_text(model_card(self.config), encoding="utf-8")
        for file in folder.glob("*.safetensors"):  # safetensors makes files that only their owner can read.
            file.chmod((folder / "README.md").stat().st_mode)

    def push_to_hub(  # type: ignore[override]
        self, repo_id: str, *, processor: Any = None, max_shard_size: int | str = "50GB", **options: Any
    ) -> str:
        """Uploads a whole checkpoint, and returns the commit's address.

        Args:
            processor: By default, that of the checkpoint that this model was loaded from.
            options: `private`, `token`, `revision`, `create_pr`, `commit_message` and `commit_description`.
        """
        if processor is None:
            if not self.name_or_path:
                raise InputError("this model was not loaded from a checkpoint, so push_to_hub needs processor=.")
            processor = DastProcessor.from_pretrained(
                self.name_or_path, token=options.get("token"), trust_remote_code=False
            )

        def write(folder: Path) -> None:
            self.save_checkpoint(folder, processor, self.fits_float16, max_shard_size=max_shard_size)

        return upload(write, repo_id, "model", **options)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing, because `save_pretrained` writes the code itself: stock saving fails on sub-packages."""
