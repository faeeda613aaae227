"""Searching entries."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, Select, case, func, select

from phraseo.errors import InputError, one_of
from phraseo.interface import command
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.scores.stored import StoredScores
from phraseo.lexicon.search.index import (
    SearchIndex,
    Spellings,
    begins,
    spaced,
)
from phraseo.lexicon.search.readings import QueryReadings
from phraseo.lexicon.search.vocabulary import SearchVocabulary
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.entry import Entry
from phraseo.model.search_words import search_words
from phraseo.model.source import HARVEST, WORDNETS
from phraseo.model.text import some
from phraseo.schema.database import Database
from phraseo.schema.scores import scores
from phraseo.schema.search import search_entries, search_terms

if TYPE_CHECKING:
    from phraseo.lexicon.search.fields import Compiler
    from phraseo.model.query import Query

NARROW = 10_000
"""A word with fewer entries than this leads a search, and the rest is tried on those alone."""
BROAD = 20_000
"""With more matches than this, a page is found sooner by walking the entries in order."""
SCATTERED = 50
"""Scores have no bearing on that order, so with them this many pages of matches are enough."""
_index = search_entries.c
_BY_FORM = (_index.sort_key, _index.language, _index.id)


@dataclass(frozen=True)
class Hit:
    expression: str
    language: str
    category: str | None
    status: str
    definition: str
    """That of the sense that fits the query's words best."""
    id: str
    scores: dict[str, float | None] = field(repr=False)
    matched: tuple[str, ...] = ()
    """Its words that the query's `under()` found, or its translations that were found."""


@dataclass(frozen=True)
class SearchPage:
    hits: list[Hit]
    total: int
    page: int
    pages: int
    scores: tuple[str, ...]
    """The scores that each hit carries: those that were searched for, sorted by or asked for."""
    notes: tuple[str, ...]
    """How the query was read, where that may surprise."""
    complete: bool = True
    """False if the caller would not wait for many new entries to be indexed."""


@dataclass(frozen=True)
class _Result:
    query: "Query"
    compiler: "Compiler"
    test: ColumnElement[bool]
    total: int
    notes: list[str]
    complete: bool


