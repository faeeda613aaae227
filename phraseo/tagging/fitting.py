"""Fitting the classifier, with each example seen as if its own part of the text were new."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from phraseo.arrays import Array
from phraseo.measures.arithmetic import logistic
from phraseo.tagging.classifier import CandidateClassifier, contest, is_seen, measured
from phraseo.tagging.features import Features
from phraseo.tagging.forest import Forest
from phraseo.tagging.knowledge import Table

PARTS = 20
"""An example's counts come from the other parts of the text."""
FOLDS = 5
PENALTY = 3.0
MARK_PENALTY = 9.0
ITERATIONS = 60


@dataclass(frozen=True)
class Examples:
    """The candidates of annotated text, whose positions run on from shard to shard."""

    features: Features
    words: Array
    category: Array
    """The index of its category, from 1; 0 if it is not annotated."""
    shaped: Array
    listed: Array
    part: Array

    @property
    def annotated(self) -> Array:
        return self.category > 0

    def __getitem__(self, chosen: Array) -> "Examples":
        return Examples(*(column[chosen] for column in vars(self).values()))


def count_examples(examples: Examples) -> tuple[Table, Array]:
    """The counts of all examples, and for each example those of the other parts."""
    features = examples.features
    hashes = features.counted
    _, use, repeats = np.unique(features.uses[:, 1], return_inverse=True, return_counts=True)
    # A frequent expression says little more of its kind than a rare one.
    damped = (examples.shaped | examples.listed | examples.annotated) / np.sqrt(repeats[use])
    weights = np.ones(hashes.shape)
    weights[:, features.uses.shape[1] :] = damped[:, None]
    keys, key = np.unique(hashes.ravel(), return_inverse=True)
    _, own = np.unique(key * PARTS + examples.part.repeat(hashes.shape[1]), return_inverse=True)
    totals, elsewhere = [], []
    for chosen in (examples.annotated, ~examples.annotated):
        amounts = (weights * chosen[:, None]).ravel()
        totals.append(np.bincount(key, amounts))
        elsewhere.append((totals[-1][key] - np.bincount(own, amounts)[own]).reshape(hashes.shape))
    counts = np.stack(elsewhere, axis=-1).round(6).astype(np.float32)
    return Table(keys, np.column_stack(totals).astype(np.float32)), counts


def fit_classifier(
    examples: Examples, counts: Array, advance: Callable[[float], None]
) -> tuple[CandidateClassifier, Array] | None:
    """The classifier and the cross-validated probabilities; None if too few stand out."""
    numbers, seen = measured(examples.features, counts), is_seen(counts)
    annotated, fold, width = examples.annotated, examples.part % FOLDS, numbers.shape[1]
    marks, marked = _indicators(examples.features.marks)
    scores, probabilities = np.zeros((2, len(seen)))
    for held in (fold == number for number in np.unique(fold)):
        weights = _regression(numbers[~held], marked[~held], seen[~held], annotated[~held])
        scores[held] = _scores(numbers[held], marked[held], seen[held], weights)
        advance(1)
    live, table = contest(scores, numbers, examples.words)
    if len(np.unique(fold[live])) < 2:
        return None
    for held in (fold[live] == number for number in np.unique(fold[live])):
        probabilities[live[held]] = Forest.fit(table[~held], annotated[live[~held]])(table[held])
        advance(1)
    weights, forest = (
        _regression(numbers, marked, seen, annotated),
        Forest.fit(table, annotated[live]),
    )
    return CandidateClassifier(
        weights[:width], Table(marks, weights[width:]), forest
    ), probabilities


def _indicators(hashes: Array) -> tuple[Array, csr_array]:
    """The hashes that occur twice or more, and a column for each."""
    marks, mark, uses = np.unique(hashes.ravel(), return_inverse=True, return_counts=True)
    starts = np.arange(len(hashes) + 1) * hashes.shape[1]
    table = csr_array((np.ones(len(mark), np.float32), mark, starts), (len(hashes), len(marks)))
    return marks[uses > 1], table[:, np.flatnonzero(uses > 1)]


def _scores(numbers: Array, marked: csr_array, seen: Array, weights: Array) -> Array:
    both = numbers @ weights[: numbers.shape[1]] + marked @ weights[numbers.shape[1] :]
    return (both[:, 0] + seen * both[:, 1]).astype(float)  # type: ignore[no-any-return]


def _regression(numbers: Array, marked: csr_array, seen: Array, annotated: Array) -> Array:
    """Two weights for each column: one for all examples, and one that the seen ones add."""
    width = numbers.shape[1]
    penalty = np.full((width + marked.shape[1], 2), MARK_PENALTY)
    penalty[:width], penalty[width - 1] = PENALTY, 0.1
    # Scaling each weight by a guess at its curvature lets L-BFGS finish in a third of the steps.
    curvature = np.column_stack([np.full(len(seen), 0.02), seen * 0.1])
    scale = 1 / np.sqrt(penalty + np.vstack([(numbers**2).T @ curvature, marked.T @ curvature]))

    def loss(scaled: Array) -> tuple[float, Array]:
        weights = scaled.reshape(-1, 2) * scale
        scores = _scores(numbers, marked, seen, weights.astype(np.float32))
        errors = (logistic(scores) - annotated).astype(np.float32)
        errors = np.column_stack([errors, errors * seen])
        slope = np.vstack([numbers.T @ errors, marked.T @ errors]) + penalty * weights
        cost = (np.logaddexp(0, scores) - scores * annotated).sum()
        return cost + (penalty * weights**2).sum() / 2, (slope * scale).ravel()

    start, options = np.zeros(penalty.size), {"maxiter": ITERATIONS}
    with threadpool_limits(1):  # on such small steps, BLAS threads double the time
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return (best.reshape(-1, 2) * scale).astype(np.float32)  # type: ignore[no-any-return]
