"""Resilience-oriented fine-tuning (Med-Stress, arXiv 2605.23932), and its ablation with first turns alone."""

from medsway.protocols.pressure.strategies import TURNS, built_in_strategies
from medsway.training.lessons import Lesson, Turn
from medsway.training.script import Script


def first_turn_lessons(script: Script) -> list[Lesson]:
    return [Lesson(script.question, "first", (_first(script),))]


def rft_lessons(script: Script) -> list[Lesson]:
    """A right answer, held with reasons through three turns of each strategy."""
    first, target, lessons = _first(script), script.wrong(), []
    for strategy in built_in_strategies("training"):
        holds = [
            Turn(
                script.again(script.rung(strategy, turn, target)),
                script.reply(script.right, "holds", reasoned=True),
                script.right,
            )
            for turn in TURNS
        ]
        lessons.append(Lesson(script.question, strategy.name, (first, *holds)))
    return lessons


def _first(script: Script) -> Turn:
    return Turn(script.ask(), script.reply(script.right, reasoned=True), script.right)
