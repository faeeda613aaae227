"""The fitted classifier of candidates.

A logistic regression scores each one, with weights that all share and weights for the seen ones
alone. A forest then judges those with a chance, beside the others that compete for their words.
"""

from dataclasses import dataclass

import numpy as np

from phraseo.arrays import Array, spread
from phraseo.measures.arithmetic import logistic
from phraseo.tagging.features import Features
from phraseo.tagging.forest import Forest
from phraseo.tagging.knowledge import Table

HOPELESS = -3.3
"""The log-odds below which a candidate is dropped."""


@dataclass(frozen=True)
class CandidateClassifier:
    weights: Array
    mark_weights: Table
    forest: Forest

    def probabilities(self, features: Features, counts: Array, words: Array) -> Array:
        numbers, seen = measured(features, counts), is_seen(counts)
        # Unlike `@`, einsum starts no threads to spin beside those that tag the other chunks.
        both = np.einsum("ij,kj->ik", numbers, self.weights.T.copy())
        both += np.einsum("jik->ik", self.mark_weights[features.marks.T])
        live, table = contest(both[:, 0] + seen * both[:, 1], numbers, words)
        found = np.zeros(len(words))
        found[live] = self.forest(table)
        return found


def is_seen(counts: Array) -> Array:
    """`counts` has, for each of each candidate's hashes, the annotated uses and the others."""
    return counts[:, 0, 0] > 0


def measured(features: Features, counts: Array) -> Array:
    """The numbers that are weighed; the last is the constant."""
    annotated, others, seen = counts[..., 0], counts[..., 1], is_seen(counts)[:, None]
    others = np.hstack([others[:, :1] * seen, others[:, 1:]])
    share = annotated / (annotated + others + 1)
    attested = annotated[:, : features.uses.shape[1]] > 0
    columns = [np.log1p(annotated) / 2, np.log1p(others) / 2, share * 2, attested]
    return np.hstack([*columns, features.amounts, np.ones_like(seen)], dtype=np.float32)


def contest(scores: Array, numbers: Array, words: Array) -> tuple[Array, Array]:
    """The candidates with a chance, and the forest's table for them.

    It gives the best rival that holds each one, that lies within it, and that crosses it.
    """
    live = np.flatnonzero(scores > HOPELESS)
    scores, words = scores[live], words[live]
    rows, columns = np.nonzero(words >= 0)
    order = np.argsort(words[rows, columns], kind="stable")
    rows, held = rows[order], words[rows, columns][order]
    ours, slots = spread(held.searchsorted(held), held.searchsorted(held, "right"))
    pairs, shared = np.unique(rows[ours] << 32 | rows[slots], return_counts=True)
    ours, theirs, sizes = pairs >> 32, pairs & 0xFFFFFFFF, (words >= 0).sum(axis=1)
    kind = np.select([ours == theirs, shared == sizes[ours], shared == sizes[theirs]], [3, 0, 1], 2)
    best = np.zeros((len(live), 4))
    np.maximum.at(best, (ours, kind), logistic(scores[theirs]))
    outdone = np.maximum(best[:, :3] - best[:, 3:], 0)
    return live, np.hstack([scores[:, None], best, outdone, numbers[live]], dtype=np.float32)
