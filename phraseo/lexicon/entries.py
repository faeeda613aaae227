"""Reading entries: by id, by any wording of the expression, or all of them."""

from collections.abc import Iterable, Iterator

from sqlalchemy import ColumnElement, func, literal, select, tuple_

from phraseo.errors import InputError, NotFoundError
from phraseo.lexicon.analysis import Analysis
from phraseo.model.entry import Entry
from phraseo.model.forms import identity_of, lookup_keys
from phraseo.model.record import read_entry
from phraseo.model.text import key
from phraseo.model.validation import line
from phraseo.schema import entries as tables
from phraseo.schema.database import batches
from phraseo.schema.entries import components, entries, redirects

PAGE = 2000
_ORDER = (entries.c.form_key, entries.c.language, entries.c.id)
_DOCUMENTS = select(entries.c.document, entries.c.revision)

BY_LEMMAS = "4:"


class AmbiguousError(InputError):
    """Several entries fit an expression."""

    def __init__(self, expression: str, fits: list[Entry]) -> None:
        listed = "".join(f"\n  {entry.form}  ({entry.id})" for entry in fits)
        super().__init__(f"Several entries fit '{expression}'. Give one's form or id:{listed}")
        self.fits = fits


class Entries(Analysis):
    def entry(self, expression: str, language: str | None = None) -> Entry:
        """The one entry that an expression or an id means."""
        fits = self.lookup(expression, language)
        if len(fits) > 1:
            raise AmbiguousError(expression, fits)
        if not fits:
            raise NotFoundError(
                f"No entry fits '{expression}'. Look for it with 'phraseo search', "
                "or make it with 'phraseo add'."
            )
        return fits[0]

    def lookup(self, expression: str, language: str | None = None) -> list[Entry]:
        """The entries that fit best: by id, by exact form, or else by ever looser keys."""
        expression = line(expression)
        in_language = entries.c.language == self._language(language)
        with self.database.reading():
            exact = self._where(in_language, entries.c.form_key == key(expression))
            if exact:
                return [entry for entry in exact if entry.form == expression] or exact
            if by_id := list(self.entries([expression])):
                return by_id
            if not any(map(str.isalnum, expression)):
                return []
            same = identity_of(expression, self._language(language))
            if fits := self._where(in_language, entries.c.identity == same):
                return fits
            typed = self.analyse(expression, language)
            for loose in lookup_keys(typed)[1:]:
                if typed.bare and loose.startswith(BY_LEMMAS):
                    continue  # *have word* is no nearer to *have words* than to *have a word*
                keyed = select(tables.lookup_keys.c.entry_id).filter_by(key=loose)
                if fits := self._where(in_language, entries.c.id.in_(keyed)):
                    return [entry for entry in fits if entry.status != "rejected"] or fits
        return []

    def entries(
        self, ids: Iterable[str] | None = None, *, language: str | None = None
    ) -> Iterator[Entry]:
        """Stream entries: those with these ids, in that order, or all in alphabetical order.

        The id of a merged entry gives its successor, and an unknown id gives nothing. Without
        `language`, entries of every language come.
        """
        wanted = [entries.c.language == self._language(language)] if language else []
        return self._all_entries(wanted) if ids is None else self._entries_by_id(ids, wanted)

    def entry_ids_with(self, lemmas: Iterable[str], language: str | None = None) -> list[str]:
        """The entries that hold all these lemmas, as components or as their alternatives."""
        holding = [
            entries.c.id.in_(select(components.c.entry_id).filter_by(lemma=key(lemma)))
            for lemma in set(lemmas)
        ]
        query = select(entries.c.id).where(entries.c.language == self._language(language), *holding)
        with self.database.reading() as connection:
            return sorted(connection.scalars(query))

    def entries_linking_to(self, entry: Entry, kind: str) -> list[Entry]:
        """Those, not rejected, with a link of a kind to an entry: its variants, for one."""
        linking = select(tables.links.c.entry_id).filter_by(kind=kind, target=entry.id)
        return self._where(entries.c.id.in_(linking), entries.c.status != "rejected")

    def entry_count(self, language: str | None = None) -> int:
        wanted = [entries.c.language == self._language(language)] if language else []
        with self.database.reading() as connection:
            return connection.scalar(select(func.count()).select_from(entries).where(*wanted)) or 0

    def entries_version(self) -> int:
        """A number that grows whenever any entry changes."""
        return int(self.setting("entries_version", 0))

    def _where(self, *conditions: ColumnElement[bool]) -> list[Entry]:
        with self.database.reading() as connection:
            rows = connection.execute(_DOCUMENTS.where(*conditions)).all()
        return sorted((read_entry(*row) for row in rows), key=lambda entry: (entry.form, entry.id))

    def _all_entries(self, wanted: list[ColumnElement[bool]]) -> Iterator[Entry]:
        """A transaction to each page, so that the caller may write between two entries."""
        pages = _DOCUMENTS.add_columns(*_ORDER).where(*wanted).order_by(*_ORDER).limit(PAGE)
        query = pages
        while True:
            with self.database.reading() as connection:
                rows = connection.execute(query).all()
            yield from (read_entry(row[0], row[1]) for row in rows)
            if len(rows) < PAGE:
                return
            query = pages.where(tuple_(*_ORDER) > tuple_(*map(literal, rows[-1][2:])))

    def _entries_by_id(
        self, ids: Iterable[str], wanted: list[ColumnElement[bool]]
    ) -> Iterator[Entry]:
        for batch in batches(ids, PAGE):
            with self.database.reading():
                moved = self._successors(batch)
                current = [moved.get(entry_id, entry_id) for entry_id in batch]
                found = {
                    entry.id: entry for entry in self._where(entries.c.id.in_(current), *wanted)
                }
            yield from (found[entry_id] for entry_id in current if entry_id in found)

    def _successors(self, ids: Iterable[str]) -> dict[str, str]:
        """Where the ids of merged entries lead in the end."""
        steps: dict[str, str] = {}
        with self.database.reading() as connection:
            for batch in batches(ids):
                while batch:
                    query = select(redirects).where(redirects.c.entry_id.in_(batch))
                    found = {row.entry_id: row.successor for row in connection.execute(query)}
                    steps |= found
                    batch = [new for new in found.values() if new not in steps]
        for old in steps:
            passed = {old}
            while steps[old] in steps and steps[old] not in passed:
                passed.add(steps[old])
                steps[old] = steps[steps[old]]
        return steps

    def _forms(self, ids: Iterable[str]) -> dict[str, str]:
        query = select(entries.c.id, entries.c.form)
        with self.database.reading() as connection:
            return {
                entry_id: form
                for batch in batches(ids)
                for entry_id, form in connection.execute(query.where(entries.c.id.in_(batch)))
            }
