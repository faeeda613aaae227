"""Finding entries in a shard, at every level from their tree to their words in a window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from phraseo.arrays import Array, distinct, locate, spread
from phraseo.corpus.batch import Batch
from phraseo.corpus.joining import ANY_WORD, SIFTED_ROWS, Postings, sentence_bounds
from phraseo.corpus.levels import NO_LEVEL, Bindings, Level, extent
from phraseo.corpus.observation import Uses
from phraseo.corpus.pairs import find_pairs
from phraseo.corpus.roles import TAG, among
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import REACH, Need
from phraseo.corpus.workers import map_shards
from phraseo.model.language import language
from phraseo.model.patterns import VERB_REFLEXIVE

THREADED_TEMPLATES = 200
SIFTED_NODES = 3
BEAM = 48
"""For each occurrence of the rarest word, only this many bindings are kept: the most compact."""


@dataclass(frozen=True)
class Matches:
    """Matches in one shard, a row each, in the order of their templates and of the text."""

    shard: Shard
    template: Array
    words: Array
    """The position of each node; -1 where there is none."""
    level: Array
    """It is `Level.TREE` or looser, because the matcher does not test constraints."""
    sound: Array
    """Whether it counts by default."""
    like: Array
    """Whether it is worded as typed: with that determiner, that number, and so on."""
    head: Array
    dependent: Array
    noun: Array
    via: Array

    @classmethod
    def of_words(cls, shard: Shard, words: Array, head: Array) -> "Matches":
        """Rows of positions that were found in another way."""
        zeros, last = np.zeros(len(words), np.uint8), words.max(axis=1, initial=0)
        return cls(
            shard, zeros, words, zeros + Level.TREE, zeros == 0, zeros == 0, head, last, last, zeros
        )

    def __len__(self) -> int:
        return len(self.template)

    def __getitem__(self, chosen: Array) -> "Matches":
        columns = (self.template, self.words, self.level, self.sound, self.like)
        uses = (self.head, self.dependent, self.noun, self.via)
        return Matches(self.shard, *(column[chosen] for column in (*columns, *uses)))

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.shard, self.words, self.head, self.dependent, self.via, self.noun)

    def uses_of(self, node: int) -> Uses:
        """The same uses, with another node as the noun."""
        noun = np.where(self.words[:, node] < 0, self.noun, self.words[:, node])
        return Uses(self.shard, self.words, self.head, self.dependent, self.via, noun)

    @property
    def before_infinitive(self) -> Array:
        """Whether the last word marks an infinitive, as *to* does."""
        return np.asarray(self.shard.tags(self.words.max(axis=1)) == TAG["PART"])

    @cached_property
    def first(self) -> Array:
        return extent(self.words)[0]


class Unsettled(NamedTuple):
    """The matches of a shard before the corpus has settled which of them count."""

    matches: Matches
    worded: Array
    parse: Array

    def settled(self, batch: Batch, every: bool = False) -> Matches | None:
        """The sound matches. With `every`, also those that only have the tree, or a looser fit."""
        found = self.matches
        sound = found.sound & (found.like | ~batch.narrow[found.template])
        if len(batch.parses):
            sound |= locate(batch.parses, found.template << 32 | self.parse) >= 0
        if batch.no_infinitive.any():
            sound &= ~(batch.no_infinitive[found.template] & found.before_infinitive)
        found = replace(found, sound=sound)
        return found if every or sound.all() else found[sound] or None


def match(shard: Shard, batch: Batch, loose: bool = False) -> Matches | None:
    """The sound matches, or with `loose` those of every level. With no match, return None."""
    found = candidates(shard, batch, loose)
    return found and found.settled(batch, loose)


def candidates(shard: Shard, batch: Batch, loose: bool = False) -> Unsettled | None:
    """Of two matches of one template that share a content word, only the better is kept."""
    found = []
    for template, words in _bindings(shard, batch, loose):
        fit = Bindings(shard, batch, template, words).fit(loose)
        if len(kept := np.flatnonzero(fit.level != NO_LEVEL)):
            merit = ~fit.sound[kept] * 16 + ~fit.like[kept] * 8 + fit.level[kept]
            kept = kept[_best(batch, template[kept], words.T[kept], merit)]
            reached = fit.via[batch.dependent[template[kept]], kept]
            found.append((words.T[kept], template[kept], reached, *(c[kept] for c in fit[:-1])))
    if not found:
        return None
    parts, *columns = zip(*found, strict=True)
    template, via, level, sound, like, worded, parse = map(np.concatenate, columns)
    words, start = np.full((len(template), batch.width), -1), 0
    for part in parts:
        words[start : start + len(part), : part.shape[1]] = part
        start += len(part)
    rows = np.arange(len(template))
    head, dependent, noun = (
        words[rows, n[template]] for n in (batch.head, batch.dependent, batch.noun)
    )
    dependent, noun = (np.where(each < 0, head, each) for each in (dependent, noun))
    matches = Matches(shard, template, words, level, sound, like, head, dependent, noun, via)
    if len(found) == 1:
        return Unsettled(matches, worded, parse)
    order = np.argsort(template, kind="stable")
    return Unsettled(matches[order], worded[order], parse[order])


def match_all(shards: Sequence[Shard], batch: Batch) -> Iterator[Matches]:
    """The sound matches of each shard that has any."""
    return filter(None, (each.settled(batch) for each in all_candidates(shards, batch)))


def all_candidates(shards: Sequence[Shard], batch: Batch) -> Iterator[Unsettled]:
    """A large batch runs on several threads."""
    shards = shards if batch.templates else ()
    run = map_shards if len(batch.templates) > THREADED_TEMPLATES else map
    return filter(None, run(partial(candidates, batch=batch), shards))


def pair_matches(shard: Shard, relation: str, wanted: Sequence[tuple[str, str]]) -> Matches:
    """The occurrences that were counted for these pairs. `template` is the pair's index."""
    numbered: list[dict[str, int]] = [{}, {}]
    keys = np.zeros(len(wanted), np.int64)
    for side, numbers in enumerate(numbered):
        names = [pair[side] for pair in wanted]
        numbers.update(zip(dict.fromkeys(names), range(len(names)), strict=False))
        keys = keys << 32 | np.fromiter(map(numbers.__getitem__, names), np.int64)
    lemmas = {word for head in numbered[0] for word in (head, head.partition(" ")[0])}
    if language(shard.language).separable_verbs:
        lemmas |= {particle + verb for verb, particle in wanted}
    heads = shard.positions(lemmas)
    if relation != VERB_REFLEXIVE and len(wanted) < SIFTED_ROWS:
        words = {word for name in numbered[1] for word in (name, name.rpartition(" ")[2])}
        starts, stops = sentence_bounds(shard, shard.positions(words))
        heads = heads[distinct(spread(heads.searchsorted(starts), heads.searchsorted(stops))[1])]
    if not len(heads):
        return Matches.of_words(shard, heads[:, None], heads)
    pairs = find_pairs(shard, relation, heads)
    head, dependent = (
        np.array([numbers.get(name, -1) for name in names], np.int64)[indexes]
        for numbers, (indexes, names) in zip(
            numbered, (pairs.heads(), pairs.dependents()), strict=True
        )
    )
    order = np.argsort(keys)
    template = np.append(order, -1)[locate(keys[order], head << 32 | dependent)]
    uses, size = pairs.uses, len(template)
    every = np.ones(size, bool)
    rows = (template, uses.words, np.full(size, Level.TREE), every, every)
    matches = Matches(shard, *rows, uses.head, uses.dependent, uses.noun, uses.via)[template >= 0]
    return matches[np.lexsort((matches.first, matches.template))]


