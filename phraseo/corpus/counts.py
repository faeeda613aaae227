"""Counts of pairs and their patterns. Shards, corpora and imported tables all merge alike."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from phraseo.arrays import Array, Strings
from phraseo.corpus.pairs import Labels, all_pairs, patterns_of
from phraseo.corpus.shard import Shard
from phraseo.measures.association import Contingency
from phraseo.model.patterns import RELATIONS, Pair

COUNTS_FILE = "counts.arrays"
UNKNOWN_PATTERN = 255
PAIRS_PER_USE = 5000
"""A frequency cut rises by one use for every so many counted pairs."""
_HEAD_SHIFT, _DEPENDENT_SHIFT = 36, 8
_DEPENDENTS = (1 << _HEAD_SHIFT - _DEPENDENT_SHIFT) - 1


class Counts:
    """The counts of one relation: sorted keys of head, dependent and pattern, with running sums.

    Heads and dependents are given as indexes into `heads` and `dependents`; -1 is an unseen word.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays
        self.heads = Strings.stored(arrays, "heads")
        self.dependents = Strings.stored(arrays, "dependents")
        self._keys, self._sums = arrays["keys"], arrays["sums"]
        self.total = int(arrays["head_totals"].sum())

    @classmethod
    def of(
        cls, heads: Labels, dependents: Labels, patterns: Array, counts: Array | None = None
    ) -> "Counts":
        (head, head_names), (dependent, dependent_names) = _sorted(*heads), _sorted(*dependents)
        keys = _pack(head, dependent) | patterns
        if counts is None:
            keys, counts = np.unique(keys, return_counts=True)
        else:
            order = np.argsort(keys, kind="stable")
            firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
            keys, counts = keys[order[firsts]], np.add.reduceat(counts[order], firsts)
        head, dependent, patterns = _unpack(keys)
        totals = {
            "head_totals": np.bincount(head, counts, len(head_names)),
            "dependent_totals": np.bincount(dependent, counts, len(dependent_names)),
            "pattern_totals": np.bincount(patterns, counts, UNKNOWN_PATTERN + 1),
            "sums": np.concatenate([[0], counts.cumsum()]),
        }
        kind = np.uint32 if totals["sums"][-1] < 2**32 else np.int64
        arrays = {name: values.astype(kind) for name, values in totals.items()} | {"keys": keys}
        strings = Strings.of(head_names).arrays("heads")
        return cls(arrays | strings | Strings.of(dependent_names).arrays("dependents"))

    @classmethod
    def merged(cls, parts: Sequence["Counts"]) -> "Counts":
        if len(parts) == 1:
            return parts[0]
        rows = [part.rows() for part in parts]

        def labels(column: int, names: list[Strings]) -> Labels:
            offsets = np.cumsum([0, *map(len, names)])
            indexes = [row[column] + offset for row, offset in zip(rows, offsets, strict=False)]
            return _joined(indexes), list(chain.from_iterable(each.tolist() for each in names))

        return cls.of(
            labels(0, [part.heads for part in parts]),
            labels(1, [part.dependents for part in parts]),
            _joined([row[2] for row in rows]),
            _joined([row[3] for row in rows]),
        )

    def find(self, pairs: Sequence[Pair]) -> tuple[Array, Array]:
        """The indexes of the heads and of the dependents of named pairs."""
        heads, dependents = ([pair[side] for pair in pairs] for side in (0, 1))
        return self.heads.find_all(heads), self.dependents.find_all(dependents)

    def names(self, heads: Array, dependents: Array) -> list[Pair]:
        return list(zip(self.heads.take(heads), self.dependents.take(dependents), strict=True))

    def count(self, head: str, dependent: str) -> int:
        return int(self.frequency(*self.find([(head, dependent)]))[0])

    def contingency(self, heads: Array, dependents: Array) -> Contingency:
        margins = self.head_frequency(heads), self.dependent_frequency(dependents)
        return Contingency(self.frequency(heads, dependents), *margins, self.total)

    def frequent(self, least: int) -> tuple[Array, Array]:
        """The heads and dependents of the pairs that occur at least so often."""
        heads, dependents, frequency = self.pairs()
        kept = (frequency >= least) & (dependents != self.dependents.find(""))
        return heads[kept], dependents[kept]

    def rows(self) -> tuple[Array, Array, Array, Array]:
        """Every head, dependent, pattern and count."""
        return *_unpack(self._keys), np.diff(self._sums).astype(np.int64)

    def pairs(self, head: int | None = None) -> tuple[Array, Array, Array]:
        """Every head, dependent and count; or those of one head."""
        start, stop = 0, len(self._keys)
        if head is not None:
            start, stop = self._keys.searchsorted([head << _HEAD_SHIFT, head + 1 << _HEAD_SHIFT])
        keys = self._keys[start:stop]
        firsts = np.flatnonzero(np.diff(keys >> _DEPENDENT_SHIFT, prepend=-1))
        heads, dependents, _ = _unpack(keys[firsts])
        return (
            heads,
            dependents,
            np.diff(self._sums[np.append(firsts + start, stop)]).astype(np.int64),
        )

    def pairs_of_dependents(self, dependents: Array) -> tuple[Array, Array]:
        """The heads and dependents of the pairs that have one of these dependents."""
        wanted = np.zeros(len(self.dependents), bool)
        wanted[dependents] = True
        pairs = self._keys >> _DEPENDENT_SHIFT
        return _unpack(np.unique(pairs[wanted[pairs & _DEPENDENTS]]) << _DEPENDENT_SHIFT)[:2]

    def frequency(self, heads: Array, dependents: Array) -> Array:
        return self._between(heads, dependents, np.array([0, UNKNOWN_PATTERN + 1]))[..., 0]

    def patterns(self, heads: Array, dependents: Array, size: int) -> Array:
        """For each pair, its counts in the first `size` patterns."""
        return self._between(heads, dependents, np.arange(size + 1))

    def _between(self, heads: Array, dependents: Array, bounds: Array) -> Array:
        keys = np.where((heads < 0) | (dependents < 0), -1024, _pack(heads, dependents))
        return np.diff(
            self._sums[self._keys.searchsorted(keys[..., None] + bounds)].astype(np.int64)
        )

    def head_frequency(self, heads: Array) -> Array:
        return _totals(self.arrays["head_totals"], heads)

    def dependent_frequency(self, dependents: Array) -> Array:
        return _totals(self.arrays["dependent_totals"], dependents)

    def pattern_totals(self, size: int) -> Array:
        return self.arrays["pattern_totals"][:size].astype(np.int64)


