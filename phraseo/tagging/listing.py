"""The uses of the lexicon's entries in a shard, with the words that PARSEME would annotate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from phraseo.arrays import Array, hashed
from phraseo.corpus.batch import Batch
from phraseo.corpus.facets import Facets
from phraseo.corpus.family import Children
from phraseo.corpus.feature_bits import code
from phraseo.corpus.levels import Level
from phraseo.corpus.matcher import Matches, displaced, match, typed_fit
from phraseo.corpus.pairs import reflexives
from phraseo.corpus.roles import TAG, VERBS, Role, Via, among
from phraseo.corpus.templates import Need
from phraseo.model.entry import Entry
from phraseo.model.shapes import CONTENT_TAGS, has_verb_root, may_be_literal
from phraseo.tagging.editions import parseme_category
from phraseo.tagging.words import HashedWords, stacked
from phraseo.usage.entry_cues import EntryCues
from phraseo.usage.literal_lines import literal_model

VERSATILE = 8
"""A verb that heads more entries than this goes freely with any preposition, adverb or pronoun."""
UNDOUBTED = -6.0
_BLOCK = 2500
"""So many uses are estimated together. More would need fresh memory for their vectors."""
_ARTICLES = [code("determiner", kind) for kind in ("definite", "indefinite")]


@dataclass(frozen=True)
class Listed:
    entry: Entry
    lists: str = ""
    """The wordnets and dictionaries that have it, which the classifier weighs."""
    trusted: bool = False
    """Whether to tag it wherever it has its usual form, whatever the classifier would say."""
    weighed: bool = False
    """Whether its uses are candidates for the classifier."""
    barred: bool = False
    """Whether an editor rejected or removed it."""


@dataclass(frozen=True)
class ListedUses:
    entry: Array
    """Indexes into `Listing.entries`."""
    head: Array
    words: Array
    """With articles, unless it is a light verb construction; without governed prepositions."""
    bare: Array
    """The fixed words alone."""
    usual: Array
    barred: Array
    """Whether the entry is barred, or the use breaks one of its stated constraints."""
    literal: Array
    """The log odds that it is literal or a chance match; `UNDOUBTED` if that is not estimated."""

    def __getitem__(self, chosen: Array) -> "ListedUses":
        return ListedUses(*(column[chosen] for column in vars(self).values()))


class ListedEntries:
    def __init__(self, listed: Sequence[Listed], batch: Batch) -> None:
        """The batch has a template for each, and may have been settled by a corpus."""
        self.batch, self.entries = batch, (entries := [each.entry for each in listed])
        self.weighed = np.array([each.weighed for each in listed], bool)
        self._cues = EntryCues(entries, batch.templates)
        self.trusted = np.array([each.trusted for each in listed], bool)
        self.barred = np.array([each.barred for each in listed], bool)
        self.imported = np.array([bool(each.lists) for each in listed], bool)
        self.lists = hashed(each.lists for each in listed)
        self.senses = np.array([len(each.entry.senses) for each in listed], int)
        self.categories = np.array([*map(parseme_category, entries)], str)
        self._bare = np.array([each.bare for each in entries], bool)
        self._collocations = np.array([each.category == "collocation" for each in entries], bool)
        self._verbal = np.array([*map(has_verb_root, entries)], bool)
        approved = np.array([each.status == "approved" for each in entries], bool)
        heads = self.batch.names[np.arange(len(entries)), self.batch.head]
        self.unchecked = unchecked = self.imported & ~approved
        self.phrasal = np.char.startswith(self.categories, "VPC") & (batch.sizes > 1)
        self._doubted = np.array([*map(may_be_literal, entries)], bool)
        # With one short definition to go by, the estimate would doubt every particle verb.
        linked = np.array([any(sense.synsets for sense in e.senses) for e in entries], bool)
        self._doubted |= self.phrasal & unchecked & (linked | (self.senses > 1))
        self._versatile = unchecked & (np.bincount(heads)[heads] > VERSATILE)
        self.trusted &= ~(unchecked & self._slight())

    def _slight(self) -> Array:
        """Entries whose words are mostly no expression: *know someone*, *go to*, *have got*."""
        batch = self.batch
        lone = (batch.sizes == 1) & np.array([len(e.components) > 1 for e in self.entries], bool)
        short = (batch.sizes == 2) & (batch.content.sum(axis=1) < 2)
        marked = np.char.startswith(self.categories, "VPC") | (self.categories == "IRV")
        short &= self._verbal & (self._versatile | (self.categories == "IAV"))
        short |= (batch.sizes == 2) & self._versatile & (self.categories == "MVC")
        slots = np.array([any(part.slot for part in e.components) for e in self.entries], bool)
        nouns = np.array(
            [any(p.upos in CONTENT_TAGS for p in e.components) for e in self.entries], bool
        )
        return ~marked & (lone | short | (slots & ~nouns))  # type: ignore[no-any-return]

    def uses(self, words: HashedWords) -> ListedUses:
        if not self.entries or (matches := match(words.shard, self.batch)) is None:
            none = np.zeros(0, bool)
            return ListedUses(none * 0, none * 0, stacked([]), stacked([]), none, none, none * 0.0)
        matches = matches[~displaced(matches, self.batch)]
        batch, entry = self.batch, matches.template
        category, needs = self.categories[entry], batch.needs[entry]
        pronouns = _dependents(matches, needs & int(Need.REFLEXIVE) != 0, reflexives)
        articled = np.isin(batch.determiners[entry], _ARTICLES)
        articled &= ~np.char.startswith(category, "LVC")[:, None]
        articles = _dependents(matches, articled, lambda nouns: nouns.being(Role.DETERMINER))
        governed = (needs & int(Need.THROUGH_SLOT) != 0) & (category != "IAV")[:, None]
        governed &= self._verbal[entry][:, None]
        governed &= (batch.sizes[entry] - governed.sum(axis=1) > 1)[:, None]
        articles[(articles[:, :, None] == matches.words[:, None, :]).any(axis=2)] = -1
        whole = np.hstack([np.where(governed, -1, matches.words), pronouns, articles])
        return ListedUses(
            entry,
            matches.head,
            words.whole(stacked([whole])),
            words.whole(stacked([np.hstack([matches.words, pronouns])])),
            usual := self._usual(matches),
            self.barred[entry] | self._near_misses(matches),
            self._literal(matches, usual & (self.trusted | self.weighed)[entry]),
        )

    def _literal(self, matches: Matches, wanted: Array) -> Array:
        odds, asked = np.full(len(matches), UNDOUBTED), wanted & self._doubted[matches.template]
        rows = np.flatnonzero(asked & literal_model().knows(matches.shard.language))
        for block in (rows[at : at + _BLOCK] for at in range(0, len(rows), _BLOCK)):
            odds[block] = self._cues.log_odds(matches[block], literal_model())
        return odds

    def _usual(self, matches: Matches) -> Array:
        """An idiom as it is typed, a particle that is one, and a preposition by its verb."""
        shard, batch, entry = matches.shard, self.batch, matches.template
        category, words = self.categories[entry], matches.words
        typed = typed_fit(matches, batch) >= 2 * (batch.determiners[entry] >= 0).sum(axis=1)
        typed |= self._bare[entry]
        free = np.char.startswith(category, "LVC") | self._collocations[entry]
        usual = free | (typed & (matches.via != Via.COORDINATION)) | (batch.sizes[entry] > 2)
        verbless = ~self._verbal[entry] & batch.as_worded[entry]
        usual = np.where(verbless, matches.like, usual)
        short = (batch.content[entry].sum(axis=1) < 2) & (batch.sizes[entry] > 1) & ~verbless
        particle = ((shard.roles(words) == Role.PARTICLE) & (words >= 0)).any(axis=1)
        beside = (words == matches.head[:, None] + 1).any(axis=1)
        case = ((shard.roles(words) == Role.CASE) & (words >= 0)).any(axis=1)
        adverb = beside & ~case & ~self._versatile[entry]
        usual &= np.where(self.phrasal[entry], particle | adverb, ~short | particle | beside)
        tags = shard.tags(matches.head)
        verbal = self._verbal[entry]
        usual &= ~verbal | among(tags, VERBS) | (tags == TAG["X"]) | (matches.level > Level.TREE)
        return usual

    def _near_misses(self, matches: Matches) -> Array:
        missed = np.zeros(len(matches), bool)
        for index in np.unique(matches.template).tolist():
            if self.entries[index].constraints:
                rows = np.arange(*matches.template.searchsorted([index, index + 1]))
                facets = Facets(self.entries[index], self.batch.templates[index])
                missed[rows] = facets.near_misses(matches[rows])
        return missed


def _dependents(matches: Matches, asked: Array, being: Callable[[Children], Array]) -> Array:
    """For each asked word of each match, its last dependent of some kind; else -1."""
    found = np.full(matches.words.shape, -1)
    family = Children(matches.shard, matches.words[asked])
    found[asked] = family.last(being(family))
    return found
