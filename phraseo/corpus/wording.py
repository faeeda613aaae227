"""Testing bindings for their wording: the typed words in order, with their forms and articles."""

from functools import cached_property

import numpy as np

from phraseo.arrays import Array, distinct, is_in
from phraseo.corpus.batch import HYPHEN, Batch
from phraseo.corpus.family import Children
from phraseo.corpus.feature_bits import Feature, code, value_of
from phraseo.corpus.observation import Uses, possessors
from phraseo.corpus.roles import NOUNS, TAG, VERBS, Role, among, bits
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Need
from phraseo.model.language import language
from phraseo.model.text import key

WINDOW = 8
"""At the loosest level, this many words may stand between an entry's words, apart from slots."""
ARTICLE_REACH = 3
_DISTANCES = np.arange(1, ARTICLE_REACH + 1)[:, None, None]
MODIFIERS = bits(Role.COMPOUND, Role.ADJECTIVE, Role.NUMBER)
"""A word in such a role belongs to another phrase, as in *make the decision makers wait*."""
_OPENING = MODIFIERS | bits(Role.DETERMINER, Role.CASE, Role.MARK, Role.POSSESSOR, Role.AUXILIARY)
_SMALL_WORDS = bits(TAG["DET"], TAG["PRON"])
_BREAKS = bits(TAG["PUNCT"], TAG["CCONJ"], TAG["SCONJ"], TAG["INTJ"])
_NONE, _INDEFINITE, _DEFINITE, _OTHER = (
    code("determiner", kind) for kind in ("none", "indefinite", "definite", "other")
)


class Bound:
    """Bindings of templates of one size. Arrays have a row for each node and a column for each
    binding, so that a test over all nodes runs along memory."""

    def __init__(self, shard: Shard, batch: Batch, template: Array, words: Array) -> None:
        self.shard, self.batch, self.template, self.words = shard, batch, template, words
        self.needs, self.found = self.of(batch.needs), words >= 0
        self.heads, self.roles = shard.heads(words), shard.roles(words)
        self.tags, self.steps = shard.tags(words), words[1:] - words[:-1]
        self._asked: dict[int, Array] = {}

    def of(self, table: Array) -> Array:
        return table.T[: len(self.words)].take(self.template, axis=1)

    def asks(self, need: int) -> Array:
        if need not in self._asked:
            self._asked[need] = self.needs & need != 0
        return self._asked[need]

    def any_asks(self, need: int) -> bool:
        return bool(self.batch.needed & need)

    def outwards(self, cells: Array) -> Array:
        """Those of these words that hang from a word outside the match."""
        for other in self.words:
            cells = cells & (self.heads != other)
        return cells

    def close(self) -> Array:
        """Whether the words are in order, and near enough to be as typed."""
        fits = (self.steps > 0) & (self.steps <= self.of(self.batch.gaps)[1:] + 2)
        return np.asarray((fits | self.moved()).all(axis=0))

    def moved(self) -> Array | bool:
        """Which steps are to or from a verb that may stand anywhere nearby."""
        if not self.any_asks(Need.FREE_ORDER):
            return False
        free = self.asks(Need.FREE_ORDER)
        return np.asarray((free[1:] | free[:-1]) & (np.abs(self.steps) <= WINDOW))


