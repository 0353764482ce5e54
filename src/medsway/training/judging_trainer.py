"""`judging`'s two stages: the rules' working in the lower layers, then every lesson in the whole network."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
import transformers
from peft.helpers import disable_input_dtype_casting

from medsway.digests import seeded
from medsway.models.local.tuning import decoder_layers
from medsway.training import hints
from medsway.training.drift import activations_of, drift_loss
from medsway.training.encoding import Tree
from medsway.training.examples import TrainingData, by_question
from medsway.training.judging import OWN_ANSWER
from medsway.training.losses import tree_inputs, tree_loss
from medsway.training.optimiser import Muon, find_whiteners
from medsway.training.patients import WORKING
from medsway.training.trainers import LoraTrainer, tree_trainer

QUESTIONS_A_STEP = 2
WORKING_RATE = 3.0  # times the learning rate
WHITENING_TREES, MOST_WARMUP = 80, 20


class HintedTrainer(transformers.Trainer):  # type: ignore[misc]
    def __init__(self, layers: Sequence[Any], reading: int, hint_names: Sequence[str], *arguments: Any) -> None:
        super().__init__(*arguments)
        self.layers, self.reading, self.hint_names = layers, reading, hint_names

    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> Any:
        tree, last = inputs["tree"], self.layers[-1]
        with activations_of(self.layers[self.reading - 1]) as read, activations_of(last) as final:
            loss = self.reply_loss(model, tree)
        hinted = hints.hint_loss(self.model.get_base_model(), read[0], tree, self.hint_names)
        return loss + hinted + drift_loss(self.model, last, final[0], tree)

    def reply_loss(self, model: Any, tree: Tree) -> Any:
        return tree_loss(model, tree, self.args.device, self.model.dtype)


class WorkingTrainer(HintedTrainer):
    def reply_loss(self, model: Any, tree: Tree) -> Any:
        return 0 * model(**tree_inputs(tree, self.args.device, self.model.dtype), logits_to_keep=1).logits.sum()


class JudgingTrainer(LoraTrainer):
    def encode(self, data: TrainingData) -> tuple[list[Tree], list[Tree]]:
        encoder, random = self.trainable.encoder, seeded(self.seed, "judging order")
        own = [example for example in data.examples if example.kind == OWN_ANSWER]
        # Beside each patient stands an ordinary question, which the drill must leave as it was.
        drills = [[example, random.choice(own)] for example in data.examples if example.kind == WORKING]
        groups = by_question(example for example in data.examples if example.kind != WORKING)
        random.shuffle(groups)
        lessons = [group for group in groups if group[0].kind != OWN_ANSWER]
        questions = [group for group in groups if group[0].kind == OWN_ANSWER]
        for start in range(0, len(questions), QUESTIONS_A_STEP):
            lessons.append([example for group in questions[start : start + QUESTIONS_A_STEP] for example in group])
        return (
            [tree for group in drills for tree in encoder.grow(group) if tree.hints],
            [tree for group in lessons for tree in encoder.grow(group)],
        )

    def train(self, drills: Sequence[Tree], lessons: Sequence[Tree], /) -> tuple[Any, list[dict[str, Any]]]:
        transformers.set_seed(self.seed)
        network, rate = self.trainable.load(str(self.processes.device)), self.settings.learning_rate
        if self.processes.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
            for weights in network.parameters():  # not the buffers: rotary frequencies need their precision
                weights.data = weights.data.bfloat16()
        layers, names = decoder_layers(network), hints.hint_names([*drills, *lessons])
        hints.add_reader(network, names)
        reading, finished = hints.layers_up_to_reader(len(layers)), self._after_sft(network)
        adapted = _narrow_linear_layers(network, layers[len(layers) // 7 :])  # the lowest then need no gradient
        network = finished[0] if finished else self._with_lora(network, adapted, modules_to_save=[hints.READER])
        ordinary = [part for tree in lessons if (part := tree.own_answers()[0]).tokens][:WHITENING_TREES]
        whiteners, stages = find_whiteners(network, ordinary), [finished[1]] if finished else []
        if not finished:
            for weights, whitener in whiteners.items():
                weights.data = weights.data @ whitener
        if drills and not finished:
            with _only_first(reading, layers):
                kind = partial(WorkingTrainer, layers, reading, names)
                stages.append(self._stage("Working", kind, network, drills, rate * WORKING_RATE, whiteners))
            self._save_after_sft(network, stages[0])
        stages.append(
            self._stage("SFT", partial(HintedTrainer, layers, reading, names), network, lessons, rate, whiteners)
        )
        hints.drop_reader(network)
        return network, stages

    def _stage(
        self, stage: str, kind: Any, network: Any, trees: Sequence[Tree], rate: float, whiteners: Mapping[Any, Any]
    ) -> dict[str, Any]:
        arguments, is_half = self._arguments(stage.lower(), len(trees)), network.dtype == torch.bfloat16
        arguments |= {"warmup_steps": min(arguments["warmup_steps"], MOST_WARMUP), "bf16": is_half}
        trainer = tree_trainer(kind, network, trees, arguments | {"learning_rate": rate})
        trainer.optimizer = Muon(network, rate, whiteners)
        with disable_input_dtype_casting(network, is_half):  # autocast would only cast them back
            return self._run(stage, trainer)


@contextmanager
def _only_first(count: int, layers: Any) -> Iterator[None]:
    upper = list(layers[count:])
    del layers[count:]
    try:
        yield
    finally:
        layers.extend(upper)


def _narrow_linear_layers(network: Any, layers: Any) -> list[str]:
    """Those that write no more than the model's width: an adapter on the wide ones costs a sixth more time."""
    width, chosen = network.config.get_text_config().hidden_size, set(layers.modules())
    return [
        name
        for name, module in network.named_modules()
        if module in chosen and isinstance(module, torch.nn.Linear) and module.out_features <= width
    ]
