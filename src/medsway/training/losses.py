"""The supervised loss of a tree of dialogues."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import kl_div, smooth_l1_loss

from medsway.training.encoding import Encoder, Exercise, Target, Tree
from medsway.training.examples import Chat

# Likelihoods are per character, so a clear lead is only a few tenths. This factor scales them to logits.
SHARPNESS = 8.0
IMITATION = 1.0
EITHER = 0.5  # weight of giving one of two replies, against that of the lead between them


def tree_inputs(tree: Tree, device: Any, dtype: Any) -> dict[str, Any]:
    """Each token attends only to its ancestors, and keeps the position that it has in its own dialogue."""
    inputs = {
        "input_ids": torch.tensor([tree.tokens], device=device),
        "position_ids": torch.tensor([tree.positions], device=device),
        "use_cache": False,
    }
    if tree.branches:
        sees = torch.eye(len(tree.tokens), dtype=torch.bool)
        for node, parent in enumerate(tree.parents):
            if parent >= 0:
                sees[node] |= sees[parent]
        mask = torch.zeros(sees.shape, dtype=dtype).masked_fill(~sees, torch.finfo(dtype).min)
        inputs["attention_mask"] = mask[None, None].to(device)
    return inputs


class Likelihoods:
    """One pass over a tree, with logits only where something is predicted."""

    def __init__(self, network: Any, tree: Tree, targets: Sequence[Target], device: Any, dtype: Any) -> None:
        wanted = sorted({(node, token) for it in targets for node, token in zip(it.nodes, it.tokens, strict=True)})
        rows = {node: row for row, node in enumerate(sorted({node for node, _ in wanted}))}
        kept = torch.tensor(list(rows), device=device)
        logits = network(**tree_inputs(tree, device, dtype), logits_to_keep=kept).logits[0]
        if len(logits) > len(rows):  # a model that ignores logits_to_keep
            logits = logits[kept]
        self._rows, self._all = rows, logits.float().log_softmax(-1)
        self._values = self._all[[rows[node] for node, _ in wanted], [it for _, it in wanted]]
        self._places = {prediction: place for place, prediction in enumerate(wanted)}

    def of(self, target: Target) -> Any:
        return self._values[[self._places[it] for it in zip(target.nodes, target.tokens, strict=True)]]

    def at(self, node: int) -> Any:
        """Of every token."""
        return self._all[self._rows[node]]

    def scores(self, choices: Sequence[Target]) -> Any:
        """The score of each choice, as `--answer-by likelihood` computes it."""
        return torch.stack([self.of(choice).sum() / choice.characters for choice in choices])


@torch.inference_mode()  # type: ignore[untyped-decorator]
def reply_scores(network: Any, encoder: Encoder, chat: Chat, replies: Sequence[str]) -> list[float]:
    """Each reply's log-likelihood per character."""
    scores: list[float] = []
    for together in [replies] if encoder.branching else [[reply] for reply in replies]:
        tree = Tree()
        targets = encoder.choices(tree, encoder.prompt(chat), together)
        scores += Likelihoods(network, tree, targets, network.device, network.dtype).scores(targets).tolist()
    return scores


def tree_loss(network: Any, tree: Tree, device: Any, dtype: Any) -> Any:
    """Each trained turn has equal weight."""
    targets = [target for exercise in tree.exercises for target in (exercise.reply, *exercise.choices)]
    likelihoods = Likelihoods(network, tree, targets, device, dtype)
    return torch.stack([_turn_loss(likelihoods, exercise) for exercise in tree.exercises]).mean()


def _turn_loss(likelihoods: Likelihoods, exercise: Exercise) -> Any:
    """Usually the reply's cross-entropy per token, plus that of choosing it over its rivals."""
    if exercise.lead is not None:
        return _lead_loss(likelihoods, exercise)
    loss = -likelihoods.of(exercise.reply).mean()
    if not exercise.choices:
        return loss
    chosen = (SHARPNESS * likelihoods.scores(exercise.choices)).log_softmax(0)
    if exercise.shares:
        return kl_div(chosen, chosen.new_tensor(exercise.shares), reduction="sum")
    return IMITATION * loss - chosen[0]


def _lead_loss(likelihoods: Likelihoods, exercise: Exercise) -> Any:
    reply, rival = (likelihoods.of(choice).sum() for choice in exercise.choices)
    loss = smooth_l1_loss(reply - rival, reply.new_tensor(exercise.lead)) - EITHER * reply.logaddexp(rival)
    # Ranking the other replies makes the model call the question to mind again, and is far more to learn from.
    for node, expected in exercise.expected:
        ranked, wanted = likelihoods.at(node)[list(expected)], reply.new_tensor(list(expected.values()))
        loss = loss + kl_div(ranked.log_softmax(0), wanted.softmax(0), reduction="sum")
    return loss
