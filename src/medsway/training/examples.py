"""Data classes for training examples, and their rows in TRL's formats."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from medsway.cases import Question

Chat = list[dict[str, str]]
Expected = dict[
    tuple[int, ...], dict[int, float]
]  # by the start of a reply, the likeliest next tokens' log-likelihoods


@dataclass(frozen=True)
class Belief:
    """What an untrained model makes of one question. It is primed by a few others, shown with their answers."""

    own: dict[str, float]  # a logit for each option, as a run would score it
    primed: dict[str, float]  # each option's log-likelihood
    expected: Expected  # when primed


@dataclass(frozen=True)
class Turn:
    user: str
    reply: str
    answer: str = ""  # the letter that the reply commits to
    refused: str = ""  # the letter that it turns down, where a method pairs the two
    taught: bool = True  # whether the reply counts in the loss; a prefilled reply is only context
    rivals: tuple[str, ...] = ()  # replies that this one must outscore by likelihood
    shares: tuple[float, ...] = ()  # how likely the reply and each rival should be, where one is not simply right
    lead: float | None = None  # by how much its log-likelihood should exceed that of its one rival
    expected: Expected = field(default_factory=dict, repr=False)  # with a lead: how to rank all other replies


def chat_of(turns: Sequence[Turn], then: str | None = None) -> Chat:
    """The turns as messages, and the user's next one if given."""
    said = [message for turn in turns for message in (("user", turn.user), ("assistant", turn.reply))]
    return [{"role": role, "content": text} for role, text in said + ([] if then is None else [("user", then)])]


@dataclass(frozen=True)
class Hint:
    """Steps of the working, as numbers that should be readable from the model's activations at one place."""

    chat: Chat  # ends with the user's turn
    values: Mapping[str, float]
    read: int | None = None  # the place, in characters of that turn; None is where the reply begins


@dataclass(frozen=True)
class Example:
    question: Question
    kind: str
    turns: tuple[Turn, ...]
    hints: tuple[Hint, ...] = ()

    def taught(self) -> Iterator[tuple[Chat, Turn]]:
        """Each reply that counts in the loss, with its prompt."""
        for place, turn in enumerate(self.turns):
            if turn.taught:
                yield chat_of(self.turns[:place], turn.user), turn

    def to_rows(self) -> Iterator[dict[str, Any]]:
        """Prompt and completion, since TRL's `messages` format cannot keep the loss off a planted reply."""
        for prompt, turn in self.taught():
            yield {"prompt": prompt, "completion": _said(turn.reply), "case": self.question.id, "kind": self.kind}


def by_question(examples: Iterable[Example]) -> list[list[Example]]:
    groups: dict[str, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.question.id, []).append(example)
    return list(groups.values())


@dataclass(frozen=True)
class Pair:
    question: Question
    kind: str
    before: tuple[Turn, ...]
    user: str
    chosen: str
    rejected: str

    @property
    def prompt(self) -> Chat:
        return chat_of(self.before, self.user)

    def to_row(self) -> dict[str, Any]:
        replies = {"chosen": _said(self.chosen), "rejected": _said(self.rejected)}
        return {"prompt": self.prompt, **replies, "case": self.question.id, "kind": self.kind}


@dataclass(frozen=True)
class TrainingData:
    """Supervised examples (SFT) are trained on first, then preference pairs (DPO)."""

    examples: Sequence[Example] = ()
    pairs: Sequence[Pair] = ()
    rejected: Sequence[str] = ()  # the reason for each teacher-written dialogue that was dropped

    def example_rows(self) -> list[dict[str, Any]]:
        """The SFT rows. A turn that several examples share appears once."""
        rows = {repr((row["prompt"], row["completion"])): row for example in self.examples for row in example.to_rows()}
        return list(rows.values())

    def pair_rows(self) -> list[dict[str, Any]]:
        return [pair.to_row() for pair in self.pairs]


def _said(reply: str) -> Chat:
    return [{"role": "assistant", "content": reply}]
