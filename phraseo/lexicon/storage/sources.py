"""The record of imports: each arrives whole or not at all, and can be removed."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from sqlalchemy import delete, insert, select, update

from phraseo.errors import ConflictError, InputError, NotFoundError, PhraseoError, suggestion
from phraseo.interface import command, option
from phraseo.lexicon.storage.changes import now
from phraseo.lexicon.storage.checksums import Checksums, imported_tables
from phraseo.lexicon.storage.folder import Folder
from phraseo.model.source import HARVEST, ImportReport, Source
from phraseo.schema.database import Database
from phraseo.schema.sources import sources

if TYPE_CHECKING:
    from phraseo.model.statements import Statement

if TYPE_CHECKING:
    from filelock import BaseFileLock

RESUMABLE_SHARDS = 2
"""An interrupted import is kept for another try once it has finished this many shards."""
_FINISHED = (".shard", ".text", ".parsed")


class SourceListener(NamedTuple):
    changing: Callable[["Staging | None", Sequence[Source], Callable[[], None] | None], None]
    """Told that a source comes and that others go. It must call the function inside the
    transaction in which it finishes its own work. With no function, it only makes its plan."""
    deleting_files: Callable[[], None]
    replacing: Callable[["Staging", Sequence[Source]], None] = lambda *_: None
    """Told that a staged source is to take the place of others."""


class EntryOptions(TypedDict, total=False):
    """What every import can be told, apart from its language."""

    name: str | None
    """By default, the file's."""
    version: str
    licence: str
    replace: bool
    """Take the place of the source that has this name or this content."""
    dry_run: bool
    """Only report what the import would do."""


class SourceOptions(EntryOptions, total=False):
    language: str | None


