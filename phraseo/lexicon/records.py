"""Writing entries: every write belongs to a change, and leaves a revision in the history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Table, delete, func, insert, select, update

from phraseo.lexicon.entries import Entries
from phraseo.model.record import Record
from phraseo.model.text import key
from phraseo.model.validation import line
from phraseo.schema import entries as tables
from phraseo.schema.database import batches
from phraseo.schema.entries import changes, revisions

_acting: ContextVar[str | None] = ContextVar("acting_user", default=None)


class Revision(NamedTuple):
    number: int
    change_id: int
    document: str | None


@dataclass
class _OpenChange:
    transaction: object
    summary: str
    id: int | None = None
    """None until something is written."""


class Records(Entries):
    @contextmanager
    def acting_as(self, user: str) -> Iterator[None]:
        """Credit `user` with the changes made inside, in this thread or task alone."""
        token = _acting.set(user)
        try:
            yield
        finally:
            _acting.reset(token)

    @property
    def acting_user(self) -> str:
        return _acting.get() or self.user

    @contextmanager
    def change(self, summary: str) -> Iterator[None]:
        """Make everything inside one change: all or nothing, and undone in one step."""
        with self.database.writing() as connection:
            transaction, current = connection.get_transaction(), connection.info.get("change")
            if current is None or current.transaction is not transaction:
                connection.info["change"] = _OpenChange(transaction, line(summary[:1000]))
            yield

    def _change_summary(self) -> str:
        with self.database.writing() as connection:
            return str(connection.info["change"].summary)

    def _change_id(self, **details: Any) -> int:
        """The number of the change under way. `details` are columns of its row to set."""
        with self.database.writing() as connection:
            current: _OpenChange = connection.info["change"]
            if current.id is None:
                # A sequence would leave a gap in the numbers for each change that is refused.
                current.id = (connection.scalar(select(func.max(changes.c.id))) or 0) + 1
                new = insert(changes).values(
                    id=current.id,
                    made_at=datetime.now(UTC).isoformat(timespec="seconds"),
                    made_by=self.acting_user,
                    summary=current.summary,
                    undone=False,
                    imported=[],
                    withdrawn=[],
                )
                connection.execute(new)
            if details:
                connection.execute(update(changes).filter_by(id=current.id).values(details))
            return current.id

    def _revisions(self, ids: Iterable[str], before: int | None = None) -> dict[str, Revision]:
        """The entries' last revisions, or the last that are older than a change."""
        other = revisions.alias()
        last = select(func.max(other.c.revision)).where(other.c.entry_id == revisions.c.entry_id)
        if before is not None:
            last = last.where(other.c.change_id < before)
        query = select(revisions).where(revisions.c.revision == last.scalar_subquery())
        with self.database.reading() as connection:
            return {
                row[0]: Revision(*row[1:])
                for batch in batches(ids)
                for row in connection.execute(query.where(revisions.c.entry_id.in_(batch)))
            }

    def _records(self, ids: Iterable[str]) -> dict[str, Record]:
        """The stored records, those of removed and merged entries included."""
        return {
            entry_id: Record.read(last.document, last.number)
            for entry_id, last in self._revisions(ids).items()
            if last.document
        }

    def _store(self, records: Mapping[str, Record | None]) -> None:
        """Write records by id, inside `change`. None takes an entry away and bars no return."""
        for batch in batches(records):
            latest = self._revisions(batch)
            documents = {}
            for entry_id in batch:
                record, last = records[entry_id], latest.get(entry_id)
                document = record.document if record else None
                if document != (last.document if last else None):
                    documents[entry_id] = document
            if not documents:
                continue
            numbers = self._keep_revisions(documents, latest, records)
            self.set_setting("entries_version", self.entries_version() + 1)
            rows: dict[Table, list[tuple[Any, ...]]] = defaultdict(list)
            for entry_id, document in documents.items():
                if record := records[entry_id]:
                    add_rows(rows, record, numbers[entry_id], document)
            self._unindex([entry_id for entry_id in documents if entry_id in latest])
            for table, values in rows.items():
                self.database.load(table, values)

    def _keep_revisions(
        self,
        documents: dict[str, str | None],
        latest: dict[str, Revision],
        records: Mapping[str, Record | None],
    ) -> dict[str, int]:
        """Keep one revision of an entry for each change, and none if it ends as it began.

        An entry from another lexicon goes on from the revision that it had there.
        """
        change = self._change_id()
        again = [each for each in documents if each in latest and latest[each].change_id == change]
        if again:
            with self.database.writing() as connection:
                superseded = delete(revisions).where(revisions.c.entry_id.in_(again))
                # The sum keeps SQLite from walking a large change's index for each batch.
                connection.execute(superseded.where(revisions.c.change_id + 0 == change))
        earlier = {each: last for each, last in latest.items() if last.change_id != change}
        earlier |= self._revisions(again)
        numbers, rows = {}, []
        for entry_id, document in documents.items():
            record = records[entry_id]
            brought = max(record.entry.revision - 1, 0) if record else 0
            before = earlier.get(entry_id, Revision(brought, 0, None))
            numbers[entry_id] = before.number + (document != before.document)
            if document != before.document:
                rows.append((entry_id, numbers[entry_id], change, document))
        self.database.load(revisions, rows)
        return numbers

    def _unindex(self, ids: list[str]) -> None:
        if not ids:
            return
        with self.database.writing() as connection:
            for table in tables.INDEXES:
                connection.execute(delete(table).where(table.c.entry_id.in_(ids)))
            connection.execute(delete(tables.entries).where(tables.entries.c.id.in_(ids)))


def add_rows(
    rows: dict[Table, list[tuple[Any, ...]]], record: Record, revision: int, document: str | None
) -> None:
    entry, own = record.entry, record.entry.id
    rows[tables.former_names] += [(own, name) for name in record.former]
    if record.successor:
        rows[tables.redirects].append((own, record.successor))
    if record.retired:
        return
    identity, *looser = record.keys
    names = (entry.language, entry.form, key(entry.form), identity)
    state = (entry.category, entry.status, entry.root is None, record.edited)
    rows[tables.entries].append((own, revision, *names, *state, document))
    rows[tables.components] += [
        (own, position, lemma, part.upos, part.relation, part.slot)
        for position, part in enumerate(entry.components)
        for lemma in (part.lemma, *part.alternatives)
    ]
    rows[tables.sense_synsets] += [
        (own, position, synset)
        for position, sense in enumerate(entry.senses)
        for synset in sense.synsets
    ]
    rows[tables.links] += [(own, link.kind, link.target, link.variant_kind) for link in entry.links]
    rows[tables.entry_sources] += [(own, source) for source in record.supplied]
    rows[tables.lookup_keys] += [(own, loose) for loose in looser]
