"""Verifying the database, the entries and the sources, against themselves and each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import Table, inspect, select, union

from phraseo.arrays import load_arrays
from phraseo.corpus.counts import PairCounts
from phraseo.corpus.shard import Shard, open_corpus
from phraseo.errors import PhraseoError
from phraseo.lexicon.records import Records, add_rows
from phraseo.lexicon.seals import breaches
from phraseo.model.health import Damage
from phraseo.model.patterns import RELATIONS
from phraseo.model.record import Record
from phraseo.model.source import Source
from phraseo.progress import track
from phraseo.schema.annotations import annotations
from phraseo.schema.database import batches
from phraseo.schema.entries import INDEXES, changes, entries, revisions
from phraseo.schema.versions import all_tables

RESTORE = "Copy the folder as it is, then restore a backup with 'phraseo restore'."
Rows = dict[Table, list[tuple[Any, ...]]]


class Verification(Records):
    def _database_damage(self) -> list[Damage]:
        try:
            with self.database.reading() as connection:
                faults = []
                if self.database.sqlite:
                    said = connection.exec_driver_sql("PRAGMA integrity_check(5)").scalars()
                    faults += [" ".join(each.split()) for each in said if each != "ok"]
                missing = set(all_tables().tables).difference(inspect(connection).get_table_names())
                faults += [f"the table {name} is missing" for name in sorted(missing)]
        except PhraseoError as error:
            faults = [str(getattr(error.__cause__, "orig", error))]
        return [Damage("database", fault, RESTORE) for fault in faults]

    def _history_damage(self) -> Iterator[Damage]:
        lost = {
            "history": select(revisions.c.change_id).except_(select(changes.c.id)),
            "labels": select(annotations.c.entry_id).except_(select(revisions.c.entry_id)),
        }
        with self.database.reading() as connection:
            counts = {part: len(connection.execute(query).all()) for part, query in lost.items()}
        if counts["history"]:
            yield Damage("history", f"{counts['history']:,} changes are missing", RESTORE)
        if counts["labels"]:
            yield Damage("labels", f"{counts['labels']:,} labelled entries are missing", RESTORE)

    def _mend_entries(self) -> tuple[int, list[Damage]]:
        """Write again the index rows that differ from their entries, and count those entries."""
        known = union(select(entries.c.id), *(select(t.c.entry_id) for t in (revisions, *INDEXES)))
        with self.database.reading() as connection:
            ids = sorted(connection.scalars(known))
        mended, damage = 0, []
        for batch in track([*batches(ids)], "Checking entries"):
            wrong, _, found = self._compared_entries(batch)
            damage += found
            if wrong:
                with self.database.writing():
                    wrong, rows, _ = self._compared_entries(wrong)
                    self._unindex(wrong)
                    for table, values in rows.items():
                        self.database.load(table, values)
                    self.set_setting("entries_version", self.entries_version() + 1)
                mended += len(wrong)
        return mended, damage

    def _compared_entries(self, ids: list[str]) -> tuple[list[str], Rows, list[Damage]]:
        """The entries that are wrongly indexed, their right rows, and those past mending."""
        stored: dict[str, Rows] = defaultdict(lambda: defaultdict(list))
        with self.database.reading() as connection:
            latest = self._revisions(ids)
            for table in (entries, *INDEXES):
                for row in connection.execute(select(table).where(table.c[0].in_(ids))):
                    stored[row[0]][table].append(tuple(row))
        wrong, damage = [], []
        right: Rows = defaultdict(list)
        for entry_id in ids:
            number, _, document = latest.get(entry_id, (0, 0, None))
            held = stored[entry_id]
            due: Rows = defaultdict(list)
            try:
                if document:
                    add_rows(due, Record.read(document, number), number, document)
                sound = all(row[-1] == document for row in held[entries])
            except (ValueError, KeyError, TypeError):
                sound = False
            if not sound:
                form = next((row[3] for row in held[entries]), entry_id)
                damage.append(Damage(f"entry '{form}'", "it differs from its history", RESTORE))
            elif any(Counter(held[t]) != Counter(due[t]) for t in {*held, *due}):
                wrong.append(entry_id)
                for table, values in due.items():
                    right[table] += values
        return wrong, right, damage

    def _source_damage(self) -> Iterator[Damage]:
        for source in track(self.sources(), "Checking sources"):
            folder, sealed = self._source_folder(source.id), source.details.get("sealed", {})
            faults = [*breaches(self.database, source.id, folder, sealed)]
            if source.kind == "corpus" and not faults:
                try:
                    faults += self._corpus_faults(source)
                except PhraseoError as error:
                    faults.append(str(error).partition(". ")[0])
            if faults and source in self.sources():  # else it was removed while it was read
                remedy = (
                    f"Copy sources/{source.id} from a backup; or run 'phraseo remove --source "
                    f'"{source.name}"\' and import it again. Your own work is kept.'
                )
                yield from (Damage(f"source '{source.name}'", fault, remedy) for fault in faults)

    def _corpus_faults(self, source: Source) -> Iterator[str]:
        folder = self._source_folder(source.id)
        shards = open_corpus(folder, source.name, source.details["shards"])
        found = {
            "words": sum(shard.size for shard in shards),
            "sentences": sum(len(shard.starts) - 1 for shard in shards),
        }
        counts = PairCounts(*load_arrays(folder / "counts.arrays"))
        found |= {f"{relation} pairs": counts[relation].total for relation in RELATIONS}
        for what, count in found.items():
            if source.sizes.get(what, count) != count:
                yield f"it holds {count:,} {what}, not {source.sizes[what]:,}"
        for file in source.details["shards"]:
            if not _is_indexed(Shard.open(folder / file)):
                yield f"the lemma index of {file} does not fit its words"


def _is_indexed(shard: Shard) -> bool:
    lemmas = np.arange(len(shard.lemmas))
    listed = lemmas.repeat(shard.lemma_frequencies(lemmas))
    return np.array_equal(shard.lemma[shard.arrays["postings"]], listed)
