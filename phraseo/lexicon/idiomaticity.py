"""Idiomaticity: the default column of `score`, with its reasons and its kind."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.counts import PairCounts
from phraseo.corpus.habits import COLUMNS, placed, tally
from phraseo.corpus.matcher import match_all
from phraseo.corpus.templates import Batch
from phraseo.errors import InputError, NotFoundError
from phraseo.lexicon.scoring import NO_EVIDENCE, Scored, ScoreSettings
from phraseo.lexicon.survey import (
    NOMINAL,
    SIGNALS,
    Observed,
    Pair,
    Surveys,
    Weighable,
    main_words,
)
from phraseo.measures import idiomaticity as measure
from phraseo.measures.arithmetic import optional
from phraseo.measures.fixedness import MIN_USES
from phraseo.model import patterns
from phraseo.model.candidates import DISCOVERED, IDIOM, LIGHT_VERB, LITERAL
from phraseo.model.entry import Entry
from phraseo.model.language import Language
from phraseo.model.language import language as rules
from phraseo.model.text import key

MAIN_WORDING = 1 / 3
"""A longer expression with this share of its pair's uses is scored as the pair."""
IDIOM_FROM = 0.5
LIGHT_VERB_BELOW = 0.8
"""Above this, even a light verb with an action noun is an idiom: *take place*."""
TELLING = 0.1
"""The least that a signal must add to the log odds, or take from them, to be a reason."""
MAX_REASONS = 3
FEW_WITNESSES = 2
GUESSED_LIGHT_VERBS = 8
MIN_JUDGED = 5
REFIT_STRENGTH = 10.0


@dataclass(frozen=True)
class Weight:
    """The weight of one signal in the log odds, before and after a refit."""

    shape: str
    signal: str
    built_in: float
    weight: float


@cache
def built_in() -> dict[str, Any]:
    """The weights and fallback scales that benchmarks/fit_idiomaticity.py writes."""
    return dict(json.loads((files("phraseo") / "data" / "idiomaticity.json").read_text("utf-8")))


def family_of(relation: str) -> str:
    """Relations of one family share their weights."""
    if relation in NOMINAL:
        return "verb-noun"
    return relation if relation in DISCOVERED else "other"


