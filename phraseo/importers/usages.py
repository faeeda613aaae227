"""Tables of uses: id, expression, label, and a text with the expression's words in <b>."""

import re
from contextlib import closing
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


def _rows(file: Path, encoding: str | None) -> list[Row]:
    if suffix(file) != ".xlsx" and _is_bare(file, encoding):
        lines = enumerate(read_lines(file, encoding), 1)
        bare = [(line, [*map(str.strip, text.split("\t"))]) for line, text in lines if text.strip()]
    else:
        rows = list(read_table(file, COLUMNS, encoding=encoding))
        if not rows or "#2" not in rows[0].cells:
            return rows
        bare = [(row.line, list(row.cells.values())) for row in rows]
    names = _layout(bare[0][1])
    for line, cells in bare:
        if len(cells) < len(names) or any(cells[len(names) :]):
            cause = f"expected {', '.join(names)} between tabs, but found {len(cells)} cells."
            raise InputError.at(file, line, cause)
    return [Row(file, line, dict(zip(names, cells, strict=False))) for line, cells in bare]


def _is_bare(file: Path, encoding: str | None) -> bool:
    """Whether the table has tabs and no header, so that its quotation marks are plain text."""
    with closing(line for line in read_lines(file, encoding) if line.strip()) as lines:
        cells = [key(cell).strip('"') for cell in next(lines, "").split("\t")]
    return sum(map(bool, cells)) > 1 and not set(cells) & set(EXPRESSION)


def _layout(first: list[str]) -> list[str]:
    """The columns of a table with no header, by the width of its first row."""
    width = max(place for place, cell in enumerate(first, 1) if cell)
    if width > 3:
        return ["id", "expression", "label", "text"]
    if width < 3:
        return ["expression", "text"]
    labelled = key(first[1]) in (*LITERAL, *NOT_LITERAL, *UNLABELLED)
    return ["expression", "label", "text"] if labelled else ["id", "expression", "text"]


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