def typed_fit(matches: Matches, batch: Batch) -> Array:
    """How many determiners, numbers and possessors of each match are as its entry types them."""
    determiners, numbers = batch.determiners[matches.template], batch.numbers[matches.template]
    rows, nodes = np.nonzero((determiners >= 0) & (matches.words >= 0))
    nouns = matches.words[rows, nodes]
    uses = Uses(matches.shard, matches.words[rows], nouns, nouns, matches.via[rows])
    fit = (uses.determiner == determiners[rows, nodes]) * 1 + (uses.number == numbers[rows, nodes])
    needs = batch.needs[matches.template[rows], nodes]
    if (needs & int(Need.POSSESSOR | Need.OWNER)).any():
        clauses = Uses(matches.shard, uses.words, matches.head[rows], nouns, uses.via)
        fit += needs & np.where(clauses.bound, int(Need.POSSESSOR), int(Need.OWNER)) != 0
    return np.bincount(rows, fit, len(matches)).astype(int)


def displaced(matches: Matches, batch: Batch) -> Array:
    return np.asarray(better_templates(matches, batch) >= 0)


def better_templates(matches: Matches, batch: Batch) -> Array:
    """For each match, an entry that fits better, with more words or this determiner; or -1."""
    result = np.full(len(matches), -1)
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
        better = merit[theirs] > merit[ours]
        result[ours[better]] = matches.template[theirs[better]]
    return result


