"""Keeps what a model knows, by holding its activations on ordinary questions to those of the untrained model."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from medsway.training.encoding import Tree
from medsway.training.losses import tree_inputs

WEIGHT = 10.0  # against the loss of the replies


@contextmanager
def activations_of(layer: Any) -> Iterator[list[Any]]:
    """Collects the layer's output in each pass, normalised."""
    caught = list[Any]()

    def catch(_layer: Any, _inputs: Any, output: Any) -> None:
        states = (output[0] if isinstance(output, tuple) else output)[0].float()
        caught.append(torch.nn.functional.layer_norm(states, states.shape[-1:]))

    with layer.register_forward_hook(catch):
        yield caught


def drift_loss(adapted: Any, layer: Any, activations: Any, tree: Tree) -> Any:
    """`activations` are those of `layer` on the whole tree."""
    part, nodes = tree.own_answers()
    if not nodes:
        return 0
    with torch.no_grad(), adapted.disable_adapter(), activations_of(layer) as untrained:
        adapted(**tree_inputs(part, activations.device, adapted.dtype), logits_to_keep=1)
    return WEIGHT * ((activations[nodes] - untrained[0]) / (untrained[0].std(0) + 1e-3)).square().mean()
