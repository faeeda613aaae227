"""Finding entries in a shard, at every level from their tree to their words in a window."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from phraseo.arrays import Array, spread
from phraseo.corpus.family import Family
from phraseo.corpus.joining import ANY_WORD, Candidates, sentence_bounds
from phraseo.corpus.links import link_between
from phraseo.corpus.observation import Uses, possessors
from phraseo.corpus.pairs import find_pairs, particles_of, reflexives
from phraseo.corpus.roles import NOUNS, TAG, VERBS, Role, among, bits
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Batch, Need
from phraseo.model.language import language

REACH = 100
"""No word of a match is further than this from its rarest word."""
BEAM = 48
"""The tightest bindings kept for each occurrence of the rarest word."""
WINDOW = 8
"""The words that may stand between an entry's words at the loosest level, besides its slots'."""


class Level(IntEnum):
    CANONICAL = 0
    TREE = 1
    UNLABELLED = 2
    CONNECTED = 3
    WINDOW = 4


@dataclass(frozen=True)
class Matches:
    """Matches in one shard, a row each, in the order of their templates and of the text."""

    shard: Shard
    template: Array
    words: Array
    """The position of each node; -1 where there is none."""
    level: Array
    """From `Level.TREE` down, since constraints are not the matcher's business."""
    sound: Array
    """Whether it counts by default: it has the tree, or the words of a long entry in order."""
    head: Array
    dependent: Array
    noun: Array
    via: Array

    def __len__(self) -> int:
        return len(self.template)

    def __getitem__(self, chosen: Array) -> "Matches":
        columns = (self.template, self.words, self.level, self.sound)
        columns += (self.head, self.dependent, self.noun, self.via)  # type: ignore[assignment]
        return Matches(self.shard, *(column[chosen] for column in columns))

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.shard, self.words, self.head, self.dependent, self.via, self.noun)

    def uses_of(self, node: int) -> Uses:
        """The same uses, with another node as the noun."""
        noun = np.where(self.words[:, node] < 0, self.noun, self.words[:, node])
        return Uses(self.shard, self.words, self.head, self.dependent, self.via, noun)

    @cached_property
    def first(self) -> Array:
        return _extent(self.words)[0]


def match(shard: Shard, batch: Batch, loose: bool = False) -> Matches | None:
    """The sound matches, or with `loose` those of every level. None stands for none.

    Of two matches of one template that share a content word, only the better is kept.
    """
    template, words = _bindings(shard, batch, loose)
    if not len(template):
        return None
    level, sound, via = _Test(shard, batch, template, words).levels(loose)
    kept = np.flatnonzero(level <= Level.WINDOW if loose else sound)
    if not len(kept):
        return None
    kept = kept[_best(batch, template[kept], words[kept], level[kept], sound[kept])]
    template, words, rows = template[kept], words[kept], np.arange(len(kept))
    head = words[rows, batch.head[template]]
    dependent, noun = (words[rows, nodes[template]] for nodes in (batch.dependent, batch.noun))
    dependent, noun = (np.where(each < 0, head, each) for each in (dependent, noun))
    reached = via[kept, batch.dependent[template]]
    return Matches(shard, template, words, level[kept], sound[kept], head, dependent, noun, reached)


def pair_matches(shard: Shard, relation: str, wanted: Sequence[tuple[str, str]]) -> Matches:
    """The occurrences that the counts of these pairs stand for; `template` says which pair."""
    lemmas = {word for head, _ in wanted for word in (head, head.partition(" ")[0])}
    if language(shard.language).separable_verbs:
        lemmas |= {particle + verb for verb, particle in wanted}
    heads = np.sort(np.concatenate([shard.occurrences(lemma) for lemma in lemmas]))
    pairs = find_pairs(shard, relation, heads)
    (head, head_names), (dependent, dependent_names) = pairs.heads(), pairs.dependents()
    distinct, inverse = np.unique(head << 32 | dependent, return_inverse=True)
    numbers = {pair: number for number, pair in enumerate(wanted)}
    named = ((head_names[at >> 32], dependent_names[at & 0xFFFFFFFF]) for at in distinct.tolist())
    template = np.array([numbers.get(pair, -1) for pair in named], int)[inverse]
    uses, size = pairs.uses, len(template)
    rows = (template, uses.words, np.full(size, Level.TREE), np.ones(size, bool))
    matches = Matches(shard, *rows, uses.head, uses.dependent, uses.noun, uses.via)[template >= 0]
    return matches[np.lexsort((matches.first, matches.template))]


