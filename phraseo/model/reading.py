"""What a corpus knows of a word form."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """One analysis of a form, with the number of times that it was given."""

    lemma: str
    upos: str
    features: str
    count: int
