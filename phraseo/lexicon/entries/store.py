"""Reading and writing entries. Every write belongs to a change, and leaves a revision."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Executable, Table, bindparam, delete, func, select

from phraseo.errors import ConflictError
from phraseo.interface import command
from phraseo.lexicon.storage.changes import Changes
from phraseo.lexicon.storage.folder import Folder
from phraseo.model.collation import sort_key
from phraseo.model.entry import Entry, Expression
from phraseo.model.forms import identity
from phraseo.model.record import Record, read_entry
from phraseo.model.text import key
from phraseo.schema import entries as tables
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import components, entries, redirects, revisions

PAGE = 2000
FEW_SETS = 200
LIVING = entries.c.status != "rejected"
_DOCUMENTS = select(entries.c.document, entries.c.revision)
_IN_LANGUAGE = entries.c.language == bindparam("code")
_WITH_FORM = _DOCUMENTS.where(_IN_LANGUAGE, entries.c.form_key == bindparam("form_key"))
_REDIRECTS = select(redirects)
IndexRows = dict[Table, list[tuple[Any, ...]]]


class Revision(NamedTuple):
    number: int
    change_id: int
    document: str | None
    step: int


@dataclass(eq=False)
class EntryStore:
    _folder: Folder
    _database: Database
    _changes: Changes

    def entries(
        self, ids: Expression | Iterable[Expression] | None = None, *, language: str | None = None
    ) -> Iterator[Entry]:
        """Stream entries: those with these ids, in that order, or all in alphabetical order.

        The id of a merged entry gives its successor, and an unknown id gives nothing. Without
        `language`, entries of every language come.
        """
        wanted = [entries.c.language == self._folder.code(language)] if language else []
        if ids is None:
            return self._all_entries(wanted)
        given = [ids] if isinstance(ids, Expression) else ids
        return self._entries_by_id((e if isinstance(e, str) else e.id for e in given), wanted)

    def ids_with(self, lemmas: Iterable[str], language: str | None = None) -> list[str]:
        """The entries that hold all these lemmas, as components or as their alternatives."""
        asked = {f"lemma{at}": key(lemma) for at, lemma in enumerate(set(lemmas))}
        rows = self._database.rows(_holding(len(asked)), code=self._folder.code(language), **asked)
        return sorted(row[0] for row in rows)

    def holding(self, lemma_sets: Iterable[frozenset[str]], language: str) -> set[str]:
        """The entries that hold all the lemmas of any of these sets."""
        asked, holders = list(lemma_sets), defaultdict[str, set[str]](set)
        if len(asked) <= FEW_SETS:
            return {own for lemmas in asked for own in self.ids_with(lemmas, language)}
        query = select(components.c.lemma, components.c.entry_id).join(
            entries, (entries.c.id == components.c.entry_id) & (entries.c.language == language)
        )
        for lemma, own in self._database.rows(query):
            holders[lemma].add(own)
        sides = (sorted((holders[lemma] for lemma in lemmas), key=len) for lemmas in asked)
        return {own for each in sides for own in set.intersection(*each)}

    def count(self, language: str | None = None) -> int:
        """The number of entries, in all languages or in one."""
        wanted = [entries.c.language == self._folder.code(language)] if language else []
        return int(self._database.value(select(func.count()).select_from(entries).where(*wanted)))

    def languages(self) -> list[str]:
        return sorted(self._database.column(select(entries.c.language).distinct()))

    def where(self, *conditions: ColumnElement[bool]) -> list[Entry]:
        return _in_order(self._database.rows(_DOCUMENTS.where(*conditions)))

    def with_form(self, form: str, code: str) -> list[Entry]:
        return _in_order(self._database.rows(_WITH_FORM, code=code, form_key=key(form)))

    def alphabetical_ids(self, *conditions: ColumnElement[bool]) -> list[str]:
        """Each entry is placed as its own language would place it."""
        query = select(entries.c.form, entries.c.language, entries.c.id).where(*conditions)
        placed = (
            (sort_key(form, code), code, own) for form, code, own in self._database.rows(query)
        )
        return [own for *_, own in sorted(placed)]

    def _all_entries(self, wanted: list[ColumnElement[bool]]) -> Iterator[Entry]:
        """A transaction to each page, so that the caller may write between two entries."""
        for page in batches(self.alphabetical_ids(*wanted), PAGE):
            found = {entry.id: entry for entry in self.where(entries.c.id.in_(page))}
            yield from (found[own] for own in page if own in found)

    def _entries_by_id(
        self, ids: Iterable[str], wanted: list[ColumnElement[bool]]
    ) -> Iterator[Entry]:
        for batch in batches(ids, PAGE):
            with self._database.reading():
                moved = self.successors(batch)
                current = [moved.get(entry_id, entry_id) for entry_id in batch]
                query = _DOCUMENTS.where(*wanted) if wanted else _DOCUMENTS
                rows = self._database.rows_among(query, entries.c.id, current)
            found = {entry.id: entry for entry in _in_order(rows)}
            yield from (found[entry_id] for entry_id in current if entry_id in found)

    def successors(self, ids: Iterable[str]) -> dict[str, str]:
        """Where the ids of merged entries lead in the end."""
        steps: dict[str, str] = {}
        while ids:
            found = dict(self._database.rows_among(_REDIRECTS, redirects.c.entry_id, ids))
            steps |= found
            ids = [new for new in found.values() if new not in steps]
        for old in steps:
            passed = {old}
            while steps[old] in steps and steps[old] not in passed:
                passed.add(steps[old])
                steps[old] = steps[steps[old]]
        return steps

    def forms(self, ids: Iterable[str]) -> dict[str, str]:
        """The forms of those entries that exist."""
        query = select(entries.c.id, entries.c.form)
        return dict(self._database.rows_among(query, entries.c.id, ids))

    def namesakes(self, entry: Entry) -> list[Entry]:
        """The other entries that have the same identity."""
        alike = self.where(entries.c.identity == identity(entry))
        return [each for each in alike if each.language == entry.language and each.id != entry.id]

    def refuse_duplicate(self, entry: Entry, *planned: Entry) -> None:
        for other in (*self.namesakes(entry), *planned):
            spelt = f", as '{other.form}'" * (other.form != entry.form)
            raise ConflictError(
                f"'{entry.form}' is already in the lexicon{spelt}. "
                f"Change that one with {command('edit')}, or join the two with {command('merge')}."
            )

    def revisions(self, ids: Iterable[str]) -> dict[str, Revision]:
        """The entries' last revisions."""
        other = revisions.alias()
        last = select(func.max(other.c.revision)).where(other.c.entry_id == revisions.c.entry_id)
        query = select(revisions).where(revisions.c.revision == last.scalar_subquery())
        rows = self._database.rows_among(query, revisions.c.entry_id, ids)
        return {row[0]: Revision(*row[1:]) for row in rows}

    def history(self, ids: Iterable[str]) -> dict[str, list[Revision]]:
        """All the revisions of entries, oldest first."""
        found = defaultdict(list)
        query = select(revisions).order_by(revisions.c.entry_id, revisions.c.revision)
        for row in self._database.rows_among(query, revisions.c.entry_id, ids):
            found[row[0]].append(Revision(*row[1:]))
        return found

    def touched(self, *, change: int) -> list[str]:
        """The entries that a change wrote."""
        return sorted(
            set(self._database.column(select(revisions.c.entry_id).filter_by(change_id=change)))
        )

    def records(self, ids: Iterable[str]) -> dict[str, Record]:
        """The stored records, those of removed and merged entries included."""
        return {
            entry_id: Record.read(last.document, last.number)
            for entry_id, last in self.revisions(ids).items()
            if last.document
        }

    def write(self, records: Mapping[str, Record | None]) -> None:
        """Write records by id, inside a change.

        Passing None removes the entry. A later import may add it again.
        """
        for batch in batches(records):
            latest = self.revisions(batch)
            documents = {}
            for entry_id in batch:
                record, last = records[entry_id], latest.get(entry_id)
                document = record.document if record else None
                if document != (last.document if last else None):
                    documents[entry_id] = document
            if not documents:
                continue
            numbers = self._keep_revisions(documents, latest, records)
            rows: IndexRows = defaultdict(list)
            for entry_id, document in documents.items():
                if record := records[entry_id]:
                    add_rows(rows, record, numbers[entry_id], document)
            self.reindex([entry_id for entry_id in documents if entry_id in latest], rows)

    def _keep_revisions(
        self,
        documents: dict[str, str | None],
        latest: dict[str, Revision],
        records: Mapping[str, Record | None],
    ) -> dict[str, int]:
        """Keep one revision of an entry for each transaction, and none if it ends as it began.

        An entry from another lexicon goes on from the revision that it had there.
        """
        change, step = self._changes.number(), self._changes.step()
        again = [each for each in documents if each in latest and latest[each].step == step]
        if again:
            with self._database.writing() as connection:
                superseded = delete(revisions).where(revisions.c.entry_id.in_(again))
                # The sum keeps SQLite from walking a large change's index for each batch.
                connection.execute(superseded.where(revisions.c.step + 0 == step))
        earlier = {each: last for each, last in latest.items() if last.step != step}
        earlier |= self.revisions(again)
        numbers, rows = {}, []
        for entry_id, document in documents.items():
            record = records[entry_id]
            brought = max(record.entry.revision - 1, 0) if record else 0
            before = earlier.get(entry_id, Revision(brought, 0, None, 0))
            numbers[entry_id] = before.number + (document != before.document)
            if document != before.document:
                rows.append((entry_id, numbers[entry_id], change, document, step))
        self._database.load(revisions, rows)
        return numbers

    def reindex(self, ids: list[str], rows: IndexRows) -> None:
        """Delete the index rows of these entries, and add others."""
        for table in (*tables.INDEXES, entries) if ids else ():
            self._database.execute(delete(table).where(table.c[0].in_(ids)))
        for table, values in rows.items():
            self._database.load(table, values)


def _in_order(rows: Iterable[Any]) -> list[Entry]:
    return sorted((read_entry(*row) for row in rows), key=lambda entry: (entry.form, entry.id))


@cache
def _holding(lemmas: int) -> Executable:
    having = (components.c.lemma == bindparam(f"lemma{at}") for at in range(lemmas))
    holders = (entries.c.id.in_(select(components.c.entry_id).where(each)) for each in having)
    return select(entries.c.id).where(_IN_LANGUAGE, *holders)


def add_rows(rows: IndexRows, record: Record, revision: int, document: str | None) -> None:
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
    rows[tables.entry_labels] += [(own, label) for label in entry.labels]
    rows[tables.links] += dict.fromkeys(
        (own, k.kind, k.target, k.variant_kind) for k in entry.links
    )
    rows[tables.entry_sources] += [(own, source) for source in record.sources]
    rows[tables.lookup_keys] += [(own, loose) for loose in looser]
