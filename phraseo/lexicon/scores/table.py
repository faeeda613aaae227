"""Expressions while they are scored: a column of values for each measure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from phraseo.arrays import Array, distinct
from phraseo.corpus.matcher import Matches
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.uses.matching import Matching
from phraseo.lexicon.uses.summaries import Summary, rests_on_pair, summarise
from phraseo.model.candidates import ACCEPTABLE
from phraseo.model.entry import Entry
from phraseo.model.patterns import Pair
from phraseo.model.shapes import Shape, shape_of


@dataclass(frozen=True)
class ScoreSettings:
    """What the measures can be told. docs/reference/formulas.md explains each."""

    source: str | None = None
    """Where near words come from: space, neighbours, wordnet, counts, or a space's name."""
    k: int | None = None
    """How many near words replace each word."""
    unattested: str = "skip"
    """Whether the variant-based indices `skip` unattested variants, or count them `orthogonal`."""
    space: str | None = None
    """The window space in which phrases get vectors; by default, the newest."""
    threshold: float = ACCEPTABLE
    """The likelihood from which a light verb construction counts towards productivity."""

    def given(self) -> dict[str, bool]:
        """For each setting, whether it differs from its default."""
        return {name: value != getattr(ScoreSettings, name) for name, value in vars(self).items()}


Columns = Mapping[str, Array]
"""By name, a value for each expression. NaN is a value that cannot be computed."""


@dataclass(eq=False)
class ScoreTable:
    """Some expressions of one language, and the columns that have been computed so far."""

    view: LanguageView
    matching: Matching
    entries: Sequence[Entry]
    settings: ScoreSettings = field(default_factory=ScoreSettings)
    weights: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Those of idiomaticity."""
    wanted: Sequence[str] = ()
    columns: dict[str, Array] = field(default_factory=dict)
    patterns: list[Array] = field(default_factory=list)
    """Each expression's counts by pattern."""
    uses: Array = field(default_factory=lambda: np.zeros(0))
    """How many uses each expression's measures rest on: its lines, or else its counted pair."""

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def shapes(self) -> list[Shape]:
        return list(map(shape_of, self.entries))

    @cached_property
    def relations(self) -> Array:
        return np.array([shape.relation for shape in self.shapes])

    @cached_property
    def plain(self) -> Array:
        """Which expressions are no more than their pair."""
        return np.array([shape.plain for shape in self.shapes])

    @property
    def occurring(self) -> Array:
        return self.uses > 0

    @cached_property
    def by_pair(self) -> Array:
        return np.array([rests_on_pair(self.view, entry) for entry in self.entries])

    @cached_property
    def own(self) -> Summary:
        """The expressions' own lines. A bare pair is not matched, and has none here."""
        return summarise(self.view, self.entries, self.matching.counting(self.view, self.entries))

    def lines(self, rows: Array) -> Iterator[Matches]:
        """The lines of some rows, whose places among `rows` are the templates."""
        entries = [replace(self.entries[at], bare=False) for at in rows.tolist()]
        return filter(None, self.matching.counted_matches(self.view, entries))

    def empty_column(self) -> Array:
        return np.full(len(self), np.nan)

    def by_relation(self, chosen: Array) -> Iterator[tuple[str, Array]]:
        """Each relation of the chosen expressions, with their rows."""
        for relation in distinct(self.relations[chosen]).tolist():
            yield relation, np.flatnonzero(chosen & (self.relations == relation))

    def pairs(self, rows: Array) -> list[Pair]:
        """Each expression's pair. One that has none gets words that no count has."""
        shapes = ((self.shapes[at], self.entries[at]) for at in rows.tolist())
        return [
            shape.units(entry) if not shape.borrowed else ("\n", "\n") for shape, entry in shapes
        ]
