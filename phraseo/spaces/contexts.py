"""Words and their contexts in one shard: the part of building a space that workers do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from phraseo.arrays import Array
from phraseo.corpus.roles import TAG, UPOS, among, bits
from phraseo.corpus.shard import Shard
from phraseo.spaces.settings import SpaceSettings
from phraseo.spaces.words import word_name

CONTENT = bits(TAG["NOUN"], TAG["VERB"], TAG["ADJ"], TAG["ADV"])
Numbering = Mapping[str, int]
Frequencies = dict[str, int]


@dataclass(frozen=True)
class Named:
    """A sequence of words or contexts, as codes into their distinct names."""

    names: list[str]
    codes: Array

    def frequencies(self) -> Frequencies:
        return dict(zip(self.names, np.bincount(self.codes).tolist(), strict=True))

    def numbered(self, numbering: Numbering) -> Array:
        """The sequence as rows or columns of a space; -1 for what the space leaves out."""
        return np.array([numbering.get(name, -1) for name in self.names], np.int32)[self.codes]


class ContentWords:
    """The nouns, verbs, adjectives and adverbs of a shard, in order."""

    def __init__(self, shard: Shard) -> None:
        self.shard, self._lemmas = shard, shard.lemmas.tolist()
        has_letters = np.array([any(map(str.isalpha, lemma)) for lemma in self._lemmas], bool)
        self._is_content = among(shard.tags(), CONTENT) & has_letters[shard.lemma]
        self.positions = np.flatnonzero(self._is_content)

    @cached_property
    def words(self) -> Named:
        return self._named(self.shard.tags(self.positions), list(UPOS), self.positions)

    def dependencies(self) -> tuple[Array, Named]:
        """Each edge between content words from both ends: the index of a word, and its context."""
        shard, heads = self.shard, self.shard.heads(self.positions)
        linked = self._is_content[heads] & (heads != self.positions)
        heads, dependents = heads[linked], self.positions[linked]
        relations = shard.relation[dependents].astype(np.int64)
        labels = [*shard.relations, *(f"{relation} of" for relation in shard.relations)]
        contexts = self._named(
            np.r_[relations, relations + len(shard.relations)], labels, np.r_[dependents, heads]
        )
        return self.positions.searchsorted(np.concatenate([heads, dependents])), contexts

    def windows(self, width: int) -> Iterator[tuple[Array, Array]]:
        """For each distance, the indexes of the words that far apart in one sentence."""
        sentences = self.shard.sentences(self.positions)
        for distance in range(1, width + 1):
            left = np.flatnonzero(sentences[:-distance] == sentences[distance:])
            yield np.r_[left, left + distance], np.r_[left + distance, left]

    def _named(self, labels: Array, label_names: list[str], positions: Array) -> Named:
        size = len(self._lemmas)
        pairs = labels.astype(np.int64) * size + self.shard.lemma[positions]
        distinct, codes = np.unique(pairs, return_inverse=True)
        names = [
            word_name(self._lemmas[pair % size], label_names[pair // size])
            for pair in distinct.tolist()
        ]
        return Named(names, codes)


def frequencies(settings: SpaceSettings, shard: Shard) -> tuple[Frequencies, Frequencies]:
    """How often each word and each context occurs."""
    content = ContentWords(shard)
    contexts = content.words if settings.kind == "window" else content.dependencies()[1]
    return content.words.frequencies(), contexts.frequencies()


def cooccurrences(
    settings: SpaceSettings, words: Numbering, contexts: Numbering, shard: Shard
) -> csr_array:
    """Words x contexts. The tables of all shards add up to the corpus's."""
    content, shape = ContentWords(shard), (len(words), len(contexts))
    rows = content.words.numbered(words)
    if settings.kind == "dependency":
        owners, named = content.dependencies()
        return tally(rows[owners], named.numbered(contexts), shape)
    columns = content.words.numbered(contexts)
    near = content.windows(settings.window)
    return sum(tally(rows[word], columns[other], shape) for word, other in near)


def tally(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """Count the (row, column) pairs in which neither is -1."""
    kept = (rows >= 0) & (columns >= 0)
    cells = rows[kept].astype(np.int32), columns[kept].astype(np.int32)
    return csr_array((np.ones(len(cells[0]), np.int64), cells), shape)
