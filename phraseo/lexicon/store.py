"""The lexicon's folder: opening it, its settings, and its cache of derived data."""

import gc
import hashlib
import json
import re
import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from sqlalchemy import delete, insert, select

from phraseo.arrays import Array, load_arrays, save_arrays
from phraseo.errors import ConflictError, InputError, PhraseoError
from phraseo.files import PathLike
from phraseo.progress import announce
from phraseo.schema import location, versions
from phraseo.schema.database import Database
from phraseo.schema.location import SERVER_FILE, SQLITE
from phraseo.schema.sources import FOLDERS, settings

T = TypeVar("T")
WRITER_FILE = ".writer"
Stored = tuple[Mapping[str, Array], Mapping[str, Any]]


def language_code(text: str) -> str:
    """Check a BCP 47 tag, and write it in lower case."""
    code = text.strip().lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", code):
        raise InputError(f"'{text}' is not a language code. Use one such as en, it or de.")
    return code


class Store:
    """An open lexicon folder. One object can serve many threads."""

    def __init__(
        self, folder: PathLike = ".", *, user: str | None = None, password: str | None = None
    ) -> None:
        """Open an existing lexicon. One of an older format is backed up, then brought up to date.

        `user` is who the history credits; by default, the login. `password` is for PostgreSQL,
        in place of PGPASSWORD or ~/.pgpass.
        """
        self.folder = Path(folder).expanduser().resolve()
        self.user = user or _login()
        self._remembered: dict[Hashable, tuple[Hashable, Any]] = {}
        self._remembering = threading.RLock()
        self._connect(password)

    @classmethod
    def create(cls, folder: PathLike, language: str = "en", *, database: str = SQLITE) -> Self:
        """Make an empty lexicon, and open it. `database` is `sqlite` or a PostgreSQL address."""
        from phraseo.schema.copying import new_database

        code, path = language_code(language), Path(folder).expanduser()
        password = location.password_in(database)
        if location.holds_lexicon(path):
            raise PhraseoError(f"There is a lexicon in {path} already.")
        path.mkdir(parents=True, exist_ok=True)
        with new_database(path, database) as made, made.writing() as connection:
            versions.migrate(made)
            connection.execute(insert(settings).values(name="language", value=code))
        return cls(path, password=password)

    def _connect(self, password: str | None) -> None:
        url = location.locate(self.folder, password)
        self.database = Database(url, self.folder / WRITER_FILE, self.user)
        try:
            self._format = self._known_format()
            self._refuse_copied_folder()
            if self._format != versions.VERSIONS[-1]:
                self._upgrade()
            self.language: str = self.setting("language")
        except BaseException:
            self.database.close()
            raise
        self._place = location.locate(self.folder)
        self.database.before_writing = self._refuse_if_superseded

    def _known_format(self) -> str:
        version = versions.stored_version(self.database)
        if version not in versions.VERSIONS:
            raise PhraseoError(
                f"This lexicon has format {version}, from a newer Phraseo, and was left as it is. "
                f"This one reads formats up to {versions.VERSIONS[-1]}. Upgrade Phraseo."
            )
        return version

    def _refuse_copied_folder(self) -> None:
        if self.database.sqlite:
            return
        if location.folder_mark(self.folder / SERVER_FILE) not in self.setting(FOLDERS, ()):
            raise ConflictError(
                f"{self.database.address} belongs to another folder, and two lexicons cannot share "
                "a database. For a copy, use 'phraseo backup'. If this is that folder, moved to "
                "another disk or mounted in another way, run 'phraseo attach'."
            )

    def _upgrade(self) -> None:
        from phraseo.schema.copying import safety_copy

        with self.database.writing():
            old, self._format = self._known_format(), versions.VERSIONS[-1]
            if old == self._format:
                return
            kept = safety_copy(self.database, self.folder, f"format-{old}")
            versions.migrate(self.database)
        announce(f"Brought the lexicon to format {self._format}. The old one is in {kept}.")

    def _refuse_if_superseded(self) -> None:
        moved = location.locate(self.folder) != self._place
        if moved or versions.stored_version(self.database) != self._format:
            raise ConflictError(
                f"The lexicon was {'moved to another database' if moved else 'upgraded'} while "
                "this program had it open. Nothing was changed; start the program again."
            )

    def close(self) -> None:
        self._unmap()
        self.database.close()

    def _unmap(self) -> None:
        """Let go of the files that are mapped, which Windows could not delete otherwise."""
        self._remembered.clear()
        if sys.platform == "win32":
            gc.collect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def setting(self, name: str, default: Any = None) -> Any:
        with self.database.reading() as connection:
            value = connection.scalar(select(settings.c.value).where(settings.c.name == name))
        return default if value is None else value

    def set_setting(self, name: str, value: Any) -> None:
        with self.database.writing() as connection:
            connection.execute(delete(settings).where(settings.c.name == name))
            connection.execute(insert(settings).values(name=name, value=value))

    def _language(self, language: str | None) -> str:
        return language_code(language) if language else self.language

    def _remember(self, name: Hashable, inputs: Hashable, make: Callable[[], T]) -> T:
        """Keep one value in memory under `name`, until its `inputs` change."""
        kept = self._remembered.get(name)
        if kept is None or kept[0] != inputs:
            with self._remembering:
                kept = self._remembered.get(name)
                if kept is None or kept[0] != inputs:
                    kept = self._remembered[name] = (inputs, make())
        return cast(T, kept[1])

    def _derived(self, name: str, inputs: object, make: Callable[[], Stored]) -> Stored:
        """Keep arrays on disk under `name`, until their `inputs` change.

        `inputs` is JSON data: the sources' checksums, the settings and the algorithm's version.
        """
        digest = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:16]
        path = self.folder / "derived" / f"{name}.{digest}.arrays"

        def load() -> Stored:
            try:
                return load_arrays(path)
            except PhraseoError:
                made = make()
            try:
                path.parent.mkdir(exist_ok=True)
                for stale in path.parent.glob(f"{name}.*.arrays"):
                    with suppress(OSError):  # Windows deletes no file that is mapped
                        stale.unlink()
                save_arrays(path, *made)
            except (OSError, InputError):  # a full or read-only disk costs time, not the answer
                pass
            return made

        return self._remember(("derived", name), digest, load)


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"
