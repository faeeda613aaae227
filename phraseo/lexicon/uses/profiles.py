"""Profiles of variation, and comparisons between them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus import variability
from phraseo.corpus.facets import NONE, OBSERVED, Facet
from phraseo.corpus.pairs import find_pairs
from phraseo.corpus.shard import evenly_spread
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.lexicon.uses.concordance import Concordance, facet_groups
from phraseo.lexicon.uses.matching import Found
from phraseo.measures.arithmetic import optional, shares
from phraseo.measures.constraints import borne_out
from phraseo.measures.variability import dispersion, entropy, squared_difference, wilson_interval
from phraseo.model.dimensions import DIMENSIONS
from phraseo.model.entry import Expression
from phraseo.model.lines import Group, Selection
from phraseo.model.patterns import VERB_REFLEXIVE
from phraseo.model.profile import (
    Comparison,
    Difference,
    DimensionProfile,
    Observed,
    Profile,
)

BASELINE_SHARDS = 4
_BASELINE = Derived("baseline", ("corpus",))
Side = tuple[int | None, float | None]


@dataclass(eq=False)
class Profiles:
    _resources: Resources
    _lookup: Lookup
    _concordance: Concordance

    def profile(
        self,
        expression: Expression,
        selection: Selection | None = None,
        *,
        language: str | None = None,
    ) -> Profile:
        """How the lines that `find` gives vary: by dimension, by slot, and over the corpus."""
        entry, selection = self._lookup.resolve(expression, language), selection or Selection()
        found = self._concordance.selected(entry, selection)
        corpora = self._resources.of(entry.language).of_entry(entry).corpora
        facets, parts, shape = found.facets, found.parts, found.facets.shape
        relation = shape.relation if not shape.borrowed else None
        if not parts:
            lacking = None if selection.corpus else corpora.lack_of_lines
            reason = lacking or "No line matches. Try a looser level, such as 'window'."
            return Profile(
                entry.form, 0, relation, (), {}, None, None, None, 0, 0, None, (), None, (), reason
            )

        def counted(facet: Facet) -> tuple[Group, ...]:
            return tuple(facet_groups(found, facet))

        fillers = {
            facet.name: tuple(group for group in counted(facet) if group.value != NONE)
            for facet in (*facets.slots(), Facet("gap"))
        }
        shards = corpora.chosen_shards(selection.corpus)
        texts = {text.source.name: text.index for text in corpora.texts if text.record(entry)}
        texts = {} if selection.pair else texts
        counts, sizes, files = variability.by_document(shards, parts, selection.corpus, texts)
        by_file = np.bincount(files, counts), np.bincount(files, sizes)
        return Profile(
            expression=entry.form,
            uses=len(found),
            relation=relation,
            dimensions=tuple(self.dimensions(found, facets.dimensions())),
            fillers={name: filling for name, filling in fillers.items() if filling},
            linear_variability=optional(variability.linear_variability(parts)),
            syntactic_variability=optional(variability.syntactic_variability(parts)),
            morphological_variability=optional(variability.morphological_variability(parts)),
            documents=int(np.count_nonzero(counts)),
            all_documents=len(counts),
            document_dispersion=optional(dispersion(counts, sizes)),
            files=counted(Facet("file")),
            file_dispersion=optional(dispersion(*by_file)),
            corpora=counted(Facet("corpus")),
            reason=None if len(found) > 1 else "Variability needs two uses.",
        )

    def compare(
        self,
        first: Expression,
        second: Expression | None = None,
        *,
        first_selection: Selection | None = None,
        second_selection: Selection | None = None,
        language: str | None = None,
    ) -> Comparison:
        """Two expressions side by side, or one under two selections, such as two corpora."""
        one = self.profile(first, first_selection, language=language)
        other = self.profile(second or first, second_selection, language=language)
        sides = [
            {(each.name, seen.value): seen for each in profile.dimensions for seen in each.values}
            for profile in (one, other)
        ]
        differences = []
        for name, value in sides[0] | sides[1]:
            a, b = (side.get((name, value)) for side in sides)
            if (a and a.count) or (b and b.count):
                apart = a is not None and b is not None and (a.low > b.high or b.low > a.high)
                ours: Side = (a.count, a.share) if a else (None, None)
                theirs: Side = (b.count, b.share) if b else (None, None)
                differences.append(Difference(name, value, *ours, *theirs, apart))
        return Comparison(one, other, tuple(differences))

    def dimensions(self, found: Found, facets: list[Facet]) -> list[DimensionProfile]:
        entry, shape = found.entry, found.facets.shape
        baselines = _baseline(self._resources.of(entry.language), shape.relation)
        stated = {
            (
                each.dimension,
                each.value,
                None if each.component == found.facets.noun else each.component,
            ): each.strength
            for each in entry.constraints
        }
        profiles = []
        for facet in facets:
            values, title = DIMENSIONS[facet.name].values, found.facets.title(facet)
            codes = np.concatenate([found.facets.codes(part, facet) for part in found.parts])
            counts, uses = np.bincount(codes, minlength=len(values)), len(codes)
            baseline = baselines.get(facet.name, np.zeros(len(values)))
            columns = (
                counts,
                *wilson_interval(counts, uses),
                shares(baseline),
                borne_out(counts, uses),
            )
            observed = tuple(
                Observed(
                    *(f"{title}={value}", facet.name, value, facet.component, count, uses),
                    *(count / uses, low, high, optional(usual), strength or None),
                    stated.get((facet.name, value, facet.component)),
                )
                for value, count, low, high, usual, strength in zip(
                    values, *(column.tolist() for column in columns), strict=True
                )
            )
            contrast = optional(squared_difference(counts, baseline))
            profiles.append(DimensionProfile(title, observed, float(entropy(counts)), contrast))
        return profiles


def _baseline(view: LanguageView, relation: str) -> Mapping[str, Array]:
    """The counts of each dimension's values over a relation's pairs, in a spread of shards."""

    def make() -> Stored:
        names = [name for name in OBSERVED if name != "substitution"]
        counts = {name: np.zeros(len(DIMENSIONS[name].values), np.int64) for name in names}
        for shard in evenly_spread(view.corpora.shards, BASELINE_SHARDS):
            uses = find_pairs(shard, relation).uses
            for name in names:
                if relation != VERB_REFLEXIVE or DIMENSIONS[name].about == "head":
                    counts[name] += np.bincount(uses.values(name), minlength=len(counts[name]))
        return counts, {}

    return view.cache.arrays(_BASELINE, make, relation)[0]