def typed_fit(matches: Matches, batch: Batch) -> Array:
    """How many of the determiners and numbers of each match are those that its entry types."""
    determiners, numbers = batch.determiners[matches.template], batch.numbers[matches.template]
    rows, nodes = np.nonzero((determiners >= 0) & (matches.words >= 0))
    nouns = matches.words[rows, nodes]
    uses = Uses(matches.shard, matches.words[rows], nouns, nouns, matches.via[rows])
    fit = (uses.determiner == determiners[rows, nodes]) * 1 + (uses.number == numbers[rows, nodes])
    return np.bincount(rows, fit, len(matches)).astype(int)


def displaced(matches: Matches, batch: Batch) -> Array:
    """Which matches fit another entry better: one with more words, or with this determiner."""
    result = np.zeros(len(matches), bool)
    if matches.template[0] == matches.template[-1]:
        return result
    claiming = matches.sound & batch.claiming[matches.template]
    rows, nodes = np.nonzero((matches.words >= 0) & claiming[:, None])
    order = np.argsort(matches.words[rows, nodes], kind="stable")
    rows, held = rows[order], matches.words[rows, nodes][order]
    ours, slots = spread(held.searchsorted(matches.head), held.searchsorted(matches.head, "right"))
    rival = matches.template[ours] != matches.template[rows[slots]]
    ours, theirs = ours[rival], rows[slots[rival]]
    named = np.where(matches.words < 0, -1, matches.words << 24 | batch.names[matches.template])
    covered = (named[ours][:, :, None] == named[theirs][:, None, :]).any(axis=2) | (named[ours] < 0)
    ours, theirs = ours[covered.all(axis=1)], theirs[covered.all(axis=1)]
    if len(ours):
        merit = batch.specificity[matches.template] * 256 + typed_fit(matches, batch)
        result[ours[merit[theirs] > merit[ours]]] = True
    return result


def _extent(words: Array) -> tuple[Array, Array]:
    return np.where(words < 0, 1 << 40, words).min(axis=1), words.max(axis=1)


def _bindings(shard: Shard, batch: Batch, loose: bool) -> tuple[Array, Array]:
    """Every way in which a template's words stand in one sentence."""
    lemmas = shard.lemmas.find_all(batch.members)
    frequencies = np.bincount(
        batch.member_sets, shard.lemma_frequencies(lemmas), batch.set_count + 1
    )
    frequencies[ANY_WORD] = shard.size
    cost = frequencies[batch.sets]
    required = batch.essential if loose else batch.real
    template = np.flatnonzero(~(required & (cost == 0)).any(axis=1) & (batch.sizes > 0))
    if not len(template):
        return template, template
    order = np.argsort(cost + 2.0**33 * ~required + 2.0**34 * ~batch.real, axis=1)
    needed = np.zeros(batch.set_count + 1, bool)
    needed[batch.sets[template]] = True
    present = (lemmas >= 0) & needed[batch.member_sets]
    candidates = Candidates.of_lemmas(shard, batch.member_sets[present], lemmas[present])

    rows, anchors = candidates.within(batch.sets[template, order[template, 0]], 0, shard.size)
    template = template[rows]
    starts, stops = sentence_bounds(shard, anchors)
    starts, stops = np.maximum(starts, anchors - REACH), np.minimum(stops, anchors + REACH)
    seed = np.arange(len(anchors))
    bound, finished = anchors[:, None], []
    for step in range(1, batch.width + 1):
        done = batch.sizes[template[seed]] == step
        if done.any():
            words = np.full((int(done.sum()), batch.width), -1)
            whose = template[seed[done]]
            np.put_along_axis(words, order[whose, :step], bound[done], axis=1)
            finished.append((whose, words))
            seed, bound = seed[~done], bound[~done]
        if not len(seed):
            break
        node = (template[seed], order[template[seed], step])
        rows, found = candidates.within(batch.sets[node], starts[seed], stops[seed])
        fits = (bound[rows] != found[:, None]).all(axis=1)
        fits &= among(shard.tags(found), batch.tags[node][rows])
        rows, found = rows[fits], found[fits]
        if loose:
            lacking = np.setdiff1d(np.flatnonzero(~required[node]), rows, assume_unique=False)
            rows, found = np.append(rows, lacking), np.append(found, np.full(len(lacking), -1))
        seed, bound = seed[rows], np.column_stack([bound[rows], found])
        if len(seed) > BEAM and np.bincount(seed).max() > BEAM:
            seed, bound = _tightest(seed, bound)
    if not finished:
        return seed, seed
    return np.concatenate([each[0] for each in finished]), np.concatenate(
        [each[1] for each in finished]
    )


