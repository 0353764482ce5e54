"""Trains on hints through a linear reader of one layer's activations, which is dropped when training ends."""

from collections.abc import Sequence
from typing import Any

import torch

from medsway.training.encoding import Tree

READER = "hint_reader"
DEPTH = 0.73  # the layers above the reader's are left to turn the working into an answer
WEIGHT = 30.0  # against the loss of the replies
GAIN = 0.1  # the reader must learn more slowly than the adapter, or its own noise swamps the signal


def hint_names(trees: Sequence[Tree]) -> list[str]:
    return sorted({name for tree in trees for _, values in tree.hints for name in values})


def add_reader(network: Any, names: Sequence[str]) -> None:
    """As a part of the network, it is saved in checkpoints and shared between processes."""
    width = network.config.get_text_config().hidden_size
    reader = torch.nn.Linear(width, len(names) or 1, bias=False, device=network.device)
    torch.nn.init.zeros_(reader.weight)
    network.add_module(READER, reader)


def drop_reader(adapted: Any) -> None:
    delattr(adapted.get_base_model(), READER)
    adapted.peft_config["default"].modules_to_save = None


def layers_up_to_reader(depth: int) -> int:
    return max(1, round(DEPTH * depth))


def hint_loss(network: Any, states: Any, tree: Tree, names: Sequence[str]) -> Any:
    # A few features are far larger than the rest, and would otherwise be all that the reader learns from.
    states = (states - states.detach().mean(0)) / (states.detach().std(0) + 1e-3)
    readings = GAIN * getattr(network, READER)(states)
    wanted = [(node, names.index(name), value) for node, values in tree.hints for name, value in values.items()]
    if not wanted:
        return 0 * readings.sum()  # several processes need a gradient for every weight
    nodes, columns, values = map(list, zip(*wanted, strict=True))
    return WEIGHT * torch.nn.functional.mse_loss(readings[nodes, columns], readings.new_tensor(values))
