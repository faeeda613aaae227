"""A word that is near another, in a vector space or a thesaurus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Neighbour:
    word: str
    upos: str | None
    """None where the source has no parts of speech."""
    neighbour: str
    similarity: float | None
    """The cosine in a space. A thesaurus gives its own score, or none."""
    source: str
