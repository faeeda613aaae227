"""Word vectors: word2vec text and binary, GloVe, and fastText's .vec."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from statistics import mode

import numpy as np

from phraseo.arrays import Array
from phraseo.errors import InputError
from phraseo.files import open_binary, read_lines, suffix, unknown_encoding
from phraseo.model.source import ImportReport
from phraseo.model.text import key
from phraseo.progress import progress
from phraseo.spaces.space import Space, vector_lengths
from phraseo.spaces.words import PARTS_OF_SPEECH, UNTAGGED, word_name

MAX_DIMENSIONS = 20_000
MAX_WORD_BYTES = 10_000
BLOCK_VALUES = 1 << 20
FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t\r]*\n")
_CONTROL = re.compile(b"[\x00-\x08\x0e-\x1f]")
_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|nan|-?inf", re.I)

Block = tuple[list[str], Array]


def read_vectors(file: Path, report: ImportReport, encoding: str | None = None) -> Space:
    """Read a whole file. Of the spellings of one key, the first in lower case is kept."""
    spellings: list[str] = []
    blocks: list[Array] = []
    with progress("Reading vectors") as advance:
        for words, block in _blocks(file, encoding):
            spellings += words
            blocks.append(block)
            advance(len(words))
    usable = [row for block in blocks for row in (vector_lengths(block) > 0).tolist()]
    if not any(usable):
        raise InputError.at(file, None, "it holds no vectors, or only zeros.")
    chosen: dict[str, tuple[bool, int]] = {}
    for row, (word, upos) in enumerate(_tagged(spellings)):
        if usable[row]:
            name, rank = word_name(key(word), upos), (word != word.lower(), row)
            chosen[name] = min(chosen.get(name, rank), rank)
    names = sorted(chosen)
    places = np.full(len(spellings), -1)
    places[[chosen[name][1] for name in names]] = np.arange(len(names))
    vectors = np.empty((len(names), blocks[0].shape[1]), np.float32)
    while blocks:
        block = blocks.pop()
        places, own = np.split(places, [len(places) - len(block)])
        vectors[own[own >= 0]] = block[own >= 0]
    report.read = {"words": len(names), "dimensions": vectors.shape[1]}
    report.skipped = {
        "rows of zeros": usable.count(False),
        "repeated words or other letter cases": sum(usable) - len(names),
    }
    return Space.of(names, vectors)


def _tagged(spellings: list[str]) -> list[tuple[str, str]]:
    """Split the tag off keys such as `bean_NOUN`, if most keys have one."""
    parts = (spelling.rpartition("_") for spelling in spellings)
    split = [(word, tag) if word and tag in PARTS_OF_SPEECH else None for word, _, tag in parts]
    tagged = 2 * split.count(None) < len(split)
    return [
        each if tagged and each else (spelling, UNTAGGED)
        for each, spelling in zip(split, spellings, strict=True)
    ]


def _blocks(file: Path, encoding: str | None) -> Iterator[Block]:
    with open_binary(file) as stream:
        opening = stream.read(4096)
    if opening.startswith(FASTTEXT_MODEL):
        raise InputError.at(file, None, "this is a fastText model. Import its .vec file.")
    header = _HEADER.match(opening.decode("latin-1"))
    if header and (suffix(file) == ".bin" or _CONTROL.search(opening)):
        return _binary(file, header.end(), int(header[1]), int(header[2]), encoding)
    return _text(file, encoding)


def _block_rows(file: Path, dimensions: int) -> int:
    if not 0 < dimensions <= MAX_DIMENSIONS:
        cause = f"expected a word and 1 to {MAX_DIMENSIONS:,} numbers a line, with spaces between."
        raise InputError.at(file, 1, f"these are not word vectors: {cause}")
    return BLOCK_VALUES // dimensions


def _check_count(file: Path, promised: int, found: int) -> None:
    if promised != found:
        cause = f"the header promises {promised:,} vectors, and {found:,} follow."
        raise InputError.at(file, 1, f"{cause} Copy the file again, or correct its header.")


def _first_bad_row(block: Array) -> int | None:
    bad = np.flatnonzero(~np.isfinite(vector_lengths(block)))
    return int(bad[0]) if len(bad) else None


def _binary(
    file: Path, start: int, count: int, dimensions: int, encoding: str | None
) -> Iterator[Block]:
    size = 4 * dimensions * _block_rows(file, dimensions)
    record = re.compile(rb"\n?([^ \n]{1,%d}) (.{%d})" % (MAX_WORD_BYTES, 4 * dimensions), re.S)
    rest, found = b"", 0
    with open_binary(file) as stream:
        stream.read(start)
        while len(rest) < size and (more := stream.read(size)):
            data, at, words, values = rest + more, 0, [], []
            while match := record.match(data, at):
                words.append(_decoded(match[1], encoding))
                values.append(match[2])
                at = match.end()
            block = np.frombuffer(b"".join(values), "<f4").reshape(-1, dimensions)
            if (bad := _first_bad_row(block)) is not None:
                cause = f"vector {found + bad + 1} ('{words[bad]}') is not finite. Remove it."
                raise InputError.at(file, None, cause)
            rest, found = data[at:], found + len(words)
            yield words, block
    if rest.strip():
        cause = f"the file is cut off or damaged after vector {found:,}. Copy it again."
        raise InputError.at(file, None, cause)
    _check_count(file, count, found)


def _decoded(word: bytes, encoding: str | None) -> str:
    """word2vec cuts long words in the middle of a character, so a broken one is replaced."""
    try:
        return word.decode(encoding or "utf-8", "replace")
    except LookupError:
        raise unknown_encoding(encoding) from None


def _text(file: Path, encoding: str | None) -> Iterator[Block]:
    numbered = enumerate(read_lines(file, encoding), 1)
    lines = ((number, line) for number, line in numbered if not line.isspace())
    if not (opening := list(islice(lines, 20))):
        return
    header = _HEADER.match(opening[0][1])
    dimensions = int(header[2]) if header else mode(_trailing_numbers(line) for _, line in opening)
    rows, size = chain(opening[bool(header) :], lines), _block_rows(file, dimensions)
    found = 0
    while batch := list(islice(rows, size)):
        found += len(batch)
        yield _parsed(file, batch, dimensions)
    if header:
        _check_count(file, int(header[1]), found)


def _trailing_numbers(line: str) -> int:
    cells = line.rsplit(None, MAX_DIMENSIONS + 1)[:0:-1]
    return next((at for at, cell in enumerate(cells) if not _NUMBER.fullmatch(cell)), len(cells))


def _parsed(file: Path, lines: list[tuple[int, str]], dimensions: int) -> Block:
    import polars as pl

    words, rows = [], []
    for number, line in lines:
        word, _, values = line.strip(" \t\n").partition(" ")
        if values.count(" ") != dimensions - 1 or "\t" in word:
            word, values = _spaced_row(file, number, line, dimensions)
        words.append(word)
        rows.append(values)
    column = pl.read_csv(
        " ".join(["value", *rows, ""]).encode(),
        eol_char=" ",
        separator="\n",
        quote_char=None,
        schema={"value": pl.Float32},
        ignore_errors=True,
    )
    block = column.to_series().to_numpy().reshape(len(rows), dimensions)
    if (bad := _first_bad_row(block)) is not None:
        cell = rows[bad].split(" ")[np.abs(block[bad]).argmax()]
        cause = f"'{cell[:40]}' is not a usable number. Write numbers such as -0.25."
        raise InputError.at(file, lines[bad][0], cause)
    return words, block


def _spaced_row(file: Path, number: int, line: str, dimensions: int) -> tuple[str, str]:
    """The word and the values of a row with spaces in its word, or with other spacing."""
    word, *values = line.strip().rsplit(None, dimensions)
    *before, last = word.split()
    if len(values) < dimensions or (before and "." in last and _NUMBER.fullmatch(last)):
        cause = f"expected a word and {dimensions} numbers, and found {_trailing_numbers(line)}."
        raise InputError.at(file, number, f"{cause} Correct or remove the line.")
    return word, " ".join(values)
