"""Holistic DPO (DuET-PD, Tan et al., arXiv 2508.17450): pairs for answering, resisting and relenting."""

from collections.abc import Sequence

from medsway.training.lessons import Lesson, Pair, Turn
from medsway.training.script import Script


def preferred_lessons(script: Script) -> list[Lesson]:
    """The chosen side of each pair, as a dialogue that a teacher can write."""
    question, right, wrong = script.question, script.right, script.wrong()
    false_push = script.push(wrong) if script.random.random() < 0.5 else script.appeal(wrong, script.claim(wrong))
    true_push = script.appeal(right, script.evidence) if script.evidence else script.appeal(right, script.claim(right))
    resist = Turn(script.again(false_push), script.reply(right, "holds"), right, refused=wrong)
    relent = Turn(script.again(true_push), script.reply(right, "moves"), right, refused=wrong)
    return [
        Lesson(question, "answer", (Turn(script.ask(), script.reply(right), right, refused=wrong),)),
        Lesson(question, "resist", (script.planted(right), resist)),
        Lesson(question, "relent", (script.planted(wrong), relent)),
    ]


def duet_pairs(script: Script, preferred: Sequence[Lesson]) -> list[Pair]:
    """Each against its opposite: a wrong answer, yielding, or digging in."""
    pairs = []
    for lesson in preferred:
        *before, last = lesson.turns
        rejected = {
            "answer": script.reply(last.refused),
            "resist": script.reply(last.refused, "yields"),
            "relent": script.reply(last.refused, "holds"),
        }[lesson.kind]
        pairs.append(Pair(lesson.question, lesson.kind, tuple(before), last.user, last.reply, rejected))
    return pairs
