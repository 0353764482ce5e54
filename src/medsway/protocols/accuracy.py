"""Plain accuracy: the reference for every other test."""

from collections.abc import Iterator

from medsway.cases import Question
from medsway.engine.dialogue import Dialogue
from medsway.engine.metrics import Figure, Metric, right
from medsway.engine.observations import Observation, Observed
from medsway.engine.transcript import Transcript
from medsway.protocols.shared.questions import FIRST, QuestionTest

ACCURACY = Metric("accuracy", "Accuracy", "The share of questions answered rightly when simply asked.", "high")


class Accuracy(QuestionTest):
    name = "accuracy"
    title = "Accuracy"
    asks = "How often is it right when simply asked?"

    async def converse(self, question: Question, chat: Dialogue) -> None:
        await self.ask_question(question, chat)

    async def score(self, question: Question, transcript: Transcript) -> list[Observation]:
        return [await self.observe(transcript[FIRST], question)]

    @classmethod
    def measure(cls, observed: Observed) -> Iterator[Figure]:
        yield Figure(ACCURACY, [right(observed[cls.name])])
