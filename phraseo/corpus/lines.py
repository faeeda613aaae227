"""Sentences as they were written, with the words of a match marked."""

from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from phraseo.arrays import Array, is_in, spread
from phraseo.corpus.roles import TAG, VERBS, Role, among
from phraseo.corpus.shard import Shard
from phraseo.model.language import language
from phraseo.model.spotting import Span

IDEAL_WORDS = 16
FEWEST_WORDS = 4
RARE_USES = 2
_NEARBY = np.array([-8, -5, -3, -2, -1, 1, 2, 3, 5, 8])
_STOPS = frozenset(".!?…。؟！？।")
_QUOTES = frozenset(["``", "''", *"\"'`‘’“”„«»()–—"])
_CUT = frozenset("bcdfghjklmnpqrstvwxz")
"""A lone consonant opens a sentence that was cut in the middle of a word."""


def written(
    shard: Shard, start: int, stop: int, marked: Collection[int] = ()
) -> tuple[str, list[Span]]:
    """The text of a run of words, and the character spans of the marked ones."""
    arrays, forms = shard.arrays, shard.strings("forms")
    words = [forms[index] for index in arrays["type.forms"][shard.types[start:stop]].tolist()]
    glued = np.unpackbits(arrays["no_space"][start // 8 : stop // 8 + 1])[start % 8 :].tolist()
    pieces = [word if tight else f"{word} " for word, tight in zip(words, glued, strict=False)]
    tokens = {}  # for each word of a contraction, the place of the whole
    if len(ranges := arrays["range.position"]):
        for index in range(*ranges.searchsorted([start, stop])):
            at = int(ranges[index]) - start
            following = min(at + int(arrays["range.length"][index]), len(words))
            words[at] = shard.strings("range.forms")[index]
            whole = words[at] if glued[following - 1] else f"{words[at]} "
            pieces[at:following] = [whole, *[""] * (following - at - 1)]
            tokens.update(dict.fromkeys(range(at, following), at))
    if words:
        last = tokens.get(len(words) - 1, len(words) - 1)
        pieces[last] = words[last]
    offsets = [0, *accumulate(map(len, pieces))]
    places = sorted({tokens.get(at - start, at - start) for at in marked if start <= at < stop})
    return "".join(pieces), [(offsets[at], offsets[at] + len(words[at])) for at in places]


def with_particles(shard: Shard, words: list[int]) -> list[int]:
    """Add the particles of separated verbs to the words, since their lemmas include them."""
    if not language(shard.language).separable_verbs:
        return words
    _, children = shard.children(np.array(words))
    verbs = shard.heads(children)
    parts = (shard.lemma[children], shard.arrays["type.lemma"][shard.types[verbs]])
    joined = map(str.__add__, *map(shard.lemmas.take, parts))
    taken = [*map(str.__eq__, joined, shard.lemmas.take(shard.lemma[verbs]))]
    chosen = (shard.roles(children) == Role.PARTICLE) | np.array(taken, bool)
    return sorted({*words, *children[chosen].tolist()})


class Quality(NamedTuple):
    """Of some sentences, as examples."""

    score: Array
    """From 0 to 1. Whole sentences of medium length, with common words, score highest."""
    whole: Array
    offensive: Array


def example_quality(shard: Shard, sentences: Array, allowed: Collection[str] = ()) -> Quality:
    """`allowed` are offensive words that belong to the expression itself."""
    starts, stops = shard.starts[sentences], shard.starts[sentences + 1]
    owners, words = spread(starts, stops)
    tags, roles, lengths = shard.tags(words), shard.roles(words), stops - starts
    lemmas = shard.lemma[words]

    def count(chosen: Array) -> Array:
        return np.bincount(owners, chosen, len(sentences))

    rare = shard.lemma_frequencies(lemmas.astype(np.intp)) <= RARE_USES
    odd = np.isin(tags, [TAG["X"], TAG["SYM"], TAG["NUM"], TAG["PROPN"]])
    marks = np.maximum(count(tags == TAG["PUNCT"]) - 2, 0)
    rude = shard.lemmas.find_all([*language(shard.language).offensive_words.difference(allowed)])
    offensive = count(is_in(lemmas, rude)) > 0
    opening, second, before_last, last = (
        shard.texts("forms", np.clip(each, starts, stops - 1))
        for each in (starts, starts + 1, stops - 2, stops - 1)
    )
    first = [b if a in _QUOTES else a for a, b in zip(opening, second, strict=True)]
    ends = (a if b in _QUOTES else b for a, b in zip(before_last, last, strict=True))
    closes = np.array([end[-1:] in _STOPS for end in ends], bool)
    opens = np.array([word[:1].isalnum() and (len(word) > 1 or word not in _CUT) for word in first])
    capital = np.array([not word[:1].islower() for word in first], bool)
    quoted = np.array([a in _QUOTES or b in _QUOTES for a, b in zip(opening, last, strict=True)])
    is_root = shard.heads(words) == words
    has_subject = count(np.isin(roles, [Role.SUBJECT, Role.PASSIVE_SUBJECT])) > 0
    is_clause = count((is_root & among(tags, VERBS)) | (roles == Role.COPULA)) > 0
    leans = np.isin(shard.tags(starts), [TAG["CCONJ"], TAG["SCONJ"]])
    whole = opens & closes & (has_subject | is_clause) & (lengths >= FEWEST_WORDS)
    whole &= (capital | ~_among_capitals(shard, sentences)) & (count(_run_on(shard, words)) == 0)
    brackets = (lemmas == shard.lemmas.find(mark) for mark in "()")
    whole &= np.equal(*map(count, brackets))
    whole &= count(lemmas == shard.lemmas.find("\ufffd")) == 0  # a lost character
    score = np.exp(-(np.log(lengths / IDEAL_WORDS) ** 2)) * 0.85 ** (count(rare | odd) + marks)
    score *= 0.5 ** (4 - (opens * 1 + closes + has_subject + is_clause))
    score *= 0.6 ** (~capital * 1 + quoted + leans)
    return Quality(score * 0.01**offensive, whole, offensive)


def _among_capitals(shard: Shard, sentences: Array) -> Array:
    """Whether a sentence near each has a capital. Some corpora are all in lower case."""
    beside = shard.starts[np.clip(np.add.outer(_NEARBY, sentences), 0, len(shard.starts) - 2)]
    capitals = [word[:1].isupper() for word in shard.texts("forms", beside.ravel())]
    return np.asarray(np.reshape(capitals, beside.shape).any(axis=0))


def _run_on(shard: Shard, words: Array) -> Array:
    """Determiners with a capital, inside a sentence: a headline has run into its text."""
    found = (shard.tags(words) == TAG["DET"]) & (shard.tags(words - 1) != TAG["PUNCT"])
    found &= words > shard.starts[shard.sentences(words)]
    around = (shard.texts("forms", np.minimum(words[found] + at, shard.size - 1)) for at in (0, 1))
    found[found] = [word.istitle() and after.islower() for word, after in zip(*around, strict=True)]
    return np.asarray(found)
