"""The kinds of file that can be uploaded, how they begin, and importing them."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from phraseo import files
from phraseo.errors import InputError, PhraseoError
from phraseo.lexicon.front import Lexicon
from phraseo.model.source import ImportReport

FIRST_ROWS, FIRST_COLUMNS, CELL = 8, 40, 160
_SOURCE = ("name", "language", "licence", "replace")


_SENTENCE = re.compile(rb"[^a-z\d\s][^\s:=]*(?: [^\s:=]+){4,}[.!?]\s*$")
"""Five words or more, with no number before them and no gloss after them."""


class FileKind(NamedTuple):
    title: str
    formats: str
    endings: str
    """The endings by which a file is taken for this kind."""
    settings: tuple[str, ...] = (*_SOURCE, "encoding")
    planned: bool = False
    """Whether it can change entries, so that its plan is always shown first."""
    one_path: bool = False


KINDS = {
    "entries": FileKind(
        "List of expressions",
        "Excel, CSV, one expression a line, JSON or Wiktextract; also an exported sheet",
        ".xlsx .xlsm .csv .tsv .txt .json .jsonl .ndjson",
        (*_SOURCE, "encoding", "sheet", "columns"),
        planned=True,
    ),
    "corpus": FileKind(
        "Parsed corpus",
        "CoNLL-U, .cupt or other files with one word on each line, plain or compressed",
        ".conllu .cupt .conll .conllup .conllulex .vert .vrt .vertical",
        (*_SOURCE, "encoding", "dialect", "columns", "skip_bad", "statistics"),
    ),
    "text": FileKind(
        "Plain text",
        "running text, which is parsed into a corpus",
        ".text",
        (*_SOURCE, "encoding", "statistics", "sample"),
    ),
    "wordnet": FileKind(
        "Wordnet",
        "Princeton's files, WN-LMF or Open Multilingual Wordnet, also as an archive",
        ".zip .xml .tab .tar .tgz .verb .noun .adj .adv",
        (*_SOURCE, "encoding", "entries"),
        planned=True,
        one_path=True,
    ),
    "rdf": FileKind(
        "Linked data",
        "OntoLex in Turtle, N-Triples, JSON-LD or RDF/XML",
        ".ttl .nt .n3 .nq .trig .jsonld .rdf .owl",
        planned=True,
    ),
    "annotations": FileKind(
        "Labels of uses",
        "a table of labels, or .cupt",
        "",
        ("language", "replace", "encoding"),
        planned=True,
    ),
    "counts": FileKind(
        "Counts of pairs",
        "a table of head, dependent and count",
        "",
        (*_SOURCE, "encoding", "words"),
    ),
    "vectors": FileKind("Word vectors", "word2vec, GloVe or fastText", ".vec .bin", one_path=True),
    "neighbours": FileKind("Thesaurus", "a table of word, neighbour and similarity", ".lsp"),
    "verbnet": FileKind("VerbNet", "its XML files, or their archive", "", _SOURCE, one_path=True),
}
"""Each name ends the name of the lexicon's method that imports it."""


@dataclass(frozen=True)
class FirstRows:
    """How a file or one of its sheets begins."""

    sheet: str
    rows: list[list[str]]
    header: int | None = None
    """The row that looks like a header."""
    tabular: bool = False


@dataclass(frozen=True)
class ImportOrder:
    paths: tuple[Path, ...]
    kind: str
    settings: dict[str, Any] = field(default_factory=dict)


def guessed_kind(path: Path) -> str:
    """By the file's name. Text is a list unless its lines are long, or are mostly sentences."""
    ending = files.suffix(path)
    if ending == ".txt":
        with suppress(InputError), files.open_binary(path) as stream:
            opening = stream.read(1 << 14)
            lines = [line for line in opening.splitlines() if line.strip()]
            if len(opening.split()) > 30 * len(lines) or (
                sum(map(bool, map(_SENTENCE.match, lines))) > 0.8 * len(lines)
            ):
                return "text"
    return next((name for name, kind in KINDS.items() if ending in kind.endings.split()), "entries")


def is_unicode(path: Path) -> bool:
    with suppress(InputError):
        deque(files.read_lines(path, None), maxlen=0)
        return True
    return False


def examine(order: ImportOrder, plan: bool, lexicon: Lexicon) -> Iterator[object]:
    """The first rows, and then the reports of a dry run."""
    try:
        yield _first_rows(order)
    except InputError:
        yield []  # the import names the cause
    if plan:
        yield from carry_out(replace(order, settings=order.settings | {"dry_run": True}), lexicon)


def carry_out(order: ImportOrder, lexicon: Lexicon) -> Iterator[object]:
    first, *more = order.paths
    given = (first.parent if more else first) if KINDS[order.kind].one_path else [*order.paths]

    def plain(text: str) -> str:
        return text.replace(f"{first.parent}{os.sep}", "").replace(str(first.parent), "The upload")

    try:
        done = getattr(lexicon, f"import_{order.kind}")(given, **order.settings)
    except PhraseoError as error:
        raise PhraseoError(plain(str(error))) from None
    reports: list[ImportReport] = done if isinstance(done, list) else [done]
    yield [replace(report, notes=[*map(plain, report.notes)]) for report in reports]


def _first_rows(order: ImportOrder) -> list[FirstRows]:
    from phraseo.importers import json_lists
    from phraseo.importers.list_columns import header_place
    from phraseo.importers.list_words import FIELDS
    from phraseo.importers.tables import WORKBOOKS, read_sheets

    file, encoding = order.paths[0], order.settings.get("encoding")
    listed = order.kind == "entries" and files.suffix(file) not in json_lists.SUFFIXES
    if not (listed or files.suffix(file) in WORKBOOKS):
        lines = [line.rstrip() for line in islice(files.read_lines(file, encoding), FIRST_ROWS)]
        readable = not any("\0" in line for line in lines)
        return [FirstRows("", [[line[:CELL]] for line in lines])] if readable else []
    found = []
    for sheet in read_sheets(file, FIELDS, encoding):
        if rows := [*islice(sheet.rows, 200)]:
            header = header_place(rows, order.settings.get("columns", {}))
            shown = rows[: (header or 0) + FIRST_ROWS]
            cells = [[cell[:CELL] for cell in row[:FIRST_COLUMNS]] for _, row in shown]
            found.append(FirstRows(sheet.name, cells, header, listed))
    return found
