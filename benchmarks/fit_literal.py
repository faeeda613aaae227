"""Fit the built-in judge of literal lines, and write phraseo/data/literal.arrays.

    python benchmarks/fit_literal.py DATA WORK LEXICON...

The lexicons are the English one, then those of the Italian, German and French novels.
It needs the `encoder` extra and spaCy's en_core_web_lg. WORK keeps the finished steps.

The network and the rule, which judge one line, learn from MAGPIE's train split. One idiom in five
is kept out, to choose the settings on. The weights that take the whole entry into account learn
from the files in literal/: random lines of random or well-known entries, model-labelled as a `use`
of the entry or as something `other`. No test split is read.
"""

import argparse
import pickle
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from example_quality import is_dev
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from phraseo import Lexicon
from phraseo.arrays import Strings, save_arrays
from phraseo.files import read_lines
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.uses.doubt import signals
from phraseo.lexicon.uses.matching import Matching, labels_of
from phraseo.usage.entry_cues import EntryCues
from phraseo.usage.line_cues import line_cues
from phraseo.usage.literal_lines import LiteralModel

WORDS, DIMENSIONS, HIDDEN = 12_000, 64, 96
USES_OF_AN_IDIOM, UNLISTED_USES = 40, 10
EPOCHS, BATCH = 12, 256


def kept(file, make):
    if not file.exists():
        file.write_bytes(pickle.dumps(make()))
    return pickle.loads(file.read_bytes())


def train_rows(data):
    return [
        line.rstrip("\n").split("\t") for line in read_lines(data / "usages/magpie-train.tsv.gz")
    ]


def evened(forms):
    """Weights that keep frequent idioms from outweighing the rest."""
    _, own, sizes = np.unique(forms, return_inverse=True, return_counts=True)
    return np.sqrt(np.minimum(sizes, USES_OF_AN_IDIOM) / sizes)[own]


def word_vectors(view):
    """The commonest lemmas, with their vectors reduced and stored in a byte for each number."""
    import spacy

    known, counts = spacy.load("en_core_web_lg").vocab, Counter()
    for shard in view.corpora.shards:
        uses = np.diff(shard.arrays["posting_starts"]).tolist()
        counts.update(dict(zip(shard.lemmas.tolist(), uses, strict=True)))
    words = [w for w, _ in counts.most_common() if known.has_vector(w) and not re.search(r"\d", w)]
    vectors = np.array([known.get_vector(word) for word in words[:WORDS]])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    _, sizes, axes = np.linalg.svd(vectors, full_matrices=False)
    vectors = vectors @ axes[:DIMENSIONS].T / np.sqrt(sizes[:DIMENSIONS])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    order, scale = sorted(range(WORDS), key=words.__getitem__), np.float32(0.5 / 127)
    rarity = np.minimum(np.log1p(np.arange(WORDS)) / 6, 1)
    return Strings.of([words[at] for at in order]).arrays("words") | {
        "vectors": np.pad(
            (vectors[order] / scale).round().clip(-127, 127), ((0, 1), (0, 0))
        ).astype(np.int8),
        "scale": np.array([scale]),
        "rarity": np.append(rarity[order], 0).astype(np.float16),
    }


def cues_of(model, matches):
    cues = line_cues(matches)
    return cues.form, model.rows(matches.shard, cues)


