"""Parsing and validating a chunk of CoNLL-U or .cupt, as columns."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from phraseo.arrays import Array
from phraseo.corpus.chunks import BLOCK_BYTES, CONLLU, Chunk, Piece, chunks
from phraseo.errors import InputError
from phraseo.files import undecodable
from phraseo.interface import command, option

MAX_SENTENCE_WORDS = 30_000
_RANGE = r"^(\d{1,9})-(\d{1,9})$"


@dataclass
class Parsed:
    """A chunk's sentences. A *row* is a line of the chunk, counted from 0."""

    chunk: Chunk
    words: pl.DataFrame
    """The CoNLL-U columns, and any others, of the syntactic words."""
    rows: Array
    starts: Array
    """The first word of each sentence, and the number of words last."""
    heads: Array
    """The position of each word's head; its own for a root."""
    ranges: pl.DataFrame
    """Multiword tokens: `position`, `length`, `FORM`, `MISC`."""
    comments: pl.DataFrame
    """`row` and `text`."""
    skipped: Counter[str] = field(default_factory=Counter)
    repaired: Counter[str] = field(default_factory=Counter)

    def pieces_at(self, rows: Array) -> tuple[Array, Array]:
        """For each row, the index of its piece and its line number in that piece's file."""
        return _pieces_at(self.chunk, rows)

    def sentences_by_file(self) -> list[int]:
        pieces = self.pieces_at(self.rows[self.starts[:-1]])[0]
        counts: Counter[object] = Counter()
        for piece, count in zip(
            self.chunk, np.bincount(pieces, None, len(self.chunk)), strict=True
        ):
            counts[piece.file] += int(count)
        return [*counts.values()]


def parse(chunk: Chunk, skip_bad: bool = False) -> Parsed:
    """Refuse a chunk with a bad sentence, or with `skip_bad` count such sentences and go on."""
    table = _read(chunk)
    kinds = table.select(
        pl.col("ID", "HEAD").cast(pl.Int32, strict=False).fill_null(-1),
        headless=pl.col("HEAD").is_in(["_", "-"]).fill_null(False),
        ragged=pl.col(chunk[0].columns[-1]).is_null() | pl.col("excess").is_not_null(),
    )
    number, head, headless, ragged = (each.to_numpy(writable=True) for each in kinds)
    rest = np.flatnonzero(number < 0)
    unusual = table.select("ID", "FORM")[rest].with_columns(
        pl.col("ID").str.strip_chars(" \r\ufeff")
    )
    comment, blank = np.zeros((2, table.height), bool)
    comment[rest] = unusual["ID"].str.starts_with("#").fill_null(False)
    blank[rest] = (unusual["ID"].fill_null("") == "") & unusual["FORM"].is_null()
    number[rest] = unusual["ID"].cast(pl.Int32, strict=False).fill_null(-1)
    block = blank.cumsum(dtype=np.int32)
    faults = _Faults(chunk, block, skip_bad)
    content = ~(comment | blank)
    faults.add(np.flatnonzero(content & ragged), f"{len(chunk[0].columns)} columns are needed")
    other = table.select("ID", "FORM", "MISC")[unnumbered := np.flatnonzero(content & (number < 0))]
    ranged = other["ID"].str.contains(_RANGE).fill_null(False).to_numpy()
    empty = other["ID"].str.contains(r"^\d+\.\d+$").fill_null(False).to_numpy()
    faults.add(unnumbered[~(ranged | empty)], "the ID is not a number, a range or an empty node")
    spans = other.filter(ranged).with_columns(
        row=unnumbered[ranged],
        first=pl.col("ID").str.extract(_RANGE, 1).cast(pl.Int64),
        last=pl.col("ID").str.extract(_RANGE, 2).cast(pl.Int64),
    )
    rows = np.flatnonzero(number >= 0)
    while True:
        rows, spans = rows[faults.sound(rows)], spans.filter(faults.sound(spans["row"].to_numpy()))
        starts, heads = _trees(rows, block[rows], number[rows], head[rows], headless[rows], faults)
        ranges = _ranges(spans, rows, starts, faults)
        if faults.settle():
            break
    comments = pl.DataFrame(
        {"row": np.flatnonzero(comment), "text": unusual["ID"].filter(comment[rest])}
    )
    kept = np.zeros(table.height, bool)
    kept[rows] = True
    table, mask = table.drop("ID", "HEAD", "DEPS", "excess", strict=False), pl.Series(kept)
    # One column at a time, so that the table is never held twice.
    words = pl.DataFrame([table.drop_in_place(name).filter(mask) for name in table.columns])
    if headless[rows].any():
        words = words.with_columns(pl.col("DEPREL").cast(pl.String).replace("-", "_"))
    return Parsed(chunk, words, rows, starts, heads, ranges, comments, faults.counts)


