"""An exported spreadsheet that comes back: what was changed in it, and what that runs into."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

from phraseo.importers.entry_lists import located
from phraseo.importers.tables import Row
from phraseo.model.cells import (
    ENTRY_COLUMNS,
    SENSE_COLUMNS,
    Cells,
    fingerprint,
    sense_cells,
    with_sense_cells,
)
from phraseo.model.entry import Entry, Sense
from phraseo.model.forms import identity_of
from phraseo.model.record import Record, meaning
from phraseo.model.text import key
from phraseo.model.validation import checked, plain, typed_form


@dataclass
class SheetEntry:
    """The rows of one entry, and the cells in which they meet a newer edit."""

    id: str
    language: str
    rows: list[Row] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    @property
    def form(self) -> str:
        return self.rows[0]["expression"]

    @property
    def revision(self) -> int:
        """The revision that was exported; 0 for rows that were typed in."""
        numbers = (int(row.number("revision")) for row in self.rows if row["revision"])
        return min(max(min(numbers, default=0), 0), 1 << 30)

    def came_from(self, entry: Entry) -> bool:
        """Another lexicon can hold other content under the same id and revision."""
        marks = {row["fingerprint"] for row in self.rows if row["revision"]} - {""}
        return not marks or fingerprint(entry) in marks

    def entry_edits(self, exported: Cells, current: Cells) -> dict[str, str]:
        """The entry's cells to take over. A change in any one of its rows counts."""
        edits: dict[str, str] = {}
        for column in ENTRY_COLUMNS:
            changed = {
                plain(row[column]): row
                for row in self.rows
                if column in row.cells
                and (row[column] or row["revision"])
                and plain(row[column]) != exported.get(column, "")
            }
            if len(changed) > 1:
                changed.pop("", None)
            if column == "expression" and len(set(map(key, changed))) == 1:
                changed = dict([next(iter(changed.items()))])
            if len(changed) > 1:
                first, second, *_ = changed.values()
                raise second.error(
                    f"the {column} of '{self.form}' differs from that in line {first.line}. "
                    "The rows of one entry must agree; clear the id to make a row a new entry."
                )
            for row in changed.values():
                edits |= self._unopposed(row, [column], exported, current)
        return edits

    def senses(
        self, entry: Entry, exported: Entry | None, stored: Record | None
    ) -> tuple[Sense, ...]:
        """The entry's senses after the sheet's changes. A missing row removes nothing."""
        senses = {sense.id: sense for sense in entry.senses}
        before = {sense.id: sense for sense in exported.senses} if exported else {}
        known = {*map(meaning, entry.senses), *(stored.settled if stored else ())}
        seen: set[str] = set()
        was = {own: sense_cells(sense, exported or entry) for own, sense in before.items()}
        # Of a row and its copy, the one that is as it was exported remains the old sense.
        untouched = {r["sense id"]: r for r in self.rows if not _changed(r, was.get(r["sense id"]))}
        for row in self.rows:
            own = row["sense id"]
            if own in seen or (own in was and untouched.get(own, row) is not row):
                own = ""
            seen.add(own)
            with located(row):
                if own in senses or own in was:
                    self._edit_sense(row, own, senses, was.get(own, {}), entry, stored)
                elif _says_something(row) or (own and stored is None):
                    new = with_sense_cells(Sense(id=own or str(uuid4())), row.cells, entry)
                    new = checked(replace(entry, senses=(new,))).senses[0]
                    if known.isdisjoint((new.id, meaning(new))):
                        senses[new.id] = new
        return tuple(senses.values())

    def _edit_sense(
        self,
        row: Row,
        own: str,
        senses: dict[str, Sense],
        exported: Cells,
        entry: Entry,
        stored: Record | None,
    ) -> None:
        if not (changed := _changed(row, exported)):
            return
        emptied = not _says_something(row) and not set(changed).isdisjoint(_CONTENT)
        emptied = emptied and all(
            column in row.cells for column in _CONTENT if exported.get(column)
        )
        if own not in senses or stored is None:
            if not emptied:
                self.conflicts.append(
                    f"Line {row.line}: this sense of '{self.form}' has been removed."
                )
            return
        current = sense_cells(next(s for s in stored.entry.senses if s.id == own), stored.entry)
        if not emptied:
            edits = self._unopposed(row, changed, exported, current)
            edited = with_sense_cells(senses[own], edits, entry)
            senses[own] = checked(replace(entry, senses=(edited,))).senses[0]
        elif current == exported:
            del senses[own]
        else:
            self.conflicts.append(
                f"Line {row.line}: the sheet removes a sense of '{self.form}' that has been edited."
            )

    def _unopposed(
        self, row: Row, columns: Iterable[str], exported: Cells, current: Cells
    ) -> dict[str, str]:
        edits = {}
        for column in columns:
            cell, now = plain(row[column]), current.get(column, "")
            if now == exported.get(column, ""):
                edits[column] = cell
            elif now != cell:
                self.conflicts.append(
                    f"Line {row.line}: the {column} of '{self.form}' is now '{now}', "
                    f"and the sheet has '{cell}'."
                )
        return edits


_CONTENT = SENSE_COLUMNS[:-3]
"""The columns of a sense, but for those that say where it is from."""


def _says_something(row: Row) -> bool:
    return any(row[column] for column in _CONTENT)


def _changed(row: Row, exported: Cells | None) -> list[str]:
    return [
        column
        for column in SENSE_COLUMNS
        if column in row.cells and plain(row[column]) != (exported or {}).get(column, "")
    ]


def sheet_entries(rows: Sequence[Row], language: Callable[[str], str]) -> list[SheetEntry]:
    """Group rows by id. A row with none joins the rows that have its expression."""
    names = []
    for row in rows:
        with located(row):
            code = language(row["language"])
            names.append((code, identity_of(typed_form(row["expression"]), code)))
    ids = {name: row["id"] for name, row in zip(names, rows, strict=True) if row["id"]}
    found: dict[object, SheetEntry] = {}
    for name, row in zip(names, rows, strict=True):
        own = row["id"] or ids.get(name, "")
        if not row["id"]:  # a copied row keeps nothing of the entry that it was copied from
            row = replace(row, cells=row.cells | {"revision": "", "sense id": "", "tree": ""})
        found.setdefault(own or name, SheetEntry(own, name[0])).rows.append(row)
    return list(found.values())
