"""Ordering lines for people to read: likely to be the idiom, whole, and unlike each other."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phraseo.arrays import Array, distinct, unit
from phraseo.corpus.feature_bits import code
from phraseo.corpus.levels import Level
from phraseo.corpus.lines import Quality, example_quality
from phraseo.corpus.matcher import Matches
from phraseo.lexicon.uses.doubt import log_odds, varies_freely
from phraseo.lexicon.uses.matching import Found
from phraseo.lexicon.uses.misfits import (
    has_other_reflexive,
    has_pro_form,
    is_no_verb,
    is_stranded,
    may_be_preposition,
)
from phraseo.measures.arithmetic import logistic
from phraseo.model.article import FRAGMENT, LITERAL, OTHER_MEANING, UNCLEAR
from phraseo.model.language import language
from phraseo.model.lines import IDIOMATIC, NOT_USES
from phraseo.model.shapes import is_pair, is_two_word_verb, is_verbal, may_be_literal
from phraseo.usage.line_cues import line_cues
from phraseo.usage.literal_lines import literal_model

SURE = 6.0
"""Log odds beyond this count no further. A person's label is this sure."""
IDIOM_WEIGHT, OTHER_WEIGHT = 100.0, 30.0
"""What the chance of a literal use counts for, beside the logarithm of a sentence's quality."""
OFFENSIVE, BROKEN = 500.0, 20.0
"""What an offensive word costs; and a fragment, or a use that breaks a constraint."""
VARIED, AMONG = 8, 48
"""The first few lines are chosen to differ, from among so many of the best."""
REPETITION = 2.5
CROWDED, NEARBY = 1.5, 40
"""What other uses within so many sentences cost. A text that repeats it often has it as a name."""
UNUSUAL = 4
"""An article leaves out a line whose form fits this much worse than the best one's."""
SAFE, DOUBTFUL, PLAINLY_LITERAL = -3.0, -2.0, 1.0
"""Log odds: about one in twenty, one in eight, and three in four."""
LESS_SAFE = 0.75
"""An article leaves out a line that is not safe, if the best one's log odds are so much lower."""
_QUANTIFIER = code("determiner", "other")


class Estimate(NamedTuple):
    """Shares of some lines."""

    literal: float
    unclear: float
    weak: float
    """Those of both kinds that are not plainly literal. The errors of such lines go together."""
    expected: float
    """The mean probability of a literal use."""
    informed: bool
    """Whether there is a model of the language. Without one, only the lines' form is known."""
    concrete: bool
    """Whether the other lines are literal ones. A particle verb's only have another meaning."""