def labelled_lines(data, work, model):
    """The train split's sentences that the matcher finds: forms, labels, and their cues."""
    rows = {row[0]: row for row in train_rows(data)}
    forms = sorted({row[1] for row in rows.values()})
    if not (work / "magpie").exists():
        Lexicon.create(work / "magpie", "en").import_corpus(data / "usages/magpie.conllu.zst")
    view, found = Lexicon(work / "magpie")._parts[Resources].of(), []
    for matches in view.corpora.matches(view.forms.analyse_all(forms)):
        own = [
            rows.get(matches.shard.sentence_id(at)) for at in matches.shard.sentences(matches.head)
        ]
        fitting = [bool(r) and r[1] == forms[t] for r, t in zip(own, matches.template, strict=True)]
        own = [row for row, fits in zip(own, fitting, strict=True) if fits]
        said = np.array([row[1] for row in own]), np.array([row[2] == "literal" for row in own])
        found.append((*said, *cues_of(model, matches[np.array(fitting)])))
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def network(plain, vectors, targets, weights):
    torch.manual_seed(0)
    first = torch.nn.Linear(plain.shape[1] + vectors.shape[1], HIDDEN)
    last = torch.nn.Linear(HIDDEN, 1)
    optimiser = torch.optim.AdamW([*first.parameters(), *last.parameters()], weight_decay=0.05)
    batches = -(-len(targets) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=EPOCHS * batches)
    plain, vectors, targets, weights = (
        torch.tensor(each, dtype=torch.float32) for each in (plain, vectors, targets, weights)
    )
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(targets)).split(BATCH):
            words = torch.nn.functional.dropout1d(
                vectors[rows].view(len(rows), -1, DIMENSIONS), 0.15
            )
            inputs = torch.cat(
                [plain[rows], torch.nn.functional.dropout(words.flatten(1), 0.15)], 1
            )
            odds = last(torch.nn.functional.dropout(first(inputs).relu(), 0.1))[:, 0]
            loss = torch.nn.functional.binary_cross_entropy_with_logits(
                odds, targets[rows], weights[rows]
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    found = {"hidden": first.weight.T, "hidden.bias": first.bias}
    found["output"] = torch.cat([last.weight[0], last.bias])
    return {name: each.detach().numpy().copy() for name, each in found.items()}


def report(name, forms, literal, odds):
    mixed = [forms == f for f in np.unique(forms) if (forms == f).sum() >= 8]
    mixed = [own for own in mixed if 0.1 <= literal[own].mean() <= 0.9]
    within = np.mean([roc_auc_score(literal[own], odds[own]) for own in mixed])
    best = np.mean([1 - literal[own][np.argsort(odds[own])[:3]].mean() for own in mixed])
    overall = roc_auc_score(literal, odds)
    print(f"{name}: AUC {overall:.3f}, within idioms {within:.3f}, best three {best:.3f}")


def labelled(lexicon):
    """For each labelled entry: its lines, those with a label, and which of those are no use."""
    labels, code = defaultdict(dict), lexicon._parts[Resources].of().code
    for row in [*read_lines(Path(__file__).with_name("literal") / f"{code}.tsv")][1:]:
        form, line, label = row.rstrip("\n").split("\t")
        labels[form][line] = label != "use"
    for form, given in labels.items():
        found = lexicon._parts[Matching].found(lexicon.resolve(form))
        said = [labels_of(part, given) for part in found.parts]
        known = [np.array([label is not None for label in own]) for own in said]
        if parts := [m[kept] for m, kept in zip(found.parts, known, strict=True) if kept.any()]:
            yield found, parts, [label for own in said for label in own if label is not None]


def entry_weights(lexicons, arrays):
    """One set on top of the network, one on top of the rule, and one for running text."""
    lexicon = lexicons[0]
    arrays = arrays | {"usual": np.float32(0)}
    shards = lexicon._parts[Resources].of().corpora.shards
    spots = [(shard, np.arange(0, shard.size, 1000)) for shard in shards]
    topics = [LiteralModel(arrays, "en").topics(shard, at, at) for shard, at in spots]
    arrays["usual"] = np.vstack(topics).mean(axis=0)
    totals = lexicon._parts[Resources].of().corpora.totals
    words = LiteralModel(arrays, "en").words.tolist()
    counts = np.array([*map(totals.of_lemmas(words).get, words), UNLISTED_USES])
    arrays["rates"] = np.log(np.maximum(counts, UNLISTED_USES) / totals.words).astype(np.float16)
    models = {"entry": LiteralModel(arrays, "en"), "entry.rule": LiteralModel(arrays, "")}
    rows, labels = defaultdict(list), defaultdict(list)
    for found, parts, other in chain.from_iterable(map(labelled, lexicons)):
        own = replace(found, parts=parts)
        designs = {"entry.rule": signals(own, found, models["entry.rule"])}
        if found.entry.language == "en":
            cues = EntryCues([found.entry], [found.facets.template])
            designs["text"] = np.vstack([cues.signals(part, models["entry"]) for part in parts])
            designs["entry"] = signals(own, found, models["entry"])
        for name, design in designs.items():
            rows[name] += [*design]
            labels[name] += [(label, found.entry.form) for label in other]
    weights = {name: arrays[name] for name in ("usual", "rates")}
    for name, design in rows.items():
        targets, groups = zip(*labels[name], strict=True)
        fit = LogisticRegression(C=0.3, max_iter=2000)
        odds = cross_val_predict(
            fit, design, targets, groups=groups, cv=GroupKFold(10), method="decision_function"
        )
        alone, auc = (roc_auc_score(targets, each) for each in (np.array(design)[:, 0], odds))
        print(f"{name}: AUC {auc:.3f} on unseen entries, {alone:.3f} from the line alone")
        fit.fit(design, targets)
        weights[name] = np.append(fit.coef_[0], fit.intercept_).astype(np.float32)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("lexicons", type=Lexicon, nargs="+")
    given = parser.parse_args()
    given.work.mkdir(exist_ok=True)
    arrays = kept(
        given.work / "vectors", lambda: word_vectors(given.lexicons[0]._parts[Resources].of())
    )
    model = LiteralModel(arrays, "en")
    forms, literal, form, rows = labelled_lines(given.data, given.work, model)
    dev = np.array([*map(is_dev, forms)])

    inputs = model.inputs(form[~dev], rows[~dev])
    arrays |= network(*inputs, literal[~dev], evened(forms[~dev]))
    hidden = (
        np.hstack(model.inputs(form[dev], rows[dev])) @ arrays["hidden"] + arrays["hidden.bias"]
    )
    report("network", forms[dev], literal[dev], np.maximum(hidden, 0) @ arrays["output"][:-1])
    rule = LogisticRegression(max_iter=500).fit(form[~dev], literal[~dev], evened(forms[~dev]))
    report("rule", forms[dev], literal[dev], rule.decision_function(form[dev]))
    arrays["rule"] = np.append(rule.coef_[0], rule.intercept_).astype(np.float32)
    arrays |= entry_weights(given.lexicons, arrays)
    about = {
        "language": "en",
        "credit": "Fitted on MAGPIE (Haagsma, Bos and Nissim 2020, CC BY 4.0).",
    }
    save_arrays(Path(__file__).parents[1] / "phraseo" / "data" / "literal.arrays", arrays, about)


if __name__ == "__main__":
    main()
