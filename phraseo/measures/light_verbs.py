"""Measures of light verb constructions, after Fazly, North and Stevenson (2005)."""

import numpy as np

from phraseo.measures.arithmetic import Floats, log2, ratio
from phraseo.measures.variability import wilson_interval

CLASS_USES = 10.0
"""A noun's counts are smoothed by adding this many uses, which behave as its class does."""


def metaphoricity(
    pmi: Floats, preferred: Floats, avoided: Floats, uses: Floats, *usual: float
) -> Floats:
    """PMI, plus the association with the preferred patterns, less that with the avoided ones.

    `usual` holds their two shares among all pairs. Each share of the pair is taken at the
    cautious end of its 95% interval, with half a use added so that the lower end is above 0.
    """
    low = wilson_interval(preferred + 0.5, uses + 1)[0]
    high = wilson_interval(avoided + 0.5, uses + 1)[1]
    return pmi + log2(ratio(low, usual[0])) - log2(ratio(high, usual[1]))


def class_shares(formed: Floats, uses: Floats, usual: Floats) -> Floats:
    """Each verb's constructions as a share of the uses of a class's nouns, drawn towards `usual`.

    No noun counts for more than `CLASS_USES` uses, so that a common one cannot speak for all.
    """
    weights = CLASS_USES / np.maximum(uses, CLASS_USES)
    return np.asarray((weights @ formed + CLASS_USES * usual) / (weights @ uses + CLASS_USES))


def construction_shares(formed: Floats, uses: Floats, of_class: Floats) -> Floats:
    """P(construction | noun) x P(verb | noun, construction), for nouns x light verbs.

    `formed` counts the constructions and `uses` each noun as any verb's object. Both factors are
    smoothed towards `of_class`, which holds the same product for each noun's class.
    """
    total, in_class = formed.sum(axis=-1, keepdims=True), of_class.sum(axis=-1, keepdims=True)
    constructs = (total + CLASS_USES * in_class) / (uses[..., None] + CLASS_USES)
    chooses = (formed + CLASS_USES * ratio(of_class, in_class)) / (total + CLASS_USES)
    return np.asarray(constructs * chooses)


def acceptability(shares: Floats, uses: Floats, total: int) -> Floats:
    """P(noun) x `construction_shares`, per million pairs. An unseen noun has half a use."""
    return ratio(1e6 * (uses[..., None] + 0.5) * shares, total)
