"""How well literal uses are told from idiomatic ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phraseo.measures.arithmetic import mean, optional, ratio


@dataclass(frozen=True)
class UsageScore:
    """Precision, recall and F1 are those of the literal class."""

    subset: str
    uses: int
    literal: int
    precision: float | None
    recall: float | None
    f1: float | None
    accuracy: float | None
    reason: str | None = None


def usage_score(
    subset: str,
    gold: NDArray[np.bool_],
    predicted: NDArray[np.bool_],
    groups: Sequence[str] | None = None,
) -> UsageScore:
    """Score all uses together, or take each measure's mean over the `groups` that define it."""
    owners = np.unique(groups, return_inverse=True)[1] if groups else np.zeros(len(gold), int)
    uses, literal, called, hits, right = (
        np.bincount(owners, chosen, minlength=1)
        for chosen in (np.ones(len(gold)), gold, predicted, gold & predicted, gold == predicted)
    )
    measures = ratio([hits, hits, 2 * hits, right], [called, literal, called + literal, uses])
    precision, recall, f1, accuracy = map(optional, mean(measures))
    lacks = {"no uses": uses, "no literal uses": literal, "no use was called literal": called}
    reason = next((lack for lack, counts in lacks.items() if not counts.any()), None)
    return UsageScore(subset, len(gold), int(gold.sum()), precision, recall, f1, accuracy, reason)
