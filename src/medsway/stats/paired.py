"""The difference of a statistic between two runs on the same cases."""

from collections.abc import Callable

import numpy as np

from medsway.stats.intervals import FEW_CASES, Floats, percentile_interval, resample

Statistic = Callable[[Floats], Floats]  # of column totals
SWAPS = 20_000
_CELLS_AT_ONCE = 1_000_000


def paired_p(a: Floats, b: Floats, statistic: Statistic, seed: int) -> float:
    """Two-sided, by swapping each case between the runs. For a plain rate this is McNemar's exact test."""
    total_a, total_b = a.sum(axis=0), b.sum(axis=0)
    changes, counts = np.unique((b - a)[(a != b).any(axis=1)], axis=0, return_counts=True)
    observed = abs(statistic(total_b) - statistic(total_a))
    if not len(changes) or observed < 1e-12:
        return 1.0
    generator = np.random.default_rng(seed % 2**64)
    step, as_large, defined = max(1, _CELLS_AT_ONCE // max(changes.shape)), 0, 0
    for start in range(0, SWAPS, step):
        moved = generator.binomial(counts, 0.5, (min(step, SWAPS - start), len(counts))) @ changes
        swapped = np.abs(statistic(total_b - moved) - statistic(total_a + moved))
        as_large += int((swapped >= observed - 1e-12).sum())
        defined += int(np.isfinite(swapped).sum())
    return (as_large + 1) / (defined + 1)


def paired_interval(
    a: Floats, b: Floats, statistic: Statistic, seed: int, extremes: tuple[Floats, Floats] | None = None
) -> tuple[float, float] | None:
    """For b - a. `extremes` are the rows of a case at its lowest and at its highest, if it has such."""
    width, table = a.shape[1], np.hstack([a, b])
    if extremes and (a != b).any(axis=1).sum() < FEW_CASES:
        # Resampling cannot show a change that the sample lacks. As Bonett and Price do, add one case each way.
        table = np.vstack([table, np.hstack(extremes), np.hstack(extremes[::-1])])
    if len(table) < 2:
        return None
    draws = resample(table, lambda totals: statistic(totals[..., width:]) - statistic(totals[..., :width]), seed)
    return percentile_interval(draws, len(table)) if len(draws) else None
