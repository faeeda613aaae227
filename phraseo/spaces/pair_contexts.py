"""What surrounds the pairs of one relation: the topics of their lines, and their neighbours."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from phraseo.arrays import Array, locate, quantised, spread
from phraseo.corpus.counts import Counts
from phraseo.corpus.family import Children
from phraseo.corpus.joining import sentence_bounds
from phraseo.corpus.observation import Uses
from phraseo.corpus.pairs import find_pairs, reflexives
from phraseo.corpus.roles import TAG, Role, among, bits
from phraseo.corpus.shard import Shard
from phraseo.mapping import release
from phraseo.spaces.contexts import CONTENT, tally
from phraseo.spaces.space import Space

WINDOW = 10
BUCKETS = 1 << 16
"""Words are counted by their hashes, so that shards need no common vocabulary."""
TOPIC_SIZE, NEIGHBOUR_SIZE = 96, 160


def pair_contexts(
    shards: Sequence[Shard], relation: str, counts: Counts, keys: Array, space: Space | None
) -> dict[str, Array]:
    """A row for each of the sorted `keys`, and a last one of zeros. Vectors have the length 127."""
    shape = (len(keys) + 1, BUCKETS)
    topics, neighbours = csr_array(shape, dtype=np.int64), csr_array(shape, dtype=np.int64)
    frames = np.zeros((shape[0], 8))
    for shard in shards:
        pairs = find_pairs(shard, relation)
        (head, heads), (dependent, dependents) = pairs.heads(), pairs.dependents()
        own = counts.heads.find_all(heads)[head] << 32
        rows = locate(keys, own | counts.dependents.find_all(dependents)[dependent])
        hashes = hashes_of(shard.lemmas.tolist())
        owners, words = _window(pairs.uses)
        topics += tally(rows[owners], hashes[shard.lemma[words]], shape)
        owners, features = _neighbours(pairs.uses, hashes)
        neighbours += tally(rows[owners], features % BUCKETS, shape)
        frames += valency(pairs.uses.of_head, rows, shape[0])
        release(shard.types)
    random = np.random.default_rng(0).standard_normal((BUCKETS, NEIGHBOUR_SIZE), np.float32)
    meanings = _meanings(space) if space else random[:, :TOPIC_SIZE]
    return {
        "topics": _projected(topics, meanings),
        "neighbours": _projected(neighbours, random),
        "valency": valency_shares(frames),
    }


def hashes_of(words: Sequence[str], buckets: int = BUCKETS) -> Array:
    return np.array([crc32(word.encode()) % buckets for word in words], np.int64)


def valency(family: Children, rows: Array, size: int) -> Array:
    """For each row, how many of its uses have an object, an indirect object, a reflexive, a
    pronoun or name as subject, another subject, a clause and a phrase; then how many it has."""
    reflexive, subject = reflexives(family), family.being(Role.SUBJECT)
    person = among(family.tags, bits(TAG["PRON"], TAG["PROPN"]))
    parts = [family.being(role) & ~reflexive for role in (Role.OBJECT, Role.INDIRECT)]
    parts += [reflexive, subject & person, subject & ~person]
    parts += [family.being(Role.CLAUSE, Role.PREDICATE), family.being(Role.OBLIQUE)]
    columns = (*map(family.any, parts), np.ones(len(rows)))
    return np.column_stack([np.bincount(rows + 1, each, size + 1)[1:] for each in columns])


def valency_shares(counts: Array) -> Array:
    """The roots of the shares. Those of a rare row stay near the usual ones."""
    counts = counts + 2 * counts.sum(axis=0) / max(counts[:, -1].sum(), 1)
    return np.asarray(np.sqrt(counts[:, :-1] / np.maximum(counts[:, -1:], 1)), np.float16)


def _window(uses: Uses) -> tuple[Array, Array]:
    """The content words around each use, apart from its own."""
    starts, stops = sentence_bounds(uses.shard, uses.head)
    owners, words = spread(
        np.maximum(starts, uses.head - WINDOW), np.minimum(stops, uses.head + WINDOW + 2)
    )
    kept = among(uses.shard.tags(words), CONTENT)
    for column in uses.words.T:
        kept &= column.take(owners) != words
    return owners[kept], words[kept]


def _neighbours(uses: Uses, hashes: Array) -> tuple[Array, Array]:
    """The words next to each use, and the dependents of its two words with their prepositions."""
    shard, every = uses.shard, np.arange(len(uses.head))
    last = np.minimum(uses.words.max(axis=1, initial=0) + 1, shard.size - 1)
    found = [(every, hashes[shard.lemma[at]] + n) for n, at in enumerate((uses.head - 1, last))]
    found.append((every, 2 + shard.roles(uses.head).astype(np.int64)))
    for number, words in enumerate((uses.head, uses.dependent)):
        family = Children(shard, words, uses.words)
        kept = ~family.being(Role.PUNCTUATION, Role.CONJUNCTION, Role.CONJUNCT)
        owners, children = family.owners[kept], family.children[kept]
        roles = family.roles[kept].astype(np.int64) + 32 * (number + 1)
        below = Children(shard, children)
        case = below.first(below.being(Role.CASE, Role.MARK))
        found += [(owners, roles), (owners, hashes[shard.lemma[children]] + 101 * roles)]
        found.append((owners[case >= 0], hashes[shard.lemma[case[case >= 0]]] + 3))
    owners, features = map(np.concatenate, zip(*found, strict=True))
    return owners, features


def _meanings(space: Space) -> Array:
    """For each hash, the directions of its words along the main axes of the space."""
    sample = space.directions[:: len(space.words) // BUCKETS + 1]
    axes = np.linalg.eigh(np.cov(sample.T, bias=True))[1][:, -TOPIC_SIZE:].astype(np.float32)
    rows = np.argsort(-space.arrays["lengths"], kind="stable")[:BUCKETS]
    meanings = np.zeros((BUCKETS, axes.shape[1]), np.float32)
    centred = space.directions[rows] - sample.mean(axis=0)
    np.add.at(meanings, hashes_of(space.words.lemmas(rows)), centred @ axes)
    return meanings


def _projected(counts: csr_array, directions: Array) -> Array:
    """Each row's positive PMI, weighted by the root of the count, as a short vector."""
    cells = counts.tocoo()
    expected = counts.sum(axis=1)[cells.row] * counts.sum(axis=0)[cells.col] / (counts.sum() or 1)
    weights = np.log(cells.data / expected).clip(0, 2) * np.sqrt(cells.data - 0.75)
    weighted = csr_array((weights.astype(np.float32), (cells.row, cells.col)), counts.shape)
    return quantised(weighted @ directions)
