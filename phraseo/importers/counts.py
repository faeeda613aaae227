"""Reading a table of pair counts, for someone who has counts and no corpus."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from phraseo.corpus.counts import UNKNOWN_PATTERN, Counts, PairCounts
from phraseo.errors import InputError, one_of
from phraseo.importers.tables import Row, read_table
from phraseo.model import patterns
from phraseo.model.language import Language
from phraseo.model.text import key
from phraseo.progress import track

ADJECTIVE = {"adjective", "adj"}
COLUMNS = {
    "head": ("verb", "v", "word1", "w1", "lemma1", "l1", *ADJECTIVE),
    "dependent": ("noun", "n", "object", "obj", "word2", "w2", "lemma2", "l2", "particle"),
    "count": ("frequency", "freq", "f", "counts", "pair_frequency"),
    "pattern": (),
    "relation": ("rel", "shape"),
    "preposition": ("prep",),
}
_COUNT = re.compile(
    r"(\d{1,15})(?:[.,]0{1,2})?|\d{1,3}(?:([,.' \u00a0\u202f])\d{3})(?:\2\d{3}){0,3}"
)
Rows = list[tuple[str, str, int, int]]


def read_counts(
    files: Iterable[Path],
    language: Language,
    relation: str | None,
    words: int,
    encoding: str | None,
) -> PairCounts:
    """`relation` is for rows that name none; by default, their columns tell it."""
    found: dict[str, Rows] = defaultdict(list)
    names = {name: _pattern_codes(name, language) for name in patterns.RELATIONS}
    for file in files:
        for row in track(read_table(file, COLUMNS, 3, encoding), f"Reading {file.name}"):
            try:
                kind, head, dependent = _pair(row, relation)
                pattern = names[kind].get(row["pattern"].lower())
                if pattern is None:
                    pattern = names[kind][one_of(row["pattern"], names[kind], "pattern")]
            except InputError as error:
                raise row.error(str(error)) from None
            found[kind].append((head, dependent, pattern, _count(row)))
    if not found:
        raise InputError(
            "The table has no rows of counts. It needs a head, a dependent and a count."
        )
    return PairCounts.of({kind: _counts(rows) for kind, rows in found.items()}, words)


def _pattern_codes(relation: str, language: Language) -> dict[str, int]:
    names = patterns.pattern_names(relation, language)
    numbers = {str(index + 1): index for index in range(len(names))}
    return numbers | {name: index for index, name in enumerate(names)} | {"": UNKNOWN_PATTERN}


def _pair(row: Row, relation: str | None) -> tuple[str, str, str]:
    head, dependent = key(row["head"]), key(f"{row['preposition']} {row['dependent']}")
    dependent = "" if dependent == "-" and row["relation"] == patterns.VERB_REFLEXIVE else dependent
    headings = set(row.headings)
    kind = row["relation"] or relation or patterns.VERB_OBJECT
    if not (row["relation"] or relation):
        kind = patterns.VERB_PREPOSITION_NOUN if row["preposition"] else kind
        kind = patterns.VERB_PARTICLE if "particle" in headings else kind
        kind = patterns.ADJECTIVE_NOUN if headings & ADJECTIVE else kind
    if kind not in patterns.RELATIONS:
        kind = one_of(kind.replace("_", "-"), patterns.RELATIONS, "relation")
    return (kind, dependent, head) if headings & ADJECTIVE else (kind, head, dependent)


def _count(row: Row) -> int:
    """A count is whole, so a mark before three digits can only group thousands."""
    if not (number := _COUNT.fullmatch(row["count"])):
        raise row.error(f"the count '{row['count']}' is not a whole number of 0 or more.")
    return int(number[1] or re.sub(r"\D", "", number[0]))


def _counts(rows: Rows) -> Counts:
    heads, dependents, codes, counts = zip(*rows, strict=True)
    each = np.arange(len(rows))
    return Counts.of((each, [*heads]), (each, [*dependents]), np.array(codes), np.array(counts))
