"""What the lexicon knows of one word as a stand-in for another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import log1p

import numpy as np

from phraseo.arrays import Array, Strings, locate
from phraseo.corpus.roles import TAG
from phraseo.corpus.shard import evenly_spread
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.lexicon.variants.pair_index import SAMPLED_SHARDS
from phraseo.model.patterns import VERB_OBJECT
from phraseo.model.source import COUNTED, SPACES, WORDNETS
from phraseo.model.synset_index import SynsetIndex

KEPT_WORDS = 1 << 13
OPEN_TAGS = ("VERB", "NOUN", "ADJ", "ADV")
_WORDS = Derived("stand-ins", (*COUNTED, *SPACES, *WORDNETS, "neighbours"))
_LISTED = Derived("listed", WORDNETS)
_RATES = Derived("word rates", COUNTED)
_LEMMAS = Derived("opened lemmas", COUNTED)
_USAGE = Derived("word usage", COUNTED, slow=True)
_OPENED = Derived("opened word usage", COUNTED)
Strengths = dict[str, float]


@dataclass(frozen=True)
class StandIns:
    """Each table has the strongest first. A wordnet's relation is stronger in commoner senses."""

    near: Strengths
    source: str
    """Where the `near` words are from."""
    synonyms: Strengths
    broader: Strengths
    """Also the narrower words, and the similar adjectives."""
    sisters: Strengths
    opposites: Strengths


def is_listed(view: LanguageView) -> Callable[[str, str], bool]:
    """Whether a wordnet has a lemma in a part of speech."""

    def listed(lemma: str, upos: str) -> bool:
        return bool(len(index.synsets_of(lemma, view.code, upos)))

    index = view.wordnets.index
    return view.cache.value(_LISTED, lambda: lru_cache(8 * KEPT_WORDS)(listed))


def _lemmas(view: LanguageView) -> tuple[Strings, Array]:
    """Kept open, because the table remembers the words that were sought in it."""
    return view.cache.value(_LEMMAS, lambda: view.corpora.lemma_table)


def word_rates(view: LanguageView) -> Callable[[str], float]:
    """The logarithm of a lemma's uses per million words."""

    def make() -> Callable[[str], float]:
        counts = view.corpora.pairs
        scale = 1e6 / max(counts.words, counts[VERB_OBJECT].total, 1)
        lemmas, uses = _lemmas(view)
        return lru_cache(8 * KEPT_WORDS)(lambda word: log1p(uses[lemmas.find(word)] * scale))

    return view.cache.value(_RATES, make)


def usage_table(view: LanguageView) -> Mapping[str, Array]:
    def build() -> Stored:
        from phraseo.spaces.word_usage import word_usage

        shards = evenly_spread(view.corpora.shards, SAMPLED_SHARDS)
        return word_usage(shards, view.corpora.lemma_table[0]) if shards else {}, {}

    return view.cache.value(_OPENED, lambda: view.cache.arrays(_USAGE, build)[0])


def compared_usage(view: LanguageView, swaps: Sequence[tuple[str, str, str]]) -> Array:
    """For each old word, new word and tag: the cosine of their grammatical contexts, how much
    they meet in a sentence, how often they are coordinated, and the gaps in their valency.

    Opposites meet, as *open* and *shut* do. *Go* and *send* differ in their valency.
    """
    table, lemmas = usage_table(view), _lemmas(view)[0]
    keys = np.array([[lemmas.find(w) << 5 | TAG.get(tag, 0) for w in both] for *both, tag in swaps])
    old, new = (locate(table["keys"], each) for each in keys.T)
    vectors, rates = table["vectors"], table["rates"]
    both = np.minimum(old, new) * len(rates) + np.maximum(old, new)
    met, joined = table["met"][locate(table["met_keys"], both)].T
    columns = (
        np.einsum("ij,ij->i", vectors[old], vectors[new], dtype=np.float32) / 127**2,
        np.log((met + 1) / (rates[old] * rates[new] + 1)),
        np.log1p(joined),
        np.sqrt(joined / (met + 3)),
        np.abs(table["valency"][old] - table["valency"][new]),
    )
    return np.asarray(np.column_stack(columns) * ((old >= 0) & (new >= 0))[:, None])


def stand_ins(view: LanguageView, lemma: str, upos: str) -> StandIns:
    kept = view.cache.value(_WORDS, lambda: lru_cache(KEPT_WORDS)(partial(_stand_ins, view)))
    return kept(lemma, upos)


def _stand_ins(view: LanguageView, lemma: str, upos: str) -> StandIns:
    near, source = {}, ""
    sources = [each for each in view.near_words.sources() if each not in ("wordnet", "counts")]
    for source in sources or ["counts"] * bool(view.corpora.counted) if upos in OPEN_TAGS else ():
        if words := view.near_words.of([lemma], upos, source).get(lemma):
            near = {word: 1 / (1 + rank / 4) for rank, word in enumerate(words)}
            break
    index = view.wordnets.index
    own = index.synsets_of(lemma, view.code, upos)
    weights = 1 / np.sqrt(1 + np.arange(len(own)))
    risen, above = index.related(own, ["hypernym"])
    fallen, sisters = index.related(above, ["hyponym"])
    linked, relatives = index.related(own, ["hypernym", "hyponym", "similar", "verb_group"])
    opposed, opposites = index.related(np.append(own, above), ["antonym"])
    crowd = np.sqrt(np.bincount(fallen)[fallen])
    rings = (
        (own, weights),
        (relatives, weights[linked]),
        (sisters, weights[risen[fallen]] / crowd),
        (opposites, np.append(weights, weights[risen] / 2)[opposed]),
    )
    return StandIns(near, source, *(_members(index, view.code, lemma, upos, *r) for r in rings))


def _members(
    index: SynsetIndex, code: str, lemma: str, upos: str, synsets: Array, weights: Array
) -> Strengths:
    owners, senses = index.members(synsets, code)
    single = index.single[index.word[senses]]
    owners, senses = owners[single], senses[single]
    words, which = np.unique(index.word[senses], return_inverse=True)
    holders, theirs = index.senses(words, upos)
    first = np.append(theirs, 0)[holders.searchsorted(np.arange(len(words)))]
    ranks = np.abs(senses - first[which])
    totals = np.bincount(which, weights[owners] / np.sqrt(1 + ranks), len(words)).clip(max=1.5)
    order = np.argsort(-totals, kind="stable")
    found = dict(zip(index.words.take(words[order]), totals[order].tolist(), strict=True))
    found.pop(lemma, None)
    return found
