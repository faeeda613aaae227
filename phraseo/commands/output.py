"""Results on standard output, messages on standard error."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import typer

from phraseo.commands.options import Format
from phraseo.exporters.rows import as_row, cell_text, write_json, write_separated
from phraseo.model.text import printable

if TYPE_CHECKING:
    from pathlib import Path

    from rich.console import Console
    from rich.table import Table

    from phraseo.model.source import ImportReport


def tell(message: str) -> None:
    typer.echo(printable(message), err=True)


def console() -> "Console":
    """A console that takes no text for markup, and wraps lines only on a terminal."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 10_000
    return Console(markup=False, highlight=False, emoji=False, width=width)


def readable(value: object) -> str:
    """A value for the eye: rounded, with thousands marked and a dash for a null."""
    if value is None:
        return "–"
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 0.1 or value == 0 else f"{value:.2g}"
    return f"{value:,}" if type(value) is int else cell_text(value)


def table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> "Table":
    from rich.table import Table
    from rich.text import Text

    result = Table(box=None, pad_edge=False, header_style="bold")
    for column in columns:
        numeric = any(type(row.get(column)) in (int, float) for row in rows)
        result.add_column(Text(column), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        cells = (row.get(column) for column in columns)
        result.add_row(*(cell if isinstance(cell, Text) else readable(cell) for cell in cells))
    return result


def print_rows(
    rows: Iterable[Any],
    format: Format,
    *,
    brief: Sequence[str] | None = None,
    empty: str = "Nothing found.",
) -> None:
    """Print dataclasses or mappings. A table shows only the `brief` columns, if they are named.

    `empty` says why there may be no rows, and what to do next.
    """
    listed = [as_row(row) for row in rows]
    columns = list(dict.fromkeys(column for row in listed for column in row))
    if format is Format.json:
        write_json(listed, sys.stdout)
    elif listed and format is Format.table:
        console().print(table(listed, brief or columns))
    elif listed:
        write_separated(listed, columns, "\t" if format is Format.tsv else ",", sys.stdout)
    if not listed:
        tell(empty)


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def print_written(entries: int, file: "Path") -> None:
    hint = "" if entries else " Widen the query, or add entries with 'phraseo import entries'."
    tell(f"Wrote {entries:,} {'entry' if entries == 1 else 'entries'} to {file}.{hint}")


def print_report(report: "ImportReport") -> None:
    if report.unchanged:
        tell(f"This is already in the lexicon as '{report.name}'. Nothing changed.")
        return
    tell(f"Imported {report.kind} '{report.name}': {counted(report.read) or 'nothing new'}.")
    if skipped := counted(report.skipped):
        tell(f"Skipped: {skipped}.")
    for note in report.notes:
        tell(note)
