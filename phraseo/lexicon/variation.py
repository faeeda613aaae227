"""Profiles of variation, comparisons, and the constraints that the corpus suggests."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus import variability
from phraseo.corpus.facets import NONE, OBSERVED, Facet
from phraseo.corpus.pairs import find_pairs
from phraseo.corpus.shard import evenly_spread
from phraseo.errors import NotFoundError
from phraseo.lexicon.concordance import Concordance, groups
from phraseo.lexicon.evidence import Found
from phraseo.lexicon.search import Search
from phraseo.lexicon.store import Stored
from phraseo.measures.arithmetic import optional, shares
from phraseo.measures.constraints import borne_out
from phraseo.measures.variability import dispersion, entropy, squared_difference, wilson_interval
from phraseo.model.dimensions import DIMENSIONS, dimension_value
from phraseo.model.entry import Constraint, Entry
from phraseo.model.lines import Group, Selection
from phraseo.model.notation import constraint_text
from phraseo.model.patterns import VERB_REFLEXIVE
from phraseo.model.profile import (
    Comparison,
    Contradiction,
    Difference,
    DimensionProfile,
    Observed,
    Profile,
    Proposal,
)
from phraseo.progress import track

BASELINE_SHARDS = 4
CONSTRAINABLE = (
    "voice",
    "polarity",
    "determiner",
    "number",
    "adjective",
    "displacement",
    "particle",
)
"""The dimensions that are proposed. The others mostly reflect what texts are about."""
MIN_BASELINE = 0.03
"""A value that ordinary pairs show less often than this is no finding when it is missing."""
Side = tuple[int, float | None]


class Variation(Search, Concordance):
    def profile(
        self,
        expression: str | Entry,
        selection: Selection | None = None,
        *,
        language: str | None = None,
    ) -> Profile:
        """How the lines that `find` gives vary: by dimension, by slot, and over the corpus."""
        entry, selection = self.resolve(expression, language), selection or Selection()
        found = self._selected(entry, selection)
        facets, parts, shape = found.facets, found.parts, found.facets.shape
        relation = shape.relation if shape and not shape.borrowed else None
        if not parts:
            lacking = None if selection.corpus else self.lack_of_lines(entry.language)
            reason = lacking or "No line matches. Try a looser level, such as --level window."
            return Profile(
                entry.form, 0, relation, (), {}, None, None, None, 0, 0, None, (), None, (), reason
            )

        def counted(facet: Facet) -> tuple[Group, ...]:
            return tuple(groups([value for part in parts for value in facets.values(part, facet)]))

        fillers = {
            facet.name: tuple(group for group in counted(facet) if group.value != NONE)
            for facet in (*facets.slots(), Facet("gap"))
        }
        shards = self._chosen_shards(entry.language, selection.corpus)
        counts, sizes, files = variability.by_document(shards, parts, selection.corpus)
        by_file = np.bincount(files, counts), np.bincount(files, sizes)
        return Profile(
            expression=entry.form,
            uses=len(found),
            relation=relation,
            dimensions=tuple(self._dimensions(found, facets.dimensions())),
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
        first: str | Entry,
        second: str | Entry | None = None,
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
                ours: Side = (a.count, a.share) if a else (0, None)
                theirs: Side = (b.count, b.share) if b else (0, None)
                differences.append(Difference(name, value, *ours, *theirs, apart))
        return Comparison(one, other, tuple(differences))

    def propose_constraints(
        self, expressions: str | Entry | Iterable[str | Entry], *, language: str | None = None
    ) -> list[Proposal]:
        """The constraints that the counts bear out, where they differ from ordinary pairs'."""
        return [
            Proposal(
                entry.form,
                constraint_text(constraint, entry),
                evidence_of(seen),
                seen.count,
                seen.uses,
                seen.stated,
            )
            for entry, constraint, seen in self._proposed(expressions, language)
        ]

    def accept_constraints(
        self,
        expressions: str | Entry | Iterable[str | Entry],
        only: Sequence[str] = (),
        *,
        language: str | None = None,
    ) -> list[Entry]:
        """State the proposals, or `only` those on these dimensions or values, as one change.

        What an editor has stated already is left as it is. Returns the entries that changed.
        """
        wanted = [name if name in DIMENSIONS else "=".join(dimension_value(name)) for name in only]
        changed: dict[str, Entry] = {}
        for entry, constraint, seen in self._proposed(expressions, language):
            if not entry.id:
                raise NotFoundError(f"'{entry.form}' is not an entry yet. Add it first.")
            names = {seen.dimension, f"{seen.dimension}={seen.value}"}
            if seen.stated is None and (not only or names.intersection(wanted)):
                current = changed.get(entry.id, entry)
                noted = replace(constraint, note=evidence_of(seen))
                changed[entry.id] = replace(current, constraints=(*current.constraints, noted))
        with self.change(f"accept proposed constraints for {len(changed):,} entries"):
            return self.save_all(list(changed.values()))

    def attested_entries(self, query: str | None = None) -> list[Entry]:
        """The entries, or those that a search finds, with enough uses to propose constraints."""
        return list(
            self.entries(self.search_ids(f"({query}) frequency>=5" if query else "frequency>=5"))
        )

    def contradictions(self, language: str | None = None) -> list[Contradiction]:
        """The stated constraints that uses in the corpus break, or whose share they belie."""
        found_out = []
        stating = [entry for entry in self.entries(language=language) if entry.constraints]
        for entry in track(stating, "Checking constraints"):
            found = self._found(entry)
            for constraint in (
                entry.constraints if found.parts and entry.status != "rejected" else ()
            ):
                if len(lines := _against(found, constraint)):
                    example = self._lines(found, lines[:1])[0].text
                    text = constraint_text(replace(constraint, note=""), entry)
                    found_out.append(
                        Contradiction(entry.form, text, len(lines), len(found), example)
                    )
        return found_out

    def _proposed(
        self, expressions: str | Entry | Iterable[str | Entry], language: str | None
    ) -> Iterator[tuple[Entry, Constraint, Observed]]:
        given = [expressions] if isinstance(expressions, str | Entry) else list(expressions)
        for entry in track(self.resolve_all(given, language), "Profiling"):
            for seen in self._findings(self._found(entry)):
                yield (
                    entry,
                    Constraint(seen.dimension, seen.value, seen.strength or "", seen.component),
                    seen,
                )

    def _findings(self, found: Found) -> list[Observed]:
        typed = any(part.relation.endswith(":poss") for part in found.entry.components)
        names = set(CONSTRAINABLE) - (
            {"determiner"} if typed else set()
        )  # every match has that one
        facets = [facet for facet in found.facets.dimensions() if facet.name in names]
        dimensions = self._dimensions(found, facets) if found.parts else []
        return [seen for dimension in dimensions for seen in _notable(dimension)]

    def _dimensions(self, found: Found, facets: list[Facet]) -> list[DimensionProfile]:
        entry, shape = found.entry, found.facets.shape
        baselines = self._baseline(entry.language, shape.relation) if shape else {}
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

    def _baseline(self, language: str, relation: str) -> dict[str, Array]:
        """The counts of each dimension's values over a relation's pairs, in a spread of shards."""

        def make() -> Stored:
            shards = self._shards(language)
            names = [name for name in OBSERVED if name != "substitution"]
            counts = {name: np.zeros(len(DIMENSIONS[name].values), np.int64) for name in names}
            for shard in evenly_spread(shards, BASELINE_SHARDS):
                uses = find_pairs(shard, relation).uses
                for name in names:
                    if relation != VERB_REFLEXIVE or DIMENSIONS[name].about == "head":
                        counts[name] += np.bincount(uses.values(name), minlength=len(counts[name]))
            return counts, {}

        inputs = [source.checksum for source in self._counted(language, "corpus")]
        return dict(self._derived(f"baseline-{language}-{relation}", inputs, make)[0])


