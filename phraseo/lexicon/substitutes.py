"""The near words that can take the place of an expression's own, from whatever the lexicon has."""

from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np

from phraseo.arrays import Array, locate
from phraseo.corpus.counts import Counts
from phraseo.errors import NotFoundError, one_of
from phraseo.lexicon.spaces import Spaces
from phraseo.model import patterns

KINDS = {
    "space": ("space", "vectors"),
    "neighbours": ("neighbours",),
    "wordnet": ("wordnet", "multiwordnet"),
}
COUNTS = "counts"
DEPTH = 50
"""This many near words are asked for, so that enough remain of those seen in the relation."""
MIN_SUBSTITUTE_USES = 3
_VARIED = {
    patterns.VERB_OBJECT: ("VERB", "NOUN"),
    patterns.VERB_PREPOSITION_NOUN: ("VERB", "NOUN"),
    patterns.ADJECTIVE_NOUN: ("NOUN", "ADJ"),
    patterns.VERB_ADJECTIVE: ("VERB", "ADJ"),
}


class Substitutes(Spaces):
    def _near_sources(self, language: str, wanted: str | None = None) -> list[str]:
        """The kinds of source, best first; or only `wanted`, a kind or a space's name."""
        held = self.sources(language=language)
        kinds = [kind for kind in KINDS if any(source.kind in KINDS[kind] for source in held)]
        if wanted is None:
            return kinds or [COUNTS]
        spaces = [source.name for source in held if source.kind in KINDS["space"]]
        wanted = one_of(wanted, [*KINDS, COUNTS, *spaces], "source of near words")
        if wanted in KINDS and wanted not in kinds:
            how = "build space" if wanted == "space" else f"import {wanted}"
            raise NotFoundError(
                f"The lexicon has no {wanted} in '{language}'. Run 'phraseo {how}'."
            )
        return [wanted]

    def _near_words(
        self,
        lemmas: Iterable[str],
        upos: str,
        language: str,
        source: str,
        synsets: Iterable[str] = (),
    ) -> Mapping[str, Mapping[str, float | str]]:
        """For each lemma, near words in order, each with a cosine or with its wordnet relation."""
        if source == "wordnet":
            return self._wordnet_neighbours(lemmas, upos, language, list(synsets) or None)
        if source == COUNTS:
            relation = patterns.ADJECTIVE_NOUN if upos == "ADJ" else patterns.VERB_OBJECT
            counts, asked = self._pairs(language)[relation], list(lemmas)
            names = counts.heads if upos == "VERB" else counts.dependents
            near = self._counted_neighbours(
                language, relation, upos == "VERB", names.find_all(asked)
            )
            return {
                lemma: {
                    word: "same partners" for word in names.take(row[row >= 0]) if " " not in word
                }
                for lemma, row in zip(asked, near, strict=True)
                if upos in ("VERB", "NOUN", "ADJ")
            }
        if source == "neighbours":
            found = self._imported_neighbours(lemmas, upos, language, DEPTH)
        else:
            found = self._space_neighbours(
                lemmas, upos, language, DEPTH, None if source == "space" else source
            )
        return {lemma: dict(near) for lemma, near in found.items()}

    def _best_near_words(
        self, lemmas: Iterable[str], upos: str, language: str, sources: list[str]
    ) -> dict[str, Iterable[str]]:
        """Each lemma's near words in the first of `sources` that has any."""
        found: dict[str, Iterable[str]] = {}
        asked = list(dict.fromkeys(lemmas))
        for source in sources:
            if asked := [lemma for lemma in asked if lemma not in found]:
                near = self._near_words(asked, upos, language, source)
                found |= {lemma: words for lemma, words in near.items() if words}
        return found

    def _near_units(
        self, language: str, relation: str, of_heads: bool, units: Array, k: int, sources: list[str]
    ) -> Array:
        """For each head or dependent of a relation, k others that are near it, padded with -1.

        The verb varies in *make up*, and the noun in *into account*. A particle or a preposition
        gives way to the commonest others.
        """
        counts: Counts = self._pairs(language)[relation]
        distinct, inverse = np.unique(units, return_inverse=True)
        upos = _VARIED.get(relation, ("VERB", None))[0 if of_heads else 1]
        near = np.full((len(distinct), k), -1)
        if relation == patterns.VERB_REFLEXIVE and not of_heads:
            return near[inverse]
        if upos is None:
            common = np.argsort(-counts.arrays["dependent_totals"].astype(np.int64), kind="stable")[
                : k // 2
            ]
            near[:, : len(common)] = np.where(common == distinct[:, None], -1, common)
        elif sources == [COUNTS]:
            near[:] = self._counted_neighbours(language, relation, of_heads, distinct, k)
        else:
            names = counts.heads if of_heads else counts.dependents
            totals = counts.arrays["head_totals" if of_heads else "dependent_totals"]
            least = MIN_SUBSTITUTE_USES if counts.total > 10_000 else 1
            split = [_split(names[unit], of_heads) for unit in distinct[distinct >= 0].tolist()]
            words = self._best_near_words((word for _, word, _ in split), upos, language, sources)
            offered = [
                [before + other + after for other in islice(words.get(word, ()), 4 * DEPTH)]
                for before, word, after in split
            ]
            found = names.find_all([unit for row in offered for unit in row])
            rows = np.flatnonzero(distinct >= 0).repeat([len(row) for row in offered])
            kept = np.flatnonzero(found >= 0)
            kept = kept[totals[found[kept]] >= least]
            rows, found = rows[kept], found[kept]
            ranks = np.arange(len(rows)) - rows.searchsorted(rows)
            near[rows[ranks < k], ranks[ranks < k]] = found[ranks < k]
        return near[inverse]

    def _counted_neighbours(
        self, language: str, relation: str, of_heads: bool, units: Array, k: int = DEPTH
    ) -> Array:
        def make() -> tuple[dict[str, Array], dict[str, object]]:
            from phraseo.spaces.from_counts import near_units

            return near_units(self._pairs(language)[relation], of_heads, DEPTH), {}

        side = "heads" if of_heads else "dependents"
        inputs = [source.checksum for source in self._counted(language)]
        table = self._derived(f"near-{language}-{relation}-{side}", inputs, make)[0]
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
