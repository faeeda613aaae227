"""The words of a space or a thesaurus: lemmas with a part of speech, or with none."""

from bisect import bisect_left
from collections.abc import Sequence

from phraseo.arrays import Array, Strings

UNTAGGED = ""
PARTS_OF_SPEECH = (
    *("NOUN", "VERB", "ADJ", "ADV", "PROPN", "ADP", "AUX", "CCONJ", "DET"),
    *("INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X"),
)


def word_name(lemma: str, upos: str) -> str:
    """The stored name of a word. In sorted order, each part of speech is one range."""
    return f"{upos}\t{lemma}"


class Words:
    """Sorted names. A word's number is its row in the arrays that go with them."""

    def __init__(self, names: Strings) -> None:
        self.names = names

    def __len__(self) -> int:
        return len(self.names)

    def rows(self, lemmas: Sequence[str], upos: str) -> Array:
        """The row of each lemma, or -1."""
        return self.names.find_all([word_name(lemma, upos) for lemma in lemmas])

    def lemmas(self, rows: Array) -> list[str]:
        return [name.partition("\t")[2] for name in self.names.take(rows)]

    def upos(self, row: int) -> str:
        return self.names[row].partition("\t")[0]

    def span(self, upos: str) -> range:
        return range(bisect_left(self.names, f"{upos}\t"), bisect_left(self.names, f"{upos}\n"))

    def parts_of_speech(self) -> list[str]:
        return [upos for upos in (*PARTS_OF_SPEECH, UNTAGGED) if self.span(upos)]
