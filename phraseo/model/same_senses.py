"""Telling where two sources give the same sense of an entry. In doubt, they do not."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import combinations

from phraseo.model.entry import Sense
from phraseo.model.language import language
from phraseo.model.text import key

STEM = 7
ALIKE = 0.75
"""The least cosine of two definitions' stems."""
OPENING, NAMED = 0.9, 0.8
"""How sure it is if they open with the same clause, or if one opens with the other's synonym."""
_ASIDE = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]+")
Stems = frozenset[str]
Synonyms = Callable[[Sense], Collection[str]]
"""The other words of a sense's synsets, if it is their first meaning."""


def same_senses(senses: Sequence[Sense], code: str, synonyms: Synonyms) -> list[tuple[str, str]]:
    """The ids of pairs from two sources, in which each is the other's one best match."""
    if len({sense.source for sense in senses}) < 2:
        return []
    clauses = {sense.id: _clauses(sense.definition, code) for sense in senses}
    names = {
        s.id: {_stems(word, code) for word in synonyms(s)} if s.synsets else () for s in senses
    }

    def similarity(one: Sense, other: Sense) -> float:
        first, second = clauses[one.id], clauses[other.id]
        if not set(one.synsets).isdisjoint(other.synsets):
            return 1
        if any(own and own[0] in names[far.id] for own, far in ((first, other), (second, one))):
            return max(NAMED, _cosine(first, second))
        return max(OPENING * (bool(first) and first[:1] == second[:1]), _cosine(first, second))

    fits = {
        (one, other): fit
        for one, other in combinations(senses, 2)
        if one.source != other.source
        and _agree(one, other, code)
        and (fit := similarity(one, other)) >= ALIKE
    }

    def has_rival(pair: tuple[Sense, Sense]) -> bool:
        sources = {sense.source for sense in pair}
        others = (
            p for p in fits if p != pair and {*p} & {*pair} and {s.source for s in p} == sources
        )
        return any(fits[other] >= fits[pair] for other in others)

    return [(pair[0].id, pair[1].id) for pair in fits if not has_rival(pair)]


def _agree(one: Sense, other: Sense, code: str) -> bool:
    """Brackets inside a definition name its objects: "to cause (a vehicle) to stop"."""
    objects = [
        _stems(" ".join(_ASIDE.findall(sense.definition.lstrip("( "))), code)
        for sense in (one, other)
    ]
    if all(objects) and objects[0].isdisjoint(objects[1]):
        return False
    stated = (
        (one.category, other.category),
        (one.frame, other.frame),
        (one.definition_language, other.definition_language),
    )
    return all(ours == theirs or not (ours and theirs) for ours, theirs in stated)


def _clauses(definition: str, code: str) -> list[Stems]:
    parts = re.split(r"[;.]", _ASIDE.sub("", definition))
    return [stems for part in parts if (stems := _stems(part, code))]


def _stems(text: str, code: str) -> Stems:
    """Particles and negations stay, since they change what a verb means."""
    rules = [language(code), language("en")]
    return frozenset(
        word[:STEM]
        for word in _WORD.findall(key(text))
        if not any(word in r.articles or word == r.infinitive_marker for r in rules)
        and not any(word in each for r in rules for each in r.slots.values())
    )


def _cosine(first: list[Stems], second: list[Stems]) -> float:
    one, other = (Stems().union(*clauses) for clauses in (first, second))
    negated = {bool(each & language("en").negative_words) for each in (one, other)}
    return (len(negated) == 1) * len(one & other) / float((len(one) * len(other)) ** 0.5 or 1)
