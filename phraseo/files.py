"""Users' files: finding, decompressing, decoding, fingerprinting and replacing them."""

import glob
import io
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from phraseo.errors import InputError
from phraseo.interface import option, typed_or_clicked

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
COMPRESSED = (".gz", ".zst", ".xz", ".bz2")
MAX_LINE_BYTES = 16 << 20
MAX_EXPANSION = 1000
"""A compressed file may grow this many times over, once it is past `FREE_EXPANSION_BYTES`."""
FREE_EXPANSION_BYTES = 256 << 20
DATABASE_FILE = "lexicon.sqlite"
SERVER_FILE = "database.json"
_OWN = re.compile(
    r"(?is)\.?(lexicon\.sqlite|database\.json)(\.pending)?(-wal|-shm|-journal)?|\.writer|\..*\.lock"
    r"|sources(/\d+(\.lock|/.*)?)?|derived(/.*)?|backups"
)
ENDINGS = {
    **{name: (f".{name}",) for name in ("csv", "tsv", "xlsx", "cupt")},
    "dmlex": (".json",),
    "tei": (".xml", ".tei"),
    "graphml": (".graphml", ".xml"),
    "turtle": (".ttl",),
    "ntriples": (".nt",),
    "jsonld": (".jsonld", ".json"),
    "rdfxml": (".rdf", ".xml", ".owl"),
    "n3": (".n3",),
    "trig": (".trig",),
}
"""The formats that are exported, with the endings of their files' names."""


def uncompressed_name(path: Path) -> Path:
    """`brown.conllu` for `corpus/brown.conllu.zst`."""
    return Path(path.stem if path.suffix.lower() in COMPRESSED else path.name)


def suffix(path: Path) -> str:
    return uncompressed_name(path).suffix.lower()


def stem(path: Path) -> str:
    return path.resolve().name if path.is_dir() else uncompressed_name(path).stem


def refuse_other_ending(path: PathLike, format: str) -> None:
    """Programs tell a file's format by its name, so it must not end like one of another format."""
    ending = Path(path).suffix.lower()
    fitting = [name for name, endings in ENDINGS.items() if ending in endings]
    if fitting and format not in fitting:
        refuse_own(Path(path).expanduser())  # the graver mistake
        raise InputError.at(
            path,
            None,
            f"this name is that of a file in {' or '.join(fitting)}, not in {format}. "
            f"End it in {ENDINGS[format][0]}, or choose the other format.",
        )


def existing(path: PathLike) -> Path:
    found = Path(path).expanduser()
    if not found.exists():
        raise InputError.at(path, None, "there is no such file or folder.")
    return found


def each_path(paths: Paths | Iterable[Paths]) -> list[PathLike]:
    """One path, or those of a list, in which there may be lists."""
    if isinstance(paths, str | os.PathLike):
        return [paths]
    return [path for each in paths for path in each_path(each)]


def gather(
    paths: Paths | Iterable[Paths], suffixes: Collection[str], advice: str = ""
) -> list[Path]:
    """The named files, and the files with one of `suffixes` below the named folders."""
    files: list[Path] = []
    for path in map(existing, each_path(paths)):
        if not path.is_dir():
            files.append(path)
            continue
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if suffix(file) in suffixes
            and file.is_file()
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        if not inside:
            cause = f"this folder has no {' or '.join(suffixes)} file. {advice}"
            raise InputError.at(path, None, cause.rstrip())
        files += inside
    if not files:
        raise InputError("Name at least one file or folder.")
    return list(dict.fromkeys(files))


def checksum(files: Iterable[Path]) -> str:
    """A fingerprint of the files' content, whatever their names and order."""
    import hashlib

    from xxhash import xxh3_128

    digests = []
    for file in files:
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, xxh3_128).hexdigest())
    return (
        digests[0] if len(digests) == 1 else xxh3_128("".join(sorted(digests)).encode()).hexdigest()
    )