@dataclass(eq=False)
class Search:
    _folder: Folder
    _database: Database
    _sources: Sources
    _resources: Resources
    _store: EntryStore
    _scores: StoredScores
    _index: SearchIndex
    _vocabulary: SearchVocabulary
    _readings: QueryReadings

    def search(
        self,
        query: str = "",
        *,
        language: str | None = None,
        sort: str | None = None,
        reverse: bool = False,
        page: int = 1,
        limit: int = 20,
        show: Iterable[str] = (),
        filters: str = "",
    ) -> SearchPage:
        """One page of the entries that match a query. A `limit` of 0 puts all on one page.

        `sort` is relevance, form, category, status or a score, which sorts highest first and
        unscored entries last. `show` names more scores for the hits to carry. `filters` is a
        second query, which narrows the result and never changes how the first is read.
        """
        from phraseo.lexicon.search.fields import NUMBERS

        if page < 1 or limit < 0:
            raise InputError("Pages are numbered from 1, and the limit cannot be negative.")
        orders = ("relevance", "form", "language", "category", "status", *NUMBERS)
        sort = one_of(sort or "relevance", orders, "order")
        asked = [sort] * (sort in NUMBERS) + [one_of(name, NUMBERS, "score") for name in show]
        found = self._search_matches(query, language, filters, scored=bool(asked))
        shown = tuple(dict.fromkeys([*found.compiler.scores, *asked]))
        size = min(limit or found.total, found.total) or 1
        with self._database.reading():
            start = (page - 1) * size
            ids = (
                self._search_page(found, sort, reverse, start, size) if start < found.total else []
            )
            words = {word for spellings in found.compiler.words for word in spellings.anywhere}
            hits = self._search_hits(ids, shown, words, found.compiler.under)
            notes = (*found.notes, *(self._on_harvests(ids) if shown else ()))
        pages = -(-found.total // size)
        return SearchPage(hits, found.total, page, pages, shown, notes, found.complete)

    def _on_harvests(self, ids: list[str]) -> Iterator[str]:
        entries = self._store.entries(ids if self._sources.all(HARVEST) else ())
        read = {e.form: self._resources.of(e.language).corpora.of_entry(e) for e in entries}
        if harvested := [form for form, own in read.items() if own.records]:
            yield f"Harvested from more text, so compare by per_million: {some(harvested)}."
        if capped := [form for form, own in read.items() if own.capped]:
            yield f"The figures of these are estimates: {some(capped)}."

    def suggest(self, prefix: str, *, language: str | None = None, limit: int = 10) -> list[Hit]:
        """Entries for what is being typed: those that begin so, then others with its words.

        If there are none, each word may have one typo.
        """
        *whole, last = search_words(prefix[:200]) or [""]
        if not last or limit < 1:
            return []
        self._index.refresh()
        shown = select(_index.id).where(_index.status != "rejected").limit(min(limit, 1000))
        if language:
            shown = shown.where(_index.language == self._folder.code(language))
        holding = [search_terms.c.term == f"form:{word}" for word in whole[:8]]
        holding.append(begins(search_terms.c.term, f"form:{last}"))

        def holding_all(terms: list[ColumnElement[bool]], *more: ColumnElement[bool]) -> list[str]:
            lists = (select(search_terms.c.number).where(each) for each in terms)
            inside = shown.where(*map(_index.number.in_, lists), *more)
            return self._database.column(inside.order_by(func.length(_index.words), *_BY_FORM))

        with self._database.reading() as connection:
            opening = shown.where(begins(_index.words, spaced([*whole, last])[:-1]))
            # Sorting only the first few lets the index of words find them.
            first = shown.where(_index.id.in_(opening.order_by(_index.words, _index.id)))
            ids = list(connection.scalars(first.order_by(*_BY_FORM)))
            if len(ids) < limit:
                ids += holding_all(holding, _index.id.not_in(ids))
            if not ids:
                near = (self._index.one_typo_from(word) for word in (*whole[:8], last))
                typos = (search_terms.c.term.in_([f"form:{w}" for w in each]) for each in near)
                ids = holding_all([own | other for own, other in zip(holding, typos, strict=True)])
            return self._search_hits(ids[:limit], (), set())

    def search_ids(self, query: str) -> list[str]:
        """The ids of all the entries that match, in the order in which `entries` streams them."""
        matching = select(_index.id).where(self._search_matches(query).test)
        return self._database.column(matching.order_by(*_BY_FORM))

    def _search_matches(
        self, text: str, language: str | None = None, filters: str = "", scored: bool = False
    ) -> _Result:
        """Take the first reading of a query that gives any entry, and then filter that."""
        from phraseo.model.query import AllOf, Condition, Value, parse_query

        complete = self._index.refresh()
        if scored:
            self._scores.refresh()
        code = self._folder.code(language) if language else None
        only = (Condition("language", ":", Value(code, 0), 0),) if code else ()
        for reading in self._readings.of(text, language):
            query = AllOf((reading.query, *only)) if only else reading.query
            spellings = cache(partial(self._index.spellings, reading.codes, reading.latitude))
            compiler, test, total = self._counted(text, query, spellings)
            if total or not compiler.words:
                break
        notes = [*reading.notes] if total else []
        if total and any(each.guessed for each in compiler.words):
            notes.append("Words were also matched in near spellings. Quote a word to prevent that.")
        if filters.strip():
            self._compiler(filters, spellings).compile(narrowing := parse_query(filters))
            query = AllOf((query, narrowing))
            compiler, test, total = self._counted(text, query, spellings)
        if not total and not self._store.count():
            notes.append(
                f"The lexicon has no entries. Use {command('add')} or {command('import entries')}."
            )
        if not total and compiler.needs_corpus and not self._sources.all("corpus", "counts"):
            notes.append(f"Scores and observations need a corpus. Use {command('import corpus')}.")
        if not total and compiler.needs_wordnet and not self._sources.all(*WORDNETS):
            notes.append(f"Most meanings come from a wordnet. Use {command('import wordnet')}.")
        return _Result(query, compiler, test, total, notes, complete)

    def _compiler(self, text: str, spellings: Callable[[str], Spellings]) -> "Compiler":
        from phraseo.lexicon.search.fields import Compiler

        return Compiler(text, spellings, self._vocabulary)

    def _counted(
        self, text: str, query: "Query", spellings: Callable[[str], Spellings]
    ) -> "tuple[Compiler, ColumnElement[bool], int]":
        compiler = self._compiler(text, spellings)
        test = compiler.compile(query)
        if compiler.needs_corpus:
            self._scores.refresh()
        with self._database.reading() as connection:
            shortest = self._shortest_list(compiler.lists if compiler.conditions > 1 else [])
            if shortest is not None:
                test = _index.number.in_(shortest) & compiler.by_probing(query)
            total = connection.scalar(select(func.count(_index.number)).where(test))
        return compiler, test, total or 0

    def _shortest_list(self, lists: list[Select[int]]) -> Select[int] | None:
        shortest, size = None, NARROW
        with self._database.reading() as connection:
            for listed in lists:
                counted = select(func.count()).select_from(listed.limit(size).subquery())
                if (count := connection.scalar(counted) or 0) < size:
                    shortest, size = listed, count
        return shortest

    def _search_page(
        self, found: _Result, sort: str, reverse: bool, start: int, size: int
    ) -> list[str]:
        ranked = sort == "relevance" and found.compiler.words
        test = found.test
        scattered = found.compiler.conditions == len(found.compiler.scores)
        broad = min(BROAD, SCATTERED * (start + size)) if scattered else BROAD
        if found.total > broad and not ranked and sort not in ("language", "category", "status"):
            test = found.compiler.by_probing(found.query)
        matching = select(_index.id).where(test)
        order: list[ColumnElement[Any]] = [*_BY_FORM]
        if sort in scores.c:
            return self._search_page_by_score(matching, scores.c[sort], reverse, start, size)
        if ranked:
            order[:0] = _relevance(found.compiler.words)
        elif sort in _index:
            order.insert(0, func.coalesce(_index[sort], "~"))
        ordered = matching.order_by(*(each.desc() if reverse else each for each in order))
        return self._database.column(ordered.offset(start).limit(size))

    def _search_page_by_score(
        self, matching: Select[str], score: ColumnElement[Any], reverse: bool, start: int, size: int
    ) -> list[str]:
        """The scored entries come from the score's own index, and the others after them."""
        known = (scores.c.entry_id == _index.id) & score.is_not(None)
        scored = matching.join(scores, known)
        with self._database.reading() as connection:
            ordered = scored.order_by(score if reverse else score.desc(), *_BY_FORM)
            ids = list(connection.scalars(ordered.offset(start).limit(size)))
            if len(ids) < size:
                passed = connection.scalar(select(func.count()).select_from(scored.subquery())) or 0
                rest = matching.where(~select(1).where(known).exists()).order_by(*_BY_FORM)
                ids += connection.scalars(
                    rest.offset(max(0, start - passed)).limit(size - len(ids))
                )
        return ids

    def _search_hits(
        self,
        ids: list[str],
        shown: tuple[str, ...],
        words: set[str],
        under: Collection[tuple[str, str, str]] = (),
    ) -> list[Hit]:
        wanted = select(scores.c.entry_id, *(scores.c[name] for name in shown))
        rows = self._database.rows_among(wanted, scores.c.entry_id, ids if shown else ())
        values = {entry_id: dict(zip(shown, row, strict=True)) for entry_id, *row in rows}
        return [
            Hit(
                entry.form,
                entry.language,
                entry.category,
                entry.status,
                _best_definition(entry, words),
                entry.id,
                values.get(entry.id) or dict.fromkeys(shown),
                _words_among(entry, under) if under else _translations_with(entry, words),
            )
            for entry in self._store.entries(ids)
        ]


def _relevance(words: list[Spellings]) -> list[ColumnElement[Any]]:
    """First the forms with most of the words, as typed before near spellings; then the shortest."""
    typed = spaced([spellings.anywhere[0] for spellings in words])
    points: ColumnElement[int] = case((_index.words == typed, 4), else_=0)
    for spellings in words:
        in_form = search_terms.c.term.in_([f"form:{word}" for word in spellings.in_forms])
        held = select(1).where(in_form, search_terms.c.number == _index.number).exists()
        points += case(
            (_index.words.contains(spaced(spellings.anywhere[:1])), 3), (held, 2), else_=0
        )
    return [-points, func.length(_index.words)]


def _words_among(entry: Entry, under: Collection[tuple[str, str, str]]) -> tuple[str, ...]:
    found = (
        lemma
        for part in entry.components
        for lemma in (part.lemma, *part.alternatives)
        if not part.slot and any((entry.language, t, lemma) in under for t in (part.upos, "word"))
    )
    return tuple(dict.fromkeys(found))


def _translations_with(entry: Entry, words: set[str]) -> tuple[str, ...]:
    wanted = words.difference(search_words(entry.form))
    texts = (each.text for sense in entry.senses for each in sense.translations)
    return tuple(dict.fromkeys(text for text in texts if wanted.intersection(search_words(text))))


def _best_definition(entry: Entry, words: set[str]) -> str:
    definitions = [sense.definition for sense in entry.senses if sense.definition]
    wanted = words.difference(search_words(entry.form))
    return max(
        definitions, key=lambda text: len(wanted.intersection(search_words(text))), default=""
    )
