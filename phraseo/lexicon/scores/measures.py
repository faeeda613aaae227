"""The table of measures. Its rows are computed in order, so a row may use earlier columns."""

from collections.abc import Callable
from typing import NamedTuple

from phraseo.lexicon.scores import fixedness, idiomaticity, light_verbs, phrase_vectors
from phraseo.lexicon.scores import published_measures as published
from phraseo.lexicon.scores.table import Columns, ScoreTable
from phraseo.measures.association import ASSOCIATION


class Measure(NamedTuple):
    names: tuple[str, ...]
    """The columns that a user can ask for."""
    compute: Callable[[ScoreTable], Columns]
    version: int = 1
    """Raise it when the same data would give other values."""
    lack: str | None = None
    """Why a value can be null. A measure that has none is always computed."""
    low_is_idiomatic: bool = False
    settings: tuple[str, ...] = ()
    """Those of `ScoreSettings` that it takes, and that have no effect unless it is asked for."""


_SPACE = "It needs a built window space, and enough uses in the corpus of itself and of"
MEASURES = (
    Measure((*ASSOCIATION, "lexical_fixedness", "syntactic_fixedness"), fixedness.of_uses, 2),
    Measure(("fixedness",), fixedness.overall, 2),
    Measure(("lin",), published.lin_tests, lack="It needs a plain pair with near words."),
    Measure(
        ("pattern_entropy",),
        published.pattern_entropy,
        lack="It has no patterns.",
        low_is_idiomatic=True,
    ),
    Measure(
        (*published.ENTROPIES, "bannard"),
        published.of_lines,
        lack="It needs lines in a corpus, and a shape that can vary in that way.",
        low_is_idiomatic=True,
    ),
    Measure(
        tuple(phrase_vectors.VARIANT_COLUMNS),
        phrase_vectors.against_variants,
        lack=f"{_SPACE} a variant.",
        settings=("space", "unattested"),
        low_is_idiomatic=True,
    ),
    Measure(
        tuple(phrase_vectors.COMPOSITION_COLUMNS),
        phrase_vectors.against_words,
        lack=f"{_SPACE} its words.",
        settings=("space",),
        low_is_idiomatic=True,
    ),
    Measure(("idiomaticity",), idiomaticity.columns, 2),
    Measure(
        light_verbs.COLUMNS,
        light_verbs.columns,
        lack="It needs a light verb with an object; metaphoricity needs its patterns too, and "
        "class_productivity a noun in WordNet or VerbNet.",
        settings=("threshold",),
    ),
)
NAMES = tuple(name for measure in MEASURES for name in measure.names)
