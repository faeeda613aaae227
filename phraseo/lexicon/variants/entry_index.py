"""The entries of a language as arrays: their words, and a vector for what each sense means."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from sqlalchemy import func, select
from xxhash import xxh3_64_intdigest

from phraseo.arrays import Array, Strings, distinct, spread, unit
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.model.definitions import content_lemmas
from phraseo.model.entry import Entry
from phraseo.model.shapes import content_words
from phraseo.model.source import SPACES, WORDNETS
from phraseo.model.text import key
from phraseo.model.variants import Lemmas, core, core_lemmas, stems
from phraseo.progress import track
from phraseo.schema.database import Database
from phraseo.schema.entries import revisions

if TYPE_CHECKING:
    from phraseo.spaces.space import Space

_STORED = Derived("meanings", (*SPACES, *WORDNETS), version=5, slow=True)
_CURRENT = Derived("entry index", (*SPACES, *WORDNETS), entries=True)
_WORD_VECTORS = Derived("word vectors")
_REVISIONS = select(func.count(), func.max(revisions.c.step))
DIMENSIONS = 256
"""Of the vectors, when the lexicon has no space."""
SIGNATURE = 1.0
"""The length of a word's own random direction, beside its direction in the space."""
REBUILD_AFTER = 256
"""Revisions, or fewer in a small lexicon. Until then, changed entries are indexed apart."""
FIRST_WORD_WEIGHT = 3
"""A synset's first word is the best summary of it: *die*, beside a long definition."""
ALIKE = 0.45
"""From this cosine of their definitions, two entries show that their two words alternate."""
LARGEST_FRAME = 1000
MOST_BLANKED = 6
"""Two changes at once are sought among the entries with up to so many main words."""


class IndexedEntry(NamedTuple):
    """What the index holds of an entry."""

    id: str
    lemmas: Lemmas
    skeleton: str
    """Its articles, slots and plurals, without its words."""
    name: str
    text: str
    """Its form, and its definitions with their synsets, as `stems` gives them."""
    vectors: Array


