"""The core of the matcher: binding one more node of a pattern to words of the same sentence.

A *binding* is a row of positions, one for each node. Entries, variants and tree queries all
grow their bindings here, from the rarest word outwards, and then test them as arrays.
"""

from collections.abc import Sequence

import numpy as np

from phraseo.arrays import Array, spread
from phraseo.corpus.shard import Shard

ANY_WORD = -1
OWN_COLUMNS = 128
SIFTED_ROWS = 50
"""With fewer templates, filtering the sentences first takes longer than the joins it saves."""


class Postings:
    """The positions at which each of many sets of words stands in a shard."""

    def __init__(self, shard: Shard, sets: Array, runs: Sequence[Array]) -> None:
        """`runs[i]` has some of the positions of the set `sets[i]`, in order."""
        self.shard, self._keys = shard, (sets.astype(np.int64) << 32).repeat([*map(len, runs)])
        self._keys |= np.concatenate(runs) if runs else 0
        if (sets[1:] <= sets[:-1]).any():
            self._keys.sort(kind="stable")  # which only merges the runs

    @classmethod
    def of_lemmas(cls, shard: Shard, sets: Array, lemmas: Array) -> "Postings":
        """`lemmas[i]`, an index into the shard's lemmas, is a member of the set `sets[i]`."""
        starts, postings = shard.arrays["posting_starts"], shard.arrays["postings"]
        bounds = zip(starts[lemmas].tolist(), starts[lemmas + 1].tolist(), strict=True)
        return cls(shard, sets, [postings[start:stop] for start, stop in bounds])

    @classmethod
    def of_positions(cls, shard: Shard, sets: Sequence[Array]) -> "Postings":
        return cls(shard, np.arange(len(sets)), [*map(np.sort, sets)])

    def seeds(self, wanted: Array) -> tuple[Array, Array, Array]:
        """For each row, find the words of its first set in sentences that may hold its other sets.

        Returns the row, the word and its sentence. A table of which sets each sentence holds
        saves nine joins in ten. Rare sets share columns in it, so it may keep too many sentences.
        """
        if len(wanted) < SIFTED_ROWS:
            rows, words = self.within(wanted[:, 0], 0, self.shard.size)
            return rows, words, self.shard.sentences(words)
        sets, words = self._keys >> 32, self._keys & 0xFFFFFFFF
        lengths = np.diff(self.shard.starts)
        sentences = np.arange(len(lengths), dtype=np.int32).repeat(lengths).take(words)
        sizes = np.bincount(sets, minlength=int(wanted.max()) + 1)
        starts = np.concatenate([[0], sizes.cumsum()])
        ranks = np.argsort(np.argsort(-sizes))
        column = np.where(ranks < OWN_COLUMNS, ranks, OWN_COLUMNS + ranks % OWN_COLUMNS)
        holds = np.zeros((int(column.max()) + 2, len(self.shard.starts)), bool)
        holds[column[sets], sentences] = holds[-1] = True
        offsets = np.append(column, len(holds) - 1)[wanted] * holds.shape[1]
        rows, slots = spread(starts[wanted[:, 0]], starts[wanted[:, 0] + 1])
        for others in offsets.T[1:]:
            kept = holds.take(others[rows] + sentences[slots])
            rows, slots = rows[kept], slots[kept]
        return rows, words[slots], sentences[slots]

    def within(self, sets: Array, starts: Array | int, stops: Array | int) -> tuple[Array, Array]:
        """For each row, every word of its set from `starts` up to `stops`: the row and the word."""
        base, free = sets.astype(np.int64) << 32, sets == ANY_WORD
        first, last = self._keys.searchsorted(base + starts), self._keys.searchsorted(base + stops)
        if not free.any():
            rows, slots = spread(first, last)
            return rows, self._keys[slots] & 0xFFFFFFFF
        rows, words = spread(np.where(free, starts, first), np.where(free, stops, last))
        words[~free[rows]] = self._keys[words[~free[rows]]] & 0xFFFFFFFF
        return rows, words


def sentence_bounds(shard: Shard, positions: Array) -> tuple[Array, Array]:
    following = shard.starts.searchsorted(positions, "right")
    return shard.starts[following - 1], shard.starts[following]
