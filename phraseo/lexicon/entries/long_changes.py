"""Changes to many entries. They are written in parts, so that editors can work in between."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from phraseo.errors import PhraseoError
from phraseo.lexicon.entries.labels import Labels
from phraseo.lexicon.entries.links import EntryLinks
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.storage.changes import UNFINISHED, Changes
from phraseo.lexicon.storage.folder import Folder
from phraseo.model.record import Record
from phraseo.progress import track
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import changes

if TYPE_CHECKING:
    from filelock import BaseFileLock

PART = 1500
"""This many entries are written in one transaction."""

Part = Callable[..., AbstractContextManager[None]]
"""Opens the transaction of one part. The last is opened with `last=True`."""


@dataclass(eq=False)
class LongChanges:
    """A long change that fails or is killed is taken back, at once or by the next program."""

    _folder: Folder
    _database: Database
    _changes: Changes
    _store: EntryStore
    _links: EntryLinks
    _labels: Labels

    @contextmanager
    def in_parts(self, summary: str, size: int) -> Iterator[Part]:
        if size <= PART or self._database.in_write:
            with self._changes.change(summary):
                yield lambda last=False: nullcontext()
            return
        number = None

        @contextmanager
        def part(last: bool = False) -> Iterator[None]:
            nonlocal number
            with self._changes.opened(summary, number=number):
                number = self._changes.number()
                yield
                self._folder.set_setting(UNFINISHED, 0 if last else number)
            self._database.give_way()

        with self._lock():
            self._take_back()
            try:
                yield part
            except Exception:
                with suppress(PhraseoError):  # on a full disk, it is left to the next program
                    self._take_back()
                raise

    def recover(self) -> None:
        """Take back a long change whose program has ended."""
        from filelock import Timeout

        with suppress(Timeout), self._lock().acquire(blocking=False):
            self._take_back()

    def in_use(self, ids: Iterable[str]) -> set[str]:
        """Those entries that an editor has linked to or labelled."""
        asked = list(ids)
        return self._links.linked_by_editors(asked) | self._labels.senses_in_use(asked).keys()

    def before(self, change: int, ids: list[str]) -> dict[str, Record | None]:
        """The records as they were before a change, for those that are still as it left them."""
        found = {}
        for entry_id, history in self._store.history(ids).items():
            own = [at for at, revision in enumerate(history) if revision.change_id == change]
            if history[own[-1]].document == history[-1].document and own[-1] - own[0] < len(own):
                document = history[own[0] - 1].document if own[0] else None
                found[entry_id] = Record.read(document, 0) if document else None
        return found

    def _take_back(self) -> None:
        """An entry that an editor has worked on in the meantime stays as it is."""
        if not (number := self._folder.setting(UNFINISHED)):
            return
        for batch in batches(track(self._store.touched(change=number), "Taking back"), PART):
            with self._changes.opened("", number=number):
                records, used = self.before(number, batch), self.in_use(batch)
                self._store.write({i: r for i, r in records.items() if r or i not in used})
            self._database.give_way()
        with self._changes.opened("", number=number):
            self._links.repair(self._links.dangling())
            self._changes.number(undone=True, summary=changes.c.summary + " (interrupted)")
            self._folder.set_setting(UNFINISHED, 0)

    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self._folder.path / ".long-change.lock")
