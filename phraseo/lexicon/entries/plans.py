"""Planning an import: which entry each statement is about, and what becomes of that entry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from sqlalchemy import select

from phraseo.lexicon.entries.labels import Labels
from phraseo.lexicon.entries.links import EntryLinks
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.entries.usage_labels import UsageLabels, relabelled
from phraseo.model.differences import differences, outline, surplus
from phraseo.model.entry import Entry
from phraseo.model.forms import identity
from phraseo.model.merging import changed_though_removed, silent
from phraseo.model.record import Record, bare, id_of_identity, imported_id
from phraseo.model.returns import returned
from phraseo.model.sense_ids import KEYED
from phraseo.model.source import PlannedChange
from phraseo.model.statements import (
    Outcome,
    Statement,
    changes_elsewhere,
    first_heard,
    followed,
    heard,
    merged,
    together,
)
from phraseo.progress import track
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import changes, entries, entry_sources, former_names, revisions

_assumed: ContextVar[dict[str, Record | None] | None] = ContextVar("assumed", default=None)


@dataclass
class Arrival:
    """What an import says, and which sources it takes the place of."""

    statements: Sequence[Statement]
    source: str = ""
    """Empty for an edited export."""
    licence: str = ""
    going: Sequence[str] = ()
    whole: bool = True
    targets: dict[str, str] = field(default_factory=dict)
    """The entries that the ids in its links stand for."""


@dataclass
class PlanStep:
    """What becomes of one entry."""

    entry_id: str
    statements: list[Statement]
    """None of them, if the import only takes something away."""
    stored: bool = False
    """Whether `record` is to be written."""
    record: Record | None = None
    retired: bool = False
    known: bool = False
    senses: int = 0
    """How many more senses it has afterwards."""
    changes: list[PlannedChange] = field(default_factory=list)
    copies: Sequence[str] = ()
    """Other copies of an export, which made edits that this one lacks."""
    elsewhere: dict[str, tuple[Entry, Entry]] = field(default_factory=dict)
    """The source's changes to senses that this entry no longer has."""
    moved_out: list[str] = field(default_factory=list)
    """Those of these senses that another entry has now."""
    moved_in: list[tuple[Entry, Entry]] = field(default_factory=list)
    """Such changes to senses that this entry got from another."""


