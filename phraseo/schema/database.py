"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Table, create_engine, event, insert
from sqlalchemy.exc import DatabaseError, IntegrityError, ProgrammingError

from phraseo.errors import ConflictError, PhraseoError

T = TypeVar("T")
WAIT_SECONDS = 30
WRITE_LOCK = 0x70687261  # any number that other programs on the server are unlikely to lock


class Database:
    """A pool of connections. Transactions nest within a thread: the inner one joins the outer."""

    def __init__(self, url: URL) -> None:
        self.sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(url, max_overflow=-1)
        self._current: ContextVar[Connection | None] = ContextVar("connection", default=None)
        if self.sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A consistent view, which blocks nobody."""
        with self._transaction(write=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, one writer at a time."""
        with self._transaction(write=True) as connection:
            yield connection

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Connection]:
        outer = self._current.get()
        if outer is not None and not outer.closed and (outer.info["write"] or not write):
            yield outer
            return
        try:
            with self.engine.begin() as connection:
                connection.info["write"] = write
                for statement in self._opening(write):
                    connection.exec_driver_sql(statement)
                self._current.set(connection)
                try:
                    yield connection
                finally:
                    self._current.set(outer)
        except (IntegrityError, ProgrammingError):
            raise
        except DatabaseError as error:
            if "database is locked" in str(error.orig) or "lock timeout" in str(error.orig):
                raise ConflictError(
                    f"Another program has been writing to this lexicon for {WAIT_SECONDS} seconds. "
                    "Nothing was changed; try again when it has finished."
                ) from error
            raise PhraseoError(f"The database failed: {error.orig}") from error

    def _opening(self, write: bool) -> list[str]:
        if self.sqlite:
            return ["BEGIN IMMEDIATE" if write else "BEGIN"]
        if write:
            return [
                f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'",
                f"SELECT pg_advisory_xact_lock({WRITE_LOCK})",
            ]
        return ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"]

    def load(self, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        """Bulk-insert tuples of plain values in column order, a short transaction to each batch."""
        for batch in batches(rows, 50_000):
            with self.writing() as connection:
                if self.sqlite:
                    connection.exec_driver_sql(str(insert(table).compile(connection)), batch)
                    continue
                name = connection.dialect.identifier_preparer.format_table(table)
                cursor: Any = connection.connection.cursor()
                with cursor, cursor.copy(f"COPY {name} FROM STDIN") as copy:
                    for row in batch:
                        copy.write_row(row)

    def close(self) -> None:
        self.engine.dispose()


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Lists short enough for an SQL `IN`."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `Database` says when transactions begin
    connection.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
