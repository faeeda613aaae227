"""Recognising a file by its stored sentences, whatever its name, compression and line ends."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from xxhash import xxh3_128

from phraseo.arrays import Array, distinct, hashed, scrambled
from phraseo.corpus.shard import Shard

T = TypeVar("T")
_NAME_IN_ID = re.compile(rb"(?m)^.*:(?=\d+\.\d+$)")
"""A sentence of plain text has its file's name in its id."""
_COLUMNS = ("forms", "spellings", "xpos", "features")
PASSAGE_WORDS, FEWEST = 20, 4
"""A passage is two sentences in a row with so many words. Texts do not share a few by chance."""
NOTABLE, REPEATED = 0.1, 0.9
"""Shared passages matter if they make up this share of a corpus. A crawl may well have some text
twice, so within one import only those of files count that are repeated to the second share."""
COMPARED = 2_000_000
"""Of more sentences than this, a sample is compared. It is chosen by their hashes."""


@dataclass(eq=False)
class StoredFile:
    runs: list[tuple[Shard, int, int]]
    """Its sentences: in each shard, the first and the one after the last."""

    @property
    def outline(self) -> tuple[int, int]:
        """The hash of its first sentence, and how many it has."""
        shard, first, _ = self.runs[0]
        return int(shard.arrays["digest"][first]), sum(b - a for _, a, b in self.runs)

    @property
    def name(self) -> str:
        shard, first, _ = self.runs[0]
        return str(shard.documents[shard.arrays["document"][first]]["file"])

    def passages(self, step: int) -> Array:
        """The distinct hashes of about one passage in `step`."""
        found = []
        for shard, first, stop in self.runs:
            digests, starts = shard.arrays["digest"][first:stop], shard.starts[first : stop + 1]
            both = (scrambled(digests[:-1]) ^ digests[1:])[
                starts[2:] - starts[:-2] >= PASSAGE_WORDS
            ]
            found.append(both[both % step == 0])
        return distinct(np.concatenate(found))

    @cached_property
    def sentences(self) -> bytes:
        """A hash of their words, their ids and their documents' metadata."""
        words, ids = xxh3_128(), xxh3_128()
        documents: dict[str, None] = {}
        for shard, first, stop in self.runs:
            words.update(shard.arrays["digest"][first:stop].tobytes())
            given = shard.strings("sentence_ids")
            text = given.text[given.starts[first] : given.starts[stop]].tobytes()
            ids.update(_NAME_IN_ID.sub(b"", text))
            for number in np.unique(shard.arrays["document"][first:stop]).tolist():
                documents[repr(sorted((shard.documents[number] | {"file": ""}).items()))] = None
        return xxh3_128(words.digest() + ids.digest() + repr(documents).encode()).digest()

    @cached_property
    def analysis(self) -> bytes:
        """A hash of the words' spellings, lemmas, tags, features and trees."""
        whole = xxh3_128()
        for shard, first, stop in self.runs:
            words = np.arange(shard.starts[first], shard.starts[stop])
            _, examples, kinds = np.unique(shard.types[words], True, True)
            typical = words[examples]
            texts = zip(*(shard.texts(column, typical) for column in _COLUMNS), strict=True)
            columns = (
                hashed(map("\t".join, texts))[kinds],
                hashed(shard.relations)[shard.relation[words]],
                shard.tags(words),
                shard.arrays["head_offset"][words],
            )
            whole.update(np.stack([each.astype(np.uint64) for each in columns], 1).tobytes())
        return whole.digest()


class KnownFiles(Generic[T]):
    """Stored files, each with whatever says where it is."""

    def __init__(self) -> None:
        self._files: dict[tuple[int, int], list[tuple[StoredFile, T]]] = defaultdict(list)

    def add(self, file: StoredFile, place: T) -> None:
        self._files[file.outline].append((file, place))

    def like(self, file: StoredFile) -> list[tuple[StoredFile, T]]:
        """Those that have the same sentences."""
        near = self._files.get(file.outline, ())
        return [each for each in near if each[0].sentences == file.sentences]

    def may_hold(self, shard: Shard) -> bool:
        """Whether a known file begins as this shard does."""
        return not shard.size or any(shard.arrays["digest"][0] == o[0] for o in self._files)


def overlap(corpora: Sequence[Sequence[StoredFile]]) -> list[tuple[int, StoredFile]]:
    """Two files that share text, each with the number of its corpus, if the shared text matters.

    The first corpus is new. What the others share among themselves does not count.
    """
    files = [(number, file) for number, own in enumerate(corpora) for file in own]
    if len(files) < 2:
        return []
    step = sum(file.outline[1] for _, file in files) // COMPARED + 1
    samples = [file.passages(step) for _, file in files]
    sizes, corpus = np.array([*map(len, samples)]), np.array([number for number, _ in files])
    owner = np.repeat(np.arange(len(files)), sizes)
    passage, is_new = np.unique(np.concatenate(samples), return_inverse=True)[1], corpus[owner] == 0
    new, old = (np.bincount(passage, side)[passage] for side in (is_new, ~is_new))
    within = np.bincount(owner, is_new & (new > 1), len(files))
    shared = np.bincount(owner, (new > 0) & (old > 0), len(files))
    shared = np.maximum(shared, within * (within >= REPEATED * sizes))
    least = np.maximum(FEWEST, NOTABLE * np.bincount(corpus, sizes))
    if not (shared := shared * (np.bincount(corpus, shared) >= least)[corpus]).any():
        return []
    one = int(shared.argmax())
    others = (
        np.isin(passage, passage[owner == one]) & (owner != one) & (is_new | (corpus[one] == 0))
    )
    return [files[one], files[np.bincount(owner[others]).argmax()]]


def stored_files(shards: Sequence[Shard], lengths: Iterable[int] = ()) -> Iterator[StoredFile]:
    """The files of a corpus. `lengths` gives their numbers of sentences, where those are known."""
    firsts = np.cumsum([0, *(len(shard.starts) - 1 for shard in shards)]).tolist()
    start = 0
    for stop in np.cumsum([*lengths], dtype=int).tolist() or _file_ends(shards):
        runs = [
            (shard, max(start - first, 0), min(stop, following) - first)
            for shard, first, following in zip(shards, firsts, firsts[1:], strict=False)
            if max(start, first) < min(stop, following)
        ]
        yield StoredFile(runs)
        start = stop


def _file_ends(shards: Sequence[Shard]) -> list[int]:
    """A file ends where the name changes or the line numbers begin again."""
    ends: list[int] = []
    passed, last_name, last_line = 0, 0, 0
    for shard in (each for each in shards if each.size):
        names = hashed(each["file"] for each in shard.documents)[shard.arrays["document"]]
        lines = shard.arrays["line"]
        if passed and (names[0] != last_name or lines[0] <= last_line):
            ends.append(passed)
        inside = (names[1:] != names[:-1]) | (lines[1:] <= lines[:-1])
        ends += (np.flatnonzero(inside) + passed + 1).tolist()
        passed, last_name, last_line = passed + len(lines), names[-1], lines[-1]
    return [*ends, passed]
