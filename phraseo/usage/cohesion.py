"""Word vectors for passages: what the context is about, and how well the expression fits it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from phraseo.arrays import Array, Strings, unit
from phraseo.spaces.basis import context_shares, ppmi, svd_basis
from phraseo.usage.uses import UseText

WordVectors = Callable[[list[str]], Array]
"""A row for each lemma; zeros for an unknown one."""
DIMENSIONS = 100
FEWEST_PASSAGES = 3
MOST_WORDS = 20_000
NEAREST_WORDS = 3


@dataclass(frozen=True)
class TextSpace:
    """A small space made from the passages themselves, so that no corpus is needed."""

    words: Strings
    vectors: Array
    rarity: Array
    """Each word's inverse document frequency, then that of an unknown word."""

    @classmethod
    def of(cls, passages: Sequence[UseText]) -> Self:
        bags = [{lemma for lemma in each.lemmas if lemma[0].isalpha()} for each in passages]
        counts = Counter(lemma for bag in bags for lemma in sorted(bag))
        words = sorted(w for w, count in counts.most_common(MOST_WORDS) if count >= FEWEST_PASSAGES)
        numbers = {word: number for number, word in enumerate(words)}
        cells = [(row, numbers[w]) for row, bag in enumerate(bags) for w in bag if w in numbers]
        places = tuple(np.array(cells, int).reshape(-1, 2).T)
        occurs = csr_array((np.ones(len(cells), np.float32), places), (len(bags), len(words)))
        together = (occurs.T @ occurs).tocsr()
        together.setdiag(0)
        together.eliminate_zeros()
        vectors = np.zeros((len(words), 1), np.float32)
        if together.nnz and (weights := ppmi(together, context_shares(together))).nnz:
            vectors = unit(weights @ svd_basis(weights, DIMENSIONS))
            vectors -= vectors.mean(axis=0)
        frequency = np.array([*(counts[word] for word in words), 1])
        return cls(Strings.of(words), vectors, np.log((len(bags) + 1) / frequency))

    def __call__(self, lemmas: list[str]) -> Array:
        return np.pad(self.vectors, ((0, 1), (0, 0)))[self.words.find_all(lemmas)]


class Bags:
    """Each passage's marked and other lemmas, weighted by rarity and by nearness."""

    def __init__(self, passages: Sequence[UseText], texts: TextSpace) -> None:
        self.lemmas = sorted({lemma for passage in passages for lemma in passage.lemmas})
        numbers = {lemma: number for number, lemma in enumerate(self.lemmas)}
        rarity = texts.rarity[texts.words.find_all(self.lemmas)]

        def matrix(weights: Callable[[UseText], dict[int, float]]) -> csr_array:
            rows = [{numbers[p.lemmas[i]]: w for i, w in weights(p).items()} for p in passages]
            columns = np.array([column for row in rows for column in row], int)
            values = np.array([value for row in rows for value in row.values()]) * rarity[columns]
            cells = (values.astype(np.float32), columns, np.cumsum([0, *map(len, rows)]))
            return csr_array(cells, (len(rows), len(numbers)))

        self.context = matrix(lambda passage: passage.context)
        self.marked = matrix(lambda passage: dict.fromkeys(passage.marked, 1.0))

    def read(self, vectors: WordVectors) -> tuple[Array, Array]:
        """Each context's direction; and its cohesion with the marked words, as two cosines.

        The first is that of the whole context, the second the mean of its nearest words'.
        """
        words = unit(vectors(self.lemmas).astype(np.float32))
        topics, expressions = unit(self.context @ words), unit(self.marked @ words)
        starts, columns = self.context.indptr, self.context.indices
        nearest = [
            np.sort(words[columns[starts[row] : starts[row + 1]]] @ own)[-NEAREST_WORDS:].sum()
            for row, own in enumerate(expressions)
        ]
        whole = (topics * expressions).sum(axis=1)
        return topics, np.column_stack([whole, np.array(nearest) / NEAREST_WORDS])
