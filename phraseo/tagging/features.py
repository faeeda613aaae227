"""What the classifier is told of a candidate.

That is how often its lemmas were annotated in this form (after Seen2Seen and VarIDE), how
productive its words are in this shape, the use itself, what entries, wordnets and counts say of it,
and whether a near word turns a seen expression into it (after Seen2Unseen).
"""

from dataclasses import dataclass

import numpy as np

from phraseo.arrays import Array, hashed
from phraseo.corpus.family import Children
from phraseo.corpus.links import link_between
from phraseo.corpus.roles import NOUNS, TAG, VERBS, Role, among, bits
from phraseo.tagging.candidates import Candidates
from phraseo.tagging.knowledge import MOVEMENT, Knowledge, Table
from phraseo.tagging.links import Links
from phraseo.tagging.listing import ListedEntries
from phraseo.tagging.words import HashedWords, mixed, summed

LEAST_PROMISE = 0.02
_GAP_STEPS = np.array([1, 2, 3, 4, 6, 10])
_CONTENT = NOUNS | bits(TAG["ADJ"])
_OBJECTS = (Role.OBJECT, Role.PASSIVE_SUBJECT)
_FRAME = (Role.OBJECT, Role.CLAUSE, Role.PREDICATE, Role.PARTICLE, Role.EXPLETIVE)
_HEAD_ROLES = (*_FRAME, Role.SUBJECT, Role.OBLIQUE)
_MARKERS = (Role.DETERMINER, Role.CASE, Role.POSSESSOR)
_DEPENDENT_ROLES = (*_MARKERS, Role.ADJECTIVE, Role.OBLIQUE, Role.NUMBER, Role.NOUN_CLAUSE)


@dataclass(frozen=True)
class Features:
    """A row for each candidate."""

    uses: Array
    """Hashes under which annotated uses are counted. The first is the multiset of lemmas."""
    kinds: Array
    """Hashes under which different expressions are counted, which shows what is productive."""
    marks: Array
    """Hashes that each have a weight of their own."""
    amounts: Array
    joined: Array
    """Whether its words hang together in the tree, or stand side by side."""

    def __getitem__(self, chosen: Array) -> "Features":
        return Features(*(column[chosen] for column in vars(self).values()))

    @property
    def expression(self) -> Array:
        return self.uses[:, 0]

    @property
    def counted(self) -> Array:
        return np.hstack([self.uses, self.kinds])

    @property
    def category_keys(self) -> Array:
        """From the most informative to the least: the lemmas, the head in its shape, the shape."""
        return np.column_stack([self.expression, self.kinds[:, 1], self.kinds[:, 0]])


class _TreeEvidence:
    """The candidates' heads, main dependents and trees."""

    def __init__(self, text: HashedWords, words: Array) -> None:
        shard, rows = text.shard, np.arange(len(words))
        real = words >= 0
        heads, tags = shard.heads(words), shard.tags(words)

        def inside(positions: Array, where: Array) -> Array:
            found = np.zeros(words.shape, bool)
            for column in words.T:
                found |= positions == column[:, None]
            return found & where

        attached = inside(heads, real & (heads != words))
        skipping = inside(shard.heads(heads), real & ~attached & (heads != words))
        rank = real * (1 + 4 * among(tags, VERBS) + 2 * ~(attached | skipping))
        self.head = words[rows, rank.argmax(axis=1)]
        other = real & (words != self.head[:, None])
        rank = real * 1 + other * (1 + 4 * among(tags, _CONTENT) + attached)
        self.dependent = words[rows, rank.argmax(axis=1)]
        link = link_between(shard, self.head[:, None], words)[0] * (other & ~attached)
        relation = np.where(link == Role.OBJECT, hashed(["obj"]), text.relation[words])
        way = np.select([attached | (link > 0), skipping], [1, 2])
        edges = mixed(text.tag[words], relation * (other & (way > 0)), way * other)
        self.shape = summed(words, edges)
        self.expression = text.expressions(words)
        self.rest = self.expression - text.lemma[self.head]
        self.kinds = [
            self.shape,
            *(mixed(a, self.shape) for a in (text.lemma[self.head], self.rest)),
        ]
        self.edges, self.link, self.way, self.other, self.skipping = (
            edges,
            link,
            way,
            other,
            skipping,
        )


class _View(_TreeEvidence):
    """With their order, their gaps and the words around them."""

    def __init__(self, text: HashedWords, words: Array) -> None:
        super().__init__(text, words)
        shard, real, other = text.shard, words >= 0, self.other
        skipped = text.relation[shard.heads(words)] * self.skipping
        self.path = summed(words, mixed(self.edges, skipped, self.link))
        self.loose = np.minimum((other & (self.way == 0)).sum(axis=1), 2)
        self.separated = text.particle[self.head] >= 0
        self.order = summed(words, mixed(text.tag[words], np.arange(words.shape[1])))
        self.size = real.sum(axis=1)
        first, last = words[:, 0], words.max(axis=1)
        self.gap = _GAP_STEPS.searchsorted(last - first + 1 - self.size, "right")
        before = np.maximum(self.dependent - 1, 0)
        self.before = text.lemma[before] * (before != self.head)
        self.after = np.minimum(last + 1, shard.size - 1)
        self.between = mixed(text.tag[np.minimum(first + 1, last)], text.tag[before], self.gap)
        self.forms = summed(words, text.form[words] * other)
        self.of_head = Children(shard, self.head, words)
        self.of_dependent = Children(shard, self.dependent, words)
        self.over = shard.heads(self.dependent)
        self.skips = (self.skipping & (words == self.dependent[:, None])).any(axis=1)


