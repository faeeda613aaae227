"""Which light verbs go with which nouns, by their counts and by the nouns' classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.counts import Counts
from phraseo.errors import InputError, NotFoundError
from phraseo.lexicon.fixedness import contingency
from phraseo.lexicon.idiomaticity import Idiomaticity, names_action
from phraseo.lexicon.scoring import Scored
from phraseo.lexicon.word_classes import WordClasses
from phraseo.measures import light_verbs as measure
from phraseo.measures.arithmetic import mean, optional, ratio
from phraseo.measures.association import pmi
from phraseo.model.candidates import ACCEPTABLE, Construction, Productivity
from phraseo.model.language import language as rules
from phraseo.model.patterns import NOUN_PATTERNS, VERB_OBJECT, pattern_names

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


class LightVerbs(Idiomaticity, WordClasses):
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
        code = self._counted_language(language)
        if not (noun or verb or word_class) or limit < 0:
            raise InputError("Name a noun, a --verb or a --class, with a limit of 0 or more.")
        lemma = verb and self._lemma_as(verb, "VERB", code)
        if noun:
            nouns = [self._lemma_as(noun, "NOUN", code)]
        elif word_class:
            nouns = self._class_nouns(word_class, code)
        else:
            counts = (pairs := self._pairs(code))[VERB_OBJECT]
            _, seen, frequency = counts.pairs(counts.heads.find(lemma or ""))
            objects = counts.dependents.take(seen[frequency > (counts.total > 10_000)])
            nouns = [each for each in objects if names_action(each, rules(code), pairs)]
        rows = self._constructions(code, nouns, lemma, threshold, word_class)
        if noun and not (rows[0].word_class or self._noun_tally(code, nouns, []).uses.any()):
            raise NotFoundError(
                f"'{noun}' is never an object in the counts, and has no class that is. "
                "Classes come from 'phraseo import wordnet' and 'phraseo import verbnet'."
            )
        rows.sort(key=lambda row: (-(row.likelihood or 0), row.noun, row.verb))
        return rows[: limit or None]

    def productivity(
        self, word_class: str, *, threshold: float = ACCEPTABLE, language: str | None = None
    ) -> list[Productivity]:
        """The share of a class's attested nouns that are acceptable with each light verb."""
        code = self._counted_language(language)
        verbs = self._light_verbs(code)
        shares = self._class_shares(code, self._class_nouns(word_class, code), verbs).members
        passing = (shares >= _checked(threshold)).sum(axis=0).tolist()
        rows = [
            Productivity(verb, word_class, len(shares), count, optional(ratio(count, len(shares))))
            for verb, count in zip(verbs, passing, strict=True)
        ]
        return sorted(rows, key=lambda row: -row.acceptable)

    def measure_names(self) -> list[str]:
        return [*super().measure_names(), "metaphoricity", "acceptability", "class_productivity"]

    def _more_measures(self, scored: Scored, wanted: list[str]) -> dict[str, list[Any]]:
        columns, language = super()._more_measures(scored, wanted), scored.language
        lacks = {
            "metaphoricity": "It needs a light verb with an object, seen in patterns.",
            "acceptability": "It needs a light verb with an object.",
            "class_productivity": "It needs a light verb, and a noun in WordNet or VerbNet.",
        }
        if not lacks.keys() & wanted:
            return columns
        units = scored.units(np.arange(len(scored)))
        light = self._light_verbs(language) if self._counted(language) else []
        fitting = [
            unit
            if shape and shape.plain and shape.relation == VERB_OBJECT and unit[0] in light
            else None
            for unit, shape in zip(units, scored.shapes, strict=True)
        ]
        nouns = sorted({unit[1] for unit in fitting if unit})
        found: dict[tuple[str, str] | None, Construction] = {
            (row.verb, row.noun): row
            for row in self._constructions(language, nouns, None, scored.settings.threshold)
        }
        for name, lack in lacks.items():
            values = np.array([getattr(found.get(unit), name, None) for unit in fitting], float)
            columns |= scored.explained({name: values}, wanted, lack)
        return columns

    def _constructions(
        self,
        language: str,
        nouns: list[str],
        verb: str | None,
        threshold: float,
        word_class: str | None = None,
    ) -> list[Construction]:
        """Each noun with `verb`, which need not be a listed one, or else with every light verb."""
        threshold = _checked(threshold)
        if not nouns:
            return []
        verbs = list(dict.fromkeys([*self._light_verbs(language), *filter(None, [verb])]))
        classes = self._noun_classes(nouns, word_class, language)
        known = {
            name: self._class_shares(language, self._class_members(name, "NOUN", language), verbs)
            for name in {name for own in classes for name, _ in own}
        }
        classes = [[each for each in own if len(known[each[0]].members)] for own in classes]
        usual = self._usual_shares(language, verbs)
        priors = [np.mean([known[name].pooled for name, _ in own] or [usual], 0) for own in classes]
        tally = self._noun_tally(language, nouns, verbs)
        shares = tally.shares(np.array(priors))
        accepted = measure.acceptability(
            shares, tally.uses, self._pairs(language)[VERB_OBJECT].total
        )
        productive = {
            name: mean((each.members >= threshold).T * 1.0) for name, each in known.items()
        }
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
        self, nouns: list[str], given: str | None, language: str
    ) -> list[list[tuple[str, str]]]:
        """Each noun's classes by name and label: VerbNet's if it has any, or else its hypernyms."""
        if given:
            return [[(given, given)]] * len(nouns)
        found = self._word_classes(nouns, "NOUN", language)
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

    def _class_nouns(self, name: str, language: str) -> list[str]:
        """The members that the wordnet or the counts know as nouns, since VerbNet lists verbs."""
        members = self._class_members(name, "NOUN", language)
        if not members:
            raise NotFoundError(
                f"There is no class '{name}'. Give a VerbNet class, a synset or a noun, after "
                "'phraseo import verbnet' or 'phraseo import wordnet'."
            )
        senses = self._wordnet_parts_of_speech(members, language)
        seen = self._pairs(language)[VERB_OBJECT].dependents.find_all(members) >= 0
        return [
            word
            for word, counted in zip(members, seen.tolist(), strict=True)
            if counted or not senses or "NOUN" in senses.get(word, ())
        ]

    def _class_shares(self, language: str, members: list[str], verbs: list[str]) -> ClassShares:
        tally = self._noun_tally(language, members, verbs)
        pooled = measure.class_shares(tally.formed, tally.uses, self._usual_shares(language, verbs))
        return ClassShares(pooled, tally.shares(pooled)[tally.uses > 0])

    def _usual_shares(self, language: str, verbs: list[str]) -> Array:
        """Each verb's constructions as a share of all verb-object pairs."""
        counts = self._pairs(language)[VERB_OBJECT]
        patterns = _folded(counts.pattern_totals(_pattern_count(language)))
        preferred = patterns[_PREFERRED].sum() / patterns.sum() if patterns.any() else 1.0
        uses = counts.head_frequency(counts.heads.find_all(verbs)) + 0.5
        return np.asarray(preferred * uses / (counts.total + len(verbs)))

    def _noun_tally(self, language: str, nouns: Sequence[str], verbs: list[str]) -> Tally:
        counts: Counts = self._pairs(language)[VERB_OBJECT]
        heads, dependents = np.meshgrid(
            counts.heads.find_all(verbs), counts.dependents.find_all(nouns)
        )
        table, size = contingency(counts, heads, dependents), _pattern_count(language)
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
        return Tally(
            preferred + table.pair - uses, noun_uses, np.where(uses > 0, figurative, np.nan)
        )


def _pattern_count(language: str) -> int:
    return len(pattern_names(VERB_OBJECT, rules(language)))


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
