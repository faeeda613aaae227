"""Importing lists of expressions, and spreadsheets that come back edited."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Unpack

from phraseo import files
from phraseo.files import PathLike
from phraseo.lexicon.entries.imports import EntryImports
from phraseo.lexicon.entries.plans import Planner
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.exchange.listings import Listings
from phraseo.lexicon.exchange.lists import SUFFIXES, Contents, Lists, ListSettings
from phraseo.lexicon.exchange.spreadsheets import SheetSettings
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import EntryOptions, SourceOptions, Sources, Staging
from phraseo.model.record import imported_id
from phraseo.model.source import ImportReport
from phraseo.model.statements import Statement


@dataclass(eq=False)
class ListImports:
    _folder: Folder
    _sources: Sources
    _store: EntryStore
    _planner: Planner
    _imports: EntryImports
    _lists: Lists
    _listings: Listings

    def import_entries(
        self,
        paths: PathLike | Iterable[PathLike],
        language: str | None = None,
        *,
        sheet: str | Sequence[str] = (),
        columns: str | Mapping[str, str] | None = None,
        encoding: str | None = None,
        **options: Unpack[EntryOptions],
    ) -> list[ImportReport]:
        """Import lists of expressions, Wiktextract dumps, or spreadsheets that were exported.

        Each list or dump becomes a source, or together one source if they are given a `name`. A
        newer version of a file corrects the older, and removes nothing unless `replace` is set. An
        exported spreadsheet is no source: its edits are yours, and `replace` makes it the second
        version of the sheet called `name`. Every file is read before anything is stored.

        `sheet` names the sheets of a workbook to read. `columns` says where fields are, by heading
        or number: `"expression=Verb+Noun,definition=4"`, or the same as a mapping.
        """
        from phraseo.importers.list_columns import named_columns

        code, whole = self._folder.code(language), options.get("replace", False)
        sheets = [str(sheet)] if isinstance(sheet, str | int) else [*map(str, sheet or ())]
        exports = SheetSettings(language, options)
        settings = ListSettings(code, encoding, sheets, named_columns(columns), whole, exports)
        reports, read = dict[str, ImportReport](), defaultdict[str, dict[Path, Contents]](dict)
        for file in files.gather(paths, SUFFIXES):
            own = options.get("name") or files.stem(file)
            report = reports.setdefault(own, ImportReport(own, "entries"))
            read[own][file] = self._lists.read(file, settings, report)
        sources = []
        for own, parts in read.items():
            if lists := {file: each for file, each in parts.items() if each.listings}:
                chosen = [name for each in lists.values() for name in each.sheets]
                name = options.get("name") or "-".join([own, *dict.fromkeys(chosen)])
                listings = [listing for each in lists.values() for listing in each.listings]
                found = self._listings.statements(listings, reports[own], name * whole)
                sources.append((own, name, ":".join([files.checksum(lists), *chosen]), found))
        stored = {"encoding": encoding, "whole": whole or None, "columns": settings.columns or None}
        taken: dict[str, ImportReport] = {}
        with self._planner.in_turn() if options.get("dry_run") else nullcontext():
            for own, parts in read.items():
                for edits in (each.edits for each in parts.values() if each.edits):
                    self._imports.take_edits(edits, reports[own], options)
            for own, name, checksum, found in sources:
                if twin := taken.get(checksum):
                    reports[own] = ImportReport(twin.name, twin.kind, twin.read, unchanged=True)
                    continue
                name, again = self._source_name(name, found, bool(options.get("name")) or whole)
                own_options: SourceOptions = {**options, "name": name, "language": code}
                own_options["replace"], reports[own].name = again or whole, name
                new = self._sources.new("entries", name, checksum, own_options, **stored)
                origin = {"file": files.stem(next(iter(read[own]))), "sheets": sheets}
                fill = partial(_stage, found, reports[own], whole, origin)
                reports[own] = taken[checksum] = self._sources.add(new, fill)
        return list(reports.values())

    def _source_name(self, name: str, found: list[Statement], fixed: bool) -> tuple[str, bool]:
        """A name for a list, and whether the list is a newer version of the source of that name.

        It is one if it holds at least half of that source's entries. Another list that only
        happens to have the same name gets a number after it.
        """
        known = {source.name: source for source in self._sources.all()}
        listed = {imported_id(each.entry) for each in found} if name in known else set()
        for number in count(1):
            own = name if number == 1 else f"{name}-{number}"
            if own not in known:
                return own, False
            if known[own].kind == "entries":
                held = self._store.records(self._planner.listed_by([own])).values()
                again = sum(not listed.isdisjoint((imported_id(r.entry), *r.former)) for r in held)
                if 2 * again >= len(held):
                    return own, True
            if fixed:
                break
        return name, False


def _stage(
    found: list[Statement],
    report: ImportReport,
    whole: bool,
    origin: dict[str, Any],
    staging: Staging,
) -> None:
    staging.details |= origin
    report.read["expressions"] = len({imported_id(each.entry) for each in found})
    staging.report, staging.entries, staging.whole = report, found, whole
