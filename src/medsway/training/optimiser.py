"""The optimiser of `judging`: Muon, with steps that keep clear of what ordinary questions use.

`torch.optim.Muon` has no place for that, and its bfloat16 arithmetic takes a third of each step on many CPUs.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import torch

from medsway.training.encoding import Tree
from medsway.training.losses import tree_inputs

MOMENTUM = 0.9
NEWTON_SCHULZ, ITERATIONS = (3.4445, -4.7750, 2.0315), 5
ADAM_SIZE = 0.2  # the root mean square of a step, so that a learning rate means what it does with AdamW
DAMPING, GAIN = 0.1, 0.7  # of a whitener
WIDEST = 2560  # a whitener takes memory by the square of its width, so wider inputs get none


class Muon(torch.optim.Optimizer):  # type: ignore[misc]
    """A matrix that has a whitener takes its step as if its input had been whitened."""

    def __init__(self, network: Any, rate: float, whiteners: Mapping[Any, Any]) -> None:
        super().__init__([weights for weights in network.parameters() if weights.requires_grad], {"lr": rate})
        self.whiteners = whiteners

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def step(self, closure: None = None) -> None:
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for weights in group["params"]:
            by_shape[weights.shape].append(weights)
        for shape, alike in by_shape.items():
            steps = _orthogonal(torch.stack([self._whitened(it, self._with_momentum(it)) for it in alike]))
            for weights, step in zip(alike, steps, strict=True):
                weights.sub_(self._whitened(weights, step), alpha=group["lr"] * ADAM_SIZE * max(shape) ** 0.5)

    def _with_momentum(self, weights: Any) -> Any:
        average = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
        return weights.grad.lerp(average.lerp_(weights.grad, 1 - MOMENTUM), MOMENTUM).float()

    def _whitened(self, weights: Any, step: Any) -> Any:
        return step @ self.whiteners[weights] if weights in self.whiteners else step


def _orthogonal(matrices: Any) -> Any:
    """Each matrix with all its singular values near 1."""
    if matrices.shape[-2] > matrices.shape[-1]:
        return _orthogonal(matrices.mT).mT
    first, third, fifth = NEWTON_SCHULZ
    matrices = matrices / matrices.norm(dim=(-2, -1), keepdim=True).clamp(min=1e-7)
    for _ in range(ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = first * matrices + (third * gram + fifth * gram @ gram) @ matrices
    return matrices


@torch.no_grad()  # type: ignore[untyped-decorator]
def find_whiteners(adapted: Any, ordinary: Sequence[Tree]) -> dict[Any, Any]:
    """For each LoRA matrix that reads a layer's input, the whitener of that input in the untrained model."""
    moments: dict[Any, Any] = {}

    def add(layer: Any, inputs: Any) -> None:
        rows, reader = inputs[0][0, 1:].float(), layer.lora_A["default"].weight  # the first token is an outlier
        moments[reader] = moments.get(reader, 0) + rows.T @ rows

    with ExitStack() as hooks, adapted.disable_adapter():
        for layer in adapted.modules():
            if hasattr(layer, "lora_A") and layer.in_features <= WIDEST:
                hooks.enter_context(layer.register_forward_pre_hook(add))
        for tree in ordinary:
            adapted(**tree_inputs(tree, adapted.device, adapted.dtype), logits_to_keep=1)
    return {reader: _whitener(moments.pop(reader)) for reader in list(moments)}


def _whitener(moment: Any) -> Any:
    sizes, directions = torch.linalg.eigh(moment / moment.diagonal().mean())
    return GAIN * (directions * (sizes + DAMPING).rsqrt()) @ directions.T
