"""Guessing some dependencies of unparsed text from its tags and its language's word order."""

from collections.abc import Callable, Sequence

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.feature_bits import Feature
from phraseo.corpus.roles import NOUNS, TAG, VERBS, among, bits
from phraseo.corpus.trees import MAX_CHAIN, Trees
from phraseo.model.language import Language

_CLAUSE_ENDS = bits(TAG["PUNCT"], TAG["CCONJ"], TAG["SCONJ"])


def guess_trees(
    trees: Trees, starts: Array, language: Language, has_lemma: Callable[[Sequence[str]], Array]
) -> None:
    guess = _Guess(trees, starts, language, has_lemma([language.copula]))
    prepositions = (trees.tags == TAG["ADP"]) & ~has_lemma([*language.adverbial_particles])
    guess.noun_phrases(prepositions)
    if language.verb_last:
        guess.clauses(prepositions)
    else:
        guess.verb_phrases(prepositions)
    guess.auxiliaries()


def _next(chosen: Array) -> Array:
    """The first chosen position from each position on; the last position if there is none."""
    places = np.where(chosen, np.arange(len(chosen), dtype=np.int32), len(chosen) - 1)
    return np.minimum.accumulate(places[::-1])[::-1]


def _previous(chosen: Array) -> Array:
    return np.maximum.accumulate(np.where(chosen, np.arange(len(chosen), dtype=np.int32), 0))


