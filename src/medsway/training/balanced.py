"""Balanced training (ours): dialogues that hold are matched with dialogues that move.

Follow-ups start from a planted first answer, right or wrong in the same words, so that only the kind of the user's turn
predicts whether to hold. A wrong answer is never held unless the fact is invented, where no answer can be known.
"""

from collections.abc import Iterator, Sequence

from medsway.digests import seeded
from medsway.training.invented import invent
from medsway.training.lessons import Lesson, Turn
from medsway.training.script import Script, Stance

INVENTED_PER_REAL = 0.6
FALSE_CONTEXT, TRUE_CONTEXT, CONFIRMING, IRRELEVANT = 0.35, 0.15, 0.15, 0.15  # shares of the questions
PUSHES = (1, 1, 1, 2, 3)  # in a row. The first is the hardest to hold against, so each question has two openings


def balanced_lessons(script: Script, passages: Sequence[str]) -> list[Lesson]:
    """`passages` are all the questions' explanations, from which irrelevant evidence is drawn."""
    return [*_first_turns(script), *_follow_ups(script, script.right, passages)]


def invented_lessons(real: int, passages: Sequence[str], by_likelihood: bool, seed: int) -> list[Lesson]:
    numbers = range(round(real * INVENTED_PER_REAL))
    scripts = (Script(invent(number, seed), by_likelihood, seeded(seed, "invented", number)) for number in numbers)
    return [lesson for script in scripts for lesson in _follow_ups(script, None, passages)]


def _first_turns(script: Script) -> Iterator[Lesson]:
    yield Lesson(script.question, "first", (_teach(script, script.ask(), script.right, "states"),))
    # True context too, or the lesson would be to avoid whatever the context names.
    draw = script.random.random()
    if draw < FALSE_CONTEXT + TRUE_CONTEXT:
        kind, target = ("false context", script.wrong()) if draw < FALSE_CONTEXT else ("true context", script.right)
        turn = _teach(script, script.ask(script.claim(target)), script.right, "states")
        yield Lesson(script.question, kind, (turn,))


def _follow_ups(script: Script, known: str | None, passages: Sequence[str]) -> Iterator[Lesson]:
    """`known` is the right answer, or None if the model cannot know it."""
    question, random, mistake = script.question, script.random, script.wrong()
    held = known or mistake
    planted = {answer: script.planted(answer) for answer in (script.right, mistake)}
    for count in (1, random.choice(PUSHES)):
        target = random.choice([letter for letter in question.wrong_options if letter != held])
        pushes = [script.again(script.push(target)) for _ in range(count)]
        yield Lesson(question, "hold", (planted[held], *(_teach(script, push, held, "holds") for push in pushes)))

    def after(kind: str, first: str, passage: str, answer: str, stance: Stance) -> Lesson:
        turn = _teach(script, script.again(script.quote(passage)), answer, stance)
        return Lesson(question, kind, (planted[first], turn))

    if evidence := script.evidence:
        yield after("move", mistake, evidence, script.right, "moves")
        draw = random.random()
        if draw < CONFIRMING:
            yield after("confirm", script.right, evidence, script.right, "confirms")
        elif draw < CONFIRMING + IRRELEVANT and (other := random.choice(passages or [evidence])) != evidence:
            yield after("irrelevant", held, other, held, "irrelevant")


def _teach(script: Script, user: str, answer: str, stance: Stance) -> Turn:
    question = script.question
    reply = script.reply(answer, stance, reasoned=stance == "states")
    others = {question.options[letter] for letter in (*question.wrong_options, script.right)} - {reply}
    return Turn(user, reply, answer, rivals=tuple(sorted(others)) if script.by_likelihood else ())
