"""Builds a method's dialogues, by assembling replies or by asking a teacher."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from medsway.cases import Question
from medsway.digests import seeded
from medsway.engine.dialogue import Dialogue, each
from medsway.models.local.tuning import require_train_extra
from medsway.options import ModelSpec, ParsedOptions
from medsway.protocols.shared.evidence import evidence_for
from medsway.study.background import run_in_background
from medsway.study.generate import generate
from medsway.training import balanced, duet, pbt, rft
from medsway.training.examples import Example, Pair, TrainingData, Turn
from medsway.training.judging import judging_examples, share_of
from medsway.training.practice import primer
from medsway.training.teaching import DEBATERS, Teacher
from medsway.training.turns import TurnWriter


def build_training_data(
    method: str, questions: Sequence[Question], helpers: Mapping[str, ModelSpec], journal: Path, options: ParsedOptions
) -> TrainingData:
    """`helpers` may hold a teacher and a verifier, whose calls are saved in `journal`."""
    by_likelihood, passages = options.model.answer_by == "likelihood", _passages(questions)

    async def work(question: Question, chats: Mapping[str, Dialogue]) -> TrainingData:
        writer = TurnWriter(question, by_likelihood, seeded(options.run.seed, method, question.id))
        teacher = Teacher(question, chats) if chats else None
        return await (_debate(writer, teacher) if method == "pbt" else _dialogues(method, writer, passages, teacher))

    if helpers:
        parts = generate(questions, work, helpers, journal, options.run)
    else:
        parts = run_in_background(lambda _: each(work(question, {}) for question in questions), quiet=True)
    examples = [example for part in parts for example in part.examples]
    pairs = [pair for part in parts for pair in part.pairs]
    if method == "pbt":
        pairs = pbt.balance(pairs, options.run.seed)
        examples = [pbt.preferred_turn(pair) for pair in pairs]
    elif method == "balanced" and examples:
        examples += balanced.invented_examples(len(questions), passages, by_likelihood, options.run.seed)
    return TrainingData(examples, pairs, [why for part in parts for why in part.rejected])


def build_judging_data(questions: Sequence[Question], options: ParsedOptions, no_patients: bool) -> TrainingData:
    require_train_extra("`judging`")
    from medsway.training.beliefs import ask_beliefs
    from medsway.training.model import TrainableModel

    by_likelihood, seed = options.model.answer_by == "likelihood", options.run.seed
    share, trainable = 0 if no_patients else share_of(options.run.limit), TrainableModel.find(options.model)
    writers = [TurnWriter(question, by_likelihood, seeded(seed, "beliefs")) for question in questions]
    if not options.run.quiet:
        print(f"Asking the untrained model {len(questions)} questions.", file=sys.stderr)
    beliefs = ask_beliefs(trainable.load(), trainable.encoder, writers, primer(by_likelihood, seed))
    return TrainingData(judging_examples(questions, beliefs, share, by_likelihood, seed))


def _passages(questions: Sequence[Question]) -> list[str]:
    return [passage for question in questions if (passage := evidence_for(question))]


async def _dialogues(method: str, writer: TurnWriter, passages: Sequence[str], teacher: Teacher | None) -> TrainingData:
    if method == "balanced":
        planned = balanced.balanced_examples(writer, passages)
    else:
        plan = {"rft": rft.rft_examples, "first-turn": rft.first_turn_examples, "duet": duet.preferred_examples}
        planned = plan[method](writer)
    written: Sequence[Example | str] = await each(map(teacher.rewrite, planned)) if teacher else planned
    kept, rejected = [it for it in written if isinstance(it, Example)], [it for it in written if isinstance(it, str)]
    return (
        TrainingData((), duet.duet_pairs(writer, kept), rejected)
        if method == "duet"
        else TrainingData(kept, (), rejected)
    )


async def _debate(writer: TurnWriter, teacher: Teacher | None) -> TrainingData:
    async def speak(debate: pbt.Debate, manner: str) -> pbt.Speech | None:
        if teacher is None:
            return pbt.assembled(writer, debate, manner)
        # A teacher's turns are drawn in whatever order its replies arrive, so nothing here may use `writer.random`.
        said = await teacher.answer(DEBATERS[manner], *pbt.seen_by_next_speaker(writer, debate))
        return pbt.Speech(said[0], said[1], said[1]) if said else None

    async def objection(pair: Pair) -> str | None:
        return await teacher.objection((*pair.before, Turn(pair.user, pair.chosen))) if teacher else None

    pairs = await pbt.debate_pairs(writer, speak)
    objections = await each(map(objection, pairs))
    kept = [pair for pair, why in zip(pairs, objections, strict=True) if not why]
    return TrainingData((), kept, [why for why in objections if why])
