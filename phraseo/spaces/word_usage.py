"""How words are used: their grammatical contexts, their valency, and the words that they meet."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, triu

from phraseo.arrays import Array, Strings, locate, quantised
from phraseo.corpus.family import Children
from phraseo.corpus.roles import Role, among, bits
from phraseo.corpus.shard import Shard
from phraseo.mapping import release
from phraseo.spaces.basis import context_shares, ppmi, product, svd_basis
from phraseo.spaces.contexts import CONTENT, tally
from phraseo.spaces.pair_contexts import hashes_of, valency, valency_shares

LEAST_USES, MOST_WORDS = 5, 40_000
BUCKETS, MOST_CONTEXTS, DIMENSIONS = 1 << 20, 30_000, 128
_UNTELLING = bits(Role.PUNCTUATION, Role.CONJUNCT, Role.CONJUNCTION, Role.AUXILIARY)


def word_usage(shards: Sequence[Shard], lemmas: Strings) -> dict[str, Array]:
    """A word is a lemma's number with a tag. Each array ends with a row for the unseen."""

    def words_of(shard: Shard) -> Array:
        words = lemmas.find_all(shard.lemmas.tolist())[shard.lemma] << 5 | shard.tags()
        return np.where(among(shard.tags(), CONTENT), words, -1)

    uses = np.zeros(len(lemmas) << 5, np.int64)
    for shard in shards:
        uses += np.bincount(words_of(shard) + 1, minlength=len(uses) + 1)[1:]
    keys = np.sort(np.argsort(-uses, kind="stable")[: min(MOST_WORDS, (uses >= LEAST_USES).sum())])
    size, sentences, frames = len(keys) + 1, 0, np.zeros(1)
    contexts, met, joined = (csr_array((size, n), dtype=np.int64) for n in (BUCKETS, size, size))
    for shard in shards:
        rows, roles = locate(keys, words_of(shard)), shard.roles().astype(np.int64)
        heads, own = (
            shard.heads(np.arange(shard.size)),
            hashes_of(shard.lemmas.tolist(), BUCKETS)[shard.lemma],
        )
        labels = 7919 * roles
        labels[heads[roles == Role.CASE]] += 31 * own[roles == Role.CASE]
        told = ~among(shard.roles(), _UNTELLING | bits(Role.DETERMINER))
        for words, seen in ((rows[heads], own + labels), (rows, 3 * own[heads] + labels + 1)):
            contexts += tally(words[told], seen[told] % BUCKETS, (size, BUCKETS))
        joined += tally(np.where(roles == Role.CONJUNCT, rows, -1), rows[heads], met.shape)
        numbers, count = shard.sentences(np.arange(shard.size)), len(shard.starts)
        for tag in np.unique(keys & 31):
            lines = tally(np.where(shard.tags() == tag, rows, -1), numbers, (size, count)).sign()
            met += lines @ lines.T
        words, sentences = np.flatnonzero(rows >= 0), sentences + count
        frames = frames + valency(Children(shard, words), rows[words], size)
        release(shard.types)
    cells, alone = triu(met, 1, "csr").tocoo(), met.diagonal()
    first, second, times = (each[cells.data > 1] for each in (cells.row, cells.col, cells.data))
    coordinated = (joined + joined.T)[first, second] if len(times) else times
    return {
        "keys": keys,
        "vectors": _vectors(contexts),
        "valency": valency_shares(frames),
        "rates": (alone / np.sqrt(sentences)).astype(np.float32),
        "met_keys": first.astype(np.int64) * size + second,
        "met": np.vstack([np.column_stack([times, coordinated]), [0, 0]]).astype(np.float32),
    }


def _vectors(contexts: csr_array) -> Array:
    totals = contexts.sum(axis=0)
    kept = np.sort(np.argsort(-totals, kind="stable")[: min(MOST_CONTEXTS, (totals > 3).sum())])
    if min(len(kept), contexts.shape[0]) <= DIMENSIONS:
        return np.zeros((contexts.shape[0], 1), np.int8)
    weights = ppmi(contexts[:, kept], context_shares(contexts[:, kept]))
    return quantised(product(weights, svd_basis(weights, DIMENSIONS)))