class IndexedEntries:
    """Some entries in arrays. The senses of an entry lie together."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays, self.vectors, self.starts = arrays, arrays["vectors"], arrays["starts"]
        self.ids, self._described = (Strings.stored(arrays, name) for name in ("ids", "described"))

    def __getitem__(self, row: int) -> IndexedEntry:
        skeleton, name, text, *lemmas = self._described[row].split("\t")
        vectors = self.vectors[self.starts[row] : self.starts[row + 1]]
        return IndexedEntry(self.ids[row], (*lemmas,), skeleton, name, text, vectors)

    def rows(self, keys: Iterable[str]) -> tuple[Array, Array]:
        """The entries that have any of these keys, each with the number of its key."""
        wanted, held = _digests(keys), self.arrays["keys"]
        owners, at = spread(held.searchsorted(wanted), held.searchsorted(wanted, "right"))
        return owners, self.arrays["key_rows"][at]

    def similarity(self, rows: Array, vectors: Array) -> Array:
        """For each entry, the highest cosine of one of its senses with one of the vectors."""
        owners, senses = spread(self.starts[rows], self.starts[rows + 1])
        best = np.zeros(len(rows), np.float32)
        np.maximum.at(best, owners, (self.vectors[senses] @ vectors.T).max(axis=1, initial=0))
        return best


class EntryIndex:
    """The stored table, and a second one of the entries that have changed since."""

    def __init__(
        self, view: LanguageView, space: "Space | None", arrays: Mapping[str, Array]
    ) -> None:
        self._view, self._arrays, self._words = view, arrays, Strings.stored(arrays, "words")
        remembered = lru_cache(1 << 15)(partial(_word_vector, space))
        self._word_vector = view.cache.value(_WORD_VECTORS, lambda: remembered, inputs=space)
        self._size = space.directions.shape[1] if space else DIMENSIONS
        self.tables: list[IndexedEntries] = []
        self.outdated: set[str] = set()

    def is_current(self, table: IndexedEntries, entry_id: str) -> bool:
        return table is self.tables[-1] or entry_id not in self.outdated

    def listed(self, entry: Entry) -> IndexedEntry:
        """An entry as the index has it, or as it would."""
        for _, held in self.having([core_lemmas(entry)]):
            if held.id == entry.id and held[2:5] == _described(entry):
                return held
        senses = list(sense_words(self._view, entry).values())
        return IndexedEntry(entry.id, core_lemmas(entry), *_described(entry), self.vectors(senses))

    def having(self, wanted: Sequence[Lemmas]) -> Iterator[tuple[int, IndexedEntry]]:
        """The entries with just these lemmas, each with its place in `wanted`."""
        for table in self.tables:
            owners, rows = table.rows("=" + "\t".join(lemmas) for lemmas in wanted)
            for owner, row in zip(owners.tolist(), rows.tolist(), strict=True):
                if self.is_current(table, table.ids[row]):
                    yield owner, table[row]

    def near(self, entry: Entry, vectors: Array, most: int) -> Iterator[IndexedEntry]:
        """The entries with a word added or dropped, or one or two changed: the most alike."""
        for table in self.tables:
            owners, rows = table.rows(_frames(entry))
            order = np.lexsort((-table.similarity(rows, vectors), owners))
            ranks = np.arange(len(order)) - owners.searchsorted(owners)
            for row in distinct(rows[order[ranks < most]]).tolist():
                if self.is_current(table, table.ids[row]):
                    yield table[row]

    def alternations(self, lemma: str) -> dict[str, int]:
        """The words that stand for this one in entries of like meaning, and in how many."""
        pairs, counts = Strings.stored(self._arrays, "swaps"), self._arrays["swap_counts"]
        own = range(bisect_left(pairs, f"{lemma}\t"), bisect_left(pairs, f"{lemma}\n"))
        return {pairs[at].partition("\t")[2]: int(counts[at]) for at in own}

    def omissions(self, lemma: str) -> int:
        """In how many entries this word is all that another of like meaning lacks."""
        at = Strings.stored(self._arrays, "swaps").find(f"\t{lemma}")
        return int(self._arrays["swap_counts"][at]) if at >= 0 else 0

    def vectors(self, texts: Sequence[Sequence[str]]) -> Array:
        """Unit vectors: the sums of the words' vectors, with more weight for a rarer word."""
        sums = np.zeros((len(texts), self._size), np.float32)
        for row, text in zip(sums, texts, strict=True):
            if text:
                weights = self._arrays["weights"][[*map(self._words.find, text)]]
                row += weights @ np.array([*map(self._word_vector, text)])
        return unit(sums)

    def table_of(
        self, entries: Sequence[Entry], senses: Sequence[Mapping[int, list[str]]]
    ) -> dict[str, Array]:
        lemmas = ["\t".join(core_lemmas(entry)) for entry in entries]
        keys = [[f"={own}", *_frames(entry)] for own, entry in zip(lemmas, entries, strict=True)]
        digests = _digests(each for own in keys for each in own)
        order = np.argsort(digests, kind="stable")
        return {
            **Strings.of(entry.id for entry in entries).arrays("ids"),
            **Strings.of("\t".join((*_described(e), *core_lemmas(e))) for e in entries).arrays(
                "described"
            ),
            "keys": digests[order],
            "key_rows": np.arange(len(keys), dtype=np.int32).repeat([*map(len, keys)])[order],
            "starts": np.cumsum([0, *map(len, senses)]),
            "positions": np.array([position for own in senses for position in own], np.int32),
            "vectors": self.vectors([words for own in senses for words in own.values()]),
        }


@dataclass(eq=False)
class EntryIndexes:
    _database: Database
    _store: EntryStore

    def of(self, view: LanguageView, space_name: str | None = None) -> EntryIndex:
        """Rejected entries are not in it."""
        source = view.spaces.source(space_name)
        return view.cache.value(
            _CURRENT, partial(self._current, view, space_name), inputs=source and source.id
        )

    def _current(self, view: LanguageView, space_name: str | None) -> EntryIndex:
        source, space = view.spaces.source(space_name), view.spaces.space(space_name)
        ((count, change),) = self._database.rows(_REVISIONS)

        def build() -> Stored:
            entries = _living(self._store.entries(language=view.code))
            senses = [sense_words(view, entry) for entry in track(entries, "Indexing meanings")]
            counts = Counter(word for own in senses for text in own.values() for word in set(text))
            arrays = Strings.of(words := sorted(counts)).arrays("words")
            # The last weight is that of a word which no stored sense has.
            holders = np.array([*map(counts.get, words), 1])
            arrays["weights"] = np.log((sum(map(len, senses)) + 2) / holders).astype(np.float32)
            arrays |= EntryIndex(view, space, arrays).table_of(entries, senses)
            return arrays | _alternations(IndexedEntries(arrays)), {"change": change or 0}

        period = min(1 << max(count.bit_length() - 5, 0), REBUILD_AFTER)
        inputs = (source and source.id, count - count % period)
        arrays, about = view.cache.arrays(_STORED, build, inputs=inputs)
        index = EntryIndex(view, space, arrays)
        since = select(revisions.c.entry_id).where(revisions.c.step > about["change"])
        index.outdated = set(self._database.column(since))
        fresh = _living(self._store.entries(sorted(index.outdated), language=view.code))
        fresh = [entry for entry in {e.id: e for e in fresh}.values() if entry.id in index.outdated]
        index.tables.append(IndexedEntries(arrays))
        if index.outdated:
            senses = [sense_words(view, entry) for entry in fresh]
            index.tables.append(IndexedEntries(index.table_of(fresh, senses)))
        return index


