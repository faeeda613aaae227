"""The derived index that searches read, kept up to date with the entries."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

from sqlalchemy import ColumnElement, delete, func, select, true, update

from phraseo.errors import InputError, NotReadyError
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.storage.cache import Cache, Derived, Stamp
from phraseo.lexicon.storage.folder import Folder
from phraseo.model.collation import collation_version, sort_key
from phraseo.model.dimensions import DIMENSIONS
from phraseo.model.entry import Constraint, Entry, Sense
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.language import language
from phraseo.model.search_words import MAX_WORD, search_words
from phraseo.model.text import key
from phraseo.progress import progress
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import entries, revisions
from phraseo.schema.search import (
    search_definitions,
    search_entries,
    search_terms,
    search_vocabulary,
)

VERSION = 2
WORDED = ("form", "definition", "translation")
"""The fields that plain words are sought in."""
BATCH = 2000
QUICK = 500
"""A caller who will not wait still has so many entries indexed."""
SWEEP_AFTER = 1000
"""Terms of old revisions lead nowhere. They are deleted after a change to this many entries."""
SWEPT = 100_000
AS_TYPED, WITH_TYPOS, BY_LEMMA = range(3)
SHORTEST_TYPO = 3
MAX_SPELLINGS = 50
GLOSS_WORDS = 3


@dataclass(frozen=True)
class Spellings:
    """The indexed words that a typed word may stand for, itself first."""

    anywhere: list[str]
    in_forms: list[str]
    guessed: bool = False


class _Indexed(NamedTuple):
    """What the index holds of an entry. It is worked out before the lexicon is locked."""

    entry: Entry
    words: str
    definitions: str
    terms: set[str]
    sort_key: str

    @classmethod
    def of(cls, entry: Entry) -> Self:
        defined = [search_words(sense.definition) for sense in entry.senses]
        translated = [search_words(t.text) for sense in entry.senses for t in sense.translations]
        definitions = "|".join(map(spaced, filter(None, (*defined, *translated))))
        terms = {*_terms(entry, defined), *(f"translation:{w}" for own in translated for w in own)}
        place = sort_key(entry.form, entry.language).hex()
        return cls(entry, form_words(entry.form), definitions, terms, place)


def term(field: str, value: str) -> str:
    return f"{field}:{value[: 2 * MAX_WORD]}"


def spaced(words: list[str]) -> str:
    """Words in the shape in which a phrase is a substring."""
    return f" {' '.join(words)} "


def form_words(form: str) -> str:
    return spaced(search_words(form))[:600]  # what PostgreSQL can index in any script


def begins(column: ColumnElement[str], start: str) -> ColumnElement[bool]:
    """A prefix test that both databases answer from an index."""
    return (column >= start) & (column < f"{start}\U0010ffff")


@dataclass(eq=False)
class SearchIndex:
    _folder: Folder
    _database: Database
    _cache: Cache
    _store: EntryStore
    _lookup: Lookup

    def refresh(self) -> bool:
        """Index the entries that changed since the last search, and say whether all are in."""
        try:
            self._cache.tables(Derived("search", entries=True, version=VERSION), self._update)
        except NotReadyError:
            return False
        return True

    def _update(self, before: Stamp, now: Stamp) -> None:
        made_by = f"{VERSION} {collation_version()}"
        if self._folder.setting("collation") != made_by:
            self._database.execute(update(search_entries).values(revision=-1))
            before = Stamp()
        touched = select(revisions.c.entry_id).where(revisions.c.step > before.last_step)
        if self._cache.hurried and self._database.value(touched.offset(QUICK).limit(1)):
            raise NotReadyError
        ids, replaced = sorted(set(self._database.column(touched))), 0
        settled = not self._database.in_write  # a change under way may go on
        with progress("Indexing entries for search", len(ids)) as advance:
            for batch in batches(ids, BATCH):
                replaced += self._index_for_search(batch, settled)
                if len(batch) == BATCH:
                    self._database.give_way()
                advance(len(batch))
        if not before.last_step:
            self._folder.set_setting("collation", made_by)
        if replaced >= SWEEP_AFTER:
            living = select(search_entries.c.number)
            gone = ~living.where(search_entries.c.number == search_terms.c.number).exists()
            last = ""
            while last is not None:  # a stretch of the index in each transaction
                later = select(search_terms.c.term).where(search_terms.c.term > last)
                end = self._database.value(later.order_by("term").offset(SWEPT).limit(1))
                within = [search_terms.c.term > last, search_terms.c.term <= end if end else true()]
                self._database.execute(delete(search_terms).where(*within, gone))
                self._database.give_way()
                last = end

    def _index_for_search(self, ids: list[str], settled: bool) -> int:
        """Index these entries as they are now, and count those that were there in another state."""
        index = search_entries.c
        prepared = {entry.id: _Indexed.of(entry) for entry in self._store.entries(ids)}
        with self._database.writing() as connection:
            current = select(entries.c.id, entries.c.revision).where(entries.c.id.in_(ids))
            wanted = set(connection.execute(current))
            held = select(index.id, index.revision, index.number).where(index.id.in_(ids))
            numbers = {(row.id, row.revision): row.number for row in connection.execute(held)}
            stale = [number for state, number in numbers.items() if state not in wanted]
            for table in (search_entries, search_definitions):
                connection.execute(delete(table).where(table.c.number.in_(stale)))
            missing = sorted(state for state in wanted if state not in numbers)
            newer = (i for i, n in missing if i not in prepared or prepared[i].entry.revision != n)
            prepared |= {entry.id: _Indexed.of(entry) for entry in self._store.entries(newer)}
            first = self._folder.setting("search_numbers", 0)
            self._folder.set_setting("search_numbers", first + len(missing))
            rows, definitions = [], []
            postings: dict[str, list[int]] = {}
            for number, (entry_id, _) in enumerate(missing, first):
                entry, words, defined, terms, place = prepared[entry_id]
                state = (entry.language, entry.category, entry.status)
                revision = entry.revision if settled else -1
                rows.append((number, entry.id, revision, words, *state, place))
                if defined:
                    definitions.append((number, defined))
                for each in terms:
                    postings.setdefault(each, []).append(number)
            self._database.load(search_entries, rows)
            self._database.load(search_definitions, definitions)
            ordered = sorted(postings)
            self._database.load(
                search_terms, ((each, number) for each in ordered for number in postings[each])
            )
            fields = (each.partition(":") for each in ordered)
            self._learn_words({word for name, _, word in fields if name in WORDED})
        return len(stale)

    def spellings(self, codes: list[str], latitude: int, word: str) -> Spellings:
        """A word that the index has is respelt in forms alone: some definition would always fit."""
        known = self.is_indexed(word)
        lemmas = []
        for code in codes:
            lemmas += Vocabulary(language(code)).lemmas(word, guess=latitude == BY_LEMMA)
            if latitude == BY_LEMMA or not known:
                with suppress(InputError):  # a slot, such as *sth*, is no expression by itself
                    lemmas += [part.lemma for part in self._lookup.analyse(word, code).components]
        understood = known or any(map(self.is_indexed, lemmas))
        typos = self.one_typo_from(word) if latitude > AS_TYPED or not understood else []
        in_forms = [word, *typos, *search_words(" ".join(lemmas))]
        return Spellings([word] if known else [word, *typos], in_forms, bool(typos))

    def is_indexed(self, word: str) -> bool:
        terms = search_terms.c.term.in_([term(name, word) for name in WORDED])
        return bool(self._database.value(select(select(1).where(terms).exists())))

    def one_typo_from(self, word: str) -> list[str]:
        """Indexed words that differ by one letter added, lost or changed, or by two swapped."""
        from rapidfuzz.distance import OSA

        if len(word) < SHORTEST_TYPO or word.isdecimal():
            return []
        known, middle = search_vocabulary.c, len(word) // 2
        alike = select(known.word).where(
            func.length(known.word).between(len(word) - 1, len(word) + 1)
        )
        halves = alike.where(begins(known.word, word[:middle])).union(
            alike.where(begins(known.backwards, word[:middle:-1]))
        )
        found = self._database.column(halves)
        return sorted(each for each in found if OSA.distance(each, word) == 1)[:MAX_SPELLINGS]

    def _learn_words(self, words: set[str]) -> None:
        column = search_vocabulary.c.word
        with self._database.writing() as connection:
            for batch in batches(sorted(words)):
                known = set(connection.scalars(select(column).where(column.in_(batch))))
                new = [(word, word[::-1]) for word in batch if word not in known]
                self._database.load(search_vocabulary, new)


def _terms(entry: Entry, defined: list[list[str]]) -> Iterator[str]:
    lemmas = [
        (tag, lemma)
        for part in entry.components
        if not part.slot
        for lemma in (part.lemma, *part.alternatives)
        for tag in ("word", "particle" if part.relation == "compound:prt" else part.upos)
    ]
    wording = " ".join([entry.form, *(lemma for tag, lemma in lemmas if tag == "word")])
    yield from [f"form:{word}" for word in search_words(wording)]
    yield from [f"definition:{word}" for words in defined for word in words]
    for tag, lemma in lemmas:
        yield term(tag, lemma)
        if not lemma.isascii():
            yield term(tag, " ".join(search_words(lemma)))
    yield from [term("slot", part.slot) for part in entry.components if part.slot]
    yield from [term("source", key(name)) for name in entry.sources]
    yield from _stated(entry.constraints)
    yield from [term("has", link.kind) for link in entry.links]
    yield from [term("label", key(label)) for label in entry.labels]
    marker = language(entry.language).infinitive_marker
    for sense in entry.senses:
        yield from [term("synset", synset) for synset in sense.synsets]
        yield from [term("gloss", gloss) for gloss in _glosses(sense.definition, marker)]
        yield from _stated(sense.constraints)
        if sense.source:
            yield term("source", key(sense.source))
        if sense.category:
            yield term("category", sense.category)
    holders: tuple[Entry | Sense, ...] = (entry, *entry.senses)
    parts = {
        "definition": any(sense.definition for sense in entry.senses),
        "synset": any(sense.synsets for sense in entry.senses),
        "example": any(holder.examples for holder in holders),
        "constraint": any(holder.constraints for holder in holders),
        "note": entry.note,
        "comment": entry.comments,
        "usage": any(holder.usage for holder in holders),
        "origin": entry.origin,
        "translation": any(sense.translations for sense in entry.senses),
        "offer": entry.offers,
        "slot": any(part.slot for part in entry.components),
        "flat": entry.root is None,
    }
    yield from [term("has", name) for name, present in parts.items() if present]


def _stated(constraints: tuple[Constraint, ...]) -> Iterator[str]:
    """To require one value is to forbid the others."""
    for constraint in constraints:
        dimension = constraint.dimension
        yield term("stated", f"{dimension}={constraint.value}:{constraint.strength}")
        if constraint.strength == "required":
            said = {other.value for other in constraints if other.dimension == dimension}
            for value in set(DIMENSIONS[dimension].values) - said:
                yield term("stated", f"{dimension}={value}:forbidden")


def _glosses(definition: str, marker: str) -> Iterator[str]:
    """The short paraphrases in a definition: `die` and `break down` in "To die; to break down"."""
    for clause in re.split("[;,.]", re.sub(r"\([^()]*\)", "", definition)):
        if clause.count(" ") <= GLOSS_WORDS + 2 and (words := search_words(clause)):
            words = words[len(words) > 1 and words[0] == marker :]
            if len(words) <= GLOSS_WORDS:
                yield " ".join(words)
