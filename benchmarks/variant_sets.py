"""The model-labelled sets in benchmarks/variants, and what counts as a match with them."""

import csv
from itertools import product
from pathlib import Path

from phraseo.model.forms import identity_of
from phraseo.model.variants import core_lemmas

FOLDER = Path(__file__).parent / "variants"


def read_set(path, drawn=True):
    """Each expression's variants. `make/deliver a speech` stands for two.

    `drawn` rows are entries of one lexicon. Only what that lexicon offered for them was labelled.
    A `reversed` row is a variant from another row, with the rest of its family.
    A `more` row adds to an expression of DATA/types/en-variants.tsv.
    """
    with Path(path).open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    return {
        row["expression"]: [
            " ".join(words)
            for listed in filter(None, (row["variants"] or "").split("; "))
            for words in product(*(_choices(word) for word in listed.split()))
        ]
        for row in rows
        if drawn or row.get("kind") != "drawn"
    }


def _choices(word):
    elided, mark, rest = word.partition("'")
    if mark and "/" in rest and len(elided) < 3:  # l'intento/obiettivo
        return [f"{elided}'{each}" for each in rest.split("/")]
    return word.split("/")


class Answers:
    """A row is right if it has the lemmas of a listed variant.

    With the expression's own lemmas, it must be listed in just that wording.
    """

    def __init__(self, lexicon, entry, variants):
        self.code, self.own = entry.language, core_lemmas(entry)
        self.lemmas = {core_lemmas(lexicon.analyse(each, self.code)) for each in variants}
        self.wordings = {identity_of(each, self.code) for each in variants}

    def has(self, lemmas, form):
        listed = identity_of(form, self.code) in self.wordings
        return listed or (lemmas != self.own and lemmas in self.lemmas)


def asked(lexicon, expression):
    """The entry, unless look-up finds one with other words; then the expression as typed."""
    typed, found = lexicon.analyse(expression), lexicon.lookup(expression)
    return next((each for each in found if core_lemmas(each) == core_lemmas(typed)), typed)
