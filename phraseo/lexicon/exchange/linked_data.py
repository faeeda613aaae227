"""The lexicon as linked data: exporting and querying RDF."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from sqlalchemy import select
from xxhash import xxh3_64

from phraseo import files
from phraseo.errors import one_of
from phraseo.exporters.rdf import SYNTAXES, Description, rdflib_graph, write_rdf
from phraseo.files import PathLike
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.entries.store import LIVING, EntryStore
from phraseo.lexicon.exchange.publishing import Publishing, Wanted
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.scores.stored import StoredScores
from phraseo.lexicon.storage.cache import Cache, Derived
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.lexicon.uses.concordance import Concordance
from phraseo.lexicon.variants.families import Families
from phraseo.model.entry import Entry, Example, Expression
from phraseo.model.source import EVIDENCE, HARVEST
from phraseo.model.wordnet import ILI
from phraseo.progress import announce, track
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import entries, links
from phraseo.schema.scores import observations, scores

if TYPE_CHECKING:
    import rdflib

    from phraseo.exporters.ontolex import CorpusEvidence
    from phraseo.exporters.sparql import SparqlResult

DEFAULT_BASE = "https://phraseo.example/lexicon/"
ONTOLOGY = Path(__file__).parents[2] / "data" / "ontology" / "phraseo.ttl"
_TRIPLES = Derived(
    "sparql", (*EVIDENCE, HARVEST, "entries", "rdf"), entries=True, labels=True, version=2
)


@dataclass(frozen=True)
class RdfExport:
    entries: int
    statements: int
    base: str


def ontology() -> str:
    """The ontology of Phraseo's own terms, in Turtle."""
    return ONTOLOGY.read_text("utf-8")