class Idiomaticity(Surveys):
    def measure_names(self) -> list[str]:
        return [*super().measure_names(), "idiomaticity"]

    def refit_idiomaticity(
        self, language: str | None = None, *, reset: bool = False
    ) -> list[Weight]:
        """Draw the weights towards the lexicon's accepted and rejected entries, or `reset` them.

        An entry is accepted if it is approved, or a draft that no import brought.
        """
        code = self._language(language)
        self.set_setting(f"idiomaticity-{code}", {} if reset else self._refitted(code))
        return [
            Weight(family, signal, old, new)
            for family, weights in self._weights(code).items()
            for signal, old, new in zip(
                (*SIGNALS, "intercept"), built_in()["weights"][family], weights, strict=True
            )
        ]

    def _refitted(self, language: str) -> dict[str, list[float]]:
        judged = [
            entry
            for entry in self.entries(language=language)
            if entry.status in ("approved", "rejected")
            or (entry.status == "draft" and not entry.sources)
        ]
        accepted = np.array([entry.status != "rejected" for entry in judged], bool)
        seen = np.zeros(0, bool)
        if judged:
            scored = self._scored(judged, ScoreSettings())
            seen = scored.occurring
        if min(sizes := [int((seen & side).sum()) for side in (accepted, ~accepted)]) < MIN_JUDGED:
            raise InputError(
                f"A refit needs {MIN_JUDGED} accepted and {MIN_JUDGED} rejected entries that occur "
                f"in the corpus, and there are {sizes[0]} and {sizes[1]}. Judge more candidates "
                "with 'phraseo accept' and 'phraseo reject'."
            )
        relations, units = self._weighed_pairs(scored)
        scores = self._signal_scores(scored, relations, units).scores
        families = np.array([*map(family_of, relations.tolist())])
        return {
            family: measure.fitted_weights(
                scores[own], accepted[own] * 1.0, np.ones(own.sum()), np.array(old), REFIT_STRENGTH
            ).tolist()
            for family, old in built_in()["weights"].items()
            if (own := seen & (families == family)).any()
        }

    def _weights(self, language: str) -> dict[str, list[float]]:
        return dict(built_in()["weights"] | self.setting(f"idiomaticity-{language}", {}))

    def _score_inputs(self, language: str) -> list[object]:
        return [*super()._score_inputs(language), self._weights(language)]

    def _more_measures(self, scored: Scored, wanted: list[str]) -> dict[str, list[Any]]:
        size, language = len(scored), scored.language
        relations, units = self._weighed_pairs(scored)
        rows: list[tuple[Any, ...]] = [(None, None, ())] * size
        seen = scored.occurring
        scores, witnesses = self._signal_scores(scored, relations, units)
        for relation in np.unique(relations[seen]).tolist():
            own = np.flatnonzero(seen & (relations == relation))
            weights = np.array(self._weights(language)[family_of(relation)])
            values = measure.idiomaticity(scores[own], weights, witnesses[own])
            uses = scored.column("pair_frequency")[own]
            kinds = self._kinds(language, relation, units[own].tolist(), values, uses)
            for at, value, kind, count in zip(own.tolist(), values, kinds, uses, strict=True):
                rows[at] = (
                    optional(value),
                    kind,
                    reasons(scores[at], weights, kind, count, witnesses[at]),
                )
        columns = map(list, zip(*rows, strict=True))
        own_columns = zip(("idiomaticity", "kind", "idiomaticity_reasons"), columns, strict=True)
        return dict(own_columns) | super()._more_measures(scored, wanted)

    def _weighed_pairs(self, scored: Scored) -> tuple[Array, Array]:
        """Each expression's relation and pair. *Boil down to* counts as *boil down*."""
        relations = scored.relations.astype(object)
        units = np.array(scored.units(np.arange(len(scored))), object)
        for at in np.flatnonzero(
            scored.occurring & (relations == patterns.VERB_PREPOSITION)
        ).tolist():
            verb, _, particle = units[at, 0].partition(" ")
            if not (particle or any(each.slot == "self" for each in scored.entries[at].components)):
                continue
            relation = patterns.VERB_PARTICLE if particle else patterns.VERB_REFLEXIVE
            counts, other = self._pairs(scored.language)[relation], particle or patterns.REFLEXIVE
            uses = counts.frequency(
                counts.heads.find_all([verb]), counts.dependents.find_all([other])
            )
            if MIN_USES <= uses[0] <= scored.column("pair_frequency")[at] / MAIN_WORDING:
                relations[at], units[at] = relation, (verb, other)
        return relations.astype(str), units

    def _signal_scores(self, scored: Scored, relations: Array, units: Array) -> Weighable:
        """Zeros for an expression that does not occur."""
        size = len(scored)
        scores, witnesses = np.zeros((size, len(SIGNALS))), np.zeros(size)
        seen = scored.occurring
        for relation in np.unique(relations[seen]).tolist():
            rows = np.flatnonzero(seen & (relations == relation))
            scores[rows], witnesses[rows] = self._relation_scores(
                scored, rows, relation, units[rows]
            )
        return Weighable(scores, witnesses)

    def _relation_scores(
        self, scored: Scored, rows: Array, relation: str, units: Array
    ) -> Weighable:
        """An expression with no shape is set against the verb-object pairs."""
        survey = self._survey(scored.language, relation or patterns.VERB_OBJECT)
        shapes, uses = [scored.shapes[at] for at in rows], scored.column("pair_frequency")[rows]
        counts = self._pairs(scored.language)[relation or patterns.VERB_OBJECT]
        named = units.T.tolist()
        heads, dependents = counts.heads.find_all(named[0]), counts.dependents.find_all(named[1])
        surveyed = survey.find(heads, dependents)
        surveyed[uses / MAIN_WORDING < counts.frequency(heads, dependents)] = -1
        habits = np.zeros((len(rows), COLUMNS))
        longer = np.array([not (shape and shape.plain) for shape in shapes])
        if len(own := np.flatnonzero(longer & (surveyed < 0))):
            habits[own] = self._phrase_habits([scored.entries[at] for at in rows[own]])
        seen = np.zeros((len(rows), len(survey.arrays["patterns"])), np.int64)
        for place in np.flatnonzero(surveyed < 0).tolist() if relation else ():
            seen[place] = scored.patterns[rows[place]]
        columns = ("npmi", "lexical_fixedness", "syntactic_fixedness")
        association, lexical, syntactic = (scored.column(name)[rows] for name in columns)
        words = main_words(relation, heads, dependents)
        observed = Observed(uses, association, lexical, syntactic, seen, words, habits)
        return survey.weighable(surveyed, observed, built_in_scale(relation))

    def _phrase_habits(self, entries: Sequence[Entry]) -> Array:
        shards, template = self._shards(entries[0].language), self._templates(entries[0].language)
        places = {shard: place for shard, *place in placed(shards)}
        habits = np.zeros((len(entries), COLUMNS), np.int64)
        for matches in match_all(shards, Batch(list(map(template, entries)))):
            habits += tally(matches, len(entries), *places[matches.shard])
        return habits

    def _kinds(
        self, language: str, relation: str, units: Iterable[Pair], values: Array, uses: Array
    ) -> list[str | None]:
        """With too few uses, only a light verb construction can be told, by its words."""
        light = self._light_verbs(language) if relation in NOMINAL else ()
        pairs, kinds = self._pairs(language), list[str | None]()
        for (verb, noun), value, count in zip(units, values.tolist(), uses.tolist(), strict=True):
            supported = verb in light and value < LIGHT_VERB_BELOW
            if supported and names_action(noun.rpartition(" ")[2], rules(language), pairs):
                kinds.append(LIGHT_VERB)
            else:
                kinds.append((LITERAL, IDIOM)[value >= IDIOM_FROM] if count >= MIN_USES else None)
        return kinds

    def _counted_language(self, language: str | None) -> str:
        if not self._counted(code := self._language(language)):
            raise NotFoundError(NO_EVIDENCE)
        return code

    def _lemma_as(self, typed: str, upos: str, language: str) -> str:
        word = key(typed)
        lemmas = [each.lemma for each in self._readings(word, language) if each.upos == upos]
        return word if word in lemmas or not lemmas else lemmas[0]

    def _light_verbs(self, language: str) -> list[str]:
        """Those of the language's file, or else the verbs with the most objects."""
        if listed := rules(language).light_verbs:
            return sorted(listed)
        counts = self._pairs(language)[patterns.VERB_OBJECT]
        order = np.argsort(-counts.arrays["head_totals"].astype(np.int64), kind="stable")
        return counts.heads.take(order[:GUESSED_LIGHT_VERBS])


