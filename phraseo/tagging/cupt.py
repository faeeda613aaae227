"""The PARSEME:MWE column of .cupt files: reading it, and writing it beside the other columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

import numpy as np
import polars as pl

from phraseo.arrays import Array, locate, spread
from phraseo.corpus.chunks import MWE
from phraseo.corpus.conllu import Parsed
from phraseo.errors import InputError

_CODE = re.compile(r"\s*([1-9]\d{0,8})(?::([^\s:;]+))?\s*", re.ASCII)
_SPACE, _BOM = " \t\r", "\ufeff"


@dataclass(frozen=True)
class Marked:
    """An expression in a text: the positions of its words in their chunk, in order."""

    words: tuple[int, ...]
    category: str


@dataclass(frozen=True)
class Markup:
    expressions: list[Marked]
    judged: Array
    """For each word, False if it has `_`, which says that nobody annotated it."""


def read_markup(parsed: Parsed) -> Markup:
    if MWE not in parsed.words.columns:
        cause = f"there is no {MWE} column. Name a .cupt file, whose 11th column has expressions."
        raise InputError.at(parsed.chunk[0].file, None, cause)
    cells = parsed.words[MWE].str.strip_chars(_SPACE)
    positions = np.flatnonzero(~cells.is_in(["*", "_"]).to_numpy())
    sentences = parsed.starts.searchsorted(positions, "right")
    words: dict[tuple[int, int], list[int]] = {}
    categories: dict[tuple[int, int], str] = {}
    for position, sentence, cell in zip(
        positions.tolist(), sentences.tolist(), cells.gather(positions), strict=True
    ):
        for text in cell.split(";"):
            if not (code := _CODE.fullmatch(text)):
                cause = f"'{cell[:40]}' is no {MWE} code. Write *, _, 1, 1:VID or 1:VID;2."
                raise error_at(parsed, position, cause)
            name = (sentence, int(code[1]))
            if words.setdefault(name, [position])[-1] != position:
                words[name].append(position)
            if code[2] and categories.setdefault(name, code[2]) != code[2]:
                cause = f"expression {code[1]} is both {categories[name]} and {code[2]}. Keep one."
                raise error_at(parsed, position, cause)
    for name in (name for name in words if name not in categories):
        cause = f"expression {name[1]} has no category. Give its first word one: {name[1]}:VID."
        raise error_at(parsed, words[name][0], cause)
    found = [Marked(tuple(each), categories[name]) for name, each in words.items()]
    return Markup(found, (cells != "_").to_numpy())


def error_at(parsed: Parsed, position: int, cause: str) -> InputError:
    (piece,), (line,) = parsed.pieces_at(parsed.rows[[position]])
    return InputError.at(parsed.chunk[piece].file, int(line), cause)


def heading(columns: Sequence[str]) -> bytes:
    return f"# global.columns = {' '.join(dict.fromkeys([*columns, MWE]))}\n".encode()


def write_markup(parsed: Parsed, expressions: Sequence[Marked], ids: str | None = None) -> bytes:
    """The chunk's sentences with these expressions, and with the comments that .cupt requires.

    With `ids`, a sentence also has `sent_id` (`both`), or has none (`parseme`).
    """
    columns, comments = parsed.chunk[0].columns, parsed.comments["row"].to_numpy()
    lines = _bare_lines(parsed)
    is_token = np.ones(len(lines), bool)
    is_token[parsed.rows] = is_token[comments] = False
    others = np.flatnonzero(is_token)
    blank = others[(lines.gather(others).str.strip_chars(_SPACE) == "").to_numpy()]
    is_token[parsed.rows], is_token[blank] = True, False
    block = np.arange(len(blank)).repeat(np.diff(blank, prepend=-1))
    blocks = block[parsed.rows[parsed.starts[:-1]]]
    kept = np.isin(np.arange(len(blank)), blocks)[block]
    unwanted = r"global\.columns" + r"|sent_id\s*=" * (ids == "parseme")
    kept[comments] &= ~parsed.comments["text"].str.contains(rf"^\W*#\s*({unwanted})").to_numpy()

    codes = _codes(parsed, expressions)
    code = pl.Series(["", "\t*"]).gather(is_token.view(np.uint8))
    code = code.scatter(parsed.rows[list(codes)], [*codes.values()]) if codes else code
    if MWE in columns:
        at, cells = columns.index(MWE), lines.str.split("\t")
        word = pl.concat_list(cells.list.head(at), code.str.slice(1), cells.list.slice(at + 1))
        lines = pl.select(word.list.join("\t")).to_series().zip_with(pl.Series(is_token), lines)
    else:
        lines += code
    tokens = np.flatnonzero(is_token)
    openings = tokens[block[tokens].searchsorted(blocks)]
    lacking = _lacking_comments(parsed, block, blocks, ids == "both")
    lines.scatter(openings, lacking + lines.gather(openings)).scatter(blank, "")
    output = BytesIO()
    lines.filter(kept).to_frame().write_csv(output, include_header=False, quote_style="never")
    return output.getvalue()


def _bare_lines(parsed: Parsed) -> pl.Series:
    """Without tabs at their ends, or the marks that begin files."""
    lines = pl.concat(pl.read_lines(piece.data) for piece in parsed.chunk).to_series().rechunk()
    untidy = (lines.str.ends_with("\t") | lines.str.ends_with("\r")) | lines.str.starts_with(_BOM)
    tidy = lines.filter(untidy).str.strip_chars_start(_BOM).str.strip_chars_end("\t\r")
    return lines.scatter(untidy.arg_true(), tidy)


def _codes(parsed: Parsed, expressions: Sequence[Marked]) -> dict[int, str]:
    """A tab and a cell for each word of the expressions, which each sentence numbers from 1."""
    ordered = sorted(expressions, key=lambda each: each.words)
    sentences = parsed.starts.searchsorted([each.words[0] for each in ordered], "right")
    numbers = np.arange(len(ordered)) - sentences.searchsorted(sentences) + 1
    cells: dict[int, str] = {}
    for number, each in zip(numbers.tolist(), ordered, strict=True):
        for word in each.words:
            code = f"{number}:{each.category}" if word == each.words[0] else str(number)
            cells[word] = f"{cells[word]};{code}" if word in cells else f"\t{code}"
    return cells


def _lacking_comments(parsed: Parsed, block: Array, blocks: Array, both: bool) -> pl.Series:
    """For each sentence, the lines of its ids and its `text` that it does not have."""

    def given(name: str, value: str = r"\s*(.*?)\s*$") -> pl.Series:
        found = parsed.comments.filter(pl.col("text").str.contains(rf"^#\s*{name}\s*="))
        rows = locate(block[found["row"].to_numpy()], blocks)
        values = found["text"].str.extract(f"={value}").extend_constant(None, 1)
        return values.gather(rows)

    lines = parsed.pieces_at(parsed.rows[parsed.starts[:-1]])[1]
    name = given("sent_id").str.replace_all(r"\s", "_").fill_null(pl.Series(lines).cast(pl.String))
    own = given("source_sent_id").str.extract(r"(\S+)$").fill_null(name)
    textless = given("text", "()").is_null()
    return pl.select(
        pl.concat_str(
            pl.when(given("sent_id").is_null() & both).then("# sent_id = " + own + "\n"),
            pl.when(given("source_sent_id").is_null()).then(
                "# source_sent_id = . . " + name + "\n"
            ),
            pl.when(textless).then("# text = " + _texts(parsed) + "\n" if textless.any() else None),
            ignore_nulls=True,
        )
    ).to_series()


def _texts(parsed: Parsed) -> pl.Series:
    glued = pl.col("MISC").str.contains("SpaceAfter=No", literal=True)
    spaced = pl.col("FORM").cast(pl.String) + pl.when(glued).then(pl.lit("")).otherwise(pl.lit(" "))
    tokens = parsed.words.select(spaced).to_series()
    position, length = (parsed.ranges[name].to_numpy() for name in ("position", "length"))
    if len(position):
        tokens.scatter(np.unique(spread(position, position + length)[1]), "")
        tokens.scatter(position, parsed.ranges.select(spaced).to_series())
    sentence = np.arange(len(parsed.starts) - 1).repeat(np.diff(parsed.starts))
    table = pl.DataFrame({"token": tokens, "sentence": pl.Series(sentence).set_sorted()})
    joined = table.group_by("sentence", maintain_order=True).agg("token")["token"].list.join("")
    return joined.str.strip_chars_end(" ")
