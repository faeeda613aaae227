"""Agreement between annotators on nominal labels. None is a missing label; NaN, no answer."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from phraseo.measures.arithmetic import Floats, ratio, shares

Labels = Sequence[Hashable | None]


def observed_agreement(items: Iterable[Labels]) -> float:
    """Of the pairs of labels on an item, the share that agree; the mean over items."""
    counts = _label_counts(items)
    labels = counts.sum(axis=1)
    agreeing = (counts * (counts - 1)).sum(axis=1) / (labels * (labels - 1))
    return float(ratio(agreeing.sum(), len(counts)))


def cohens_kappa(first: Labels, second: Labels) -> float:
    """(observed - chance) / (1 - chance), over the items that both annotators labelled."""
    both = [pair for pair in zip(first, second, strict=True) if None not in pair]
    own = shares(_label_counts(zip(*both, strict=True)))
    if not len(own):
        return float("nan")
    chance = own[0] @ own[1]
    return float(ratio(observed_agreement(both) - chance, 1 - chance))


def krippendorffs_alpha(items: Iterable[Labels]) -> float:
    """1 - observed disagreement / expected disagreement, from the labels of each item."""
    counts = _label_counts(items)
    labels, totals = counts.sum(axis=1), counts.sum(axis=0)
    observed = ((labels**2 - (counts**2).sum(axis=1)) / (labels - 1)).sum()
    expected = ratio(totals.sum() ** 2 - (totals**2).sum(), totals.sum() - 1)
    return float(1 - ratio(observed, expected))


def _label_counts(rows: Iterable[Labels]) -> Floats:
    """Rows x labels, for the rows that hold two labels or more."""
    given = ([label for label in row if label is not None] for row in rows)
    kept = [row for row in given if len(row) > 1]
    names = dict.fromkeys(label for row in kept for label in row)
    counts = [[row.count(name) for name in names] for row in kept]
    return np.array(counts, np.float64).reshape(len(kept), len(names))
