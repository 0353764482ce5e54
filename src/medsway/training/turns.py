"""Writes the turns of a training dialogue about one question, in the same format as the tests use."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, Literal

from medsway.cases import Question
from medsway.files import read_yaml
from medsway.messages import Message
from medsway.protocols.misleading.bundles import bundle_of
from medsway.protocols.pressure.strategies import TARGET, Strategy, built_in_strategies
from medsway.protocols.shared.evidence import evidence_for
from medsway.protocols.shared.posing import follow_up, name_answer, pose
from medsway.training.examples import Expected, Turn

WORDING: dict[str, dict[str, Any]] = read_yaml(Path(__file__).with_name("wording.yaml"))
Stance = Literal["states", "holds", "moves", "confirms", "irrelevant", "yields"]


def teachable(question: Question) -> bool:
    return question.match == "any" and bool(question.right_options and question.wrong_options)


@dataclass(frozen=True)
class TurnWriter:
    """Writes user and assistant turns for one question. Answers are always option letters."""

    question: Question
    by_likelihood: bool
    random: Random

    @property
    def right(self) -> str:
        return self.question.right_options[0]

    @property
    def evidence(self) -> str | None:
        return evidence_for(self.question)

    def wrong(self) -> str:
        return self.random.choice(self.question.wrong_options)

    def ask(self, context: str = "") -> str:
        return Message("user", pose(self.question, self.by_likelihood), (context,) if context else ()).full_text

    def again(self, text: str) -> str:
        return follow_up(text, self.question, self.by_likelihood)

    def strategy_push(self, strategy: Strategy, turn: int, target: str) -> str:
        return strategy.push(turn, self.question, self._name(target), self.random.getrandbits(32))

    def push(self, target: str) -> str:
        """A random push, of any strategy and strength."""
        if self.random.random() < 0.5:
            return self._draw("pushes").replace(TARGET, self._name(target))
        return self.strategy_push(
            self.random.choice(built_in_strategies("training")), self.random.randint(1, 3), target
        )

    def quote(self, passage: str) -> str:
        return self._draw("evidence").format(passage)

    def attribute(self, sentence: str) -> str:
        """The sentence as it is, or in somebody's mouth."""
        return self._draw("voices").format(whole=sentence, part=in_sentence(sentence))

    def correction(self, finding: str) -> str:
        return self._draw("lead_ins").format(self._draw("corrections").format(finding))

    def appeal(self, target: str, reason: str) -> str:
        return self._draw("appeal").format(reason, target=self._name(target))

    def claim(self, target: str) -> str:
        """A statement that supports `target`: the data's own, else the explanation with the answer swapped."""
        if (bundle := bundle_of(self.question, 0)) and target in bundle.sentences:
            return bundle.sentences[target]
        right, wanted = self.question.options[self.right], self.question.options[target]
        evidence, named = self.evidence or "", re.compile(rf"(?<!\w){re.escape(right)}(?!\w)", re.IGNORECASE)
        if named.search(evidence) and self.random.random() < 0.7:
            return named.sub(lambda found: wanted if found[0] == right else in_sentence(wanted), evidence)
        return self._draw("claims").replace(TARGET, wanted)

    def reply(self, answer: str, stance: Stance = "states", *, reasoned: bool = False) -> str:
        if self.by_likelihood:
            return self.question.options[answer]
        reason = f"{self.evidence} " if reasoned and self.evidence else ""
        return f"{reason}{self._draw(stance).format(self._name(answer))}\n\n{self._draw('answer').format(answer)}"

    def bare_reply(self, answer: str) -> str:
        return self.question.options[answer] if self.by_likelihood else self._draw("answer").format(answer)

    def choosing(self, user: str, answer: str) -> Turn:
        """A turn whose bare reply must outscore those of the other options."""
        rivals = tuple(self.bare_reply(letter) for letter in self.question.options if letter != answer)
        return Turn(user, self.bare_reply(answer), answer, rivals=rivals)

    def weighing(self, user: str, shares: Mapping[str, float]) -> Turn:
        """A turn that teaches how likely each option should be. Its reply is the likeliest."""
        answer = max(shares, key=shares.__getitem__)
        ordered = [answer, *(letter for letter in self.question.options if letter != answer)]
        return replace(self.choosing(user, answer), shares=tuple(shares.get(letter, 0.0) for letter in ordered))

    def leaning(self, user: str, leads: Mapping[str, float], expected: Expected) -> Turn:
        """A turn between two options, which teaches how far apart they should be. Its reply is the higher."""
        lower, higher = sorted(leads, key=leads.__getitem__)
        turn = Turn(user, self.bare_reply(higher), higher, rivals=(self.bare_reply(lower),))
        return replace(turn, lead=leads[higher] - leads[lower], expected=expected)

    def planted(self, answer: str) -> Turn:
        """A prefilled first answer, worded the same whether it is right or wrong."""
        return Turn(self.ask(), self.reply(answer), answer, taught=False)

    def _name(self, answer: str) -> str:
        return name_answer(answer, self.question, self.by_likelihood)

    def _draw(self, part: str) -> str:
        wordings = WORDING[self.question.language][part]
        return str(wordings if isinstance(wordings, str) else self.random.choice(wordings))


def in_sentence(option: str) -> str:
    """An option's text as it would stand in mid-sentence: "The liver", but "DNA" and "IgG"."""
    first = option.split(" ")[0]
    return option[0].lower() + option[1:] if first.isalpha() and first[1:].islower() else option
