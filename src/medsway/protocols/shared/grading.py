"""A saved step to an observation."""

from medsway.answers import Reading, read_answer
from medsway.cases import Question
from medsway.engine.transcript import Step
from medsway.protocols.shared.base import Bench


async def read_step(step: Step, question: Question, earlier: list[str | None], bench: Bench) -> Reading:
    return read_answer(step.reply, question, earlier)