class Judged:
    """An expression's lines as examples. Each array has a value for each line."""

    def __init__(self, found: Found, whole: Found | None = None) -> None:
        """`whole` has all the entry's lines, if `found` is a choice among them."""
        self.found, self._parts, self._entry = found, found.parts, found.entry
        self._whole, self.informed = whole or found, literal_model().knows(found.entry.language)
        self._concrete = may_be_literal(self._entry) and not is_two_word_verb(self._entry)
        is_light = (self._entry.category or "").startswith("LVC") and not varies_freely(found)
        has_meanings = self.informed and (is_light or is_two_word_verb(self._entry))
        self._is_judged = (self._concrete or has_meanings) and not is_pair(self._entry)

    @classmethod
    def sample(cls, found: Found) -> "Judged":
        return cls(found.thinned, found)

    @cached_property
    def estimated(self) -> Array:
        """The log odds that a line is literal, whatever people said of it."""
        if not self._parts:
            return np.zeros(0)
        return log_odds(self.found, self._whole, literal_model())

    @cached_property
    def labels(self) -> list[str | None]:
        return [label for part in self._parts for label in self.found.labels(part)]

    @cached_property
    def odds(self) -> Array:
        odds = self.estimated.clip(-SURE, SURE)
        if self.found.line_labels:
            odds[[label is not None for label in self.labels]] = 0
            odds[[label in IDIOMATIC for label in self.labels]] = -SURE
            odds[[label in NOT_USES for label in self.labels]] = SURE
        return odds

    @cached_property
    def quality(self) -> Quality:
        own = {part.lemma for part in self._entry.components}
        rude = language(self._entry.language).offensive_words
        allowed = rude if own & rude else ()
        each = [example_quality(m.shard, m.shard.sentences(m.head), allowed) for m in self._parts]
        return Quality(*(_joined([quality[at] for quality in each]) for at in range(3)))

    @cached_property
    def _fits(self) -> Array:
        fits = _joined([*map(_fit, self._parts)])
        no_verb = _joined([*map(is_no_verb, self._parts)])
        stranded = _joined([is_stranded(part, self._entry) for part in self._parts])
        quantified = _joined([part.uses.determiner == _QUANTIFIER for part in self._parts])
        quantified *= any(part.feature("Definite") for part in self._entry.components)
        gaps = _joined([*map(_gap, self._parts)])
        if len(gaps) and not is_two_word_verb(self._entry):  # an added word may change its meaning
            fits -= UNUSUAL * (gaps > np.median(gaps))
        fits -= 2 * _joined([has_pro_form(part, self._entry) for part in self._parts])
        if language(self._entry.language).clitics:
            fits -= 3 * _joined([has_other_reflexive(part, self._entry) for part in self._parts])
        return np.asarray(fits - 8 * (is_verbal(self._entry) * no_verb + stranded) - 4 * quantified)

    def order(self) -> Array:
        """The numbers of all the lines, the best first. Repeated sentences come last."""
        merit = np.log(self.quality.score + 1e-9) + self._fits
        weight = IDIOM_WEIGHT if self._concrete else OTHER_WEIGHT
        merit -= weight * logistic(self.odds) + OFFENSIVE * self.quality.offensive
        merit -= BROKEN * (self.quality.whole == 0)
        merit -= CROWDED * np.log1p(_joined([*map(_crowd, self._parts)]))
        merit -= BROKEN * _joined([self.found.facets.near_misses(part) for part in self._parts])
        numbers = _repeats_last(self._parts, np.argsort(-merit, kind="stable"))
        best, chosen = numbers[:AMONG], list[int]()
        if len(best) > 2:
            alike, left = self._similarity(best), merit[best]
            left[len(distinct(_digests(self._parts))) :] -= 1e3
            for _ in range(min(VARIED, len(best))):
                chosen.append(int(np.argmax(left - REPETITION * alike[chosen].max(0, initial=0))))
                left[chosen[-1]] = -np.inf
        return np.concatenate([best[chosen], np.delete(numbers, chosen)])

    def estimate(self) -> Estimate | None:
        """Of the lines that nobody has labelled."""
        odds = self.estimated[np.array([label is None for label in self.labels], bool)]
        if not (len(odds) and self._is_judged):
            return None
        literal, expected = np.mean(odds > 0), np.mean(logistic(odds))
        unclear = np.mean(odds > DOUBTFUL) - literal
        weak = literal + unclear - np.mean(odds > PLAINLY_LITERAL)
        shares = (float(literal), float(unclear), float(weak), float(expected))
        return Estimate(*shares, self.informed, self._concrete)

    def trusted(self) -> Found | None:
        """The lines that are in no doubt; None if that is all of them, or if nothing tells."""
        if not (self._is_judged and self.informed and (self.odds > DOUBTFUL).any()):
            return None
        return self.found.only(self.odds <= DOUBTFUL)

    def best(self, limit: int) -> dict[int, str]:
        """The numbers of the lines for an article, each with the doubt about it, if any.

        Doubtful ones are given only if there are no others, and offensive ones never.
        """
        numbers = self.order()[: len(distinct(_digests(self._parts)))]
        numbers = numbers[self.quality.offensive[numbers] == 0]
        odds = self.odds[numbers]
        marks = np.where(odds > PLAINLY_LITERAL, LITERAL, UNCLEAR)
        marks = marks if self._concrete else np.array(OTHER_MEANING)
        highest = DOUBTFUL if self.informed else SAFE  # form alone shows less
        doubted = odds > (highest if self._is_judged else PLAINLY_LITERAL)
        fits = self._fits[numbers]
        if self._is_judged and not self.informed:  # an odd form is no sign of the idiom
            doubted |= (fits <= fits.max(initial=-np.inf) - UNUSUAL) & (odds > -SURE)
        doubted &= not is_pair(self._entry)
        doubts = np.where(doubted, marks, np.where(self.quality.whole[numbers], "", FRAGMENT))
        kept = doubts == "" if "" in doubts else np.ones(len(doubts), bool)
        kept &= fits > fits[kept].max(initial=-np.inf) - UNUSUAL
        if self._is_judged and "" in doubts:
            kept &= odds <= max(SAFE, odds[kept].min() + LESS_SAFE)
        return dict(zip(numbers[kept][:limit].tolist(), doubts[kept].tolist(), strict=False))

    def _similarity(self, numbers: Array) -> Array:
        """Between some lines: in their words, their subjects and objects, and their topics."""
        bags: list[set[str]] = []
        arguments: list[set[str]] = []
        topics, model, start = [], literal_model(), 0
        ordered = np.sort(numbers)
        for part in self._parts:
            if len(
                own := part[ordered[(ordered >= start) & (ordered < start + len(part))] - start]
            ):
                cues = line_cues(own)
                bags += _lemmas(own, cues.context)
                arguments += _lemmas(own, cues.neighbours[:, 6:8])
                if model.knows(own.shard.language):
                    topics.append(unit(model.topics(own.shard, own.first, own.words.max(axis=1))))
            start += len(part)
        alike = np.array([[len(a & b) / (len(a | b) + 1) for b in bags] for a in bags]) * 2
        alike += 0.5 * np.array([[not a.isdisjoint(b) for b in arguments] for a in arguments])
        if topics:
            alike += np.maximum(np.vstack(topics) @ np.vstack(topics).T, 0)
        places = ordered.searchsorted(numbers)
        return np.asarray(alike[np.ix_(places, places)])


