"""Rows of results as TSV, CSV or JSON."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import IO, Any

from phraseo.model.text import guard_formula, printable


def as_row(value: Any) -> dict[str, Any]:
    """A mapping or a dataclass as a dict.

    A field declared with `repr=False` is left out, and one named `more` holds further columns.
    """
    if not is_dataclass(value):
        return dict(value)
    row = {item.name: getattr(value, item.name) for item in fields(value) if item.repr}
    more: dict[str, Any] = row.pop("more", {})
    return row | more


def cell_text(value: object) -> str:
    """A value on one line; nothing for a null."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.1f}"
    if isinstance(value, Mapping):
        return "; ".join(f"{name}: {cell_text(item)}" for name, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    return printable(" ".join(str(value).replace("\t", " ").splitlines()))


def write_json(value: object, stream: IO[str]) -> None:
    json.dump(value, stream, ensure_ascii=False, indent=1, allow_nan=False, default=as_row)
    stream.write("\n")


def write_separated(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str], separator: str, stream: IO[str]
) -> None:
    def cell(value: object) -> str:
        text = cell_text(value)
        return text if isinstance(value, int | float) else guard_formula(text)

    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([cell(row.get(column)) for column in columns] for row in rows)
