"""How an expression's uses spread over the values of a dimension (the last axis)."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set

import numpy as np
from numpy.typing import ArrayLike

from phraseo.measures.arithmetic import Floats, ratio, shares, weighted_log2

Z_95 = 1.959963984540054
BLOCK_CELLS = 1 << 22


def entropy(counts: ArrayLike) -> Floats:
    """In bits."""
    share = shares(counts)
    return np.asarray(np.abs(weighted_log2(share, share).sum(axis=-1)))


def wilson_interval(count: ArrayLike, uses: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% interval of the share count / uses."""
    share, slack = ratio(count, uses), ratio(Z_95**2, uses)
    centre = (share + slack / 2) / (1 + slack)
    margin = np.sqrt(slack * share * (1 - share) + slack**2 / 4) / (1 + slack)
    return np.where(share == 0, 0.0, centre - margin), np.where(share == 1, 1.0, centre + margin)


def squared_difference(counts: ArrayLike, baseline: ArrayLike) -> Floats:
    """The summed squared difference between the expression's shares and the baseline's."""
    return np.asarray(((shares(counts) - shares(baseline)) ** 2).sum(axis=-1))


def dispersion(counts: ArrayLike, sizes: ArrayLike) -> Floats:
    """Gries's DP over parts of a corpus: 0 is as even as their sizes, near 1 is all in one."""
    return np.asarray(np.abs(shares(counts) - shares(sizes)).sum(axis=-1) / 2)


def set_variability(sets: Mapping[frozenset[Hashable], int] | Iterable[Set[Hashable]]) -> float:
    """Pasquer's variability: 1 - mean Dice over all pairs of uses; NaN below two uses.

    Give each use's set, or each distinct set with its number of uses. Two empty sets are alike.

    >>> round(18 * set_variability([set(), set(), {"ADJ"}, {"ADJ", "ADV"}]), 9)
    13.0
    """
    groups = sets if isinstance(sets, Mapping) else Counter(map(frozenset, sets))
    uses = np.array(list(groups.values()), np.float64)
    total = uses.sum()
    if total < 2:
        return float("nan")
    members = list({member for group in groups for member in group})
    holds = np.array([[member in group for member in members] for group in groups], np.float64)
    sizes, step, similarity = holds.sum(axis=1), max(1, BLOCK_CELLS // len(uses)), 0.0
    for start in range(0, len(uses), step):
        block = slice(start, start + step)
        dice = np.nan_to_num(ratio(2 * holds[block] @ holds.T, sizes[block, None] + sizes), nan=1)
        similarity += float(uses[block] @ dice @ uses)
    return float(1 - (similarity - total) / (total * (total - 1)))
