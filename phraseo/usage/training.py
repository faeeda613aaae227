"""Fitting a classifier, with every setting chosen by cross-validation.

1. Each view gets a ridge regression across expressions. Five folds, which share no expression,
   choose its penalty. The uses of an expression's rarer sense weigh more.
2. A logistic regression weighs the held-out scores, cohesion and the corpus's canonical forms. If
   it helps, a second one adds their means over the expression's other rows.
3. Within each expression, kernel ridge regression learns what the general model gets wrong. A third
   logistic regression weighs its leave-one-out corrections.

With fewer than five expressions there is no general model, and unseen ones go to the rule.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, precision_recall_curve
from sklearn.utils.extmath import safe_sparse_dot

from phraseo.arrays import Array, Strings
from phraseo.progress import track
from phraseo.usage.background import Background
from phraseo.usage.classifier import judged, with_peers
from phraseo.usage.uses import UseText, by_expression
from phraseo.usage.views import Learned, Matrix, Views, observe

FOLDS = 5
RIDGE_PENALTIES = np.array([0.5, 2.0, 8.0, 32.0, 128.0])
OWN_PENALTIES = np.array([0.25, 1.0, 4.0])
JUDGE_PENALTIES = (1.0, 10.0, 100.0)
LEAST_SPREAD = 0.05
"""Evidence that hardly varies in training is not magnified, as new uses may differ more."""
LARGEST_KERNEL = 1000
"""An expression with more uses is fitted in parts, so that time and memory stay linear."""


def train(
    passages: Sequence[UseText], literal: Array, background: Background
) -> tuple[Learned, dict[str, Array]]:
    """The classifier, and its held-out decisions on the uses as `seen` and as `unseen`."""
    learned: Learned = {}
    views = observe(passages, background, learned, learn=True)
    named = dict(sorted(by_expression(passages).items()))
    groups = list(named.values())
    learned |= Strings.of(named).arrays("expressions")
    learned["folds"] = _deal(groups, literal)
    learned["generalises"] = np.array(len(groups) >= FOLDS)
    folds, weights = np.zeros(len(passages), int), np.zeros(len(passages))
    for rows, fold in zip(groups, learned["folds"], strict=True):
        # An expression's rarer sense weighs more, so that the expression itself tells little.
        alike = np.where(literal[rows], literal[rows].sum(), (~literal[rows]).sum())
        folds[rows], weights[rows] = fold, (alike + 5) ** -0.5
    weights /= weights.mean()

    scores = []
    for name, matrix in track(views.matrices.items(), "Training"):
        fitted, held_out = _ridge(matrix, literal, folds, weights)
        learned[f"{name}.weights"], learned[f"{name}.bias"] = fitted[:, :-1], fitted[:, -1]
        scores.append(held_out)
    evidence = np.column_stack([*scores, views.signals])

    learned["alone"], general = _judge(evidence, literal, folds)
    decisions = {"unseen": general > learned["alone"][-1]}
    learned["typical"] = evidence.mean(axis=0)
    peers, among = _judge(with_peers(evidence, views, learned["typical"], groups), literal, folds)
    if log_loss(literal, among) < log_loss(literal, general):
        learned["peers"], decisions["unseen"] = peers, among > peers[-1]
    if not learned["generalises"]:
        learned["alone"][:-1] = 0
        del decisions["unseen"]

    general = judged(learned["alone"], evidence)
    corrections = _fit_expressions(views, literal - general, groups, learned)
    mixed = np.random.default_rng(0).permutation(len(passages)) % FOLDS
    learned["seen"], own = _judge(np.column_stack([evidence, general, corrections]), literal, mixed)
    return learned, {"seen": own > learned["seen"][-1]} | decisions


def _deal(groups: list[Array], literal: Array) -> Array:
    """A fold for each expression, spreading the literal uses evenly."""
    order = np.argsort([-literal[rows].sum() for rows in groups], kind="stable")
    return np.asarray(order.argsort() % FOLDS)


def _ridge(matrix: Matrix, literal: Array, folds: Array, weights: Array) -> tuple[Array, Array]:
    """Each fold's weights and bias at the best penalty, and the scores of the rows it left out."""
    fitted = np.zeros((FOLDS, len(RIDGE_PENALTIES), matrix.shape[1] + 1), np.float32)
    scores = np.zeros((len(literal), len(RIDGE_PENALTIES)))
    if folds.max() == FOLDS - 1:
        for fold in range(FOLDS):
            kept = folds != fold
            # Centred in each fold, or the bias would betray how literal the fold left out is.
            centred = literal[kept] - np.average(literal[kept], weights=weights[kept])
            targets = np.tile(centred[:, None].astype(np.float32), len(RIDGE_PENALTIES))
            ridge = Ridge(RIDGE_PENALTIES, tol=1e-2).fit(matrix[kept], targets, weights[kept])
            fitted[fold] = np.column_stack([ridge.coef_, ridge.intercept_])
            scores[~kept] = ridge.predict(matrix[~kept])
    departures = literal - np.average(literal, weights=weights)
    best = (weights @ (scores - departures[:, None]) ** 2).argmin()
    return fitted[:, best], scores[:, best]


