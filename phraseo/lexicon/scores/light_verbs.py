"""Which light verbs go with which nouns, by their counts and by the nouns' classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.counts import Counts, frequency_cut
from phraseo.errors import InputError, NotFoundError
from phraseo.interface import command
from phraseo.lexicon.resources.support_verbs import names_action
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.scores.idiomaticity import light_verbs_of
from phraseo.lexicon.scores.table import Columns, ScoreTable
from phraseo.measures import light_verbs as measure
from phraseo.measures.arithmetic import mean, optional, ratio
from phraseo.measures.association import pmi
from phraseo.model.candidates import ACCEPTABLE, Construction, Productivity
from phraseo.model.patterns import NOUN_PATTERNS, VERB_OBJECT, pattern_names

COLUMNS = ("metaphoricity", "acceptability", "class_productivity")
MAX_CLASSES = 3
_PREFERRED = [NOUN_PATTERNS.index((kind, "singular")) for kind in ("none", "indefinite")]
_AVOIDED = [
    *(
        at
        for at, (kind, number) in enumerate(NOUN_PATTERNS)
        if kind == "definite" or number == "plural"
    ),
    len(NOUN_PATTERNS) + 1,
]
"""The last is the passive."""


@dataclass(frozen=True)
class Tally:
    """Some nouns with some light verbs."""

    formed: Array
    """Nouns x verbs: the uses in a preferred pattern, or all of them if the counts have none."""
    uses: Array
    metaphoricity: Array

    def shares(self, prior: Array) -> Array:
        return measure.construction_shares(self.formed, self.uses, prior)


class ClassShares(NamedTuple):
    """The likelihood of each light verb with a class as a whole, and with its attested nouns."""

    pooled: Array
    members: Array


@dataclass(eq=False)
class LightVerbs:
    _resources: Resources

    def light_verbs(
        self,
        noun: str | None = None,
        *,
        verb: str | None = None,
        word_class: str | None = None,
        threshold: float = ACCEPTABLE,
        limit: int = 0,
        language: str | None = None,
    ) -> list[Construction]:
        """The light verbs of a noun, or the nouns of a verb, the likeliest first.

        `word_class` is a VerbNet class, a synset or a word, and stands for the nouns in or under
        it, seen or not. A verb alone gives the action nouns that it is seen with.
        """
        view = self._resources.of(language)
        view.corpora.require_counts()
        if not (noun or verb or word_class) or limit < 0:
            raise InputError("Name a noun, a verb or a class, with a limit of 0 or more.")
        lemma = verb and view.forms.lemma(verb, "VERB")
        if noun:
            nouns = [view.forms.lemma(noun, "NOUN")]
        elif word_class:
            nouns = _class_nouns(view, word_class)
        else:
            counts = (pairs := view.corpora.pairs)[VERB_OBJECT]
            _, seen, frequency = counts.pairs(counts.heads.find(lemma or ""))
            objects = counts.dependents.take(seen[frequency >= frequency_cut(counts.total, 2)])
            nouns = [each for each in objects if names_action(each, view.rules, pairs)]
        rows = _constructions(view, nouns, lemma, threshold, word_class)
        if noun and not (rows[0].word_class or _noun_tally(view, nouns, []).uses.any()):
            raise NotFoundError(
                f"'{noun}' is never an object in the counts, and has no class that is. "
                f"Classes come from {command('import wordnet')} and {command('import verbnet')}."
            )
        rows.sort(key=lambda row: (-(row.likelihood or 0), row.noun, row.verb))
        return rows[: limit or None]

    def productivity(
        self, word_class: str, *, threshold: float = ACCEPTABLE, language: str | None = None
    ) -> list[Productivity]:
        """The share of a class's attested nouns that are acceptable with each light verb."""
        view = self._resources.of(language)
        view.corpora.require_counts()
        verbs = light_verbs_of(view)
        shares = _class_shares(view, _class_nouns(view, word_class), verbs).members
        passing = (shares >= _checked(threshold)).sum(axis=0).tolist()
        rows = [
            Productivity(verb, word_class, len(shares), count, optional(ratio(count, len(shares))))
            for verb, count in zip(verbs, passing, strict=True)
        ]
        return sorted(rows, key=lambda row: -row.acceptable)


def columns(table: ScoreTable) -> Columns:
    light = light_verbs_of(table.view) if table.view.corpora.counted else []
    rows = np.flatnonzero(table.plain & (table.relations == VERB_OBJECT))
    pairs = {
        row: pair for row, pair in zip(rows, table.pairs(rows), strict=True) if pair[0] in light
    }
    nouns = sorted({noun for _, noun in pairs.values()})
    constructions = _constructions(table.view, nouns, None, table.settings.threshold)
    found = {(each.verb, each.noun): each for each in constructions}
    values = {name: table.empty_column() for name in COLUMNS}
    for name, column in values.items():
        column[[*pairs]] = [getattr(found[pair], name) for pair in pairs.values()]
    return values


