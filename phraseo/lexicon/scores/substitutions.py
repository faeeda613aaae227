"""Substitutions: an expression with a near word in the place of one of its own, and its count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import log2, prod

import numpy as np

from phraseo.corpus.frames import count_fillers, word_frames
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.scores.fixedness import VARIED_TAGS, measure_expressions
from phraseo.measures.arithmetic import optional, ratio
from phraseo.measures.association import pmi
from phraseo.model.entry import Component, Entry
from phraseo.model.shapes import content_words, shape_of, unsubstitutable

NEAR_BY_DEFAULT = 20
MAX_GRID = 20
WORDNET_NEARNESS = {"synonym": 0.35, "antonym": 0.25, "co-hyponym": 0.1, "same partners": 0.2}
"""What a relation adds to the cosine, in the order of variants."""


@dataclass
class Substitute:
    """A near word for one component."""

    component: int
    lemma: str
    sources: list[str] = field(default_factory=list)
    cosine: float | None = None
    bonus: float = 0.0
    uses: int = 0
    """Its own frequency, in any use."""

    @property
    def nearness(self) -> float:
        return max(self.cosine or 0.0, 0.0) + self.bonus


@dataclass
class Substitution:
    entry: Entry
    """The variant, as an analysed expression."""
    substitutes: tuple[Substitute, ...] = ()
    frequency: int | None = None
    pmi: float | None = None

    @property
    def rank(self) -> int:
        """The attested ones come first."""
        return int(not self.frequency)

    @property
    def merit(self) -> float:
        """High for a near word that is used here more than by chance."""
        nearness = prod(each.nearness for each in self.substitutes)
        if not self.frequency:
            return nearness * min(
                (log2(2 + min(each.uses, 200)) for each in self.substitutes), default=8
            )
        strength = 3.0 if self.pmi is None else min(max(self.pmi, 0.2), 4.0)
        return nearness**3 * log2(0.25 + min(self.frequency, 30)) * strength


def substitutions(
    view: LanguageView,
    entry: Entry,
    source: str | None = None,
    k: int | None = None,
    min_frequency: int = 0,
    synsets: Sequence[str] = (),
) -> list[Substitution]:
    offered = _substitutes(view, entry, source, synsets, k)
    offered = [[each for each in row if each.uses >= min_frequency] for row in offered]
    choices: Iterable[tuple[Substitute | None, ...]] = [(each,) for row in offered for each in row]
    if k is not None:
        offered = [
            sorted(row, key=lambda each: (-each.nearness, -each.uses))[:k] for row in offered
        ]
        choices = [(each,) for row in offered for each in row]
        if len(offered) == 2:
            choices = [both for both in product(*([None, *row] for row in offered)) if any(both)]
    chosen = [tuple(filter(None, choice)) for choice in choices]
    candidates = [Substitution(with_substitutes(entry, words), words) for words in chosen]
    _count(view, entry, candidates)
    return candidates


def _substitutes(
    view: LanguageView, entry: Entry, source: str | None, synsets: Sequence[str], k: int | None
) -> list[list[Substitute]]:
    """The near words of each content word that a stated constraint does not fix."""
    sources = view.near_words.sources(source)
    fixed = unsubstitutable(entry)
    rows = []
    for index in content_words(entry):
        part = entry.components[index]
        if part.upos not in VARIED_TAGS or fixed & {None, index}:
            continue
        found: dict[str, Substitute] = {}
        for kind in sources:
            near = view.near_words.of([part.lemma], part.upos, kind, synsets)
            ranked = list(near.get(part.lemma, {}).items())
            for rank, (word, how) in enumerate(
                ranked[: None if kind == "wordnet" or k else NEAR_BY_DEFAULT]
            ):
                each = found.setdefault(word, Substitute(index, word))
                each.sources.append(f"{kind}:{how}" if isinstance(how, str) else kind)
                if isinstance(how, str):
                    each.bonus += WORDNET_NEARNESS[how] * (0.2 + 0.8 / (1 + rank / 10))
                elif kind == "neighbours":
                    each.bonus += 0.3 / (1 + rank / 10)
                else:
                    each.cosine = how
        for word in (part.lemma, *part.alternatives):
            found.pop(word, None)
        _describe(view, list(found.values()), part.lemma, part.upos)
        rows.append(list(found.values()))
    return rows


def _describe(view: LanguageView, substitutes: list[Substitute], lemma: str, upos: str) -> None:
    """Fill in each near word's frequency, and its cosine if the lexicon has a space."""
    words = [each.lemma for each in substitutes]
    uses = view.corpora.lemma_frequencies(words)
    cosines = np.full(len(words), np.nan)
    if space := view.spaces.space():
        own, others = space.vectors([lemma], upos)[0], space.vectors(words, upos)
        cosines = ratio(others @ own, np.linalg.norm(others, axis=1) * np.linalg.norm(own))
    for each, cosine in zip(substitutes, cosines, strict=True):
        each.uses, each.cosine = uses[each.lemma], each.cosine or optional(cosine)


def _count(view: LanguageView, entry: Entry, candidates: list[Substitution]) -> None:
    shape = shape_of(entry)
    if not (candidates and view.corpora.counted):
        return
    if shape.plain:
        counts = view.corpora.pairs[shape.relation]
        table = counts.contingency(*counts.find([shape.units(each.entry) for each in candidates]))
        for each, count, score in zip(candidates, table.pair.tolist(), pmi(table), strict=True):
            each.frequency, each.pmi = int(count), optional(score)
    elif shards := view.corpora.shards:
        frames = {
            frame.component: frame for frame in word_frames(entry, *view.corpora.templates([entry]))
        }
        fillers = count_fillers(shards, frames.values())
        for each in candidates if frames else ():
            each.frequency = min(
                fillers[frames[word.component]][word.lemma] for word in each.substitutes
            )
        count_whole(view, [each for each in candidates if each.frequency])


def count_whole(view: LanguageView, candidates: Sequence[Substitution]) -> None:
    """Count each as an expression of its own, as `score` would."""
    table = measure_expressions(view, [each.entry for each in candidates])[0].table
    for each, count, score in zip(candidates, table.pair, pmi(table), strict=True):
        each.frequency, each.pmi = None if np.isnan(count) else int(count), optional(score)


def with_substitutes(entry: Entry, substitutes: Iterable[Substitute]) -> Entry:
    parts = list(entry.components)
    for each in substitutes:
        old = parts[each.component]
        parts[each.component] = Component(
            each.lemma, each.lemma, old.upos, old.head, old.relation, old.features
        )
    return Entry(entry.form, entry.language, tuple(parts))
