"""Further columns of `score` from counts and lines: Lin's test, Bannard's, and the entropies."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.observation import Uses
from phraseo.corpus.roles import TAG
from phraseo.lexicon.fixedness import NEAR_WORDS, contingency
from phraseo.lexicon.scoring import Scored, Scoring
from phraseo.lexicon.survey import NOMINAL
from phraseo.measures.arithmetic import shares
from phraseo.measures.association import Contingency
from phraseo.measures.fixedness import bannard_flexibility, lin_test
from phraseo.measures.variability import entropy
from phraseo.model.dimensions import DIMENSIONS
from phraseo.model.patterns import ADJECTIVE_NOUN

_OF_NOUNS = ("determiner", "number", "adjective")
_OF_VERBS = ("voice", "tense", "adverb")
ENTROPIES = {f"{name}_entropy": name for name in (*_OF_NOUNS, *_OF_VERBS, "order")}


class PublishedMeasures(Scoring):
    def measure_names(self) -> list[str]:
        return [*super().measure_names(), "lin", "bannard", "pattern_entropy", *ENTROPIES]

    def _more_measures(self, scored: Scored, wanted: list[str]) -> dict[str, list[Any]]:
        columns = super()._more_measures(scored, wanted)
        if "lin" in wanted:
            lack = "It needs a plain pair with near words."
            columns |= scored.explained({"lin": self._lin_tests(scored)}, wanted, lack)
        if "pattern_entropy" in wanted:
            values = np.array([entropy(seen) if seen.any() else np.nan for seen in scored.patterns])
            columns |= scored.explained({"pattern_entropy": values}, wanted, "It has no patterns.")
        if {"bannard", *ENTROPIES}.intersection(wanted):
            lack = self.lack_of_lines(scored.language) or "Its shape cannot vary in that way."
            columns |= scored.explained(self._line_measures(scored, wanted), wanted, lack)
        return columns

    def _lin_tests(self, scored: Scored) -> Array:
        language, settings, values = scored.language, scored.settings, np.full(len(scored), np.nan)
        sources = self._near_sources(language, settings.source)
        plain = (
            np.array([bool(shape and shape.plain) for shape in scored.shapes]) & scored.occurring
        )
        for relation in np.unique(scored.relations[plain]).tolist():
            rows = np.flatnonzero(plain & (scored.relations == relation))
            counts = self._pairs(language)[relation]
            heads, dependents = zip(*scored.units(rows), strict=True)
            pairs = counts.heads.find_all(heads), counts.dependents.find_all(dependents)
            near = self._pair_variants(
                language, relation, *pairs, sources, settings.k or NEAR_WORDS
            )
            table = contingency(counts, *near)
            offered = np.where(np.minimum(*near) < 0, np.nan, table.pair)
            variants = Contingency(offered, table.head, table.dependent, table.total)
            values[rows] = lin_test(contingency(counts, *pairs), variants)
        return values

    def _line_measures(self, scored: Scored, wanted: list[str]) -> dict[str, Array]:
        rows, relations = np.flatnonzero(scored.occurring), scored.relations
        counts = {
            name: np.zeros((len(scored), len(DIMENSIONS[name].values)))
            for name in ENTROPIES.values()
        }
        for matches in self._unfiltered_matches([scored.entries[at] for at in rows.tolist()]):
            for name, table in counts.items():
                np.add.at(table, (rows[matches.template], matches.uses.values(name)), 1)
        for name in _OF_NOUNS:
            counts[name][~np.isin(relations, [*NOMINAL, ADJECTIVE_NOUN])] = 0
        for name in _OF_VERBS:
            counts[name][np.isin(relations, ["", ADJECTIVE_NOUN])] = 0
        columns = {column: entropy(counts[name]) for column, name in ENTROPIES.items()}
        if "bannard" in wanted:
            columns["bannard"] = self._bannard(scored, counts)
        return columns

    def _bannard(self, scored: Scored, counts: Mapping[str, Array]) -> Array:
        """A change of determiner is any but the expression's commonest."""
        uses, values = counts["determiner"].sum(axis=1), np.full(len(scored), np.nan)
        rows = np.flatnonzero(np.isin(scored.relations, NOMINAL) & (uses > 0))
        if not len(rows):
            return values
        verbs, nouns = zip(*scored.units(rows), strict=True)
        verb_lemmas = [verb.partition(" ")[0] for verb in verbs]
        noun_lemmas = [noun.rpartition(" ")[2] for noun in nouns]
        rates = self._word_shares(scored.language, verb_lemmas, "VERB", ["voice"])
        rates |= self._word_shares(
            scored.language, noun_lemmas, "NOUN", ["determiner", "adjective"]
        )
        usual = np.arange(len(rows)), counts["determiner"][rows].argmax(axis=1)
        varied = [uses[rows] - counts["determiner"][rows][usual]]
        varied += [counts[name][rows, 1] for name in ("adjective", "voice")]
        of_words = [1 - rates["determiner"][usual], rates["adjective"][:, 1], rates["voice"][:, 1]]
        values[rows] = bannard_flexibility(np.array(varied).T, uses[rows], np.array(of_words).T)
        return values

    def _word_shares(
        self, language: str, lemmas: list[str], upos: str, dimensions: list[str]
    ) -> dict[str, Array]:
        """For each dimension, the shares of its values among all uses of each word."""
        distinct, own = np.unique(lemmas, return_inverse=True)
        counts = {
            name: np.zeros((len(distinct), len(DIMENSIONS[name].values))) for name in dimensions
        }
        for shard in self._shards(language):
            found = [shard.occurrences(lemma) for lemma in distinct.tolist()]
            words, at = np.arange(len(found)).repeat([*map(len, found)]), np.concatenate(found)
            words, at = (each[shard.tags(at) == TAG[upos]] for each in (words, at))
            uses = Uses(shard, at[:, None], at, at, np.zeros(len(at), np.uint8))
            for name, table in counts.items():
                np.add.at(table, (words, uses.values(name)), 1)
        return {name: shares(table)[own] for name, table in counts.items()}
