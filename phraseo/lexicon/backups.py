"""Backing a lexicon up, restoring it, and moving it between SQLite and PostgreSQL."""

import shutil
from contextlib import closing
from pathlib import Path
from typing import Self

from sqlalchemy import select, update

from phraseo.errors import ConflictError, InputError, PhraseoError
from phraseo.files import PathLike
from phraseo.lexicon.sources import Sources
from phraseo.schema import location
from phraseo.schema.database import Database
from phraseo.schema.location import DATABASE_FILE, SERVER_FILE, SQLITE, pending
from phraseo.schema.sources import FOLDERS, settings

BEFORE_MOVE = "before-move"


class Backups(Sources):
    def backup(self, destination: PathLike) -> Path:
        """Copy one moment of the lexicon to a new folder, while others go on working.

        The copy is itself a lexicon, on SQLite, whichever database this one has.
        """
        from phraseo.schema.copying import copy_lexicon

        path = Path(destination).expanduser().resolve()
        if location.holds_lexicon(path):
            raise ConflictError(f"There is a lexicon in {path} already. Name a new folder.")
        interrupted = pending(path / DATABASE_FILE).exists()
        if path.exists() and not interrupted and (path.is_file() or any(path.iterdir())):
            raise ConflictError(f"{path} is not an empty folder. Name a new one.")
        if any(path.is_relative_to(self.folder / own) for own in ("sources", "derived")):
            raise InputError(f"{path} is among the lexicon's own files. Name another folder.")
        copy_lexicon(self.database, self.folder, path)
        with Sources(path) as copy:
            copy._tidy()
        return path

    @classmethod
    def restore(cls, backup: PathLike, folder: PathLike, *, database: str = SQLITE) -> Self:
        """Make a lexicon in a new folder from a backup, and open it."""
        location.password_in(database)
        with cls(backup) as kept:
            restored = cls(kept.backup(folder))
        if database != SQLITE:
            try:
                restored.move(database)
            except PhraseoError as error:
                restored.close()
                raise PhraseoError(
                    f"The lexicon is restored, but on SQLite. {error} Then run 'phraseo move'."
                ) from error
            shutil.rmtree(restored.folder / "backups")
        return restored

    def move(self, database: str) -> Path:
        """Move to another database: `sqlite` or a PostgreSQL address. Return the backup made first.

        Editors wait while it runs. The tables on a server that it leaves are not deleted.
        """
        from phraseo.schema.copying import copy_database, new_database, safety_copy

        password = location.password_in(database)
        if database == SQLITE:
            there = self.database.sqlite
        else:
            there = location.public_address(location.server_url(database)) == self.database.address
        if there:
            raise InputError(f"The lexicon is in {self.database.address} already.")
        with self.database.writing(), new_database(self.folder, database) as new:
            kept = safety_copy(self.database, self.folder, BEFORE_MOVE)
            copy_database(self.database, new)
        self.close()
        self._connect(password)
        self._clear_former_database()
        return kept

    @classmethod
    def attach(cls, folder: PathLike, *, database: str | None = None) -> Self:
        """Let a folder use its PostgreSQL database again, after either has been moved by hand."""
        from phraseo.schema.copying import write_server_file

        file = Path(folder).expanduser() / SERVER_FILE
        if location.locate(file.parent).get_backend_name() == SQLITE:
            raise InputError("This lexicon is on SQLite, so there is nothing to attach it to.")
        named = location.read_server_file(file)
        address = database or named["url"]
        server = Database(location.server_url(address))
        with closing(server), server.writing() as connection:
            marks = connection.scalar(select(settings.c.value).filter_by(name=FOLDERS)) or []
            if not any(mark.startswith(f"{named['key']}:") for mark in marks):
                raise ConflictError(f"{server.address} holds a different lexicon.")
            if server.address != named["url"]:
                write_server_file(file, server.address, named["key"])
            marks = sorted({*marks, location.folder_mark(file)})
            connection.execute(update(settings).filter_by(name=FOLDERS).values(value=marks))
        return cls(folder, password=location.password_in(address))

    def _clear_former_database(self) -> None:
        if not self.database.sqlite and location.holds_lexicon(
            self.folder / "backups" / BEFORE_MOVE
        ):
            location.delete_sqlite(self.folder / DATABASE_FILE)
