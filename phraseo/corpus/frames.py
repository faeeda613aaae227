"""Counts for an entry longer than a pair: what else fills the place of each of its words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from phraseo.corpus.matcher import match_all
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Batch, Template

Frame = tuple[Template, int]
"""A template, and its node that takes any word."""


def count_fillers(shards: Sequence[Shard], frames: Sequence[Frame]) -> dict[Frame, Counter[str]]:
    """How often each lemma stands at the open node of each frame."""
    distinct = list(dict.fromkeys(frames))
    batch, nodes = (
        Batch([template for template, _ in distinct]),
        np.array([node for _, node in distinct]),
    )
    found: list[Counter[str]] = [Counter() for _ in distinct]
    for matches in match_all(shards, batch):
        shard = matches.shard
        words = matches.words[np.arange(len(matches)), nodes[matches.template]]
        keys, counts = np.unique(matches.template << 32 | shard.lemma[words], return_counts=True)
        lemmas = shard.lemmas.take(keys & 0xFFFFFFFF)
        for frame, lemma, count in zip((keys >> 32).tolist(), lemmas, counts.tolist(), strict=True):
            found[frame][lemma] += count
    return dict(zip(distinct, found, strict=True))
