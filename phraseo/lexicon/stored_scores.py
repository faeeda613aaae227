"""Keeping each entry's scores and observed variation in SQL, for searches and exports."""

import hashlib
import json
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import delete, func, select

from phraseo.corpus.facets import OBSERVED, Facets
from phraseo.lexicon.scoring import BATCH, Scoring
from phraseo.measures.constraints import borne_out
from phraseo.model.dimensions import DIMENSIONS
from phraseo.model.entry import Entry
from phraseo.model.shapes import is_fixed
from phraseo.progress import progress
from phraseo.schema.annotations import annotations
from phraseo.schema.database import batches
from phraseo.schema.entries import components
from phraseo.schema.entries import entries as entries_table
from phraseo.schema.scores import SCORE_COLUMNS, observations, scores

FEW = 50
"""After so few changes, only the entries that share words with them are scored again."""


class StoredScores(Scoring):
    def refresh_scores(self) -> None:
        """Bring the stored scores up to date. Searches and exports do this as they need to."""
        with self._remember("refreshing", None, threading.RLock):  # one thread works for all
            self._refresh_scores()

    def _refresh_scores(self) -> None:
        with self.database.reading() as connection:
            last_label = connection.scalar(select(func.max(annotations.c.id))) or 0
            languages = sorted({source.language for source in self.sources()})
            inputs = json.dumps([self._score_inputs(language) for language in languages])
            digest = hashlib.sha256(inputs.encode()).hexdigest()[:16]
            state = [digest, self.entries_version(), last_label]
            before = self.setting("scored", ["", 0, 0])
            if state == before:
                return
            stale, gone = self._stale_scores(digest, before[2])
        with progress("Scoring entries", len(stale)) as advance:
            for ids in batches(stale, BATCH):
                self._store_scores(list(self.entries(ids)), digest)
                advance(len(ids))
        with self.database.writing():
            self._delete_scores(gone)
            self.set_setting("scored", state)

    def _stale_scores(self, inputs: str, last_label: int) -> tuple[list[str], list[str]]:
        """The entries to score, and those that are gone. An edit changes its rivals' counts."""
        joined = entries_table.outerjoin(scores, scores.c.entry_id == entries_table.c.id)
        fresh = (scores.c.revision == entries_table.c.revision) & (scores.c.inputs == inputs)
        changed = (
            select(entries_table.c.id, scores.c.lemmas)
            .select_from(joined)
            .where(fresh.is_not(True))
        )
        removed = select(scores.c.entry_id, scores.c.lemmas).where(
            scores.c.entry_id.not_in(select(entries_table.c.id))
        )
        with self.database.reading() as connection:
            edited, gone = (
                {row[0]: row[1] for row in connection.execute(query)}
                for query in (changed, removed)
            )
            if len(edited) + len(gone) > FEW:
                return list(connection.scalars(select(entries_table.c.id))), list(gone)
            relabelled = select(annotations.c.entry_id).where(annotations.c.id > last_label)
            held = [set(text.split("\n")) for text in (edited | gone).values() if text]
            held += [set(_lemmas(entry)) for entry in self.entries(edited)]
            sharing = select(scores.c.entry_id, scores.c.lemmas).where(
                scores.c.entry_id.in_(
                    select(components.c.entry_id).where(components.c.lemma.in_(set().union(*held)))
                )
            )
            within = [
                i
                for i, text in connection.execute(sharing)
                if any(set(text.split("\n")) <= each for each in held)
            ]
            return list({*edited, *within, *connection.scalars(relabelled)}), list(gone)

    def _store_scores(self, entries: list[Entry], inputs: str) -> None:
        rows = [
            (
                entry.id,
                entry.revision,
                inputs,
                "\n".join(_lemmas(entry)),
                score.frequency,
                score.pair_frequency,
                *(getattr(score, name, None) for name in SCORE_COLUMNS),
            )
            for entry, score in zip(entries, self.score(entries), strict=True)
        ]
        used = [entry for entry, row in zip(entries, rows, strict=True) if row[4]]
        seen = [
            row
            for language in {entry.language for entry in used}
            for row in self._observations([entry for entry in used if entry.language == language])
        ]
        with self.database.writing():
            self._delete_scores([entry.id for entry in entries])
            self.database.load(scores, rows)
            self.database.load(observations, seen)

    def _delete_scores(self, ids: list[str]) -> None:
        with self.database.writing() as connection:
            for batch in batches(ids):
                for table in (scores, observations):
                    connection.execute(delete(table).where(table.c.entry_id.in_(batch)))

    def _observations(self, entries: Sequence[Entry]) -> Iterator[tuple[Any, ...]]:
        batch = self._batch(entries)
        names = [name for name in OBSERVED if name != "substitution"]
        counts = {
            name: np.zeros((len(entries), len(DIMENSIONS[name].values)), int) for name in names
        }
        for matches in self._counted_matches(entries, batch):
            for name in names:
                np.add.at(counts[name], (matches.template, matches.uses.values(name)), 1)
        strengths = {
            name: borne_out(each, each.sum(axis=1, keepdims=True)).tolist()
            for name, each in counts.items()
        }
        for row, (entry, template) in enumerate(zip(entries, batch.templates, strict=False)):
            for facet in Facets(entry, template).dimensions():
                if facet.component is None and facet.name in counts:
                    seen = counts[facet.name][row].tolist()
                    for value, count, strength in zip(
                        DIMENSIONS[facet.name].values, seen, strengths[facet.name][row], strict=True
                    ):
                        yield entry.id, facet.name, value, count, sum(seen), strength or None


def _lemmas(entry: Entry) -> list[str]:
    return sorted({part.lemma for part in entry.components if is_fixed(part)})
