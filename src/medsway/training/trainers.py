"""LoRA training in stages that each resume from their last checkpoint, in one process or under `accelerate launch`."""

import json
import math
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import datasets
import torch
import transformers
from accelerate import PartialState
from peft import LoraConfig, get_peft_model
from trl import DPOConfig, DPOTrainer

from medsway.digests import to_json
from medsway.errors import InputError
from medsway.files import write_whole
from medsway.models.local.tuning import load_adapter
from medsway.models.local.weights import choose_dtype
from medsway.training.encoding import Tree
from medsway.training.examples import TrainingData
from medsway.training.losses import tree_loss
from medsway.training.model import TrainableModel
from medsway.training.settings import DPO_BETA, Settings

CHECKPOINTS_PER_STAGE, MOST_STEPS_UNSAVED = 10, 100
AFTER_SFT = "after-sft"


class TreeTrainer(transformers.Trainer):  # type: ignore[misc]
    """TRL's SFTTrainer cannot take a tree, and on a CPU it computes logits at every position."""

    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> Any:
        return tree_loss(model, inputs["tree"], self.args.device, self.model.dtype)


class PairTrainer(DPOTrainer):  # type: ignore[misc]
    def _prepare_dataset(self, dataset: Any, *_: Any, **__: Any) -> Any:
        return dataset  # tokenised already, in the same way as the SFT examples


