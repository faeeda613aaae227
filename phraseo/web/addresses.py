"""The URLs of views, and the responses that lead to them or carry a file."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import FileResponse, RedirectResponse
from starlette.background import BackgroundTask

from phraseo.model.entry import Entry


def url(path: str, /, **parameters: Any) -> str:
    """Empty parameters are left out, and a list repeats its name."""
    given = {name: 1 if value is True else value for name, value in parameters.items() if value}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def about(path: str, entry: Entry, **parameters: Any) -> str:
    """A view of an entry, or of an expression that is not one."""
    named = {"q": entry.id} if entry.id else {"q": entry.form, "lang": entry.language, "exact": "1"}
    return url(path, **named, **parameters)


def entry_url(entry_id: str, view: str = "", **parameters: Any) -> str:
    return url(f"/entry/{quote(entry_id, safe='')}{view}", **parameters)


def article_url(entry: Entry) -> str:
    return entry_url(entry.id) if entry.id else about("/expression", entry)


def varied(request: Request, path: str | None = None, **changes: Any) -> str:
    """The present view with some parameters changed, from its first page."""
    present = {name: request.query_params.getlist(name) for name in request.query_params}
    return url(path or request.url.path, **(present | {"page": None} | changes))


def see(address: str) -> RedirectResponse:
    """Go on to a page of this site, whatever address a form has named."""
    return RedirectResponse(local(address), 303)


def local(address: str) -> str:
    own = address.startswith("/") and address[1:2] not in ("/", "\\") and address.isprintable()
    return address if own else "/"


def download(name: str, write: Callable[[Path], object]) -> FileResponse:
    folder = TemporaryDirectory()
    path = Path(folder.name, name)
    try:
        write(path)
    except BaseException:
        folder.cleanup()
        raise
    return FileResponse(path, filename=name, background=BackgroundTask(folder.cleanup))
