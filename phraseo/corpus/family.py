"""The dependents of many words at once, and questions about them."""

from functools import cached_property

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.roles import among, bits
from phraseo.corpus.shard import Shard


class Children:
    """Some words (`heads`) with their dependents. Each answer has one value for each head.

    `own` has a row of positions for each head, which do not count as its dependents.
    """

    def __init__(self, shard: Shard, heads: Array, own: Array | None = None) -> None:
        self.shard, self.heads = shard, heads
        self.owners, self.children = shard.children(heads)
        if own is not None:
            foreign = own[:, 0].take(self.owners) != self.children
            for column in own.T[1:]:
                foreign &= column.take(self.owners) != self.children
            self.owners, self.children = self.owners[foreign], self.children[foreign]
        self.roles = shard.roles(self.children)

    @cached_property
    def feature_bits(self) -> Array:
        return self.shard.feature_bits(self.children)

    @cached_property
    def tags(self) -> Array:
        return self.shard.tags(self.children)

    def being(self, *roles: int) -> Array:
        """Which dependents have one of these roles."""
        return among(self.roles, bits(*roles))

    def marked(self, feature: int) -> Array:
        """Which dependents have this feature."""
        return np.asarray(self.feature_bits & int(feature) != 0)

    def any(self, chosen: Array) -> Array:
        found = np.zeros(len(self.heads), bool)
        found[self.owners.compress(chosen)] = True
        return found

    def has(self, *roles: int) -> Array:
        return self.any(self.being(*roles))

    def first(self, chosen: Array) -> Array:
        """The position of the first chosen dependent, or -1."""
        return self._one(np.flatnonzero(chosen)[::-1])

    def last(self, chosen: Array) -> Array:
        return self._one(np.flatnonzero(chosen))

    def _one(self, indexes: Array) -> Array:
        found = np.full(len(self.heads), -1)
        found[self.owners[indexes]] = self.children[indexes]
        return found
