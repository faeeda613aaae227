"""The syntactic shapes of annotated expressions, and every group of words that has one of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from phraseo.arrays import Array, hashed, locate, spread
from phraseo.corpus.roles import TAG, Role
from phraseo.tagging.words import HashedWords, mixed

TreeShape = tuple[tuple[int, int], ...]
"""For each node, its parent and the hash of its edge; the first has -1 and the hash of its tag."""
MAX_NODES = 4
MAX_REACH = 30
MAX_SIBLINGS = 4
"""So many dependents of one kind are tried for each word."""
MAX_SHAPES = 60


def _edges(words: HashedWords) -> Iterator[tuple[Array, Array, Array]]:
    """Heads, dependents and hashes: of dependencies, links, steps over a word, and neighbours."""
    shard = words.shard

    def edges(heads: Array, dependents: Array, labels: Array) -> tuple[Array, Array, Array]:
        near = (heads != dependents) & (np.abs(heads - dependents) <= MAX_REACH)
        heads, dependents = heads[near], dependents[near]
        return heads, dependents, mixed(labels[near], words.tag[heads], words.tag[dependents])

    own = np.flatnonzero(shard.tags() != TAG["PUNCT"])
    heads = shard.heads(own)
    yield edges(heads, own, words.relation[own])
    links, roles = shard.arrays["link.key"], shard.arrays["link.role"]
    yield edges(links >> 32, links & 0xFFFFFFFF, np.where(roles == Role.OBJECT, hashed(["obj"]), 0))
    low = shard.heads(heads) != heads
    step = mixed(words.relation[heads[low]], words.relation[own[low]])
    yield edges(shard.heads(heads[low]), own[low], step)
    if not shard.parsed:
        later = np.setdiff1d(own, shard.starts)
        yield edges(later - 1, later, np.ones(len(later), np.uint64))


def shapes_of(words: HashedWords, expressions: Iterable[Sequence[int]]) -> list[TreeShape | None]:
    """None for an expression that is too long, or whose words are not joined by edges."""
    listed = list(expressions)
    inside = [word for each in listed for word in each]
    above: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for heads, dependents, kinds in _edges(words):
        kept = np.isin(dependents, inside) & np.isin(heads, inside)
        for head, dependent, kind in zip(
            *(column[kept].tolist() for column in (heads, dependents, kinds)), strict=True
        ):
            above[dependent].append((head, kind))

    def shape(own: Sequence[int]) -> TreeShape | None:
        for root in own:
            edges = {
                word: next((edge for edge in above[word] if edge[0] in own), (-1, 0))
                for word in own
                if word != root
            }
            order, nodes = [root], [(-1, int(words.tag[root]))]
            for parent, head in enumerate(order):
                for kind, word in sorted((k, word) for word, (h, k) in edges.items() if h == head):
                    order.append(word)
                    nodes.append((parent, kind))
            if len(order) == len(own):
                return tuple(nodes)
        return None

    return [shape(own) if len(own) <= MAX_NODES else None for own in listed]


def productive(attested: Iterable[tuple[TreeShape | None, int]]) -> list[TreeShape]:
    """The shapes that two or more different expressions have."""
    expressions = defaultdict(set)
    for shape, expression in attested:
        if shape:
            expressions[shape].add(expression)
    ranked = sorted(expressions, key=lambda shape: (-len(expressions[shape]), shape))
    return [shape for shape in ranked[:MAX_SHAPES] if len(expressions[shape]) > 1]


def find_shapes(words: HashedWords, shapes: Sequence[TreeShape]) -> Iterator[Array]:
    """For each shape, a row of positions for each group of words that has it."""
    kinds = np.unique(np.array([kind for each in shapes for _, kind in each[1:]], np.uint64))
    keys, targets = [], []
    for heads, dependents, hashes in _edges(words):
        kind = locate(kinds, hashes)
        keys.append((kind << 32 | heads)[kind >= 0])
        targets.append(dependents[kind >= 0])
    order = np.argsort(np.concatenate(keys), kind="stable")
    key, target = np.concatenate(keys)[order], np.concatenate(targets)[order]
    roots = {tag: np.flatnonzero(words.tag == tag) for tag in {each[0][1] for each in shapes}}
    for (_, tag), *nodes in shapes:
        bound = roots[tag][:, None]
        for parent, edge in nodes:
            wanted = int(kinds.searchsorted(np.uint64(edge))) << 32 | bound[:, parent]
            first, last = key.searchsorted(wanted), key.searchsorted(wanted, "right")
            rows, slots = spread(first, np.minimum(last, first + MAX_SIBLINGS))
            bound = np.column_stack([bound[rows], target[slots]])
            bound = bound[(bound[:, :-1] != bound[:, -1:]).all(axis=1)]
        yield bound