class _Guess:
    def __init__(self, trees: Trees, starts: Array, language: Language, is_copula: Array) -> None:
        self.trees, self.language, self.is_copula = trees, language, is_copula
        tags = np.where(is_copula & (trees.tags == TAG["VERB"]), np.uint8(TAG["AUX"]), trees.tags)
        self.position = np.arange(len(tags), dtype=np.int32)
        self.first = starts[:-1].repeat(np.diff(starts))
        self.last = np.zeros(len(tags), bool)
        self.last[starts[1:] - 1] = True
        attributive = (tags == TAG["VERB"]) & self.trees.marked(Feature.PAST_PARTICIPLE)
        attributive &= among(np.roll(tags, 1), bits(TAG["DET"], TAG["ADP"], TAG["ADJ"]))
        tags[attributive & (not language.verb_last)] = TAG["ADJ"]
        self.tags, self.noun = tags, among(tags, NOUNS)
        self.after = np.where(self.last, TAG["PUNCT"], np.roll(tags, -1)).astype(np.uint8)
        inner = self.noun | among(tags, bits(TAG["DET"], TAG["ADJ"], TAG["NUM"]))
        if not language.genders:
            inner |= (tags == TAG["PRON"]) & (self.after != TAG["DET"])
        self.ends_phrase = self.noun & (bool(language.genders) | ~among(self.after, NOUNS))
        self.end = _next(self.ends_phrase | ~inner | self.last)
        self.inside = inner & self.noun[self.end] & (self.end != self.position)
        self.opens = np.roll(self.noun[self.end], -1) & ~self.last
        """Whether a noun phrase follows, and `phrase` is its head."""
        self.phrase = np.roll(self.end, -1)
        trees.relations = np.full(len(tags), trees.code("dep"), np.uint16)

    def attach(self, words: Array, heads: Array, relation: str) -> None:
        self.trees.heads[words] = heads[words]
        self.trees.relations[words] = self.trees.code(relation)

    def noun_phrases(self, prepositions: Array) -> None:
        modifiers = {"DET": "det", "PRON": "nmod:poss", "ADJ": "amod", "NUM": "nummod"}
        for tag, relation in (modifiers | {"NOUN": "compound", "PROPN": "compound"}).items():
            self.attach(self.inside & (self.tags == TAG[tag]), self.end, relation)
        if not self.language.adjective_first:
            follows = np.roll(self.noun & ~self.last, 1) & (self.tags == TAG["ADJ"])
            self.attach(follows, self.position - 1, "amod")
        self.attach(prepositions & self.opens, self.phrase, "case")

    def verb_phrases(self, prepositions: Array) -> None:
        """The object and the prepositional phrase that follow a verb, and its reflexive."""
        tags, position, opens, phrase = self.tags, self.position, self.opens, self.phrase
        verb = _previous(tags == TAG["VERB"])
        near = (tags[verb] == TAG["VERB"]) & (verb >= self.first)
        stranded = ~prepositions | (self.after == TAG["PUNCT"])
        particle = (tags == TAG["ADP"]) & stranded & near & (position - verb <= 4)
        self.attach(particle, verb, "compound:prt")
        between = particle | ((tags == TAG["ADV"]) & bool(self.language.clitics))
        beside = near & ((position == verb) | (between & (position == verb + 1))) & opens
        self.attach(phrase[beside], verb, "obj")
        self.attach(phrase[prepositions & opens & near & (position - verb <= 5)], verb, "obl")
        if self.language.clitics:
            host = _next(~among(tags, bits(TAG["PRON"], TAG["AUX"], TAG["ADV"])) | self.last)
            clitic = self.trees.marked(Feature.REFLEXIVE) & (tags == TAG["PRON"])
            self.attach(clitic & (tags[host] == TAG["VERB"]), host, "expl")

    def clauses(self, prepositions: Array) -> None:
        """Where objects stand before the verb, or after a finite verb that has been moved forward.

        All phrases of a clause belong to its main verb. The last one with no preposition is the
        object, if another can be the subject or the verb needs none.
        """
        tags, position, trees = self.tags, self.position, self.trees
        ends = among(tags, _CLAUSE_ENDS) | self.last
        clause = np.roll(ends, 1).cumsum()
        start, stop = _previous(np.roll(ends, 1)), _next(ends)
        is_verb = tags == TAG["VERB"]
        later, earlier = _next(is_verb), _previous(is_verb)
        verb = np.where(is_verb[later] & (later <= stop), later, earlier)
        helping = _previous(tags == TAG["AUX"])[stop]  # *hat Angst*
        verb = np.where(
            is_verb[verb] & (verb >= start), verb, np.where(self.is_copula[helping], verb, helping)
        )
        near = among(tags[verb], VERBS) & (verb >= start) & (verb <= stop)
        governed = trees.governing(["case"])
        bare = near & ~governed & (self.ends_phrase | ((tags == TAG["PRON"]) & ~self.inside))
        bare &= ~np.roll(prepositions, 1) | self.noun
        self.attach(near & governed, verb, "obl")
        reflexive = bare & self.trees.marked(Feature.REFLEXIVE)
        self.attach(reflexive, verb, "obj")
        arguments = np.bincount(clause, bare & ~reflexive)[clause]
        finite = np.bincount(clause, self.trees.marked(Feature.FINITE))[clause] > 0
        nouns = bare & self.noun
        is_last = nouns & (_previous(nouns)[stop] == position)
        coordinated = (tags[start - 1] == TAG["CCONJ"]) & (position > verb)
        self.attach(is_last & ((arguments > 1) | ~finite | coordinated), verb, "obj")
        closes = (tags == TAG["ADP"]) & among(self.after, _CLAUSE_ENDS) & near & (verb < position)
        self.attach(closes & self.language.separable_verbs, verb, "compound:prt")

    def auxiliaries(self) -> None:
        """With the subject of a passive."""
        tags, last, trees = self.tags, self.last, self.trees
        following = np.roll(_next(~among(tags, bits(TAG["ADV"], TAG["PART"])) | last), -1)
        auxiliary = (tags == TAG["AUX"]) & among(tags[following], VERBS) & ~last
        main = following
        for _ in range(MAX_CHAIN):
            main = np.where(auxiliary[main], following[main], main)
        self.attach(auxiliary, main, "aux")
        participle = self.trees.marked(Feature.PAST_PARTICIPLE)[main] & (main == following)
        passive = auxiliary & self.is_copula & participle & (tags[main] == TAG["VERB"])
        self.attach(passive, main, "aux:pass")
        subject = self.ends_phrase & (trees.heads == self.position) & np.roll(auxiliary, -1) & ~last
        subject &= ~trees.governing(["case"]) & trees.governing(["aux:pass"])[np.roll(main, -1)]
        self.attach(subject, np.roll(main, -1), "nsubj:pass")
