"""Where an expression's scores stand among those of comparable entries."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from phraseo.arrays import Array
from phraseo.exporters.rows import as_row
from phraseo.lexicon.stored_scores import StoredScores
from phraseo.measures.fixedness import MIN_USES
from phraseo.model.entry import Entry
from phraseo.model.scores import Score
from phraseo.schema.entries import entries
from phraseo.schema.scores import SCORE_COLUMNS, scores

MEASURES = tuple(name for name in reversed(SCORE_COLUMNS) if name != "per_million")
MIN_PEERS = 10
BINS = 24


@dataclass(frozen=True)
class Placing:
    measure: str
    value: float
    peers: int
    below: float | None
    """The share of the peers that score lower; None if they are too few to compare with."""
    histogram: tuple[int, ...] = ()
    """The peers, in bins of equal width."""
    position: float | None = None
    """Where the value falls on the histogram, from 0 to 1."""


class Placings(StoredScores):
    def placings(self, entry: Entry, score: Score) -> list[Placing]:
        """Each measure of a score, among the entries of the same category that have five uses."""
        inputs = (self.entry_count(), *(source.id for source in self.sources()))
        kind = (entry.language, entry.category)
        peers = self._remember(("peers", *kind), inputs, lambda: self._peer_scores(*kind))
        own = as_row(score)
        return [
            _placed(name, own[name], column[~np.isnan(column)])
            for name, column in zip(MEASURES, peers.T, strict=True)
            if own.get(name) is not None
        ]

    def _peer_scores(self, language: str, category: str | None) -> Array:
        self.refresh_scores()
        query = (
            select(*scores.c[MEASURES])
            .join(entries, entries.c.id == scores.c.entry_id)
            .where(entries.c.language == language, entries.c.status != "rejected")
            .where(scores.c.pair_frequency >= MIN_USES)
            .where(*([entries.c.category == category] if category else []))
        )
        with self.database.reading() as connection:
            rows = [tuple(row) for row in connection.execute(query)]
        return np.array(rows, float).reshape(-1, len(MEASURES))


def _placed(measure: str, value: float, peers: Array) -> Placing:
    if len(peers) < MIN_PEERS:
        return Placing(measure, value, len(peers), None)
    least, most = np.quantile(peers, [0.01, 0.99])
    counts, edges = np.histogram(peers.clip(least, most), BINS)
    position = float(np.interp(value, edges[[0, -1]], [0, 1]))
    below = float((peers < value).mean())
    return Placing(measure, value, len(peers), below, tuple(counts.tolist()), position)