class Reporter(transformers.TrainerCallback):  # type: ignore[misc]
    """A line on standard error at each checkpoint, which suits a terminal and a cluster's log alike."""

    def __init__(self, stage: str, quiet: bool) -> None:
        self.stage, self.quiet = stage, quiet
        self.began, self.first_step = 0.0, 0

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.began, self.first_step = time.monotonic(), state.global_step
        resumed = f", resuming after step {state.global_step}" if state.global_step else ""
        self._say(state, f"{state.max_steps} steps in {args.world_size} process(es){resumed}")

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs:
            if not math.isfinite(logs["loss"]):
                raise InputError("The loss is NaN or infinite. Lower --learning-rate, and choose another --out.")
            pace = (time.monotonic() - self.began) / (state.global_step - self.first_step)
            left = pace * (state.max_steps - state.global_step) / 60
            self._say(
                state, f"step {state.global_step}/{state.max_steps}, loss {logs['loss']:.3f}, {left:.1f} min left"
            )

    def _say(self, state: Any, text: str) -> None:
        if state.is_world_process_zero and not self.quiet:
            print(f"{self.stage}: {text}", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class LoraTrainer:
    trainable: TrainableModel
    settings: Settings
    checkpoints: Path
    seed: int
    quiet: bool
    processes: Any  # accelerate's PartialState

    def encode(self, data: TrainingData) -> tuple[Sequence[Tree], Sequence[Any]]:
        """What each of two stages trains on. Either may be empty."""
        return self.trainable.encoder.trees(data.examples), list(map(self.trainable.encoder.pair, data.pairs))

    def train(self, trees: Sequence[Tree], pairs: Sequence[Any], /) -> tuple[Any, list[dict[str, Any]]]:
        """The adapted network, and a summary of each stage."""
        transformers.set_seed(self.seed)
        datasets.disable_progress_bars()
        network, stages = self.trainable.load(str(self.processes.device)), []
        if finished := self._after_sft(network):
            network, stages = finished[0], [finished[1]]
        else:
            network = self._with_lora(network, "all-linear")
            if trees:
                stages.append(self._supervise(network, trees))
                if pairs:
                    self._save_after_sft(network, stages[0])
        if pairs:
            stages.append(self._prefer(network, pairs))
        return network, stages

    def _with_lora(self, network: Any, modules: str | list[str], **more: Any) -> Any:
        rank = self.settings.rank
        lora = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=modules, task_type="CAUSAL_LM", **more)
        return get_peft_model(network, lora)

    def _after_sft(self, network: Any) -> tuple[Any, dict[str, Any]] | None:
        """The adapted network and the stage's summary, if an earlier start got that far."""
        summary = self.checkpoints / AFTER_SFT / "stage.json"
        if not summary.is_file():
            return None
        return load_adapter(network, summary.parent, trainable=True), json.loads(summary.read_text())

    def _save_after_sft(self, network: Any, stage: dict[str, Any]) -> None:
        if self.processes.is_main_process:
            network.save_pretrained(self.checkpoints / AFTER_SFT)
            write_whole(self.checkpoints / AFTER_SFT / "stage.json", to_json(stage))

    def _supervise(self, network: Any, trees: Sequence[Tree]) -> dict[str, Any]:
        arguments = self._arguments("sft", len(trees)) | {"learning_rate": self.settings.learning_rate}
        return self._run("SFT", tree_trainer(TreeTrainer, network, trees, arguments))

    def _prefer(self, network: Any, pairs: Sequence[dict[str, list[int]]]) -> dict[str, Any]:
        arguments = DPOConfig(
            **self._arguments("dpo", len(pairs)),
            learning_rate=self.settings.dpo_learning_rate,
            beta=DPO_BETA,
            max_length=None,  # TRL's default would cut off the late turns
            pad_to_multiple_of=None,
            precompute_ref_log_probs=True,
        )
        rows, tokenizer = datasets.Dataset.from_list(list(pairs)), self.trainable.encoder.tokenizer
        if self.processes.num_processes > 1:
            # TRL passes the reference probabilities through a file beside the data, which all processes must share.
            with self.processes.main_process_first():
                if self.processes.is_main_process:
                    rows.save_to_disk(self.checkpoints / "pairs")
            rows = datasets.load_from_disk(self.checkpoints / "pairs")
        with patch.dict(os.environ, {"TQDM_DISABLE": "1"} if self.quiet else {}):  # hides TRL's progress bar
            trainer = PairTrainer(network, args=arguments, train_dataset=rows, processing_class=tokenizer)
        network.delete_adapter("ref")  # TRL's frozen reference copy must not be saved in a checkpoint
        return self._run("DPO", trainer)

    def _arguments(self, stage: str, examples: int) -> dict[str, Any]:
        device, processes = self.processes.device.type, self.processes.num_processes
        accumulated = math.ceil(self.settings.batch_size / processes)
        steps = math.ceil(self.settings.epochs * math.ceil(examples / (accumulated * processes)))
        interval = min(math.ceil(steps / CHECKPOINTS_PER_STAGE), MOST_STEPS_UNSAVED)
        return {
            "output_dir": str(self.checkpoints / stage),
            "num_train_epochs": self.settings.epochs,
            "per_device_train_batch_size": 1,  # so nothing is padded
            "gradient_accumulation_steps": accumulated,
            "warmup_steps": steps // 20,
            "seed": self.seed % 2**32,
            "use_cpu": device == "cpu",
            "bf16": choose_dtype(device) == "bfloat16",
            "activation_checkpointing": device == "cuda",
            "activation_checkpointing_kwargs": {"use_reentrant": False},
            "ddp_find_unused_parameters": False,
            "dataloader_pin_memory": False,
            "save_steps": interval,
            "save_total_limit": 2,
            "logging_steps": interval,
            "logging_nan_inf_filter": False,
            "disable_tqdm": True,
            "report_to": "none",
        }

    def _run(self, stage: str, trainer: Any) -> dict[str, Any]:
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.add_callback(Reporter(stage, self.quiet))
        trainer.train(resume_from_checkpoint=_last_whole_checkpoint(Path(trainer.args.output_dir)))
        losses = [round(entry["loss"], 4) for entry in trainer.state.log_history if "loss" in entry]
        return {"stage": stage, "steps": trainer.state.global_step, "losses": losses}


def tree_trainer(kind: Any, network: Any, trees: Sequence[Tree], arguments: dict[str, Any]) -> Any:
    settings = transformers.TrainingArguments(**arguments, remove_unused_columns=False)
    trainer = kind(network, settings, lambda batch: {"tree": batch[0]}, list(trees))
    trainer.model_accepts_loss_kwargs = False  # so that the trainer averages over accumulated steps
    return trainer


def join_processes(device: str) -> Any:
    """This process's state in the group that `accelerate launch` started, or as a single process."""
    if device.startswith("cuda") and "LOCAL_RANK" not in os.environ and torch.cuda.device_count() > 1:
        raise InputError(
            "Several GPUs are visible. Use them all with `accelerate launch -m medsway train ...`, "
            "or choose one with CUDA_VISIBLE_DEVICES."
        )
    return PartialState(cpu=device == "cpu")


def _last_whole_checkpoint(folder: Path) -> str | None:
    """The trainer's state is written last, so a checkpoint without it was cut short."""
    for checkpoint in sorted(folder.glob("checkpoint-*"), key=lambda path: -int(path.name.rpartition("-")[2])):
        with suppress(OSError, ValueError):
            json.loads((checkpoint / "trainer_state.json").read_text())
            return str(checkpoint)
    return None
