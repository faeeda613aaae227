"""How strong a constraint the counts of a value bear out."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phraseo.measures.variability import wilson_interval

NEVER, RARE, USUAL = 0.02, 0.1, 0.5


def borne_out(count: ArrayLike, uses: ArrayLike) -> NDArray[np.str_]:
    """A strength for each count, judged by the cautious end of its interval; "" if too few.

    >>> borne_out([0, 0, 3], [7, 900, 7]).tolist()
    ['', 'forbidden', 'allowed']
    """
    low, high = wilson_interval(count, uses)
    return np.select(
        [
            np.equal(count, uses) & (low >= 1 - NEVER),
            np.equal(count, 0) & (high <= NEVER),
            low >= USUAL,
            high <= RARE,
            (low >= NEVER) & np.greater_equal(count, 3),
        ],
        ["required", "forbidden", "usual", "rare", "allowed"],
        "",
    )
