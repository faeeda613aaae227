"""The record of imports: each arrives whole or not at all, and can be removed."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import delete, insert, select, update

from phraseo.errors import ConflictError, InputError, NotFoundError, PhraseoError, suggestion
from phraseo.lexicon.seals import Seal, imported_tables
from phraseo.lexicon.store import Store
from phraseo.model.source import ImportReport, Source
from phraseo.schema.sources import sources

if TYPE_CHECKING:
    from filelock import BaseFileLock

RESUMABLE_SHARDS = 2
"""An interrupted import is kept for another try once it has finished this many shards."""


@dataclass
class Staging:
    """An import under way. Nothing in it is visible until it is published."""

    id: int
    """For the `source_id` column of rows loaded with `Database.load`."""
    folder: Path
    """For its files. What an interrupted import of the same content finished is still here."""
    report: ImportReport
    version: str = ""
    licence: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    on_publish: list[Callable[[], object]] = field(default_factory=list)
    """Run inside the publishing transaction."""


class Sources(Store):
    def sources(self, *kinds: str, language: str | None = None) -> list[Source]:
        """The imports of these kinds (all, if none is named), oldest first."""
        with self.database.reading() as connection:
            found = [Source(*row) for row in connection.execute(_PUBLISHED)]
        return [
            source
            for source in found
            if (not kinds or source.kind in kinds) and language in (None, source.language)
        ]

    def source(self, name: str) -> Source:
        named = {source.name: source for source in self.sources()}
        if name not in named:
            hint = suggestion(name, named) or "'phraseo info' lists the sources."
            raise NotFoundError(f"There is no source named '{name}'. {hint}")
        return named[name]

    def remove_source(self, name: str) -> Source:
        """Remove an import. Authored work stays."""
        with self.database.writing():
            source = self.source(name)
            self._withdraw(source)
        self._tidy()
        return source

    def _withdraw(self, source: Source) -> None:
        """Hide a source. Parts of the lexicon that hold something of it extend this."""
        with self.database.writing() as connection:
            connection.execute(
                update(sources).where(sources.c.id == source.id).values(published=False)
            )

    def _source_folder(self, source_id: int) -> Path:
        return self.folder / "sources" / str(source_id)

    def _import(
        self,
        kind: str,
        name: str,
        language: str,
        checksum: str,
        fill: Callable[[Staging], None],
        *,
        version: str = "",
        licence: str = "",
        replace: bool = False,
    ) -> ImportReport:
        """Run `fill` on a hidden source, then publish it in one short transaction.

        `checksum` covers the content and every option that changes what is stored.
        """
        identity = {"kind": kind, "language": language, "checksum": checksum}
        if same := self._same_source(identity):
            return ImportReport(same.name, kind, same.sizes, unchanged=True)
        self._namesake(name, kind, replace)
        source_id, lock = self._stage(name, identity)
        folder = self._source_folder(source_id)
        staging = Staging(source_id, folder, ImportReport(name, kind), version, licence)
        try:
            self._delete_rows(source_id)
            folder.mkdir(exist_ok=True)
            fill(staging)
            seal = Seal(self.database, source_id, folder)
            with self.database.writing():
                if same := self._same_source(identity):
                    staging.report = ImportReport(same.name, kind, same.sizes, unchanged=True)
                else:
                    if old := self._namesake(name, kind, replace):
                        self._withdraw(old)
                    self._publish(staging, seal)
        except (InputError, OSError):  # the files must change, or their space is needed
            shutil.rmtree(folder, ignore_errors=True)
            raise
        finally:
            _release(lock)
            self._tidy()
        return staging.report

    def _publish(self, staging: Staging, seal: Seal) -> None:
        own = update(sources).where(sources.c.id == staging.id)
        with self.database.writing() as connection:
            connection.execute(
                own.values(
                    name=staging.report.name,
                    version=staging.version,
                    licence=staging.licence,
                    imported_at=datetime.now(UTC).isoformat(timespec="seconds"),
                    sizes=staging.report.read,
                    details=staging.details,
                    published=True,
                )
            )
            for step in staging.on_publish:
                step()
            connection.execute(own.values(details=staging.details | {"sealed": seal.close()}))

    def _same_source(self, identity: dict[str, str]) -> Source | None:
        known = self.sources(identity["kind"], language=identity["language"])
        return next((source for source in known if source.checksum == identity["checksum"]), None)

    def _namesake(self, name: str, kind: str, replace: bool) -> Source | None:
        old = next((source for source in self.sources() if source.name == name), None)
        if old and not (replace and old.kind == kind):
            ways = "Give this one another --name"
            ways += ", or put it in that one's place with --replace." if old.kind == kind else "."
            raise ConflictError(f"A different source ({old.kind}) is named '{name}'. {ways}")
        return old

    def _stage(self, name: str, identity: dict[str, str]) -> "tuple[int, BaseFileLock]":
        """Take over an interrupted import of the same content, or begin a new one."""
        with self.database.writing() as connection:
            hidden = select(sources.c.id).filter_by(published=False, imported_at="", **identity)
            for source_id in connection.scalars(hidden).all():
                if lock := self._claim(source_id):
                    return source_id, lock
            blank = {"version": "", "licence": "", "imported_at": "", "sizes": {}, "details": {}}
            new = insert(sources).values(name=name, published=False, **identity, **blank)
            source_id = connection.execute(new.returning(sources.c.id)).scalar_one()
            lock = self._claim(source_id)
            assert lock is not None
            shutil.rmtree(self._source_folder(source_id), ignore_errors=True)
            return source_id, lock

    def _claim(self, source_id: int) -> "BaseFileLock | None":
        """Lock a hidden source, unless a living process is at work on it."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._source_folder(source_id).with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def _tidy(self) -> None:
        """Clear leftovers if that can be done now. It never changes how a command ends."""
        if not self.database.in_transaction:  # which may yet bring a removed source back
            with suppress(PhraseoError, OSError):
                self._clear_leftovers()

    def _clear_leftovers(self, resumable: bool = False) -> list[str]:
        """Delete removed sources and abandoned imports, and name them."""
        with self.database.reading() as connection:
            hidden = connection.scalars(select(sources.c.id).filter_by(published=False)).all()
        cleared = []
        for source_id in hidden:
            if not (lock := self._claim(source_id)):
                continue
            try:
                still = select(sources.c.name).filter_by(id=source_id, published=False)
                with self.database.reading() as connection:
                    name = connection.scalar(still)
                if name is not None and (resumable or source_id not in self._resumable()):
                    self._unmap()
                    shutil.rmtree(self._source_folder(source_id), ignore_errors=True)
                    self._delete_rows(source_id)
                    if self._source_folder(source_id).exists():  # still in use: try another time
                        continue
                    with self.database.writing() as connection:
                        connection.execute(delete(sources).where(sources.c.id == source_id))
                    cleared.append(name)
            finally:
                _release(lock)
        return cleared

    def _resumable(self) -> dict[int, str]:
        """The unfinished imports that are worth keeping, and that nothing has come to replace."""
        begun = select(sources).filter_by(published=False, imported_at="")
        with self.database.reading() as connection:
            rows, published = connection.execute(begun).all(), self.sources()
        return {
            row.id: row.name
            for row in rows
            if len([*self._source_folder(row.id).glob("*.shard")]) >= RESUMABLE_SHARDS
            and not any(
                row.checksum == source.checksum or (row.name == source.name and row.id < source.id)
                for source in published
            )
        }

    def _delete_rows(self, source_id: int) -> None:
        for table in imported_tables():
            with self.database.writing() as connection:
                gone = connection.execute(delete(table).where(table.c.source_id == source_id))
            if gone.rowcount:
                self.database.give_way()


def _release(lock: "BaseFileLock") -> None:
    with suppress(OSError):  # first, so that nobody comes to hold a lock on a deleted file
        Path(lock.lock_file).unlink()
    lock.release()


_PUBLISHED = (
    select(*(sources.c[column.name] for column in fields(Source)))
    .where(sources.c.published)
    .order_by(sources.c.id)
)