def _constructions(
    view: LanguageView,
    nouns: list[str],
    verb: str | None,
    threshold: float,
    word_class: str | None = None,
) -> list[Construction]:
    """Each noun with `verb`, which need not be a listed one, or else with every light verb."""
    threshold = _checked(threshold)
    if not nouns:
        return []
    verbs = list(dict.fromkeys([*light_verbs_of(view), *filter(None, [verb])]))
    classes = _noun_classes(view, nouns, word_class)
    known = {
        name: _class_shares(view, view.word_classes.members(name, "NOUN"), verbs)
        for name in {name for own in classes for name, _ in own}
    }
    classes = [[each for each in own if len(known[each[0]].members)] for own in classes]
    usual = _usual_shares(view, verbs)
    priors = [np.mean([known[name].pooled for name, _ in own] or [usual], 0) for own in classes]
    tally = _noun_tally(view, nouns, verbs)
    shares = tally.shares(np.array(priors))
    accepted = measure.acceptability(shares, tally.uses, view.corpora.pairs[VERB_OBJECT].total)
    productive = {name: mean((each.members >= threshold).T * 1.0) for name, each in known.items()}
    rows = []
    for row, column in np.ndindex(shares.shape):
        if verb in (None, verbs[column]):
            ranked = ((float(productive[name][column]), label) for name, label in classes[row])
            best = max(ranked, default=(None, None))
            rows.append(
                Construction(
                    verb=verbs[column],
                    noun=nouns[row],
                    frequency=int(tally.formed[row, column]),
                    likelihood=optional(shares[row, column]),
                    acceptable=bool(shares[row, column] >= threshold),
                    acceptability=optional(accepted[row, column]),
                    metaphoricity=optional(tally.metaphoricity[row, column]),
                    word_class=best[1],
                    class_productivity=best[0],
                )
            )
    return rows


def _noun_classes(
    view: LanguageView, nouns: list[str], given: str | None
) -> list[list[tuple[str, str]]]:
    """Each noun's classes by name and label: VerbNet's if it has any, or else its hypernyms."""
    if given:
        return [[(given, given)]] * len(nouns)
    found = view.word_classes.of(nouns, "NOUN")
    return [
        [
            (
                each.name,
                each.name if each.source == "verbnet" else f"{each.label} ({each.name})",
            )
            for each in own[:MAX_CLASSES]
            if each.source == own[0].source
        ]
        for own in (found.get(noun, []) for noun in nouns)
    ]


def _class_nouns(view: LanguageView, name: str) -> list[str]:
    """The members that the wordnet or the counts know as nouns, since VerbNet lists verbs."""
    members = view.word_classes.members(name, "NOUN")
    if not members:
        raise NotFoundError(
            f"There is no class '{name}'. Give a VerbNet class, a synset or a noun, after "
            f"{command('import verbnet')} or {command('import wordnet')}."
        )
    senses = view.wordnets.parts_of_speech(members, view.code)
    seen = view.corpora.pairs[VERB_OBJECT].dependents.find_all(members) >= 0
    return [
        word
        for word, counted in zip(members, seen.tolist(), strict=True)
        if counted or not senses or "NOUN" in senses.get(word, ())
    ]


def _class_shares(view: LanguageView, members: list[str], verbs: list[str]) -> ClassShares:
    tally = _noun_tally(view, members, verbs)
    pooled = measure.class_shares(tally.formed, tally.uses, _usual_shares(view, verbs))
    return ClassShares(pooled, tally.shares(pooled)[tally.uses > 0])


def _usual_shares(view: LanguageView, verbs: list[str]) -> Array:
    """Each verb's constructions as a share of all verb-object pairs."""
    counts = view.corpora.pairs[VERB_OBJECT]
    patterns = _folded(counts.pattern_totals(len(pattern_names(VERB_OBJECT, view.rules))))
    preferred = patterns[_PREFERRED].sum() / patterns.sum() if patterns.any() else 1.0
    uses = counts.head_frequency(counts.heads.find_all(verbs)) + 0.5
    return np.asarray(preferred * uses / (counts.total + len(verbs)))


def _noun_tally(view: LanguageView, nouns: Sequence[str], verbs: list[str]) -> Tally:
    counts: Counts = view.corpora.pairs[VERB_OBJECT]
    heads, dependents = np.meshgrid(counts.heads.find_all(verbs), counts.dependents.find_all(nouns))
    table, size = counts.contingency(heads, dependents), len(pattern_names(VERB_OBJECT, view.rules))
    seen, usual = (
        _folded(counts.patterns(heads, dependents, size)),
        _folded(counts.pattern_totals(size)),
    )
    preferred, avoided, uses = (
        seen[..., own].sum(axis=-1) for own in (_PREFERRED, _AVOIDED, slice(None))
    )
    shares = [float(ratio(usual[own].sum(), usual.sum())) for own in (_PREFERRED, _AVOIDED)]
    figurative = measure.metaphoricity(pmi(table), preferred, avoided, uses, *shares)
    noun_uses = counts.dependent_frequency(counts.dependents.find_all(nouns))
    return Tally(preferred + table.pair - uses, noun_uses, np.where(uses > 0, figurative, np.nan))


def _folded(patterns: Array) -> Array:
    """Counts by pattern, whatever the order of verb and noun."""
    size = len(NOUN_PATTERNS) + 2
    return np.asarray(
        patterns.reshape(*patterns.shape[:-1], patterns.shape[-1] // size, size).sum(axis=-2)
    )


def _checked(threshold: float) -> float:
    if not 0 < threshold <= 1:
        raise InputError("The threshold is a likelihood: above 0, and at most 1.")
    return threshold
