"""What the lexicon knows apart from annotation: classes, variants, association."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phraseo.arrays import Array, hashed
from phraseo.corpus.counts import PairCounts
from phraseo.corpus.roles import Role
from phraseo.measures.association import Contingency, log_dice, smoothed_pmi
from phraseo.model import patterns
from phraseo.tagging.seen import Seen
from phraseo.tagging.words import HashedWords, lemma_set

WORDNET_CLASSES = (
    ("NOUN", ("human action", "happening")),
    ("NOUN", ("abstract entity",)),
    ("NOUN", ("cognition", "feeling", "attribute")),
    ("NOUN", ("physical entity",)),
    ("VERB", ("locomote", "displace")),
)
"""The nouns of light verb constructions, those that are not, and the verbs of literal particles."""
MOVEMENT = len(WORDNET_CLASSES) - 1
_RELATIONS = {
    Role.CASE: patterns.VERB_PREPOSITION,
    Role.PARTICLE: patterns.VERB_PARTICLE,
    Role.ADVERB: patterns.VERB_PARTICLE,
    Role.PREDICATE: patterns.VERB_ADJECTIVE,
    Role.OBJECT: patterns.VERB_OBJECT,
    Role.PASSIVE_SUBJECT: patterns.VERB_OBJECT,
}
NearWordLookup = Callable[[list[str], str], Mapping[str, Iterable[str]]]


@dataclass(frozen=True)
class Table:
    """A row of values for each of some hashes, which are sorted."""

    keys: Array
    values: Array

    @classmethod
    def of(cls, values: Mapping[int, int]) -> "Table":
        keys = sorted(values)
        return cls(np.array(keys, np.uint64), np.array([values[each] for each in keys], np.int32))

    def __getitem__(self, hashes: Array) -> Array:
        """Zeros for an unknown hash.

        Hashes are spread evenly, so their top bits say where to look, with no binary search.
        """
        shift, firsts, keys, values = self._index
        wanted = hashes.ravel()
        at = firsts.take((wanted >> shift).view(np.int64))
        behind = np.flatnonzero(keys.take(at) < wanted)
        while len(behind):
            at[behind] += 1
            behind = behind[keys[at[behind]] < wanted[behind]]
        rows: Array = (at + 1) * (keys.take(at) == wanted)
        return values.take(rows.reshape(hashes.shape), axis=0)

    @cached_property
    def _index(self) -> tuple[np.uint64, Array, Array, Array]:
        width = len(self.keys).bit_length() + 3
        shift, keys = np.uint64(64 - width), np.append(self.keys, np.uint64(2**64 - 1))
        firsts = keys.searchsorted(np.arange(1 << width, dtype=np.uint64) << shift)
        blank = np.zeros((1, *self.values.shape[1:]), self.values.dtype)
        return shift, firsts.astype(np.int32), keys, np.concatenate([blank, self.values, blank])


@dataclass(frozen=True)
class Knowledge:
    classes: Table
    """For a lemma, its share in each class: `WORDNET_CLASSES`, nouns that are also verbs, and the
    language's nouns of action and light verbs."""
    variants: Table
    """For a multiset of lemmas, how many seen expressions are one substitution away."""
    counts: Sequence[PairCounts]

    def association(self, words: HashedWords, head: Array, dependent: Array) -> Array:
        """For each pair: frequency, PMI, logDice and the head's share of the dependent, scaled."""
        table = self.contingency(words, head, dependent)
        share = table.pair / (table.dependent + 5)
        scores = (np.log1p(table.pair) / 3, smoothed_pmi(table) / 4, log_dice(table) / 8, share)
        columns = np.nan_to_num(np.column_stack(scores), posinf=0, neginf=0)
        return np.asarray(columns * (table.total > 0)[:, None], np.float32)

    def contingency(self, words: HashedWords, head: Array, dependent: Array) -> Contingency:
        """Zeros for two words that are of no counted relation."""
        shard, table = words.shard, np.zeros((4, len(head)))
        roles = shard.roles(dependent)
        roles[shard.heads(head) == dependent] = Role.OBJECT
        for role, relation in _RELATIONS.items() if self.counts else ():
            rows = np.flatnonzero((roles == role) & (head != dependent))
            (heads, of_head), (dependents, of_dependent) = (
                np.unique(shard.lemma[each[rows]], return_inverse=True)
                for each in (head, dependent)
            )
            names = [[words.lemma_names[i] for i in each.tolist()] for each in (heads, dependents)]
            cells = np.zeros((4, len(rows)))
            for counts in (each[relation] for each in self.counts):
                first = counts.heads.find_all(names[0])[of_head]
                second = counts.dependents.find_all(names[1])[of_dependent]
                cells[0] += counts.frequency(first, second)
                cells[1] += counts.head_frequency(first)
                cells[2] += counts.dependent_frequency(second)
                cells[3] += counts.total
            table[:, rows] = cells
        return Contingency(*table)


def class_table(classes: Sequence[Mapping[str, float]]) -> Table:
    hashes = [hashed(members) for members in classes]
    keys = np.unique(np.concatenate(hashes))
    values = np.zeros((len(keys), len(classes)), np.float32)
    for column, members, own in zip(values.T, classes, hashes, strict=True):
        column[keys.searchsorted(own)] = list(members.values())
    return Table(keys, values)


def variant_table(seen: Sequence[Seen], neighbours: NearWordLookup) -> Table:
    """Seen2Unseen's variants: each seen expression with a near word in one of its places."""
    variants: Counter[int] = Counter()
    for upos in ("VERB", "NOUN", "ADJ"):
        places = [(each, i) for each in seen for i, tag in enumerate(each.tags) if tag == upos]
        near = neighbours(sorted({each.lemmas[i] for each, i in places}), upos)
        hashes = {lemma: hashed(set(words) - {lemma}) for lemma, words in near.items()}
        for each, i in places:
            if each.lemmas[i] in hashes:
                rest = np.uint64(lemma_set(each.lemmas[:i] + each.lemmas[i + 1 :]))
                variants.update((hashes[each.lemmas[i]] + rest).tolist())
    return Table.of(variants)
