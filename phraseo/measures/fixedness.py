"""Lexical and syntactic fixedness (Fazly, Cook and Stevenson 2009), and two forerunners.

Variants and patterns run along the last axis, and NaN pads a short row of variants.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phraseo.measures.arithmetic import Floats, log2, mean, ratio, shares, weighted_log2
from phraseo.measures.association import Contingency
from phraseo.measures.variability import Z_95

MIN_USES = 5
"""A pair with fewer uses gets no fixedness, and no place on the scale."""
PRIOR_USES = 0.5
"""Shrinking adds this many uses, spread as the prior is."""
UNSEEN_USES = 0.01
"""What a variant's count is raised by. More lets unseen variants with rare words outrank it."""
SYNTACTIC_WEIGHT = 0.6
SCALE_STEPS = 1000


def lexical_fixedness(target_pmi: Floats, variant_pmi: Floats) -> Floats:
    """The z-score of the target's PMI among its own and its variants'."""
    scores = np.concatenate([target_pmi[..., None], variant_pmi], axis=-1)
    deviations = scores - mean(scores)[..., None]
    variance = ratio(np.nansum(deviations**2, axis=-1), (~np.isnan(scores)).sum(axis=-1) - 1)
    return ratio(deviations[..., 0], np.sqrt(np.where(variance > 1e-18, variance, np.nan)))


def shrunk_shares(counts: ArrayLike, prior: ArrayLike, prior_uses: float = PRIOR_USES) -> Floats:
    """P(pattern | pair), drawn towards the prior's counts or shares; NaN for an unseen pair."""
    seen = np.sum(counts, axis=-1, keepdims=True) > 0
    return np.where(seen, shares(np.add(counts, prior_uses * shares(prior))), np.nan)


def syntactic_fixedness(
    counts: ArrayLike, prior: ArrayLike, prior_uses: float = PRIOR_USES
) -> Floats:
    """KL divergence, in bits, of the pair's patterns from those of all pairs in its relation."""
    own = shrunk_shares(counts, prior, prior_uses)
    return np.asarray(weighted_log2(own, ratio(own, shares(prior))).sum(axis=-1))


def canonical_forms(counts: ArrayLike) -> NDArray[np.bool_]:
    """Which patterns have a frequency whose z-score is above 1 among the pair's patterns."""
    uses = np.asarray(counts, np.float64)
    deviations = uses - uses.mean(axis=-1, keepdims=True)
    return np.asarray(deviations > uses.std(axis=-1, keepdims=True))


def scale_of(values: Floats) -> Floats:
    """The quantiles of a corpus's scores, to store; empty if none is known."""
    known = values[~np.isnan(values)]
    return np.quantile(known, np.linspace(0, 1, SCALE_STEPS + 1)) if len(known) else known


def percentile(values: ArrayLike, scale: Floats) -> Floats:
    """The share of the scale that lies below each value, from 0 to 1. Ties count half."""
    scores = np.asarray(values, np.float64)
    below = scale.searchsorted(scores, "left") + scale.searchsorted(scores, "right")
    return np.where(np.isnan(scores), np.nan, ratio(below, 2 * len(scale)))


def overall_fixedness(syntactic: Floats, lexical: Floats) -> Floats:
    """The weighted mean of the two percentiles."""
    return SYNTACTIC_WEIGHT * syntactic + (1 - SYNTACTIC_WEIGHT) * lexical


def pmi_interval(table: Contingency) -> tuple[Floats, Floats]:
    """The 95% interval of PMI, from f ± 1.96 √f. Below four uses it has no lower end."""
    margin = Z_95 * np.sqrt(table.pair)
    low, high = (log2((table.pair + side * margin) / table.expected) for side in (-1, 1))
    return np.where(np.isnan(low) & ~np.isnan(high), -np.inf, low), high


def lin_test(target: Contingency, variants: Contingency) -> Floats:
    """1 if no variant's interval of PMI overlaps the target's, else 0 (Lin 1999).

    An unseen variant has no interval. NaN if the target is unseen or has no variants.
    """
    (low, high), (variant_low, variant_high) = pmi_interval(target), pmi_interval(variants)
    overlaps = (variant_low <= high[..., None]) & (low[..., None] <= variant_high)
    testable = ~np.isnan(high) & (~np.isnan(variants.pair)).any(axis=-1)
    return np.where(testable, ~overlaps.any(axis=-1), np.nan)


def bannard_flexibility(
    varied: ArrayLike, uses: ArrayLike, word_rate: Floats, prior_uses: float = 1.0
) -> Floats:
    """Σ log2(P(variation | pair) / P(variation | word)); low is idiomatic (Bannard 2007).

    `varied` counts the pair's uses with each kind of variation, along the last axis, and
    `word_rate` is that kind's rate for the word that it concerns. The pair's rate is shrunk
    towards the word's, so that a variation never seen has a finite cost.
    """
    total = np.asarray(uses, np.float64)[..., None]
    pair_rate = ratio(np.add(varied, prior_uses * word_rate), total + prior_uses)
    terms = np.where(word_rate == 0, 0.0, log2(ratio(pair_rate, word_rate)))
    return np.where(total[..., 0] > 0, terms.sum(axis=-1), np.nan)
