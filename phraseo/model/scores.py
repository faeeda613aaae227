"""Scores and variants, as users get them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

MATE = "wordnet:synset mate"
"""The source of a variant that shares a synset with the whole expression."""


@dataclass(frozen=True)
class Score:
    """An expression's measures. One that cannot be computed is None, and `reason` says why."""

    expression: str
    frequency: int | None
    """The number of lines that `find` gives."""
    per_million: float | None
    pair_frequency: int | None
    """The plain count of its pair, from which association and fixedness come."""
    pmi: float | None
    log_dice: float | None
    lexical_fixedness: float | None
    """Its PMI as a z-score among its variants'."""
    syntactic_fixedness: float | None
    """How far its patterns diverge from those of its relation, in bits."""
    fixedness: float | None
    """From 0 to 1: the weighted mean of the two kinds' percentiles."""
    fixedness_percentile: float | None
    """The share of its relation's pairs, among those seen five times, that are less fixed."""
    relation: str | None
    pair: str | None
    entry: str | None
    """The form of the entry that the expression was taken to mean."""
    reason: str | None
    idiomaticity: float | None
    """From 0 to 1: how much it behaves like an idiom."""
    kind: str | None
    idiomaticity_reasons: tuple[str, ...]
    more: Mapping[str, Any] = field(default_factory=dict)
    """The other measures, by name."""
    words: int | None = None
    """The size of the text that `frequency` is counted in. A harvest makes it larger."""
    estimate: bool = False
    """Whether its harvest took only a random share of the sentences that could hold it."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["more"][name]
        except KeyError:
            raise AttributeError(name) from None


@dataclass(frozen=True)
class CanonicalForm:
    """A pattern that stands out among an expression's uses."""

    pattern: str
    count: int
    share: float
    determiner: str | None = None
    number: str | None = None
    voice: str = "active"


@dataclass(frozen=True)
class Variant:
    variant: str
    lemmas: str
    sources: tuple[str, ...]
    frequency: int | None
    """The uses of this wording; None with no corpus or counts."""
    pmi: float | None
    status: str
    """`confirmed` by an editor or a dictionary, `attested` in the corpus, or only `generated`."""
    replaced: tuple[str, ...] = ()
    """The expression's own words that it lacks."""
    similarity: float | None = None
    entry_id: str | None = None
    """The entry that has this very form, if there is one."""
    kind: str = "substitution"
    """A `confirmed` or a `likely` variant, or a `substitution`, which may mean anything."""
    confidence: float | None = None
    """The chance that it is the same expression. The published method gives none."""
    reasons: tuple[str, ...] = ()
    pair_frequency: int | None = None
    """The plain count of its pair in any wording, from which `pmi` comes."""
