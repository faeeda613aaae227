"""Tables as people save them: CSV, TSV or xlsx, with or without a title and a header."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path

from phraseo.errors import InputError
from phraseo.files import PathLike, existing, read_lines, suffix
from phraseo.importers.kinds import refuse_other_kind
from phraseo.model.text import key, unguard_formula

EXPRESSION = ("expression", "form", "entry", "headword", "idiom", "phrase", "mwe", "lemma")
"""Headings of the column that holds expressions."""
HEADER_ROWS = 20
_CELLS = r'(?:(?:"(?:[^"]|"")*+"|(?!")[^\t\n]*+)(?:[\t\n]|\Z))*'
_WHOLE_CELLS, _OPEN_CELL = re.compile(_CELLS), re.compile(rf'{_CELLS}"(?:[^"]|"")*+')
Cells = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    """A row's cells by column name. A column that the table lacks reads as empty."""

    file: Path
    line: int
    cells: dict[str, str]
    titled: bool = False
    """Whether its table has a header. Then it has a cell under every heading."""
    headings: tuple[str, ...] = ()
    """The header as the file has it, in lower case."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, cause: str) -> InputError:
        return InputError.at(self.file, self.line, cause)

    def number(self, column: str) -> float:
        """A finite number. A decimal comma is read, unless it could be a thousands mark."""
        text = self[column].replace("−", "-")
        whole, comma, decimals = text.partition(",")
        if comma and len(decimals) == 3 and whole.lstrip("-") != "0":
            raise self.error(f"the {column} '{text}' is ambiguous. Write it without a comma.")
        try:
            if abs(value := float(text.replace(",", "."))) < float("inf"):
                return value
        except ValueError:
            pass
        raise self.error(f"the {column} '{text}' is not a number.")


def read_table(
    path: PathLike,
    columns: Mapping[str, Collection[str]],
    required: int = 1,
    encoding: str | None = None,
) -> Iterator[Row]:
    """Stream the rows of a table.

    `columns` gives each known column's name and its other headings; the first `required` must be
    there. Other columns are kept under their own headings, as keys. A table with no header is
    read in the order of `columns`.
    """
    file = existing(path)
    refuse_other_kind(file)
    names = {key(heading): name for name in columns for heading in (name, *columns[name])}
    needed = list(columns)[:required]
    if suffix(file) == ".xlsx":
        from phraseo.importers.workbook import sheet_rows

        read = sheet_rows(file, names, HEADER_ROWS)
    else:
        read = _text(file, names, encoding)
    rows = ((line, cells) for line, cells in read if any(cells))
    opening = list(islice(rows, HEADER_ROWS))
    header, titled = list(columns), False
    written: tuple[str, ...] = ()
    for index, (line, cells) in enumerate(opening):
        headings = [key(cell) for cell in cells]
        found = [names.get(heading, heading) for heading in headings]
        if set(needed) <= set(found) and (index == 0 or _widest(cells, opening)):
            header, opening, titled = _distinct(headings, found), opening[index + 1 :], True
            written = tuple(headings)
            break
        if index == 0 and len(set(found) & set(columns)) > 1:
            missing = next(name for name in needed if name not in found)
            raise InputError.at(file, line, f"the header has no column named '{missing}'.")
    for line, cells in chain(opening, rows):
        if any(cells[len(header) :]) and titled:
            cause = f"{len(cells)} cells under {len(header)} headings. Quote cells with separators."
            raise InputError.at(file, line, cause)
        padding = [""] * (len(header) - len(cells)) * titled
        row = Row(file, line, dict(zip(header, cells + padding, strict=False)), titled, written)
        if missing := next((name for name in needed if not row[name]), ""):
            raise row.error(f"the {missing} is missing. The columns are: {', '.join(header)}.")
        yield row


def _widest(cells: list[str], opening: list[Cells]) -> bool:
    """Whether a row below the first can be a header: no earlier row has as many cells."""
    earlier = opening[: next(i for i, (_, row) in enumerate(opening) if row is cells)]
    width = sum(map(bool, cells))
    return all(sum(map(bool, row)) < width for _, row in earlier) or len(earlier) < 3


def _distinct(headings: list[str], found: list[str]) -> list[str]:
    """Give a name to the column that has it as its heading, or else to the first that fits."""
    header: list[str] = []
    for heading, name in zip(headings, found, strict=True):
        taken = name in header or (
            name != heading and key(name) in headings and key(name) != heading
        )
        header.append(name if not taken else heading if heading not in header else f"{heading} 2")
    return header


def _text(file: Path, names: Collection[str], encoding: str | None) -> Iterator[Cells]:
    lines = read_lines(file, encoding)
    opening = list(islice(lines, 200))
    if opening and opening[0].lower().startswith("sep="):  # Excel's own hint
        opening[0] = "\n"
    separator = _separator(opening, names, suffix(file))
    every: Iterable[str] = chain(opening, lines)
    if separator == "\t":
        every = _with_stray_quotes_escaped(every, opening)
    reader = csv.reader(every, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, [unguard_formula(cell.strip()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"the row cannot be read ({error}). Does each quote close at the end of its cell?"
        raise InputError.at(file, line, cause) from None


def _with_stray_quotes_escaped(lines: Iterable[str], opening: list[str]) -> Iterator[str]:
    """Tab-separated files are rarely quoted, so a quote there counts only around a whole cell:
    on one line, or on several that are no rows of their own."""
    tabs = max((line.count("\t") for line in opening[:HEADER_ROWS]), default=0)
    inside = False
    for line, following in pairwise(chain(lines, [""])):
        if inside:
            inside = line.count('"') % 2 == 0
        elif '"' in line and not _WHOLE_CELLS.fullmatch(line):
            rows = following == "" or line.count("\t") == following.count("\t") == tabs
            inside = not rows and _OPEN_CELL.fullmatch(line) is not None
            if not inside:
                cells = line.rstrip("\n").replace('"', '""').split("\t")
                yield "\t".join(f'"{cell}"' for cell in cells) + "\n"
                continue
        yield line


def _separator(opening: list[str], names: Collection[str], ending: str) -> str:
    """The separator under which a header shows most known columns; else the one on every line."""
    filled = [line for line in opening if line.strip()]

    def headings(separator: str) -> int:
        rows = (line.split(separator) for line in filled[:HEADER_ROWS] if separator in line)
        return max(
            (sum(key(cell.strip('" \n')) in names for cell in row) for row in rows), default=0
        )

    if headings(best := max("\t,;|", key=headings)):
        return best
    candidates = "\t;," if ending == ".csv" else "\t"
    return next((each for each in candidates if all(each in line for line in filled)), "\t")
