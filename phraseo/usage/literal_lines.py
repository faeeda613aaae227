"""How likely a corpus line is to be literal, with no training by the user.

For English, a small network reads the line's form and the vectors of the words around it. In other
languages the form alone decides. benchmarks/fit_literal.py fits both, on MAGPIE's train split.
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from phraseo.arrays import Array, Strings, distinct, load_arrays, unit
from phraseo.corpus.matcher import Matches
from phraseo.corpus.shard import Shard
from phraseo.model.text import primary
from phraseo.usage.line_cues import REACH, LineCues, line_cues, surroundings

LIMIT = 6.0
"""Log odds beyond this count no further."""
TALLIED, _UNASKED = 2, -2
_BLOCK = 256
"""So many lines fit in the processor's cache, which makes them three times as fast."""
_NEARNESS = np.tile(1 / np.sqrt(np.arange(1, REACH + 1, dtype=np.float32)), 2)


class LiteralModel:
    def __init__(self, arrays: Mapping[str, Array], language: str) -> None:
        self.arrays, self.language = arrays, language
        self.words = Strings.stored(arrays, "words")
        self._rows: WeakKeyDictionary[Shard, Array] = WeakKeyDictionary()

    def knows(self, language: str) -> bool:
        return primary(language) == self.language

    def log_odds(self, matches: Matches) -> Array:
        cues, weights = line_cues(matches), self.arrays
        if not self.knows(matches.shard.language):
            return np.asarray(cues.form @ weights["rule"][:-1] + weights["rule"][-1])
        rows = self.rows(matches.shard, cues)
        odds = np.empty(len(rows))
        for block in (slice(at, at + _BLOCK) for at in range(0, len(rows), _BLOCK)):
            inputs = np.hstack(self.inputs(cues.form[block], rows[block]), dtype=np.float64)
            hidden = np.maximum(inputs @ self._hidden + weights["hidden.bias"], 0)
            odds[block] = hidden @ weights["output"][:-1] + weights["output"][-1]
        return odds.round(3)  # the last digits depend on the number of threads

    @cached_property
    def _hidden(self) -> Array:
        return self.arrays["hidden"].astype(np.float64)

    def tally(self, matches: Matches, size: int) -> Array:
        """For each template: the summed log odds of its first few lines, and their number."""
        first = np.arange(len(matches)) - matches.template.searchsorted(matches.template) < TALLIED
        if not (first.any() and self.knows(matches.shard.language)):
            return np.zeros((size, 2))
        lines = matches[first]
        weights = (self.log_odds(lines).clip(-LIMIT, LIMIT), None)
        return np.column_stack([np.bincount(lines.template, each, size) for each in weights])

    def rows(self, shard: Shard, cues: LineCues) -> Array:
        """The words' rows among the vectors: the own words, the neighbours, then the context."""
        return self._rows_of(shard, np.hstack([cues.own, cues.neighbours, cues.context]))

    def inputs(self, form: Array, rows: Array) -> tuple[Array, Array]:
        """The form with the similarities of words; and the vectors of the words and the context."""
        vectors = self._vectors(rows)
        own, named, context = vectors[:, :2], vectors[:, : -2 * REACH], vectors[:, -2 * REACH :]
        weights = _NEARNESS * self.arrays["rarity"][rows[:, -2 * REACH :]]
        topic = (weights[:, None] @ context)[:, 0] / (weights.sum(axis=1, keepdims=True) + 1)
        nearest = np.sort(own @ context.swapaxes(1, 2), axis=2)[:, :, -3:]
        similarity = [nearest, own @ named[:, 2:].swapaxes(1, 2), 2 * own @ topic[:, :, None]]
        plain = np.hstack([form, 3 * np.concatenate(similarity, axis=2).reshape(len(rows), -1)])
        return plain, np.hstack([named.reshape(len(rows), -1), 2.5 * topic])

    def words_near(self, shard: Shard, cues: LineCues) -> Array:
        """The vectors of the expression's two main words, and the sum of its arguments'."""
        vectors = self._vectors(
            self._rows_of(shard, np.hstack([cues.own, cues.neighbours[:, 5:8]]))
        )
        return np.hstack([vectors[:, 0], vectors[:, 1], vectors[:, 2:].sum(axis=1)])

    def topics(self, shard: Shard, first: Array, last: Array) -> Array:
        """What the text around each stretch of words is about, as a step from the usual topic."""
        rows = self._rows_of(shard, surroundings(shard, first, last)[1])
        weights = self.arrays["rarity"][rows].astype(np.float32) ** 2
        return np.asarray(
            unit((weights[:, None] @ self._vectors(rows))[:, 0]) - self.arrays["usual"]
        )

    def meaning(self, words: Sequence[str]) -> Array:
        """The direction of some words together. Rare ones count most."""
        rows = self.words.find_all(words)
        return unit(self.arrays["rarity"][rows].astype(np.float32) ** 3 @ self._vectors(rows))

    def _rows_of(self, shard: Shard, words: Array) -> Array:
        if (rows := self._rows.get(shard)) is None:
            rows = self._rows[shard] = np.full(len(shard.lemmas), _UNASKED, np.int16)
        lemmas = shard.lemma[words]
        if len(new := distinct(lemmas[rows[lemmas] == _UNASKED])):
            rows[new] = self.words.find_all(shard.lemmas.take(new))
        return np.where(words < 0, -1, rows[lemmas])

    def _vectors(self, rows: Array) -> Array:
        return np.asarray(self.arrays["vectors"].take(rows, axis=0) * self.arrays["scale"][0])


@cache
def literal_model() -> LiteralModel:
    arrays, about = load_arrays(Path(str(files("phraseo") / "data" / "literal.arrays")))
    return LiteralModel(arrays, about["language"])
