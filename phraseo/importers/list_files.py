"""A list as people keep it becomes rows whose cells are named after the fields of an entry."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import mode

from phraseo.errors import InputError, one_of
from phraseo.files import suffix
from phraseo.importers import json_lists
from phraseo.importers.list_columns import (
    Column,
    Doubt,
    Fields,
    Named,
    columns_of,
    fields_of,
    header_place,
    named_headings,
)
from phraseo.importers.list_lines import are_entries, list_rows, table_rows
from phraseo.importers.list_words import FIELDS, heading_key, is_total
from phraseo.importers.tables import Cells, Row, Sheet, is_spreadsheet_error, too_many_cells
from phraseo.interface import option, typed_or_clicked
from phraseo.model.cells import cell_lines
from phraseo.model.language import Language, named_in
from phraseo.model.notation import parse_translation
from phraseo.model.text import counted, key, some
from phraseo.model.validation import UNDETERMINED

_MISSING = "the expression is missing. Write it in this row."
_UNDERLINE = re.compile(r"([=~-])\1{2,}")
_NUMBERING = re.compile(r"[\W_]*(\d+(\.\d+)*[.):]?)?|\(?[a-z]\)")


@dataclass(eq=False)
class ListTable:
    """One sheet, as it was understood."""

    sheet: Sheet
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    certainty: int = 0
    """2 under a known or named heading for the expressions; 1 under others, with definitions."""
    doubt: str = ""
    """Why it was not read, and what it has."""


def read_list(sheet: Sheet, named: Named, rules: Language) -> ListTable:
    """`rules` is the language of the list. A table in doubt has no rows."""
    every = [*sheet.rows]
    rows = [row for row in every if any(re.search(r"\w", c) or c == "#" for c in row[1])]
    table = ListTable(replace(sheet, rows=rows))
    if not rows:
        return table
    if rows[0][1][0].lower().startswith(("<!doctype", "<html", "<?xml")):
        raise sheet.error(rows[0][0], "this is a web page or XML. Save the list as text or CSV.")
    at = header_place(rows, named)
    header = [] if at is None else rows[at][1]
    beside: list[Row] = []
    if at is None:
        titles = {} if named else _underlined(every)
        _note_titles(table, [*titles.values()])
        rows = [row for row in rows if not (_is_comment(row[1][0]) or row[0] in titles)]
    else:
        beside = _list_beside(sheet, rows, header, rules)
        listed = {row.line for row in beside}
        above = (cells for line, cells in rows[:at] if line not in listed)
        _note_titles(table, [" ".join(filter(None, cells)) for cells in above])
        rows = [row for row in rows[at + 1 :] if row[1] != header and row[0] not in listed]
    if len(rows) > 1 and is_total(next(filter(None, rows[-1][1]))):
        table.notes.append(f"Left out as a total: {sheet.unit} {rows.pop()[0]}.")
    columns = columns_of(header, rows)
    try:
        if rows and (header or named):
            _read_columns(table, header, rows, columns, named, rules)
        elif rows:
            _read_lines(table, _continued(table, _paired(sheet, rows, columns)), rules)
        if beside:
            _read_lines(table, beside, rules)
    except Doubt as doubt:
        shown = "; ".join(map(str, columns[:30]))
        table.doubt = f"{doubt}. Its {'columns are' if len(columns) > 1 else 'column is'}: {shown}."
    return table


def _underlined(rows: list[Cells]) -> dict[int, str]:
    """The headings that open a paragraph and have a rule under them, by line."""
    texts = {line: " ".join(filter(None, cells)) for line, cells in rows}
    found = {
        line: text
        for line, text in texts.items()
        if line - 1 not in texts
        and not text[0].islower()
        and _UNDERLINE.fullmatch(texts.get(line + 1, ""))
    }
    rules = sum(bool(_UNDERLINE.fullmatch(text)) for text in texts.values())
    return found if 2 * rules <= len(texts) - rules else {}  # else the rules part the entries


def _list_beside(sheet: Sheet, rows: list[Cells], header: list[str], rules: Language) -> list[Row]:
    """The lines of a text file that are outside its table, if they list expressions too."""
    lines = [
        Row(sheet.file, line, {"expression": cells[0]})
        for line, cells in rows
        if len(cells) == 1 < len(header) and not (sheet.name or _is_comment(cells[0]))
    ]
    return lines if are_entries(lines, rules) else []


def chosen_sheets(sheets: list[Sheet], names: Sequence[str]) -> list[Sheet]:
    """The sheets that a user names, or numbers from 1."""
    known = {sheet.name: sheet for sheet in sheets if sheet.name}
    if names and not known:
        raise InputError.at(sheets[0].file, None, f"it has no sheets. Leave out {option('sheet')}.")
    numbered = {str(number): name for number, name in enumerate(known, 1)}
    try:
        chosen = {
            numbered[n] if n in numbered.keys() - known else one_of(n, known, "sheet")
            for n in names
        }
    except InputError as error:
        raise InputError.at(sheets[0].file, None, str(error)) from None
    return [sheet for sheet in sheets if sheet.name in chosen]


def tables_to_import(tables: list[ListTable], by_name: bool) -> list[ListTable]:
    """Of several sheets, those that are surely lists. A larger one that may be is not left out."""
    filled = [table for table in tables if table.rows or table.doubt]
    if by_name or len(filled) < 2:
        for table in (table for table in filled if table.doubt):
            raise _refusal(table)
        return filled
    best = max((table.certainty for table in filled if table.rows), default=0)
    sure = [table for table in filled if table.rows and table.certainty == best > 0]
    size = sum(len(table.rows) for table in sure)
    if not sure or any(t not in sure and len([*t.sheet.rows]) > max(size, 20) for t in filled):
        listed = "; ".join(
            f"'{t.sheet.name}' ({counted(len(rows), 'row')}, "
            f"from {some(filter(None, rows[0][1]), 4)[:60]})"
            for t in filled
            if (rows := [*t.sheet.rows])
        )
        raise InputError.at(
            filled[0].sheet.file,
            None,
            f"it is not clear which sheets hold the expressions. Its sheets are: {listed}. "
            f"Name each one to read with {option('sheet')}.",
        )
    return sure


def account(sheets: list[Sheet], tables: list[ListTable], read: list[ListTable]) -> list[str]:
    """What became of each sheet."""
    notes, by_name = [], {table.sheet.name: table for table in tables}
    for sheet in sheets:
        table, name = by_name.get(sheet.name), f"Sheet '{sheet.name}'"
        if table and table in read:
            notes += [f"{name}: {counted(len(table.rows), 'row was', 'rows were')} read."] * bool(
                sheet.name
            )
            notes += table.notes
        elif not sheet.rows or (table and not (table.rows or table.doubt)):
            notes.append(f"{name} lists nothing.")
        else:
            why = "is not clearly a part of this list" if table else "was not named"
            why = "is hidden" if sheet.hidden else why
            notes.append(f"{name} was not read: it {why}. To read it, use {option('sheet')}.")
    return notes


def _refusal(table: ListTable) -> Doubt:
    sheet, columns = table.sheet, option("columns")
    if all(sum(map(bool, cells)) == 1 for _, cells in sheet.rows):
        advice = (
            "Put each definition after a dash on the line of its expression. If every line is an "
            f"expression, give {columns} the value expression=1."
        )
    else:
        advice = (
            f"Name them by heading or number with {columns}, as expression=COLUMN or "
            "expression=COLUMN,definition=COLUMN. If an expression is spread over columns, join "
            "them in the order of its words: expression=COLUMN+COLUMN."
        )
    where = f", sheet '{sheet.name}'" if sheet.name else ""
    advice = typed_or_clicked(advice, f"Say what each column holds, with {columns}.")
    return Doubt(f"{sheet.file}{where}: {table.doubt} {advice}")


def _is_comment(cell: str) -> bool:
    return cell.startswith("#") and not is_spreadsheet_error(cell)


def _note_titles(table: ListTable, titles: list[str]) -> None:
    if titles := [title for title in titles if not _is_comment(title)]:
        table.notes.append(f"Left out as titles: {some(repr(title[:60]) for title in titles)}.")


def _read_lines(table: ListTable, rows: list[Row], rules: Language) -> None:
    found, titles, remarks = list_rows(rows, rules, table.sheet.indents)
    table.rows = sorted([*table.rows, *found], key=lambda row: row.line)
    if remarks:
        shown = some(repr(f"{word}:") for word in dict.fromkeys(remarks))
        table.notes.append(f"Read as notes on the entry above them: the lines with {shown}.")
    _note_titles(table, [row["expression"] for row in titles])


def _paired(sheet: Sheet, rows: list[Cells], columns: list[Column]) -> list[Row]:
    """With no header, a row is an expression and perhaps its definition, however it is aligned."""
    figures = {column.place for column in columns if not column.has_text}
    figures = figures if len(figures) < len(columns) else set()

    def texts_of(cells: list[str]) -> dict[int, str]:
        worded = ((at, cell) for at, cell in enumerate(cells) if not _NUMBERING.fullmatch(cell))
        return {at: cell for at, cell in worded if at not in figures}

    texts = {line: found for line, cells in rows if (found := texts_of(cells))}
    if seconds := [[*found][1] for found in texts.values() if len(found) > 1]:
        aligned = [(line, [*found.values()]) for line, found in texts.items()]
        fields_of(columns_of([], aligned), {}, titled=False)  # it raises any doubt
    definitions = mode(seconds) if 2 * len(seconds) >= len(texts) > 0 else None
    listed = []
    for line, found in texts.items():
        names = ("expression", "definition")[min(found) == definitions :]
        cells = dict(zip(names, found.values(), strict=False))
        listed.append(Row(sheet.file, line, cells, unit=sheet.unit))
    return listed


def _continued(table: ListTable, rows: list[Row]) -> list[Row]:
    """A row with no expression goes on with the one directly above it.

    If it has a definition, it is another sense. If not, it adds to the sense above.
    """
    whole: list[Row] = []
    blank, end = [], -2
    for row in rows:
        filled = {name: cell for name, cell in row.cells.items() if cell}
        if row["expression"]:
            whole.append(row)
        elif (
            row.line > end + 1 or "revision" in row.cells or suffix(row.file) in json_lists.SUFFIXES
        ):
            raise row.error(_MISSING)
        elif (above := whole[-1])["definition"] and row["definition"]:
            named = {name: above[name] for name in ("expression", "language") if above[name]}
            whole.append(replace(row, cells=row.cells | named | filled))
        else:
            for name in (name for name in filled if above[name] not in ("", filled[name])):
                joint = ", " if name in ("labels", "synsets") else "\n"
                filled[name] = joint.join((above[name], filled[name]))
            whole[-1] = replace(above, cells=above.cells | filled)
        blank += [str(row.line)] * (not row["expression"])
        end = row.line + (0 if table.sheet.name else sum(c.count("\n") for c in row.cells.values()))
    if blank:
        table.notes.append(
            "Rows with no expression were added to the entry above them: "
            f"{table.sheet.unit} {some(dict.fromkeys(blank))}."
        )
    return whole


def _with_language(cells: list[str], place: int, code: str) -> list[str]:
    """The translations in one cell get the code, unless they have their own."""

    def coded(cell: str) -> str:
        each = map(parse_translation, cell_lines(cell))
        return "\n".join(
            f"{code if t.language == UNDETERMINED else t.language}: {t.text}" for t in each
        )

    return [coded(cell) if at == place else cell for at, cell in enumerate(cells)]


def _read_columns(
    table: ListTable,
    header: list[str],
    rows: list[Cells],
    columns: list[Column],
    named: Named,
    rules: Language,
) -> None:
    sheet, fields = table.sheet, fields_of(columns, named, bool(header))
    rows = [row for row in rows if "revision" in fields or not row[1][0].startswith("# ")]
    for line, cells in rows if header and not sheet.name else ():
        if any(cells[len(header) :]):
            raise sheet.error(line, too_many_cells(cells, header))
    by_place = {column.place: column for column in columns}
    read = {name: [by_place[place] for place in places] for name, places in fields.items()}
    heading = heading_key(read["expression"][0].heading)
    headed = FIELDS.get(heading) == "expression" or heading in named_headings(named)
    table.certainty = 2 if headed else int(bool(header) and "definition" in fields)
    unread = [c for c in columns if c.cells and not any(c.place in p for p in fields.values())]
    names = {
        key(c.heading) + " 2" * (key(c.heading) in FIELDS) or c.name: [c.place] for c in unread
    }
    for column in read.get("translations", ()):
        if code := named_in(column.heading):
            rows = [(line, _with_language(cells, column.place, code)) for line, cells in rows]
    found = [
        Row(sheet.file, line, each, True, unit=sheet.unit)
        for line, cells in rows
        for each in _named_cells(cells, names | fields)
        if any(each[name] for name in fields if name in each)
    ]
    found = _continued(table, found)
    if "revision" in fields:  # an export, whose expressions are as an editor typed them
        table.rows = found
    elif len(columns) == 1 and not named:
        _read_lines(table, [row for row in found if not _is_comment(row["expression"])], rules)
    else:
        table.rows, titles = table_rows(found, rules, "definition" not in fields and not named)
        _note_titles(table, [row["expression"] for row in titles])
    if guessed := [
        f"{name} from {' + '.join(repr(c.heading) if c.heading else c.name for c in own)}"
        for name, own in read.items()
        if own and FIELDS.get(heading_key(own[0].heading)) != name
    ]:
        table.notes.append(f"Read from columns: {', '.join(guessed)}.")
    if not header and len(columns) > 1:
        table.notes.append(
            "The first row was read as an entry. If it is a header, "
            + typed_or_clicked("name the columns by their headings instead.", "tick 'headings'.")
        )
    if unread := [column for column in unread if not column.numbers_rows]:
        table.notes.append(
            f"Columns that were not read: {some(c.heading or c.name for c in unread)}. To read "
            f"one, name it with {option('columns')}"
            + typed_or_clicked(", as definition=COLUMN or labels=COLUMN.", ".")
        )


def _named_cells(cells: list[str], fields: Fields) -> Iterator[dict[str, str]]:
    """Several columns give the words of an expression, a sense each, or a line each."""
    parts = {
        name: [cells[at] for at in places if at < len(cells) and cells[at]]
        for name, places in fields.items()
        if places
    }
    named = {name: "\n".join(texts) for name, texts in parts.items()}
    if len(fields["expression"]) > 1:
        words = [word for word in parts["expression"] if word not in ("-", "–", "_", "∅", "Ø")]
        named["expression"] = next(filter(is_spreadsheet_error, words), " ".join(words))
    if len(parts.get("definition", ())) < 2:
        yield named
        return
    if examples := named.pop("examples", ""):
        named["entry examples"] = examples
    for definition in parts["definition"]:
        yield named | {"definition": definition}
