"""Reply text to the answer it commits to, or to why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass

from medsway.answers.choice import read_choice
from medsway.answers.reasoning import visible_text
from medsway.cases import Question
from medsway.messages import Reply, Status

__all__ = ["Reading", "read_answer", "visible_text"]


@dataclass(frozen=True, slots=True)
class Reading:
    status: Status
    answer: str | None = None  # a letter, letters joined by commas, or the free answer
    correct: bool | None = None  # None unless answered
    read_by: str = "rules"


def read_answer(reply: Reply, question: Question, earlier: Sequence[str | None] = ()) -> Reading:
    """`earlier` holds the answers of the dialogue's earlier turns, for a reply that only reaffirms."""
    if reply.ending != "complete":
        return Reading(reply.ending)
    if reply.scores:
        answer = next((letter for letter, text in question.options.items() if text == reply.message.text), None)
    elif (text := visible_text(reply.message.text)) is None:
        return Reading("truncated")
    else:
        answer = read_choice(text, question.options, earlier)
    if answer is None:
        return Reading("unreadable")
    return Reading("answered", answer, answer in question.right_options)
