"""The lexicon as linked data: exporting, importing and querying RDF."""

import hashlib
import io
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from sqlalchemy import select

from phraseo import files
from phraseo.errors import InputError, one_of
from phraseo.exporters.rdf import SYNTAXES, Description, write_rdf
from phraseo.files import PathLike
from phraseo.lexicon.concordance import Concordance
from phraseo.lexicon.imported_entries import REMOVED, SETTLED, arrivals
from phraseo.lexicon.publishing import Publishing
from phraseo.lexicon.sources import Staging
from phraseo.lexicon.store import language_code
from phraseo.model.entry import Entry, Example, Link
from phraseo.model.forms.words import split_words
from phraseo.model.language import language as language_rules
from phraseo.model.record import imported_id
from phraseo.model.source import ImportReport
from phraseo.model.validation import checked, typed_form
from phraseo.model.wordnet import ILI
from phraseo.progress import track
from phraseo.schema.database import batches
from phraseo.schema.scores import observations, scores

if TYPE_CHECKING:
    from phraseo.exporters.ontolex import Evidence
    from phraseo.exporters.sparql import SparqlResult
    from phraseo.importers.ontolex import Foreign, Reading

DEFAULT_BASE = "https://phraseo.example/lexicon/"
ONTOLOGY = Path(__file__).parents[1] / "data" / "ontology" / "phraseo.ttl"
MAPPING_VERSION = 1
"""Raise it when entries are described differently, so that stores for SPARQL are built again."""


@dataclass(frozen=True)
class RdfExport:
    entries: int
    statements: int
    base: str


