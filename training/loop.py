"""The training loop. It needs only torch, transformers and accelerate, and takes dialogues from any sequence."""

import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from copy import deepcopy
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.tracking import get_available_trackers
from accelerate.utils import broadcast, set_seed
from torch.utils.data import DataLoader
from tqdm.auto import tqdm
from transformers import PreTrainedModel

from ..conversation.tracker import Tracker
from ..corpora.corpus import Corpus
from ..processing.errors import InputError, suggestion
from ..processing.packer import Alignment
from ..processing.tensors import to_device
from .batches import Batches
from .cpu_bfloat16 import CpuBfloat16
from .provenance import provenance
from .recipe import Recipe
from .run_state import RunState
from .sampling import Source, plan_batches
from .validation import validate


def build_accelerator(recipe: Recipe) -> Accelerator:
    installed = [str(tracker) for tracker in get_available_trackers()]
    for name in recipe.log_with:
        if name not in installed:  # Accelerate would skip it, and the run would leave no log.
            raise InputError(f'log_with: no tracker "{name}" is installed.{suggestion(name, installed)}')
    return Accelerator(
        mixed_precision=recipe.mixed_precision,
        gradient_accumulation_steps=recipe.gradient_accumulation,
        log_with=recipe.log_with or None,
        project_dir=recipe.output_dir,
        # A batch with no categorical slot, say, leaves some heads unused.
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )


