"""Carrying out the plan of an import, or of a source's removal, around the work of editors."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import select

from phraseo.errors import InputError
from phraseo.interface import command, option
from phraseo.lexicon.entries.labels import Labels
from phraseo.lexicon.entries.links import EntryLinks
from phraseo.lexicon.entries.long_changes import PART, LongChanges
from phraseo.lexicon.entries.plans import Arrival, Planner, PlanStep
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.storage.changes import Changes
from phraseo.lexicon.storage.sources import EntryOptions, Sources, Staging
from phraseo.model.forms import identity
from phraseo.model.source import ImportReport, Source
from phraseo.model.statements import Statement
from phraseo.model.text import counted, some
from phraseo.progress import progress
from phraseo.schema.annotations import annotations
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import changes, revisions

NEW, KNOWN, SENSES = "new entries", "entries already there", "senses"
CHANGED, REMOVED = "changed entries", "removed entries"
RETIRED = "entries that an editor removed"
_RESTING_ON = {
    "corpus": "frequencies, scores and profiles, which are worked out again; labels on it are kept",
    "counts": "frequencies and scores, which are worked out again",
    "wordnet": "variants and lexical fixedness, which are worked out again; synset links are kept",
    "vectors": "variants and the scores that use them, which are worked out again",
    "neighbours": "variants and lexical fixedness, which are worked out again",
}


@dataclass(frozen=True)
class Dependents:
    """What removing a source does to the entries."""

    removed_entries: int
    removed_senses: int
    kept_entries: int
    """Entries that it lists and that stay: edited, annotated, linked to, or in another source."""
    kept_senses: int
    """Senses from it that stay because an editor changed them, or labelled a use with them."""
    offered_entries: int
    """Approved entries, which stay as they are. An editor can accept the change."""
    derived: str
    """What else rests on a source of its kind, in words."""


@dataclass(eq=False)
class EntryImports:
    _database: Database
    _sources: Sources
    _changes: Changes
    _store: EntryStore
    _links: EntryLinks
    _labels: Labels
    _long_changes: LongChanges
    _planner: Planner

    def dependents(self, name: str) -> Dependents:
        """What `remove_source` would take away and what it would keep."""
        source, listed = self._sources.named(name), set(self._planner.listed_by([name]))
        steps = [
            s for s in self._planner.plan(Arrival((), going=[name]))[0] if s.entry_id in listed
        ]
        kept = [step.record for step in steps if step.record]
        offered = sum(name in record.offered for record in kept)
        return Dependents(
            removed_entries=len(steps) - len(kept),
            removed_senses=-sum(step.senses for step in steps),
            kept_entries=len(kept),
            kept_senses=sum(sense.source == name for each in kept for sense in each.entry.senses),
            offered_entries=offered,
            derived=_RESTING_ON.get(source.kind, "")
            + "; its harvests are lost" * bool(self._sources.harvests_of(source)),
        )

    def take_edits(
        self, statements: list[Statement], report: ImportReport, options: EntryOptions
    ) -> None:
        """Apply the edits in an export that has come back, as the acting user's."""
        if unused := [name for name in ("version", "licence") if options.get(name)]:
            raise InputError(
                f"'{report.name}' is an export that has come back, and becomes no source. "
                f"Import it without {option(unused[0])}."
            )
        finish = None if options.get("dry_run") else lambda: None
        self._carry_out(Arrival(statements), report, f"import {report.name}", finish)

    def follow_sources(
        self, staging: Staging | None, going: Sequence[Source], finish: Callable[[], None] | None
    ) -> None:
        """Bring the entries in line with a source that comes, and with those that go."""
        names = [source.name for source in going]
        if staging is None:
            arrival, report = Arrival((), going=names), ImportReport(names[0], going[0].kind)
        else:
            report = staging.report
            arrival = Arrival(staging.entries, report.name, staging.licence, names, staging.whole)
        homes: list[str] = []

        def finished() -> None:
            assert finish is not None
            if staging:
                staging.homes = homes
                staging.details["whole"] = not any(each.action == "kept" for each in report.plan)
            finish()
            come = [self._sources.named(report.name)] if staging else []
            self._changes.number(imported=[*map(asdict, come)], withdrawn=[*map(asdict, going)])

        summary = f"remove source {report.name}"
        if staging:
            summary = f"import {report.name}{' again' * (report.name in names)}"
        self._carry_out(arrival, report, summary, finish and finished, homes)

    def _carry_out(
        self,
        arrival: Arrival,
        report: ImportReport,
        summary: str,
        finish: Callable[[], None] | None,
        homes: list[str] | None = None,
    ) -> None:
        """Plan, and put the plan in the report. With `finish`, apply it as one change."""
        with self._database.reading():
            seen = self._changes.last_number(), self._labels.last_number()
            steps, planned = self._planner.plan(arrival)
        if homes is not None:
            homes += planned
        if finish is None:
            _report(arrival, steps, report)
            return
        size = sum(step.stored for step in steps)
        with (
            progress("Storing entries", len(steps)) as advance,
            self._long_changes.in_parts(summary, size) as part,
        ):
            for batch in batches(steps, PART):
                with part():
                    self._write(arrival, batch, seen)
                advance(len(batch))
            with part(last=True):
                if self._overtaken(seen):  # an editor may have merged or removed entries meanwhile
                    done = {step.entry_id for step in steps}
                    left = [
                        PlanStep(i, [])
                        for i in self._planner.listed_by(arrival.going)
                        if i not in done
                    ]
                    self._write(arrival, left, seen)
                    self._links.repair(self._links.dangling())
                    steps += left
                _report(arrival, steps, report)
                finish()

    def _overtaken(self, seen: tuple[int, int]) -> set[str]:
        """The entries that others have changed, linked to or labelled since the plan was made."""
        later = select(changes.c.id).where(
            changes.c.id > seen[0], changes.c.id != self._changes.current
        )
        ids = set(
            self._database.column(
                select(revisions.c.entry_id).where(revisions.c.change_id.in_(later))
            )
        )
        ids |= {link.target for entry in self._store.entries(ids) for link in entry.links}
        return ids | {row["entry_id"] for row in self._labels.rows(annotations.c.id > seen[1])}

    def _write(self, arrival: Arrival, steps: list[PlanStep], seen: tuple[int, int]) -> None:
        """A step is planned again if someone has worked on its entry in the meantime."""
        if changed := self._overtaken(seen):
            added = {(e.language, identity(e)): e.id for e in self._store.entries(changed)}
            for step in steps:
                if step.record and not step.known and arrival.source:
                    name = (step.record.entry.language, step.record.keys[0])
                    step.entry_id = added.get(name, step.entry_id)
            moved = self._store.successors(changed) if arrival.source else {}
            for step in (each for each in steps if each.statements):
                step.entry_id = moved.get(step.entry_id, step.entry_id)
            for step in (each for each in steps if each.entry_id in changed):
                self._planner.decide(arrival, [step])
        self._store.write({step.entry_id: step.record for step in steps if step.stored})
        if not arrival.source:
            self._refuse_duplicates(steps)

    def _refuse_duplicates(self, steps: list[PlanStep]) -> None:
        for step in steps:
            if step.record and step.stored and step.statements:
                entry, base = step.record.entry, step.statements[0].base
                if entry.form != base.form if base else not (step.known or entry.revision):
                    self._store.refuse_duplicate(entry)


