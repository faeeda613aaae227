"""The ways to read what was typed into a search, from the strictest to the loosest."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import func, select

from phraseo.errors import InputError
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.search.index import (
    AS_TYPED,
    BY_LEMMA,
    WITH_TYPOS,
    SearchIndex,
    form_words,
    spaced,
)
from phraseo.lexicon.storage.folder import Folder
from phraseo.model.language import language as language_rules
from phraseo.model.search_words import search_words
from phraseo.model.shapes import is_fixed
from phraseo.schema.database import Database
from phraseo.schema.search import search_entries, search_terms

if TYPE_CHECKING:
    from phraseo.model.query import Query

WORDING = 8
"""Up to so many plain words may be an inflected or half-typed entry."""
SHORTEST_MISSPELT, TYPOS = 4, 2
_SYNTAX = re.compile(r"[^\w'’ ,./!?-]|(^| )-|\b(AND|OR|NOT)\b")
_OPTIONAL = re.compile(r"\([\w.]+\)")
_index = search_entries.c


class QueryReading(NamedTuple):
    query: "Query"
    latitude: int
    codes: list[str]
    """The languages in which its words are lemmatised."""
    notes: tuple[str, ...] = ()


@dataclass(eq=False)
class QueryReadings:
    _folder: Folder
    _database: Database
    _store: EntryStore
    _lookup: Lookup
    _index: SearchIndex

    def of(self, text: str, language: str | None) -> Iterator[QueryReading]:
        """As typed; as a beginning, a misspelt form, or with typos; by lemmas; without slots."""
        from phraseo.model.query import AllOf, AnyOf, Condition, Value

        notes: list[str] = []
        words, own = search_words(text), [self._folder.code(language)]
        plain = 0 < len(words) <= WORDING and not _SYNTAX.search(text)
        query = (plain and self._inflected(text, language, notes)) or self._parsed(text, notes)
        if not plain or self._index.is_indexed(words[-1]):
            yield QueryReading(query, AS_TYPED, own, (*notes,))
        if plain:
            begun = [*words[:-1], f"{words[-1]}*"]
            typing = AllOf(tuple(Condition("form", ":", Value(word, 0), 0) for word in begun))
            query = AnyOf((query, typing))
            yield QueryReading(query, AS_TYPED, own, (*notes,))
        if plain and (mended := _with_apostrophes(text, own[0])) != text:
            yield from self.of(mended, language)
        if plain and (near := self._misspelt(words)):
            forms = (Condition("form", ":", Value(each, 0, quoted=True), 0) for each in near)
            note = f"Read as a near spelling of '{near[0]}'."
            yield QueryReading(AnyOf((*forms,)), AS_TYPED, own, (note,))
        yield QueryReading(query, WITH_TYPOS, own, (*notes,))
        codes = own if language else [*dict.fromkeys(own + self._store.languages())]
        yield QueryReading(query, BY_LEMMA, codes, (*notes,))
        notated = 0 < len(words) <= WORDING and not _SYNTAX.search(_OPTIONAL.sub("", text))
        for code in codes if notated else ():
            with suppress(InputError):
                parts = self._lookup.analyse(text, code).components
                fixed = [p.form for p in parts if p.form and is_fixed(p) and p.upos != "PRON"]
                if 1 < len(fixed) < len(words):
                    rest = " ".join(fixed)
                    without = Condition("form", ":", Value(rest, 0), 0)
                    yield QueryReading(without, BY_LEMMA, [code], (f"Read as '{rest}'.",))

    def _misspelt(self, words: list[str]) -> list[str]:
        """The forms that have the words in their order, with up to two typos in one of them."""
        from rapidfuzz.distance import OSA

        found, typed = dict[str, tuple[int, str]](), spaced(words)
        for word in (each for each in words if len(each) >= SHORTEST_MISSPELT and words[1:]):
            others = (f"form:{each}" for each in words if each != word)
            holding = (select(search_terms.c.number).filter_by(term=each) for each in others)
            alike = func.length(_index.words).between(len(typed) - TYPOS, len(typed) + TYPOS)
            query = select(_index.id, _index.words).where(alike, *map(_index.number.in_, holding))
            rows = self._database.rows(query)
            found |= {own: (OSA.distance(typed, held), held) for own, held in rows}
        near = sorted((own for own in found if found[own][0] <= TYPOS), key=found.__getitem__)
        return [entry.form for entry in self._store.entries(near[:3])]

    def _inflected(self, text: str, language: str | None, notes: list[str]) -> "Query | None":
        """Plain words that are another wording of an entry find it: *pulled his leg*."""
        from phraseo.model.query import AllOf, AnyOf, Condition, Value

        words, fits = search_words(text), []
        holding = (select(search_terms.c.number).filter_by(term=f"form:{word}") for word in words)
        typed = select(_index.id).where(*map(_index.number.in_, holding))
        if words[1:] and not ({"and", "or", "not"} & set(words) or self._database.value(typed)):
            with suppress(InputError):
                fits = self._lookup.lookup(text, language)
        if not fits:
            return None
        notes.append(f"Also read as '{fits[0].form}'.")
        forms = (Condition("form", ":", Value(each.form, 0, quoted=True), 0) for each in fits[:3])
        plain = AllOf(tuple(Condition("", ":", Value(word, 0, quoted=True), 0) for word in words))
        return AnyOf((*forms, plain))

    def _parsed(self, text: str, notes: list[str]) -> "Query":
        """An entry's form or its beginning, as *now or nev*, is read as words, not as logic."""
        from phraseo.model.query import Condition, Value, check_query, parse_query

        check_query(text)
        logic = re.search(r"\b([aA]nd|[oO]r|[nN]ot)\b", text)
        if logic and not re.search('[:<>="]', text):
            opening = _index.words.startswith(form_words(text)[:-1], autoescape=True)
            if self._database.value(select(_index.id).where(opening)):
                notes.append("Read as an entry's words. For logic, write AND, OR and NOT.")
                return Condition("", ":", Value(text, 0), 0)
            first, *rest = text.split()
            more = re.search(r"(?i)\b(and|or|not)\b|[()]", " ".join(rest))
            if first in ("not", "Not") and len(rest) > 1 and not more:
                notes.append("Read as an expression, without its 'not'. For logic, write NOT.")
                return Condition("", ":", Value(" ".join(rest), 0), 0)
        return parse_query(text)


def _with_apostrophes(text: str, code: str) -> str:
    """
    >>> _with_apostrophes("pull someones leg", "en")
    "pull someone's leg"
    """
    slots = (word for own in language_rules(code).possessive_slots.values() for word in own)
    whole = {word.replace("'", ""): word for word in slots if "'" in word}
    return " ".join(whole.get(word.lower(), word) for word in text.split(" "))
