"""Tables of uses: id, expression, label, and a text with the expression's words in <b>."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from phraseo.errors import InputError, suggestion
from phraseo.files import PathLike, existing, read_lines, suffix
from phraseo.importers.tables import EXPRESSION, Row, read_table
from phraseo.model.text import key
from phraseo.usage.uses import Span, Use

SUFFIXES = (".tsv", ".csv", ".xlsx")
NAMED = {
    "expression": EXPRESSION,
    "text": ("sentence", "context", "example"),
    "id": ("sentence id",),
    "label": ("usage", "reading", "class"),
}
# The middle names are no one's headings: they get cells only in a table without a header.
COLUMNS = {"expression": EXPRESSION, **dict.fromkeys(("#2", "#3", "#4", "#5"), ())} | NAMED
LITERAL = ("literal", "literally", "lit", "l")
NOT_LITERAL = (
    *("idiomatic", "idiomatically", "idiom", "i", "figurative", "figuratively", "metaphorical"),
    *("non-literal", "nonliteral", "both", "undecidable", "unclear", "meta-linguistic", "embedded"),
)
UNLABELLED = ("", "?", "-", "_")
LONGEST_TEXT = 100_000
LONGEST_EXPRESSION = 200
_MARK = re.compile("(</?b>)", re.IGNORECASE)


def read_uses(path: PathLike, encoding: str | None = None, *, labelled: bool) -> list[Use]:
    """The rows, numbered from 1 where they have no id. Labels are read only if `labelled`."""
    uses = []
    for number, row in enumerate(_rows(existing(path), encoding), 1):
        for column, limit in (("expression", LONGEST_EXPRESSION), ("text", LONGEST_TEXT)):
            if len(row[column]) > limit:
                raise row.error(f"the {column} is longer than {limit:,} characters. Shorten it.")
            if not any(letter.isalnum() for letter in _MARK.sub("", row[column])):
                raise row.error(f"the {column} is missing. The columns are: {', '.join(NAMED)}.")
        literal = _literal(row) if labelled else None
        uses.append(Use(row["id"] or str(number), row["expression"], *_unmarked(row), literal))
    if labelled and all(use.literal is None for use in uses):
        raise InputError.at(path, None, "no row has a label. Label some literal or idiomatic.")
    return uses


def read_predictions(path: PathLike, encoding: str | None = None) -> dict[str, list[bool]]:
    """Whether each id was called literal, once for each row that has it."""
    predictions: dict[str, list[bool]] = {}
    for row in read_table(path, {"id": (), "label": NAMED["label"]}, 2, encoding):
        predictions.setdefault(row["id"], []).append(bool(_literal(row)))
    return predictions


def _rows(file: Path, encoding: str | None) -> Iterator[Row]:
    if suffix(file) != ".xlsx" and _is_bare(file, encoding):
        for line, text in enumerate(read_lines(file, encoding), 1):
            if text.strip():
                yield _by_position(file, line, [cell.strip() for cell in text.split("\t")])
        return
    for row in read_table(file, COLUMNS, encoding=encoding):
        yield _by_position(file, row.line, list(row.cells.values())) if "#2" in row.cells else row


def _is_bare(file: Path, encoding: str | None) -> bool:
    """Whether the table has tabs and no header, so that its quotation marks are plain text."""
    with closing(line for line in read_lines(file, encoding) if line.strip()) as lines:
        cells = [key(cell).strip('"') for cell in next(lines, "").split("\t")]
    return sum(map(bool, cells)) > 1 and not set(cells) & set(EXPRESSION)


def _by_position(file: Path, line: int, cells: list[str]) -> Row:
    row = Row(file, line, {})
    while len(cells) > 4 and not cells[-1]:
        cells.pop()
    if not 2 <= len(cells) <= 4:
        raise row.error(
            f"expected id, expression, label and text, but found {len(cells)} cells. "
            "Separate them by tabs, or add a header."
        )
    names = ["id", "expression", "label", "text"]
    if len(cells) == 2:
        names = ["expression", "text"]
    elif len(cells) == 3:
        names.remove("id" if key(cells[1]) in (*LITERAL, *NOT_LITERAL) else "label")
    return replace(row, cells=dict(zip(names, cells, strict=True)))


def _literal(row: Row) -> bool | None:
    label = key(row["label"])
    if label in UNLABELLED:
        return None
    if label not in (*LITERAL, *NOT_LITERAL):
        hint = suggestion(label, ["literal", "idiomatic"])
        raise row.error(f"the label '{row['label'][:40]}' is unknown. {hint}")
    return label in LITERAL


def _unmarked(row: Row) -> tuple[str, tuple[Span, ...]]:
    """The text without its marks, and the stretches that they enclosed."""
    pieces = _MARK.split(row["text"])
    tags = [tag.lower() for tag in pieces[1::2]]
    if tags != ["<b>", "</b>"] * (len(tags) // 2):
        raise row.error("the <b> and </b> marks do not pair up. Close each before the next.")
    marks, start = [], 0
    for number, piece in enumerate(pieces[::2]):
        if number % 2:
            marks.append((start, start + len(piece)))
        start += len(piece)
    return "".join(pieces[::2]), tuple(marks)
