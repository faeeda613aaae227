"""Pairs of the corpus as entries in their full wording, each with an example."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.citations import citation
from phraseo.corpus.cited_uses import CitedUse, is_subject, pair_uses
from phraseo.corpus.lines import written
from phraseo.corpus.shard import Shard
from phraseo.lexicon.resources.view import LanguageView
from phraseo.model import patterns
from phraseo.model.candidates import DISCOVERED
from phraseo.model.entry import Component, Entry
from phraseo.model.forms import identity
from phraseo.model.forms.citation import cited, possessor
from phraseo.model.patterns import NOMINAL, Pair
from phraseo.model.shapes import pair_entry, shape_of
from phraseo.model.spotting import Span
from phraseo.model.text import key

MAX_WORDS = 12
"""No wording that discovery gives is longer."""
SECOND_SHARE = 0.05
"""A pair's other article must have this share of the uses that the first has."""
_ARTICLES = {
    "Ind": patterns.NOUN_PATTERNS.index(("indefinite", "singular")),
    "Def": patterns.NOUN_PATTERNS.index(("definite", "singular")),
}


@dataclass(frozen=True)
class Worded:
    entry: Entry
    example: str | None = None
    spans: tuple[Span, ...] = ()
    sentence_id: str | None = None
    corpus: str = ""
    doubtful: bool = False
    """Whether its lines do not show a whole citation form."""


def worded_pairs(
    view: LanguageView,
    relation: str,
    units: Sequence[Pair],
    scheduler: str | None = None,
    only: Array | None = None,
) -> list[Worded]:
    """`only` names the pattern that each pair is to be worded in."""
    from phraseo.corpus.workers import map_shards

    counts, shards = view.corpora.pairs[relation], view.corpora.shards
    frequencies = counts.frequency(*counts.find(units))
    if only is not None:
        seen = counts.patterns(*counts.find(units), len(patterns.NOUN_PATTERNS))
        frequencies = seen[np.arange(len(units)), only]
    grow, rules = relation != patterns.ADJECTIVE_NOUN, view.forms.rules
    found: dict[int, list[tuple[Shard, CitedUse]]] = defaultdict(list)
    sample = partial(pair_uses, relation, units, frequencies, grow, only=only)
    parts = map_shards(sample, shards, scheduler)
    for shard, part in zip(shards, parts, strict=True):
        for number, use in part:
            found[number].append((shard, use))
    worded = []
    for number, unit in enumerate(units):
        uses = found[number]
        # A passive leaves a prepositional phrase as it is, with its case and its article.
        as_it_is = relation == patterns.VERB_PREPOSITION_NOUN and bool(rules.genders)
        if any(use.plain or as_it_is for _, use in uses):
            best = citation([use for _, use in uses], rules, relation if grow else None)
            doubtful = best.doubtful or (
                relation == patterns.VERB_OBJECT
                and is_subject(unit, [use for _, use in uses], int(frequencies[number]), shards)
            )
            worded.append(_with_example(best.entry, uses[best.use][0], best.positions, doubtful))
        elif uses:
            shard, use = max(uses, key=lambda each: each[1].quality)
            worded.append(_with_example(_by_pattern(view, relation, unit), shard, use.own, True))
        else:
            worded.append(Worded(_by_pattern(view, relation, unit)))
    return worded


def article_of(entry: Entry) -> str | None:
    """`Def` or `Ind`, if its main noun has an article."""
    below = (entry.components[at] for at in entry.dependents(shape_of(entry).dependent[-1]))
    kinds = (part.feature("Definite") for part in below if not part.optional)
    return next(filter(_ARTICLES.__contains__, kinds), None)


def second_wordings(
    view: LanguageView, relation: str, first: Sequence[tuple[Pair, Entry]], least: int
) -> Iterator[tuple[int, Worded]]:
    """By place, the pairs with their other article: *take the stand* beside *take a stand*."""
    if not (first and relation in NOMINAL and view.corpora.with_lines):
        return
    counts, others = view.corpora.pairs[relation], {}
    seen = counts.patterns(*counts.find([unit for unit, _ in first]), len(patterns.NOUN_PATTERNS))
    for at, (_, entry) in enumerate(first):
        if article := article_of(entry):
            own, other = _ARTICLES[article], _ARTICLES["Def" if article == "Ind" else "Ind"]
            if seen[at, other] >= max(least, SECOND_SHARE * seen[at, own]):
                others[at] = other
    units, only = [first[at][0] for at in others], np.array([*others.values()])
    found = worded_pairs(view, relation, units, only=only) if others else []
    for at, worded in zip(others, found, strict=True):
        if article_of(worded.entry) not in (None, article_of(first[at][1])):
            yield at, worded


def _by_pattern(view: LanguageView, relation: str, unit: Pair) -> Entry:
    """The pair with the determiner and the number of its commonest pattern."""
    entry, known = pair_entry(relation, *unit, view.code), view.rules
    counts = view.corpora.pairs[relation]
    seen = counts.patterns(*counts.find([unit]), len(patterns.NOUN_PATTERNS))[0]
    if relation not in NOMINAL or not seen.any() or not known.name:
        return entry
    determiner, number = patterns.NOUN_PATTERNS[int(np.argmax(seen))]
    *parts, noun = entry.components
    place = len(parts) + (determiner in ("definite", "indefinite", "possessive"))
    parts = [replace(each, head=place) if each.relation == "case" else each for each in parts]
    if determiner == "possessive":
        parts.append(possessor("self", place, known))
    elif place > len(parts):
        definite = determiner == "definite"
        article = min(known.definite_articles if definite else known.indefinite_articles)
        features = f"Definite={'Def' if definite else 'Ind'}|PronType=Art"
        parts.append(Component(article, article, "DET", place, "det", features))
    parts.append(replace(noun, features=f"Number={'Plur' if number == 'plural' else 'Sing'}"))
    ordered = cited(parts, known)
    form = view.forms.reword(ordered, {place - known.verb_last: noun.lemma})
    return view.forms.analyse(form, verbal=True)


def attested_pair(view: LanguageView, expression: str) -> tuple[str, Pair, Worded] | None:
    """The pair whose wording this is, with its relation."""
    analysed = view.forms.analyse(expression)
    typed = key(expression).split()
    if len(typed) > MAX_WORDS:
        return None
    words = {part.lemma for part in analysed.components} | set(typed)
    words |= {lemma for word in typed for lemma in view.forms.vocabulary().lemmas(word, False)}
    words = set(sorted(filter(None, words))[: 2 * MAX_WORDS])
    names = [" ".join(each) for size in (1, 2, 3) for each in permutations(sorted(words), size)]
    for relation in dict.fromkeys((*DISCOVERED, *patterns.RELATIONS)):
        counts = view.corpora.pairs[relation]
        heads = np.unique(counts.heads.find_all(names))
        dependents = np.unique(counts.dependents.find_all([*names, patterns.REFLEXIVE]))
        for i, j in np.argwhere(counts.frequency(heads[:, None], dependents[None])).tolist():
            unit = counts.heads[heads[i]], counts.dependents[dependents[j]]
            worded = worded_pairs(view, relation, [unit])[0]
            if identity(worded.entry) == identity(analysed):
                return relation, unit, worded
    return None


def _with_example(entry: Entry, shard: Shard, positions: list[int], doubtful: bool) -> Worded:
    sentence = int(shard.sentences(np.array(positions[:1]))[0])
    start, stop = shard.starts[sentence : sentence + 2].tolist()
    text, spans = written(shard, start, stop, set(positions))
    return Worded(entry, text, tuple(spans), shard.sentence_id(sentence), shard.corpus, doubtful)
