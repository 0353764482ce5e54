"""95% intervals that treat the case, not the reply, as the unit."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

Floats = NDArray[np.float64]
Z = 1.959963984540054
RESAMPLES = 4000
FEW_CASES = 10
_CELLS_AT_ONCE = 1_000_000


def wilson(share: float, cases: float) -> tuple[float, float]:
    shrink = 1 + Z**2 / cases
    centre = (share + Z**2 / (2 * cases)) / shrink
    half = Z * math.sqrt(max(share * (1 - share), 0) / cases + Z**2 / (4 * cases**2)) / shrink
    return max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half))


def is_sparse(share: float, cases: float) -> bool:
    """Whether too few cases lie on one side of a rate for resampling to be trusted."""
    return min(share, 1 - share) * cases < FEW_CASES - 1e-9


def unseen_bounds(value: float, scale: tuple[float, float], cases: int) -> list[float]:
    """How far a mean could move if as many cases as the sample may have missed lay at either end of the scale."""
    missed = wilson(0, cases)[1]
    return [value + missed * (end - value) for end in scale]


def resample(per_case: Floats, statistic: Callable[[Floats], Floats], seed: int) -> Floats:
    """The statistic of the column totals, over bootstrap samples of the rows. Undefined draws are left out."""
    # Drawing counts of each distinct row is the same bootstrap, far cheaper, and blind to the rows' order.
    distinct, counts = np.unique(per_case, axis=0, return_counts=True)
    generator = np.random.default_rng(seed % 2**64)
    step = max(1, _CELLS_AT_ONCE // len(distinct))
    totals = [
        generator.multinomial(len(per_case), counts / len(per_case), min(step, RESAMPLES - start)) @ distinct
        for start in range(0, RESAMPLES, step)
    ]
    draws = statistic(np.concatenate(totals))
    return draws[np.isfinite(draws)]


def percentile_interval(draws: Floats, cases: int) -> tuple[float, float]:
    """Hesterberg's expanded percentile interval: the plain one is too narrow in small samples."""
    tail = ndtr(math.sqrt(cases / (cases - 1)) * stdtrit(cases - 1, 0.025))
    low, high = np.quantile(draws, [tail, 1 - tail])
    return float(low), float(high)