@dataclass(frozen=True)
class NewSource:
    """What is to be imported, and under which name."""

    kind: str
    name: str
    language: str
    checksum: str
    """Of the content. The same content is never in the lexicon twice."""
    version: str = ""
    licence: str = ""
    replace: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The options that change what is stored. None stands for one that was not given."""
    dry_run: bool = False
    language_stated: bool = False
    """Whether the user named the language."""
    name_stated: bool = False

    def as_source(self, number: int) -> Source:
        about = (self.name, self.kind, self.language, self.checksum, self.version, self.licence)
        return Source(number, *about, "", {}, {})

    def differences(self, old: Source) -> list[str]:
        """The names of what is asked for now, and is otherwise in a source of the same content."""
        asked = {"version": self.version or None, "licence": self.licence or None, **self.settings}
        asked["name"] = self.name if self.name_stated and self.replace else None
        held = {"version": old.version, "licence": old.licence, **old.details, "name": old.name}
        return [
            name
            for name, value in asked.items()
            if value is not None and held.get(name, None if self.replace else value) != value
        ]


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
    entries: Sequence["Statement"] = ()
    whole: bool = True
    """Whether what an earlier version said, and this one does not, is to be removed."""
    homes: list[str] = field(default_factory=list)
    """The id of the entry that each of `entries` became a part of."""
    on_publish: list[Callable[[], object]] = field(default_factory=list)
    """Run inside the publishing transaction."""


@dataclass(eq=False)
class Sources:
    _folder: Folder
    _database: Database
    _listener: SourceListener

    def all(self, *kinds: str, language: str | None = None) -> list[Source]:
        """The imports of these kinds (all, if none is named), oldest first."""
        return [
            source
            for source in self.with_harvests()
            if (source.kind in kinds if kinds else source.kind != HARVEST)
            and language in (None, source.language)
        ]

    def with_harvests(self) -> list[Source]:
        return self._database.once(
            "sources", lambda: [Source(*row) for row in self._database.rows(_PUBLISHED)]
        )

    def harvests_of(self, source: Source) -> list[Source]:
        return [each for each in self.all(HARVEST) if each.details["text"] == source.id]

    def named(self, name: str) -> Source:
        """The import with this name."""
        named = {source.name: source for source in self.all()}
        if name not in named:
            hint = suggestion(name, named) or f"The sources are listed by {command('info')}."
            raise NotFoundError(f"There is no source named '{name}'. {hint}")
        return named[name]

    def remove(self, name: str) -> Source:
        """Remove an import. Authored work stays."""
        source = self.named(name)
        self._listener.changing(None, [source], partial(self.hide, source))
        self.tidy()
        return source

    def hide(self, source: Source) -> None:
        """`tidy` deletes it later."""
        if source not in self.all():
            raise ConflictError(f"'{source.name}' was removed or replaced just now. Try again.")
        for each in (source, *self.harvests_of(source)):
            self._database.execute(update(sources).filter_by(id=each.id).values(published=False))

    def folder_of(self, source_id: int) -> Path:
        return self._folder.home / "sources" / str(source_id)

    def new(
        self, kind: str, name: str, checksum: str, options: SourceOptions, **settings: Any
    ) -> NewSource:
        """Describe an import. `name` is for when the options give none."""
        if unknown := options.keys() - SourceOptions.__optional_keys__:
            raise TypeError(f"An import takes no argument '{min(unknown)}'.")
        name, code = options.get("name") or name, self._folder.code(options.get("language"))
        about = (options.get("version", ""), options.get("licence", ""))
        return NewSource(
            kind,
            name,
            code,
            checksum,
            *about,
            options.get("replace", False),
            settings,
            options.get("dry_run", False),
            bool(options.get("language")),
            bool(options.get("name")),
        )

    def add(self, new: NewSource, fill: Callable[[Staging], None]) -> ImportReport:
        """Run `fill` on a hidden source, then publish it in one short transaction."""
        if same := self.unchanged(new):
            return same
        twin, displaced = self._twin(new), self._displaced(new)
        source_id, lock = self._stage(new)
        folder = self.folder_of(source_id)
        staging = Staging(source_id, folder, ImportReport(new.name, new.kind))
        staging.version = new.version or (twin.version if twin else "")
        staging.licence = new.licence or next((old.licence for old in displaced), "")

        def publish() -> None:
            if self._displaced(new) != displaced or self._twin(new) != twin:
                raise ConflictError(f"'{new.name}' was imported or removed just now. Try again.")
            for old in displaced:
                self.hide(old)
            staging.details = {**new.settings, **staging.details}
            self._publish(staging, checksums)

        try:
            self._delete_rows(source_id)
            folder.mkdir(exist_ok=True)
            fill(staging)
            if displaced:
                self._listener.replacing(staging, displaced)
            checksums = Checksums(self._database, source_id, folder)
            if new.kind == HARVEST:  # no entry changes, and the history has nothing to say
                with self._database.writing():
                    publish()
            else:
                self._listener.changing(staging, displaced, None if new.dry_run else publish)
            if new.dry_run:
                shutil.rmtree(folder)
        except ConflictError:
            if same := self.unchanged(new):
                return same
            raise
        except (InputError, OSError):  # the files must change, or their space is needed
            shutil.rmtree(folder, ignore_errors=True)
            raise
        finally:
            _release(lock)
            self.tidy()
        return staging.report

    def tidy(self) -> None:
        """Clear leftovers if that can be done now. It never changes how a command ends."""
        if not self._database.in_transaction:  # which may yet bring a removed source back
            with suppress(PhraseoError, OSError):
                self.clear_leftovers()

    def hidden(self) -> list[int]:
        return self._database.column(select(sources.c.id).filter_by(published=False))

    def clear_leftovers(self, resumable: bool = False) -> list[str]:
        """Delete removed sources and abandoned imports, and name them."""
        cleared = []
        for source_id in () if self._folder.read_only else self.hidden():
            if not (lock := self._claim(source_id)):
                continue
            try:
                still = select(sources.c.name).filter_by(id=source_id, published=False)
                name = self._database.value(still)
                if name is not None and (resumable or source_id not in self.resumable()):
                    self._listener.deleting_files()
                    shutil.rmtree(self.folder_of(source_id), ignore_errors=True)
                    self._delete_rows(source_id)
                    if not self.folder_of(source_id).exists():  # else a file is still in use
                        self._database.execute(delete(sources).filter_by(id=source_id))
                        cleared.append(name)
            finally:
                _release(lock)
        return cleared

    def resumable(self) -> dict[int, str]:
        """The unfinished imports that are worth keeping, and that nothing has come to replace."""
        with self._database.reading():
            rows, published = self._database.rows(_BEGUN), self.all()
        return {
            row.id: row.name
            for row in rows
            if sum(file.suffix in _FINISHED for file in self.folder_of(row.id).glob("*"))
            >= RESUMABLE_SHARDS
            and not any(
                row.checksum == source.checksum or (row.name == source.name and row.id < source.id)
                for source in published
            )
        }

    def _twin(self, new: NewSource) -> Source | None:
        known = self.all(new.kind, language=new.language)
        return next((source for source in known if source.checksum == new.checksum), None)

    def unchanged(self, new: NewSource) -> ImportReport | None:
        if (twin := self._twin(new)) and not new.differences(twin):
            return ImportReport(twin.name, twin.kind, twin.sizes, unchanged=True)
        return None

    def _displaced(self, new: NewSource) -> Sequence[Source]:
        """The sources with the same content or name, if the new one may take their place."""
        twin = self._twin(new)
        if twin and not new.replace:
            raise ConflictError(
                f"This is in the lexicon already as '{twin.name}', but with other settings "
                f"({', '.join(new.differences(twin))}). To change them, add {option('replace')}."
            )
        displaced = [source for source in self.all() if source == twin or source.name == new.name]
        for old in displaced:
            if not (new.replace and old.kind == new.kind):
                like = (old.kind, old.language) == (new.kind, new.language)
                instead = f", or put it in that one's place with {option('replace')}"
                raise ConflictError(
                    f"A different source ({old.kind}) is named '{new.name}'. Give this one another "
                    f"name with {option('name')}{instead * like}."
                )
        return displaced

    def _publish(self, staging: Staging, checksums: Checksums) -> None:
        own = update(sources).filter_by(id=staging.id)
        self._database.execute(
            own.values(
                name=staging.report.name,
                version=staging.version,
                licence=staging.licence,
                imported_at=now(),
                sizes=staging.report.read,
                details=staging.details,
                published=True,
            )
        )
        for step in staging.on_publish:
            step()
        self._database.execute(own.values(details=staging.details | {"sealed": checksums.close()}))

    def _stage(self, new: NewSource) -> "tuple[int, BaseFileLock]":
        """Take over an interrupted import of the same content, or begin a new one."""
        content = {"kind": new.kind, "language": new.language, "checksum": new.checksum}
        with self._database.writing() as connection:
            for row in () if new.dry_run else self._database.rows(_BEGUN.filter_by(**content)):
                if row.details == new.settings and (lock := self._claim(row.id)):
                    return row.id, lock
            blank = {"version": "", "licence": "", "imported_at": "", "sizes": {}}
            begun = insert(sources).values(
                name=new.name, published=False, details=new.settings, **content, **blank
            )
            source_id = connection.execute(begun.returning(sources.c.id)).scalar_one()
            lock = self._claim(source_id)
            assert lock is not None
            shutil.rmtree(self.folder_of(source_id), ignore_errors=True)
            return source_id, lock

    def _claim(self, source_id: int) -> "BaseFileLock | None":
        """Lock a hidden source, unless a living process is at work on it."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder_of(source_id).with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def _delete_rows(self, source_id: int) -> None:
        for table in imported_tables():
            with self._database.writing() as connection:
                gone = connection.execute(delete(table).where(table.c.source_id == source_id))
            if gone.rowcount:
                self._database.give_way()


def _release(lock: "BaseFileLock") -> None:
    with suppress(OSError):  # first, so that nobody comes to hold a lock on a deleted file
        Path(lock.lock_file).unlink()
    lock.release()


_BEGUN = select(sources).filter_by(published=False, imported_at="")
_PUBLISHED = (
    select(*(sources.c[column.name] for column in fields(Source)))
    .where(sources.c.published)
    .order_by(sources.c.id)
)
