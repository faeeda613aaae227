"""What discovery offers: candidates for entries, and nouns that may go with a light verb."""

from dataclasses import dataclass, field

from phraseo.model import patterns

DISCOVERED = (
    patterns.VERB_OBJECT,
    patterns.VERB_PREPOSITION_NOUN,
    patterns.VERB_PARTICLE,
    patterns.VERB_REFLEXIVE,
    patterns.ADJECTIVE_NOUN,
)
"""The relations that are searched unless one is named."""
LITERAL, LIGHT_VERB, IDIOM = KINDS = ("literal", "light verb", "idiom")


@dataclass(frozen=True)
class Candidate:
    """A pair of the corpus, in the wording that most of its uses have."""

    expression: str
    idiomaticity: float
    kind: str | None
    """One of `KINDS`; None if it has too few uses to tell."""
    reasons: tuple[str, ...]
    relation: str
    pair: str
    pair_frequency: int
    pmi: float | None
    log_dice: float | None
    lexical_fixedness: float | None
    syntactic_fixedness: float | None
    fixedness: float | None
    example: str | None
    """None with counts alone."""
    sentence_id: str | None
    entry: str | None
    """The form of the entry that the lexicon has for it already."""
    entry_id: str | None
    example_spans: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    variant_of: str | None = None
    """An earlier candidate of which it is a likely variant."""


@dataclass(frozen=True)
class Construction:
    """A light verb with a noun, whether or not the corpus has the two together."""

    verb: str
    noun: str
    frequency: int
    """Its uses in the active, with a singular noun that is bare or indefinite."""
    likelihood: float | None
    """The estimated share of the noun's uses as an object that are this construction."""
    acceptable: bool
    acceptability: float | None
    metaphoricity: float | None
    word_class: str | None
    """The noun's class in which the verb is most productive."""
    class_productivity: float | None


@dataclass(frozen=True)
class Productivity:
    """How freely the nouns of a class go with a light verb."""

    verb: str
    word_class: str
    members: int
    """The nouns of the class that the corpus has as objects."""
    acceptable: int
    productivity: float | None


ACCEPTABLE = 0.05
"""The likelihood from which a construction counts as acceptable, by default."""