def sense_words(view: LanguageView, entry: Entry) -> dict[int, list[str]]:
    """By position: the lemmas of each definition, and its synsets' first words."""
    texts = {}
    for position, sense in enumerate(entry.senses):
        words = content_lemmas(sense.definition, entry.language)
        for name in sense.synsets:
            spellings = view.wordnets.index.spellings(name, entry.language)
            mates = [key(each) for each in spellings if " " not in each]
            words += [name, *mates[:1] * FIRST_WORD_WEIGHT, *mates[1:3]]
        if words:
            texts[position] = words
    return texts


def _living(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.status != "rejected"]


def _described(entry: Entry) -> tuple[str, str, str]:
    """The skeleton, the name and the text of `IndexedEntry`."""
    marks = (p.slot or p.feature("Definite") or p.feature("Number") or "" for p in entry.components)
    definitions = stems(f". {' . '.join(s.definition for s in entry.senses)} .", entry.language)
    synsets = "".join(f"#{name} " for sense in entry.senses for name in sense.synsets)
    skeleton = " ".join(mark.replace("Sing", "") for mark in marks)
    return skeleton, stems(entry.form, entry.language), definitions + synsets


def _frames(entry: Entry) -> list[str]:
    """Its main words, all together and with each left out, and with each two of them blank.

    Near entries share one of these.
    """
    content = content_words(entry)
    words = [entry.components[at].lemma for at in (content if len(content) > 1 else core(entry))]
    frames = ("\t".join(words[:at] + words[at + 1 :]) for at in range(len(words) + 1))
    blanked = (
        "\t".join("*" if at in both else word for at, word in enumerate(words))
        for both in combinations(range(len(words) * (2 < len(words) <= MOST_BLANKED)), 2)
    )
    return list(dict.fromkeys(filter(None, (*frames, *blanked))))


def _digests(keys: Iterable[str]) -> Array:
    return np.array([xxh3_64_intdigest(each.encode()) for each in keys], np.uint64)


def _alternations(table: IndexedEntries) -> dict[str, Array]:
    frames: dict[tuple[Lemmas, Lemmas], dict[str, Array]] = defaultdict(dict)
    whole = {}
    for each in map(table.__getitem__, range(len(table.ids))):
        whole[each.lemmas] = each.vectors
        for at, lemma in enumerate(each.lemmas if len(each.vectors) else ()):
            frames[each.lemmas[:at], each.lemmas[at + 1 :]][lemma] = each.vectors
    for (before, after), fillers in frames.items():
        if len(before + after) > 1 and before + after in whole:
            fillers[""] = whole[before + after]
    counts: Counter[str] = Counter()
    for fillers in (each for each in frames.values() if 1 < len(each) <= LARGEST_FRAME):
        words = [lemma for lemma, vectors in fillers.items() for _ in vectors]
        vectors = np.concatenate([*fillers.values()])
        alike = np.argwhere(vectors @ vectors.T >= ALIKE).tolist()
        counts.update(
            {f"{words[i]}\t{words[j]}" for i, j in alike if words[j] not in (words[i], "")}
        )
    swaps = sorted(counts)
    return Strings.of(swaps).arrays("swaps") | {"swap_counts": np.array([*map(counts.get, swaps)])}


def _word_vector(space: "Space | None", word: str) -> Array:
    """A random direction that is the word's own, plus its direction in the space."""
    size = space.directions.shape[1] if space else DIMENSIONS
    own = np.random.default_rng(xxh3_64_intdigest(word.encode())).standard_normal(size)
    if space is None:
        return unit(own.astype(np.float32))
    shared = sum(space.vectors([word], upos)[0] for upos in ("VERB", "NOUN", "ADJ", "ADV"))
    return unit(SIGNATURE * unit(own.astype(np.float32)) + unit(np.asarray(shared, np.float32)))
