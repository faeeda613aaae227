"""Derived data, kept in memory, on disk or in tables until what it was made from changes."""

import gc
import json
import shutil
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from sqlalchemy import delete, func, select
from xxhash import xxh3_64_hexdigest

from phraseo.arrays import Array, load_arrays, save_arrays
from phraseo.errors import InputError, NotReadyError, PhraseoError
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.source import WORDNETS, Source
from phraseo.schema.annotations import annotations
from phraseo.schema.entries import revisions
from phraseo.schema.sources import settings
from phraseo.schema.versions import all_tables

T = TypeVar("T")
Stored = tuple[Mapping[str, Array], Mapping[str, Any]]
"""Arrays, and JSON data about them."""
_elsewhere: ContextVar[bool | None] = ContextVar("derived_elsewhere", default=None)
"""None if the caller waits for derived data. Otherwise, whether another program is making it."""


class Derived(NamedTuple):
    """A kind of derived value, and what it depends on."""

    name: str
    sources: tuple[str, ...] = ()
    """The kinds of source that it is made from."""
    entries: bool = False
    labels: bool = False
    version: int = 1
    """Raise it when the same inputs would give another value."""
    slow: bool = False
    """Whether making it takes many seconds. `Lexicon.prepare` makes what is slow."""


class Stamp(NamedTuple):
    """The state of the lexicon that some derived tables were last brought up to."""

    basis: str = ""
    """A digest of the version, the sources and the further inputs."""
    last_step: int = 0
    last_label: int = 0