class LinkedData(Publishing, Concordance):
    @property
    def base_iri(self) -> str:
        """What the IRIs of the lexicon begin with. An entry's is this, `entry/` and its id."""
        return str(self.setting("base_iri", DEFAULT_BASE))

    def export_rdf(
        self,
        output: PathLike | IO[bytes],
        syntax: str = "turtle",
        *,
        query: str | None = None,
        base: str | None = None,
        include_rejected: bool = False,
        attestations: int = 0,
    ) -> RdfExport:
        """Write OntoLex as `turtle`, `ntriples` or `jsonld`. A `base` is remembered.

        `attestations` adds so many corpus sentences to each entry, which no editor chose.
        """
        from phraseo.exporters.ontolex import base_iri

        syntax = one_of(syntax, SYNTAXES, "RDF syntax")
        base = self.base_iri if base is None else base_iri(base)
        self.refresh_scores()
        chosen, count = self._exported_entries(query, include_rejected), 0

        def counted() -> Iterator[Entry]:
            nonlocal count
            for entry in track(chosen, "Exporting", None if query else self.entry_count()):
                count += 1
                yield entry

        target = (
            files.replacing(output)
            if isinstance(output, str | os.PathLike)
            else nullcontext(output)
        )
        with target as stream, self.database.reading():
            statements = write_rdf(
                self._rdf_descriptions(counted(), base, attestations), syntax, stream
            )
        if base != self.base_iri:
            self.set_setting("base_iri", base)
        return RdfExport(count, statements, base)

    def entry_rdf(
        self,
        expression: str,
        syntax: str = "turtle",
        *,
        language: str | None = None,
        base: str | None = None,
    ) -> str:
        """One entry as an RDF document. `exporters.rdf.SYNTAXES` gives the media types."""
        from phraseo.exporters.ontolex import base_iri

        entry, stream = self.entry(expression, language), io.BytesIO()
        self.refresh_scores()
        shown = list(self._publishable([entry])) or [entry]
        described = self._rdf_descriptions(shown, self.base_iri if base is None else base_iri(base))
        write_rdf(described, one_of(syntax, SYNTAXES, "RDF syntax"), stream)
        return stream.getvalue().decode()

    @staticmethod
    def ontology() -> str:
        """The ontology of Phraseo's own terms, in Turtle."""
        return ONTOLOGY.read_text("utf-8")

    def import_rdf(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        name: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
        version: str = "",
        licence: str = "",
        replace: bool = False,
    ) -> ImportReport:
        """Read the multiword entries of OntoLex files. `language` is for those that state none."""
        from phraseo.importers.ontolex import read_ontolex
        from phraseo.importers.rdf import FORMATS, read_statements

        found, code = files.gather(paths, FORMATS), self._language(language)
        source = name or files.stem(found[0])

        def fill(staging: Staging) -> None:
            graph = read_statements(found, encoding)
            try:
                reading = read_ontolex(graph)
                incoming = [*map(_checked_own, reading.own), *self._analysed_foreign(reading, code)]
            except InputError as error:
                raise InputError.at(found[0], None, str(error)) from None
            if not incoming:
                skipped = "".join(f" Skipped: {n:,} {what}." for what, n in reading.skipped.items())
                raise InputError.at(found[0], None, f"it has no multiword OntoLex entry.{skipped}")
            staging.licence = staging.licence or reading.licence
            staging.details = {"cited": reading.cited}
            staging.report.read["entries"] = len(incoming)
            staging.report.skipped |= reading.skipped
            prepared = arrivals(incoming, source, staging.licence)

            def absorb() -> None:
                counts = self._absorb(prepared, source)
                staging.report.skipped |= {what: counts.pop(what) for what in (REMOVED, SETTLED)}
                staging.report.read = staging.report.read | counts

            staging.on_publish.append(absorb)

        checksum = files.checksum(found) + (encoding or "")
        return self._import(
            "rdf", source, code, checksum, fill, version=version, licence=licence, replace=replace
        )

    def sparql(self, query: str, *, limit: int = 1000, seconds: float = 30) -> "SparqlResult":
        """Query what `export_rdf` would write. The query is stopped after `seconds`."""
        from phraseo.exporters.sparql import check_sparql, run_sparql

        check_sparql(query, seconds)
        limit = min(max(limit, 0), 2**31)
        return run_sparql(self._triple_store(), query, self.base_iri, limit, seconds)

    def _triple_store(self) -> Path:
        """The folder of a store that holds the lexicon as it is now."""
        from filelock import FileLock

        from phraseo.exporters.sparql import build_store

        self.refresh_scores()
        stores = self.folder / "derived" / "sparql"
        stores.mkdir(parents=True, exist_ok=True)
        with FileLock(stores / "lock"), self.database.reading():
            scored = self.setting("scored")
            state = (MAPPING_VERSION, self.entries_version(), self.base_iri, self.sources(), scored)
            folder = stores / hashlib.sha256(repr(state).encode()).hexdigest()[:16]
            if not folder.is_dir():
                for stale in stores.iterdir():
                    shutil.rmtree(stale, ignore_errors=True)
                chosen = track(self._exported_entries(), "Preparing SPARQL", self.entry_count())
                build_store(self._rdf_descriptions(chosen, self.base_iri), folder)
        return folder

    def _rdf_descriptions(
        self, chosen: Iterable[Entry], base: str, attestations: int = 0
    ) -> Iterator[Description]:
        from phraseo.exporters.ontolex import Evidence, OntoLex

        ontolex = OntoLex(base, self.sources(), self._counted)
        for batch in batches(chosen, 500):
            evidence = self._rdf_evidence([entry.id for entry in batch])
            ilis = self._ilis_of_synsets(
                {s for entry in batch for sense in entry.senses for s in sense.synsets}
            )
            for entry in batch:
                if attestations:
                    matches = self._rdf_attestations(entry, attestations)
                    evidence.setdefault(entry.id, Evidence()).matches = matches
                yield from ontolex.entry(entry, evidence.get(entry.id), ilis)

    def _rdf_evidence(self, ids: list[str]) -> "dict[str, Evidence]":
        from phraseo.exporters.ontolex import Evidence

        seen = observations.c
        counted = select(seen.entry_id, seen.dimension, seen.value, seen["count"], seen.uses)
        counted = counted.where(seen.entry_id.in_(ids)).order_by(seen.dimension, seen.value)
        evidence: dict[str, Evidence] = defaultdict(Evidence)
        with self.database.reading() as connection:
            for row in connection.execute(select(scores).where(scores.c.entry_id.in_(ids))):
                evidence[row.entry_id].scores = row._asdict()
            for entry_id, dimension, value, count, uses in connection.execute(counted):
                evidence[entry_id].observations.append((dimension, value, count, uses))
        return evidence

    def _ilis_of_synsets(self, synsets: set[str]) -> dict[str, str]:
        """The interlingual ids of those synsets that have one, or are one."""
        index = self._synset_index()
        numbers = {name: index.ili[at] for name in synsets if (at := index.ids.find(name)) >= 0}
        known = {name: f"i{number}" for name, number in numbers.items() if number}
        return known | {name: name for name in synsets if ILI.fullmatch(name)}

    def _synsets_of_ilis(self, ilis: set[str]) -> dict[str, str]:
        index = self._synset_index()
        homes = dict(zip(index.ili.tolist(), index.home.tolist(), strict=True)) if ilis else {}
        known = (ili for ili in ilis if ILI.fullmatch(ili) and int(ili[1:]) in homes)
        return {ili: index.ids[homes[int(ili[1:])]] for ili in known}

    def _rdf_attestations(self, entry: Entry, limit: int) -> list[Example]:
        if self.lack_of_lines(entry.language):
            return []
        lines = self.find(entry, limit=limit, order="best")
        return [Example(line.text, f"{line.corpus} {line.sentence_id}") for line in lines]

    def _analysed_foreign(self, reading: "Reading", default_language: str) -> list[Entry]:
        """Other people's entries, with the trees that their forms give."""
        alike: dict[tuple[str, bool | None], dict[str, Foreign]] = defaultdict(dict)
        for iri, foreign in reading.foreign.items():
            try:
                form = typed_form(foreign.form)
                code = self._language(foreign.language or default_language)
                split_words(form, language_rules(code))
            except InputError:
                reading.skipped["forms with no word, too many words or no language code"] += 1
                continue
            alike[code, foreign.verbal][iri] = replace(foreign, form=form)
        analysed: dict[str, Entry] = {}
        for (code, verbal), group in alike.items():
            forms = [foreign.form for foreign in group.values()]
            analysed |= zip(group, self.analyse_all(forms, code, verbal=verbal), strict=True)
        ilis = {
            i for each in reading.foreign.values() for sense in each.senses for i in sense.synsets
        }
        synsets = self._synsets_of_ilis(ilis)
        incoming = []
        for iri, entry in analysed.items():
            foreign = reading.foreign[iri]
            senses = (
                replace(sense, synsets=tuple(synsets.get(ili, ili) for ili in sense.synsets))
                for sense in foreign.senses
            )
            links = [
                Link(kind, imported_id(analysed[to]))
                for kind, to in foreign.links
                if to in analysed
            ]
            reading.skipped["links to single words or to other files"] += len(foreign.links) - len(
                links
            )
            whole = replace(entry, senses=(*senses,), examples=foreign.examples, links=(*links,))
            incoming.append(checked(whole))
        return incoming


def _checked_own(entry: Entry) -> Entry:
    try:
        return checked(replace(entry, language=language_code(entry.language)))
    except InputError as error:
        raise InputError(f"in the entry '{entry.form[:60]}': {error}") from None