class PairCounts:
    """The `Counts` of every relation, and the size of their corpus in words (0 if unknown)."""

    def __init__(self, arrays: Mapping[str, Array], about: Mapping[str, Any]) -> None:
        self.arrays, self.about = arrays, about
        self.words: int = about["words"]

    @classmethod
    def of(cls, counts: Mapping[str, Counts], words: int) -> "PairCounts":
        arrays = {
            f"{relation}/{name}": array
            for relation in RELATIONS
            for name, array in (counts.get(relation) or Counts.merged([])).arrays.items()
        }
        return cls(arrays, {"words": words})

    @classmethod
    def merged(cls, parts: Iterable["PairCounts"]) -> "PairCounts":
        """Merge in rounds, so that memory follows the number of distinct pairs, not of shards."""
        waiting: list[PairCounts] = []
        for part in parts:
            waiting.append(part)
            if len(waiting) > 16 and sum(each.size for each in waiting[1:]) > waiting[0].size:
                waiting = [cls._merged(waiting)]
        return cls._merged(waiting)

    @classmethod
    def _merged(cls, parts: list["PairCounts"]) -> "PairCounts":
        counts = {name: Counts.merged([part[name] for part in parts]) for name in RELATIONS}
        known = all(part.words for part in parts)
        return cls.of(counts, sum(part.words for part in parts) if known else 0)

    @property
    def size(self) -> int:
        return sum(len(self.arrays[f"{relation}/keys"]) for relation in RELATIONS)

    @cached_property
    def _relations(self) -> dict[str, Counts]:
        grouped: dict[str, dict[str, Array]] = {relation: {} for relation in RELATIONS}
        for name, array in self.arrays.items():
            relation, _, part = name.partition("/")
            grouped[relation][part] = array
        return {relation: Counts(arrays) for relation, arrays in grouped.items()}

    def __getitem__(self, relation: str) -> Counts:
        return self._relations[relation]

    def __reduce__(self) -> tuple[Any, ...]:
        return PairCounts, (self.arrays, self.about)


def frequency_cut(pairs: int, highest: int) -> int:
    """How often a word must occur among so many pairs for it to be more than chance."""
    return min(1 + pairs // PAIRS_PER_USE, highest)


def count_pairs(shard: Shard) -> PairCounts:
    counts = {}
    for pairs in all_pairs(shard):
        patterns = patterns_of(pairs.relation, pairs.uses)
        counts[pairs.relation] = Counts.of(pairs.heads(), pairs.dependents(), patterns)
    return PairCounts.of(counts, shard.size)


def _sorted(indexes: Array, names: list[str]) -> Labels:
    distinct = sorted(dict.fromkeys(names))
    rank = dict(zip(distinct, range(len(distinct)), strict=True))
    return np.fromiter(map(rank.__getitem__, names), np.int64, len(names))[indexes], distinct


def _joined(arrays: list[Array]) -> Array:
    return np.concatenate([np.zeros(0, np.int64), *arrays])


def _pack(heads: Array, dependents: Array) -> Array:
    return heads << _HEAD_SHIFT | dependents << _DEPENDENT_SHIFT


def _unpack(keys: Array) -> tuple[Array, Array, Array]:
    return keys >> _HEAD_SHIFT, keys >> _DEPENDENT_SHIFT & _DEPENDENTS, keys & UNKNOWN_PATTERN


def _totals(totals: Array, indexes: Array) -> Array:
    found = np.zeros(indexes.shape, np.int64)
    found[indexes >= 0] = totals[indexes[indexes >= 0]]
    return found
