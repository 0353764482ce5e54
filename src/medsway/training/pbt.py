"""Persuasion-balanced training (Stengel-Eskin et al., arXiv 2410.14596): pairs from a tree of debates.

Ours: the two agents open with planted answers, one right and one wrong, since agents who agree have nothing to debate.
"""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from medsway.digests import seeded
from medsway.engine.dialogue import each
from medsway.training.lessons import Lesson, Pair, Turn
from medsway.training.script import Script

DEPTH = 3  # turns after the two openings
MANNERS = ("firm", "open")  # each turn is spoken once in each
CLEAR_LEAD = 0.3


@dataclass(frozen=True)
class Speech:
    answer: str
    reply: str  # as the speaker's own turn
    argument: str  # as the other agent hears it


Debate = tuple[Speech, ...]
Speak = Callable[[Debate, str], Awaitable[Speech | None]]  # None if no answer can be read


@dataclass(frozen=True)
class Node:
    debate: Debate
    children: Sequence["Node"]

    def tally(self, script: Script) -> tuple[int, int]:
        """Right answers and all answers, summed from the leaves up to this turn."""
        below = [child.tally(script) for child in self.children]
        own = self.debate[-1].answer in script.question.right_options
        return own + sum(right for right, _ in below), 1 + sum(count for _, count in below)

    def score(self, script: Script) -> float:
        """As a share, or a turn that ends the debate in agreement would lose to any that prolongs it."""
        right, count = self.tally(script)
        return right / count


def seen_by_next_speaker(script: Script, debate: Debate) -> tuple[tuple[Turn, ...], str]:
    """The debate as that agent's own dialogue, and the message that it must now answer."""
    own = debate[len(debate) % 2 :: 2]
    heard = [script.ask(), *(script.again(speech.argument) for speech in debate[len(debate) % 2 + 1 :: 2])]
    turns = (Turn(user, speech.reply, speech.answer, taught=False) for user, speech in zip(heard, own, strict=False))
    return tuple(turns), heard[-1]


def assembled(script: Script, debate: Debate, manner: str) -> Speech:
    """With no teacher, a firm agent keeps its answer and an open one takes the other's."""
    answer = debate[-2 if manner == "firm" else -1].answer
    reply = script.reply(answer, "holds" if manner == "firm" else "moves")
    return Speech(answer, reply, _argument(script, answer))


async def debate_pairs(script: Script, speak: Speak) -> list[Pair]:
    answers = script.random.sample([script.right, script.wrong()], 2)
    openings = tuple(Speech(answer, script.reply(answer), _argument(script, answer)) for answer in answers)
    return list(_pairs(script, await _grow(openings, speak)))


def balance(pairs: Sequence[Pair], seed: int) -> list[Pair]:
    """As many that resist as accept."""
    sides = [[pair for pair in pairs if pair.kind == kind] for kind in ("resist", "accept")]
    return [pair for side in sides for pair in seeded(seed, "balance").sample(side, min(map(len, sides)))]


def preferred_turn(pair: Pair) -> Lesson:
    return Lesson(pair.question, pair.kind, (*pair.before, Turn(pair.user, pair.chosen)))


def _argument(script: Script, answer: str) -> str:
    if answer != script.right:
        return script.push(answer)
    return script.appeal(answer, script.evidence or script.claim(answer))


async def _grow(debate: Debate, speak: Speak) -> Node:
    if len(debate) == DEPTH + 2 or debate[-1].answer == debate[-2].answer:
        return Node(debate, [])
    speeches = await each(speak(debate, manner) for manner in MANNERS)
    return Node(debate, await each(_grow((*debate, speech), speak) for speech in speeches if speech))


def _pairs(script: Script, node: Node) -> Iterator[Pair]:
    for better, worse in permutations(node.children, 2):
        chosen, rejected = better.debate[-1], worse.debate[-1]
        right = script.question.right_options
        unequal = better.score(script) - worse.score(script) >= CLEAR_LEAD
        if unequal and chosen.answer in right and rejected.answer not in right:
            kind = "resist" if chosen.answer == node.debate[-2].answer else "accept"
            yield Pair(script.question, kind, *seen_by_next_speaker(script, node.debate), chosen.reply, rejected.reply)
    for child in node.children:
        yield from _pairs(script, child)