@dataclass(eq=False)
class LinkedData:
    _folder: Folder
    _database: Database
    _sources: Sources
    _cache: Cache
    _resources: Resources
    _store: EntryStore
    _lookup: Lookup
    _concordance: Concordance
    _scores: StoredScores
    _publishing: Publishing
    _families: Families

    @property
    def base_iri(self) -> str:
        """What the IRIs of the lexicon begin with. An entry's is this, `entry/` and its id."""
        return str(self._folder.setting("base_iri", DEFAULT_BASE))

    def export_rdf(
        self,
        output: PathLike | IO[bytes],
        syntax: str = "turtle",
        *,
        query: Wanted = None,
        base: str | None = None,
        include_rejected: bool = False,
        attestations: int = 0,
    ) -> RdfExport:
        """Write OntoLex as `turtle`, `ntriples`, `jsonld`, `rdfxml`, `n3` or `trig`.

        A `base` is remembered. `attestations` adds so many corpus sentences to each entry,
        which no editor chose.
        """
        syntax = one_of(syntax, SYNTAXES, "RDF syntax")
        if isinstance(output, str | os.PathLike):
            files.refuse_other_ending(output, syntax)
        base = self._base(base)
        self._scores.refresh()
        chosen, count = self._publishing.chosen(query, include_rejected), 0

        def counted() -> Iterator[Entry]:
            nonlocal count
            for entry in track(chosen, "Exporting", None if query else self._store.count()):
                count += 1
                yield entry

        target = (
            files.replacing(output)
            if isinstance(output, str | os.PathLike)
            else nullcontext(output)
        )
        with target as stream, self._database.reading():
            statements = write_rdf(
                self._rdf_descriptions(
                    counted(), base, attestations, self._publishing.named(query)
                ),
                syntax,
                stream,
            )
        if base != self.base_iri and self._folder.read_only:
            announce("The lexicon is read-only, so the base holds for this export alone.")
        elif base != self.base_iri:
            self._folder.set_setting("base_iri", base)
        return RdfExport(count, statements, base)

    def to_rdflib(
        self,
        query: Wanted = None,
        *,
        base: str | None = None,
        include_rejected: bool = False,
        attestations: int = 0,
    ) -> "rdflib.Graph":
        """What `export_rdf` would write, as a graph with the usual prefixes bound.

        The graph is a copy, and a `base` holds for it alone.
        """
        base = self._base(base)
        self._scores.refresh()
        chosen = track(self._publishing.chosen(query, include_rejected), "Building the graph")
        with self._database.reading():
            return rdflib_graph(
                self._rdf_descriptions(chosen, base, attestations, self._publishing.named(query))
            )

    def entry_rdf(
        self,
        expression: Expression,
        syntax: str = "turtle",
        *,
        language: str | None = None,
        base: str | None = None,
    ) -> str:
        """One entry as an RDF document."""
        entry, stream = self._lookup.entry(expression, language), io.BytesIO()
        self._scores.refresh()
        shown = list(self._publishing.publishable([entry])) or [entry]
        described = self._rdf_descriptions(
            shown, self._base(base), named=self._publishing.with_approved([entry.id])
        )
        write_rdf(described, one_of(syntax, SYNTAXES, "RDF syntax"), stream)
        return stream.getvalue().decode()

    def sparql(self, query: str, *, limit: int = 1000, seconds: float = 30) -> "SparqlResult":
        """Query what `export_rdf` would write. The query is stopped after `seconds`."""
        from phraseo.exporters.sparql import check_sparql, run_sparql

        check_sparql(query, seconds)
        limit = min(max(limit, 0), 2**31)
        return run_sparql(self._triple_store(), query, self.base_iri, limit, seconds)

    def _base(self, typed: str | None) -> str:
        from phraseo.exporters.ontolex import base_iri

        return self.base_iri if typed is None else base_iri(typed)

    def _triple_store(self) -> Path:
        """The folder of a store that holds the lexicon as it is now."""
        from phraseo.exporters.triple_store import write_store

        def describe(ids: Iterable[str]) -> Iterator[Description]:
            chosen = self._publishing.publishable(self._store.entries(wanted := list(ids)))
            return self._rdf_descriptions(
                track(chosen, "Preparing SPARQL", len(wanted)), self.base_iri
            )

        def build(folder: Path, earlier: Path | None) -> None:
            write_store(folder, earlier, self.base_iri, self._rdf_marks(), describe)

        self._scores.refresh()
        return self._cache.folder(_TRIPLES, build, (self.base_iri, self._scores.inputs()))

    def _rdf_marks(self) -> dict[str, str]:
        """For each entry, a digest of all that its statements are made from, sources apart."""
        marks = {
            own: xxh3_64() for own in self._database.column(select(entries.c.id).where(LIVING))
        }
        targets = select(links.c.entry_id, entries.c.id, entries.c.revision)
        for query in (
            select(entries.c.id, entries.c.revision),
            targets.join(entries, entries.c.id == links.c.target).order_by(entries.c.id),
            select(scores),
            select(observations).order_by(*observations.primary_key),
        ):
            for row in self._database.rows(query):
                if row[0] in marks:
                    marks[row[0]].update(repr(row[1:]).encode())
        digests = {own: mark.hexdigest() for own, mark in marks.items()}
        for family in self._families.groups():  # each member's schema names all the others
            whole = xxh3_64("".join(digests[own] for own in family).encode()).hexdigest()
            digests |= dict.fromkeys(family, whole)
        return digests

    def _rdf_descriptions(
        self,
        chosen: Iterable[Entry],
        base: str,
        attestations: int = 0,
        named: set[str] | None = None,
    ) -> Iterator[Description]:
        from phraseo.exporters.ontolex import CorpusEvidence, OntoLex

        ontolex = OntoLex(
            base, self._sources.all(), lambda code: self._resources.of(code).corpora.counted
        )
        for batch in batches(chosen, 500):
            evidence = self._rdf_evidence([entry.id for entry in batch], named)
            ilis = self._ilis_of_synsets(
                {s for entry in batch for sense in entry.senses for s in sense.synsets}
            )
            for entry in batch:
                if attestations:
                    matches = self._rdf_attestations(entry, attestations)
                    evidence.setdefault(entry.id, CorpusEvidence()).matches = matches
                yield from ontolex.entry(entry, evidence.get(entry.id), ilis)

    def _rdf_evidence(self, ids: list[str], named: set[str] | None) -> "dict[str, CorpusEvidence]":
        from phraseo.exporters.ontolex import CorpusEvidence

        seen = observations.c
        counted = select(seen.entry_id, seen.dimension, seen.value, seen["count"], seen.uses)
        counted = counted.where(seen.entry_id.in_(ids)).order_by(seen.dimension, seen.value)
        evidence: dict[str, CorpusEvidence] = defaultdict(CorpusEvidence)
        with self._database.reading() as connection:
            for row in connection.execute(select(scores).where(scores.c.entry_id.in_(ids))):
                evidence[row.entry_id].scores = row._asdict()
            for entry_id, dimension, value, count, uses in connection.execute(counted):
                evidence[entry_id].observations.append((dimension, value, count, uses))
        for entry_id, schema in self._families.schemas({*ids}, named).items():
            evidence[entry_id].family = schema
        return evidence

    def _ilis_of_synsets(self, synsets: set[str]) -> dict[str, str]:
        """The interlingual ids of those synsets that have one, or are one."""
        index = self._resources.wordnets.index
        numbers = {name: index.ili[at] for name in synsets if (at := index.ids.find(name)) >= 0}
        known = {name: f"i{number}" for name, number in numbers.items() if number}
        return known | {name: name for name in synsets if ILI.fullmatch(name)}

    def _rdf_attestations(self, entry: Entry, limit: int) -> list[Example]:
        if self._concordance.lack_of_lines(entry.language):
            return []
        lines = self._concordance.find(entry, limit=limit, order="best")
        return [Example(line.text, f"{line.corpus} {line.sentence_id}") for line in lines]
