"""Verifying the database and the sources' files, and clearing what interrupted work left."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sqlalchemy import inspect, text

from phraseo.arrays import load_arrays
from phraseo.corpus.counts import COUNTS_FILE, PairCounts
from phraseo.corpus.shard import Shard, open_corpus, size_of
from phraseo.errors import PhraseoError
from phraseo.files import DATABASE_FILE
from phraseo.interface import command
from phraseo.lexicon.storage.backups import BEFORE_MOVE, delete_former_database
from phraseo.lexicon.storage.checksums import alterations
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.health import Damage
from phraseo.model.patterns import RELATIONS
from phraseo.model.source import Source
from phraseo.progress import track
from phraseo.schema import location
from phraseo.schema.database import Database
from phraseo.schema.versions import all_tables

_SERVER_BYTES = text(
    "SELECT sum(pg_total_relation_size(oid)) FROM pg_class"
    " WHERE relkind = 'r' AND relnamespace = quote_ident(current_schema())::regnamespace"
)


def past_repair(part: str, fault: str) -> Damage:
    remedy = f"Copy the folder as it is, then restore a backup with {command('restore')}."
    return Damage(part, fault, remedy)


@dataclass(eq=False)
class Maintenance:
    _folder: Folder
    _database: Database
    _sources: Sources

    def database_bytes(self) -> int:
        if self._database.sqlite:
            return (self._folder.path / DATABASE_FILE).stat().st_size
        return int(self._database.value(_SERVER_BYTES))

    def database_damage(self) -> list[Damage]:
        try:
            with self._database.reading() as connection:
                faults = []
                if self._database.sqlite:
                    said = connection.exec_driver_sql("PRAGMA integrity_check(5)").scalars()
                    faults += [" ".join(each.split()) for each in said if each != "ok"]
                missing = set(all_tables().tables).difference(inspect(connection).get_table_names())
                faults += [f"the table {name} is missing" for name in sorted(missing)]
        except PhraseoError as error:
            faults = [str(getattr(error.__cause__, "orig", error))]
        return [past_repair("database", fault) for fault in faults]

    def source_damage(self) -> Iterator[Damage]:
        for source in track(self._sources.all(), "Checking sources"):
            faults: list[str] = []
            for part in (source, *self._sources.harvests_of(source)):
                folder, sealed = self._sources.folder_of(part.id), part.details.get("sealed", {})
                faults += alterations(self._database, part.id, folder, sealed)
            if source.kind == "corpus" and not faults:
                try:
                    faults += self._corpus_faults(source)
                except PhraseoError as error:
                    faults.append(str(error).partition(". ")[0])
            if faults and source in self._sources.all():  # else it was removed while it was read
                remedy = (
                    f"Copy sources/{source.id}{' and the damaged file' * (part != source)} "
                    f"from a backup, or remove '{source.name}' with "
                    f"{command('remove --source')} and import it again. Your own work is kept."
                )
                yield from (Damage(f"source '{source.name}'", fault, remedy) for fault in faults)

    def clear_stray_files(self) -> int:
        folder = self._folder.path
        with self._database.writing():  # so that no move or upgrade is under way
            delete_former_database(self._folder)
            stray = [
                *folder.glob(".*.partial"),
                *folder.glob(f".{DATABASE_FILE}.pending*"),
                *folder.glob("derived/.*.partial"),
            ]
            for file in stray:
                file.unlink(missing_ok=True)
            for copy in folder.glob("backups/*/"):
                begun = location.pending(copy / DATABASE_FILE).exists()
                if begun and copy.name.startswith(("format-", BEFORE_MOVE)):
                    shutil.rmtree(copy)
                    stray.append(copy)
            hidden = set(map(str, self._sources.hidden()))
            for lock in folder.glob("sources/*.lock"):
                if lock.stem not in hidden:
                    lock.unlink(missing_ok=True)
        return len(stray)

    def _corpus_faults(self, source: Source) -> Iterator[str]:
        folder = self._sources.folder_of(source.id)
        shards = open_corpus(folder, source.name, source.details["shards"])
        found = size_of(shards)
        counts = PairCounts(*load_arrays(folder / COUNTS_FILE))
        found |= {f"{relation} pairs": counts[relation].total for relation in RELATIONS}
        for what, count in found.items():
            if source.sizes.get(what, count) != count:
                yield f"it holds {count:,} {what}, not {source.sizes[what]:,}"
        for file in source.details["shards"]:
            if not _is_indexed(Shard.open(folder / file)):
                yield f"the lemma index of {file} does not fit its words"


def _is_indexed(shard: Shard) -> bool:
    lemmas = np.arange(len(shard.lemmas))
    listed = lemmas.repeat(shard.lemma_frequencies(lemmas))
    return np.array_equal(shard.lemma[shard.arrays["postings"]], listed)