def names_action(noun: str, known: Language, pairs: PairCounts) -> bool:
    """Whether a noun is listed as an action, ends like one, or has the stem of a common verb."""
    if noun in known.action_nouns or noun.endswith(tuple(known.action_noun_endings)):
        return True
    verbs, nouns = pairs[patterns.VERB_REFLEXIVE], pairs[patterns.VERB_OBJECT]
    stem = noun[:-1] if len(noun) > 4 else noun
    first, last = bisect_left(verbs.heads, stem), bisect_left(verbs.heads, f"{stem}\uffff")
    alike = [at for at in range(first, last) if len(verbs.heads[at]) <= len(noun) + 2]
    as_verb = verbs.head_frequency(np.array(alike, int)).sum()
    return bool(2 * as_verb > nouns.dependent_frequency(nouns.dependents.find_all([noun]))[0])


def built_in_scale(relation: str) -> Array:
    return np.array(built_in()["scales"][relation or patterns.VERB_OBJECT])


def reasons(
    scores: Array, weights: Array, kind: str | None, uses: float, witnesses: float
) -> tuple[str, ...]:
    """The signals that weigh most on the side that the score falls on."""
    side = 1 if measure.idiomaticity(scores, weights) >= IDIOM_FROM else -1
    pulls = (side * scores * weights[:-1]).tolist()
    ranked = sorted(zip(pulls, scores.tolist(), SIGNALS.values(), strict=True), reverse=True)
    said = [words[score < 0] for pull, score, words in ranked[:MAX_REASONS] if pull >= TELLING]
    if kind == LIGHT_VERB:
        said.insert(0, "has a light verb and a noun that names an action")
    if uses < MIN_USES:
        said.append("has too few uses to tell much")
    elif side > 0 and witnesses < FEW_WITNESSES:
        said.append("but is used in few parts of the corpus")
    return tuple(said) or ("stands out in no way",)
