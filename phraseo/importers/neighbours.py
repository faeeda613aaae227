"""Ready-made neighbours: a table, or the files of Lin's thesaurus."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from math import isfinite
from pathlib import Path

import numpy as np

from phraseo.arrays import Strings
from phraseo.errors import InputError
from phraseo.files import read_lines, stem, suffix
from phraseo.importers.tables import Row, read_table
from phraseo.model.source import ImportReport
from phraseo.model.text import key
from phraseo.progress import track
from phraseo.spaces.thesaurus import Thesaurus
from phraseo.spaces.words import PARTS_OF_SPEECH, UNTAGGED, Words, word_name

SUFFIXES = (".lsp", ".tsv", ".csv", ".xlsx")
COLUMNS = {
    "word": ("lemma", "target", "headword", "word1"),
    "neighbour": ("neighbor", "similar", "word2"),
    "similarity": ("score", "cosine", "sim"),
    "upos": ("pos", "part of speech", "tag"),
}
TAGS = {upos.lower(): upos for upos in PARTS_OF_SPEECH} | {
    "n": "NOUN",
    **dict.fromkeys(("a", "j", "adjective"), "ADJ"),
    **dict.fromkeys(("r", "adverb"), "ADV"),
    "v": "VERB",
    "": UNTAGGED,
}
_LIN_ENTRY = re.compile(r"\((.{1,500}) \(desc [^()]*\)")

Link = tuple[str, str, str, float]
"""Part of speech, word, neighbour, and similarity (NaN if the source gives none)."""


def read_neighbours(
    files: Sequence[Path], report: ImportReport, encoding: str | None = None
) -> Thesaurus:
    """Read files into one thesaurus. Neighbours without a similarity keep their order."""
    spellings: dict[tuple[str, str], int] = {}
    ends, scores = array("i"), array("f")
    read = ((_lin if suffix(file) == ".lsp" else _table)(file, encoding) for file in files)
    for upos, word, neighbour, similarity in track(chain.from_iterable(read), "Reading neighbours"):
        ends.append(spellings.setdefault((word, upos), len(spellings)))
        ends.append(spellings.setdefault((neighbour, upos), len(spellings)))
        scores.append(similarity)
    names = [word_name(key(word), upos) for word, upos in spellings]
    words = Words(Strings.of(sorted(set(names))))
    spelt, similarities = np.array(ends, np.int32).reshape(-1, 2), np.array(scores, np.float32)
    owners, near = words.names.find_all(names)[spelt].T

    # Lin lists a name (Bill) apart from the common word (bill), and the two must not mix.
    lin = any(suffix(file) == ".lsp" for file in files)
    lower = np.array([lin and word == word.lower() for word, _ in spellings], bool)[spelt[:, 0]]
    kept = np.flatnonzero((owners != near) & (lower | ~np.isin(owners, owners[lower])))
    kept = kept[np.lexsort((-similarities[kept], owners[kept]))]
    kept = kept[np.sort(np.unique(owners[kept] * len(words) + near[kept], return_index=True)[1])]
    if not len(kept):
        raise InputError.at(files[0], None, "it holds no neighbours.")
    report.read = {"words": len(np.unique(owners[kept])), "neighbours": len(kept)}
    report.skipped = {"repeated neighbours or other letter cases": len(owners) - len(kept)}
    return Thesaurus.of(words, owners[kept], near[kept], similarities[kept])


def _table(file: Path, encoding: str | None) -> Iterator[Link]:
    for row in read_table(file, COLUMNS, required=2, encoding=encoding):
        similarity = row.number("similarity") if row["similarity"] else float("nan")
        if abs(similarity) > 1e30:
            raise row.error(f"the similarity '{row['similarity']}' is too large.")
        yield _part_of_speech(row), row["word"], row["neighbour"], similarity


def _part_of_speech(row: Row) -> str:
    try:
        return TAGS[row["upos"].lower()]
    except KeyError:
        cause = f"unknown part of speech '{row['upos']}'. Use NOUN, VERB, ADJ or ADV."
        raise row.error(cause) from None


def _lin(file: Path, encoding: str | None) -> Iterator[Link]:
    """The file's name gives the part of speech: simN.lsp, simV.lsp or simA.lsp."""
    upos = TAGS.get(stem(file).lower().removeprefix("sim"), UNTAGGED)
    word, number = "", 0
    for number, line in enumerate(map(str.strip, read_lines(file, encoding)), 1):
        if not line or (word and line == "))"):
            word = "" if line else word
        elif word:
            neighbour, _, score = line.rpartition("\t")
            try:
                similarity = float(score)
            except ValueError:
                similarity = float("nan")
            if not (neighbour and isfinite(similarity)):
                raise InputError.at(file, number, "expected a word, a tab and a number, or '))'.")
            yield upos, word, _unquoted(neighbour), similarity
        elif entry := _LIN_ENTRY.match(line):
            word = _unquoted(entry[1])
        else:
            raise InputError.at(file, number, "expected an entry such as '(bean (desc 1.5) (sims'.")
    if word:
        raise InputError.at(file, number, f"the file is cut off in '{word}'. Copy it again.")


def _unquoted(word: str) -> str:
    return word.strip('"') or word
