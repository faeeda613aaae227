"""How well scores rank the positive items first.

The highest score comes first and an unknown one (NaN) last. Tied items stay in the order given,
so that order must not follow their labels.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from phraseo.measures.arithmetic import Floats, ratio

Truth = NDArray[np.bool_]
RECALL_LEVELS = (0.2, 0.5, 0.8)


def precision_recall(scores: Floats, positive: Truth) -> tuple[Floats, Floats]:
    """Interpolated precision, and recall, at each rank."""
    taken, found = np.arange(1, len(scores) + 1), _found(scores, positive)
    return np.maximum.accumulate((found / taken)[::-1])[::-1], ratio(found, positive.sum())


def iap(scores: Floats, positive: Truth) -> float:
    """Interpolated precision, averaged over recall 0.2, 0.5 and 0.8."""
    if not positive.any():
        return float("nan")
    precision, recall = precision_recall(scores, positive)
    return float(precision[recall.searchsorted(RECALL_LEVELS)].mean())


def f_at_median(scores: Floats, positive: Truth) -> float:
    """F1, when the upper half of the ranking is called positive."""
    half = len(scores) // 2
    return float(2 * _found(scores, positive)[half - 1] / (half + positive.sum()))


def accuracy_at_median(scores: Floats, positive: Truth) -> float:
    half = len(scores) // 2
    found = _found(scores, positive)[half - 1]
    return float(1 - ((half - found) + (positive.sum() - found)) / len(scores))


def spearman(one: Floats, other: Floats) -> float:
    """The correlation of ranks, over the items that have both values."""
    known = ~(np.isnan(one) | np.isnan(other))
    x, y = _centred_ranks(one[known]), _centred_ranks(other[known])
    return float(ratio(x @ y, np.sqrt((x @ x) * (y @ y))))


def bootstrap_interval(
    metric: Callable[..., float], *columns: Floats | Truth, samples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    """The middle 95% of a metric's values, when the items are drawn again with replacement."""
    random, size = np.random.default_rng(seed), len(columns[0])
    draws = (random.integers(size, size=size) for _ in range(samples))
    values = np.array([metric(*(column[draw] for column in columns)) for draw in draws])
    if np.isnan(values).all():
        return float("nan"), float("nan")
    low, high = np.nanquantile(values, [0.025, 0.975]).tolist()
    return low, high


def _found(scores: Floats, positive: Truth) -> Floats:
    """The number of positive items down to each rank."""
    return positive[np.argsort(-scores, kind="stable")].cumsum(dtype=float)


def _centred_ranks(values: Floats) -> Floats:
    _, level, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((ties.cumsum() - ties / 2)[level] - len(values) / 2)
