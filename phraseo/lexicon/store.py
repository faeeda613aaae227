"""The lexicon's folder: opening it, its settings, and its cache of derived data."""

import hashlib
import json
import re
import threading
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from sqlalchemy import URL, delete, insert, select

from phraseo.arrays import Array, load_arrays, save_arrays
from phraseo.errors import InputError, NotFoundError, PhraseoError
from phraseo.files import PathLike
from phraseo.schema.database import Database
from phraseo.schema.sources import settings
from phraseo.schema.versions import VERSIONS, migrate, stored_version

T = TypeVar("T")
DATABASE_FILE = "lexicon.sqlite"
Stored = tuple[Mapping[str, Array], Mapping[str, Any]]


def language_code(text: str) -> str:
    """Check a BCP 47 tag, and write it in lower case."""
    code = text.strip().lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", code):
        raise InputError(f"'{text}' is not a language code. Use one such as en, it or de.")
    return code


class Store:
    """An open lexicon folder. One object can serve many threads."""

    def __init__(self, folder: PathLike = ".", *, user: str | None = None) -> None:
        """Open an existing lexicon. `user` is who the history credits; by default, the login."""
        self.folder = Path(folder).expanduser().resolve()
        if not (self.folder / DATABASE_FILE).is_file():
            raise NotFoundError(
                f"There is no lexicon in {self.folder}. Make one with 'phraseo init --lang en', "
                "or name its folder with -L."
            )
        self.user = user or _login()
        self.database = Database(URL.create("sqlite", database=str(self.folder / DATABASE_FILE)))
        self._remembered: dict[Hashable, tuple[Hashable, Any]] = {}
        self._remembering = threading.RLock()
        version = stored_version(self.database)
        if version not in VERSIONS:
            raise PhraseoError(f"This lexicon has the newer format {version}. Upgrade Phraseo.")
        self.language: str = self.setting("language")

    @classmethod
    def create(cls, folder: PathLike, language: str = "en") -> Self:
        """Make an empty lexicon, and open it."""
        code, path = language_code(language), Path(folder).expanduser()
        if (path / DATABASE_FILE).exists():
            raise PhraseoError(f"There is a lexicon in {path} already.")
        path.mkdir(parents=True, exist_ok=True)
        partial = path / f".{DATABASE_FILE}.partial"
        partial.unlink(missing_ok=True)
        database = Database(URL.create("sqlite", database=str(partial)))
        with database.writing() as connection:
            migrate(database)
            connection.execute(insert(settings).values(name="language", value=code))
        database.close()
        partial.replace(path / DATABASE_FILE)
        return cls(path)

    def close(self) -> None:
        self._remembered.clear()
        self.database.close()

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
                    stale.unlink(missing_ok=True)
                save_arrays(path, *made)
            except OSError:  # a full or read-only disk costs time, not the answer
                pass
            return made

        return self._remember(("derived", name), digest, load)


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"