@dataclass(eq=False)
class Cache:
    """`part` tells apart the values of one kind, and `inputs` is what else a value depends on."""

    _folder: Folder
    _sources: Sources
    _language: str = field(default="", init=False)
    _listed: Sequence[Source] | None = field(default=None, init=False)
    _values: dict[str, tuple[Hashable, Any]] = field(default_factory=dict, init=False)
    _locks: dict[str, threading.RLock] = field(default_factory=dict, init=False)

    def of(self, language: str, listed: Sequence[Source]) -> Self:
        """The same cache, for values that are made from these sources of one language."""
        view = replace(self)
        vars(view).update(vars(self), _language=language, _listed=listed)
        return view

    @contextmanager
    def without_waiting(self, preparing: bool = False) -> Iterator[None]:
        """Inside, what needs many entries to be scored first raises `NotReadyError`.

        A search then reads its index as it is. If another program is `preparing` the lexicon,
        the slow things that it will make are not made here either.
        """
        token = _elsewhere.set(preparing)
        try:
            yield
        finally:
            _elsewhere.reset(token)

    @property
    def hurried(self) -> bool:
        return _elsewhere.get() is not None

    def value(
        self, derived: Derived, make: Callable[[], T], part: object = "", inputs: Hashable = ()
    ) -> T:
        """Keep a value in memory."""
        if (derived.entries or derived.labels) and self._folder.database.in_write:
            return make()  # the change may be rolled back, and its number used again
        name, key = self._name(derived, part), (self._basis(derived), self._edits(derived), inputs)
        kept = self._values.get(name)
        if kept is None or kept[0] != key:
            with self._lock(name):
                kept = self._values.get(name)
                if kept is None or kept[0] != key:
                    kept = self._values[name] = (key, make())
        value: T = kept[1]
        return value

    def arrays(
        self, derived: Derived, make: Callable[[], Stored], part: str = "", inputs: Hashable = ()
    ) -> Stored:
        """Keep arrays in a mapped file. `inputs` must be JSON data."""

        def load() -> Stored:
            path = self._path(derived, part, inputs)
            for kept in dict.fromkeys((self._folder.home / "derived" / path.name, path)):
                with suppress(PhraseoError):
                    return load_arrays(kept)
            if derived.slow and _elsewhere.get():
                raise NotReadyError("The evidence is still being worked out.")
            made = make()
            with suppress(OSError, InputError):  # on a full or read-only disk, answer anyway
                self._clear_stale(path)
                save_arrays(path, *made)
            return made

        return self.value(derived, load, f"{part}.arrays", inputs)

    def folder(
        self, derived: Derived, build: Callable[[Path, Path | None], None], inputs: Hashable
    ) -> Path:
        """Keep a folder, which `build` makes whole or not at all. One process builds it.

        `build` also gets the last such folder, if only entries and labels have changed since.
        """
        from filelock import FileLock

        home = self._folder.path / "derived"
        with FileLock(home / f"{derived.name}.lock"), self._folder.database.reading():
            start = f"{derived.name}.{_digest(self._basis(derived), inputs)}-"
            if not (path := home / f"{start}{_digest(self._edits(derived))}.folder").is_dir():
                build(path, next(home.glob(f"{start}*.folder"), None))
                self._clear_stale(path, keep=True)
            return path

    def tables(
        self, derived: Derived, update: Callable[[Stamp, Stamp], None], inputs: Hashable = ()
    ) -> None:
        """Call `update` with the old and the new stamp, if some tables are out of date."""
        database, name = self._folder.database, f"derived:{derived.name}"

        def stamps() -> tuple[Stamp, Stamp]:
            with database.reading():
                now = Stamp(self.basis(derived, inputs), *self._edits(derived))
                return Stamp(*self._folder.setting(name, ())), now

        if eq(*stamps()):
            return
        with self._lock(name), self._folder.upkeep():
            before, now = stamps()
            if now != before:
                update(before, now)
                if not database.in_write:  # a change under way may go on
                    self._folder.set_setting(name, now)

    def basis(self, derived: Derived, inputs: Hashable) -> str:
        return _digest(self._basis(derived), inputs)

    def release(self) -> None:
        """Forget what is in memory. Windows cannot delete a file while it is mapped."""
        self._values.clear()
        if sys.platform == "win32":
            gc.collect()

    def delete(self) -> None:
        """Delete all derived data. It is made again when it is needed."""
        self.release()
        shutil.rmtree(self._folder.path / "derived", ignore_errors=True)
        with self._folder.database.writing() as connection:
            for table in all_tables().sorted_tables:
                if table.info.get("derived"):
                    connection.execute(delete(table))
            connection.execute(delete(settings).where(settings.c.name.startswith("derived:")))

    def _name(self, derived: Derived, part: object) -> str:
        return "-".join(filter(None, (derived.name, self._language, str(part))))

    def _lock(self, name: str) -> threading.RLock:
        return self._locks.setdefault(name, threading.RLock())

    def _basis(self, derived: Derived) -> Hashable:
        unlisted = self._listed is None and derived.sources
        listed = self._sources.with_harvests() if unlisted else self._listed
        return derived.version, *(
            (source.id, source.checksum)
            for source in listed or ()
            if source.kind in derived.sources
            and (self._language in ("", source.language) or source.kind in WORDNETS)
        )

    def _edits(self, derived: Derived) -> tuple[int, int]:
        if not (derived.entries or derived.labels):
            return 0, 0
        database = self._folder.database
        change, label = database.once("edits", lambda: database.rows(_LAST_EDITS)[0])
        return (change or 0) * derived.entries, (label or 0) * derived.labels

    def _path(self, derived: Derived, part: str, inputs: Hashable) -> Path:
        digest = _digest(self._basis(derived), self._edits(derived), inputs)
        return self._folder.path / "derived" / f"{self._name(derived, part)}.{digest}.arrays"

    def _clear_stale(self, path: Path, keep: bool = False) -> None:
        path.parent.mkdir(exist_ok=True)
        for stale in path.parent.glob(f"{path.name.partition('.')[0]}.*{path.suffix}"):
            if keep and stale == path:
                continue
            shutil.rmtree(stale, ignore_errors=True)
            with suppress(OSError):  # Windows deletes no file that is mapped
                stale.unlink()


_LAST_EDITS = select(
    *(select(func.max(each)).scalar_subquery() for each in (revisions.c.step, annotations.c.id))
)


def _digest(*inputs: object) -> str:
    return xxh3_64_hexdigest(json.dumps(inputs).encode())
