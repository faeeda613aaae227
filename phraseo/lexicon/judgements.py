"""The stored labels: reading and adding them, and keeping them with their entries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, insert, select, update

from phraseo.errors import NotFoundError
from phraseo.lexicon.concordance import Concordance
from phraseo.model.annotation import Judgement, anchor_of, same_use
from phraseo.model.entry import Entry
from phraseo.schema.annotations import annotation_moves, annotations

Stored = dict[str, Any]
"""A row of `annotations`."""
PLACE = ("entry_id", "line", "annotator", "adjudicated")
"""One label is current for each combination of these."""
STANDING = annotations.c.current & annotations.c.label.is_not(None)
_AS_JUDGED = ("line", "annotator", "label", "note", "adjudicated", "sentence_id", "text")


class Judgements(Concordance):
    def judgements(
        self, expression: str | Entry | None = None, language: str | None = None
    ) -> list[Judgement]:
        """Everyone's standing labels, on one entry or all; those of one use come oldest first."""
        own = (
            [annotations.c.entry_id == self._annotated(expression, language).id]
            if expression
            else []
        )
        with self.database.reading():
            rows = self._label_rows(STANDING, *own)
            ids = sorted({row["entry_id"] for row in rows})
            entries = {entry.id: entry for entry in self.entries(ids, language=language)}
        found = [
            judgement_of(row, entries[row["entry_id"]])
            for row in rows
            if row["entry_id"] in entries
        ]
        return sorted(found, key=lambda each: (each.expression, each.sentence_id, each.line))

    def labelled_entry_ids(self) -> list[str]:
        with self.database.reading() as connection:
            return sorted(
                connection.scalars(select(annotations.c.entry_id).where(STANDING).distinct())
            )

    def _annotated(self, expression: str | Entry, language: str | None) -> Entry:
        entry = expression if isinstance(expression, Entry) else self.entry(expression, language)
        if not entry.id:
            raise NotFoundError(f"'{entry.form}' is not an entry yet. Add it, then label its uses.")
        return entry

    def _label_rows(self, *conditions: ColumnElement[bool]) -> list[Stored]:
        query = select(annotations).where(*conditions).order_by(annotations.c.id)
        with self.database.reading() as connection:
            return [dict(row) for row in connection.execute(query).mappings()]

    def _current_labels(self, entry_id: str) -> "CurrentLabels":
        return CurrentLabels(
            self._label_rows(annotations.c.entry_id == entry_id, annotations.c.current)
        )

    def _add_label(self, row: Stored, superseded: Stored | None) -> int:
        """Stored scores notice a change by the highest id, so no label is changed in place."""
        values = {name: value for name, value in row.items() if name != "id"} | {"current": True}
        with self.database.writing() as connection:
            if superseded:
                self._retire_label(superseded)
            added = connection.execute(insert(annotations).returning(annotations.c.id), values)
            row["id"] = number = int(added.scalar_one())
            return number

    def _retire_label(self, row: Stored) -> None:
        with self.database.writing() as connection:
            connection.execute(update(annotations).filter_by(id=row["id"]).values(current=False))

    def _entries_in_use(self, ids: Collection[str]) -> set[str]:
        query = select(annotations.c.entry_id).where(STANDING, annotations.c.entry_id.in_(ids))
        with self.database.reading() as connection:
            return super()._entries_in_use(ids) | set(connection.scalars(query.distinct()))

    def _entry_moved(self, change: int, old: str, new: str, senses: Sequence[str] | None) -> None:
        """Where someone labelled a use under both entries, their label under `new` stands."""
        super()._entry_moved(change, old, new, senses)
        rows = self._label_rows(annotations.c.entry_id == old, STANDING)
        there = self._current_labels(new)
        for row in rows if senses is None else _following(rows, senses):
            copy = there.aligned(row | {"entry_id": new})
            rival = there.at(copy)
            self._move_label(change, row, None if rival and rival["label"] else copy, rival)

    def _change_undone(self, change: int, by: int) -> None:
        """A moved label goes back as its annotator last left it."""
        super()._change_undone(change, by)
        moves = select(*annotation_moves.c["retired", "added"]).filter_by(change_id=change)
        with self.database.reading() as connection:
            pairs = connection.execute(moves).all()
        if not pairs:
            return
        named = moves.subquery()
        rows = {
            row["id"]: row
            for column in named.c
            for row in self._label_rows(annotations.c.id.in_(select(column)))
        }
        current = {
            each: self._current_labels(each) for each in {r["entry_id"] for r in rows.values()}
        }
        for retired, added in pairs:
            was, became = rows.get(retired), rows.get(added)
            now = became and current[became["entry_id"]].at(became)
            back = was and (now or was) | {name: was[name] for name in PLACE}
            self._move_label(by, now, back, was and current[was["entry_id"]].at(was))

    def _move_label(
        self, change: int, old: Stored | None, new: Stored | None, superseded: Stored | None
    ) -> None:
        with self.database.writing() as connection:
            if old:
                self._retire_label(old)
            added = self._add_label(new, superseded) if new else None
            move = {"change_id": change, "retired": old["id"] if old else None, "added": added}
            connection.execute(insert(annotation_moves), move)


class CurrentLabels:
    """One entry's current rows, withdrawals included."""

    def __init__(self, rows: Iterable[Stored]) -> None:
        self._rows: dict[tuple[Any, ...], Stored] = {}
        self._lines: dict[str, list[str]] = defaultdict(list)
        for row in rows:
            self.put(row)

    def put(self, row: Stored) -> None:
        self._rows[tuple(row[name] for name in PLACE)] = row
        self._lines[anchor_of(row["line"])].append(row["line"])

    def at(self, row: Stored) -> Stored | None:
        """The label that this one would supersede."""
        return self._rows.get(tuple(row[name] for name in PLACE))

    def aligned(self, row: Stored) -> Stored:
        """Under the line id that its use has already: editing an entry can change its matches."""
        known = self._lines.get(anchor_of(row["line"]), ())
        return row | {"line": same_use(row["line"], known) or row["line"]}


def judgement_of(row: Stored, entry: Entry) -> Judgement:
    numbers = (n for n, sense in enumerate(entry.senses, 1) if sense.id == row["sense_id"])
    return Judgement(
        expression=entry.form,
        sense=next(numbers, None),
        when=row["made_at"],
        language=entry.language,
        entry_id=entry.id,
        **{name: row[name] for name in _AS_JUDGED},
    )


def row_of(judgement: Judgement, entry: Entry) -> Stored:
    return {name: getattr(judgement, name) for name in _AS_JUDGED} | {
        "entry_id": entry.id,
        "sense_id": entry.senses[judgement.sense - 1].id if judgement.sense else None,
        "made_at": judgement.when,
    }


def _following(rows: list[Stored], senses: Sequence[str]) -> list[Stored]:
    """The labels that name a moving sense, and those that name none on a use that moves whole."""
    moving = {row["line"] for row in rows if row["sense_id"] in senses}
    whole = moving - {row["line"] for row in rows if row["sense_id"] not in (None, *senses)}
    return [row for row in rows if row["sense_id"] in senses or row["line"] in whole]
