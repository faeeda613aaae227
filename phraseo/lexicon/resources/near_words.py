"""The near words that can take the place of an expression's own, from whatever the lexicon has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from phraseo.arrays import Array, locate
from phraseo.corpus.counts import frequency_cut
from phraseo.errors import NotFoundError, one_of
from phraseo.interface import command
from phraseo.lexicon.resources.corpora import Corpora
from phraseo.lexicon.resources.spaces import Spaces
from phraseo.lexicon.resources.wordnets import Wordnets
from phraseo.lexicon.storage.cache import Cache, Derived, Stored
from phraseo.model import patterns
from phraseo.model.source import COUNTED, SPACES, WORDNETS

KINDS = {"space": SPACES, "neighbours": ("neighbours",), "wordnet": WORDNETS}
COUNTS = "counts"
DEPTH = 50
"""This many near words are asked for, so that enough remain of those seen in the relation."""
MIN_SUBSTITUTE_USES = 3
_BY_COUNTS = Derived("near", COUNTED)


@dataclass(eq=False)
class NearWords:
    _language: str
    _corpora: Corpora
    _wordnets: Wordnets
    _spaces: Spaces
    _cache: Cache

    def sources(self, wanted: str | None = None) -> tuple[str, ...]:
        """The kinds of source, best first; or only `wanted`, a kind or a space's name."""
        kinds = tuple(kind for kind in KINDS if self._spaces.in_use(*KINDS[kind]))
        if wanted is None:
            return kinds or (COUNTS,)
        spaces = [source.name for source in self._spaces.in_use(*SPACES)]
        wanted = one_of(wanted, [*KINDS, COUNTS, *spaces], "source of near words")
        if wanted in KINDS and wanted not in kinds:
            how = command("build space" if wanted == "space" else f"import {wanted}")
            raise NotFoundError(f"The lexicon has no {wanted} in '{self._language}'. Use {how}.")
        return (wanted,)

    def of(
        self, lemmas: Iterable[str], upos: str, source: str, synsets: Iterable[str] = ()
    ) -> Mapping[str, Mapping[str, float | str]]:
        """For each lemma, near words in order, each with a cosine or with its wordnet relation."""
        if source == "wordnet":
            return self._wordnets.neighbours(lemmas, upos, self._language, list(synsets) or None)
        if source == COUNTS:
            relation = patterns.ADJECTIVE_NOUN if upos == "ADJ" else patterns.VERB_OBJECT
            counts, asked = self._corpora.pairs[relation], list(lemmas)
            names = counts.heads if upos == "VERB" else counts.dependents
            near = self._by_counts(relation, upos == "VERB", names.find_all(asked))
            return {
                lemma: {
                    word: "same partners" for word in names.take(row[row >= 0]) if " " not in word
                }
                for lemma, row in zip(asked, near, strict=True)
                if upos in ("VERB", "NOUN", "ADJ")
            }
        if source == "neighbours":
            found = self._spaces.near_in_thesauruses(lemmas, upos, DEPTH)
        else:
            name = None if source == "space" else source
            found = self._spaces.near_in_space(lemmas, upos, DEPTH, name)
        return {lemma: dict(near) for lemma, near in found.items()}

    def best(
        self, lemmas: Iterable[str], upos: str, sources: tuple[str, ...]
    ) -> dict[str, Iterable[str]]:
        """Each lemma's near words in the first of `sources` that has any."""
        found: dict[str, Iterable[str]] = {}
        asked = list(dict.fromkeys(lemmas))
        for source in sources:
            if asked := [lemma for lemma in asked if lemma not in found]:
                near = self.of(asked, upos, source)
                found |= {lemma: words for lemma, words in near.items() if words}
        return found

    def pairs(
        self, relation: str, heads: Array, dependents: Array, sources: tuple[str, ...], k: int
    ) -> tuple[Array, Array]:
        """The heads and the dependents of the 2k pairs that differ from each pair in one word."""
        near_heads = self._units(relation, True, heads, sources, k)
        near_dependents = self._units(relation, False, dependents, sources, k)
        return (
            np.hstack([near_heads, heads[:, None].repeat(k, axis=1)]),
            np.hstack([dependents[:, None].repeat(k, axis=1), near_dependents]),
        )

    def _units(
        self, relation: str, of_heads: bool, units: Array, sources: tuple[str, ...], k: int
    ) -> Array:
        """For each head or dependent of a relation, k others that are near it, padded with -1.

        The verb varies in *make up*, and the noun in *into account*. A particle or a preposition
        is replaced by the commonest others.
        """
        counts = self._corpora.pairs[relation]
        totals = counts.arrays["head_totals" if of_heads else "dependent_totals"]
        distinct, inverse = np.unique(units, return_inverse=True)
        upos = patterns.MAIN_TAGS.get(relation, ("VERB", None))[0 if of_heads else 1]
        near = np.full((len(distinct), k), -1)
        if relation == patterns.VERB_REFLEXIVE and not of_heads:
            return near[inverse]
        if upos is None:
            common = np.argsort(-totals.astype(np.int64), kind="stable")[: k // 2]
            near[:, : len(common)] = np.where(common == distinct[:, None], -1, common)
        elif sources == (COUNTS,):
            near[:] = self._by_counts(relation, of_heads, distinct, k)
        else:
            names = counts.heads if of_heads else counts.dependents
            split = [_split(names[unit], of_heads) for unit in distinct[distinct >= 0].tolist()]
            words = self.best((word for _, word, _ in split), upos, sources)
            offered = [
                [before + other + after for other in islice(words.get(word, ()), 4 * DEPTH)]
                for before, word, after in split
            ]
            found = names.find_all([unit for row in offered for unit in row])
            rows = np.flatnonzero(distinct >= 0).repeat([len(row) for row in offered])
            kept = np.flatnonzero(found >= 0)
            kept = kept[totals[found[kept]] >= frequency_cut(counts.total, MIN_SUBSTITUTE_USES)]
            rows, found = rows[kept], found[kept]
            ranks = np.arange(len(rows)) - rows.searchsorted(rows)
            near[rows[ranks < k], ranks[ranks < k]] = found[ranks < k]
        return near[inverse]

    def _by_counts(self, relation: str, of_heads: bool, units: Array, k: int = DEPTH) -> Array:
        def make() -> Stored:
            from phraseo.spaces.from_counts import near_units

            return near_units(self._corpora.pairs[relation], of_heads, DEPTH), {}

        side = "heads" if of_heads else "dependents"
        table = self._cache.arrays(_BY_COUNTS, make, f"{relation}-{side}")[0]
        rows, near = locate(table["units"], units), np.full((len(units), k), -1)
        near[rows >= 0, :DEPTH] = table["near"][rows[rows >= 0], :k]
        return near


def _split(unit: str, is_head: bool) -> tuple[str, str, str]:
    """What comes before the word that varies, that word, and what comes after."""
    if is_head:
        word, space, rest = unit.partition(" ")
        return "", word, space + rest
    rest, space, word = unit.rpartition(" ")
    return rest + space, word, ""
