"""Gathering what is needed to show what was written of entries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import select

from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.entries.store import LIVING, EntryStore
from phraseo.lexicon.resources.view import Resources
from phraseo.model.authored import Authored, authored
from phraseo.model.entry import Entry, Expression, Sense, Translation
from phraseo.model.record import Record
from phraseo.model.text import key
from phraseo.schema.database import Database
from phraseo.schema.entries import entries, links


@dataclass(eq=False)
class Authorship:
    _database: Database
    _resources: Resources
    _store: EntryStore
    _lookup: Lookup

    def of(self, entry: Expression) -> Authored:
        """What was written of an entry, as it is shown. It needs no corpus."""
        entry = entry if isinstance(entry, Entry) else self._lookup.resolve(entry)
        return self.of_all([entry])[0] if entry.id else Authored()

    def of_all(
        self, given: Sequence[Entry], among: Collection[str] | None = None
    ) -> list[Authored]:
        """With `among`, no other entries than those are named."""
        near = {entry.id: {link.target for link in entry.links} for entry in given}
        linking = select(links.c.target, links.c.entry_id)
        for own, other in self._database.rows_among(linking, links.c.target, [*near]):
            near[own].add(other)
        wanted = {own for ids in near.values() for own in ids if among is None or own in among}
        others = {entry.id: entry for entry in self._store.entries(wanted)}
        worded = self._worded({t for e in given for s in e.senses for t in s.translations}, among)
        records = self._store.records(entry.id for entry in given if len(entry.sources) > 1)
        return [
            authored(
                replace(records.get(entry.id) or Record(entry), entry=entry),
                (others[own] for own in near[entry.id] if own in others),
                worded,
                partial(self._synonyms, entry),
            )
            for entry in given
        ]

    def _synonyms(self, entry: Entry, sense: Sense) -> list[str]:
        """The words whose first meaning is this one. *Crack* alone does not say *break down*."""
        wordnets = self._resources.wordnets
        own = wordnets.index.find_synsets(list(sense.synsets))
        upos = None if entry.root is None else entry.components[entry.root].upos
        return [
            word
            for word in wordnets.mates(replace(entry, senses=(sense,)))
            if any(
                first in own for first in wordnets.index.synsets_of(word, entry.language, upos)[:1]
            )
        ]

    def _worded(
        self, translations: Iterable[Translation], among: Collection[str] | None
    ) -> dict[Translation, str]:
        """The entry that each translation spells, where there is just one."""
        names = {each: (each.language, key(each.text)) for each in translations}
        query = select(entries.c.language, entries.c.form_key, entries.c.id).where(LIVING)
        found: dict[tuple[str, str], list[str]] = defaultdict(list)
        for code, form, own in self._database.rows_among(
            query, entries.c.form_key, {form for _, form in names.values()}
        ):
            found[code, form] += [own] * (among is None or own in among)
        return {each: found[name][0] for each, name in names.items() if len(found[name]) == 1}
