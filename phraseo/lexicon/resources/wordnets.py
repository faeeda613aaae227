"""What the imported wordnets know: senses, near words and interlingual ids."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Select, Table, select

from phraseo.arrays import Array
from phraseo.lexicon.storage.cache import Cache, Derived, Stored
from phraseo.model.article import Gloss
from phraseo.model.entry import Entry
from phraseo.model.source import WORDNETS, Source
from phraseo.model.synset_index import NEARNESS, PARTS, VERSION, SynsetIndex, build_index
from phraseo.model.text import key
from phraseo.model.wordnet import ILI
from phraseo.schema import wordnets as tables
from phraseo.schema.database import Database, batches

_INDEX = Derived("wordnets", WORDNETS, version=VERSION)


@dataclass(eq=False)
class Wordnets:
    """The wordnets of all languages, joined."""

    _database: Database
    _listed: Sequence[Source]
    _cache: Cache

    def __post_init__(self) -> None:
        self.sources = [source for source in self._listed if source.kind in WORDNETS]

    @property
    def index(self) -> SynsetIndex:
        def build() -> Stored:
            with self._database.reading():
                return build_index(
                    self._database.column(self._select(tables.synsets, "id")),
                    self._rows(tables.synset_words),
                    self._rows(tables.synset_relations, "synset", "kind", "target"),
                    self._rows(tables.synset_keys, "synset", "key"),
                )

        def load() -> SynsetIndex:
            stored = (
                self._cache.arrays(_INDEX, build) if self.sources else build_index([], [], [], [])
            )
            return SynsetIndex(*stored)

        return self._cache.value(_INDEX, load)

    def _select(self, table: Table, *columns: str) -> Select[*tuple[Any, ...]]:
        query = select(*(table.c[columns] if columns else table.c))
        return query.where(table.c.source_id.in_([source.id for source in self.sources]))

    def _rows(self, table: Table, *columns: str) -> Sequence[Any]:
        return self._database.rows(self._select(table, *columns))

    def neighbours(
        self, lemmas: Iterable[str], upos: str, language: str, synsets: Iterable[str] | None = None
    ) -> dict[str, dict[str, str]]:
        """For each lemma that has any: its near single words, nearest first, and how they are near.

        A lemma that is in one of `synsets` is taken in those senses alone.
        """
        index, asked = self.index, list(dict.fromkeys(lemmas))
        only = index.find_synsets(list(synsets)) if synsets else None
        neighbours = {}
        for batch in batches(asked, 2000):
            words = index.find_words(batch, language)
            owners, near, nearness = index.near_words(words, upos, language, only)
            names, kinds = index.words.take(near), np.array(NEARNESS, object)[nearness].tolist()
            bounds = owners.searchsorted(np.arange(len(batch) + 1)).tolist()
            for lemma, start, stop in zip(batch, bounds, bounds[1:], strict=False):
                if start < stop:
                    neighbours[lemma] = dict(zip(names[start:stop], kinds[start:stop], strict=True))
        return neighbours

    def parts_of_speech(self, words: Iterable[str], language: str) -> dict[str, dict[str, int]]:
        """The number of senses of each lemma, by part of speech."""
        index, asked = self.index, list(dict.fromkeys(words))
        owners, senses = index.senses(index.find_words(asked, language))
        found: dict[str, dict[str, int]] = {}
        for owner, part in zip(owners.tolist(), index.part[senses].tolist(), strict=True):
            counts = found.setdefault(asked[owner], {})
            counts[PARTS[part]] = counts.get(PARTS[part], 0) + 1
        return found

    def mates(self, entry: Entry) -> list[str]:
        """The other words and expressions of an entry's synsets, as the wordnet spells them."""
        index = self.index
        synsets = index.equivalents(index.of_entry(entry))[1]
        forms = index.forms.take(index.members(synsets, entry.language)[1])
        return [form for form in dict.fromkeys(forms) if key(form) != key(entry.form)]

    def glosses(self, ids: Iterable[str], language: str) -> dict[str, Gloss]:
        """The interlingual id and gloss of each known synset, by preference in `language`."""
        index = self.index
        numbers = {name: at for name in ids if (at := index.ids.find(name)) >= 0}
        owners, mates = index.equivalents(np.array(list(numbers.values()), int))
        asked, names = list(numbers), index.ids.take(mates)
        said: dict[str, list[Any]] = {}
        query = self._select(tables.synsets)
        for row in self._database.rows_among(query, tables.synsets.c.id, set(names)):
            said.setdefault(row.id, []).append(row)
        rows: dict[str, list[Any]] = {name: [] for name in asked}
        for owner, name in zip(owners.tolist(), names, strict=True):
            rows[asked[owner]] += said.get(name, [])
        return {
            name: _gloss(name, int(index.ili[at]), rows[name], language)
            for name, at in numbers.items()
        }

    def named_synsets(self, name: str, language: str, upos: str | None = None) -> Array:
        """The synsets of a word, or the one that an id or an interlingual id names."""
        index = self.index
        if len(found := index.find_synsets([name.strip()])):
            return found
        if len(found := index.synsets_of(name, language, upos)):
            return found
        ili = int(name[1:]) if ILI.fullmatch(name) else 0
        return np.unique(index.home[index.ili == ili]) if ili else found

    def meanings(self, name: str, language: str, upos: str | None = None) -> Array:
        """The named synsets and their equivalents, from the first language that has the name."""
        found = (self.named_synsets(name, code, upos) for code in (language, *self.index.languages))
        return self.index.equivalents(next(filter(len, found), np.zeros(0, int)))[1]

    def names_a_thing(self, noun: str, language: str) -> bool:
        """Whether its first sense is a physical object, as that of *train* is."""
        first = self.index.synsets_of(noun, language, "NOUN")[:1]
        things = self.meanings("physical object", language, "NOUN")
        return bool(np.isin(self.index.reached(first, ["hypernym"]), things).any())

    def lemmas_under(
        self, name: str, language: str, upos: str | None = None, *, usual: bool = False
    ) -> list[str]:
        """The lemmas at or under a synset or any sense of a word, nearest first.

        The word may be English: it reaches other languages through shared or joined synsets.
        With `usual`, a lemma that is there only in a rare sense is left out.
        """
        index = self.index
        synsets = index.equivalents(index.reached(self.meanings(name, language, upos)))[1]
        senses = index.members(synsets, language)[1]
        words = index.word[senses[index.usual(senses)] if usual else senses]
        return list(dict.fromkeys(index.words.take(words)))


def _gloss(synset: str, ili: int, rows: list[Any], language: str) -> Gloss:
    name = f"i{ili}" if ili else None
    gaps = tuple(sorted({row.language for row in rows if row.gap}))
    if not rows:
        return Gloss(name)
    best = min(
        rows, key=lambda r: (not r.definition, r.language != language, r.id != synset, r.source_id)
    )
    return Gloss(name, best.definition, best.language, tuple(best.examples.splitlines()), gaps)
