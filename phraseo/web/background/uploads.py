"""Receiving files. They go to disk as they arrive, and nothing else is ever imported."""

import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from fastapi import Request
from python_multipart.exceptions import MultipartParseError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MultiDict

from phraseo.errors import InputError
from phraseo.web.background.imports import FirstRows, ImportOrder
from phraseo.web.background.tasks import Task

MAX_FILES = 1000
MAX_NAME = 200
"""Bytes in a file's name."""
_HEADER_BYTES = 4096


@dataclass(eq=False)
class Upload:
    """Files that wait to be imported, with what was last chosen for them."""

    folder: Path
    who: str
    order: ImportOrder
    task: Task = field(init=False)
    """The last look at the files, or their import."""
    chosen: MultiDict = field(default_factory=MultiDict)
    first_rows: list[FirstRows] = field(default_factory=list)
    importing: bool = False
    earlier: str = ""
    """The source whose settings it has taken over."""

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def title(self) -> str:
        first, *more = self.order.paths
        return f"{first.name} and {len(more):,} more" if more else first.name


class _FormReader:
    """Writes each file of a form into a folder, and keeps the short field `kind`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.kind, self.complete = folder, b"", False
        self.paths: list[Path] = []
        self._name, self._disposition, self._field = b"", b"", b""
        self._file: IO[bytes] | None = None

    def on_header_field(self, data: bytes, start: int, end: int) -> None:
        self._name = (self._name + data[start:end])[:_HEADER_BYTES]

    def on_header_value(self, data: bytes, start: int, end: int) -> None:
        if self._name.lower() == b"content-disposition":
            self._disposition = (self._disposition + data[start:end])[:_HEADER_BYTES]

    def on_header_end(self) -> None:
        self._name = b""

    def on_headers_finished(self) -> None:
        said, self._disposition = parse_options_header(self._disposition)[1], b""
        self._field = said.get(b"name", b"")
        if said.get(b"filename"):
            path = self.folder / _safe_name(said[b"filename"].decode(errors="replace"))
            if path.exists():
                raise InputError(f"Two of the files are named {path.name}. Rename one.")
            if len(self.paths) == MAX_FILES:
                raise InputError(f"An upload may have {MAX_FILES:,} files. Send them in parts.")
            self.paths.append(path)
            self._file = path.open("wb")

    def on_part_data(self, data: bytes, start: int, end: int) -> None:
        if self._file:
            self._file.write(memoryview(data)[start:end])
        elif self._field == b"kind":
            self.kind = (self.kind + data[start:end])[:MAX_NAME]

    def on_part_end(self) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def on_end(self) -> None:
        self.complete = True


async def receive(request: Request, folder: Path) -> tuple[tuple[Path, ...], str]:
    """The files of a posted form, and its field `kind`. If it fails, the folder is deleted."""
    parts = _FormReader(folder)
    try:
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > (free := shutil.disk_usage(folder).free):
            raise InputError(f"The server's disk has room for only {free // 10**6:,} MB.")
        boundary = parse_options_header(request.headers.get("content-type"))[1].get(b"boundary")
        if boundary:
            callbacks = {name: getattr(parts, name) for name in dir(parts) if name[:3] == "on_"}
            parser = MultipartParser(boundary, callbacks)  # type: ignore[arg-type]
            async for chunk in request.stream():
                await run_in_threadpool(parser.write, chunk)
        if not (parts.paths and parts.complete):
            raise InputError("No whole file arrived. Choose one or more files, and send them.")
    except BaseException as error:
        parts.on_part_end()
        shutil.rmtree(folder)
        if isinstance(error, MultipartParseError):
            raise InputError("The upload was damaged on its way. Send it again.") from None
        raise
    return tuple(parts.paths), parts.kind.decode(errors="replace")


def _safe_name(name: str) -> str:
    """The last part of a name, without what some system would refuse or read as a place."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1]).strip(". ")
    return name.encode()[-MAX_NAME:].decode(errors="ignore") or "upload"