@dataclass(eq=False)
class Planner:
    _database: Database
    _store: EntryStore
    _links: EntryLinks
    _labels: Labels
    _usage_labels: UsageLabels

    @contextmanager
    def in_turn(self) -> Iterator[None]:
        """Inside, each plan takes the plans before it as carried out. It is for dry runs."""
        token = _assumed.set({})
        try:
            yield
        finally:
            _assumed.reset(token)

    def _records(self, ids: Iterable[str]) -> dict[str, Record]:
        assumed, asked = _assumed.get() or {}, list(ids)
        stored = self._store.records(own for own in asked if own not in assumed)
        return stored | {own: record for own in asked if (record := assumed.get(own))}

    def plan(self, arrival: Arrival) -> tuple[list[PlanStep], list[str]]:
        """The steps, and the entry that each statement is about."""
        homes, grouped = self.homes(arrival), defaultdict(list)
        renamed = self._usage_labels.renamings() if arrival.source else {}
        for home, statement in zip(homes, arrival.statements, strict=True):
            if renamed:
                statement = replace(statement, entry=relabelled(statement.entry, renamed))
            grouped[home].append(statement)
        leaving = [PlanStep(own, []) for own in self.listed_by(arrival.going) if own not in grouped]
        self.decide(arrival, leaving)
        gone = {step.entry_id for step in leaving if step.stored and step.record is None}
        arrival.targets = self._targets(arrival, homes, gone)
        coming = [PlanStep(home, statements) for home, statements in grouped.items()]
        self.decide(arrival, coming)
        steps = {step.entry_id: step for step in (*coming, *leaving)}
        self._follow_senses(arrival, steps)
        for entry_id, record in self._records(self._links.linking_to(gone)).items():
            self._unlink(steps.setdefault(entry_id, PlanStep(entry_id, [])), record, gone)
        if (assumed := _assumed.get()) is not None:
            assumed |= {own: step.record for own, step in steps.items() if step.stored}
        return list(steps.values()), homes

    def _follow_senses(self, arrival: Arrival, steps: dict[str, PlanStep]) -> None:
        """A sense that was split off follows its source in the entry that has it now."""
        if not (left := [step for step in steps.values() if step.elsewhere]):
            return
        splits = select(changes.c.id).where(changes.c.summary.startswith("split "))
        parts = select(revisions.c.entry_id).where(revisions.c.change_id.in_(splits)).distinct()
        found = self._store.entries(sorted(self._database.column(parts)))
        holders = {sense.id: entry.id for entry in found for sense in entry.senses}
        again: dict[str, PlanStep] = {}
        for step in left:
            step.moved_out = [own for own in step.elsewhere if own in holders]
            for own in step.moved_out:
                holder = steps.setdefault(holders[own], PlanStep(holders[own], []))
                holder.moved_in.append(step.elsewhere[own])
                again |= {step.entry_id: step, holder.entry_id: holder}
        self.decide(arrival, [*again.values()])

    def listed_by(self, names: Sequence[str]) -> list[str]:
        rows = self._database.rows_among(select(entry_sources), entry_sources.c.source, names)
        return sorted({row.entry_id for row in rows})

    def homes(self, arrival: Arrival) -> list[str]:
        """Entries that bring different ids stay apart, however alike they are."""
        if not arrival.source:
            return [statement.entry.id for statement in arrival.statements]
        incoming = [statement.entry for statement in arrival.statements]
        names = [(entry.language, identity(entry)) for entry in incoming]
        seeds = [id_of_identity(*name) for name in names]
        alike = select(entries.c.language, entries.c.identity, entries.c.id)
        rows = self._database.rows_among(alike, entries.c.identity, {name for _, name in names})
        living = {(language, same): own for language, same, own in rows}
        assumed = (each.entry for each in (_assumed.get() or {}).values() if each)
        living |= {(entry.language, identity(entry)): entry.id for entry in assumed}
        renamed = self._database.rows_among(select(former_names), former_names.c.name, seeds)
        former = {name: own for own, name in renamed}
        brought = self._records(entry.id for entry in incoming if entry.id).keys()
        moved = self._store.successors({*seeds, *former.values(), *brought})
        homes: list[str] = []
        arrived: set[str] = set()
        for entry, name, seed in zip(incoming, names, seeds, strict=True):
            twin = living.get(name)
            if entry.id and (entry.id in brought or twin in arrived):
                home = entry.id
            else:
                home = twin or former.get(seed) or entry.id or seed
            homes.append(moved.get(home, home))
            living.setdefault(name, homes[-1])
            arrived.add(homes[-1])
        return homes

    def decide(self, arrival: Arrival, steps: list[PlanStep]) -> None:
        """Fill in the steps from the entries as they are now."""
        for batch in batches(track(steps, "Planning") if len(steps) > 1000 else steps):
            ids = [step.entry_id for step in batch]
            records, labelled = self._records(ids), self._labels.senses_in_use(ids)
            linked = self._links.linked_by_editors(s.entry_id for s in batch if not s.statements)
            for step in batch:
                old, senses = records.get(step.entry_id), labelled.get(step.entry_id, set())
                outcome = _outcome(arrival, step, old, senses)
                if old and not old.retired:
                    outcome = _with_moved_senses(arrival, step, old, outcome)
                step.copies = outcome.copies if outcome else ()
                new: Record | None = outcome.record if outcome else old
                used = step.statements or step.entry_id in labelled or step.entry_id in linked
                if new and not (new.edited or new.sources or used or new.retired):
                    new = None
                self._describe(step, old, new, outcome)

    def _describe(
        self, step: PlanStep, old: Record | None, new: Record | None, outcome: Outcome | None
    ) -> None:
        step.record, step.known, step.retired = new, old is not None, bool(old and old.retired)
        step.stored = (new and new.document) != (old and old.document)
        step.senses = len(new.entry.senses if new else ()) - len(old.entry.senses if old else ())
        step.changes = []
        if subject := new or old:

            def say(action: str, details: Iterable[str] = ()) -> None:
                step.changes.append(
                    PlannedChange(action, subject.entry.form, step.entry_id, (*details,))
                )

            def since(before: Entry, after: Entry) -> list[str]:
                return differences(before, after, self._form) if after != before else []

            if not (old and new):
                say("added" if new else "removed", outline(subject.entry))
                _ = new and new.keys  # worked out now, and not while the lexicon is locked
            elif found := since(old.entry, new.entry):
                say("changed", found)
            if outcome and new and old:
                if outcome.conflicts:
                    say("conflict", outcome.conflicts)
                if outcome.offered:
                    say("offered", since(old.entry, outcome.offered))
                held = outcome.offered or new.entry
                if outcome.whole and (found := surplus(held, outcome.whole, self._form)):
                    say("kept", found)

    def _form(self, entry_id: str) -> str:
        if assumed := (_assumed.get() or {}).get(entry_id):
            return assumed.entry.form
        return self._store.forms([entry_id]).get(entry_id, "a new entry")

    def _targets(self, arrival: Arrival, homes: list[str], gone: set[str]) -> dict[str, str]:
        named = {link.target for each in arrival.statements for link in each.entry.links}
        if not named:
            return {}
        query = select(entries.c.language, entries.c.identity, entries.c.id)
        renamed = self._database.rows_among(select(former_names), former_names.c.name, named)
        placed = {own: own for own in named} | {name: own for own, name in renamed}
        if named - self._store.forms(named).keys() - set(homes):
            placed |= {id_of_identity(*row[:2]): row.id for row in self._database.rows(query)}
        for statement, home in zip(arrival.statements, homes, strict=True):
            placed[statement.entry.id or imported_id(statement.entry)] = home
        moved = self._store.successors(placed[own] for own in named)
        targets = {own: moved.get(placed[own], placed[own]) for own in named}
        stored = self._records(targets.values())
        living = {own for own in (*homes, *stored) if own not in stored or not stored[own].retired}
        return {
            own: target
            for own, target in targets.items()
            if target in living and target not in gone
        }

    def _unlink(self, step: PlanStep, old: Record, gone: set[str]) -> None:
        new = step.record if step.stored else old
        if new and any(link.target in gone for link in new.entry.links):
            links = tuple(link for link in new.entry.links if link.target not in gone)
            others = [change for change in step.changes if change.action != "changed"]
            self._describe(step, old, replace(new, entry=replace(new.entry, links=links)), None)
            step.changes += others


