"""Idiomaticity: the default column of `score`, with its reasons and its kind."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import zip_longest
from typing import Any

import numpy as np

from phraseo.arrays import Array, distinct
from phraseo.errors import InputError
from phraseo.interface import command
from phraseo.lexicon.resources.support_verbs import are_supported, names_action
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.scores.survey import SIGNALS, Observations, SignalScores, main_words, survey_of
from phraseo.lexicon.scores.table import Columns, ScoreTable
from phraseo.measures import idiomaticity as measure
from phraseo.measures.fixedness import MIN_USES
from phraseo.model import patterns
from phraseo.model.candidates import DISCOVERED, IDIOM, LIGHT_VERB, LITERAL
from phraseo.model.patterns import NOMINAL, Pair

PHRASE = "phrase"
"""The family of the expressions that are of no counted relation."""
_OF_PHRASES = np.isin([*SIGNALS], ("isolation", "lexical", "association", "figurative"))
"""The other signals compare an expression with pairs of its own shape."""
MAIN_WORDING = 1 / 3
"""A longer expression with this share of its pair's uses takes the pair's topics."""
IDIOM_FROM = 0.5
LIGHT_VERB_BELOW = 0.8
"""Above this, even a light verb with an action noun is an idiom: *take place*."""
LEAST_REASON = 0.1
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


def refitted(table: ScoreTable | None) -> dict[str, list[float]]:
    """New weights, from a table of accepted and rejected entries."""
    accepted = np.array(
        [each.status != "rejected" for each in table.entries] if table else [], bool
    )
    seen = table.occurring if table else accepted
    if min(sizes := [int((seen & side).sum()) for side in (accepted, ~accepted)]) < MIN_JUDGED:
        raise InputError(
            f"A refit needs {MIN_JUDGED} accepted and {MIN_JUDGED} rejected entries that occur "
            f"in the corpus, and there are {sizes[0]} and {sizes[1]}. Judge more candidates "
            f"with {command('accept')} and {command('reject')}."
        )
    assert table is not None
    relations, units = weighed_pairs(table)
    scores = signal_scores(table, relations, units).scores
    families = _families(table, relations)
    return {
        family: measure.fitted_weights(
            scores[own], accepted[own] * 1.0, np.ones(own.sum()), np.array(old), REFIT_STRENGTH
        ).tolist()
        for family, old in built_in()["weights"].items()
        if (own := seen & (families == family)).any()
    }


def columns(table: ScoreTable) -> Columns:
    values, kinds, said = table.empty_column(), *np.full((2, len(table)), None)
    said.fill(())
    relations, units = weighed_pairs(table)
    scores, witnesses = signal_scores(table, relations, units)
    uses = table.uses
    families = _families(table, relations)
    seen = table.occurring
    for relation, family in {*zip(relations[seen], families[seen], strict=True)}:
        own = np.flatnonzero(seen & (relations == relation) & (families == family))
        weights = np.array(table.weights[family])
        values[own] = measure.idiomaticity(scores[own], weights, witnesses[own])
        kinds[own] = kinds_of(table.view, relation, units[own].tolist(), values[own], uses[own])
        for at in own.tolist():
            said[at] = reasons(scores[at], weights, kinds[at], uses[at], witnesses[at])
    return {"idiomaticity": values, "kind": kinds, "idiomaticity_reasons": said}


def _families(table: ScoreTable, relations: Array) -> Array:
    shapes = zip(table.shapes, relations.tolist(), strict=True)
    return np.array([PHRASE if shape.borrowed else family_of(name) for shape, name in shapes])


def weighed_pairs(table: ScoreTable) -> tuple[Array, Array]:
    """Each expression's relation and pair. *Boil down to* counts as *boil down*."""
    relations = table.relations.astype(object)
    units = np.array(table.pairs(np.arange(len(table))), object)
    for at in np.flatnonzero(table.occurring & (relations == patterns.VERB_PREPOSITION)).tolist():
        verb, _, particle = units[at, 0].partition(" ")
        if not (particle or any(each.slot == "self" for each in table.entries[at].components)):
            continue
        relation = patterns.VERB_PARTICLE if particle else patterns.VERB_REFLEXIVE
        other = particle or patterns.REFLEXIVE
        uses = table.view.corpora.pairs[relation].count(verb, other)
        if MIN_USES <= uses <= table.uses[at] / MAIN_WORDING:
            relations[at], units[at] = relation, (verb, other)
    return relations.astype(str), units


