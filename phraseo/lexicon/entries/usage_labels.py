"""The lexicon's list of usage labels: a start, what editors did to it, and what entries use."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import chain

from sqlalchemy import func, insert, select

from phraseo.errors import InputError, NotFoundError, suggestion
from phraseo.interface import command
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.storage.changes import Changes
from phraseo.lexicon.storage.folder import Folder
from phraseo.model.collation import alphabetical
from phraseo.model.entry import Entry
from phraseo.model.phrasebook import phrasebook
from phraseo.model.text import key
from phraseo.model.validation import line
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import changes, entries, entry_labels, links, usage_labels

_STEPS = (
    select(*usage_labels.c["label", "meaning", "former"])
    .join(changes, changes.c.id == usage_labels.c.change_id)
    .where(~changes.c.undone)
    .order_by(usage_labels.c.step)
)
_USED = select(entry_labels.c.label, func.count()).group_by(entry_labels.c.label)


@dataclass(frozen=True)
class UsageLabel:
    label: str
    meaning: str
    entries: int
    """How many entries have it."""


@dataclass(eq=False)
class UsageLabels:
    _folder: Folder
    _database: Database
    _changes: Changes
    _store: EntryStore

    def usage_labels(self) -> list[UsageLabel]:
        """The labels that a sense can be given. Those that imports have brought are among them."""
        used, meanings = dict(self._database.rows(_USED)), self._stated()[0]
        names = alphabetical({*meanings, *used}, self._folder.language)
        return [UsageLabel(name, meanings.get(name, ""), used.get(name, 0)) for name in names]

    def add_usage_label(self, label: str, meaning: str = "") -> UsageLabel:
        """Put a label on the list, or say what one on it means. Readers are shown the meaning."""
        with self._changes.change(f"list the usage label {label}"):
            label = _name(label)
            old = next((e for e in self.usage_labels() if key(e.label) == key(label)), None)
            if old and not line(meaning):
                raise InputError(f"'{old.label}' is on the list already.")
            self._record(old.label if old else label, line(meaning))
            return self._listed(label)

    def rename_usage_label(self, label: str, new: str) -> UsageLabel:
        """Rename a label on the list and in every entry. If `new` is listed, the two become one.

        Later imports that bring the old label get the new one.
        """
        with self._changes.change(f"rename the usage label {label} to {new}"):
            old, new = self._listed(label), _name(new)
            others = (each for each in self.usage_labels() if each != old)
            rival = next((each for each in others if key(each.label) == key(new)), None)
            new = rival.label if rival else new
            if new == old.label:
                raise InputError(f"The label is '{new}' already.")
            self._record(new, (rival and rival.meaning) or old.meaning, old.label)
            using = select(entry_labels.c.entry_id).filter_by(label=old.label)
            for batch in batches(self._database.column(using.union(select(links.c.entry_id)))):
                records = self._store.records(batch)
                now = {i: relabelled(r.entry, {old.label: new}) for i, r in records.items()}
                self._store.write(
                    {i: r.edited_to(now[i]) for i, r in records.items() if now[i] != r.entry}
                )
            return self._listed(new)

    def remove_usage_label(self, label: str) -> None:
        """Take a label that no entry has off the list."""
        with self._changes.change(f"remove the usage label {label}"):
            old = self._listed(label)
            if old.entries:
                raise InputError(
                    f"'{old.label}' is in use: the search label:\"{old.label}\" lists the entries. "
                    f"To give them another label, use {command('usage-labels rename')}."
                )
            self._record(None, "", old.label)

    def renamings(self) -> dict[str, str]:
        """What the labels that were renamed are called now."""
        return self._stated()[1]

    def spelled(self, entry: Entry, held: Iterable[str]) -> Entry:
        """With its labels spelled as on the list. One that is not there, nor `held`, is refused."""
        typed = {*entry.labels} - {*held}
        if not (typed := {name for name in typed if line(name)}):
            return entry
        used = self._database.column(select(entry_labels.c.label).distinct())
        meanings, renamed = self._stated(entry.language)
        known = {key(name): name for name in (*sorted(used), *meanings)}
        known = {key(old): new for old, new in renamed.items()} | known
        for name in sorted(name for name in typed if key(name) not in known):
            close = get_close_matches(key(name), known, n=1, cutoff=0.7)
            raise InputError(
                f"'{name}' is not among this lexicon's usage labels. "
                + (f"Did you mean '{known[close[0]]}'? " if close else "")
                + f"To put it on the list, use {command('usage-labels add')}."
            )
        return relabelled(entry, {name: known[key(name)] for name in typed})

    def _stated(self, *codes: str) -> tuple[dict[str, str], dict[str, str]]:
        """The meanings of the listed labels, and the renamings."""
        held = self._database.column(select(entries.c.language).distinct())
        books = map(phrasebook, (*sorted({*held, *codes}), "en", self._folder.language))
        meanings = {label: meaning for book in books for label, meaning in book.labels.items()}
        renamed: dict[str, str] = {}
        for label, meaning, former in self._database.rows(_STEPS):
            meanings.pop(former, None)
            steps = (*renamed.items(), (former, former)) if former else renamed.items()
            now = ((old, label if new == former else new) for old, new in steps)
            renamed = {old: new for old, new in now if new and old != label}
            meanings |= {label: meaning} if label else {}
        return meanings, renamed

    def _listed(self, label: str) -> UsageLabel:
        listed = {each.label: each for each in self.usage_labels()}
        alike = (each for name, each in listed.items() if key(name) == key(label))
        if not (found := listed.get(label) or next(alike, None)):
            hint = suggestion(label, listed)
            raise NotFoundError(f"There is no usage label '{label}'. {hint}".rstrip())
        return found

    def _record(self, label: str | None, meaning: str, former: str | None = None) -> None:
        step = (self._database.value(select(func.max(usage_labels.c.step))) or 0) + 1
        row = (step, self._changes.number(), label, meaning, former)
        self._database.execute(insert(usage_labels).values(row))


def relabelled(entry: Entry, names: dict[str, str]) -> Entry:
    """A link's note may be a list of labels too."""
    noted = [link.note.split(", ") for link in entry.links]
    if names.keys().isdisjoint(chain(entry.labels, *noted)):
        return entry
    notes = (", ".join(dict.fromkeys(names.get(old, old) for old in own)) for own in noted)
    linked = (replace(link, note=note) for link, note in zip(entry.links, notes, strict=True))
    entry = replace(entry, links=(*linked,))
    senses = (
        replace(sense, labels=(*dict.fromkeys(names.get(old, old) for old in sense.labels),))
        for sense in entry.senses
    )
    others = (replace(a, label=names.get(a.label, a.label)) for a in entry.alternative_labels)
    return replace(entry, senses=(*senses,), alternative_labels=(*dict.fromkeys(others),))


def _name(label: str) -> str:
    if not (name := line(label)):
        raise InputError("A label cannot be empty.")
    return name
