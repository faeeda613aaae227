"""The matches of all entries, found once and kept in a mapped file.

Matching one entry takes half a millisecond for each shard, and reading its matches almost nothing.
An entry that an edit may have touched since is matched again when it is asked for.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from phraseo.arrays import Array, Strings, distinct, is_in, spread
from phraseo.corpus.batch import Batch
from phraseo.corpus.matcher import Matches, better_templates
from phraseo.corpus.shard import Shard
from phraseo.corpus.template_making import Typed
from phraseo.lexicon.storage.cache import Stored
from phraseo.model.entry import Entry
from phraseo.model.shapes import is_fixed

_COLUMNS = ("level", "like", "head", "dependent", "noun", "via")
_KINDS = (np.uint8, bool, np.int32, np.int32, np.int32, np.uint8)


class Matched(NamedTuple):
    """An entry's matches, without those that fit another entry better."""

    parts: list[Matches]
    narrow: bool
    as_typed: float


class LineIndex:
    def __init__(self, stored: Stored, written: Collection[str], now: Iterable[Entry]) -> None:
        """`written` are the ids that were written after it was made, and `now` their entries."""
        self._arrays, self._ids = stored[0], Strings.stored(stored[0], "ids")
        changed = {entry.id: entry for entry in now}
        same = {own for own, entry in changed.items() if self._place(entry) is not None}
        takers, losers = self._arrays["taken"]
        rows = self._ids.find_all([*set(written).difference(same)])
        self._stale = {*rows.tolist(), *losers[is_in(takers, rows)].tolist()}
        self._claims = [
            {lemma for part in entry.components for lemma in (part.lemma, *part.alternatives)}
            for own, entry in changed.items()
            if own not in same
        ]

    def row(self, entry: Entry) -> int | None:
        """Its place, unless a changed entry may have given it lines or taken some."""
        lemmas = {part.lemma for part in entry.components if is_fixed(part) and part.lemma}
        row = self._place(entry)
        return None if row in self._stale or any(map(lemmas.issubset, self._claims)) else row

    def _place(self, entry: Entry) -> int | None:
        row = self._ids.find(entry.id)
        return row if row >= 0 and self._arrays["digest"][row] == _digest(entry) else None

    def count(self, row: int) -> int:
        return int(self._arrays["starts"][row + 1] - self._arrays["starts"][row])

    def matched(self, row: int, shards: Sequence[Shard]) -> Matched:
        arrays, parts = self._arrays, []
        own = slice(*arrays["starts"][row : row + 2])
        places = arrays["shard"][own]
        words = arrays["words"][slice(*arrays["cells"][row : row + 2])]
        words = words.astype(np.intp).reshape(len(places), -1 if len(places) else 0)
        level, like, *nodes, via = (arrays[name][own] for name in _COLUMNS)
        zeros, sound = np.zeros(len(places), np.intp), np.ones(len(places), bool)
        columns = (zeros, words, level, sound, like, *np.array(nodes, np.intp), via)
        for place in distinct(places).tolist():
            rows = slice(*places.searchsorted([place, place + 1]))
            parts.append(Matches(shards[place], *(column[rows] for column in columns)))
        return Matched(parts, bool(arrays["narrow"][row]), float(arrays["as_typed"][row]))


def indexed(
    entries: Sequence[Entry], shards: Sequence[Shard], batch: Batch, matched: Iterable[Matches]
) -> dict[str, Array]:
    """`batch` has the templates of `entries`, which are all of one language's, in order of id."""
    places = {shard: place for place, shard in enumerate(shards)}
    kinds = (np.int32, np.int32, np.int32, *_KINDS)
    columns: list[list[Array]] = [[np.zeros(0, kind)] for kind in kinds]
    taken = [np.zeros((2, 0), int)]
    for every in matched:
        better = better_templates(every, batch)
        taken.append(np.unique(np.stack([better, every.template])[:, better >= 0], axis=1))
        own = every[better < 0]
        values = [own.template, np.full(len(own), places[own.shard])]
        values += [own.words[batch.real[own.template]], *(getattr(own, name) for name in _COLUMNS)]
        for column, each in zip(columns, values, strict=True):
            column.append(each.astype(column[0].dtype))
    template, shard, words, *rest = map(np.concatenate, columns)
    order, sizes = np.argsort(template, kind="stable"), batch.sizes[template]
    stops, counts = sizes.cumsum(), np.bincount(template, minlength=len(entries))
    return Strings.of(entry.id for entry in entries).arrays("ids") | {
        "digest": np.array([*map(_digest, entries)], np.int64),
        "narrow": batch.narrow,
        "as_typed": batch.as_typed,
        "taken": np.hstack(taken),
        "starts": np.append(0, counts.cumsum()),
        "cells": np.append(0, (counts * batch.sizes).cumsum()),
        "shard": shard[order],
        "words": words[spread((stops - sizes)[order], stops[order])[1]],
        **{name: column[order] for name, column in zip(_COLUMNS, rest, strict=True)},
    }


def _digest(entry: Entry) -> int:
    """Of all that its matches and its claims depend on."""
    return xxh3_64_intdigest(repr((Typed.of(entry), entry.status == "rejected")).encode()) >> 1
