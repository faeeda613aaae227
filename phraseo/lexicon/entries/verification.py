"""Verifying the entries against their history, and repairing their index rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select, union

from phraseo.lexicon.entries.store import EntryStore, IndexRows, add_rows
from phraseo.lexicon.storage.maintenance import past_repair
from phraseo.model.health import Damage
from phraseo.model.record import Record
from phraseo.progress import track
from phraseo.schema.annotations import annotations
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import INDEXES, changes, entries, revisions


@dataclass(eq=False)
class Verification:
    _database: Database
    _store: EntryStore

    def history_damage(self) -> Iterator[Damage]:
        lost = {
            "history": select(revisions.c.change_id).except_(select(changes.c.id)),
            "labels": select(annotations.c.entry_id).except_(select(revisions.c.entry_id)),
        }
        with self._database.reading() as connection:
            counts = {part: len(connection.execute(query).all()) for part, query in lost.items()}
        if counts["history"]:
            yield past_repair("history", f"changes are missing ({counts['history']:,})")
        if counts["labels"]:
            yield past_repair("labels", f"labelled entries are missing ({counts['labels']:,})")

    def repair_indexes(self) -> tuple[int, list[Damage]]:
        """Write again the index rows that differ from their entries, and count those entries."""
        known = union(select(entries.c.id), *(select(t.c.entry_id) for t in (revisions, *INDEXES)))
        ids = sorted(self._database.column(known))
        repaired, damage = 0, []
        for batch in track([*batches(ids)], "Checking entries"):
            wrong, _, found = self._compared_entries(batch)
            damage += found
            if wrong:
                with self._database.writing():
                    wrong, rows, _ = self._compared_entries(wrong)
                    self._store.reindex(wrong, rows)
                repaired += len(wrong)
        return repaired, damage

    def _compared_entries(self, ids: list[str]) -> tuple[list[str], IndexRows, list[Damage]]:
        """The entries that are wrongly indexed, their right rows, and those beyond repair."""
        stored: dict[str, IndexRows] = defaultdict(lambda: defaultdict(list))
        with self._database.reading() as connection:
            latest = self._store.revisions(ids)
            for table in (entries, *INDEXES):
                for row in connection.execute(select(table).where(table.c[0].in_(ids))):
                    stored[row[0]][table].append(tuple(row))
        wrong, damage = [], []
        right: IndexRows = defaultdict(list)
        for entry_id in ids:
            number, _, document, _ = latest.get(entry_id, (0, 0, None, 0))
            held = stored[entry_id]
            due: IndexRows = defaultdict(list)
            try:
                if document:
                    add_rows(due, Record.read(document, number), number, document)
                sound = all(row[-1] == document for row in held[entries])
            except (ValueError, KeyError, TypeError):
                sound = False
            if not sound:
                form = next((row[3] for row in held[entries]), entry_id)
                damage.append(past_repair(f"entry '{form}'", "it differs from its history"))
            elif any(Counter(held[t]) != Counter(due[t]) for t in {*held, *due}):
                wrong.append(entry_id)
                for table, values in due.items():
                    right[table] += values
        return wrong, right, damage
