"""Looking after a lexicon: what it holds, and whether it is whole."""

import shutil

from sqlalchemy import delete, func, select, text

from phraseo.files import bytes_in
from phraseo.lexicon.backups import BEFORE_MOVE, Backups
from phraseo.lexicon.variation import Variation
from phraseo.lexicon.verification import Verification
from phraseo.model.health import Health, Overview
from phraseo.schema import location, scores, search
from phraseo.schema.entries import entries
from phraseo.schema.sources import settings, sources

_DERIVED_TABLES = (
    scores.scores,
    scores.observations,
    search.search_entries,
    search.search_terms,
    search.search_definitions,
    search.search_vocabulary,
)
_DERIVED_SETTINGS = ("scored", "search_index")
_SERVER_BYTES = text(
    "SELECT sum(pg_total_relation_size(oid)) FROM pg_class"
    " WHERE relkind = 'r' AND relnamespace = quote_ident(current_schema())::regnamespace"
)


class Care(Variation, Verification, Backups):
    def info(self) -> Overview:
        """The lexicon's language, database, entries and sources, with their sizes."""
        by_status = select(entries.c.status, func.count()).group_by(entries.c.status)
        with self.database.reading() as connection:
            counts = dict(sorted((row[0], row[1]) for row in connection.execute(by_status)))
            imported = self.sources()
            if self.database.sqlite:
                size = (self.folder / location.DATABASE_FILE).stat().st_size
            else:
                size = int(connection.scalar(_SERVER_BYTES))
        sizes = {source.name: bytes_in(self._source_folder(source.id)) for source in imported}
        return Overview(
            folder=self.folder,
            language=self.language,
            database=location.SQLITE if self.database.sqlite else self.database.address,
            format=self._format,
            entries=counts,
            sources=imported,
            source_bytes={name: own for name, own in sizes.items() if own},
            database_bytes=size,
            derived_bytes=bytes_in(self.folder / "derived"),
            backup_bytes=bytes_in(self.folder / "backups"),
            unfinished=[*self._resumable().values()],
        )

    def check(self, *, rebuild: bool = True, discard_unfinished: bool = False) -> Health:
        """Verify the lexicon, mend its indexes, clear leftovers and rebuild what is derived.

        Others may go on working. Nothing is written to a database that is itself damaged.
        """
        if damage := self._database_damage():
            return Health(damage, [], [], [])
        cleared = self._clear_leftovers(discard_unfinished)
        repairs = [f"Cleared what was left of '{name}'." for name in cleared]
        if stray := self._clear_stray_files():
            repairs.append(f"Deleted files that were left half written: {stray:,}.")
        mended, damage = self._mend_entries()
        if mended:
            repairs.append(f"Entries indexed again: {mended:,}.")
        damage += [*self._history_damage(), *self._source_damage()]
        unfinished = [*self._resumable().values()]
        if damage:
            return Health(damage, repairs, unfinished, [])
        if rebuild:
            self._rebuild_derived()
        return Health([], repairs, unfinished, self.contradictions())

    def _clear_stray_files(self) -> int:
        with self.database.writing() as connection:  # so that no move or upgrade is under way
            self._clear_former_database()
            stray = [
                *self.folder.glob(".*.partial"),
                *self.folder.glob(f".{location.DATABASE_FILE}.pending*"),
                *self.folder.glob("derived/.*.partial"),
            ]
            for file in stray:
                file.unlink(missing_ok=True)
            for copy in self.folder.glob("backups/*/"):
                begun = location.pending(copy / location.DATABASE_FILE).exists()
                if begun and copy.name.startswith(("format-", BEFORE_MOVE)):
                    shutil.rmtree(copy)
                    stray.append(copy)
            hidden = set(connection.scalars(select(sources.c.id).filter_by(published=False)))
            locks = {self._source_folder(each).with_suffix(".lock") for each in hidden}
            for lock in set(self.folder.glob("sources/*.lock")) - locks:
                lock.unlink(missing_ok=True)
        return len(stray)

    def _rebuild_derived(self) -> None:
        self._unmap()
        shutil.rmtree(self.folder / "derived", ignore_errors=True)
        with self.database.writing() as connection:
            for table in _DERIVED_TABLES:
                connection.execute(delete(table))
            connection.execute(delete(settings).where(settings.c.name.in_(_DERIVED_SETTINGS)))
        self._synset_index()
        self._refresh_search_index()
        self.refresh_scores()
