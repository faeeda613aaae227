"""The signals of idiomaticity, and the survey of a relation's frequent pairs that scales them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from phraseo.arrays import Array, locate
from phraseo.corpus.counts import UNKNOWN_PATTERN, Counts
from phraseo.corpus.habits import COLUMNS, PARTS, Habit, placed, tally
from phraseo.corpus.matcher import pair_matches
from phraseo.corpus.shard import Shard
from phraseo.lexicon.fixedness import NEAR_WORDS, frequent_pairs
from phraseo.lexicon.scoring import Scoring
from phraseo.lexicon.store import Stored
from phraseo.measures.arithmetic import shares
from phraseo.measures.association import npmi
from phraseo.measures.fixedness import PRIOR_USES, syntactic_fixedness
from phraseo.measures.idiomaticity import shrunk_log_odds
from phraseo.measures.variability import entropy
from phraseo.model import patterns
from phraseo.model.language import language as rules
from phraseo.progress import track

ALGORITHM = 1
NOMINAL = (patterns.VERB_OBJECT, patterns.VERB_PREPOSITION_NOUN)
SIGNALS = {
    "rigidity": ("is seldom modified, moved or passivised", "is often modified, moved or passivised"),
    "isolation": ("its main word seldom recurs nearby", "its main word recurs nearby, as a topic does"),
    "adjacency": ("its words stay together", "its words often stand apart"),
    "dispersion": ("is used throughout the corpus", "is used in few parts of the corpus"),
    "own_form": ("has forms that its main word lacks elsewhere", "has its main word's usual forms"),
    "syntactic": ("keeps to a few patterns", "has the usual range of patterns"),
    "lexical": ("resists the exchange of its words", "has near words that serve as well"),
    "association": ("its words attract each other", "its words are weakly associated"),
}  # fmt: skip
"""What a high and a low value of each signal say."""
_RATES = (Habit.VARIED, Habit.RECURRING, Habit.APART)


@dataclass(frozen=True)
class Observed:
    """What is known of some expressions of one relation, a row each."""

    association: Array
    lexical: Array
    syntactic: Array
    patterns: Array
    words: Array
    """The index of the main word: the noun, or else the verb."""
    habits: Array


class Survey:
    """The pairs of a relation that are seen five times or more, in the order of their keys."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays
        self.heads, self.dependents = arrays["heads"], arrays["dependents"]

    def find(self, heads: Array, dependents: Array) -> Array:
        return locate(self.arrays["keys"], heads << 32 | dependents)

    def habits(self, rows: Array) -> Array:
        """Zeros for the row -1."""
        found = np.zeros((len(rows), COLUMNS), np.int64)
        found[rows >= 0] = self.arrays["habits"][rows[rows >= 0]]
        return found

    def word_patterns(self, words: Array) -> Array:
        """The patterns of main words in all their pairs; zeros for the word -1."""
        table = self.arrays["word_patterns"]
        found = np.zeros((len(words), table.shape[1]), np.int64)
        found[words >= 0] = table[words[words >= 0]]
        return found

    def signals(self, seen: Observed) -> Array:
        """A column for each of `SIGNALS`; high speaks for an idiom, and NaN is unknown."""
        habits, prior = seen.habits.astype(np.float64), self.arrays["patterns"]
        uses = habits[:, Habit.USES]
        rates = [
            -shrunk_log_odds(habits[:, habit], uses, usual)
            for habit, usual in zip(_RATES, self.arrays["rates"].tolist(), strict=True)
        ]
        spread = np.where(uses > 0, entropy(habits[:, Habit.PART :] + 2 / PARTS), np.nan)
        elsewhere = np.maximum(self.word_patterns(seen.words) - seen.patterns, 0)
        own_form = syntactic_fixedness(seen.patterns, elsewhere + PRIOR_USES * shares(prior))
        forms = np.sqrt(np.abs([own_form, seen.syntactic]))
        return np.column_stack([*rates, spread, *forms, seen.lexical, seen.association])


class Surveys(Scoring):
    def _survey(self, language: str, relation: str, scheduler: str | None = None) -> Survey:
        def make() -> Stored:
            counts = self._pairs(language)[relation]
            heads, dependents = frequent_pairs(counts)
            units = list(
                zip(counts.heads.take(heads), counts.dependents.take(dependents), strict=True)
            )
            habits = self._pair_habits(language, relation, units, scheduler)
            size = len(patterns.pattern_names(relation, rules(language)))
            rates = habits[:, _RATES] / np.maximum(habits[:, [Habit.USES]], 1)
            arrays = {
                "heads": heads,
                "dependents": dependents,
                "keys": heads << 32 | dependents,
                "habits": habits.astype(np.uint32),
                "rates": (rates.sum(axis=0) + 1) / (len(rates) + 2),
                "patterns": counts.pattern_totals(size),
                "word_patterns": _word_patterns(counts, relation, size),
            }
            sources = self._near_sources(language)
            found = self._measure_pairs(language, relation, heads, dependents, sources, NEAR_WORDS)
            words = main_words(relation, heads, dependents)
            seen = Observed(
                npmi(found.table), found.lexical, found.syntactic, found.patterns, words, habits
            )
            signals = Survey(arrays).signals(seen)
            return arrays | {"signals": signals, "lexical": found.lexical}, {}

        inputs = [ALGORITHM, *self._evidence_inputs(language)]
        return Survey(self._derived(f"survey-{language}-{relation}", inputs, make)[0])

    def _evidence_inputs(self, language: str) -> list[object]:
        """What scores depend on, less the weights that later topics add."""
        return Scoring._score_inputs(self, language)

    def _pair_habits(
        self, language: str, relation: str, units: Sequence[tuple[str, str]], scheduler: str | None
    ) -> Array:
        from phraseo.corpus.workers import map_shards

        habits = np.zeros((len(units), COLUMNS), np.int64)
        shards = placed(self._shards(language)) if units else []
        parts = map_shards(partial(_shard_habits, relation, units), shards, scheduler)
        for part in track(parts, f"Surveying {relation} pairs", len(shards)):
            habits += part
        return habits


def main_words(relation: str, heads: Array, dependents: Array) -> Array:
    return dependents if relation in NOMINAL else heads


def _shard_habits(
    relation: str, units: Sequence[tuple[str, str]], place: tuple[Shard, int, int]
) -> Array:
    return tally(pair_matches(place[0], relation, units), len(units), *place[1:])


def _word_patterns(counts: Counts, relation: str, size: int) -> Array:
    heads, dependents, pattern, count = counts.rows()
    known = pattern != UNKNOWN_PATTERN
    words = len(counts.dependents if relation in NOMINAL else counts.heads)
    cells = (main_words(relation, heads, dependents) * size + pattern)[known]
    return np.bincount(cells, count[known], words * size).reshape(words, size).astype(np.uint32)
