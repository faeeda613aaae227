"""Tallies of how expressions behave in their sentences and across a corpus."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from phraseo.arrays import Array, spread
from phraseo.corpus.excerpts import Excerpts
from phraseo.corpus.matcher import Matches
from phraseo.corpus.roles import NOUNS, TAG, among
from phraseo.corpus.shard import Shard

PARTS = 10
"""Dispersion is measured over this many equal stretches of the corpus."""
NEARBY = 200
"""A word recurs if its lemma stands again within this many words."""


class Variation(IntEnum):
    """The columns of a tally. From `PART` on, there is one for each stretch of the corpus."""

    USES = 0
    VARIED = 1
    RECURRING = 2
    APART = 3
    NAMED = 4
    RUNNING = 5
    """The uses in running text. Nothing is known of what recurs around a harvested sentence."""
    PART = 6


COLUMNS = Variation.PART + PARTS


def placed(shards: Sequence[Shard]) -> list[tuple[Shard, int, int]]:
    """Each shard with the number of words before it, and in the whole corpus."""
    *starts, total = np.cumsum([0, *(shard.size for shard in shards)]).tolist()
    return [(shard, start, total) for shard, start in zip(shards, starts, strict=True)]


def tally(matches: Matches | None, size: int, start: int = 0, total: int = 0) -> Array:
    """A row for each of `size` expressions. Tallies of shards add up."""
    rows = np.zeros((size, COLUMNS), np.int64)
    if not matches:
        return rows
    shard, uses, words = matches.shard, matches.uses, matches.words
    tags = shard.tags(uses.noun)
    low, high = np.minimum(uses.head, uses.dependent), np.maximum(uses.head, uses.dependent)
    own = ((words > low[:, None]) & (words < high[:, None])).sum(axis=1)
    changed = uses.adjective | uses.phrase | uses.coordination
    variation = {
        Variation.USES: None,
        Variation.VARIED: changed | uses.voice | (uses.displacement > 0),
        Variation.RECURRING: _recurs(shard, np.where(among(tags, NOUNS), uses.noun, uses.head)),
        Variation.APART: high - low - own > 2,
        Variation.NAMED: tags == TAG["PROPN"],
    }
    places, variation[Variation.RUNNING] = start + uses.head, None
    if isinstance(shard, Excerpts):
        places, total = shard.numbers(shard.sentences(uses.head)), shard.index.firsts[-1]
        del variation[Variation.RUNNING], variation[Variation.RECURRING]
    for column, shown in variation.items():
        rows[:, column] = np.bincount(matches.template, shown, size)
    cells = matches.template * PARTS + places * PARTS // total
    rows[:, Variation.PART :] = np.bincount(cells, minlength=size * PARTS).reshape(size, PARTS)
    return rows


def _recurs(shard: Shard, positions: Array) -> Array:
    lemmas, own = np.unique(shard.lemma[positions].astype(np.int64), return_inverse=True)
    starts = shard.arrays["posting_starts"]
    owners, slots = spread(starts[lemmas], starts[lemmas + 1])
    keys, wanted = owners << 32 | shard.arrays["postings"][slots], own << 32 | positions
    return np.asarray(keys.searchsorted(wanted + NEARBY) - keys.searchsorted(wanted - NEARBY) > 1)
