"""Pair counts packed small enough to ship: their rows as columns, under xz."""

import io
import lzma
from pathlib import Path

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.counts import Counts, PairCounts
from phraseo.model.patterns import RELATIONS


def pack_counts(counts: PairCounts) -> bytes:
    """Every pair is kept, so the marginals are the corpus's own."""
    arrays: dict[str, Array] = {"words": np.array(counts.words)}
    for relation in RELATIONS:
        part = counts[relation]
        steps = np.array(part.rows(), "<i4")
        steps[:2] = np.diff(steps[:2], prepend=0)  # sorted indexes compress best as differences
        arrays[f"{relation}/rows"] = steps
        arrays[f"{relation}/heads"] = part.heads.text
        arrays[f"{relation}/dependents"] = part.dependents.text
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return lzma.compress(packed.getvalue())


def unpack_counts(path: Path) -> PairCounts:
    arrays = np.load(io.BytesIO(lzma.decompress(path.read_bytes())))

    def names(name: str) -> list[str]:
        return str(arrays[name].data, "utf-8").split("\n")[:-1]

    def counts(relation: str) -> Counts:
        heads, dependents, patterns, numbers = arrays[f"{relation}/rows"].astype(np.int64)
        return Counts.of(
            (heads.cumsum(), names(f"{relation}/heads")),
            (dependents.cumsum(), names(f"{relation}/dependents")),
            patterns,
            numbers,
        )

    return PairCounts.of({each: counts(each) for each in RELATIONS}, int(arrays["words"]))
