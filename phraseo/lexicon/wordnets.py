"""What the imported wordnets know: senses, near words, classes and interlingual ids."""

import json
from collections.abc import Collection, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import JSON, Select, Table, Text, cast, func, literal, select

from phraseo.arrays import Array
from phraseo.lexicon.editing import Editing
from phraseo.lexicon.store import Stored
from phraseo.model.entry import Entry
from phraseo.model.synset_index import NEARNESS, PARTS, VERSION, SynsetIndex, build_index
from phraseo.model.text import key
from phraseo.model.wordnet import ILI
from phraseo.schema import wordnets as tables
from phraseo.schema.database import batches

KINDS = ("wordnet", "multiwordnet")

arriving: ContextVar[tuple[tuple[int, str], ...]] = ContextVar("arriving", default=())
"""The id and checksum of a wordnet that is being imported: its verbs are analysed with its help."""


@dataclass(frozen=True)
class Gloss:
    """What the wordnets say of a synset."""

    ili: str | None = None
    definition: str = ""
    language: str = ""
    """The language of the definition."""
    examples: tuple[str, ...] = ()
    gaps: tuple[str, ...] = ()
    """The languages that are known to have no word for it."""


class Wordnets(Editing):
    def glosses(self, entry: Entry) -> dict[str, Gloss]:
        """What the wordnets say of the synsets that an entry's senses name."""
        named = {synset for sense in entry.senses for synset in sense.synsets}
        return self._synset_identifiers(named, entry.language) if named else {}

    def _wordnet_sources(self) -> list[tuple[int, str]]:
        return [*((each.id, each.checksum) for each in self.sources(*KINDS)), *arriving.get()]

    def _synset_index(self) -> SynsetIndex:
        sources = self._wordnet_sources()

        def build() -> Stored:
            with self.database.reading() as connection:

                def rows(table: Table, *columns: str) -> Sequence[Any]:
                    query = select(*(table.c[name] for name in columns) if columns else table.c)
                    held = table.c.source_id.in_([number for number, _ in sources])
                    return connection.execute(query.where(held)).all()

                return build_index(
                    [row[0] for row in rows(tables.synsets, "id")],
                    rows(tables.synset_words),
                    rows(tables.synset_relations, "synset", "kind", "target"),
                    rows(tables.synset_keys, "synset", "key"),
                )

        def load() -> SynsetIndex:
            if not sources:
                return SynsetIndex(*build_index([], [], [], []))
            return SynsetIndex(*self._derived("wordnets", [VERSION, sources], build))

        return self._remember("synset index", tuple(sources), load)

    def _wordnet_neighbours(
        self, lemmas: Iterable[str], upos: str, language: str, synsets: Iterable[str] | None = None
    ) -> dict[str, dict[str, str]]:
        """For each lemma that has any: its near single words, nearest first, and how they are near.

        A lemma that is in one of `synsets` is taken in those senses alone.
        """
        index, asked = self._synset_index(), list(dict.fromkeys(lemmas))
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

    def _wordnet_parts_of_speech(
        self, words: Iterable[str], language: str
    ) -> dict[str, dict[str, int]]:
        index, asked = self._synset_index(), list(dict.fromkeys(words))
        owners, senses = index.senses(index.find_words(asked, language))
        found: dict[str, dict[str, int]] = {}
        for owner, part in zip(owners.tolist(), index.part[senses].tolist(), strict=True):
            counts = found.setdefault(asked[owner], {})
            counts[PARTS[part]] = counts.get(PARTS[part], 0) + 1
        return found

    def _synset_mates(self, entry: Entry) -> list[str]:
        """The other words and expressions of an entry's synsets, as the wordnet spells them."""
        index = self._synset_index()
        synsets = index.equivalents(index.of_entry(entry))[1]
        forms = index.forms.take(index.members(synsets, entry.language)[1])
        return [form for form in dict.fromkeys(forms) if key(form) != key(entry.form)]

    def _synset_identifiers(
        self, ids: Iterable[str], language: str | None = None
    ) -> dict[str, Gloss]:
        """The interlingual id and gloss of each known synset, by preference in `language`."""
        index, language = self._synset_index(), self._language(language)
        numbers = {name: at for name in ids if (at := index.ids.find(name)) >= 0}
        owners, mates = index.equivalents(np.array(list(numbers.values()), int))
        asked, names = list(numbers), index.ids.take(mates)
        said: dict[str, list[Any]] = {}
        published = tables.synsets.c.source_id.in_([each for each, _ in self._wordnet_sources()])
        with self.database.reading() as connection:
            for batch in batches(set(names)):
                query = select(tables.synsets).where(tables.synsets.c.id.in_(batch), published)
                for row in connection.execute(query):
                    said.setdefault(row.id, []).append(row)
        rows: dict[str, list[Any]] = {name: [] for name in asked}
        for owner, name in zip(owners.tolist(), names, strict=True):
            rows[asked[owner]] += said.get(name, [])
        return {
            name: _gloss(name, int(index.ili[at]), rows[name], language)
            for name, at in numbers.items()
        }

    def _named_synsets(self, name: str, language: str, upos: str | None = None) -> Array:
        """The synsets of a word, or the one that an id or an interlingual id names."""
        index = self._synset_index()
        if len(found := index.find_synsets([name.strip()])):
            return found
        if len(found := index.synsets_of(name, language, upos)):
            return found
        ili = int(name[1:]) if ILI.fullmatch(name) else 0
        return np.unique(index.home[index.ili == ili]) if ili else found

    def _lemmas_under(self, name: str, language: str, upos: str | None = None) -> list[str]:
        """The lemmas at or under a synset or any sense of a word, nearest first.

        The word may be English: it reaches other languages through shared or joined synsets.
        """
        index = self._synset_index()
        tops = self._meanings(name, language, upos)
        synsets = index.equivalents(index.below(tops))[1]
        words = index.word[index.members(synsets, language)[1]]
        return list(dict.fromkeys(index.words.take(words)))

    def _synsets_meaning(self, name: str, language: str) -> list[str]:
        """The ids of a word's synsets, and of their equivalents in the other wordnets."""
        return self._synset_index().ids.take(self._meanings(name, language))

    def _meanings(self, name: str, language: str, upos: str | None = None) -> Array:
        index = self._synset_index()
        found = (self._named_synsets(name, code, upos) for code in (language, *index.languages))
        return index.equivalents(next((each for each in found if len(each)), np.zeros(0, int)))[1]

    def _as_selectable(self, values: Collection[str]) -> Select[Any]:
        """Any number of strings as a one-column query, for `IN`, in one bound value."""
        packed = literal(json.dumps(list(values)), Text)
        if self.database.sqlite:
            return select(func.json_each(packed).table_valued("value").c.value)
        return select(func.json_array_elements_text(cast(packed, JSON)))


def _gloss(synset: str, ili: int, rows: list[Any], language: str) -> Gloss:
    name = f"i{ili}" if ili else None
    gaps = tuple(sorted({row.language for row in rows if row.gap}))
    if not rows:
        return Gloss(name)
    best = min(
        rows, key=lambda r: (not r.definition, r.language != language, r.id != synset, r.source_id)
    )
    return Gloss(name, best.definition, best.language, tuple(best.examples.splitlines()), gaps)