class _Checked(io.RawIOBase):
    """A decompressed stream that names its file when it is damaged or grows past the limit."""

    def __init__(self, path: Path) -> None:
        from xopen import xopen

        self._path = path
        self._allowance = FREE_EXPANSION_BYTES + MAX_EXPANSION * path.stat().st_size
        self.file = path.open("rb")
        self._stream = xopen(self.file, "rb", threads=0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            size: int = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        except Exception as error:  # each decompressor raises a class of its own
            cause = f"the file is cut off or damaged ({error}). Copy or download it again."
            raise InputError.at(self._path, None, cause) from error
        self._allowance -= size
        if self._allowance < 0:
            cause = f"it expands more than {MAX_EXPANSION} times. Unpack it if that is right."
            raise InputError.at(self._path, None, cause)
        return size

    def close(self) -> None:
        if hasattr(self, "_stream"):
            self._stream.close()
            self.file.close()
        super().close()


def open_binary(path: PathLike) -> io.BufferedReader:
    """Open a plain, .gz, .zst, .xz or .bz2 file."""
    file = existing(path)
    if file.is_dir():
        raise InputError.at(path, None, "this is a folder. Name a file in it.")
    return io.BufferedReader(_Checked(file), 1 << 16)


def bytes_read(stream: io.BufferedReader) -> int:
    """How far `open_binary` has come in the file on disk."""
    assert isinstance(stream.raw, _Checked)
    return stream.raw.file.tell() if stream.raw.file.seekable() else 0


def undecodable(path: PathLike, line: int | None, error: UnicodeDecodeError) -> InputError:
    usual = "Files from Excel or Word are often in 'Western European (Windows)'"
    name = "in the chosen encoding" if error.encoding == "charmap" else error.encoding.upper()
    cause = typed_or_clicked(
        f"the text is not {name} (byte 0x{error.object[error.start]:02X}). Save it as UTF-8, or "
        f"name its encoding with {option('encoding')}. {usual}, whose name is cp1252.",
        f"some letters cannot be read. Choose another item in the menu 'Encoding'. {usual}.",
    )
    return InputError.at(path, line, cause)


def unknown_encoding(name: str | None) -> InputError:
    return InputError(f"Unknown encoding '{name}'. Try cp1252 or latin-1.")


def open_text(path: PathLike, encoding: str | None = None) -> io.TextIOWrapper:
    return as_text(open_binary(path), encoding)


def as_text(stream: io.BufferedReader, encoding: str | None = None) -> io.TextIOWrapper:
    """Decode in `encoding`, or in the Unicode form that the first bytes show."""
    try:
        return io.TextIOWrapper(stream, encoding or json.detect_encoding(stream.peek(4)[:4]))
    except LookupError:
        stream.close()
        raise unknown_encoding(encoding) from None


def read_lines(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """Stream a text file's lines, each with its newline."""
    number = 0
    with open_text(path, encoding) as text:
        try:
            while line := text.readline(MAX_LINE_BYTES):
                number += 1
                if len(line) == MAX_LINE_BYTES:
                    raise InputError.at(path, number, "the line is longer than 16 MB.")
                yield line.removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            line_number = number + 1 + error.object.count(b"\n", 0, error.start)
            raise undecodable(path, line_number, error) from None


def holds_lexicon(folder: Path) -> bool:
    return (folder / SERVER_FILE).is_file() or (folder / DATABASE_FILE).is_file()


def refuse_own(path: Path) -> None:
    """Refuse a place that a lexicon, this one or any other, keeps for its own files."""
    for place in (path.resolve(), Path(os.path.normpath(path.absolute()))):
        for folder in place.parents:
            if _OWN.fullmatch(place.relative_to(folder).as_posix()) and holds_lexicon(folder):
                cause = f"it is among the own files of the lexicon {folder}. Name another place."
                raise InputError.at(path, None, cause)


@contextmanager
def replacing(path: PathLike, own: bool = False) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all. It is a lexicon's file only if `own`."""
    target = Path(path).expanduser()
    if not own:
        refuse_own(target)
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    if not target.parent.is_dir():
        raise InputError.at(path, None, "its folder does not exist.")
    partial = target.with_name(f".{target.name}.{uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if partial.exists() or not target.exists():  # else another writer has overtaken this one
            partial.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            error.filename = str(target)
        raise
    finally:
        partial.unlink(missing_ok=True)
    with suppress(OSError):
        for abandoned in target.parent.glob(f".{glob.escape(target.name)}.????????.partial"):
            abandoned.unlink()
    sync(target.parent)


def sync(folder: Path) -> None:
    """Make the names in a folder outlast a power cut, on systems that let a program do so."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def bytes_in(folder: Path) -> int:
    """The size of the files below a folder, without any that go while they are counted."""
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                size += Path(parent, name).stat().st_size
    return size