def _tightest(seed: Array, bound: Array) -> tuple[Array, Array]:
    spread_out = (np.abs(bound - bound[:, :1]) * (bound >= 0)).sum(axis=1)
    order = np.lexsort((spread_out, seed))
    ranks = np.arange(len(seed)) - seed[order].searchsorted(seed[order])
    return seed[order[ranks < BEAM]], bound[order[ranks < BEAM]]


def _best(batch: Batch, template: Array, words: Array, level: Array, sound: Array) -> Array:
    """The rows that no better row shares a content word with, in the order of the text."""
    if len(template) == 1:
        return np.zeros(1, int)
    first, last = _extent(words)
    looseness = (np.abs(np.diff(words, axis=1)) * (words[:, 1:] >= 0)).sum(axis=1)
    order = np.lexsort((first, looseness, last - first, level, ~sound))
    ranks, nodes = np.nonzero(batch.content[template[order]])
    claims = template[order][ranks] << 32 | words[order][ranks, nodes]
    _, winners, claim = np.unique(claims, return_index=True, return_inverse=True)
    beaten = np.zeros(len(template), bool)
    beaten[ranks[ranks[winners][claim] != ranks]] = True
    kept = order[~beaten]
    return kept[np.lexsort((last[kept], first[kept], template[kept]))]


