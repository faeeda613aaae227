"""Bringing a dialect's trees to the shape of Universal Dependencies."""

from collections.abc import Callable, Sequence

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.dialects import Dialect, Promotion, Relabelling
from phraseo.corpus.feature_bits import Feature
from phraseo.corpus.roles import NOUNS, TAG, UPOS, VERBS, among, bits

MAX_CHAIN = 6
_OF_NOUNS = ("det", "amod", "nummod", "nmod:poss")


class Trees:
    """The heads and relations of a chunk's words while they are converted."""

    def __init__(
        self,
        heads: Array,
        tags: Array,
        labels: Array,
        label_names: list[str],
        feature_bits: Array,
    ) -> None:
        self.heads, self.tags = heads, tags
        self.feature_bits = feature_bits
        self.labels, self.label_names = labels, label_names
        """The scheme's own relations. They move with the words that take another's place."""
        self.names: list[str] = []
        self.relations = labels

    def marked(self, feature: Feature) -> Array:
        return np.asarray(self.feature_bits & int(feature) != 0)

    def code(self, relation: str) -> int:
        if relation not in self.names:
            self.names.append(relation)
        return self.names.index(relation)

    def convert(self, dialect: Dialect, has_lemma: Callable[[Array, Sequence[str]], Array]) -> None:
        table = [
            self.code(dialect.relation(label, upos) or "dep")
            for label in self.label_names
            for upos in UPOS
        ]
        self.relations = np.array(table, np.uint16).take(
            self.labels * np.int32(len(UPOS)) + self.tags
        )
        for rule in dialect.promotions:
            if rule.becomes == "cc":
                self._promote(rule, has_lemma)
        if dialect.chained_conjuncts:
            self._unchain_conjuncts()
        for rule in dialect.promotions:
            if rule.becomes != "cc":
                self._promote(rule, has_lemma)
        for relabelling in dialect.relabellings:
            self._relabel(relabelling, has_lemma)
        if dialect.promotions:
            obliques = np.flatnonzero(self.relations == self.code("obl"))
            nominal = among(self.tags[self.heads[obliques]], NOUNS | bits(TAG["PRON"], TAG["NUM"]))
            self.relations[obliques[nominal]] = self.code("nmod")

    def _relabel(
        self, rule: Relabelling, has_lemma: Callable[[Array, Sequence[str]], Array]
    ) -> None:
        words = np.flatnonzero(self.relations == self.code(rule.relation))
        if rule.head_tags:
            wanted = bits(*(TAG[tag] for tag in rule.head_tags))
            words = words[among(self.tags[self.heads[words]], wanted)]
        if rule.lemmas:
            words = words[has_lemma(words, rule.lemmas)]
        if rule.having:
            words = words[self.governing(rule.having)[words]]
        if rule.beside:
            words = words[self.governing(rule.beside)[self.heads[words]]]
        self.relations[words] = self.code(rule.becomes)

    def governing(self, relations: Sequence[str]) -> Array:
        governs = np.zeros(len(self.heads), bool)
        governs[self.heads[np.isin(self.relations, [*map(self.code, relations)])]] = True
        return governs

    def _promote(self, rule: Promotion, has_lemma: Callable[[Array, Sequence[str]], Array]) -> None:
        listed = np.array([name in rule.dependents for name in self.label_names] + [False])
        for _ in range(MAX_CHAIN):
            words = np.flatnonzero(listed.take(self.labels))
            heads = self.heads[words]
            fits = heads != words
            for tags, positions in ((rule.tags, words), (rule.head_tags, heads)):
                if tags:
                    fits &= among(self.tags[positions], bits(*(TAG[tag] for tag in tags)))
            if rule.head_lemmas:
                fits &= has_lemma(heads, rule.head_lemmas)
            if rule.participle:
                fits &= self.feature_bits[words] & int(Feature.PAST_PARTICIPLE) != 0
            words, heads = words[fits], heads[fits]
            marked = np.zeros(len(self.heads), bool)
            marked[heads] = True
            lowest = ~marked[words]  # a chain is undone from the bottom
            heads, first = np.unique(heads[lowest], return_index=True)
            self._swap(words[lowest][first], heads, rule)
            if lowest.all():
                return

    def _swap(self, words: Array, heads: Array, rule: Promotion) -> None:
        successor = np.arange(len(self.heads), dtype=self.heads.dtype)
        successor[heads] = words
        self.heads = successor.take(self.heads)
        self.heads[words], self.heads[heads] = self.heads[heads], words
        self.relations[words] = self.relations[heads]
        if rule.role:
            self.relations[words[self.heads[words] != words]] = self.code(rule.role)
        self.relations[heads] = self.code(rule.becomes)
        self.labels[words], self.labels[heads] = self.labels[heads], len(self.label_names)

    def _unchain_conjuncts(self) -> None:
        """Hang each conjunction from the next conjunct, and every conjunct from the first."""
        conjuncts = np.flatnonzero(self.relations == self.code("conj"))
        conjunctions = np.flatnonzero(self.relations == self.code("cc"))
        conjunctions = conjunctions[conjunctions > self.heads[conjunctions]]
        if not len(conjuncts):
            return
        order = np.sort(self.heads[conjuncts].astype(np.int64) << 32 | conjuncts)
        wanted = self.heads[conjunctions].astype(np.int64) << 32 | conjunctions
        following = order[np.minimum(order.searchsorted(wanted), len(order) - 1)]
        found = (following >> 32 == wanted >> 32) & (following > wanted)
        self.heads[conjunctions[found]] = following[found] & 0xFFFFFFFF
        while len(conjuncts):
            heads = self.heads[conjuncts]
            chained = (self.relations[heads] == self.code("conj")) & (self.heads[heads] != heads)
            conjuncts = conjuncts[chained]
            self.heads[conjuncts] = self.heads[heads[chained]]

    def raise_light_verbs(self, plain: bool) -> None:
        """Some treebanks hang a light verb from the noun before it: Turkish *karar vermek*.

        With `plain`, the relation may be `compound` with no subtype.
        """
        names = [name for name in ("compound:lvc", "compound")[: 1 + plain] if name in self.names]
        verbs = np.flatnonzero(np.isin(self.relations, [*map(self.code, names)]))
        heads = self.heads[verbs]
        fits = among(self.tags[verbs], VERBS) & (heads < verbs)
        fits &= among(self.tags[heads], bits(TAG["NOUN"], TAG["ADJ"]))
        heads, first = np.unique(heads[fits], return_index=True)
        if len(heads):
            own = np.isin(self.heads, heads) & np.isin(self.relations, [*map(self.code, _OF_NOUNS)])
            nouns = self.heads[own]
            self._swap(verbs[fits][first], heads, Promotion((), "compound:lvc"))
            self.heads[own] = nouns