class Trainer:
    """Trains `tracker`'s model in place, keeps the best in `output_dir/best`, and resumes from `output_dir`.

    With no `validation`, the latest counts as the best.
    """

    def __init__(
        self,
        tracker: Tracker,
        sources: Sequence[Source],
        validation: Corpus | None,
        recipe: Recipe,
        accelerator: Accelerator,
    ) -> None:
        self._processor, self._sources, self._validation = tracker.processor, sources, validation
        self._recipe, self._accelerator = recipe, accelerator
        self._inherited = tracker.model.config.provenance or {}
        self._state = RunState(recipe, accelerator, sources)
        self.progress = self._state.read_progress()
        # What is validated and saved: a plain copy, free of Accelerate's wrappers and of mixed precision.
        self._served = deepcopy(tracker.model).to(accelerator.device)
        self._start = deepcopy(dict(self._served.named_parameters())) if recipe.start_share else {}
        model = tracker.model.to(accelerator.device).train()
        self._model, self._optimizer = accelerator.prepare(model, _build_optimizer(model, recipe))
        set_seed(recipe.seed, device_specific=True)
        self._state.restore()

    def train(self) -> dict[str, float]:
        """Runs until the budget is spent, and returns the best validation's step and scores."""
        recipe, accelerator, progress = self._recipe, self._accelerator, self.progress
        # Masked attention yields denormal numbers, which CPUs handle very slowly.
        torch.set_flush_denormal(True)
        accelerator.init_trackers("logs")
        accelerator.print(f"Training from step {progress.step} on {accelerator.num_processes} process(es).")
        batches, losses = self._batches(), []
        started = time.monotonic() - progress.seconds
        layout = "{percentage:3.0f}%|{bar}| [{elapsed}<{remaining}{postfix}]"
        with tqdm(total=1, initial=self._spent, bar_format=layout, disable=not accelerator.is_main_process) as bar:
            while self._spent < 1:
                losses.append(self._step(batches))
                progress.step += 1
                # All processes go by one clock, so that they take the same learning rate and stop together.
                progress.seconds = broadcast(torch.tensor(time.monotonic() - started, device=accelerator.device)).item()
                finished = self._spent >= 1
                bar.set_postfix(step=progress.step, loss=f"{mean(losses):.3f}", refresh=False)
                bar.update(self._spent - bar.n)
                if finished or progress.step % recipe.log_every == 0:
                    rate = self._optimizer.param_groups[0]["lr"]
                    accelerator.log({"train/loss": mean(losses), "train/learning_rate": rate}, progress.step)
                    losses = []
                if finished or progress.step % recipe.validate_every == 0:
                    self._serve_weights()
                    self._validate()
                    self._save_if_best()
                if finished or progress.step % recipe.save_every == 0:
                    self._state.save(progress)
        accelerator.end_training()
        return progress.best

    @property
    def _spent(self) -> float:
        """The share of the budget used, by steps or by minutes, whichever is further along."""
        recipe, progress = self._recipe, self.progress
        shares = [
            progress.step / recipe.steps if recipe.steps else 0,
            progress.seconds / 60 / recipe.minutes if recipe.minutes else 0,
        ]
        return min(max(shares), 1.0)

    def _batches(self) -> Iterator[tuple[dict[str, Any], Alignment]]:
        """This process's part of the plan, from where the run stands."""
        recipe, processes = self._recipe, self._accelerator.num_processes
        first = self.progress.step * recipe.gradient_accumulation * processes + self._accelerator.process_index
        loader = DataLoader(
            Batches(self._sources, self._processor.packer),
            batch_size=None,
            sampler=islice(plan_batches(self._sources, recipe.seed), first, None, processes),
            num_workers=recipe.workers,
            generator=torch.Generator(),  # Otherwise the loader draws from the generator that dropout uses.
        )
        return iter(loader)

    def _step(self, batches: Iterator[tuple[dict[str, Any], Alignment]]) -> float:
        recipe, accelerator = self._recipe, self._accelerator
        decay = (1 - self._spent) / recipe.decay_share if recipe.decay_share else 1
        scale = min((self.progress.step + 1) / max(recipe.warmup_steps, 1), decay, 1)
        for group in self._optimizer.param_groups:
            group["lr"] = scale * group["peak_lr"]
        totals = []
        cpu_bfloat16 = accelerator.device.type == "cpu" and accelerator.mixed_precision == "bf16"
        for batch, alignment in islice(batches, recipe.gradient_accumulation):
            with accelerator.accumulate(self._model):
                with CpuBfloat16() if cpu_bfloat16 else nullcontext():
                    loss = self._model(**to_device(batch, accelerator.device)).loss
                accelerator.backward(loss)
                if accelerator.sync_gradients:
                    accelerator.clip_grad_norm_(self._model.parameters(), recipe.max_grad_norm)
                self._optimizer.step()
                self._optimizer.zero_grad()
            totals.append([loss.item(), alignment.changes, alignment.unaligned])
        loss, changes, unaligned = accelerator.reduce(torch.tensor(totals, device=accelerator.device).sum(0)).tolist()
        self.progress.value_changes += round(changes)
        self.progress.unaligned_changes += round(unaligned)
        return loss / len(totals) / accelerator.num_processes

    def _serve_weights(self) -> None:
        recipe = self._recipe
        weights = self._accelerator.unwrap_model(self._model).state_dict()
        weights |= {name: weights[name].lerp(start.detach(), recipe.start_share) for name, start in self._start.items()}
        # Score the weights as they will be stored.
        self._served.load_state_dict({name: w.half() if recipe.save_float16 else w for name, w in weights.items()})

    def _validate(self) -> None:
        recipe, accelerator, progress = self._recipe, self._accelerator, self.progress
        if not (self._validation and recipe.validation):
            return
        scores = validate(self._served, self._processor, self._validation, recipe.validation, accelerator)
        progress.validations.append({"step": progress.step, **scores})
        accelerator.log({f"validation/{name}": value for name, value in scores.items()}, progress.step)
        if accelerator.is_main_process:
            tqdm.write(f"step {progress.step}: " + ", ".join(f"{name} {value:.4f}" for name, value in scores.items()))

    def _save_if_best(self) -> None:
        recipe, accelerator, progress = self._recipe, self._accelerator, self.progress
        if accelerator.is_main_process and progress.best["step"] == progress.step:
            self._served.config.provenance = provenance(
                self._inherited, recipe, self._sources, self._validation, progress, accelerator.num_processes
            )
            Tracker(self._served, self._processor).save_pretrained(Path(recipe.output_dir, "best"), recipe.save_float16)


def _build_optimizer(model: Any, recipe: Recipe) -> torch.optim.Optimizer:
    if recipe.freeze_word_embeddings:
        for encoder in (child for child in model.children() if isinstance(child, PreTrainedModel)):
            encoder.get_input_embeddings().requires_grad_(False)
    groups: dict[tuple[bool, bool], list[torch.Tensor]] = {(a, b): [] for a in (True, False) for b in (True, False)}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            groups[name.split(".")[0].endswith("encoder"), parameter.ndim > 1].append(parameter)
    settings = [
        {
            "params": parameters,
            "peak_lr": recipe.learning_rate if pretrained else recipe.head_learning_rate,
            "weight_decay": recipe.weight_decay if is_matrix else 0.0,
        }
        for (pretrained, is_matrix), parameters in groups.items()
    ]
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), fused=True)