def _report(arrival: Arrival, steps: list[PlanStep], report: ImportReport) -> None:
    plan = [change for step in steps for change in step.changes]
    report.plan += plan
    report.conflicts += (
        f"{change.expression}: {detail}."
        for change in plan
        for detail in change.details
        if change.action == "conflict"
    )
    actions = Counter(change.action for change in plan)
    listed = [step for step in steps if step.statements and arrival.source]
    counts = {
        NEW: actions["added"],
        KNOWN: sum(step.known and not step.retired for step in listed),
        SENSES: sum(max(step.senses, 0) for step in listed),
        CHANGED: actions["changed"],
        REMOVED: actions["removed"],
    }
    report.read |= {
        what: count
        for what, count in counts.items()
        if count or (listed and what in (NEW, KNOWN, SENSES))
    }
    if retired := sum(step.retired for step in listed):
        report.skipped[RETIRED] = retired
        report.notes.append(f"To bring back an entry that was removed, use {command('add')}.")
    if actions["kept"]:
        report.notes.append(
            f"Nothing was removed. For {counted(actions['kept'], 'entry', 'entries')}, the earlier "
            f"version said more than this one. "
            f"To remove that too, import it with {option('replace')}."
        )
    if copies := sorted({name for step in steps for name in step.copies}):
        report.notes.append(
            f"Another copy of this export was imported before: {some(map(repr, copies))}. Its "
            "edits stay. If this file is its corrected version, import this file again with "
            f"{option('replace')}, and give that name to {option('name')}."
        )
    if actions["offered"]:
        report.notes.append(
            f"Approved entries stay as they are ({actions['offered']:,}). The search has:offer "
            f"lists them. Accept or decline with {command('edit')} and {option('offer')}."
        )
    if flat := [
        s.record.entry.form
        for s in listed
        if s.record and not s.known and s.record.entry.flat_reason
    ]:
        report.read["kept flat"] = len(flat)
        report.notes.append(
            f"Kept flat, with no tree: {some(flat)}. The search has:flat lists them. "
            f"To give one a tree, use {command('edit')} with {option('tree')}."
        )
