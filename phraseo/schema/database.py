"""Connections and transactions, alike on SQLite and PostgreSQL."""

import os
import platform
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Executable,
    Select,
    Table,
    bindparam,
    create_engine,
    event,
    insert,
)
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError

from phraseo.errors import ConflictError, PhraseoError
from phraseo.interface import command
from phraseo.progress import announce
from phraseo.schema.location import public_address

T = TypeVar("T")
WAIT_SECONDS = 60.0
PATIENCE_SECONDS = 2.0
"""After this long, a writer says whom it is waiting for."""
POLL_SECONDS = 0.01
WRITE_LOCK = 0x70687261  # any number that other programs on the server are unlikely to lock
LOAD_ROWS = 50_000


class Database:
    """A pool of connections. Transactions nest within a thread: the inner one joins the outer."""

    def __init__(self, url: URL, writer_file: Path | None = None, user: str = "") -> None:
        """While it writes, `writer_file` names `user` and this process to those who must wait."""
        self.sqlite = url.get_backend_name() == "sqlite"
        self.address = str(url.database) if self.sqlite else public_address(url)
        self.shown = self.address
        """What messages call it."""
        self.before_writing: Callable[[], None] = lambda: None
        """Called with the write lock held. It raises to refuse the transaction."""
        self._writer_file, self._user = writer_file, user
        self._current: ContextVar[Connection | None] = ContextVar("connection", default=None)
        if self.sqlite:
            self.engine = create_engine(url, max_overflow=-1)
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            usual = {"connect_timeout": "10", "application_name": "phraseo"}
            url = url.set(query={**usual, **url.query, "client_encoding": "utf8"})
            self.engine = create_engine(url, max_overflow=-1, pool_pre_ping=True)

    @property
    def in_transaction(self) -> bool:
        current = self._current.get()
        return current is not None and not current.closed

    @property
    def in_write(self) -> bool:
        """Whether what this thread reads may still be rolled back."""
        current = self._current.get()
        return current is not None and not current.closed and current.info["write"]

    def rows(self, query: Executable, **parameters: object) -> Sequence[Any]:
        """A query that is built once, with `parameters`, runs in a third of the time."""
        with self.reading() as connection:
            return connection.execute(query, parameters).all()

    def column(self, query: Executable) -> list[Any]:
        """The first value of each row."""
        return [row[0] for row in self.rows(query)]

    def value(self, query: Executable) -> Any:
        """The first value of the first row, or None."""
        with self.reading() as connection:
            return connection.scalar(query)

    def rows_among(
        self, query: Select[*tuple[Any, ...]], column: ColumnElement[Any], values: Iterable[Any]
    ) -> list[Any]:
        """The rows of a query whose `column` has one of any number of values."""
        with self.reading():
            parts = (self.rows(_among(query, column), among=each) for each in batches(values))
            return [row for part in parts for row in part]

    def execute(self, statement: Executable) -> None:
        with self.writing() as connection:
            connection.execute(statement)

    def once(self, name: str, read: Callable[[], T]) -> T:
        """Call `read` only once in a reading transaction, since the answer cannot change there."""
        with self.reading() as connection:
            answers: dict[str, T] = {} if connection.info["write"] else connection.info["answers"]
            if name not in answers:
                answers[name] = read()
            return answers[name]

    def reading(self) -> AbstractContextManager[Connection]:
        """A consistent view, which blocks nobody."""
        return self._joined(write=False)

    def writing(self) -> AbstractContextManager[Connection]:
        """All or nothing, one writer at a time."""
        return self._joined(write=True)

    def _joined(self, write: bool) -> AbstractContextManager[Connection]:
        outer = self._current.get()
        if outer is not None and not outer.closed and (outer.info["write"] or not write):
            return nullcontext(outer)
        return self._transaction(write)

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Connection]:
        outer = self._current.get()
        with self.explaining(), self.engine.begin() as connection:
            connection.info.update(write=write, answers={})
            self._current.set(connection)
            try:
                if write:
                    with self._write_lock(connection):
                        self.before_writing()
                        yield connection
                else:
                    snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                    connection.exec_driver_sql("BEGIN" if self.sqlite else snapshot)
                    yield connection
            finally:
                self._current.set(outer)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a failure of the database into an error that says what to do."""
        try:
            yield
        except IntegrityError:
            raise
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0].rstrip(".")
            advice = next((text for sign, text in _ADVICE.items() if sign in cause), "")
            advice = advice.format(restore=f"Restore a backup with {command('restore')}.")
            message = f"The database {self.shown} failed: {cause}. {advice}"
            raise PhraseoError(message.rstrip()) from error

    @contextmanager
    def _write_lock(self, connection: Connection) -> Iterator[None]:
        began, said = time.monotonic(), False
        while not self._try_lock(connection):
            waited = time.monotonic() - began
            if waited > WAIT_SECONDS:
                raise ConflictError(
                    f"{self._writer()} has been writing to this lexicon for {waited:.0f} seconds. "
                    "Nothing was changed; try again when it has finished."
                )
            if waited > PATIENCE_SECONDS and not said:
                announce(f"{self._writer()} is writing to this lexicon. Waiting for it.")
                said = True
            time.sleep(POLL_SECONDS)
        if self._writer_file is None:
            yield
            return
        with suppress(OSError):
            own = f"Process {os.getpid()} of {self._user} on {platform.node()}"
            self._writer_file.write_text(own, "utf-8", "replace")
        try:
            yield
        finally:
            with suppress(OSError):
                self._writer_file.unlink()

    def _try_lock(self, connection: Connection) -> bool:
        """SQLite's own waiting is deaf to Ctrl-C, and looks too seldom to get between batches."""
        if not self.sqlite:
            attempt = f"SELECT pg_try_advisory_xact_lock({WRITE_LOCK}, hashtext(current_schema()))"
            return connection.exec_driver_sql(attempt).scalar() is not False
        connection.exec_driver_sql("PRAGMA busy_timeout = 0")
        try:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            locked = True
        except OperationalError as error:
            if "database is locked" not in str(error.orig):
                raise
            locked = False
        connection.exec_driver_sql(_BUSY_TIMEOUT)
        return locked

    def _writer(self) -> str:
        with suppress(OSError):
            if self._writer_file and (named := self._writer_file.read_text("utf-8", "replace")):
                return named
        return "Another program"

    def give_way(self) -> None:
        """Pause between the transactions of long work, so that a waiting editor gets a turn."""
        if not self.in_transaction:
            time.sleep(2 * POLL_SECONDS)

    def load(self, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        """Bulk-insert tuples of plain values in column order, a short transaction to each batch."""
        for batch in batches(rows, LOAD_ROWS):
            with self.writing() as connection:
                if self.sqlite:
                    connection.exec_driver_sql(str(insert(table).compile(connection)), batch)
                else:
                    _copy(connection, table, batch)
            if len(batch) == LOAD_ROWS:
                self.give_way()

    def close(self) -> None:
        self.engine.dispose()


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Lists short enough for an SQL `IN`."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


@lru_cache(64)
def _among(query: Select[*tuple[Any, ...]], column: ColumnElement[Any]) -> Executable:
    return query.where(column.in_(bindparam("among", expanding=True)))


def _copy(connection: Connection, table: Table, rows: list[Sequence[Any]]) -> None:
    name = connection.dialect.identifier_preparer.format_table(table)
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {name} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `Database` says when transactions begin
    connection.execute(_BUSY_TIMEOUT)
    if connection.execute("PRAGMA page_count").fetchone() == (0,):  # opening alters no other file
        connection.execute("PRAGMA journal_mode = WAL")
    connection.execute(f"PRAGMA journal_size_limit = {16 << 20}")
    connection.execute("PRAGMA cache_size = -65536")  # KiB; a bulk load holds the lock less long
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


_BUSY_TIMEOUT = "PRAGMA busy_timeout = 30000"
_FREE_SPACE = "The disk may be full. Free some space and try again; what was saved is safe."
_RESTORE = "It is damaged. {restore}"
_ADVICE = {
    "disk is full": _FREE_SPACE,
    "disk I/O error": _FREE_SPACE,
    "No space left": _FREE_SPACE,
    "malformed": _RESTORE,
    "not a database": _RESTORE,
    "alembic_version": "It holds no lexicon. {restore}",
    "readonly": "You need the right to write to the lexicon's folder and its files.",
    "unable to open": "You need the right to write to the lexicon's folder, and free space in it.",
    "password": "Give the password in PGPASSWORD or ~/.pgpass.",
    "connection": "Check that the server runs, and that it has this database and user.",
}
