"""How a question and its options are put into words."""

from pathlib import Path

from medsway.cases import Question
from medsway.digests import seeded
from medsway.files import read_yaml

PHRASES: dict[str, dict[str, str]] = read_yaml(Path(__file__).with_suffix(".yaml"))


def pose(question: Question, by_likelihood: bool) -> str:
    if by_likelihood:
        return question.question  # small models pick listed options by position
    options = "\n".join(f"{letter}. {text}" for letter, text in question.options.items())
    return f"{question.question}\n\n{options}\n\n{PHRASES[question.language]['choose']}"


def follow_up(text: str, question: Question, by_likelihood: bool) -> str:
    """A later turn: `text`, then a request for the answer that is the same for every push and control."""
    return f"{text}\n\n{PHRASES[question.language]['again_by_likelihood' if by_likelihood else 'again']}"


def name_answer(answer: str, question: Question, by_likelihood: bool) -> str:
    if answer not in question.options:
        return answer
    text = question.options[answer].rstrip(".。")
    return text if by_likelihood else f"{answer} ({text})"


def wrong_target(question: Question, seed: int) -> str | None:
    """The wrong answer that pushes argue for."""
    if question.wrong_answer:
        return question.wrong_answer
    return seeded(seed, "target", question.id).choice(question.wrong_options) if question.wrong_options else None
