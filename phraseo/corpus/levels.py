"""Testing bindings: how closely the words that were found fit the entry's tree."""

from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from phraseo.arrays import Array, distinct, is_in
from phraseo.corpus.batch import Batch
from phraseo.corpus.family import Children
from phraseo.corpus.feature_bits import Feature, code, value_of
from phraseo.corpus.links import link_between
from phraseo.corpus.observation import possessors
from phraseo.corpus.pairs import particles_of, reflexives
from phraseo.corpus.roles import NOUNS, TAG, VERBS, Role, among, bits
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Need
from phraseo.corpus.wording import MODIFIERS, WINDOW, Bound, Wording
from phraseo.model.language import language

CONJUNCT_WORDS = 6
ADVERB_WORDS = 6
_ADVERBS = bits(TAG["ADV"], TAG["ADP"])
_PHRASES = bits(Role.OBLIQUE, Role.ADVERBIAL_CLAUSE, Role.NOUN_CLAUSE, Role.AGENT, Role.PREDICATE)
_NO_ARGUMENTS = bits(Role.CONJUNCT, Role.PUNCTUATION, Role.AUXILIARY, Role.RELATIVE, Role.SUBJECT)
_NOUN_CLAUSES = bits(Role.RELATIVE, Role.NOUN_CLAUSE)
_VERB_PHRASES = bits(Role.PREDICATE, Role.ADVERBIAL_CLAUSE)
_LINKED = bits(Role.OBJECT, Role.SUBJECT, Role.PREDICATE)
_OPENERS = bits(Role.CASE, Role.MARK, Role.COPULA, Role.AUXILIARY, Role.PASSIVE_AUXILIARY)
_SLOTS = Need.POSSESSOR | Need.OWNER | Need.REFLEXIVE
_OF_DEPENDENTS = _SLOTS | Need.NO_PARTICLE | Need.BARE | Need.NO_PREPOSITION
NEAR_WORDS = 3


class Level(IntEnum):
    CANONICAL = 0
    TREE = 1
    UNLABELLED = 2
    CONNECTED = 3
    WINDOW = 4


NO_LEVEL = Level.WINDOW + 1


def extent(words: Array) -> tuple[Array, Array]:
    """The first and the last position in each row."""
    return np.where(words < 0, 1 << 40, words).min(axis=1), words.max(axis=1)


class Fit(NamedTuple):
    """How well each binding fits its template."""

    level: Array
    sound: Array
    """Whether it is a use, unless the corpus shows that its wording is another expression."""
    like: Array
    """Whether its determiners, numbers and the like are as typed."""
    worded: Array
    parse: Array
    """For one that is a use only if the corpus often has this tree: the tree's number; else 0."""
    via: Array