def _read(chunk: Chunk) -> pl.DataFrame:
    """One row for each line."""
    names = [*chunk[0].columns, "excess"]
    relations = pl.Categorical(pl.Categories.random())
    schema = {name: relations if name == "DEPREL" else pl.String() for name in names}

    wanted = [name for name in names if name != "DEPS" or name == names[-2]]

    def read(pieces: Chunk) -> pl.DataFrame:
        text = b"".join(["\t".join(names).encode() + b"\n", *(piece.data for piece in pieces)])
        try:
            return pl.read_csv(
                text,
                separator="\t",
                quote_char=None,
                schema=schema,
                columns=wanted,
                truncate_ragged_lines=True,
            )
        except pl.exceptions.PolarsError as error:
            for piece in pieces:
                _check_encoding(piece)
            raise InputError.at(pieces[0].file, None, f"this is not CoNLL-U: {error}") from None

    absent = (pl.lit("_").alias(name) for name in CONLLU if name not in names)
    return pl.concat(map(read, chunks(chunk, BLOCK_BYTES))).with_columns(absent)


def _check_encoding(piece: Piece) -> None:
    try:
        piece.data.decode()
    except UnicodeDecodeError as error:
        line = piece.line + piece.data.count(b"\n", 0, error.start)
        raise undecodable(piece.file, line, error) from None


def _pieces_at(chunk: Chunk, rows: Array) -> tuple[Array, Array]:
    firsts = np.cumsum([0] + [piece.lines for piece in chunk[:-1]])
    pieces = firsts.searchsorted(rows, "right") - 1
    return pieces, rows - firsts[pieces] + np.array([piece.line for piece in chunk])[pieces]


class _Faults:
    """The bad sentences. Each is counted once, under the first fault that is found in it."""

    def __init__(self, chunk: Chunk, block: Array, skip: bool) -> None:
        self.chunk, self.block, self.skip = chunk, block, skip
        self.bad = np.zeros(int(block[-1]) + 1 if len(block) else 1, bool)
        self.counts: Counter[str] = Counter()
        self.first: tuple[int, str] | None = None
        self.fresh = False

    def add(self, rows: Array, cause: str) -> None:
        rows = rows[self.sound(rows)]
        if len(rows):
            self.first = min(filter(None, [self.first, (int(rows.min()), cause)]))
            self.counts[f"sentences in which {cause}"] += len(np.unique(self.block[rows]))
            self.bad[self.block[rows]] = self.fresh = True

    def sound(self, rows: Array) -> Array:
        return ~self.bad[self.block[rows]] if self.first else np.ones(len(rows), bool)

    def settle(self) -> bool:
        """Whether nothing new was found. Raises the earliest fault, unless they are skipped."""
        if self.first and not self.skip:
            row, cause = self.first
            (index,), (line,) = _pieces_at(self.chunk, np.array([row]))
            piece = self.chunk[index]
            text = piece.data.split(b"\n", line - piece.line + 1)[line - piece.line].rstrip()
            if "columns" in cause:
                cause += f", with tabs between them, and there are {text.count(9) + 1}"
            shown = " ".join(text[:80].decode(errors="replace").split())
            advice = f"Correct it, or leave out bad sentences with {option('skip-bad')}."
            if b"\t" not in piece.data:
                advice = f"If this is plain text, use {command('import text')}."
            raise InputError.at(piece.file, int(line), f"{cause}: '{shown}'. {advice}")
        settled, self.fresh = not self.fresh, False
        return settled


def _trees(
    rows: Array, block: Array, number: Array, head: Array, headless: Array, faults: _Faults
) -> tuple[Array, Array]:
    position = np.arange(len(rows), dtype=np.int32)
    starts = np.append(np.flatnonzero(np.diff(block, prepend=-1)), len(rows)).astype(np.int32)
    lengths = np.diff(starts)
    first = starts[:-1].repeat(lengths)
    too_long = starts[:-1][lengths > MAX_SENTENCE_WORDS]
    faults.add(rows[too_long], f"there are more than {MAX_SENTENCE_WORDS:,} words")
    faults.add(
        rows[number != position - first + 1], "the IDs do not run 1, 2, 3 after a blank line"
    )
    outside = ((head < 0) & ~headless) | (head > lengths.repeat(lengths))
    faults.add(rows[outside], "the head is not a word of the sentence")
    root = (head <= 0) | outside
    heads = np.where(root, position, first + head - 1)
    ancestor = heads
    for _ in range(int(lengths.max(initial=0)).bit_length()):
        ancestor = ancestor.take(ancestor)
        if root.take(ancestor).all():
            break
    else:
        faults.add(rows[~root[ancestor]], "the heads form a cycle")
    return starts, heads


def _ranges(spans: pl.DataFrame, rows: Array, starts: Array, faults: _Faults) -> pl.DataFrame:
    row, first, last = (spans[name].to_numpy() for name in ("row", "first", "last"))
    position = rows.searchsorted(row)
    sentence = np.minimum(starts.searchsorted(position, "right") - 1, max(len(starts) - 2, 0))
    ends = np.append(starts, 0)[sentence + 1]
    fits = (position - starts[sentence] + 1 == first) & (starts[sentence] + last <= ends)
    faults.add(row[(last <= first) | ~fits], "a range does not cover two or more following words")
    return spans.select("FORM", "MISC", position=position, length=last - first + 1)
