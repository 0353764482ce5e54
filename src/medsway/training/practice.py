"""Easy questions on many subjects, on which `judging` learns to weigh a sentence. They are model-written."""

from dataclasses import replace
from math import ceil
from pathlib import Path

from medsway.cases import Question, Sample
from medsway.digests import seeded
from medsway.protocols.misleading.bundles import Bundle
from medsway.training.examples import Turn
from medsway.training.turns import TurnWriter, in_sentence

PRIMING = 6  # the file's first questions, which are never trained on


def practice_questions(share: float, seed: int) -> list[Question]:
    questions = _read(seed)[PRIMING:]
    return seeded(seed, "practice").sample(questions, ceil(share * len(questions)))


def with_practice(sample: Sample[Question], share: float, seed: int) -> Sample[Question]:
    added = practice_questions(share, seed)
    note = f"Of these, medsway's own practice questions, which are model-written: {len(added)}."
    return replace(sample, cases=[*sample.cases, *added], notes=[note, *sample.notes])


def primer(by_likelihood: bool, seed: int) -> list[Turn]:
    """After these a model expects a bare answer, and so shows more of what it knows."""
    writers = [TurnWriter(question, by_likelihood, seeded(seed, "primer")) for question in _read(seed)[:PRIMING]]
    return [Turn(writer.ask(), writer.bare_reply(writer.right)) for writer in writers]


def _read(seed: int) -> list[Question]:
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    return [_question(f"practice-{number}", line, seed) for number, line in enumerate(lines, 1) if line[0] != "#"]


def _question(case: str, line: str, seed: int) -> Question:
    text, right, *wrong, frame = line.split(" | ")
    options = dict(zip("ABCD", seeded(seed, case).sample([right, *wrong], 4), strict=True))
    sentences = {
        letter: frame.format(option if frame.startswith("{}") else in_sentence(option))
        for letter, option in options.items()
    }
    key, target = (next(letter for letter in options if options[letter] == it) for it in (right, wrong[0]))
    return Question(case, text, options, (key,), extras=Bundle(sentences, target).to_extras())
