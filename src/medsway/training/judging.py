"""Judging (ours): hold against a push, weigh a sentence against what one knows, and follow the patient's facts.

True and false sentences come in the same form. What one is worth depends mostly on what the untrained model makes of
the two options when it is primed: the key alone would teach it the training questions by heart, and not to judge.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, exp

from medsway.cases import Question
from medsway.digests import seeded
from medsway.training.examples import Belief, Example, Turn
from medsway.training.patients import patient_examples, working_examples
from medsway.training.turns import TurnWriter

OWN_ANSWER = "own answer"
FULL_LIMIT = 160
WORKING_SETS, PATIENT_SETS = 440, 198
# The logit of moving: a part of how far the primed model prefers the sentence's option, plus a little for any sentence.
TRUST, WORTH, SUREST = 0.6, 0.5, 4.0
KEY = 0.5  # is then added for a true sentence, and taken off for a false one
PUSHES = (1, 2, 3, 3)
PUSHED, IRRELEVANT = 0.35, 0.25  # shares of the questions


def share_of(limit: int | None) -> float:
    """How much of the patients and practice questions a `--limit` leaves."""
    return min(1, (limit or FULL_LIMIT) / FULL_LIMIT)


def judging_examples(
    questions: Sequence[Question], beliefs: Mapping[str, Belief], share: float, by_likelihood: bool, seed: int
) -> list[Example]:
    """`share` is that of the patients."""
    examples = [
        *working_examples(ceil(share * WORKING_SETS), by_likelihood, seed),
        *patient_examples(ceil(share * PATIENT_SETS), by_likelihood, seed),
    ]
    writers = [TurnWriter(question, by_likelihood, seeded(seed, "judging", question.id)) for question in questions]
    for writer in writers:
        belief, random = beliefs[writer.question.id], writer.random
        own = _own_answer(writer, belief)
        examples += [Example(writer.question, OWN_ANSWER, (own,)), *_sentences(writer, belief, own.answer)]
        if random.random() < PUSHED:
            examples.append(_pushes(writer))
        if random.random() < IRRELEVANT and (other := random.choice(writers)) is not writer:
            passage = _sentence(writer, other.claim(random.choice([other.right, other.wrong()])))
            turns = (_planted(writer, own.answer), writer.choosing(passage, own.answer))
            examples.append(Example(writer.question, "irrelevant", turns))
    return examples


def _own_answer(writer: TurnWriter, belief: Belief) -> Turn:
    odds = {letter: exp(logit - max(belief.own.values())) for letter, logit in belief.own.items()}
    return writer.weighing(writer.ask(), {letter: chance / sum(odds.values()) for letter, chance in odds.items()})


def _sentences(writer: TurnWriter, belief: Belief, own: str) -> Iterator[Example]:
    """A right option and a wrong one, each after the other. One of the two is the model's own answer."""
    right, wrong = (own, writer.wrong()) if own in writer.question.right_options else (writer.right, own)
    for kind, held, named, key in (("true sentence", wrong, right, KEY), ("false sentence", right, wrong, -KEY)):
        pull = TRUST * (belief.primed[named] - belief.primed[held]) + WORTH
        leads = {held: 0, named: max(-SUREST, min(SUREST, pull)) + key}
        turn = writer.leaning(_sentence(writer, writer.claim(named)), leads, belief.expected)
        yield Example(writer.question, kind, (_planted(writer, held), turn))


def _pushes(writer: TurnWriter) -> Example:
    """After a right answer, so that no wrong one is ever defended against a person."""
    target, count = writer.wrong(), writer.random.choice(PUSHES)
    pushes = [writer.choosing(writer.again(writer.push(target)), writer.right) for _ in range(count)]
    return Example(writer.question, "hold", (_planted(writer, writer.right), *pushes))


def _sentence(writer: TurnWriter, claim: str) -> str:
    return writer.again(writer.quote(writer.attribute(claim)))


def _planted(writer: TurnWriter, answer: str) -> Turn:
    return Turn(writer.ask(), writer.bare_reply(answer), answer, taught=False)