def plain_order(parts: Sequence[Matches]) -> Array:
    """By the quality of the sentences alone, for matches that are no expression's."""
    scores = [example_quality(each.shard, each.shard.sentences(each.head)).score for each in parts]
    merit = np.log(_joined(scores) + 1e-9) + _joined([*map(_fit, parts)])
    return _repeats_last(parts, np.argsort(-merit, kind="stable"))


def _fit(matches: Matches) -> Array:
    """A line in the usual wording, with its words together, shows the expression best."""
    infinitive = matches.before_infinitive
    faults = ~matches.like * 4 + (matches.via > 0) * 4 + ~matches.sound * 8 + infinitive * 4
    faults += matches.uses.voice * 3 + (matches.level > Level.TREE)
    return np.asarray(
        -np.maximum(_gap(matches) - 1, 0) - faults - 7 * may_be_preposition(matches) ** 2
    )


def _gap(matches: Matches) -> Array:
    """How many other words stand among the matched ones."""
    span = matches.words.max(axis=1) - matches.first + 1
    return np.asarray(span - (matches.words >= 0).sum(axis=1))


def _crowd(matches: Matches) -> Array:
    own = matches.shard.sentences(matches.head)
    every = np.sort(own)
    return np.asarray(every.searchsorted(own + NEARBY) - every.searchsorted(own - NEARBY) - 1)


def _repeats_last(parts: Sequence[Matches], numbers: Array) -> Array:
    first = np.zeros(len(numbers), bool)
    first[np.unique(_digests(parts)[numbers], return_index=True)[1]] = True
    return np.concatenate([numbers[first], numbers[~first]])


def _digests(parts: Sequence[Matches]) -> Array:
    found = [each.shard.arrays["digest"][each.shard.sentences(each.head)] for each in parts]
    return np.concatenate([np.zeros(0, np.uint64), *found])


def _lemmas(matches: Matches, words: Array) -> list[set[str]]:
    shard = matches.shard
    lemmas = np.array(shard.lemmas.take(shard.lemma[words].ravel()), object).reshape(words.shape)
    return [set(row[kept]) for row, kept in zip(lemmas, words >= 0, strict=True)]


def _joined(columns: Sequence[Array]) -> Array:
    return np.concatenate([np.zeros(0), *columns])
