"""Cutting corpus files into chunks of whole sentences, each of which becomes one shard."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phraseo.corpus.dialects import Dialect, recognise
from phraseo.errors import InputError
from phraseo.files import as_text, bytes_read, open_binary, stem, undecodable

CHUNK_BYTES = 64 << 20
BLOCK_BYTES = 4 << 20
MAX_SENTENCE_BYTES = 16 << 20
SAMPLE_BYTES = 32 << 10
SAMPLE_ROWS = 100
"""The dialect is recognised from this many rows, or one for each KB read if that is more."""
CONLLU = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
MWE = "PARSEME:MWE"
_COMMENTS = re.compile(rb"(?:#.*\n)+")
_LAST_BREAK = re.compile(rb"(?s).*\n[ \t\r]*\n")
_LAST_LINE = re.compile(rb"(?s).*\n")
_NO_BLANK_LINE = "16 MB pass with no blank line. In CoNLL-U, one follows each sentence."


@dataclass(frozen=True)
class Piece:
    """Whole sentences of one file in CoNLL-U and UTF-8, ending in a blank line."""

    file: Path
    line: int
    """The number of its first line in the file."""
    data: bytes
    lines: int
    columns: tuple[str, ...]
    dialect: Dialect
    document: str = ""
    """The comments that opened the document which an earlier piece left unfinished."""
    progress: int = 0
    """How many bytes of the file on disk were read for it."""
    metadata: tuple[tuple[str, str], ...] = ()
    """What a table of documents says of its file."""
    gap: bool = False
    """Whether some of the file's text is left out before it."""

    @property
    def name(self) -> str:
        return stem(self.file)


Chunk = list[Piece]


def chunks(pieces: Iterable[Piece], size: int = CHUNK_BYTES) -> Iterator[Chunk]:
    """Group pieces that are laid out alike. The cuts depend on nothing but the pieces."""
    chunk: Chunk = []
    filled = 0
    for piece in pieces:
        alike = chunk and (chunk[0].columns, chunk[0].dialect) == (piece.columns, piece.dialect)
        if chunk and (filled + len(piece.data) > size or not alike):
            yield chunk
            chunk, filled = [], 0
        chunk.append(piece)
        filled += len(piece.data)
    if chunk:
        yield chunk


def conllu_pieces(
    file: Path, encoding: str | None = None, dialect: Dialect | None = None
) -> Iterator[Piece]:
    """Read a CoNLL-U or .cupt file, whose first lines tell its columns and its dialect."""
    line, document, done = 1, "", 0
    columns: tuple[str, ...] = CONLLU
    for data, position in _blocks(file, encoding, _LAST_BREAK, _NO_BLANK_LINE):
        if line == 1:
            data = data.removeprefix(codecs.BOM_UTF8)
            columns, rows = _layout(file, data[:SAMPLE_BYTES].decode(errors="replace"))
            dialect = dialect or recognise(rows[: max(SAMPLE_ROWS, len(data) >> 10)])
        assert dialect is not None
        lines = int(np.count_nonzero(np.frombuffer(data, np.uint8) == 10))
        yield Piece(file, line, data, lines, columns, dialect, document, position - done)
        line, done = line + lines, position
        if opening := _COMMENTS.match(data, at) if (at := data.rfind(b"# newdoc")) >= 0 else None:
            document = opening[0].decode(errors="replace")


def line_blocks(file: Path, encoding: str | None) -> Iterator[tuple[bytes, int]]:
    return _blocks(file, encoding, _LAST_LINE, "a line is longer than 16 MB.")


def _blocks(
    file: Path, encoding: str | None, last_cut: re.Pattern[bytes], too_long: str
) -> Iterator[tuple[bytes, int]]:
    """Blocks of UTF-8 that end at a cut, each with how far the file has been read."""
    rest = b""
    with open_binary(file) as stream:
        utf8 = not encoding and json.detect_encoding(stream.peek(4)[:4]).startswith("utf-8")
        text = None if utf8 else as_text(stream, encoding)
        try:
            while block := text.read(BLOCK_BYTES).encode() if text else stream.read(BLOCK_BYTES):
                if ending := last_cut.match(block):
                    yield b"".join((rest, memoryview(block)[: ending.end()])), bytes_read(stream)
                    rest = block[ending.end() :]
                elif len(rest := rest + block) > MAX_SENTENCE_BYTES:
                    raise InputError.at(file, None, too_long)
        except UnicodeDecodeError as error:
            raise undecodable(file, None, error) from None
        if rest.strip():
            yield rest + (b"\n" if rest.endswith(b"\n") else b"\n\n"), bytes_read(stream)


def _layout(file: Path, sample: str) -> tuple[tuple[str, ...], list[dict[str, str]]]:
    """A file's columns, and its first rows by column."""
    whole_lines = sample.split("\n")[:-1]
    rows = [line.rstrip("\r\t").split("\t") for line in whole_lines if line[:1].isdigit()]
    if declared := re.search(r"(?m)^#\s*global\.columns\s*=(.*)", sample):
        columns = tuple(declared[1].upper().split())
    else:
        wide = sum(len(row) == len(CONLLU) + 1 for row in rows) > len(rows) / 2
        annotated = wide and all(re.fullmatch(r"[*_]|\d.*", row[10]) for row in rows if row[10:])
        columns = (*CONLLU, MWE) if annotated else CONLLU
        width = min(map(len, rows), default=0)  # columns that every row has are no mistake
        if not annotated and (len(rows) > 1 or width > len(CONLLU) + 1):
            columns += tuple(f"COLUMN{at}" for at in range(len(CONLLU) + 1, width + 1))
    if columns[:1] != ("ID",) or "FORM" not in columns or len(set(columns)) < len(columns):
        cause = "global.columns must begin with ID, include FORM, and name no column twice."
        raise InputError.at(file, None, cause)
    return columns, [dict(zip(columns, row, strict=False)) for row in rows]
