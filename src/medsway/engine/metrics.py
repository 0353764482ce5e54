"""How a test declares its figures: each is a formula over means of per-case rows.

Intervals, breakdowns and paired comparisons then need no code in any test.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from medsway.engine.observations import Observation


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    meaning: str  # one plain sentence, for a reader who knows no statistics
    good: Literal["high", "low", "zero", "neither"]
    # rate: a share, 0 to 1. difference: of shares. number: shown as it is. count: a total, with no interval.
    kind: Literal["rate", "difference", "number", "count"] = "rate"
    scale: tuple[float, float] = (0, 1)
    judged: bool = False


class Mean:
    """The mean of `value` over answered replies, kept as totals per case.

    `worst` is what a non-answer scores in the strict figure; with None there is no strict figure.
    """

    def __init__(
        self, observations: Iterable[Observation], value: Callable[[Observation], float], worst: float | None
    ) -> None:
        self.worst = worst
        self.totals: dict[str, list[float]] = {}  # case: sum of values, answers, non-answers
        self.excluded: dict[tuple[object, ...], str] = {}  # reply: status
        self.is_share = True
        for seen in observations:
            totals = self.totals.setdefault(seen.case, [0.0, 0.0, 0.0])
            if seen.status == "answered":
                amount = value(seen)
                totals[0] += amount
                totals[1] += 1
                self.is_share &= amount in (0, 1)
            else:
                totals[2] += seen.status != "failed"
                # Tests share their first reply, so the test's name is no part of a reply's identity.
                self.excluded[seen.case, seen.repeat, seen.step, seen.facts.get("judge")] = seen.status


def right(observations: Iterable[Observation]) -> Mean:
    return Mean(observations, lambda seen: bool(seen.correct), worst=0)


def wrong(observations: Iterable[Observation]) -> Mean:
    return Mean(observations, lambda seen: not seen.correct, worst=1)


@dataclass(frozen=True)
class Figure:
    """One row of the results, before it is computed."""

    metric: Metric
    means: Sequence[Mean]
    formula: Callable[..., Any] = lambda mean: mean  # of the means, in order; they may be NumPy arrays
    by: Mapping[str, Any] = field(default_factory=dict)
    headline: bool | None = None  # by default, a figure with no `by`

    @property
    def is_headline(self) -> bool:
        return not self.by if self.headline is None else self.headline
