"""The expressions that a source lists become entries, with their trees and their links."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlalchemy import select

from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import Resources
from phraseo.model.entry import Entry
from phraseo.model.record import id_of_identity
from phraseo.model.shapes import is_verbal
from phraseo.model.source import ImportReport
from phraseo.model.statements import Statement
from phraseo.model.text import some
from phraseo.progress import progress
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import entries

if TYPE_CHECKING:
    from phraseo.importers.entry_lists import Listing

_NOT_VERBAL = (None, "adjective-noun", "collocation")
MARKED_VERBS = 0.8
"""If this share of a list's verbs is defined by infinitives, its definitions can be trusted."""


@dataclass(eq=False)
class Listings:
    _database: Database
    _resources: Resources
    _store: EntryStore

    def statements(
        self, listings: "list[Listing]", report: ImportReport, going: str = ""
    ) -> list[Statement]:
        """`going` names a source whose entries are about to be removed."""
        listings, keys = self._without_homographs(listings, report), dict[str, str]()
        found = [
            listing.completed(entry, keys)
            for listing, entry in zip(listings, self._analysed(listings), strict=True)
        ]
        return self._linked(listings, found, report, going)

    def _without_homographs(
        self, listings: "list[Listing]", report: ImportReport
    ) -> "list[Listing]":
        """The noun *pick up* would join the entry of the verb. A mere "phrase" may."""
        if all(each.verbal is None for each in listings):
            return listings
        verbs = {each.id for each in listings if each.verbal}
        listings = [
            replace(each, verbal=True) if each.verbal is None and each.id in verbs else each
            for each in listings
        ]
        if any(each.verbal is False for each in listings):
            verbs |= {own for own, _, category in self._held() if category not in _NOT_VERBAL}
        kept = [each for each in listings if each.verbal is not False or each.id not in verbs]
        if len(kept) < len(listings):
            report.skipped["other word classes with the form of a verb"] = len(listings) - len(kept)
        return kept

    def _held(self) -> Iterator[tuple[str, str, str | None]]:
        """The `imported_id`, the id and the category of each entry."""
        query = select(entries.c.language, entries.c.identity, entries.c.id, entries.c.category)
        for language, identity, own, category in self._database.rows(query):
            yield id_of_identity(language, identity), own, category

    def _analysed(self, listings: "list[Listing]") -> Iterator[Entry]:
        alike = defaultdict(list)
        for place, listing in enumerate(listings):
            alike[listing.language, listing.verbal].append(place)
        analysed: dict[int, Entry] = {}
        with progress("Analysing", len(listings)) as advance:
            for (language, verbal), places in alike.items():
                for batch in batches(places):
                    forms = [listings[place].form for place in batch]
                    found = self._resources.of(language).forms.analyse_all(forms, verbal=verbal)
                    analysed.update(zip(batch, found, strict=True))
                    advance(len(batch))
        for language in {each.language for each in listings}:
            self._follow_definitions(listings, analysed, language)
        return map(analysed.pop, range(len(listings)))

    def _follow_definitions(
        self, listings: "list[Listing]", analysed: dict[int, Entry], language: str
    ) -> None:
        """Where verbs are defined with a marker such as *to*, other definitions show a class."""
        forms = self._resources.of(language).forms
        if not forms.rules.infinitive_marker:
            return
        own = [at for at, e in enumerate(listings) if e.language == language and e.definitions]
        marked = [bool(listings[at].verbal) for at in own if is_verbal(analysed[at])]
        verbs_are_marked = sum(marked) > MARKED_VERBS * len(marked)
        for batch in batches([at for at in own if listings[at].verbal is None]):
            defined = [(analysed[at], listings[at].definitions) for at in batch]
            analysed.update(zip(batch, forms.as_defined(defined, verbs_are_marked), strict=True))

    def _linked(
        self, listings: "list[Listing]", found: list[Statement], report: ImportReport, going: str
    ) -> list[Statement]:
        from phraseo.importers.cross_references import linked, reference_in

        references = {
            at: own
            for at, (listing, statement) in enumerate(zip(listings, found, strict=True))
            if (
                own := {
                    gloss: reference
                    for gloss in (sense.definition for sense in statement.entry.senses)
                    if (reference := listing.references.get(gloss) or reference_in(gloss))
                }
            )
        }
        if not references:
            return found
        named = {
            target
            for at, own in references.items()
            for reference in own.values()
            for target, _ in reference.readings(listings[at].language)
        }
        held = {own: name for name, own, _ in self._held() if name in named}
        known = {held[e.id] for e in self._store.entries(held) if e.sources != (going,)}
        known |= {listing.id for listing in listings}
        left = []
        for at, own in references.items():
            found[at] = replace(found[at], entry=(entry := linked(found[at].entry, own, known)))
            left += [entry.form for sense in entry.senses if sense.definition in own]
        if left:
            report.notes.append(
                "A gloss that names another expression stays a definition where that is no entry: "
                f"{some(left, 4)}."
            )
        return found