def signal_scores(table: ScoreTable, relations: Array, units: Array) -> SignalScores:
    """Zeros for an expression that does not occur."""
    size = len(table)
    scores, witnesses = np.zeros((size, len(SIGNALS))), np.zeros(size)
    seen = table.occurring
    for relation in distinct(relations[seen]).tolist():
        rows = np.flatnonzero(seen & (relations == relation))
        scores[rows], witnesses[rows] = _relation_scores(table, rows, relation, units[rows])
    scores[[shape.borrowed for shape in table.shapes]] *= _OF_PHRASES
    return SignalScores(scores, witnesses)


def _relation_scores(table: ScoreTable, rows: Array, relation: str, units: Array) -> SignalScores:
    """Only the topics of an expression's lines are taken from its pair, if they are most of it."""
    view, uses, by_pair = table.view, table.uses[rows], table.by_pair[rows]
    survey, counts = survey_of(view, relation), view.corpora.pairs[relation]
    heads, dependents = counts.find(units.tolist())
    surveyed = survey.find(heads, dependents)
    surveyed[uses / MAIN_WORDING < counts.frequency(heads, dependents)] = -1
    seen = np.zeros((len(rows), len(survey.arrays["patterns"])), np.int64)
    same = relation == table.relations[rows]
    for place in np.flatnonzero(same).tolist():
        seen[place] = table.patterns[rows[place]]
    columns = ("npmi", "lexical_fixedness", "syntactic_fixedness")
    association, lexical, syntactic = (table.columns[name][rows] for name in columns)
    words, variation = main_words(relation, heads, dependents), table.own.variation[rows]
    topics = survey.take("topics", surveyed)
    of_lines = (variation, topics, table.own.literal[rows])
    observed = Observations(uses, association, lexical, syntactic, seen, words, *of_lines)
    return survey.scores(
        np.where(by_pair | ~same, surveyed, -1), observed, built_in_scale(relation)
    )


def kinds_of(
    view: LanguageView, relation: str, units: Sequence[Pair], values: Array, uses: Array
) -> list[str | None]:
    """With too few uses, only a light verb construction can be told, by its words."""
    light = light_verbs_of(view) if relation in NOMINAL else ()
    pairs, kinds = view.corpora.pairs, list[str | None]()
    counted = are_supported(units if relation == patterns.VERB_OBJECT else [], view.rules, pairs)
    rows = zip_longest(units, values.tolist(), uses.tolist(), counted.tolist())
    for (verb, noun), value, count, supported in rows:
        if value < LIGHT_VERB_BELOW and (
            supported or (verb in light and _is_action(noun.rpartition(" ")[2], view))
        ):
            kinds.append(LIGHT_VERB)
        else:
            kinds.append((LITERAL, IDIOM)[value >= IDIOM_FROM] if count >= MIN_USES else None)
    return kinds


def _is_action(noun: str, view: LanguageView) -> bool:
    """A noun may only be spelled like a verb, as in *take a train*."""
    return names_action(noun, view.rules, view.corpora.pairs) and (
        noun in view.rules.action_nouns or not view.wordnets.names_a_thing(noun, view.code)
    )


def light_verbs_of(view: LanguageView) -> list[str]:
    """Those of the language's file, or else the verbs with the most objects."""
    if listed := view.rules.light_verbs:
        return sorted(listed)
    counts = view.corpora.pairs[patterns.VERB_OBJECT]
    order = np.argsort(-counts.arrays["head_totals"].astype(np.int64), kind="stable")
    return counts.heads.take(order[:GUESSED_LIGHT_VERBS])


def built_in_scale(relation: str) -> Array:
    return np.array(built_in()["scales"][relation])


def reasons(
    scores: Array, weights: Array, kind: str | None, uses: float, witnesses: float
) -> tuple[str, ...]:
    """The signals that weigh most on the side that the score falls on."""
    side = 1 if measure.idiomaticity(scores, weights) >= IDIOM_FROM else -1
    pulls = (side * scores * weights[:-1]).tolist()
    ranked = sorted(zip(pulls, scores.tolist(), SIGNALS.values(), strict=True), reverse=True)
    said = [words[score < 0] for pull, score, words in ranked[:MAX_REASONS] if pull >= LEAST_REASON]
    if kind == LIGHT_VERB:
        said.insert(0, "has a light verb and a noun that names an action")
    if uses < MIN_USES:
        said.append("has too few uses to tell much")
    elif side > 0 and witnesses < FEW_WITNESSES:
        said.append("but is used in few parts of the corpus")
    return tuple(said) or ("stands out in no way",)
