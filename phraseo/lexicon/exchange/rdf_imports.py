"""Importing entries from RDF."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from phraseo import files
from phraseo.errors import InputError
from phraseo.files import PathLike
from phraseo.lexicon.entries.editing import Editor
from phraseo.lexicon.entries.imports import EntryImports
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.exchange.listings import Listings
from phraseo.lexicon.exchange.publishing import left_out
from phraseo.lexicon.exchange.returning import ReturningFile, Returns
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.folder import Folder, language_code
from phraseo.lexicon.storage.sources import EntryOptions, SourceOptions, Sources, Staging
from phraseo.model.authored import resolved
from phraseo.model.cells import public_mark
from phraseo.model.entry import Entry, Example, Link, Sense
from phraseo.model.forms.words import split_words
from phraseo.model.language import language as language_rules
from phraseo.model.sense_ids import recognised
from phraseo.model.source import ImportReport
from phraseo.model.statements import STATED, Statement
from phraseo.model.text import amount, some
from phraseo.model.validation import checked, typed_form
from phraseo.model.wordnet import ILI

if TYPE_CHECKING:
    from phraseo.importers.entry_lists import Listing
    from phraseo.importers.ontolex import ReadEntries


_ALL_STATED = frozenset({*STATED, "form"})


@dataclass(eq=False)
class RdfImports:
    _folder: Folder
    _sources: Sources
    _resources: Resources
    _store: EntryStore
    _editor: Editor
    _imports: EntryImports
    _listings: Listings
    _returns: Returns

    def import_rdf(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        encoding: str | None = None,
        **options: Unpack[SourceOptions],
    ) -> ImportReport:
        """Read the multiword entries of OntoLex files. `language` is for those that state none.

        The entries of an export of this lexicon are no source: their edits are yours.
        """
        from phraseo.importers.ontolex import read_ontolex
        from phraseo.importers.rdf import FORMATS, read_statements

        found = files.gather(paths, FORMATS)
        about = (files.stem(found[0]), files.checksum(found), options)
        new = self._sources.new("rdf", *about, encoding=encoding)
        if same := self._sources.unchanged(new):
            return same
        graph, report = read_statements(found, encoding), ImportReport(new.name, "rdf")
        try:
            reading = read_ontolex(graph)
            own = [_checked_own(each, reading.marks.get(each.id, "")) for each in reading.own]
            file, returning = self._returning(own, reading, new.name, found[0], options)
            incoming = [Statement(e, _ALL_STATED) for e in own if e.id not in returning]
            foreign = self._foreign(reading, new.language)
            incoming += self._listings.statements(foreign, report, new.name * new.replace)
        except InputError as error:
            raise InputError.at(found[0], None, str(error)) from None
        report.read["entries"] = len(incoming) + len(returning)
        report.skipped |= reading.skipped
        if reading.unread:
            report.skipped["statements that an entry has no place for"] = len(reading.unread)
            report.notes.append(f"Not read: {some(reading.unread)}.")
        if not (incoming or returning):
            skipped = "".join(f" Skipped: {amount(n, what)}." for what, n in report.skipped.items())
            raise InputError.at(found[0], None, f"it has no multiword OntoLex entry.{skipped}")
        if not incoming:
            file.refuse_unknown_name()
        if new.language_stated and not incoming:
            file.refuse_language(new.language, (entry.language for entry in own))
        file.account([*returning.values()], report)

        def fill(staging: Staging) -> None:
            staging.licence = staging.licence or reading.licence
            staging.details = {"cited": reading.cited}
            staging.report, staging.entries = report, incoming

        if incoming:
            self._sources.add(new, fill)
        if returning:
            given: EntryOptions = {"dry_run": new.dry_run} if incoming else options
            self._imports.take_edits([*returning.values()], report, given)
        return report

    def _returning(
        self,
        own: list[Entry],
        reading: "ReadEntries",
        source: str,
        path: Path,
        options: EntryOptions,
    ) -> tuple[ReturningFile, dict[str, Statement]]:
        """The entries that were exported from here, with the versions that they started from."""
        numbers = {entry.id: entry.revision for entry in own}
        exported = self._returns.exported(numbers, lambda e: public_mark(e) == reading.marks[e.id])
        records = self._store.records(exported)
        edited = [e for e in own if e.id in records and source not in records[e.id].sources]
        targets = {link.target for e in (*edited, *exported.values()) for link in e.links}
        linked = {entry.id: entry for entry in self._store.entries(targets)}
        versions = []
        for entry in edited:
            sent = exported[entry.id]
            if entry.form != sent.form and entry.components == sent.components:
                entry = self._editor.reworded(replace(entry, form=sent.form), entry.form)
            there = [link for link in sent.links if link.target in linked]
            unseen = [link for link in there if left_out(link, linked[link.target], numbers)]
            written = [(resolved(link, sent, linked[link.target]), link) for link in there]
            links = [
                stored
                for link in entry.links
                if link.target in linked or link in sent.links
                for stored in [old for shown, old in written if link in (shown, old)] or [link]
            ]
            if lost := sum(k.target not in linked and k not in sent.links for k in entry.links):
                reading.skipped["links to what is no entry"] += lost
            links += (link for link in unseen if link not in links)
            ordered = sorted(links, key=lambda link: (*sent.links, link).index(link))
            senses = (_as_sent(sense, sent) for sense in recognised(entry.id, entry.senses, ()))
            entry = replace(entry, senses=(*senses,), examples=_as_ordered(entry.examples, sent))
            note = sent.note if entry.note in sent.note else f"{sent.note}\n{entry.note}".strip()
            versions.append(replace(entry, links=(*ordered,), note=note, comments=sent.comments))
        file = self._returns.file(path, records, exported, options)
        return file, {entry.id: file.statement(entry) for entry in versions}

    def _synsets_of_ilis(self, ilis: set[str]) -> dict[str, str]:
        index = self._resources.wordnets.index
        homes = dict(zip(index.ili.tolist(), index.home.tolist(), strict=True)) if ilis else {}
        known = (ili for ili in ilis if ILI.fullmatch(ili) and int(ili[1:]) in homes)
        return {ili: index.ids[homes[int(ili[1:])]] for ili in known}

    def _foreign(self, reading: "ReadEntries", default_language: str) -> "list[Listing]":
        """Other people's entries."""
        from phraseo.importers.entry_lists import Listing

        ilis = {
            i for each in reading.foreign.values() for sense in each.senses for i in sense.synsets
        }
        synsets, listings = self._synsets_of_ilis(ilis), dict[str, Listing]()
        for iri, foreign in reading.foreign.items():
            try:
                form = typed_form(foreign.form)
                code = self._folder.code(foreign.language or default_language)
                split_words(form, language_rules(code))
            except InputError:
                reading.skipped["forms with no word, too many words or no language code"] += 1
                continue
            senses = [
                replace(sense, synsets=tuple(synsets.get(ili, ili) for ili in sense.synsets))
                for sense in foreign.senses
            ]
            listings[iri] = Listing(form, code, foreign.verbal, senses, examples=foreign.examples)
        for iri, listing in listings.items():
            for kind, target in reading.foreign[iri].links:
                if target in listings:
                    listing.links.append(Link(kind, listings[target].id))
                else:
                    reading.skipped["links to single words or to other files"] += 1
        return list(listings.values())


def _as_sent(sense: Sense, sent: Entry) -> Sense:
    """RDF has no order, so another order of the translations is no edit."""
    old = next((old for old in sent.senses if old.id == sense.id), Sense())
    same = {*old.translations} == {*sense.translations}
    translations = old.translations if same else sense.translations
    return replace(sense, translations=translations, examples=_as_ordered(sense.examples, old))


def _as_ordered(examples: tuple[Example, ...], sent: Entry | Sense) -> tuple[Example, ...]:
    old = {(each.text, each.locus, frozenset(each.translations)): each for each in sent.examples}
    return tuple(old.get((e.text, e.locus, frozenset(e.translations)), e) for e in examples)


def _checked_own(entry: Entry, mark: str) -> Entry:
    number = re.match(r"([0-9]{1,9})-", mark)
    try:
        code = language_code(entry.language)
        return checked(replace(entry, language=code, revision=int(number[1]) if number else 0))
    except InputError as error:
        raise InputError(f"in the entry '{entry.form[:60]}': {error}") from None
