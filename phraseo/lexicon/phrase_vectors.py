"""The columns of `score` that compare a phrase's vector with its variants' and its words'."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from phraseo.arrays import Array
from phraseo.errors import InputError, one_of
from phraseo.lexicon.scoring import Scored
from phraseo.lexicon.variants import MAX_GRID, Variants
from phraseo.measures.compositionality import COMPOSITION_BASED, VARIANT_BASED, variant_based
from phraseo.model.entry import Entry
from phraseo.progress import track
from phraseo.spaces.space import Space

GRID = 5
"""Near words for each word by default, which makes 35 variants of a pair."""
AT_ONCE = 5000
"""About so many phrases get their vectors in one pass over the corpus."""
VARIANT_COLUMNS = {f"variant_{name}": name for name in VARIANT_BASED}
COMPOSITION_COLUMNS = {f"composition_{name}": index for name, index in COMPOSITION_BASED.items()}
NO_SPACE = "Phrase vectors need a corpus and a window space. Run 'phraseo build space'."


class PhraseVectors(Variants):
    def measure_names(self) -> list[str]:
        return [*super().measure_names(), *VARIANT_COLUMNS, *COMPOSITION_COLUMNS]

    def _more_measures(self, scored: Scored, wanted: list[str]) -> dict[str, list[Any]]:
        columns = super()._more_measures(scored, wanted)
        names = [name for name in (*VARIANT_COLUMNS, *COMPOSITION_COLUMNS) if name in wanted]
        if not names:
            return columns
        language, settings = scored.language, scored.settings
        orthogonal = one_of(settings.unattested, ("skip", "orthogonal"), "treatment") != "skip"
        varying, k = any(name in VARIANT_COLUMNS for name in names), settings.k or GRID
        if varying and k > MAX_GRID:
            raise InputError(f"For the variant-based indices, k must be from 1 to {MAX_GRID}.")
        values = {name: np.full(len(scored), np.nan) for name in names}
        space = self._window_space(language, settings.space)
        if space is None or not self._shards(language):
            return columns | scored.explained(values, wanted, NO_SPACE)
        seen, step = np.flatnonzero(scored.occurring), AT_ONCE // ((k + 1) ** 2 if varying else 1)
        for start in track(range(0, len(seen), step), "Making phrase vectors"):
            rows = seen[start : start + step]
            entries = [scored.entries[at] for at in rows]
            phrases = self._phrase_vectors(space, entries)
            words = _word_vectors(space, scored, rows)
            found = {name: index(phrases, *words) for name, index in COMPOSITION_COLUMNS.items()}
            if varying:
                variants, unattested = self._variant_vectors(space, entries, settings.source, k)
                indices = variant_based(phrases, variants, unattested * orthogonal)
                found |= {column: indices[name] for column, name in VARIANT_COLUMNS.items()}
            for name in names:
                values[name][rows] = found[name]
        for group, lack in (
            (VARIANT_COLUMNS, "It has no vector, or no variant that has one."),
            (COMPOSITION_COLUMNS, "The space has no vector for it, or for one of its words."),
        ):
            columns |= scored.explained({n: values[n] for n in names if n in group}, wanted, lack)
        return columns

    def _variant_vectors(
        self, space: Space, entries: Sequence[Entry], source: str | None, k: int
    ) -> tuple[Array, Array]:
        """Expressions x variants x dimensions, and each expression's number of unattested ones."""
        offered = [self._generated(entry, source, k, 1, []) for entry in entries]
        attested = [[each.entry for each in own if each.frequency] for own in offered]
        sizes = np.array([*map(len, attested)])
        vectors = np.zeros((len(entries), sizes.max(), space.directions.shape[1]), np.float32)
        if sizes.any():
            variants = [entry for own in attested for entry in own]
            vectors[np.arange(sizes.max()) < sizes[:, None]] = self._phrase_vectors(space, variants)
        return vectors, np.array([*map(len, offered)]) - vectors.any(axis=-1).sum(axis=1)

    def _phrase_vectors(self, space: Space, entries: Sequence[Entry]) -> Array:
        """Zeros for an expression with no lines."""
        from phraseo.spaces.phrases import PhraseContexts, phrase_vectors

        contexts, total = PhraseContexts.of(space, len(entries)), None
        for matches in self._unfiltered_matches(entries):
            rows, nodes = np.nonzero(matches.words >= 0)
            part = contexts.count(matches.shard, matches.template[rows], matches.words[rows, nodes])
            total = part if total is None else total + part
        if total is None:
            return np.zeros((len(entries), space.directions.shape[1]))
        return phrase_vectors(space, [total])


def _word_vectors(space: Space, scored: Scored, rows: Array) -> Array:
    """The vectors of the heads, and of the dependents' main words."""
    vectors = np.zeros((2, len(rows), space.directions.shape[1]))
    for place, at in enumerate(rows.tolist()):
        if shape := scored.shapes[at]:
            for side, index in enumerate((shape.head[0], shape.dependent[-1])):
                part = scored.entries[at].components[index]
                upos = "ADV" if part.upos == "ADP" else part.upos
                vectors[side, place] = space.vectors([part.lemma], upos)[0]
    return vectors
