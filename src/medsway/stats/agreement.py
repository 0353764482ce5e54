"""Agreement between raters, from the formulas in Gwet's Handbook of Inter-Rater Reliability (2014).

Each coefficient is (observed - chance) / (1 - chance). Its standard error is the linearised one, in which the items are
a sample and the raters are fixed.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medsway.stats.intervals import Floats, student_t, wilson

WEIGHTS = ("identity", "linear", "quadratic")
MISSING = -1
Ratings = NDArray[np.int64]  # a row per item and a column per rater; each cell is a category's index, or MISSING
_TINY = 1e-12


@dataclass(frozen=True)
class Coefficient:
    n: int  # items with two ratings or more
    value: float | None = None
    se: float | None = None
    low: float | None = None
    high: float | None = None

    def to_row(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("value", "se", "low", "high")}
        return {name: it if it is None else round(it, 12) + 0.0 for name, it in figures.items()} | {"n": self.n}


def weight_matrix(points: Sequence[float], kind: str) -> Floats:
    """The credit for each pair of categories, which lie at `points` on the scale."""
    if kind == "identity" or len(points) < 2:
        return np.eye(len(points))
    distance: Floats = np.abs(np.subtract.outer(points, points)) / (max(points) - min(points))
    return 1 - distance ** (1 if kind == "linear" else 2)


def gwet(ratings: Ratings, weights: Floats) -> Coefficient:
    """AC1 with identity weights, and AC2 with any others."""
    counts, categories = _counts(ratings, len(weights)), len(weights)
    if categories < 2 or not len(counts):
        return Coefficient(int((counts.sum(axis=1) > 1).sum()))
    shares = counts / counts.sum(axis=1, keepdims=True)
    chance = shares @ (1 - shares.mean(axis=0)) * weights.sum() / (categories * (categories - 1))
    return _corrected(counts, weights, chance)


def fleiss(ratings: Ratings, weights: Floats) -> Coefficient:
    if not len(counts := _counts(ratings, len(weights))):
        return Coefficient(0)
    shares = counts / counts.sum(axis=1, keepdims=True)
    return _corrected(counts, weights, shares @ weights @ shares.mean(axis=0))


def cohen(ratings: Ratings, weights: Floats) -> Coefficient:
    """For two raters, on the items that both rated."""
    if not len(both := ratings[(ratings != MISSING).all(axis=1)]):
        return Coefficient(0)
    first, second = both.T
    chance = (weights[:, second].mean(axis=1)[first] + weights[:, first].mean(axis=1)[second]) / 2
    return _corrected(_counts(both, len(weights)), weights, chance)


def observed(ratings: Ratings, weights: Floats) -> Coefficient:
    """The share of an item's pairs of ratings that agree, averaged over the items, with Wilson's interval."""
    counts = _counts(ratings, len(weights))
    if not len(agreed := _agreed(counts[counts.sum(axis=1) > 1], weights)):
        return Coefficient(0)
    value = float(agreed.mean())
    return Coefficient(len(agreed), value, _standard_error(agreed), *wilson(value, len(agreed)))


def _counts(ratings: Ratings, categories: int) -> Floats:
    """For each item that anyone rated, how many chose each category."""
    rated = ratings[(ratings != MISSING).any(axis=1)]
    counts = np.zeros((len(rated), categories))
    items, raters = np.nonzero(rated != MISSING)
    np.add.at(counts, (items, rated[items, raters]), 1)
    return counts


def _agreed(counts: Floats, weights: Floats) -> Floats:
    raters = counts.sum(axis=1)
    agreed: Floats = (counts * (counts @ weights - 1)).sum(axis=1) / np.maximum(raters * (raters - 1), 1)
    return agreed


def _corrected(counts: Floats, weights: Floats, chance_by_item: Floats) -> Coefficient:
    paired = counts.sum(axis=1) > 1
    n, chance = int(paired.sum()), float(chance_by_item.mean())
    if not n or chance > 1 - _TINY:
        return Coefficient(n)
    by_item = paired * (_agreed(counts, weights) - chance) / (1 - chance) * len(counts) / n
    value = float(by_item.mean())
    error = _standard_error(by_item - 2 * (1 - value) * (chance_by_item - chance) / (1 - chance)) if n > 1 else None
    if error is None or error < _TINY:  # an interval of no width would claim a certainty that a sample cannot give
        return Coefficient(n, value, error)
    reach = float(student_t(len(counts) - 1)) * error
    return Coefficient(n, value, error, min(value, max(-1.0, value - reach)), min(1.0, value + reach))


def _standard_error(terms: Floats) -> float | None:
    return float(terms.std(ddof=1)) / math.sqrt(len(terms)) if len(terms) > 1 else None
