"""Fit the built-in weights of idiomaticity, and write phraseo/data/idiomaticity.json.

Run: python benchmarks/fit_idiomaticity.py DATA LEXICON

LEXICON holds corpus-en and WordNet. There are two kinds of example. Pairs that MAGPIE's train
split, Wiktionary or the list of phrasal verbs names stand against unlisted pairs of like
frequency. The model-labelled pairs in idiomaticity_training.tsv stand against its literal ones.
Phrases learn from literal/en.tsv, by the share of their lines that are uses.
The pairs of en-verb-noun.tsv and idiomaticity_test.tsv are left out of both, to test the result.
"""

import argparse
import csv
import gzip
import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from phraseo import Lexicon, ScoreSettings
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.scores.idiomaticity import PHRASE, family_of, signal_scores, weighed_pairs
from phraseo.lexicon.scores.scorer import Scorer
from phraseo.lexicon.scores.survey import SIGNALS, survey_of
from phraseo.measures.fixedness import MIN_USES
from phraseo.measures.idiomaticity import fitted_weights, z_scores
from phraseo.model.candidates import DISCOVERED
from phraseo.model.patterns import NOMINAL, RELATIONS, VERB_PARTICLE
from phraseo.model.shapes import shape_of

HERE = Path(__file__).parent
PRIOR_WEIGHT, STRENGTH = 0.3, 20.0
"""Before any example, every signal speaks a little for an idiom."""
LISTED_IMPORTANCE = 0.15
"""Beside labelled pairs, listed ones count little: many are literal in most of their uses."""
PRIOR_ODDS = {
    "verb-noun": 1 / 3,
    "verb-particle": 3 / 2,
    "verb-reflexive": 1 / 3,
    "adjective-noun": 1 / 6,
    "other": 1 / 3,
    PHRASE: 1,
}
"""Chosen, not fitted: the odds of an idiom before any evidence, which rank shape against shape."""
MIN_IDIOMATIC_RATE = 0.75


def read_rows(path, delimiter="\t"):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter=delimiter))


def listed_pairs(lexicon, data):
    """The pairs that are listed idioms, and those that are part of any listed expression."""
    labels = defaultdict(Counter)
    with gzip.open(data / "usages" / "magpie-train.tsv.gz", "rt", encoding="utf-8") as stream:
        for line in stream:
            _, form, label, _ = line.split("\t", 3)
            labels[form][label] += 1
    forms = {row["expression"] for row in read_rows(data / "types/en-wiktionary-idioms.csv", ",")}
    forms |= {*(data / "types/en-phrasal-verbs.txt").read_text("utf-8").splitlines(), *labels}
    idioms, often_literal, touched = set(), set(), set()
    for entry in lexicon._parts[Resources].of().forms.analyse_all(sorted(forms)):
        if not (shape := shape_of(entry)).borrowed:
            pair, uses = (shape.relation, *shape.units(entry)), labels[entry.form]
            touched.add(pair)
            if uses["figurative"] < MIN_IDIOMATIC_RATE * uses.total():
                often_literal.add(pair)
            elif shape.plain:
                idioms.add(pair)
    return idioms - often_literal, touched


def matched(positive, negative, frequencies):
    """Each example's importance: in each octave of frequency, the two sides weigh the same."""
    octaves = np.minimum(np.log2(frequencies).astype(int), 8)
    sizes = [np.bincount(octaves[side], minlength=9) for side in (positive, negative)]
    return positive + negative * (sizes[0] / np.maximum(sizes[1], 1))[octaves]


def phrases(lexicon):
    used = defaultdict(list)
    for row in read_rows(HERE / "literal" / "en.tsv"):
        used[row["expression"]].append(row["label"] == "use")
    entries = [each for each in map(lexicon.entry, used) if shape_of(each).borrowed]
    table = lexicon._parts[Scorer]._table(entries, ScoreSettings())
    targets = np.array([np.mean(used[each.form]) for each in entries])
    importance = np.where(targets > 0.5, (targets <= 0.5).sum() / (targets > 0.5).sum(), 1)
    return signal_scores(table, *weighed_pairs(table)).scores, targets, importance


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds types/ and usages/")
    parser.add_argument("lexicon", type=Lexicon)
    options = parser.parse_args()
    lexicon = options.lexicon
    idioms, touched = listed_pairs(lexicon, options.data)
    labelled = {
        (row["relation"], row["head"], row["dependent"]): row["label"]
        for row in read_rows(HERE / "idiomaticity_training.tsv")
    }
    held_out = {
        ("verb-object", *row["expression"].split())
        for table in (options.data / "types" / "en-verb-noun.tsv", HERE / "idiomaticity_test.tsv")
        for row in read_rows(table)
    }
    scales, examples = {}, defaultdict(list)
    for relation in RELATIONS:
        counts = lexicon._parts[Resources].of().corpora.pairs[relation]
        signals, indexes = (
            survey_of(lexicon._parts[Resources].of(), relation).arrays["signals"],
            counts.frequent(MIN_USES),
        )
        known = np.ma.masked_invalid(signals)
        scales[relation] = np.array([known.mean(axis=0).filled(0), known.std(axis=0).filled(1)])
        pairs = [(relation, *unit) for unit in counts.names(*indexes)]
        labels = np.array([labelled.get(pair, "") for pair in pairs])
        free, listed, unlisted = np.array(
            [(pair not in held_out, pair in idioms, pair not in touched) for pair in pairs]
        ).T
        contrasts = [(listed & (labels == ""), unlisted & (labels == ""))]
        literal = labels == "literal"
        contrasts.append((labels == "idiom", literal if literal.any() else contrasts[0][1]))
        for positive, negative in contrasts if relation in DISCOVERED else ():
            importance = matched(positive & free, negative & free, counts.frequency(*indexes))
            if relation in NOMINAL and positive is contrasts[0][0]:
                importance *= LISTED_IMPORTANCE
            rows = z_scores(signals, scales[relation]), positive * 1.0, importance
            examples[family_of(relation)].append(rows)
            examples["other"] += [rows] * (relation != VERB_PARTICLE)
    examples[PHRASE].append(phrases(lexicon))
    weights, prior = {}, np.array([*[PRIOR_WEIGHT] * len(SIGNALS), 0])
    for family, odds in PRIOR_ODDS.items():
        columns = map(np.concatenate, zip(*examples[family], strict=True))
        weights[family] = fitted_weights(*columns, prior, STRENGTH)
        weights[family][-1] += np.log(odds)
        print(
            family,
            dict(zip((*SIGNALS, "intercept"), weights[family].round(2).tolist(), strict=True)),
        )
    parts = {"weights": weights, "scales": scales}
    blocks = [
        f' "{name}": {{\n'
        + ",\n".join(f'  "{key}": {json.dumps(row.round(3).tolist())}' for key, row in part.items())
        + "\n }"
        for name, part in parts.items()
    ]
    target = HERE.parent / "phraseo" / "data" / "idiomaticity.json"
    target.write_text("{\n" + ",\n".join(blocks) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
