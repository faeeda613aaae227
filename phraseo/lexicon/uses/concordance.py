"""Concordances: the lines behind every count."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.excerpts import Excerpts
from phraseo.corpus.facets import Facet
from phraseo.corpus.levels import Level
from phraseo.corpus.lines import with_particles, written
from phraseo.corpus.matcher import Matches
from phraseo.corpus.shard import Shard
from phraseo.errors import one_of
from phraseo.interface import command
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.uses.classifier import SUREST, Classifier
from phraseo.lexicon.uses.examples import Judged, plain_order
from phraseo.lexicon.uses.matching import Found, Matching, line_id
from phraseo.lexicon.uses.summaries import usual_forms
from phraseo.measures.arithmetic import logistic
from phraseo.model.entry import Entry, Expression
from phraseo.model.harvest import Harvest, about
from phraseo.model.lines import LEVELS, Group, Match, Selection
from phraseo.model.scores import CanonicalForm

ORDERS = ("corpus", "best", "random")
USAGES = ("literal", "idiomatic")
MAX_CONTEXT = 20


@dataclass(eq=False)
class Concordance:
    _resources: Resources
    _lookup: Lookup
    _matching: Matching
    _classifier: Classifier

    def find(
        self,
        expression: Expression,
        selection: Selection | None = None,
        *,
        language: str | None = None,
        limit: int = 0,
        offset: int = 0,
        order: str = "corpus",
        seed: int = 0,
        context: int = 0,
        predict: bool = False,
    ) -> list[Match]:
        """The lines of any expression, entry or not. A `limit` of 0 gives all.

        `order` is `corpus`, `random` (by `seed`), or `best`, which puts good examples
        first. `context` is the number of sentences to add on each side.
        """
        found = self.selected(self._lookup.resolve(expression, language), selection)
        predict = predict or bool(selection and selection.usage)
        return self.lines(found, picked(found, order, seed, offset, limit), context, predict)

    def count(
        self,
        expression: Expression,
        selection: Selection | None = None,
        *,
        language: str | None = None,
    ) -> int:
        """The number of lines that `find` gives."""
        entry = self._lookup.resolve(expression, language)
        known = self._matching.known_count(entry) if selection in (None, Selection()) else None
        return len(self.selected(entry, selection)) if known is None else known

    def group(
        self,
        expression: Expression,
        by: str,
        selection: Selection | None = None,
        *,
        language: str | None = None,
    ) -> list[Group]:
        """Count the lines by a dimension, a slot, a component, `level`, `label` or `usage`."""
        found = self.selected(self._lookup.resolve(expression, language), selection)
        if by == "usage":
            return groups([line.predicted or "" for line in self.lines(found, None, 0, True)])
        if by == "label":
            return groups([label or "none" for part in found.parts for label in found.labels(part)])
        if by == "level":
            return groups([level for part in found.parts for level in _levels(found, part)])
        facet = found.facets.parse(by)
        return facet_groups(found, facet)

    def canonical_forms(
        self, expression: Expression, language: str | None = None
    ) -> list[CanonicalForm]:
        """The patterns that stand out among its uses, commonest first; none below five uses."""
        entry = self._lookup.resolve(expression, language)
        return usual_forms(
            self._resources.of(entry.language), entry, self._matching.counted(entry).parts
        )

    def harvested(self, expression: Expression, language: str | None = None) -> Harvest | None:
        """How much text its lines come from; None if it has not been harvested."""
        entry = self._lookup.resolve(expression, language)
        corpora = self._resources.of(entry.language).corpora.of_entry(entry)
        if not (records := corpora.records):
            return None
        parts = self._matching.found(entry).parts
        sentences = sum(each.sentences for each in records)
        candidates = sum(each.candidates for each in records)
        words = sum(shard.size for shard in corpora.shards_of(corpora.with_lines or corpora.all))
        return Harvest(
            entry.form,
            sum(map(len, parts)),
            sum(len(part) for part in parts if isinstance(part.shard, Excerpts)),
            words + sum(each.words for each in records),
            *(words, sentences, candidates, corpora.capped),
        )

    def coverage(self, expression: Expression, language: str | None = None) -> str:
        """How much of the indexed texts was searched for it, in words; empty if there are none."""
        entry = self._lookup.resolve(expression, language)
        corpora = self._resources.of(entry.language).corpora
        if not corpora.texts:
            return ""
        if harvest := self.harvested(entry):
            return f"In all, '{entry.form}' has {harvest.summary}"
        words = about(sum(source.sizes["words"] for source in corpora.with_lines or corpora.all))
        return (
            f"Only a sample of {words} words was searched for '{entry.form}'. "
            f"To search the rest, use {command('harvest')}."
        )

    def lack_of_lines(self, language: str | None = None) -> str | None:
        """Why no figure has lines behind it, in words; None if the lexicon counts a corpus."""
        return self._resources.of(language).corpora.lack_of_lines

    def selected(self, entry: Entry, selection: Selection | None = None) -> Found:
        found = self._matching.found(entry, selection)
        if not (selection and selection.usage and found.parts):
            return found
        wanted = one_of(selection.usage, USAGES, "usage")
        kept = np.array([line.predicted == wanted for line in self.lines(found, None, 0, True)])
        return found.only(kept)

    def lines(
        self, found: Found, chosen: Array | None, context: int = 0, predict: bool = False
    ) -> list[Match]:
        """Write out all the matches, or those with these numbers in this order."""
        chosen = np.arange(len(found)) if chosen is None else chosen
        lines: dict[int, Match] = {}
        start = 0
        for part in found.parts:
            numbers = chosen[(chosen >= start) & (chosen < start + len(part))]
            if len(numbers):
                matches = part[numbers - start]
                columns = (
                    _levels(found, matches),
                    found.facets.forms(matches),
                    found.labels(matches),
                )
                for number, words, level, form, label in zip(
                    numbers.tolist(), matches.words.tolist(), *columns, strict=True
                ):
                    lines[number] = line_of(
                        part.shard, words, context, level=level, form=form, label=label
                    )
            start += len(part)
        ordered = [lines[number] for number in chosen.tolist()]
        if not (predict and ordered):
            return ordered
        verdicts = self._classifier.predict(found.entry, ordered)
        if not verdicts:
            whole = self._matching.counted(found.entry)
            verdicts = verdicts_of(Judged(found, whole).estimated[chosen])
        predictions = zip(ordered, verdicts, strict=True)
        return [
            replace(line, predicted=label, confidence=sure) for line, (label, sure) in predictions
        ]


def verdicts_of(odds: Array) -> list[tuple[str, float]]:
    """A label and its confidence, from the log odds of a literal use."""
    sure = logistic(np.abs(odds)).round(4).clip(max=SUREST).tolist()
    return [(USAGES[bool(each <= 0)], p) for each, p in zip(odds.tolist(), sure, strict=True)]


def groups(values: list[str], lines: int = 0) -> list[Group]:
    counted = sorted(Counter(values).items(), key=lambda item: (-item[1], item[0]))
    return [Group(value, count, count / (lines or len(values))) for value, count in counted]


def facet_groups(found: Found, facet: Facet) -> list[Group]:
    """A line with two adjectives is in two groups."""
    rows = (row for part in found.parts for row in found.facets.values(part, facet))
    return groups([value for row in rows for value in row], len(found))


def picked(
    lines: Found | Sequence[Matches], order: str, seed: int, offset: int, limit: int
) -> Array:
    """The numbers of the matches to show."""
    parts = lines.parts if isinstance(lines, Found) else lines
    numbers = np.arange(sum(map(len, parts)))
    order = one_of(order, ORDERS, "order")
    if order == "random":
        numbers = np.random.default_rng(abs(seed)).permutation(numbers)
    elif order == "best" and parts:
        numbers = Judged(lines).order() if isinstance(lines, Found) else plain_order(parts)
    return numbers[offset : offset + limit if limit else None]


def line_of(shard: Shard, words: list[int], context: int, **fields: Any) -> Match:
    words = [at for at in words if at >= 0]
    sentence = int(shard.starts.searchsorted(words[0], "right")) - 1
    start, stop = shard.starts[sentence : sentence + 2].tolist()
    text, spans = written(shard, start, stop, with_particles(shard, words))
    first, last, document = spans[0][0], spans[-1][1], shard.document(sentence)

    def around(others: range) -> list[str]:
        inside = (at for at in others if at in shard.stretch(sentence))
        same = (at for at in inside if shard.document(at) is document)
        return [written(shard, *shard.starts[at : at + 2].tolist())[0] for at in same]

    context = min(context, MAX_CONTEXT)
    before, after = shard.beyond(sentence, context) if context > 0 else ([], [])
    return Match(
        sentence_id=shard.sentence_id(sentence),
        text=text,
        left=text[:first],
        match=text[first:last],
        right=text[last:],
        corpus=shard.corpus,
        file=document["file"],
        document=document.get("id", ""),
        line=line_id(shard, sentence, words),
        spans=tuple(spans),
        before=" ".join([*before, *around(range(sentence - context, sentence))][-context:]),
        after=" ".join([*around(range(sentence + 1, sentence + 1 + context)), *after][:context]),
        **fields,
    )


def _levels(found: Found, matches: Matches) -> list[str]:
    """Heads guessed from tags are no tree, so matches on them are called `tags`."""
    if not matches.shard.parsed:
        return ["tags" if level <= Level.TREE else "window" for level in matches.level.tolist()]
    canonical = (matches.level == Level.TREE) & ~found.facets.near_misses(matches)
    return [LEVELS[level] for level in np.where(canonical, Level.CANONICAL, matches.level).tolist()]
