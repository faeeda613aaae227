"""The signals of idiomaticity, and the survey of a relation's frequent pairs that scales them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from phraseo.arrays import Array, locate
from phraseo.corpus.counts import UNKNOWN_PATTERN, Counts
from phraseo.corpus.matcher import pair_matches
from phraseo.corpus.shard import Shard
from phraseo.corpus.variation_counts import COLUMNS, PARTS, Variation, placed, tally
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.scores.fixedness import NEAR_WORDS, measure_pairs
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.mapping import release
from phraseo.measures.arithmetic import ratio, shares
from phraseo.measures.association import npmi
from phraseo.measures.fixedness import MIN_USES, syntactic_fixedness
from phraseo.measures.idiomaticity import shrunk_log_odds, standard_scale, z_scores
from phraseo.measures.variability import entropy
from phraseo.model import patterns
from phraseo.model.patterns import NOMINAL, Pair
from phraseo.model.source import EVIDENCE
from phraseo.progress import track
from phraseo.usage.literal_lines import literal_model

_SURVEY = Derived("survey", EVIDENCE, version=4, slow=True)
TOPIC_SHARDS = 16
"""At most so many shards, evenly spread, show the company of words. This bounds memory."""
SIGNALS = {
    "rigidity": ("is seldom modified or moved", "is often modified or moved"),
    "isolation": ("its main word seldom recurs nearby", "its main word often recurs nearby"),
    "adjacency": ("its words stay together", "its words often stand apart"),
    "head_topic": ("strays from its head's topics", "keeps to its head's topics"),
    "dependent_topic": ("strays from its dependent's topics", "keeps to its dependent's topics"),
    "uniformity": ("keeps to one form", "has many forms"),
    "own_form": (
        "has a form that its main word lacks elsewhere",
        "its main word has the same forms elsewhere",
    ),
    "syntactic": ("has unusual patterns", "has the usual patterns"),
    "lexical": ("resists the exchange of its words", "has near words that serve as well"),
    "association": ("its words attract each other", "its words are weakly associated"),
    "figurative": ("its sentences look figurative", "its sentences look literal"),
}
"""What a high and a low value of each signal say."""
_RATES = (Variation.VARIED, Variation.RECURRING, Variation.APART)
_AMONG = (Variation.USES, Variation.RUNNING, Variation.USES)


@dataclass(frozen=True)
class Observations:
    """What is known of some expressions of one relation, a row each."""

    uses: Array
    association: Array
    lexical: Array
    syntactic: Array
    patterns: Array
    words: Array
    """The index of the main word: the noun, or else the verb."""
    variation: Array
    topics: Array | float = np.nan
    literal: Array | None = None
    """As `LiteralModel.tally` gives it."""

    @property
    def witnesses(self) -> Array:
        """The effective number of the corpus's parts that hold the uses; a guess with no lines."""
        parts = 2 ** entropy(self.variation[:, Variation.PART :])
        return np.where(np.isnan(parts), np.minimum(np.sqrt(self.uses), PARTS), parts)


class SignalScores(NamedTuple):
    """The z-scores of some expressions' signals, and the witnesses behind them."""

    scores: Array
    witnesses: Array


class Survey:
    """The pairs of a relation that are seen five times or more, with their signals."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays

    def find(self, heads: Array, dependents: Array) -> Array:
        return locate(self.arrays["keys"], heads << 32 | dependents)

    def take(self, name: str, rows: Array, missing: float = np.nan) -> Array:
        """Rows of an array, with `missing` for the row -1."""
        table = self.arrays[name]
        found = np.full((len(rows), *table.shape[1:]), missing, np.float64)
        found[rows >= 0] = table[rows[rows >= 0]]
        return found

    def scores(self, rows: Array, seen: Observations, prior: Array) -> SignalScores:
        """From the survey's own rows, or from `seen` for the row -1; shrunk below five uses."""
        signals = np.where(rows[:, None] < 0, self.signals(seen), self.take("signals", rows))
        scores = z_scores(signals, standard_scale(self.arrays["signals"], prior))
        witnesses = np.where(rows < 0, seen.witnesses, self.take("witnesses", rows))
        shrinking = np.where(rows < 0, np.minimum(seen.uses / MIN_USES, 1), 1)
        return SignalScores(scores * shrinking[:, None], witnesses)

    def signals(self, seen: Observations) -> Array:
        """A column for each of `SIGNALS`; high speaks for an idiom, and NaN is unknown."""
        variation, prior = seen.variation.astype(np.float64), self.arrays["patterns"]
        lines = variation[:, Variation.USES]
        rates = [
            -shrunk_log_odds(variation[:, column], variation[:, among], usual)
            for column, among, usual in zip(_RATES, _AMONG, self.arrays["rates"], strict=True)
        ]
        elsewhere = np.maximum(self.take("word_patterns", seen.words, 0) - seen.patterns, 0)
        own_form = syntactic_fixedness(seen.patterns, elsewhere + MIN_USES * shares(prior))
        forms = [-entropy(seen.patterns), np.sqrt(abs(own_form))]
        return np.column_stack(
            [
                *rates,
                -np.broadcast_to(seen.topics, (len(lines), 2)),
                *np.where(np.isnan(seen.syntactic), np.nan, forms),
                np.sqrt(abs(seen.syntactic)),
                seen.lexical,
                seen.association,
                np.full(len(lines), np.nan) if seen.literal is None else -ratio(*seen.literal.T),
            ]
        )


