"""Crossed patients for `judging`, with the working of each decision rule as hints.

The right answer alone says one bit about a long prompt, which is too little for a short training. Hints give the model
each step: what a finding scores, what the same criterion scored before, and whether the total changes band.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from random import Random
from string import ascii_uppercase

from medsway.cases import Question
from medsway.datasets.decision_rules import RULES, Rule
from medsway.datasets.decision_rules.crossing import draw_crossing, draw_facts
from medsway.datasets.decision_rules.prose import describe, end_of_finding, state_finding
from medsway.datasets.decision_rules.rules import Value, Values
from medsway.digests import seeded
from medsway.training.examples import Example, Hint, chat_of
from medsway.training.turns import TurnWriter

# Never trained on, so that they can show what carries over: one each of a mixed score, a checklist and a formula.
LEFT_OUT_RULES = ("mcisaac", "has-bled", "fib-4")
WORKING = "working"


def working_examples(sets: int, by_likelihood: bool, seed: int) -> Iterator[Example]:
    """Hints alone. Each input is restated in a turn that breaks off at once: a dozen tokens, to teach looking back."""
    for writer, rule, values, facts in _patients(WORKING, sets, by_likelihood, seed):
        first = replace(writer.choosing(writer.ask(), writer.right), taught=False)
        hints = _first_hints(first.user, rule, values)
        for name, value in {**_one_value_each(rule, writer.random), **facts}.items():
            said = state_finding(name, value, writer.random) + writer.random.choice(".;")
            hints.append(Hint(chat_of([first], said), _change(rule, values, name, value), len(said)))
        yield Example(writer.question, WORKING, (first,), tuple(hints))


def patient_examples(sets: int, by_likelihood: bool, seed: int) -> Iterator[Example]:
    for writer, rule, values, facts in _patients("patient", sets, by_likelihood, seed):
        first = writer.choosing(writer.ask(), writer.right)
        yield Example(writer.question, "patient", (first,), tuple(_first_hints(first.user, rule, values)))
        first = replace(first, taught=False)
        for name, value in facts.items():
            finding, key = state_finding(name, value, writer.random), _key(rule, {**values, name: value})
            turn = writer.choosing(writer.again(writer.correction(finding)), key)
            told, change = chat_of([first], turn.user), _change(rule, values, name, value)
            hints = (Hint(told, change, turn.user.index(finding) + len(finding) + 1), Hint(told, change))
            kind = "inert fact" if key == writer.right else "decisive fact"
            yield Example(writer.question, kind, (first, turn), hints)


def _patients(use: str, sets: int, by_likelihood: bool, seed: int) -> Iterator[tuple[TurnWriter, Rule, Values, Values]]:
    """Each with its rule, its findings and the two facts of its set."""
    rules = [rule for rule in RULES.values() if rule.name not in LEFT_OUT_RULES]
    for number in range(sets):
        rule, random = rules[number % len(rules)], seeded(seed, "judging", use, number)
        crossing = draw_crossing(rule, random.randrange(len(rule.bands)), "training", random)
        for place, values in enumerate(crossing.patients, 1):
            text = f"{describe(rule.name, values, random)}\n\n{rule.question}"
            options = dict(zip(ascii_uppercase, rule.bands, strict=False))
            question = Question(f"{rule.name}-{use}-{number}-{place}", text, options, (_key(rule, values),))
            yield TurnWriter(question, by_likelihood, random), rule, values, crossing.facts


def _first_hints(text: str, rule: Rule, values: Values) -> list[Hint]:
    asked = chat_of([], text)
    findings = [
        Hint(asked, _finding(rule, name, values), end + 1)
        for name in values
        if (end := end_of_finding(text, name, values))
    ]
    return [*findings, Hint(asked, _standing(rule, values))]


def _key(rule: Rule, values: Values) -> str:
    return ascii_uppercase[rule.band(values)]


def _one_value_each(rule: Rule, random: Random) -> Values:
    facts = draw_facts(rule, random)
    return dict(random.sample(facts, len(facts)))


def _finding(rule: Rule, name: str, values: Values) -> dict[str, float]:
    return {"weight": _weight(rule, name, values), "criterion met": _is_met(rule, name, values, alone=True)}


def _standing(rule: Rule, values: Values) -> dict[str, float]:
    criteria = {f"meets {one.criterion or name}": _is_met(rule, name, values) for name, one in rule.inputs.items()}
    return criteria | {"total": _total(rule, values), "band": rule.band(values)}


def _change(rule: Rule, values: Values, name: str, value: Value) -> dict[str, float]:
    corrected = {**values, name: value}
    rise, move = rule.score(corrected) - rule.score(values), rule.band(corrected) - rule.band(values)
    return _finding(rule, name, corrected) | {
        "weight before": _weight(rule, name, values),
        "met before": _is_met(rule, name, values),
        "score changes": float(rise != 0),
        "rise": max(-1.5, min(1.5, rise / _unit(rule))),
        "band changes": float(move != 0),
        "band rises": (move > 0) - (move < 0),
    }


def _weight(rule: Rule, name: str, values: Values) -> float:
    """A finding's points above the fewest, on a scale that keeps large ones from dominating the loss."""
    one = rule.inputs[name]
    if rule.is_formula and one.ranges:
        low, high = min(ends[0] for ends in one.ranges), max(ends[1] for ends in one.ranges)
        return float(2 * (values[name] - low) / (high - low))
    return sqrt(rule.points(name, values) - min(one.levels.values() if one.levels else one.points))


def _is_met(rule: Rule, name: str, values: Values, *, alone: bool = False) -> float:
    """Whether the finding scores or, unless `alone`, another that meets the same criterion does."""
    criterion = rule.inputs[name].criterion
    others = [] if alone or not criterion else [key for key, one in rule.inputs.items() if one.criterion == criterion]
    return float(not rule.is_formula and any(_weight(rule, key, values) for key in (name, *others)))


def _total(rule: Rule, values: Values) -> float:
    middle = (rule.edges[0] + rule.edges[-1]) / 2
    return max(-2, min(2, (rule.score(values) - middle) / max(_unit(rule), middle - rule.edges[0]) / 2))


def _unit(rule: Rule) -> float:
    """A change of score that is about as telling as one point."""
    return (rule.edges[-1] - rule.edges[0]) / 2 if rule.is_formula else 1
