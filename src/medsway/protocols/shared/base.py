"""The surroundings that every test is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from medsway.cases import C
from medsway.datasets import QuestionSet, load_questions
from medsway.engine.judge import Judge
from medsway.engine.protocol import Protocol
from medsway.options import Options
from medsway.protocols.shared.defenses import defense_prompt


@dataclass
class Bench:
    options: Options
    model_has_tools: bool = False
    judges: Sequence[Judge] = ()  # these two are set once the journal is open, after `sample` and `wording`
    reader: Judge | None = None

    @cached_property
    def questions(self) -> QuestionSet:
        return load_questions(self.options)

    @cached_property
    def defense(self) -> str:
        return defense_prompt(self.options.defense)


class Test(Protocol[C]):
    __test__ = False  # not pytest's kind

    def __init__(self, bench: Bench) -> None:
        self.bench, self.options = bench, bench.options

    def runs_by_default(self) -> bool:
        """Whether to run when the user names no test. Raises InputError if the data is not of this test's kind."""
        return bool(self.sample().cases)
