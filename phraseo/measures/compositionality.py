"""How far a phrase's vector lies from its variants' and its words'. Low is idiomatic.

Vectors run along the last axis. One of zeros is a word or phrase that has no vector.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseo.measures.arithmetic import Floats, mean, ratio

CENTROID_PENALTY = 0.01
VARIANT_BASED = ("mean", "max", "min", "centroid")


def unit(vectors: Floats) -> Floats:
    return ratio(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))


def cosine(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.clip((unit(one) * unit(other)).sum(axis=-1), -1, 1))


def variant_based(
    target: Floats, variants: Floats, unattested: NDArray[np.integer[Any]] | int = 0
) -> dict[str, Floats]:
    """Senaldi's four indices, from targets x dimensions and targets x variants x dimensions.

    Variants without a vector are skipped. To count some as orthogonal, give their number for
    each target as `unattested`.
    """
    cosines = cosine(target[..., None, :], variants)
    attested = (~np.isnan(cosines)).sum(axis=-1)
    orthogonal = np.where(np.greater(unattested, 0) & target.any(axis=-1), 0.0, np.nan)
    extremes = np.concatenate([cosines, orthogonal[..., None]], axis=-1)
    centroid = cosine(target, variants.sum(axis=-2))
    discount = np.maximum(1 - CENTROID_PENALTY * np.asarray(unattested), 0)
    return {
        "mean": np.where(
            attested > 0, mean(cosines) * ratio(attested, attested + unattested), orthogonal
        ),
        "max": np.fmax.reduce(extremes, axis=-1),
        "min": np.fmin.reduce(extremes, axis=-1),
        "centroid": np.where(attested > 0, centroid * discount, orthogonal),
    }


def weighted(phrase: Floats, head: Floats, dependent: Floats, b: Floats | float) -> Floats:
    """The cosine of the phrase with b h/|h| + (1 - b) d/|d|."""
    return cosine(phrase, b * unit(head) + (1 - b) * unit(dependent))


def uniform(phrase: Floats, head: Floats, dependent: Floats) -> Floats:
    return weighted(phrase, head, dependent, 0.5)


def maxsim(phrase: Floats, head: Floats, dependent: Floats) -> Floats:
    """The cosine under the best b in [0, 1]: an end, or the phrase's projection on the plane."""
    h, d, between = cosine(phrase, head), cosine(phrase, dependent), cosine(head, dependent)
    best = np.clip(ratio(h - d * between, (h + d) * (1 - between)), 0, 1)
    return np.fmax(weighted(phrase, head, dependent, best[..., None]), np.maximum(h, d))


def arith(phrase: Floats, head: Floats, dependent: Floats) -> Floats:
    return (cosine(phrase, head) + cosine(phrase, dependent)) / 2


def geom(phrase: Floats, head: Floats, dependent: Floats) -> Floats:
    """A negative cosine counts as 0."""
    h, d = (np.maximum(cosine(phrase, word), 0) for word in (head, dependent))
    return np.asarray(np.sqrt(h * d))


def additive(phrase: Floats, head: Floats, dependent: Floats) -> Floats:
    both = head.any(axis=-1) & dependent.any(axis=-1)
    return np.where(both, cosine(phrase, head + dependent), np.nan)


def multiplicative(phrase: Floats, head: Floats, dependent: Floats) -> Floats:
    return cosine(phrase, head * dependent)


COMPOSITION_BASED: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "head": lambda phrase, head, dependent: cosine(phrase, head),
    "dependent": lambda phrase, head, dependent: cosine(phrase, dependent),
    **{each.__name__: each for each in (uniform, maxsim, arith, geom, additive, multiplicative)},
}
