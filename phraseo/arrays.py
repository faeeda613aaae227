"""Named arrays in one memory-mapped file: the storage of shards, counts, spaces and models."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from phraseo.errors import PhraseoError
from phraseo.files import replacing
from phraseo.interface import command
from phraseo.mapping import mapped

Array = NDArray[Any]
MAGIC = b"PHRASEO1"
ALIGNMENT = 64


class Strings:
    """Strings without newlines, packed so that reading one does not decode the rest.

    >>> words = Strings.of(["bean", "spill"])
    >>> words[1], words.find("bean"), words.find("pea")
    ('spill', 0, -1)
    """

    def __init__(self, text: Array, starts: Array) -> None:
        self.text, self.starts = text, starts
        self._text, self._starts = text.data, starts.data
        self._found: dict[str, int] = {}

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        text = np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8)
        return cls(text, np.concatenate([[0], np.flatnonzero(text == 10) + 1]).astype(np.uint32))

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> "Strings":
        return cls(arrays[f"{name}.text"], arrays[f"{name}.starts"])

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.text": self.text, f"{name}.starts": self.starts}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._text[self._starts[index] : self._starts[index + 1] - 1], "utf-8")

    def take(self, indexes: Array) -> list[str]:
        wanted = indexes.ravel().tolist()
        asked = set(wanted)
        held = self.tolist() if len(asked) * 8 > len(self) else {at: self[at] for at in asked}
        return [*map(held.__getitem__, wanted)]

    def tolist(self) -> list[str]:
        return str(self._text, "utf-8").split("\n")[:-1]

    def find(self, string: str) -> int:
        """The index of a string among sorted ones, or -1."""
        if string not in self._found:
            index = bisect_left(self, string)
            self._found[string] = index if index < len(self) and self[index] == string else -1
        return self._found[string]

    def ending_with(self, ending: str) -> list[int]:
        found = re.finditer(re.escape(f"{ending}\n".encode()), self._text)
        return [bisect_left(self._starts, each.end()) - 1 for each in found]

    def find_all(self, strings: Sequence[str]) -> Array:
        if (len(strings) + len(self._found)) * 32 < len(self) or not strings:
            return np.array([self.find(string) for string in strings], np.int64)
        indexes = self._indexes  # decoding all once costs less than so many searches
        return np.array([indexes.get(string, -1) for string in strings], np.int64)

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return dict(zip(self.tolist(), range(len(self)), strict=True))


def save_arrays(path: Path, arrays: Mapping[str, Array], about: Mapping[str, Any]) -> None:
    """Write arrays and a JSON description of them, whole or not at all."""
    layout, size = {}, 0
    for name, array in arrays.items():
        layout[name] = (array.dtype.str, array.shape, size)
        size += _padded(array.nbytes)
    header = json.dumps({"about": about, "arrays": layout, "size": size}).encode()
    header = header.ljust(_padded(len(header) + 16) - 16)
    with replacing(path, own=True) as stream:
        stream.write(MAGIC + len(header).to_bytes(8, "little") + header)
        for array in arrays.values():
            stream.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            stream.write(bytes(_padded(array.nbytes) - array.nbytes))


def load_arrays(path: Path) -> tuple[dict[str, Array], dict[str, Any]]:
    """Map the arrays of a file, read-only; pages are read as they are touched."""
    try:
        memory = mapped(path)
        start = 16 + int.from_bytes(memory[8:16].tobytes(), "little")
        header = json.loads(memory[16:start].tobytes())
        if memory[:8].tobytes() != MAGIC or len(memory) != start + header["size"]:
            raise ValueError("wrong size")
    except FileNotFoundError as error:
        raise PhraseoError(
            f"{path} is missing. If its source was removed or replaced just now, try again; "
            f"otherwise run {command('check')}."
        ) from error
    except (ValueError, KeyError) as error:
        raise PhraseoError(f"{path} is damaged. Run {command('check')}.") from error
    arrays = {
        name: np.ndarray(shape, dtype, memory, start + offset)
        for name, (dtype, shape, offset) in header["arrays"].items()
    }
    return arrays, header["about"]


def spread(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every index of every range, with the number of the range that it is from.

    >>> spread(np.array([3, 7]), np.array([5, 8]))
    (array([0, 0, 1]), array([3, 4, 7]))
    """
    starts = starts.astype(np.int64, copy=False)
    sizes = stops - starts
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (starts - sizes.cumsum() + sizes)[owners]


def distinct(values: Array) -> Array:
    """Sorted, with no repeats. `np.unique` would load `numpy.ma`, a tenth of a command's time."""
    ordered = np.sort(values, axis=None)
    return ordered.compress(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)])


def is_in(values: Array, allowed: Array) -> Array:
    """As `np.isin`, which has the same cost at start-up and is slower on few values."""
    return np.asarray(locate(np.sort(allowed, axis=None), values) >= 0)


def locate(ordered: Array, wanted: Array) -> Array:
    """The index of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(wanted.shape, -1)
    at = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)


def _padded(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


def unit(vectors: Array) -> Array:
    """Each scaled to length 1. Zeros stay zeros."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def quantised(vectors: Array) -> Array:
    """Directions, in a byte for each number."""
    return np.asarray(np.rint(127 * unit(vectors)), np.int8)


def hashed(strings: Iterable[str]) -> Array:
    return np.fromiter((xxh3_64_intdigest(string.encode()) for string in strings), np.uint64)


def scrambled(values: Array) -> Array:
    """The mixer of SplitMix64. Stored labels rely on it, so it must never change."""
    mixed = values.astype(np.uint64)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(31)
    return mixed
