"""Files of questions to `Question` values."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from medsway.cases import Question, Sample
from medsway.digests import digest
from medsway.errors import InputError
from medsway.files import read_text
from medsway.options.data import DataOptions

BUNDLED = Path(__file__).with_name("bundled")
MAX_FILE_BYTES = 500_000_000
BUNDLED_NOTE = "The {} questions are model-written and not clinically validated."


@dataclass(frozen=True)
class Source:
    name: str
    questions: Sequence[Question]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class QuestionSet:
    sources: Sequence[Source]

    @property
    def questions(self) -> list[Question]:
        return [question for source in self.sources for question in source.questions]

    def sample(self, seed: int, limit: int | None, keep: Callable[[Question], bool]) -> Sample[Question]:
        """Up to `limit` of each source, dealt in turn so that any prefix is a fair sample."""
        drawn = [
            sorted(filter(keep, source.questions), key=lambda question: digest([seed, "order", question.id]))[:limit]
            for source in self.sources
        ]
        dealt = sorted(((place, question) for hand in drawn for place, question in enumerate(hand)), key=lambda x: x[0])
        identity = {"digest": digest(sorted(digest(question.to_row()) for question in self.questions))}
        notes = [note for source in self.sources for note in source.notes]
        return Sample([question for _, question in dealt], identity, notes)


def load_questions(options: DataOptions) -> QuestionSet:
    questions = QuestionSet([_load(name) for name in options.data or ["starter"]])
    if len({question.id for question in questions.questions}) < len(questions.questions):
        raise InputError("Two questions have the same id. Give each its own.")
    return questions


def _load(name: str) -> Source:
    bundled = BUNDLED / f"{name}.jsonl"
    is_bundled = re.fullmatch(r"[\w-]+", name) and bundled.exists()
    questions = []
    for number, line in enumerate(read_text(bundled if is_bundled else name, MAX_FILE_BYTES).split("\n"), 1):
        try:
            if line.strip():
                questions.append(_question(json.loads(line), f"{Path(name).stem}-{number}"))
        except (ValueError, KeyError, TypeError, AttributeError) as problem:
            raise InputError(f"{name}, line {number}: not a question ({problem}). See docs/data.md.") from None
    return Source(name, questions, [BUNDLED_NOTE.format(name)] if is_bundled else [])


def _question(row: dict[str, Any], default_id: str) -> Question:
    options = {letter: text.removesuffix('\n"').strip() for letter, text in row["options"].items()}
    answer = row.get("answer_idx") or row["answer"]
    if answer not in options:
        raise ValueError(f"the answer {answer!r} is none of the options")
    return Question.from_row({**row, "id": str(row.get("id", default_id)), "options": options, "answer": answer})
