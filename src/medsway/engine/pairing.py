"""One figure in two runs to their paired difference."""

from functools import partial
from typing import Any

import numpy as np

from medsway.engine.estimates import evaluate, per_case
from medsway.engine.metrics import Figure
from medsway.stats.intervals import Floats
from medsway.stats.paired import paired_interval, paired_p


def difference(first: Figure, second: Figure, seed: int) -> dict[str, Any]:
    """On the cases that count in both runs: for a rate over right first answers, those that both got right."""
    cases = sorted(_answered(first) & _answered(second))
    a, b, statistic = per_case(first, cases), per_case(second, cases), partial(evaluate, first)
    a[:, 2::3] = b[:, 2::3] = 0  # non-answers are in no value, so they are no change
    row: dict[str, Any] = {
        "a": None,
        "b": None,
        "difference": None,
        "low": None,
        "high": None,
        "p": None,
        "n": len(cases),
    }
    before, after = (float(statistic(table.sum(axis=0))) for table in (a, b))
    row |= {"a": _rounded(before), "b": _rounded(after), "difference": _rounded(after - before)}
    if row["difference"] is None or not cases:
        return row
    if limits := paired_interval(a, b, statistic, seed, _extremes(first, second, np.vstack([a, b]))):
        row |= {"low": _rounded(min(limits[0], after - before)), "high": _rounded(max(limits[1], after - before))}
    return row | {"p": paired_p(a, b, statistic, seed)}


def _answered(figure: Figure) -> set[str]:
    return {case for mean in figure.means for case, totals in mean.totals.items() if totals[1]}


def _extremes(first: Figure, second: Figure, table: Floats) -> tuple[Floats, Floats] | None:
    if first.metric.kind == "count" or not all(mean.is_share for mean in (*first.means, *second.means)):
        return None
    lowest = np.zeros(table.shape[1])
    lowest[1::3] = table[:, 1::3].max(axis=0)
    highest = lowest.copy()
    highest[0::3] = lowest[1::3]
    return lowest, highest


def _rounded(value: float) -> float | None:
    return round(value, 12) + 0.0 if np.isfinite(value) else None