def promising(text: HashedWords, found: Candidates, counts: Table) -> Array:
    """A quick test, which two thirds of the candidates fail: is its shape often annotated, given
    its head and given its other words?"""
    trees = _TreeEvidence(text, found.words)
    annotated, others = counts[_salted(trees.kinds, 1)].T
    usual = (annotated[0] + 0.05) / (annotated[0] + others[0] + 1)
    lifts = (annotated[1:] + 0.5) / ((annotated + others)[1:] * usual + 0.5)
    seen = counts[trees.expression][:, 0] > 0
    return np.asarray(seen | (found.entry >= 0) | (usual * lifts.prod(axis=0) > LEAST_PROMISE))


def describe(
    text: HashedWords,
    found: Candidates,
    listing: ListedEntries,
    knowledge: Knowledge,
    links: Links | None,
) -> Features:
    view = _View(text, found.words)
    head, dependent, shape, expression = view.head, view.dependent, view.shape, view.expression
    verb, word, tag = text.lemma[head], text.lemma[dependent], text.tag[dependent]
    of_head = [view.of_head.has(role) for role in _HEAD_ROLES]
    of_dependent = [view.of_dependent.has(role) for role in _DEPENDENT_ROLES]
    frame, modifiers = mixed(*of_head[: len(_FRAME)]), mixed(*of_dependent[: len(_MARKERS)])
    determiner, case = (
        np.where(
            (at := view.of_dependent.last(view.of_dependent.being(role))) < 0, 0, text.lemma[at]
        )
        for role in (Role.DETERMINER, Role.CASE)
    )
    endings, beginnings = text.affixes(dependent, -2, -3, -4, 4), text.affixes(head, 2, 3, 4)
    compared = (view.path, view.order, view.between, view.forms, modifiers, frame, view.before)
    uses = [expression, *(mixed(expression, each) for each in compared)]
    listed = found.listed_as
    kinds = [*view.kinds, mixed(verb, tag), mixed(word, tag)]
    kinds += [verb, mixed(endings[1], shape), mixed(verb, case, modifiers, shape), view.path]
    kinds += [mixed(beginnings[1], shape), mixed(beginnings[2], shape), mixed(endings[3], tag)]
    sources = np.append(listing.lists, np.uint64(0))[found.entry]
    kinds += [mixed(shape, listed, sources)]
    marks = [shape, view.path, view.gap, view.loose, view.size, view.order, view.between]
    marks += [text.relation[dependent], text.relation[head], text.tag[head], listed, sources]
    marks += [mixed(view.gap, view.loose), expression, view.separated]
    marks += [
        mixed(tag, each)
        for each in (
            *(view.gap, view.order, view.loose, listed, verb, view.rest, determiner, case, frame),
            *(text.features[dependent], text.form[dependent], text.tag[view.after], view.before),
            *(text.lemma[view.after], text.tag[view.over] * view.skips, text.features[head]),
            *(*endings[:3], *beginnings, *of_head, *of_dependent),
        )
    ]
    nominal = among(text.shard.tags(dependent), NOUNS)
    of_verb, of_noun = knowledge.classes[verb], knowledge.classes[word] * nominal[:, None]
    of_noun[:, -2] = np.maximum(of_noun[:, -2], nominal * text.names_action(dependent))
    light = of_verb[:, -1] * np.isin(text.shard.roles(dependent), _OBJECTS) * (view.size == 2)
    amounts = [light * nominal, of_verb[:, MOVEMENT] * ~nominal, of_noun[:, :-1]]
    amounts += [of_noun[:, :-1] * light[:, None], np.log1p(knowledge.variants[expression])]
    amounts += [np.log1p(np.append(listing.senses, 0)[found.entry]) / 2, found.shaped]
    amounts += [listed > 0, listed == 3, view.gap / 3, view.loose, *of_head, *of_dependent]
    amounts += [text.shard.roles(dependent) == Role.PARTICLE, nominal]
    amounts += [knowledge.association(text, head, dependent) * (view.size == 2)[:, None]]
    amounts += [found.literal / 3, *([links.evidence(found.words)] if links else ())]
    return Features(
        _salted(uses, 0),
        _salted(kinds, 1),
        _salted(marks, 2),
        np.column_stack(amounts).astype(np.float32),
        (view.loose == 0) | (view.gap <= (0 if text.shard.parsed else 2)),
    )


def _salted(columns: list[Array], salt: int) -> Array:
    """Hashes that differ from column to column. The very first column is left as it is."""
    table = np.array(columns, np.uint64).T
    factors = hashed(f"{salt} {number}" for number in range(len(columns))) | np.uint64(1)
    first = int(salt == 0)
    table[:, first:] += np.uint64(1)
    table[:, first:] *= factors[first:]
    return table