def _outcome(
    arrival: Arrival, step: PlanStep, record: Record | None, labelled: set[str]
) -> Outcome | None:
    statement = _as_one(arrival, step) if step.statements else None
    if record is None:
        if statement and arrival.source:
            return Outcome(first_heard(arrival.source, statement.entry))
        if statement and statement.base is None:
            file = {str(statement.file.key): bare(statement.entry)} if statement.file else {}
            return Outcome(Record(statement.entry, True, returned=file))
        return None
    if statement and statement.file:
        if not record.retired:
            new, conflicts, copies = returned(
                record, statement.entry, statement.base, statement.file
            )
            return Outcome(new, conflicts, copies=copies)
        edited = statement.base is None or bare(statement.entry) != bare(statement.base)
        return Outcome(record, ["the entry has been removed or merged"] * edited)
    if record.retired:
        return None
    outcome = None
    for name in arrival.going:
        if name in record.sources and not (statement and name == arrival.source):
            base = record.said.get(name) or record.overruled.get(name) or silent(record.entry)
            outcome = merged(record, name, base, None, labelled)
            if not arrival.whole:
                return Outcome(record, whole=outcome.offered or outcome.record.entry)
            record = outcome.record
    return (
        heard(record, arrival.source, statement, labelled, arrival.whole) if statement else outcome
    )


def _with_moved_senses(
    arrival: Arrival, step: PlanStep, old: Record, outcome: Outcome | None
) -> Outcome | None:
    if outcome and (outcome.conflicts or outcome.offered):
        step.elsewhere = changes_elsewhere(old, outcome.record, arrival.source)
        moved = (now for own, (_, now) in step.elsewhere.items() if own in step.moved_out)
        settled = {changed_though_removed(each.senses[0]) for each in moved}
        outcome = outcome._replace(conflicts=[c for c in outcome.conflicts if c not in settled])
    for was, now in step.moved_in:
        outcome = followed(outcome or Outcome(old), was, now)
    return outcome


def _as_one(arrival: Arrival, step: PlanStep) -> Statement:
    """With the entry's id, its links resolved, and its senses credited to the source."""
    first = step.statements[0]
    if not arrival.source:
        return first
    entry = together([each.entry for each in step.statements])
    links = (
        replace(link, target=target)
        for link in entry.links
        if (target := arrival.targets.get(link.target)) and target != step.entry_id
    )
    senses = (
        replace(
            sense, source=sense.source or arrival.source, licence=sense.licence or arrival.licence
        )
        if not sense.id or sense.id.startswith(KEYED)
        else sense
        for sense in entry.senses
    )
    entry = replace(entry, id=step.entry_id, senses=(*senses,), links=(*dict.fromkeys(links),))
    return Statement(entry, frozenset().union(*(each.stated for each in step.statements)))
