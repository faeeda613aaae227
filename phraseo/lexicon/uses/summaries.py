"""What the lines of many expressions add up to, and the forms that stand out among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.matcher import Matches
from phraseo.corpus.pairs import patterns_of
from phraseo.corpus.variation_counts import COLUMNS, placed, tally
from phraseo.lexicon.resources.view import LanguageView
from phraseo.measures import fixedness
from phraseo.model import patterns
from phraseo.model.entry import Entry
from phraseo.model.scores import CanonicalForm
from phraseo.model.shapes import Shape, is_pair, shape_of
from phraseo.usage.literal_lines import literal_model


@dataclass(frozen=True)
class Summary:
    """A row for each expression."""

    lines: Array
    unfiltered: Array
    """Its matches, whatever their labels and whichever entry fits them better."""
    like: Array
    """Its lines that are worded as typed."""
    patterns: list[Array]
    variation: Array
    literal: Array
    """As `LiteralModel.tally` gives it."""
    harvested: Array
    """Its lines that the counted corpora lack."""
    scale: Array
    """How many times as much text its lines come from, as those corpora have."""


def summarise(
    view: LanguageView,
    entries: Sequence[Entry],
    found: Iterable[tuple[Matches, Array]] | None = None,
) -> Summary:
    """`found` has each shard's matches, and which of them count. By default, all do."""
    corpora = [view.corpora.of_entry(each) if found else view.corpora for each in entries]
    if found is None:
        found = ((each, np.ones(len(each), bool)) for each in view.corpora.matches(entries))
    size, relations = len(entries), np.array([shape_of(entry).relation for entry in entries])
    sizes = {name: len(patterns.pattern_names(name, view.rules)) for name in {*relations}}
    seen = np.zeros((size, max(sizes.values(), default=0)), np.int64)
    (lines, unfiltered, like), variation = np.zeros((3, size), int), np.zeros((size, COLUMNS), int)
    literal, harvested = np.zeros((size, 2)), np.zeros(size, int)
    places = {shard: place for shard, *place in placed(view.corpora.shards)}
    for every, kept in found:
        unfiltered += np.bincount(every.template, minlength=size)[:size]
        matches = every[kept]
        lines += np.bincount(matches.template, minlength=size)
        like += np.bincount(matches.template[matches.like], minlength=size)
        variation += tally(matches, size, *places.get(matches.shard, ()))
        if matches.shard not in places:
            harvested += np.bincount(matches.template, minlength=size)
        literal += literal_model().tally(matches, size)
        for relation in sizes:
            own = matches if len(sizes) == 1 else matches[(relations == relation)[matches.template]]
            if len(own):
                np.add.at(seen, (own.template, patterns_of(relation, own.uses)), 1)
    rows = [row[: sizes[name]] for row, name in zip(seen, relations, strict=True)]
    apart = np.array([bool(each.records) for each in corpora], bool)
    unfiltered[apart] -= lines[apart]  # these came beside the corpora's matches
    scale = np.array([each.scale if each.records else 1.0 for each in corpora])
    return Summary(lines, unfiltered, like, rows, variation, literal, harvested, scale)


def rests_on_pair(view: LanguageView, entry: Entry) -> bool:
    """Whether its figures are those of a counted pair, because imported counts have no lines."""
    tables = len(view.corpora.counted) > len(view.corpora.with_lines)
    return is_counted_pair(view, entry) or (tables and shape_of(entry).plain)


def is_counted_pair(view: LanguageView, entry: Entry) -> bool:
    return is_pair(entry) and not view.corpora.of_entry(entry).records


def usual_forms(view: LanguageView, entry: Entry, parts: Sequence[Matches]) -> list[CanonicalForm]:
    """`parts` are its lines."""
    shape = shape_of(entry)
    names = patterns.pattern_names(shape.relation, view.rules)
    if rests_on_pair(view, entry):
        counts = view.corpora.pairs[shape.relation]
        seen = counts.patterns(*counts.find([shape.units(entry)]), len(names))[0]
    else:
        found = [patterns_of(shape.relation, part.uses) for part in parts]
        seen = np.bincount(np.concatenate([np.zeros(0, int), *found]), minlength=len(names))
    if seen.sum() < fixedness.MIN_USES or (
        shape.borrowed and shape.relation not in patterns.NOMINAL
    ):
        return []
    chosen = sorted(
        np.flatnonzero(fixedness.canonical_forms(seen)).tolist(), key=lambda at: -seen[at]
    )
    return [
        CanonicalForm(names[at], int(seen[at]), float(seen[at] / seen.sum()), *_meaning(shape, at))
        for at in chosen
    ]


def _meaning(shape: Shape, pattern: int) -> tuple[str | None, str | None, str]:
    """The determiner, number and voice that a pattern stands for."""
    if shape.relation not in patterns.NOMINAL:
        return None, None, "active"
    kinds = [(*each, "active") for each in patterns.NOUN_PATTERNS]
    return [*kinds, ("other", None, "active"), (None, None, "passive")][pattern % (len(kinds) + 2)]