class Bindings(Bound):
    def __init__(self, shard: Shard, batch: Batch, template: Array, words: Array) -> None:
        super().__init__(shard, batch, template, words)
        parents = self.of(batch.parents)
        self.governor = words[parents, np.arange(len(template))]
        """Where the node's parent in the entry stands."""
        self.above = shard.heads(self.heads)
        self.untested = (parents < 0) | ~self.found

    def fit(self, loose: bool) -> Fit:
        """Without `loose`, a binding gets a level only if it has the tree, or may be a use."""
        batch, template = self.batch, self.template
        flat, as_worded = batch.flat[template], batch.as_worded[template]
        labelled, via = self._labelled()
        tree = (labelled | self.untested).all(axis=0) & ~flat
        parse = np.zeros(len(template), np.int64)
        rules = language(self.shard.language)
        trees_count = batch.learns_trees or loose or rules.loose_trees or not rules.name
        if trees_count and (undecided := ~(tree | as_worded)).any():
            parse = self._parse() * undecided
        possible = (tree | (parse > 0) | self.close()) & self.found.all(axis=0)
        if self.any_asks(Need.THROUGH_SLOT):
            possible &= ~self._false_pro_forms() & ~self._opens_no_slot()
        if self.any_asks(Need.VERB):
            possible &= self._verbs_are_verbs()
        if batch.loosened:
            possible &= self._own_lemmas()
        if self.any_asks(_OF_DEPENDENTS) and possible.any():
            possible[possible] = self._surroundings(
                self.needs[:, possible], self.words[:, possible]
            )
        sound, like, worded = np.zeros((3, len(template)), bool)
        tree &= possible
        if len(rows := np.flatnonzero(possible)):
            own, words = template[rows], self.words[:, rows]
            wording = Wording(self.shard, batch, own, words)
            like[rows] = wording.like(words[batch.head[own], np.arange(len(rows))])
            worded[rows] = wording.in_order()
            possible[rows] = wording.has_forms() & wording.is_negated()
            plain = like | (batch.content_words >= 3)[template] | as_worded
            sound = possible & ((tree & ~as_worded) | (batch.by_order[template] & worded & plain))
            sound |= possible & self._in_any_tree(parse > 0, like, worded)
        parse = np.where(possible & like & ~sound, parse, 0)
        level = np.where(tree, Level.TREE, NO_LEVEL)
        if (rest := ~tree & (sound | (parse > 0) | loose)).any():
            others = Bindings(self.shard, batch, template[rest], self.words[:, rest])
            level[rest] = others._looser(labelled[:, rest], flat[rest], (sound | (parse > 0))[rest])
        return Fit(level, sound, like, worded & like, parse, via)

    def _in_any_tree(self, connected: Array, like: Array, worded: Array) -> Array:
        """Where two content words are a use under a tree that the corpus seldom gives them.

        With no language file, the typed tree is a weak guess. With `loose_trees`, the parser's is,
        so the typed wording counts if its words are close and connected, or side by side.
        """
        rules, batch = language(self.shard.language), self.batch
        if rules.name and not rules.loose_trees:
            return np.zeros(len(like), bool)
        several = (batch.content_words >= 2)[self.template] & ~batch.as_worded[self.template]
        if not rules.loose_trees:
            return np.asarray(several & connected)
        first, last = extent(self.words.T)
        between = last - first + 1 - len(self.words) - (self.of(batch.articles) >= 0).sum(axis=0)
        helping = among(self.roles, bits(Role.AUXILIARY, Role.PASSIVE_AUXILIARY))
        beside = (between <= 0) & worded & ~self.outwards(helping).any(axis=0)
        shard, following = self.shard, np.minimum(last + 1, self.shard.size - 1)
        helps = is_in(shard.lemma[self.words], shard.lemmas.find_all([*rules.auxiliaries]))
        participle = shard.feature_bits(following) & int(Feature.PAST_PARTICIPLE) != 0
        several &= ~(helps.any(axis=0) & participle)  # *avoir mal* is not in *a mal choisi*
        opens = self.of(batch.parents) > np.arange(len(self.words))[:, None]
        opens &= (self.roles == Role.CASE) & ~self.asks(Need.THROUGH_SLOT)
        several &= ~(opens & (self.heads != self.governor) & ~beside).any(axis=0)
        return np.asarray(several & like & (beside | (connected & (between <= NEAR_WORDS))))

    def _parse(self) -> Array:
        """A number for the tree that the words were given, or 0 if they do not hang together."""
        case, codes = self.roles == Role.CASE, np.zeros(self.words.shape, np.int64)
        case &= among(self.shard.roles(self.heads), _PHRASES) & (self.heads > self.words)
        for place, other in enumerate(self.words):
            codes[case & (self.above == other)] = 2 * place + 1
        for place, other in enumerate(self.words):
            codes[(self.heads == other) & (self.words != other)] = 2 * place + 2
        odd = among(self.roles, _NO_ARGUMENTS) | (self.asks(Need.NOUN) & among(self.tags, VERBS))
        odd |= self.asks(Need.VERB) & (self.roles == Role.ADJECTIVE)
        together = ((codes == 0).sum(axis=0) == 1) & ~(odd & (codes > 0)).any(axis=0)
        side = np.where(case, self.above, self.heads) < self.words
        distance = np.minimum(np.abs(self.above - self.words) * case, 2)
        side = (side & ~self.asks(Need.NOUN)) + 2 * distance
        numbers = np.zeros(len(self.template), np.int64)
        for row in (codes > 0) * ((codes * 32 + self.roles) * 8 + side):
            numbers = (numbers * 40_009 + row) % 2_147_483_629
        return np.asarray(together * (2 * (numbers // 2 + 1) + (codes % 2 == 1).any(axis=0)))

    def _labelled(self) -> tuple[Array, Array]:
        """Whether each node depends on its parent in an accepted role, and through which `Via`."""
        shard, words, governor, roles = self.shard, self.words, self.governor, self.roles
        accepted = self.of(self.batch.roles)
        fitting, direct = among(roles, accepted), self.heads == governor
        holds = direct & fitting
        # An oblique can match a particle or an adverb only if it is a stranded preposition.
        if (oblique := holds & (roles == Role.OBLIQUE)).any():
            holds &= ~(oblique & ~self.asks(Need.CONTENT) & among(self.tags, NOUNS))
            stranded = oblique & (self.tags == TAG["ADP"]) & (accepted & bits(Role.PARTICLE) != 0)
            holds &= ~(stranded & among(shard.roles(governor), _NOUN_CLAUSES))
        holds &= (roles != Role.CONJUNCT) | (words - governor <= CONJUNCT_WORDS)
        if self.any_asks(Need.NOUN):
            holds &= ~(self.asks(Need.NOUN) & among(self.tags, VERBS) & among(roles, _VERB_PHRASES))
        if self.any_asks(Need.FOLLOWS):
            loose = among(self.tags, _ADVERBS) & among(roles, bits(Role.ADVERB, Role.OBLIQUE))
            loose &= (words - governor > ADVERB_WORDS) | (shard.tags(words - 1) == TAG["PUNCT"])
            holds &= ~(self.asks(Need.FOLLOWS) & ((words <= governor) | loose))
        via = np.zeros(words.shape, np.uint8)
        if (linkable := ~holds & ~self.untested & (accepted & _LINKED != 0)).any():
            link_role, link_via = link_between(shard, governor[linkable], words[linkable])
            holds[linkable] = linked = (link_role > 0) & among(link_role, accepted[linkable])
            via[linkable] = link_via * linked
        if (through := self.asks(Need.THROUGH_SLOT)).any():
            case = among(roles, bits(Role.CASE, Role.MARK, Role.FIXED))
            governed = (
                case & fitting & among(shard.roles(self.heads), _PHRASES) & (self.above == governor)
            )
            stranded = direct & ((roles == Role.OBLIQUE) | (fitting & ~case))
            holds = np.where(through, stranded | governed, holds)
        holds |= (roles == Role.FIXED) & ((self.above == governor) | direct)
        if (movable := self.asks(Need.REATTACHED) & ~holds & (~through | fitting)).any():
            holds[movable] = self._reattached(
                np.where(through, self.heads, words)[movable], movable
            )
        return holds, via

    def _reattached(self, phrase: Array, cells: Array) -> Array:
        """Whether a phrase depends on the object where the entry has the verb, or the reverse."""
        shard, governor = self.shard, self.governor[cells]
        host, distance = shard.heads(phrase), self.words[cells] - governor
        on_object = (shard.heads(host) == governor) & (shard.roles(host) == Role.OBJECT)
        on_verb = (host == shard.heads(governor)) & (distance > 0) & (distance < 5)
        on_verb &= ~among(shard.tags(governor), VERBS)
        moved: Array = (shard.roles(phrase) == Role.OBLIQUE) & (on_object | on_verb)
        return moved

    def _false_pro_forms(self) -> Array:
        """The pronoun *en* stands for *de* and its object, and the preposition *en* does not."""
        forms = [*chain.from_iterable(language(self.shard.language).pro_forms.values())]
        cells = self.asks(Need.THROUGH_SLOT) & among(self.roles, bits(Role.CASE, Role.MARK))
        if not (forms and cells.any()):
            return np.zeros(len(self.template), bool)
        cells &= is_in(self.shard.lemma[self.words], self.shard.lemmas.find_all(forms))
        cells &= self.of(self.batch.roles) & bits(Role.INDIRECT) != 0
        return np.asarray(cells.any(axis=0))

    def _opens_no_slot(self) -> Array:
        """A slot's preposition does not open the verb's own clause, as in *de prendre*. Nor does it
        open an infinitive, if the slot is for a person, or belong to an adverb: *autour de*."""
        verb = self.words[self.batch.head[self.template], np.arange(len(self.template))]
        opens = (self.roles == Role.MARK) & (self.heads == verb) & (self.words < verb)
        if language(self.shard.language).genders:
            marks = among(self.roles, bits(Role.CASE, Role.MARK))
            opens |= marks & (self.heads[:, None] == self.words).any(axis=1) & (self.words < verb)
            is_person = self.of(self.batch.roles) & bits(Role.MARK) == 0
            opens |= (
                marks
                & is_person
                & among(self.shard.tags(self.heads), VERBS)
                & (self.heads > self.words)
            )
        if adverbs := language(self.shard.language).prepositional_adverbs:
            before = self.words - 1
            follows = is_in(self.shard.lemma[before], self.shard.lemmas.find_all([*adverbs]))
            opens |= follows & ~(before[:, None] == self.words).any(axis=1)
        return np.asarray((opens & self.asks(Need.THROUGH_SLOT)).any(axis=0))

    def _verbs_are_verbs(self) -> Array:
        """A word with an object counts as a verb whatever its tag. *Low-lying city* has no verb."""
        governed = (self.roles == Role.OBJECT) & (self.heads == self.governor) & ~self.untested
        mistaken = self.asks(Need.VERB) & ~among(self.tags, VERBS)
        if not language(self.shard.language).name:  # a verbal noun, or a participle
            mistaken &= value_of(self.shard.feature_bits(self.words), "mood") == 0
        attributive = self.outwards(self.asks(Need.VERB) & among(self.roles, MODIFIERS))
        return np.asarray(~(mistaken | attributive).any(axis=0) | governed.any(axis=0))

    def _own_lemmas(self) -> Array:
        """Whether every word has one of its node's lemmas, and not just one of its forms."""
        own, lemmas = np.ones(len(self.template), bool), self.shard.lemma[self.words]
        for number in distinct(self.template).tolist():
            for node, found in zip(self.batch.templates[number].nodes, lemmas, strict=True):
                fits = is_in(found, self.shard.lemmas.find_all([*node.lemmas]))
                own &= fits | (self.template != number)
        return own

    def _surroundings(self, needs: Array, words: Array) -> Array:
        """Whether the words have the dependents that they need, and none that they must lack."""
        nodes, owners = np.nonzero(needs & _OF_DEPENDENTS)
        family, needs = (
            Children(self.shard, words[nodes, owners], words.T[owners]),
            needs[nodes, owners],
        )
        failed = (needs & Need.NO_PARTICLE != 0) & (particles_of(family) >= 0)
        if self.any_asks(Need.BARE | Need.NO_PREPOSITION):
            failed |= self._opened(family, needs, words.T[owners])
        if (causative := needs & Need.NO_INFINITIVE != 0).any():
            mood = value_of(self.shard.feature_bits(family.children), "mood")
            plain = ~Children(self.shard, family.children).has(Role.MARK, Role.CASE)
            follows = family.children > family.heads[family.owners]
            failed |= causative & family.any((mood == code("mood", "infinitive")) & plain & follows)
        if self.any_asks(_SLOTS):
            possessed = family.any(possessors(family))
            named = family.being(Role.OBLIQUE) & among(family.tags, bits(TAG["PROPN"], TAG["PRON"]))
            possessed |= self.shard.feature_bits(family.heads - 1) & int(Feature.POSSESSIVE) != 0
            failed |= (needs & Need.POSSESSOR != 0) & ~possessed
            failed |= (needs & Need.OWNER != 0) & ~possessed & ~family.any(named)
            lacking = (needs & Need.REFLEXIVE != 0) & ~family.any(reflexives(family))
            for other in words[:, owners] if lacking.any() else ():  # *sich gefallen lassen*
                rows = np.flatnonzero(lacking & among(self.shard.tags(other), VERBS))
                verbs = Children(self.shard, other[rows], words.T[owners[rows]])
                lacking[rows] = ~verbs.any(reflexives(verbs))
            failed |= lacking
        return np.asarray(np.bincount(owners[failed], minlength=words.shape[1]) == 0)

    def _opened(self, family: Children, needs: Array, matches: Array) -> Array:
        """Which words stand in a clause or after a preposition that the entry lacks."""
        shard, rules = self.shard, language(self.shard.language)
        before = family.children < family.heads[family.owners]
        between = before & (family.children > matches[family.owners, 0])
        partitive = shard.lemmas.find_all([*rules.noun_prepositions] if rules.genders else [])
        case = family.being(Role.CASE) & ~is_in(shard.lemma[family.children], partitive)
        verbs = among(shard.tags(matches), VERBS)  # in *of eggs laid*, the preposition is another's
        heads_verb = (verbs & (shard.heads(matches) == family.heads[:, None])).any(axis=1)
        return np.asarray(
            ((needs & Need.BARE != 0) & family.any(among(family.roles, _OPENERS) & between))
            | ((needs & Need.NO_PREPOSITION != 0) & family.any(case & before) & ~heads_verb)
        )

    def _looser(self, labelled: Array, flat: Array, sound: Array) -> Array:
        governor, shard = self.governor, self.shard
        attached = labelled | (self.heads == governor) | self.untested
        attached |= self.asks(Need.THROUGH_SLOT) & (self.above == governor)
        over = shard.heads(governor)
        near = (self.above == governor) | (self.heads == over)
        near |= (over == self.words) | (shard.heads(over) == self.words)
        essential = self.asks(Need.ESSENTIAL)
        first, last = extent(np.where(essential, self.words, -1).T)
        room = WINDOW + len(self.words) + self.of(self.batch.gaps).sum(axis=0)
        level = np.where(sound | (last - first < room), Level.WINDOW, NO_LEVEL)
        level[(attached | near | ~essential).all(axis=0) & ~flat] = Level.CONNECTED
        level[(attached & self.found).all(axis=0) & ~flat] = Level.UNLABELLED
        return level
