"""Plain text that no parser has read: its sentences, and which of them have each word form.

A *sentence* here ends at a clear stop, so a parser may find several in it. Sentences are numbered
through the whole text, which is stored in parts of about two million words.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from pathlib import Path

import numpy as np

from phraseo.arrays import Array, Strings, load_arrays, spread

INDEX_FILE = "text.arrays"
FORM = np.dtype("S24")
"""Longer forms are cut, so a few of them share their sentences."""


class TextPart:
    def __init__(self, path: Path) -> None:
        self.arrays = load_arrays(path)[0]
        self.sentences = Strings.stored(self.arrays, "sentences")
        """Each has the space that follows it, so that they add up to their paragraph."""
        self.forms, self.paragraph = self.arrays["forms"], self.arrays["paragraph"]
        self.places = Strings.stored(self.arrays, "places")

    def having(self, forms: Array) -> Array:
        """The sentences with any of these forms."""
        first, last = (self.forms.searchsorted(forms, side) for side in ("left", "right"))
        starts, found = self.arrays["posting_starts"], np.zeros(len(self.sentences), bool)
        found[self.arrays["postings"][spread(starts[first], starts[last])[1]]] = True
        return found


class TextIndex:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.arrays, self.about = load_arrays(folder / INDEX_FILE)
        self.firsts = self.arrays["firsts"]
        """The first sentence of each part, and the number of sentences last."""
        self.sizes = self.arrays["file_words"]

    @cached_property
    def parts(self) -> list[TextPart]:
        return [TextPart(self.folder / name) for name in self.about["parts"]]

    @cached_property
    def documents(self) -> list[dict[str, str]]:
        """The name and the metadata of each file."""
        documents: list[dict[str, str]] = json.loads(self.arrays["documents"].tobytes())
        return documents

    @property
    def digests(self) -> list[int]:
        """A hash of each file's text; 0 if it has none."""
        digests: list[int] = self.arrays["digests"].tolist()
        return digests

    def files(self, sentences: Array) -> Array:
        return self.arrays["file_starts"].searchsorted(sentences, "right") - 1

    def beginning(self, stem: str) -> set[str]:
        """The forms that begin so."""
        ends = np.array([stem.encode(), stem.encode() + b"\xff"], FORM)
        found = (part.forms[slice(*part.forms.searchsorted(ends))].tolist() for part in self.parts)
        return {form.decode(errors="ignore") for form in set().union(*found)}

    def unparsed_with(self, words: Sequence[Iterable[str]]) -> Array:
        """The sentences outside the sample that have one of the forms of each word."""
        wanted = [np.unique(np.array([form.encode() for form in own], FORM)) for own in words]
        found = np.concatenate(
            [
                first + np.flatnonzero(reduce(np.logical_and, map(part.having, wanted)))
                for part, first in zip(self.parts, self.firsts, strict=False)
            ]
        )
        outside = self.arrays["sample"].ravel().searchsorted(found, "right") % 2 == 0
        return np.asarray(found[outside])

    def read(self, sentences: Iterable[int]) -> Iterator[tuple[str, int, str]]:
        """The place of each one's paragraph, its number in that paragraph, and its text."""
        for number in sentences:
            at = int(self.firsts.searchsorted(number, "right")) - 1
            part, own = self.parts[at], number - int(self.firsts[at])
            before = int(part.paragraph.searchsorted(paragraph := part.paragraph[own]))
            yield part.places[paragraph], own - before + 1, part.sentences[own]

    def around(self, number: int, reach: int) -> tuple[list[str], list[str]]:
        """The sentences of its file before and after one."""
        file = int(self.files(np.array(number)))
        start, stop = self.arrays["file_starts"][file : file + 2].tolist()
        first = max(number - reach, start)
        found = [t.strip() for *_, t in self.read(range(first, min(number + reach + 1, stop)))]
        return found[: number - first], found[number - first + 1 :]
