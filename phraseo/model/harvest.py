"""How much text an expression's lines come from, once it has been harvested."""

from dataclasses import dataclass

from phraseo.model.text import counted

MOST_SENTENCES = 1000


@dataclass(frozen=True)
class Harvest:
    expression: str
    lines: int
    """The number of lines that `find` gives."""
    harvested: int
    """Those of them that are not from the parsed corpora."""
    words: int
    """The size of the text that the lines stand for."""
    corpus_words: int
    """The size of the parsed corpora, from which all other figures come."""
    sentences: int
    """The indexed sentences that have been searched for it."""
    candidates: int
    """The indexed sentences that could hold it."""
    estimate: bool
    """Whether only a random share of those has been searched."""
    parsed: int = 0
    """How many sentences had to be parsed just now."""

    @property
    def summary(self) -> str:
        said = (
            f"{counted(self.lines, 'line')} from {about(self.words)} words, "
            f"{self.harvested:,} of them harvested."
        )
        if self.estimate:
            said += (
                f" The figures are estimates: {self.sentences:,} of the {self.candidates:,} "
                "indexed sentences that have its words were searched."
            )
        return said

    @property
    def on_others(self) -> str:
        return (
            "Plain pairs, and wordings that have not been harvested, are counted in the "
            f"{about(self.corpus_words)} parsed words alone."
        )


def about(words: int) -> str:
    """
    >>> about(5_912_345), about(840)
    ('5.9 million', '840')
    """
    return f"{round(words / 1e6, 1):,g} million" if words >= 1e6 else f"{words:,}"
