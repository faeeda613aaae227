"""Arithmetic in which NaN means "cannot be computed", with no infinities and no warnings."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    return np.asarray(np.true_divide(numerator, np.where(denominator, denominator, np.nan)))


def log2(values: ArrayLike) -> Floats:
    return np.asarray(np.log2(np.where(np.greater(values, 0), values, np.nan)))


def weighted_log2(weights: ArrayLike, values: ArrayLike) -> Floats:
    """w log2 v, which is 0 where w is 0."""
    return np.where(np.equal(weights, 0), 0.0, np.multiply(weights, log2(values)))


def mean(values: Floats) -> Floats:
    """The mean along the last axis, of the values that are known."""
    return ratio(np.nansum(values, axis=-1), (~np.isnan(values)).sum(axis=-1))


def shares(counts: ArrayLike) -> Floats:
    """Counts as shares of their sum along the last axis."""
    return ratio(counts, np.sum(counts, axis=-1, keepdims=True))


def optional(value: float | np.floating[Any] | Floats) -> float | None:
    """One value as users get it: None where it cannot be computed."""
    return float(value) if np.isfinite(value) else None


def logistic(odds: Floats) -> Floats:
    """The probability that has these log odds."""
    return np.asarray((1 + np.tanh(odds / 2)) / 2)