def evidence_of(seen: Observed) -> str:
    text = f"{seen.count:,} of {seen.uses:,} uses ({seen.low:.0%} to {seen.high:.0%})"
    return text if seen.baseline is None else f"{text}; {seen.baseline:.0%} in ordinary pairs"


def _notable(dimension: DimensionProfile) -> list[Observed]:
    """A value that the expression keeps to, or else those that it avoids. Of two values, the
    marked one is named: the passive is rare, rather than the active usual."""
    values = dimension.values
    kept_to = [
        seen
        for seen in values
        if seen.strength in ("required", "usual", "allowed")
        and seen.low > (seen.baseline or 0) + (1 - (seen.baseline or 0)) / 3
    ]
    avoided = [
        seen
        for seen in values[1:]
        if seen.strength in ("forbidden", "rare")
        and (
            seen.baseline is None
            or (seen.baseline >= MIN_BASELINE and seen.high < 0.7 * seen.baseline)
        )
    ]
    if values[0].dimension in ("determiner", "number") or (kept_to and kept_to[0] is not values[0]):
        return kept_to or avoided
    return avoided


def _against(found: Found, constraint: Constraint) -> Array:
    """The numbers of the lines that speak against a constraint."""
    facets = found.facets
    if constraint.strength not in ("usual", "rare") or constraint.dimension not in OBSERVED:
        return np.flatnonzero(np.concatenate([facets.breaking(m, constraint) for m in found.parts]))
    strict = replace(constraint, strength="forbidden")
    having = np.concatenate([facets.breaking(matches, strict) for matches in found.parts])
    against = having if constraint.strength == "rare" else ~having
    belied = wilson_interval(against.sum(), len(against))[0] > (
        0.2 if constraint.strength == "rare" else 0.5
    )
    return np.flatnonzero(against & belied)
