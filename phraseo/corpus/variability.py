"""Pasquer's variability of an expression's matches, and the counts that dispersion needs."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import groupby

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.facets import gap_words
from phraseo.corpus.family import Children
from phraseo.corpus.matcher import Matches
from phraseo.corpus.roles import Role
from phraseo.corpus.shard import Shard
from phraseo.corpus.text_index import TextIndex
from phraseo.measures.arithmetic import mean
from phraseo.measures.variability import set_variability

Sets = Counter[frozenset[Hashable]]


def linear_variability(parts: Sequence[Matches]) -> float:
    """How much the parts of speech in the gaps vary. A noun's own determiner is not counted."""
    masks = []
    for matches in parts:
        shard, (rows, words) = matches.shard, gap_words(matches)
        own = (matches.words[rows] == shard.heads(words)[:, None]).any(axis=1)
        inserted = ~(own & (shard.roles(words) == Role.DETERMINER))
        masks.append(_masks(rows[inserted], shard.tags(words[inserted]), len(matches)))
    return set_variability(_sets(masks))


def syntactic_variability(parts: Sequence[Matches]) -> float:
    """How much each word's relations to words outside the expression vary, on average."""
    scores = []
    for node in _nodes(parts):
        masks = []
        for matches in parts:
            family = Children(matches.shard, np.maximum(matches.words[:, node], 0), matches.words)
            kept = family.roles != Role.PUNCTUATION
            masks.append(_masks(family.owners[kept], family.roles[kept], len(matches)))
        scores.append(set_variability(_sets(masks)))
    return float(mean(np.array(scores)))


def morphological_variability(parts: Sequence[Matches]) -> float:
    """How much each word's inflectional features vary, on average."""
    scores = []
    for node in _nodes(parts):
        texts = Counter(t for m in parts for t in m.shard.texts("features", m.words[:, node]))
        sets: Sets = Counter()
        for text, count in texts.items():
            sets[frozenset(text.split("|")) - {"_"}] += count
        scores.append(set_variability(sets))
    return float(mean(np.array(scores)))


def by_document(
    shards: Sequence[Shard],
    parts: Sequence[Matches],
    names: Sequence[str],
    texts: Mapping[str, TextIndex],
) -> tuple[Array, Array, Array]:
    """For each document of the named corpora or files, or of all: its matches, words and file.

    The corpora in `texts` were harvested, so their documents are the whole files of their indexes.
    """
    found = {id(matches.shard): matches for matches in parts}
    counts, sizes, files, continued = [], [], [], []
    last: tuple[str, dict[str, str]] | None = None
    for corpus in filter({shard.corpus for shard in shards}.__contains__, texts):
        words, uses = Counter[str](), Counter[str]()
        for each, size in zip(texts[corpus].documents, texts[corpus].sizes, strict=True):
            words[each["file"]] += size
        for part in (each for each in parts if each.shard.corpus == corpus):
            uses.update(part.shard.document(at)["file"] for at in part.shard.sentences(part.head))
        counts.append(np.array([uses[name] for name in words]))
        sizes.append(np.array([*words.values()], float))
        files += [(corpus, name) for name in words]
        continued += [False] * len(words)
    for shard in (each for each in shards if each.corpus not in texts):
        held = len(shard.documents)
        heads = found[id(shard)].head if id(shard) in found else np.zeros(0, int)
        counts.append(np.bincount(shard.arrays["document"][shard.sentences(heads)], minlength=held))
        sizes.append(shard.document_sizes)
        files += shard.document_files
        continued += [last == (shard.corpus, shard.documents[0]), *[False] * (held - 1)]
        last = (shard.corpus, shard.documents[-1])
    firsts = np.flatnonzero(~np.frombuffer(bytes(continued), bool))
    runs = [(name, len([*same])) for name, same in groupby(files)]
    numbers = {name: number for number, name in enumerate(dict(runs))}
    file = np.repeat([numbers[name] for name, _ in runs], [size for _, size in runs])[firsts]
    kept = np.array([not names or not set(name).isdisjoint(names) for name in numbers])[file]
    count, total = (np.add.reduceat(np.concatenate(each), firsts) for each in (counts, sizes))
    return count[kept], total[kept], file[kept]


def _nodes(parts: Sequence[Matches]) -> list[int]:
    """The columns of the words that most uses have."""
    present = sum((matches.words >= 0).sum(axis=0) for matches in parts)
    return np.flatnonzero(2 * present > sum(map(len, parts))).tolist()


def _masks(rows: Array, members: Array, size: int) -> Array:
    masks = np.zeros(size, np.int64)
    np.bitwise_or.at(masks, rows, 1 << members.astype(np.int64))
    return masks


def _sets(masks: list[Array]) -> Sets:
    distinct, counts = np.unique(np.concatenate(masks), return_counts=True)
    members = (frozenset(bit for bit in range(32) if mask >> bit & 1) for mask in distinct.tolist())
    return Counter(dict(zip(members, counts.tolist(), strict=True)))