def _bindings(shard: Shard, batch: Batch, loose: bool) -> Iterator[tuple[Array, Array]]:
    """Every way in which a template's words stand in one sentence, the shortest templates first.

    Each item has the templates' numbers, and a row of positions for each node.
    """
    lemmas = shard.lemmas.find_all(batch.members)
    frequencies = np.bincount(
        batch.member_sets, shard.lemma_frequencies(lemmas), batch.set_count + 1
    )
    frequencies[ANY_WORD] = shard.size
    cost = frequencies[batch.sets]
    required = batch.essential if loose else batch.real
    template = np.flatnonzero(
        ~(required & (cost == 0)).any(axis=1) & (required & (batch.sets >= 0)).any(axis=1)
    )
    if not len(template):
        return
    order = np.argsort(cost + 2.0**33 * ~required + 2.0**34 * ~batch.real, axis=1)
    needed = np.zeros(batch.set_count + 1, bool)
    needed[batch.sets[template]] = True
    present = (lemmas >= 0) & needed[batch.member_sets]
    candidates = Postings.of_lemmas(shard, batch.member_sets[present], lemmas[present])

    rarest = (template[:, None], order[template, :SIFTED_NODES])
    rows, anchors, sentences = candidates.seeds(
        np.where(required[rarest], batch.sets[rarest], ANY_WORD)
    )
    template, starts, stops = template[rows], shard.starts[sentences], shard.starts[sentences + 1]
    reach = REACH if loose else batch.reach[template]
    starts, stops = np.maximum(starts, anchors - reach), np.minimum(stops, anchors + reach)
    seed, bound = np.arange(len(anchors)), anchors[None]
    while len(seed):
        step, whose = len(bound), template[seed]
        if (done := batch.sizes[whose] == step).any():
            words = np.empty((step, int(done.sum())), int)
            words[order[whose[done], :step].T, np.arange(words.shape[1])] = bound[:, done]
            yield whose[done], words
            seed, bound, whose = seed[~done], bound[:, ~done], whose[~done]
            if not len(seed):
                return
        node = (whose, order[whose, step])
        rows, found = candidates.within(batch.sets[node], starts[seed], stops[seed])
        fits = among(shard.tags(found), batch.tags[node][rows])
        for taken in bound:
            fits &= taken[rows] != found
        rows, found = rows[fits], found[fits]
        if loose:
            lacking = np.flatnonzero(~required[node] & (np.bincount(rows, None, len(seed)) == 0))
            rows, found = np.append(rows, lacking), np.append(found, np.full(len(lacking), -1))
        seed, bound = seed[rows], np.vstack([bound[:, rows], found])
        if len(seed) > BEAM and np.bincount(seed).max() > BEAM:
            seed, bound = _tightest(seed, bound)


def _tightest(seed: Array, bound: Array) -> tuple[Array, Array]:
    order = np.lexsort(((np.abs(bound - bound[0]) * (bound >= 0)).sum(axis=0), seed))
    kept = order[np.arange(len(seed)) - seed[order].searchsorted(seed[order]) < BEAM]
    return seed[kept], bound[:, kept]


def _best(batch: Batch, template: Array, words: Array, merit: Array) -> Array:
    """The rows that no better row shares a content word with, in the order of the text."""
    if len(template) == 1:
        return np.zeros(1, int)
    first, last = extent(words)
    looseness = (np.abs(np.diff(words, axis=1)) * (words[:, 1:] >= 0)).sum(axis=1)
    merit = merit << 24 | (last - first) << 14 | looseness
    order = np.argsort(merit << 32 | first, kind="stable")
    ranks, nodes = np.nonzero(batch.content[template[order], : words.shape[1]])
    claims = template[order][ranks] << 32 | words[order][ranks, nodes]
    _, winners, claim = np.unique(claims, return_index=True, return_inverse=True)
    beaten = np.zeros(len(template), bool)
    beaten[ranks[ranks[winners][claim] != ranks]] = True
    kept = order[~beaten]
    return kept[
        np.argsort(template[kept] << 40 | first[kept] << 8 | (last - first)[kept], kind="stable")
    ]