class _Test:
    """The tests of bindings. Most arrays have a cell for each node of each binding."""

    def __init__(self, shard: Shard, batch: Batch, template: Array, words: Array) -> None:
        self.shard, self.batch, self.template, self.words = shard, batch, template, words
        self.needs, self.parents = batch.needs[template], batch.parents[template]
        self.found = words >= 0
        self.governor = np.take_along_axis(words, self.parents, axis=1)
        """Where the node's parent in the entry stands."""
        self.heads, self.roles = shard.heads(words), shard.roles(words)
        self.above = shard.heads(self.heads)
        self.complete = (self.found == batch.real[template]).all(axis=1)
        self.untested = (self.parents < 0) | ~self.found

    def asks(self, need: Need) -> Array:
        return self.needs & int(need) != 0

    def levels(self, loose: bool) -> tuple[Array, Array, Array]:
        flat = self.batch.flat[self.template]
        labelled, via = self._labelled()
        tree = (labelled | self.untested).all(axis=1)
        ordered = self._ordered() & self.batch.by_order[self.template]
        sound = ((tree & ~flat) | ordered) & self.complete
        sound[sound] = self._surroundings(np.flatnonzero(sound))
        level = np.where(sound & tree & ~flat, Level.TREE, Level.WINDOW)
        rest = level != Level.TREE
        if (rest & (sound | loose)).any():
            level[rest] = self._looser(labelled, flat)[rest]
            level[sound] = np.minimum(level[sound], Level.WINDOW)
        return level, sound, via

    def _labelled(self) -> tuple[Array, Array]:
        """Whether each node hangs from its parent in an accepted role, and through what."""
        shard, words, governor = self.shard, self.words, self.governor
        accepted = self.batch.roles[self.template]
        fitting = among(self.roles, accepted)
        direct = self.heads == governor
        link_role, via = link_between(shard, governor, words)
        linked = (link_role > 0) & among(link_role, accepted)
        through = self.asks(Need.THROUGH_SLOT)
        # A noun with a preposition is no particle or adverb, and only a stranded preposition is.
        function = ~self.asks(Need.CONTENT) | (accepted & 1 << Role.OBLIQUE == 0)
        nominal = (self.roles == Role.OBLIQUE) & function & among(shard.tags(words), NOUNS)
        holds = (direct & fitting & ~nominal) | linked
        if through.any():
            case = among(self.roles, bits(Role.CASE, Role.MARK, Role.FIXED))
            phrase = among(shard.roles(self.heads), _PHRASES)
            stranded = direct & ((self.roles == Role.OBLIQUE) | (fitting & ~case))
            holds = np.where(through, stranded | (case & phrase & (self.above == governor)), holds)
        holds |= (self.roles == Role.FIXED) & (self.above == governor)
        if (movable := self.asks(Need.REATTACHED)).any():
            phrase = np.where(through, self.heads, words)
            host, role = shard.heads(phrase), shard.roles(phrase)
            on_object = (shard.heads(host) == governor) & (shard.roles(host) == Role.OBJECT)
            on_verb = (host == shard.heads(governor)) & (words > governor) & (words - governor < 5)
            on_verb &= ~among(shard.tags(governor), VERBS)
            holds |= movable & (role == Role.OBLIQUE) & (on_object | on_verb) & (~through | fitting)
        return holds, via * (linked & ~direct)

    def _ordered(self) -> Array:
        steps = np.diff(self.words, axis=1)
        free = self.asks(Need.FREE_ORDER)
        fits = (steps > 0) & (steps <= self.batch.gaps[self.template][:, 1:] + 1)
        fits |= (free[:, 1:] | free[:, :-1]) & (np.abs(steps) <= WINDOW)
        return (fits | ~self.found[:, 1:]).all(axis=1)  # type: ignore[no-any-return]

    def _surroundings(self, rows: Array) -> Array:
        """Whether the words have the possessors and reflexives that they need, and no particle."""
        needs, words = self.needs[rows], self.words[rows]
        asked = int(Need.POSSESSOR | Need.OWNER | Need.REFLEXIVE | Need.NO_PARTICLE)
        owners, nodes = np.nonzero(needs & asked)
        family, needs = (
            Family(self.shard, words[owners, nodes], words[owners]),
            needs[owners, nodes],
        )
        failed = (needs & int(Need.NO_PARTICLE) != 0) & (particles_of(family) >= 0)
        if (needs & int(Need.POSSESSOR | Need.OWNER | Need.REFLEXIVE)).any():
            possessed = family.any(possessors(family))
            failed |= (needs & int(Need.POSSESSOR) != 0) & ~possessed
            of_phrase = family.being(Role.OBLIQUE) & among(
                family.tags, bits(TAG["PROPN"], TAG["PRON"])
            )
            failed |= (needs & int(Need.OWNER) != 0) & ~possessed & ~family.any(of_phrase)
            failed |= (needs & int(Need.REFLEXIVE) != 0) & ~family.any(reflexives(family))
        return np.bincount(owners[failed], minlength=len(rows)) == 0

    def _looser(self, labelled: Array, flat: Array) -> Array:
        governor, shard = self.governor, self.shard
        attached = labelled | (self.heads == governor) | self.untested
        attached |= self.asks(Need.THROUGH_SLOT) & (self.above == governor)
        over = shard.heads(governor)
        near = (self.above == governor) | (self.heads == over)
        near |= (over == self.words) | (shard.heads(over) == self.words)
        essential = self.asks(Need.ESSENTIAL)
        first, last = _extent(np.where(essential, self.words, -1))
        room = WINDOW + self.batch.sizes[self.template] + self.batch.gaps[self.template].sum(axis=1)
        return np.select(
            [
                attached.all(axis=1) & self.complete & ~flat,
                (attached | near | ~essential).all(axis=1) & ~flat,
                last - first < room,
            ],
            [Level.UNLABELLED, Level.CONNECTED, Level.WINDOW],
            Level.WINDOW + 1,
        )


_PHRASES = bits(Role.OBLIQUE, Role.ADVERBIAL_CLAUSE, Role.NOUN_CLAUSE, Role.AGENT, Role.PREDICATE)
