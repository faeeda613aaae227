"""Results on standard output, messages on standard error."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, Literal

import typer

from phraseo.exporters.rows import as_row, cell_text, write_json, write_separated
from phraseo.model.source import ACTIONS
from phraseo.model.text import amount, printable

if TYPE_CHECKING:
    from pathlib import Path

    from rich.console import Console, Group

    from phraseo.model.source import ImportReport

NOTHING = "Nothing found."
SHOWN_NEW, SHOWN_CHANGES, SHOWN_LETTERS = 5, 20, 200
"""How much of each part of a plan a real import prints. A dry run prints all."""
GAP = 2
UNWRAPPED = 21
"""A cell no wider than this stays on one line."""


def tell(message: str) -> None:
    typer.echo(printable(message), err=True)


def say(result: str) -> None:
    typer.echo(printable(result))


def write(document: str, file: "Path | None") -> None:
    """To a file, or else to standard output."""
    from phraseo.files import replacing

    with replacing(file) if file else nullcontext(sys.stdout.buffer) as stream:
        stream.write(document.encode())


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


def table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> "Group":
    """Columns that a terminal has no room for follow below, beside the first column again."""
    from rich.cells import cell_len
    from rich.console import Group
    from rich.table import Table
    from rich.text import Text

    room = console().width + GAP
    cells = {
        name: [cell if isinstance(cell := row.get(name), Text) else readable(cell) for row in rows]
        for name in columns
    }
    full, least = {}, {}
    for name in columns:
        widest = max((cell_len(str(cell)) for cell in cells[name]), default=0)
        full[name] = max(widest, cell_len(name))
        least[name] = max(min(widest, UNWRAPPED), *map(cell_len, re.split("[_ ]", name)))
    blocks = [list(columns[:2])]
    for name in columns[2:]:
        if sum(least[each] + GAP for each in (*blocks[-1], name)) > room:
            blocks.append([columns[0]])
        blocks[-1].append(name)
    tables: list[Table | str] = []
    for block in blocks:
        widths = {name: full[name] for name in block}
        result = Table(box=None, pad_edge=False, header_style="bold")
        excess = sum(widths.values()) + GAP * len(block) - room
        for name in sorted(block, key=lambda name: (least[name] >= UNWRAPPED, -full[name])):
            spare = full[name] - least[name]
            widths[name] -= (cut := max(min(spare, excess), 0))
            excess -= cut
        for name in block:
            numeric = any(type(row.get(name)) in (int, float) for row in rows)
            heading = Text(name if widths[name] >= cell_len(name) else name.replace("_", " "))
            side: Literal["left", "right"] = "right" if numeric else "left"
            result.add_column(heading, justify=side, overflow="fold", width=widths[name])
        for row in zip(*(cells[name] for name in block), strict=True):
            if any(row):
                result.add_row(*row)
        tables += ["", result]
    return Group(*tables[1:])


def print_rows(
    rows: Iterable[Any], format: str, *, brief: Sequence[str] = (), empty: str = NOTHING
) -> None:
    """Print dataclasses or mappings. A table shows only the `brief` columns, if they are named.

    `empty` says why there may be no rows, and what to do next.
    """
    listed = [as_row(row) for row in rows]
    columns = list(dict.fromkeys(column for row in listed for column in row))
    if format == "json":
        write_json(listed, sys.stdout)
    elif listed and format == "table":
        console().print(table(listed, brief or columns))
    elif format != "table" and (header := columns or brief):
        write_separated(listed, header, "\t" if format == "tsv" else ",", sys.stdout)
    if not listed and empty:
        tell(empty)


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(amount(count, what) for what, count in counts.items() if count)


def print_report(report: "ImportReport", dry_run: bool = False) -> None:
    if report.unchanged:
        tell(f"This is already in the lexicon as '{report.name}'. Nothing changed.")
        return
    for action, heading in ACTIONS.items():
        planned = [each for each in report.plan if each.action == action]
        shown = planned if dry_run else planned[: SHOWN_NEW if action == "added" else SHOWN_CHANGES]
        lines = [f"{heading} ({len(planned):,})"] if planned else []
        for each in shown:
            details = "; ".join(" ".join(detail.split()) for detail in each.details)
            line = f"  {each.expression}{': ' * bool(details)}{details}"
            is_long = action == "changed" and not dry_run and len(line) > SHOWN_LETTERS
            lines.append(f"{line[: SHOWN_LETTERS - 1]}…" if is_long else line)
        if len(shown) < len(planned):
            lines.append(f"  ... and {len(planned) - len(shown):,} more")
        if lines:
            say("\n".join(lines))
    done = "A dry run: nothing is changed. It would import" if dry_run else "Imported"
    tell(f"{done} {report.kind} '{report.name}': {counted(report.read) or 'nothing new'}.")
    if skipped := counted(report.skipped):
        tell(f"Skipped: {skipped}.")
    for note in report.notes:
        tell(note)
