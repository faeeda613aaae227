"""Looking after a lexicon: what it holds, and whether it is whole."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from phraseo.files import bytes_in
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.entries.verification import Verification
from phraseo.lexicon.resources.corpus_imports import is_annotated
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.scores.stored import StoredScores
from phraseo.lexicon.search.index import SearchIndex
from phraseo.lexicon.storage.cache import Cache
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.maintenance import Maintenance
from phraseo.lexicon.storage.sources import Sources
from phraseo.lexicon.texts.networks import NETWORK
from phraseo.lexicon.uses.anchors import LabelAnchors
from phraseo.lexicon.uses.classifier import KIND as CLASSIFIER
from phraseo.lexicon.uses.constraints import Constraints
from phraseo.lexicon.uses.matching import Matching
from phraseo.model.health import Health, Overview
from phraseo.schema import location
from phraseo.schema.database import Database
from phraseo.schema.entries import entries


@dataclass(eq=False)
class Checks:
    _folder: Folder
    _database: Database
    _sources: Sources
    _cache: Cache
    _maintenance: Maintenance
    _resources: Resources
    _verification: Verification
    _constraints: Constraints
    _store: EntryStore
    _matching: Matching
    _anchors: LabelAnchors
    _scores: StoredScores
    _index: SearchIndex

    def info(self) -> Overview:
        """The lexicon's language, database, entries and sources, with their sizes."""
        by_status = select(entries.c.status, func.count()).group_by(entries.c.status)
        counts, imported = (
            dict(sorted(map(tuple, self._database.rows(by_status)))),
            self._sources.all(),
        )
        languages = sorted({source.language for source in imported})
        sizes = {}
        for at, source in enumerate(imported):
            parts = self._sources.harvests_of(source)
            sizes[source.name] = sum(
                bytes_in(self._sources.folder_of(each.id)) for each in (source, *parts)
            )
            if words := sum(each.sizes["words"] for each in parts):
                imported[at] = replace(source, sizes=source.sizes | {"harvested words": words})
        return Overview(
            folder=self._folder.home,
            language=self._folder.language,
            database=location.SQLITE if self._database.sqlite else self._database.address,
            format=self._folder.format,
            entries=counts,
            sources=imported,
            source_bytes={name: own for name, own in sizes.items() if own},
            database_bytes=self._maintenance.database_bytes(),
            derived_bytes=bytes_in(self._folder.home / "derived"),
            backup_bytes=bytes_in(self._folder.home / "backups"),
            unfinished=[*self._sources.resumable().values()],
            notices=[n for c in languages for n in self._resources.of(c).spaces.notices().values()],
            fitted=[each for code in languages for each in self._fitted(code)],
        )

    def _fitted(self, code: str) -> Iterator[str]:
        def named(place: Mapping[str, str]) -> str:
            return "".join(f", with the encoder {each}" for each in place.values())

        if learned := [
            c.name for c in self._sources.all("corpus", language=code) if is_annotated(c)
        ]:
            networks = self._sources.all(NETWORK, language=code)
            encoder = "".join(named(each.details["encoder"]) for each in networks)
            yield f"the tagger of running text ({code}), from {', '.join(learned)}{encoder}"
        for each in self._sources.all(CLASSIFIER, language=code):
            yield f"the classifier of literal uses ({code}){named(each.details['encoder'])}"
        if self._folder.setting(f"idiomaticity-{code}"):
            yield f"the weights of idiomaticity ({code})"

    def check(self, *, rebuild: bool = True, discard_unfinished: bool = False) -> Health:
        """Verify the lexicon, repair its indexes, clear leftovers and rebuild what is derived.

        Others may go on working. Nothing is written to a database that is itself damaged,
        and a read-only lexicon is only verified.
        """
        if damage := self._maintenance.database_damage():
            return Health(damage, [], [], [])
        if self._folder.read_only and not discard_unfinished:
            damage = [*self._verification.history_damage(), *self._maintenance.source_damage()]
            return Health(damage, [], [], []) if damage else self._findings([], [], rebuilt=False)
        cleared = self._sources.clear_leftovers(discard_unfinished)
        repairs = [f"Cleared what was left of '{name}'." for name in cleared]
        if stray := self._maintenance.clear_stray_files():
            repairs.append(f"Deleted files that were left half written: {stray:,}.")
        repaired, damage = self._verification.repair_indexes()
        if repaired:
            self._cache.release()
            repairs.append(f"Entries indexed again: {repaired:,}.")
        damage += [*self._verification.history_damage(), *self._maintenance.source_damage()]
        unfinished = [*self._sources.resumable().values()]
        if damage:
            return Health(damage, repairs, unfinished, [])
        if rebuild:
            self._cache.delete()
            _ = self._resources.wordnets.index
            self._index.refresh()
            self._scores.refresh()
        return self._findings(repairs, unfinished, rebuild)

    def _findings(self, repairs: list[str], unfinished: list[str], rebuilt: bool) -> Health:
        languages = self._database.column(select(entries.c.language).distinct())
        unchecked = {
            code: lack
            for code in sorted(languages or [self._folder.language])
            if (lack := self._resources.of(code).corpora.lack_of_lines)
        }
        found = self._constraints.contradictions()
        trees = [
            each
            for code in sorted(set(languages).difference(unchecked))
            for each in self._matching.disagreements(
                self._resources.of(code),
                [e for e in self._store.entries(language=code) if e.status != "rejected"],
            )
        ]
        stray = self._anchors.stray()
        return Health([], repairs, unfinished, found, stray, unchecked, rebuilt, trees)
