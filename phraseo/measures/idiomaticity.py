"""One score from several signals: a logistic model over their z-scores within the corpus."""

import numpy as np

from phraseo.measures.arithmetic import Floats, log2, logistic, ratio

ADDED_USES = 1.0
"""A rate is shrunk by adding this many uses, which behave as the relation's pairs do."""
PRIOR_PAIRS = 20
"""A corpus's scale is shrunk towards the built-in one as if that came from this many pairs."""
MAX_Z = 3.0
DOUBT = 5.0
"""With so many witnesses, half of the log odds count."""
NEWTON_STEPS = 25


def shrunk_log_odds(count: Floats, uses: Floats, usual: float) -> Floats:
    """The log odds of count / uses, drawn towards the usual rate; NaN with no uses."""
    odds = (count + ADDED_USES * usual) / (uses - count + ADDED_USES * (1 - usual))
    return np.where(uses > 0, log2(odds), np.nan)


def standard_scale(signals: Floats, prior: Floats) -> Floats:
    """The mean and the deviation of each column, as two rows like those of `prior`."""
    pairs = (~np.isnan(signals)).sum(axis=0) + PRIOR_PAIRS
    mean = (np.nansum(signals, axis=0) + PRIOR_PAIRS * prior[0]) / pairs
    squares = np.nansum((signals - mean) ** 2, axis=0) + PRIOR_PAIRS * prior[1] ** 2
    return np.stack([mean, np.sqrt(squares / pairs)])


def z_scores(signals: Floats, scale: Floats) -> Floats:
    """An unknown signal is average, so that it speaks neither for nor against."""
    return np.asarray(np.nan_to_num(ratio(signals - scale[0], scale[1])).clip(-MAX_Z, MAX_Z))


def idiomaticity(scores: Floats, weights: Floats, witnesses: Floats | float = np.inf) -> Floats:
    """From 0 to 1. The last weight is the intercept.

    Log odds in favour are shrunk by the number of witnesses: the parts of the corpus that the
    uses come from. So a few uses, or one genre's boilerplate, cannot reach the top.
    """
    odds = (scores * weights[:-1]).sum(axis=-1) + weights[-1]
    return logistic(np.where(odds > 0, odds / (1 + DOUBT / witnesses), odds))


def fitted_weights(
    scores: Floats, targets: Floats, importance: Floats, prior: Floats, strength: float
) -> Floats:
    """The most probable weights, given a Gaussian prior of precision `strength` around `prior`."""
    design, weights = np.column_stack([scores, np.ones(len(scores))]), prior.astype(np.float64)
    for _ in range(NEWTON_STEPS):
        predicted = idiomaticity(scores, weights)
        slope = design.T @ (importance * (predicted - targets)) + strength * (weights - prior)
        curvature = (design.T * importance * predicted * (1 - predicted)) @ design
        step = np.linalg.solve(curvature + strength * np.eye(len(weights)), slope)
        weights -= step / max(1.0, np.abs(step).max())
    return weights