def survey_of(view: LanguageView, relation: str, scheduler: str | None = None) -> Survey:
    def make() -> Stored:
        counts = view.corpora.pairs[relation]
        heads, dependents = counts.frequent(MIN_USES)
        units = counts.names(heads, dependents)
        variation, topics, literal = _pair_variation(view, relation, units, scheduler)
        size = len(patterns.pattern_names(relation, view.rules))
        rates = variation[:, _RATES] / np.maximum(variation[:, [Variation.USES]], 1)
        sources = view.near_words.sources()
        found = measure_pairs(view, relation, heads, dependents, sources, NEAR_WORDS)
        arrays = {
            "keys": heads << 32 | dependents,
            "named": 2 * variation[:, Variation.NAMED] > variation[:, Variation.USES],
            "lexical": found.lexical,
            "topics": topics,
            "rates": (rates.sum(axis=0) + 1) / (len(rates) + 2),
            "patterns": counts.pattern_totals(size),
            "word_patterns": _word_patterns(counts, relation, size),
        }
        measures = (
            found.table.pair,
            npmi(found.table),
            found.lexical,
            found.syntactic,
            found.patterns,
        )
        words = main_words(relation, heads, dependents)
        seen = Observations(*measures, words, variation, topics, literal)
        return arrays | {
            "signals": Survey(arrays).signals(seen),
            "witnesses": seen.witnesses,
        }, {}

    return Survey(view.cache.arrays(_SURVEY, make, relation)[0])


def _pair_variation(
    view: LanguageView, relation: str, units: Sequence[Pair], scheduler: str | None
) -> tuple[Array, Array, Array]:
    """The pairs' tallies, how well their sentences fit their words' topics, and how literal
    they look."""
    from phraseo.corpus.workers import map_shards

    variation, shards = np.zeros((len(units), COLUMNS), np.int64), view.corpora.shards
    literal = np.zeros((len(units), 2))
    if not (units and shards):
        return variation, np.full((len(units), 2), np.nan), literal
    from phraseo.corpus.topics import Topics

    step, uses = -(-len(shards) // TOPIC_SHARDS), []
    parts = map_shards(partial(_shard_variation, relation, units), placed(shards), scheduler)
    for number, part in enumerate(track(parts, f"Surveying {relation} pairs", len(shards))):
        variation += part[0]
        literal += part[1]
        uses += [] if number % step else [part[2:]]
    topics = view.cache.value(Derived("topics", ("corpus",)), lambda: Topics(shards[::step]))
    pairs = np.concatenate([own for own, _ in uses])
    sentences = [own + first for (_, own), first in zip(uses, topics.firsts, strict=False)]
    fits = topics.fit([main_lemmas(unit) for unit in units], pairs, np.concatenate(sentences))
    if relation in (patterns.VERB_PARTICLE, patterns.VERB_PREPOSITION):
        fits[:, 1] = np.nan
    return variation, fits, literal


def main_lemmas(unit: Pair) -> Pair:
    """Without the particle and the preposition."""
    return unit[0].partition(" ")[0], unit[1].rpartition(" ")[2]


def main_words(relation: str, heads: Array, dependents: Array) -> Array:
    return dependents if relation in NOMINAL else heads


def _shard_variation(
    relation: str, units: Sequence[Pair], place: tuple[Shard, int, int]
) -> tuple[Array, Array, Array, Array]:
    """The two tallies, and the pair and the sentence of each use."""
    shard, start, total = place
    matches = pair_matches(shard, relation, units)
    variation, sentences = tally(matches, len(units), start, total), shard.sentences(matches.head)
    literal = literal_model().tally(matches, len(units))
    release(shard.types)
    return variation, literal, matches.template, sentences


def _word_patterns(counts: Counts, relation: str, size: int) -> Array:
    heads, dependents, pattern, count = counts.rows()
    known = pattern != UNKNOWN_PATTERN
    words = len(counts.dependents if relation in NOMINAL else counts.heads)
    cells = (main_words(relation, heads, dependents) * size + pattern)[known]
    return np.bincount(cells, count[known], words * size).reshape(words, size).astype(np.uint32)
