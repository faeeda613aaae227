"""Fit the ranking of variants, and write phraseo/data/variants.json.

Run: python benchmarks/fit_variants.py DATA LEXICON...

The examples are the model-labelled sets variants/LANG-fit.tsv, and
DATA/types/en-variants.tsv. The test sets are never read. Give lexicons that hold different things,
so that the confidence is right for each; docs/figures.md names those that were used.
The first of each language is the one from which the entries were drawn. The network sees only
the signals of lexicon/variants/evidence.py, so it holds nothing about any word.
"""

import argparse
import json
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.special import expit
from variant_sets import FOLDER, Answers, asked, read_set

from phraseo import Lexicon
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.variants.candidates import proposals
from phraseo.lexicon.variants.evidence import SIGNALS, evidence, with_uses
from phraseo.lexicon.variants.ranking import LIKELY_FROM, Ranking
from phraseo.lexicon.variants.wordings import count_lines, worded
from phraseo.measures.network import Perceptron

NETWORKS, UNITS, EPOCHS, BATCH, RATE, DECAY, FOLDS = 6, 32, 12, 512, 0.01, 0.05, 4
FOR = ("named", "defines", "named_twin", "glossed", "mate", "synonym", "alternation", "uses")
FOR += ("definitions", "all_senses", "definitions_of_best", "spare_share", "spare_bound")
AGAINST = ("opposite", "unlisted")
"""More of these signals can only raise the confidence, or only lower it."""


def examples(lexicon, listed):
    """For each expression: its proposals' signals, which are variants, and their wordings."""
    view, store = lexicon._parts[Resources].of(), lexicon._parts[EntryStore]
    targets = lexicon._parts[Ranking].targets(view, [asked(lexicon, each) for each in listed])
    made = []
    for expression, target in zip(listed, targets, strict=True):
        if found := proposals(target):
            table = evidence(target, found, ())
            for each in (each for each in found if each.listed):
                (each.entry,) = store.entries([each.listed.id])
            made.append((expression, target, found, table, worded(target, found)))
    count_lines(view, [wording for *_, own in made for wording in own])
    for expression, target, found, table, wordings in made:
        table = with_uses(table, [each.frequency for each in wordings])
        answers = Answers(lexicon, target.entry, listed[expression])
        forms = [each.form(view) for each in wordings]
        right = [answers.has(each.lemmas, form) for each, form in zip(found, forms, strict=True)]
        yield expression, listed[expression], table, np.array(right), forms


def trained(table, right, seed):
    """One network, by Adam. Half of its units speak for a variant and half against one."""
    random, sides = np.random.default_rng(seed), np.resize(np.float32([1, -1]), UNITS)
    signs = np.outer([(name in FOR) - (name in AGAINST) for name in SIGNALS], sides)
    weights = 0.03 * random.standard_normal(signs.shape, np.float32)
    parts = _, biases, outputs, intercept = weights, 0 * sides, sides / 10, np.float32([-4])
    means, squares = ([0 * part for part in parts] for _ in range(2))
    orders = np.concatenate([random.permutation(len(right)) for _ in range(EPOCHS)])
    batches = np.array_split(orders, len(orders) // BATCH)
    for step, batch in enumerate(batches):
        rows, rate = table[batch], RATE * min(1, 2 * (1 - step / len(batches)))
        hidden = np.maximum(rows @ weights + biases, 0)
        errors = (expit(hidden @ outputs + intercept) - right[batch]) / len(batch)
        inner = errors[:, None] * outputs * (hidden > 0)
        slopes = rows.T @ inner, inner.sum(axis=0), errors @ hidden, errors.sum(keepdims=True)
        for part, mean, square, slope in zip(parts, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= rate * mean / (np.sqrt(square) + 1e-7)
        weights *= (1 - rate * DECAY) * (weights * signs >= 0)
        outputs *= (1 - rate * DECAY) * (outputs * sides >= 0)
    return parts


def fitted(rows):
    """The mean of several networks' log odds is one wider network."""
    table, right = np.vstack([row[2] for row in rows]), np.concatenate([row[3] for row in rows])
    centre, scale = table.mean(axis=0), table.std(axis=0) + 0.3
    each = [trained((table - centre) / scale, right, seed) for seed in range(NETWORKS)]
    weights, biases, outputs, intercepts = map(np.hstack, zip(*each, strict=True))
    weights /= scale[:, None]
    return Perceptron(weights, biases - centre @ weights, outputs / NETWORKS, intercepts.mean())


def cross_validated(rows):
    """Each expression's confidences, from a model that saw its family in no lexicon."""
    folds = [crc32(min([row[0], *row[1]]).encode()) % FOLDS for row in rows]
    models = [
        fitted([row for row, own in zip(rows, folds, strict=True) if own != fold])
        for fold in range(FOLDS)
    ]
    return [models[own].probability(row[2]) for row, own in zip(rows, folds, strict=True)]


def report(name, rows, confidences):
    ranked = [
        row[3][np.argsort(-own)] for row, own in zip(rows, confidences, strict=True) if row[1]
    ]
    right, confidence = np.concatenate([row[3] for row in rows]), np.concatenate(confidences)
    likely = confidence >= LIKELY_FROM
    print(
        f"{name}: first {np.mean([each[0] for each in ranked]):.2f}, "
        f"in five {np.mean([each[:5].any() for each in ranked]):.2f}, "
        f"{likely.sum()} likely, of them right {right[likely].mean():.2f}"
    )
    bands = np.minimum(confidence * 5, 4).astype(int)
    print(
        "  right, by fifths of confidence:", *(f"{right[bands == n].mean():.2f}" for n in range(5))
    )


def write(model):
    rows = np.vstack([model.weights, model.biases, model.outputs]).astype(float).round(4).tolist()
    stored = dict(zip((*SIGNALS, "biases", "outputs"), rows, strict=True))
    stored["intercept"] = round(float(model.intercept), 6)
    lines = (
        f"{json.dumps(name)}:{json.dumps(value, separators=(',', ':'))}"
        for name, value in stored.items()
    )
    path = Path(__file__).parents[1] / "phraseo/data/variants.json"
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("lexicons", nargs="+", type=Path)
    parser.add_argument("--validate", action="store_true", help="also cross-validate")
    given = parser.parse_args()
    rows, names, languages = [], [], set()
    for folder in given.lexicons:
        with Lexicon(folder) as lexicon:
            drawn = lexicon.language not in languages
            languages.add(lexicon.language)
            listed = read_set(FOLDER / f"{lexicon.language}-fit.tsv", drawn)
            if lexicon.language == "en":
                for name, more in read_set(given.data / "types/en-variants.tsv").items():
                    listed[name] = [*listed.get(name, ()), *more]
            rows += examples(lexicon, listed)
        names += [folder.name] * (len(rows) - len(names))
    confidences = cross_validated(rows) if given.validate else []
    for name in dict.fromkeys(names) if given.validate else ():
        own = [at for at, each in enumerate(names) if each == name]
        report(name, [rows[at] for at in own], [confidences[at] for at in own])
    write(fitted(rows))


if __name__ == "__main__":
    main()