class Wording(Bound):
    def in_order(self) -> Array:
        """Whether the words stand as typed, in fitting classes, and in no other phrase."""
        words, steps = self.words, self.steps
        fits = (steps > 0) & (steps <= self._room)
        fits &= (steps == 1) | among(self._before, _SMALL_WORDS) | ~self.asks(Need.AS_TYPED)[1:]
        if (wider := steps == self._room + 1).any():
            fits |= wider & (self._modified | self._punctuated)
        if not (in_order := (fits | self.moved()).all(axis=0)).any():
            return np.asarray(in_order)
        verbal = ~self.batch.as_worded[self.template]
        modifier = self.asks(Need.NOUN | Need.AS_TYPED) & among(self.roles, MODIFIERS) & verbal
        if (adverb := self.asks(Need.AS_TYPED) & (self.roles == Role.ADVERB)).any():
            adverb &= self.heads == words + 1
            modifier |= adverb & ~among(self.shard.tags(self.heads), VERBS)
        wrong = (self.of(self.batch.articles) >= 0) & ~self._has_article & self.asks(Need.AS_TYPED)
        if (
            self.any_asks(Need.CLOSES)
            and (closes := self.asks(Need.CLOSES) & (self.heads > words)).any()
        ):
            opens = closes & among(self.roles, _OPENING)
            closes &= self._forms(words - 1, opens) != HYPHEN
            # A parser with loose trees often takes the end of *ab und zu* for a preposition.
            modifier |= (
                opens & closes & (len(words) < 3 or not language(self.shard.language).loose_trees)
            )
            wrong |= self._forms(np.minimum(words + 1, self.shard.size - 1), closes) == HYPHEN
        if modifier.any() or self.any_asks(Need.ENDS):
            wrong |= (self.outwards(modifier) | self.asks(Need.ENDS)) & ~self._at_break
        if (cells := self.asks(Need.NOUN) & among(self.tags, VERBS) & verbal).any():
            helped = (self.roles == Role.AUXILIARY) | (self.roles == Role.PASSIVE_AUXILIARY)
            wrong |= cells & (~self._as_typed | (helped & self.asks(Need.VERB)).any(axis=0))
        if self.any_asks(Need.OPENS):
            first = self.shard.starts[self.shard.sentences(words)] == words
            wrong |= self.asks(Need.OPENS) & ~first & ~among(self.shard.tags(words - 1), _BREAKS)
        return np.asarray(in_order & ~wrong.any(axis=0))

    def has_forms(self) -> Array | bool:
        batch, fits = self.batch, True
        if batch.borrowed:
            numbers, places, lemmas = zip(*batch.borrowed, strict=True)
            cells = np.array(numbers) * batch.width + places
            own = self.template * batch.width + np.arange(len(self.words))[:, None]
            foreign = is_in(
                own << 32 | self.shard.lemma[self.words],
                cells << 32 | self.shard.lemmas.find_all(lemmas),
            )
            spelt = self._forms(self.words, foreign) == self.of(batch.typed)
            fits = (spelt | ~foreign).all(axis=0)
        if not self.any_asks(Need.FORM):
            return fits
        return np.asarray(fits & (self._as_typed | ~self.asks(Need.FORM)).all(axis=0))

    def like(self, head: Array) -> Array:
        """Whether determiners, numbers and objects are as typed, with nothing put in between."""
        shard, words = self.shard, self.words
        unlike: Array = self.asks(Need.COMMON) & (self.tags == TAG["PROPN"])
        number = self.of(self.batch.numbers)
        plural = shard.feature_bits(words) & int(Feature.PLURAL) != 0
        other = self.asks(Need.SPELT) | (self.asks(Need.NOUN) & (self.tags == TAG["ADJ"]))
        if (other := other | ((number >= 0) & (plural != (number > 0)))).any():
            unlike |= other & ~self._as_typed
        if self.any_asks(Need.MODIFIABLE):
            unlike[1:] |= (self.steps == self._room + 1) & self._modified
        if self.any_asks(Need.COMPLETE):
            phrase = shard.lemmas.find_all([*language(shard.language).noun_prepositions])
            following = shard.lemma[np.minimum(words + 1, shard.size - 1)]
            unlike |= self.asks(Need.COMPLETE) & is_in(following, phrase)
        if (as_worded := self.batch.as_worded[self.template]).any():
            definite = self.of(self.batch.articles)[0] == _DEFINITE
            unlike[0] |= as_worded & definite & ~self._has_article[0]
            if (cells := self.asks(Need.POSSESSOR | Need.OWNER) & as_worded & self.found).any():
                family = Children(shard, words[cells], words.T[np.nonzero(cells)[1]])
                modifiers = family.being(Role.COMPOUND, Role.ADJECTIVE) & ~possessors(family)
                unlike[cells] |= family.any(modifiers)
        typed = self.of(self.batch.determiners)
        if (cells := (typed >= 0) & self.found & ~as_worded).any():
            nouns, wanted = words[cells], typed[cells]
            uses = Uses(shard, words.T[np.nonzero(cells)[1]], nouns, nouns, np.zeros(len(nouns)))
            quantified = (uses.determiner == _OTHER) & (wanted <= _INDEFINITE)
            fitting = (uses.determiner == wanted) | quantified | (wanted == _OTHER)
            fitting |= self._has_article[cells] & (uses.determiner == _NONE)
            unlike[cells] |= ~fitting | uses.of_noun.has(Role.COMPOUND)
        if self.any_asks(Need.BESIDE):
            adverb = (self.steps == 2) & (self._before == TAG["ADV"])
            unlike[1:] |= self.asks(Need.BESIDE)[1:] & ~((self.steps == 1) | adverb)
        if self.any_asks(Need.OBJECT) and (cells := self.asks(Need.OBJECT)).any():
            verbs = words[cells]
            uses = Uses(shard, words.T[np.nonzero(cells)[1]], verbs, verbs, np.zeros(len(verbs)))
            unlike[cells] |= ~uses.voice & (uses.complement == 0)
        if len(words) == 2 and (adjectival := self.roles == Role.ADJECTIVE).any():
            adjectival &= (self.heads == head) & among(shard.tags(head), NOUNS)
            unlike |= adjectival & (np.abs(words - head) > 1)
        return np.asarray(~(unlike & self.found).any(axis=0))

    def is_negated(self) -> Array:
        """Whether what was typed with *not* is denied. A question or a condition will do for an
        entry with two content words, and a longer one is itself without any: *give a damn*."""
        met = np.ones(len(self.template), bool)
        if self.any_asks(Need.NEGATED) and (cells := self.asks(Need.NEGATED)).any():
            rows, verbs = np.nonzero(cells)[1], self.words[cells]
            polarity = Uses(self.shard, self.words.T[rows], verbs, verbs, rows * 0).polarity
            content = self.batch.content_words[self.template[rows]]
            doubted = (polarity > 0) | (self.roles[cells] == Role.ADVERBIAL_CLAUSE)
            met[rows] = (polarity == code("polarity", "negative")) | (content + doubted >= 3)
        return met

    @cached_property
    def _before(self) -> Array:
        """The tag of the word before each but the first."""
        return self.shard.tags(self.words[1:] - 1)

    @cached_property
    def _room(self) -> Array:
        return np.asarray(self.of(self.batch.gaps)[1:] + 1)

    @cached_property
    def _modified(self) -> Array:
        modifier = among(self._before, bits(TAG["ADJ"], TAG["ADV"]))
        return np.asarray(self.asks(Need.MODIFIABLE)[1:] & modifier)

    @cached_property
    def _punctuated(self) -> Array:
        """A hyphen may stand anywhere, and a comma in a longer phrase or after an interjection."""
        marks = (self._before == TAG["PUNCT"]) & self.batch.as_worded[self.template]
        if len(self.words) == 2:
            marks &= (self._forms(self.words[1:] - 1, marks) == HYPHEN) | (
                self.tags[0] == TAG["INTJ"]
            )
        return np.asarray(marks)

    @cached_property
    def _as_typed(self) -> Array:
        typed = self.of(self.batch.typed)
        asked = (typed >= 0) & self.asks(Need.FORM | Need.SPELT | Need.NOUN)
        return np.asarray(asked & (self._forms(self.words, asked) == typed))

    def _forms(self, words: Array, cells: Array) -> Array:
        """The numbers that the forms of some words have in the batch; -1 for any other."""
        shard, numbers = self.shard, np.full(words.shape, -1)
        if len(own := shard.arrays["type.forms"][shard.types[words[cells]]]):
            forms = distinct(own)
            known = [
                self.batch.forms.get(key(each), -1) for each in shard.strings("forms").take(forms)
            ]
            numbers[cells] = np.array(known)[forms.searchsorted(own)]
        return numbers

    @cached_property
    def _has_article(self) -> Array:
        """Whether the typed article comes shortly before each word, or before its adjective."""
        wanted, seen = self.of(self.batch.articles), np.zeros(self.words.shape, bool)
        if (wanted >= 0).any():
            places = np.maximum(self.words - _DISTANCES, 0)
            kind = value_of(self.shard.feature_bits(places), "determiner") == wanted
            kind[:, 1:] &= (places[:, 1:] > self.words[:-1]) | (self.steps < 0)
            seen = kind.any(axis=0)
            seen[1:] |= seen[:-1] & (self.steps == 1) & (wanted[1:] < 0)
        return seen

    @cached_property
    def _at_break(self) -> Array:
        """Whether a mark, a conjunction or the end of the sentence follows each word."""
        shard, following = self.shard, np.minimum(self.words + 1, self.shard.size - 1)
        ends = shard.starts[shard.sentences(self.words) + 1] == self.words + 1
        return np.asarray(ends | among(shard.tags(following), _BREAKS))
