"""Words that only some lines of an expression have, as in *beat a (hasty) retreat*."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from phraseo.corpus.feature_bits import Feature
from phraseo.corpus.matcher import Matches
from phraseo.corpus.roles import NOUNS, Role, among
from phraseo.corpus.shard import evenly_spread
from phraseo.corpus.templates import Template
from phraseo.lexicon.resources.view import LanguageView

LEAST_USES = 2
COMPARED_SHARDS, COMPARED_USES, FEW_USES = 4, 100, 5


class Modifier(NamedTuple):
    """The adjective that an expression's noun has most often."""

    lemma: str
    form: str
    follows: bool
    noun: int
    """The noun's place among the components."""
    uses: int
    share: float
    """Of the expression's lines. It is less if they are few."""


def modifiers(templates: Sequence[Template], found: Iterable[Matches]) -> dict[int, Modifier]:
    """By the number of a template, from its lines that are worded as typed."""
    seen, lines = (
        defaultdict[int, Counter[tuple[str, str, bool]]](Counter),
        np.zeros(len(templates)),
    )
    for matches in (every[every.like] for every in found):
        shard, family = matches.shard, matches.uses.of_noun
        lines += np.bincount(matches.template, minlength=len(templates))
        nouns = matches.noun[family.owners]
        kept = family.being(Role.ADJECTIVE) & ~family.marked(Feature.POSSESSIVE)
        kept &= among(shard.tags(nouns), NOUNS)
        owners, words = matches.template[family.owners[kept]], family.children[kept]
        lemmas, forms = shard.lemmas.take(shard.lemma[words]), shard.texts("forms", words)
        columns = (owners.tolist(), lemmas, forms, (words > nouns[kept]).tolist())
        for number, lemma, form, follows in zip(*columns, strict=True):
            seen[number][lemma, form.lower(), follows] += 1
    return {
        number: Modifier(*word, own.nodes[own.noun].component, uses, uses / (lines[number] + 2))
        for number, counts in seen.items()
        for own, (word, uses) in [(templates[number], counts.most_common(1)[0])]
        if uses >= LEAST_USES
    }


def after_possessors(view: LanguageView, lemma: str) -> float:
    """The share of a word's uses that follow a possessive.

    A word that stands nowhere else stresses the possessor, and says nothing of the noun.
    """
    bits = [
        shard.feature_bits(np.maximum(shard.occurrences(lemma)[:COMPARED_USES] - 1, 0))
        for shard in evenly_spread(view.corpora.shards, COMPARED_SHARDS)
    ]
    following = sum(np.count_nonzero(each & int(Feature.POSSESSIVE)) for each in bits)
    return float(following / (sum(map(len, bits)) + FEW_USES))