def _judge(evidence: Array, literal: Array, folds: Array) -> tuple[Array, Array]:
    """A logistic judge at the best penalty, and its held-out probabilities."""
    mean, scale = evidence.mean(axis=0), np.maximum(evidence.std(axis=0), LEAST_SPREAD)
    standard = (evidence - mean) / scale

    def fit(rows: Array, penalty: float) -> Array:
        # One average use of each class keeps the fit defined when a fold has only one class.
        model = LogisticRegression(C=1 / penalty).fit(
            np.pad(standard[rows], ((0, 2), (0, 0))), [*literal[rows], True, False]
        )
        weights = model.coef_[0] / scale
        return np.array([*weights, model.intercept_[0] - weights @ mean, 0.5])

    held_out = {penalty: np.zeros(len(literal)) for penalty in JUDGE_PENALTIES}
    for penalty, probability in held_out.items():
        for fold in np.unique(folds):
            left = folds == fold
            probability[left] = judged(fit(~left, penalty), evidence[left])
    best = min(held_out, key=lambda penalty: log_loss(literal, held_out[penalty]))
    judge = fit(np.ones(len(literal), bool), best)
    precision, recall, _ = precision_recall_curve(literal, held_out[best])
    # For calibrated probabilities, F1 peaks at a threshold of half its own maximum.
    judge[-1] = (precision * recall / np.maximum(precision + recall, 1e-9)).max()
    return judge, held_out[best]


def _fit_expressions(
    views: Views, residuals: Array, groups: list[Array], learned: Learned
) -> Array:
    """Kernel ridge within each expression, on what the general model gets wrong.

    Returns each use's leave-one-out correction, which has a closed form.
    """
    duals, errors = np.zeros((2, len(residuals), len(OWN_PENALTIES)))
    owners = np.zeros(len(residuals), int)
    for number, group in enumerate(track(groups, "Fitting each expression")):
        owners[group] = number
        parts = -(-len(group) // LARGEST_KERNEL)
        for rows in (group[part::parts] for part in range(parts)):
            kernel = np.ones((len(rows), len(rows)))
            for matrix in views.matrices.values():
                kernel += safe_sparse_dot(matrix[rows], matrix[rows].T, dense_output=True)
            values, axes = np.linalg.eigh(kernel)
            inverses = 1 / (values[:, None] + OWN_PENALTIES)
            dual = axes @ (inverses * (residuals[rows] @ axes)[:, None])
            duals[rows], errors[rows] = dual / parts, dual / (axes**2 @ inverses)
    best = (errors**2).sum(axis=0).argmin()
    mixing = csr_array((duals[:, best].astype(np.float32), (owners, np.arange(len(owners)))))
    learned["own.bias"] = mixing.sum(axis=1)
    for name, matrix in views.matrices.items():
        own = csr_array(mixing @ matrix)
        for part in ("data", "indices", "indptr"):
            learned[f"{name}.own.{part}"] = getattr(own, part)
    return np.asarray(residuals - errors[:, best])
