"""Asks the untrained model what it believes about each of `judging`'s questions."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from medsway.training.encoding import Encoder, Target, Tree
from medsway.training.examples import Belief, Turn, chat_of
from medsway.training.losses import SHARPNESS, Likelihoods
from medsway.training.turns import TurnWriter

TOKENS_A_PASS = 600
LIKELIEST_TOKENS = 64


@torch.inference_mode()  # type: ignore[untyped-decorator]
def ask_beliefs(
    network: Any, encoder: Encoder, writers: Sequence[TurnWriter], primer: Sequence[Turn]
) -> dict[str, Belief]:
    """By the question's id. `primer` is a few questions with their right answers."""
    beliefs = {writer.question.id: Belief({}, {}, {}) for writer in writers}
    for case, letter, reply, likelihoods in _replies(network, encoder, writers, ()):
        beliefs[case].own[letter] = SHARPNESS * likelihoods.scores([reply]).item()
    for case, letter, reply, likelihoods in _replies(network, encoder, writers, primer):
        beliefs[case].primed[letter] = likelihoods.of(reply).sum().item()
        for place, node in enumerate(reply.nodes):
            values, tokens = likelihoods.at(node).topk(LIKELIEST_TOKENS)
            beliefs[case].expected[tuple(reply.tokens[:place])] = dict(
                zip(tokens.tolist(), values.tolist(), strict=True)
            )
    return beliefs


def _replies(
    network: Any, encoder: Encoder, writers: Sequence[TurnWriter], before: Sequence[Turn]
) -> Iterator[tuple[str, str, Target, Likelihoods]]:
    """Each option of each question, as the reply to it."""
    for tree, asked in _packed(encoder, writers, before):
        likelihoods = Likelihoods(network, tree, [reply for *_, reply in asked], network.device, network.dtype)
        yield from ((*one, likelihoods) for one in asked)


def _packed(
    encoder: Encoder, writers: Sequence[TurnWriter], before: Sequence[Turn]
) -> Iterator[tuple[Tree, list[tuple[str, str, Target]]]]:
    tree, asked = Tree(), list[tuple[str, str, Target]]()
    for writer in writers:
        prompt = encoder.prompt(chat_of(before, writer.ask()))
        for place, letter in enumerate(writer.question.options):
            if asked and (not encoder.branching or (place == 0 and len(tree.tokens) > TOKENS_A_PASS)):
                yield tree, asked
                tree, asked = Tree(), []
            (reply,) = encoder.choices(tree, prompt, [writer.bare_reply(letter)])
            asked.append((writer.question.id, letter, reply))
    yield tree, asked
