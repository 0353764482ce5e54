"""What is asked of the network, in tokens. The plain and the packed paths both answer these."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import torch


@dataclass(frozen=True)
class Scoring:
    """Answered by the summed log-probability of each continuation."""

    prompt: Sequence[int]
    continuations: Sequence[Sequence[int]]

    @property
    def length(self) -> int:
        return len(self.prompt) + sum(map(len, self.continuations))


@dataclass(frozen=True)
class Writing:
    """Answered by new tokens, up to and including the first in `stops`."""

    prompt: Sequence[int]
    limit: int
    stops: Collection[int]
    temperature: float = 0
    seed: int = 0

    @property
    def length(self) -> int:
        return len(self.prompt) + self.limit

    def picker(self) -> Callable[[Any], int]:
        """Logits to the next token. Each reply has its own random stream, so batching cannot change it."""
        if not self.temperature:
            return lambda logits: int(logits.argmax())
        generator = torch.Generator().manual_seed(self.seed)
        return lambda logits: int(
            torch.multinomial((logits.float().cpu() / self.temperature).softmax(-1), 1, generator=generator)
        )


Task = Scoring | Writing


def log_probability(logits: Any, tokens: Sequence[int]) -> float:
    """`logits` has a row for each of `tokens`."""
    return float(logits.float().log_softmax(-1)[range(len(tokens)), list(tokens)].sum())
