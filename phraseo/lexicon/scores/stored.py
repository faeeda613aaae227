"""Keeping each entry's scores and observed variation in SQL, for searches and exports."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import delete, select

from phraseo.corpus.facets import OBSERVED, Facets
from phraseo.errors import NotReadyError
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.scores.measures import MEASURES
from phraseo.lexicon.scores.scorer import BATCH, Scorer
from phraseo.lexicon.storage.cache import Cache, Derived, Stamp
from phraseo.lexicon.storage.sources import Sources
from phraseo.lexicon.uses.matching import Matching
from phraseo.measures.constraints import borne_out
from phraseo.model.dimensions import DIMENSIONS
from phraseo.model.entry import Entry
from phraseo.model.shapes import is_fixed
from phraseo.model.source import COUNTED, EVIDENCE, HARVEST
from phraseo.progress import progress
from phraseo.schema.annotations import annotations
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import components
from phraseo.schema.entries import entries as entries_table
from phraseo.schema.scores import SCORE_COLUMNS, observations, scores

SCORES = Derived("scores", (*EVIDENCE, HARVEST), entries=True, labels=True)
WRITTEN = 1000
"""So many entries are written in one transaction."""
FEW = 50
"""After so few changes, only the entries that share words with them are scored again."""
QUICK = 100
"""A caller who will not wait still has so many entries scored."""


@dataclass(eq=False)
class StoredScores:
    _database: Database
    _sources: Sources
    _cache: Cache
    _resources: Resources
    _store: EntryStore
    _matching: Matching
    _scorer: Scorer

    def refresh(self) -> None:
        """Bring the stored scores up to date. Searches and exports do this as they need to."""
        self._cache.tables(SCORES, self._update, self.inputs())

    def inputs(self) -> str:
        """What the scores depend on, besides the sources, the entries and their labels."""
        with self._database.reading():
            languages = sorted({source.language for source in self._sources.all(*COUNTED)})
            weights = [self._scorer.weights(language) for language in languages]
        return json.dumps([weights, [each.version for each in MEASURES if each.lack is None]])

    def _update(self, before: Stamp, now: Stamp) -> None:
        basis = self._cache.basis(SCORES._replace(sources=EVIDENCE), self.inputs())
        stale, gone = self._stale_scores(basis, before.last_label)
        if now.basis != before.basis and not (len(stale) > QUICK and self._cache.hurried):
            stale += self._newly_harvested(basis, {*stale})
        if len(stale) > QUICK and self._cache.hurried:
            raise NotReadyError("The scores are still being worked out.")
        with progress("Scoring entries", len(stale)) as advance:
            for ids in batches(stale, BATCH):
                self._store_scores(list(self._store.entries(ids)), basis)
                advance(len(ids))
        self._delete_scores(gone)

    def _stale_scores(self, inputs: str, last_label: int) -> tuple[list[str], list[str]]:
        """The entries to score, and those that are gone. An edit changes its rivals' counts."""
        joined = entries_table.outerjoin(scores, scores.c.entry_id == entries_table.c.id)
        fresh = (scores.c.revision == entries_table.c.revision) & scores.c.inputs.startswith(inputs)
        changed = (
            select(entries_table.c.id, scores.c.lemmas)
            .select_from(joined)
            .where(fresh.is_not(True))
            .limit(FEW + 1)
        )
        removed = select(scores.c.entry_id, scores.c.lemmas).where(
            scores.c.entry_id.not_in(select(entries_table.c.id))
        )
        with self._database.reading() as connection:
            edited, gone = (
                {row[0]: row[1] for row in connection.execute(query)}
                for query in (changed, removed)
            )
            if len(edited) + len(gone) > FEW:
                every = select(entries_table.c.id).limit(QUICK + 1 if self._cache.hurried else None)
                return list(connection.scalars(every)), list(gone)
            relabelled = select(annotations.c.entry_id).where(annotations.c.id > last_label)
            held = [set(text.split("\n")) for text in (edited | gone).values() if text]
            held += [set(_lemmas(entry)) for entry in self._store.entries(edited)]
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
            return list(
                self._store.forms({*edited, *within, *connection.scalars(relabelled)})
            ), list(gone)

    def _newly_harvested(self, basis: str, apart_from: set[str]) -> list[str]:
        """A harvest changes the scores of the entries that it serves, and of no others."""
        held = dict(self._database.rows(select(scores.c.entry_id, scores.c.inputs)))
        with self._database.reading():
            entries = self._store.entries(held.keys() - apart_from)
            return [each.id for each in entries if held[each.id] != self._marked(basis, each)]

    def _marked(self, basis: str, entry: Entry) -> str:
        records = self._resources.of(entry.language).corpora.of_entry(entry).records
        return basis + "".join(f" {each.harvest}" for each in records)

    def _store_scores(self, entries: list[Entry], inputs: str) -> None:
        harvests = self._sources.all(HARVEST)
        rows: list[tuple[Any, ...]] = [
            (
                entry.id,
                entry.revision,
                self._marked(inputs, entry) if harvests else inputs,
                "\n".join(_lemmas(entry)),
                score.frequency,
                score.pair_frequency,
                *(getattr(score, name) for name in SCORE_COLUMNS),
            )
            for entry, score in zip(entries, self._scorer.score(entries), strict=True)
        ]
        used = [entry for entry, row in zip(entries, rows, strict=True) if row[4]]
        seen = defaultdict(list)
        for language in {entry.language for entry in used}:
            for row in self._observations([entry for entry in used if entry.language == language]):
                seen[row[0]].append(row)
        for part in batches(sorted(rows), WRITTEN):
            with self._database.writing():
                self._delete_scores([row[0] for row in part])
                self._database.load(scores, part)
                self._database.load(observations, (each for row in part for each in seen[row[0]]))
            if len(part) == WRITTEN:
                self._database.give_way()

    def _delete_scores(self, ids: list[str]) -> None:
        for batch in batches(ids, WRITTEN):
            with self._database.writing() as connection:
                for table in (scores, observations):
                    connection.execute(delete(table).where(table.c.entry_id.in_(batch)))

    def _observations(self, entries: Sequence[Entry]) -> Iterator[tuple[Any, ...]]:
        view = self._resources.of(entries[0].language)
        names = [name for name in OBSERVED if name != "substitution"]
        counts = {
            name: np.zeros((len(entries), len(DIMENSIONS[name].values)), int) for name in names
        }
        for matches in self._matching.counted_matches(view, entries):
            for name in names:
                np.add.at(counts[name], (matches.template, matches.uses.values(name)), 1)
        strengths = {
            name: borne_out(each, each.sum(axis=1, keepdims=True)).tolist()
            for name, each in counts.items()
        }
        for row, (entry, template) in enumerate(
            zip(entries, view.corpora.templates(entries), strict=True)
        ):
            for facet in Facets(entry, template).dimensions():
                if facet.component is None and facet.name in counts:
                    seen = counts[facet.name][row].tolist()
                    for value, count, strength in zip(
                        DIMENSIONS[facet.name].values, seen, strengths[facet.name][row], strict=True
                    ):
                        yield entry.id, facet.name, value, count, sum(seen), strength or None


def _lemmas(entry: Entry) -> list[str]:
    return sorted({part.lemma for part in entry.components if is_fixed(part)})
