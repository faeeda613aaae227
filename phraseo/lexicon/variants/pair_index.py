"""The counted pairs of one relation, ordered by each side, with vectors for their contexts."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from phraseo.arrays import Array, locate, spread
from phraseo.corpus.counts import Counts
from phraseo.corpus.shard import evenly_spread
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.model import patterns
from phraseo.model.source import COUNTED, SPACES

if TYPE_CHECKING:
    from phraseo.spaces.space import Space

MOST_CONTEXTS = 150_000
"""So many pairs of a relation have vectors: the commonest of those that occur twice or more."""
SAMPLED_SHARDS = 24
PARTNERS = 60
_STORED = Derived("pairs", (*COUNTED, *SPACES), version=3, slow=True)
_OPENED = Derived("pair index", (*COUNTED, *SPACES))


class PairIndex:
    """A unit is a head or a dependent, and a row is a pair. Both are numbers; -1 is unseen."""

    def __init__(self, counts: Counts, arrays: Mapping[str, Array]) -> None:
        self.counts, self._arrays = counts, arrays
        self.names = counts.heads, counts.dependents
        self.uses, self.weights = arrays["uses"], arrays["weights"]

    def units(self, side: int, rows: Array) -> Array:
        return np.asarray(self._arrays["keys"][rows] >> 32 * (1 - side) & 0xFFFFFFFF)

    def rows(self, heads: Array, dependents: Array) -> Array:
        keys = np.where((heads < 0) | (dependents < 0), -1, heads << 32 | dependents)
        return locate(self._arrays["keys"], keys)

    def rows_with(self, side: int, units: Array) -> tuple[Array, Array]:
        """The pairs that have these units on a side, each with its unit's place in `units`."""
        starts = self._arrays[f"starts.{side}"]
        owners, at = spread(starts[units + 1], starts[units + 2])
        return owners, self._arrays["by_dependent"][at] if side else at

    def space_rows(self, side: int, units: Array) -> Array:
        return np.asarray(self._arrays[f"space_rows.{side}"][units])

    def shared_partners(self, side: int, own: int, others: Array, near: Array) -> Array:
        """Two columns: the cosine of each unit's partners with those of `own`, and the share of
        those `near` partners of `own` that it has too. Partners are weighted by PMI."""
        weights = np.zeros(len(self.names[1 - side]) + 1, np.float32)
        mine = self.rows_with(side, np.array([own]))[1]
        weights[self.units(1 - side, mine)] = self.weights[mine]
        owners, rows = self.rows_with(side, others)
        products = weights[self.units(1 - side, rows)] * self.weights[rows]
        norms = self._arrays[f"norms.{side}"]
        cosines = np.bincount(owners, products, len(others)) / (norms[others] * norms[own] + 1e-9)
        near = near[weights[near] > 0]
        both = (others[:, None], near[None])
        held = self.weights[self.rows(*both[:: 1 - 2 * side])]
        shares = np.minimum(held, weights[near]).sum(axis=1) / (weights[near].sum() + 1)
        return np.column_stack([cosines, shares])

    def same_contexts(self, side: int, own: int, others: Array) -> Array:
        """Two columns: how alike the contexts of each unit and of `own` are, over the partners
        that they share. *Put* and *place* are used alike; *give* and *get* are not."""
        mine = self.rows_with(side, np.array([own]))[1]
        mine = mine[self.uses[mine] > 2]
        mine = mine[np.argsort(-self.weights[mine], kind="stable")[:PARTNERS]]
        both = (others[:, None], self.units(1 - side, mine)[None])
        theirs = self.rows(*both[:: 1 - 2 * side])
        owners, which = np.nonzero(self.uses[theirs] > 1)
        at, to = (
            self._arrays["context_rows"][each] for each in (theirs[owners, which], mine[which])
        )
        shared = np.bincount(owners, minlength=len(others)) + 2
        cosines = (
            np.einsum("ij,ij->i", vectors[at], vectors[to], dtype=np.float32) / 127**2
            for vectors in (self._arrays["topics"], self._arrays["neighbours"])
        )
        return np.column_stack([np.bincount(owners, c, len(others)) / shared for c in cosines])

    def context_similarity(self, own: int, rows: Array) -> Array:
        """Two columns: the cosine of each pair's topics with those of `own`, and of its
        neighbouring words. Without a vector it is 0."""
        at, mine = self._arrays["context_rows"][rows], self._arrays["context_rows"][own]
        vectors = (self._arrays[name] for name in ("topics", "neighbours"))
        return np.column_stack([v[at] @ (v[mine] / np.float32(127**2)) for v in vectors])

    def valency_gaps(self, own: int, rows: Array) -> Array:
        """How far each pair's valency is from that of `own`; 0 where either is not known."""
        at, mine = self._arrays["context_rows"][rows], self._arrays["context_rows"][own]
        gaps = np.abs(self._arrays["valency"][at] - self._arrays["valency"][mine])
        return np.asarray(gaps * ((at >= 0) & (mine >= 0))[:, None])


def pair_index(view: LanguageView, relation: str) -> PairIndex:
    def load() -> PairIndex:
        stored = view.cache.arrays(_STORED, partial(_build, view, relation), relation)[0]
        return PairIndex(view.corpora.pairs[relation], stored)

    return view.cache.value(_OPENED, load, relation)


def _build(view: LanguageView, relation: str) -> Stored:
    """Each array of rows ends with a value for the unseen pair, and so does each of units."""
    from phraseo.spaces.pair_contexts import pair_contexts

    counts, space = view.corpora.pairs[relation], view.spaces.space()
    heads, dependents, uses = counts.pairs()
    expected = counts.head_frequency(heads) * counts.dependent_frequency(dependents)
    weights = np.log2(uses * counts.total / np.maximum(expected, 1)).clip(0) * uses / (uses + 1)
    arrays = {
        "keys": heads << 32 | dependents,
        "uses": np.append(uses, 0),
        "weights": np.append(weights, 0).astype(np.float32),
        "by_dependent": np.argsort(dependents, kind="stable").astype(np.int32),
    }
    tags = patterns.MAIN_TAGS.get(relation, ("VERB", "ADV"))
    for side, (units, names) in enumerate(((heads, counts.heads), (dependents, counts.dependents))):
        arrays[f"starts.{side}"] = np.cumsum([0, 0, *np.bincount(units, minlength=len(names))])
        arrays[f"norms.{side}"] = np.sqrt(np.bincount(units, weights**2, len(names) + 1))
        words = [name.split(" ")[-side] for name in names.tolist()]
        arrays[f"space_rows.{side}"] = _space_rows(space, words, tags[side])
    shards = evenly_spread(view.corpora.shards, SAMPLED_SHARDS)
    common = np.argsort(-uses, kind="stable")[: MOST_CONTEXTS * bool(shards)]
    common = np.sort(common[uses[common] > 1])
    arrays["context_rows"] = np.full(len(uses) + 1, -1, np.int32)
    arrays["context_rows"][common] = np.arange(len(common))
    return arrays | pair_contexts(shards, relation, counts, arrays["keys"][common], space), {}


def _space_rows(space: "Space | None", words: list[str], upos: str) -> Array:
    rows = space.rows(words, upos) if space else np.full(len(words), -1)
    return np.append(rows, -1).astype(np.int32)
