"""The record of imports: each arrives whole or not at all, and can be removed."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import delete, insert, select, update

from phraseo.errors import ConflictError, NotFoundError, suggestion
from phraseo.lexicon.store import Store
from phraseo.model.source import ImportReport, Source
from phraseo.schema.sources import sources
from phraseo.schema.versions import all_tables

if TYPE_CHECKING:
    from filelock import BaseFileLock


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
        self._clear_leftovers()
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
        staging = Staging(source_id, self._source_folder(source_id), ImportReport(name, kind))
        try:
            staging.folder.mkdir(exist_ok=True)
            fill(staging)
            with self.database.writing() as connection:
                if same := self._same_source(identity):
                    staging.report = ImportReport(same.name, kind, same.sizes, unchanged=True)
                else:
                    if old := self._namesake(name, kind, replace):
                        self._withdraw(old)
                    connection.execute(
                        update(sources)
                        .where(sources.c.id == source_id)
                        .values(
                            name=name,
                            version=version or staging.version,
                            licence=licence or staging.licence,
                            imported_at=datetime.now(UTC).isoformat(timespec="seconds"),
                            sizes=staging.report.read,
                            details=staging.details,
                            published=True,
                        )
                    )
                    for step in staging.on_publish:
                        step()
        except Exception:  # Ctrl-C is not one: it leaves the finished shards for the next try
            lock.release()
            self._clear_leftovers()
            raise
        finally:
            lock.release()
        self._clear_leftovers()
        return staging.report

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
                    self._delete_rows(source_id)
                    return source_id, lock
            blank = {"version": "", "licence": "", "imported_at": "", "sizes": {}, "details": {}}
            new = insert(sources).values(name=name, published=False, **identity, **blank)
            source_id = connection.execute(new.returning(sources.c.id)).scalar_one()
            lock = self._claim(source_id)
            assert lock is not None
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

    def _clear_leftovers(self) -> None:
        """Delete removed sources and abandoned imports."""
        with self.database.reading() as connection:
            hidden = connection.scalars(select(sources.c.id).filter_by(published=False)).all()
        for source_id in hidden:
            if not (lock := self._claim(source_id)):
                continue
            try:
                if source_id not in {source.id for source in self.sources()}:
                    shutil.rmtree(self._source_folder(source_id), ignore_errors=True)
                    self._delete_rows(source_id)
                    with self.database.writing() as connection:
                        connection.execute(delete(sources).where(sources.c.id == source_id))
            finally:
                lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)

    def _delete_rows(self, source_id: int) -> None:
        for table in reversed(all_tables().sorted_tables):
            if "source_id" in table.c:
                with self.database.writing() as connection:
                    connection.execute(delete(table).where(table.c.source_id == source_id))


_PUBLISHED = (
    select(*(sources.c[column.name] for column in fields(Source)))
    .where(sources.c.published)
    .order_by(sources.c.id)
)
