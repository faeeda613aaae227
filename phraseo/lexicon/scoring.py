"""Scores for any expressions: frequency, association and fixedness."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import Any

import numpy as np

from phraseo.arrays import Array, load_arrays
from phraseo.corpus.counts import PairCounts
from phraseo.corpus.matcher import Matches, match
from phraseo.corpus.templates import Batch
from phraseo.errors import InputError, one_of
from phraseo.lexicon.evidence import is_pair
from phraseo.lexicon.fixedness import NEAR_WORDS, Fixedness, Measured
from phraseo.measures import fixedness
from phraseo.measures.association import ASSOCIATION, Contingency
from phraseo.model import patterns
from phraseo.model.candidates import ACCEPTABLE
from phraseo.model.entry import Entry
from phraseo.model.language import language as rules
from phraseo.model.scores import CanonicalForm, Score
from phraseo.model.shapes import Shape, shape_of
from phraseo.progress import track

MAX_NEAR_WORDS = 200
BATCH = 20_000


@dataclass(frozen=True)
class ScoreSettings:
    """What the measures can be told. docs/formulas.md explains each."""

    source: str | None = None
    """Where near words come from: space, neighbours, wordnet, counts, or a space's name."""
    k: int | None = None
    """How many near words replace each word."""
    unattested: str = "skip"
    """Whether the variant-based indices `skip` unattested variants, or count them `orthogonal`."""
    space: str | None = None
    """The window space in which phrases get vectors; by default, the newest."""
    threshold: float = ACCEPTABLE
    """The likelihood from which a light verb construction counts towards productivity."""


@dataclass
class Scored:
    """Expressions of one language while they are scored: a column of values for each measure."""

    entries: Sequence[Entry]
    shapes: list[Shape | None]
    patterns: list[Array]
    """Each expression's counts by pattern."""
    settings: ScoreSettings = field(default_factory=ScoreSettings)
    columns: dict[str, Array] = field(default_factory=dict)
    lacks: dict[int, list[str]] = field(default_factory=dict)
    """For each row, why the further measures that were asked for have no value."""

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def occurring(self) -> Array:
        return self.column("pair_frequency") > 0

    @property
    def language(self) -> str:
        return self.entries[0].language

    @property
    def relations(self) -> Array:
        return np.array([shape.relation if shape else "" for shape in self.shapes])

    def column(self, name: str) -> Array:
        return self.columns.setdefault(name, np.full(len(self.entries), np.nan))

    def units(self, rows: Array) -> list[tuple[str, str]]:
        """Each expression's pair. One that has none gets words that no count has."""
        shapes = ((self.shapes[at], self.entries[at]) for at in rows.tolist())
        return [
            shape.units(entry) if shape and not shape.borrowed else ("\n", "\n")
            for shape, entry in shapes
        ]

    def explained(
        self, columns: dict[str, Array], wanted: list[str], lack: str
    ) -> dict[str, list[Any]]:
        """The wanted columns as values, with `lack` noted for the rows that have a null."""
        values = {name: _values(column) for name, column in columns.items() if name in wanted}
        for row in range(len(self)):
            if names := [name for name, column in values.items() if column[row] is None]:
                why = "It does not occur." if self.column("frequency")[row] == 0 else lack
                self.lacks.setdefault(row, []).append(f"No {', '.join(names)}: {why}")
        return values


class Scoring(Fixedness):
    def score(
        self,
        expressions: str | Entry | Iterable[str | Entry],
        *,
        measures: Iterable[str] = (),
        settings: ScoreSettings | None = None,
        language: str | None = None,
    ) -> list[Score]:
        """One score for each expression, entry or not, in order.

        Association and fixedness are always there; `measures` names others, or is `["all"]`.
        """
        given = [expressions] if isinstance(expressions, str | Entry) else list(expressions)
        settings, wanted = settings or ScoreSettings(), self._wanted_measures(measures)
        if not 1 <= (settings.k or 1) <= MAX_NEAR_WORDS or settings.k == 0:
            raise InputError(f"k must be from 1 to {MAX_NEAR_WORDS}.")
        with self.database.reading():
            entries = self.resolve_all(given, language)
            groups = defaultdict(list)
            for index, entry in enumerate(entries):
                groups[entry.language, index // BATCH].append(index)
            scores: dict[int, Score] = {}
            for indexes in (
                track(groups.values(), "Scoring") if len(given) > 500 else groups.values()
            ):
                scored = self._scored([entries[index] for index in indexes], settings)
                typed = [each if isinstance(each := given[i], str) else each.form for i in indexes]
                scores.update(zip(indexes, self._score_rows(scored, typed, wanted), strict=True))
        return [scores[index] for index in range(len(given))]

    def measure_names(self) -> list[str]:
        """Every column that `score` can give."""
        return [*ASSOCIATION, "lexical_fixedness", "syntactic_fixedness", "fixedness"]

    def canonical_forms(
        self, expression: str | Entry, language: str | None = None
    ) -> list[CanonicalForm]:
        """The patterns that stand out among its uses, commonest first; none below five uses."""
        entry = self.resolve(expression, language)
        if (shape := shape_of(entry)) is None:
            return []
        names = patterns.pattern_names(shape.relation, rules(entry.language))
        if shape.plain:
            counts, (head, dependent) = (
                self._pairs(entry.language)[shape.relation],
                shape.units(entry),
            )
            indexes = counts.heads.find_all([head]), counts.dependents.find_all([dependent])
            seen = counts.patterns(*indexes, len(names))[0]
        else:
            seen = self._phrase_patterns([entry], [self._template(entry)])[0][0]
        if seen.sum() < fixedness.MIN_USES:
            return []
        chosen = sorted(
            np.flatnonzero(fixedness.canonical_forms(seen)).tolist(), key=lambda at: -seen[at]
        )
        return [
            CanonicalForm(
                names[at], int(seen[at]), float(seen[at] / seen.sum()), *_meaning(shape, at)
            )
            for at in chosen
        ]

    def _wanted_measures(self, measures: Iterable[str]) -> list[str]:
        known = self.measure_names()
        plain = ["frequency", "per_million", "pair_frequency", "fixedness_percentile"]
        named = [one_of(name, [*known, *plain, "all"], "measure") for name in measures]
        return known if "all" in named else named

    def _more_measures(self, scored: Scored, wanted: list[str]) -> dict[str, list[Any]]:
        """The columns after the usual ones. Other topics extend this and `measure_names`."""
        return {name: _values(scored.column(name)) for name in ASSOCIATION if name not in _USUAL}

    def _unfiltered_matches(self, entries: Sequence[Entry]) -> Iterator[Matches]:
        """For each shard, the expressions' matches, whatever the labels and rivals."""
        if entries:
            batch = Batch([self._template(entry) for entry in entries])
            yield from filter(None, (match(s, batch) for s in self._shards(entries[0].language)))

    def _scored(self, entries: Sequence[Entry], settings: ScoreSettings) -> Scored:
        language = entries[0].language
        sources, k = self._near_sources(language, settings.source), settings.k or NEAR_WORDS
        scored = self._measured(entries, sources, k)
        scored.settings, relations = settings, scored.relations
        for relation in np.unique(relations[relations != ""]).tolist():
            rows = np.flatnonzero(relations == relation)
            lexical = scored.column("lexical_fixedness")[rows]
            syntactic = scored.column("syntactic_fixedness")[rows]
            overall = self._overall(language, relation, lexical, syntactic, sources, k)
            scored.column("fixedness")[rows], scored.column("fixedness_percentile")[rows] = overall
        if self._counted(language):
            self._count_lines(scored, relations)
        return scored

    def _measured(self, entries: Sequence[Entry], sources: list[str], k: int) -> Scored:
        """Association, and the two kinds of fixedness. With k = 0 no word is varied."""
        scored = Scored(entries, list(map(shape_of, entries)), [np.zeros(0, int)] * len(entries))
        language, relations = scored.language, scored.relations
        plain = np.array([bool(shape and shape.plain) for shape in scored.shapes])
        for relation in np.unique(relations[plain]).tolist() if self._counted(language) else ():
            rows = np.flatnonzero(plain & (relations == relation))
            units = _units(scored, rows, self._pairs(language), relation)
            _enter(scored, rows, [self._measure_pairs(language, relation, *units, sources, k)])
        if len(rows := np.flatnonzero(~plain)) and self._shards(language):
            _enter(
                scored,
                rows,
                self._measure_phrases([entries[at] for at in rows.tolist()], sources, k),
            )
        return scored

    def _count_lines(self, scored: Scored, relations: Array) -> None:
        """With counts alone there are no lines, and only a bare pair has a frequency."""
        language, frequency = scored.language, scored.column("frequency")
        corpora, pairs = (
            self._counted(language, "corpus"),
            np.array([*map(is_pair, scored.entries)]),
        )
        frequency[pairs] = 0 if corpora else scored.column("pair_frequency")[pairs]
        for source in corpora if pairs.any() else ():
            counts = PairCounts(*load_arrays(self._source_folder(source.id) / "counts.arrays"))
            for relation in np.unique(relations[pairs]).tolist():
                rows = np.flatnonzero(pairs & (relations == relation))
                frequency[rows] += counts[relation].frequency(
                    *_units(scored, rows, counts, relation)
                )
        if corpora and len(rows := np.flatnonzero(~pairs)):
            distinct = {scored.entries[at]: 0 for at in rows.tolist()}
            entries, lines = list(distinct), np.zeros(len(distinct), int)
            for matches in self._counted_matches(entries, self._batch(entries)):
                lines += np.bincount(matches.template, minlength=len(entries))
            distinct.update(zip(entries, lines.tolist(), strict=True))
            frequency[rows] = [distinct[scored.entries[at]] for at in rows.tolist()]
        words = sum(source.sizes["words"] for source in corpora) or self._pairs(language).words
        scored.column("per_million")[:] = frequency * 1e6 / words if words else np.nan

    def _score_rows(self, scored: Scored, typed: list[str], wanted: list[str]) -> list[Score]:
        usual = {name: _values(scored.column(name)) for name in _USUAL}
        more = self._more_measures(scored, wanted)
        lacking = (
            self.lack_of_lines(scored.language) if self._counted(scored.language) else NO_EVIDENCE
        )
        scores = []
        for row, (entry, shape) in enumerate(zip(scored.entries, scored.shapes, strict=True)):
            values = {name: column[row] for name, column in usual.items()}
            for name in ("frequency", "pair_frequency"):
                values[name] = None if values[name] is None else int(values[name])
            named = shape is not None and not shape.borrowed
            scores.append(
                Score(
                    expression=typed[row],
                    relation=shape.relation if shape and named else None,
                    pair=" + ".join(shape.units(entry)) if shape and shape.plain else None,
                    entry=entry.form if entry.id else None,
                    reason=_reason(values, entry, shape, lacking, scored.lacks.get(row, [])),
                    more={name: column[row] for name, column in more.items()},
                    **values,
                )
            )
        return scores


_USUAL = (
    *("frequency", "per_million", "pair_frequency", "pmi", "log_dice"),
    *("lexical_fixedness", "syntactic_fixedness", "fixedness", "fixedness_percentile"),
)
NO_EVIDENCE = (
    "The lexicon has no corpus or counts in this language. Add some with 'phraseo import corpus'."
)


def _units(scored: Scored, rows: Array, pairs: PairCounts, relation: str) -> tuple[Array, Array]:
    heads, dependents = zip(*scored.units(rows), strict=True)
    return pairs[relation].heads.find_all(heads), pairs[relation].dependents.find_all(dependents)


def _enter(scored: Scored, rows: Array, parts: list[Measured]) -> None:
    cells = (
        np.concatenate([np.broadcast_to(getattr(p.table, cell), p.lexical.shape) for p in parts])
        for cell in ("pair", "head", "dependent", "total")
    )
    table = Contingency(*cells)
    scored.column("pair_frequency")[rows] = table.pair
    for name, association in ASSOCIATION.items():
        scored.column(name)[rows] = np.where(table.pair > 0, association(table), np.nan)
    scored.column("lexical_fixedness")[rows] = np.concatenate([part.lexical for part in parts])
    scored.column("syntactic_fixedness")[rows] = np.concatenate([part.syntactic for part in parts])
    for row, seen in zip(rows.tolist(), (seen for p in parts for seen in p.patterns), strict=True):
        scored.patterns[row] = seen


def _values(column: Array) -> list[Any]:
    return [value if isfinite(value) else None for value in column.tolist()]


def _reason(
    values: dict[str, Any], entry: Entry, shape: Shape | None, lacking: str | None, more: list[str]
) -> str | None:
    uses, reasons = values["pair_frequency"], []
    if values["frequency"] is None or uses is None:
        reasons.append(lacking or NO_EVIDENCE)
    counted, absent = "It", "It does not occur"
    if shape and shape.plain and values["frequency"] not in (None, uses):
        pair = " + ".join(shape.units(entry))
        counted, absent = f"The pair {pair}", f"No use is parsed as the pair {pair}"
    if uses == 0:
        reasons.append(f"{absent}, so it has no association or fixedness.")
    elif uses is not None and values["pmi"] is None:
        reasons.append("It has one fixed word, so there is no pair to score.")
    elif uses is not None and uses < fixedness.MIN_USES:
        times = {1: "once", 2: "twice"}.get(uses, f"{uses} times")
        reasons.append(f"{counted} occurs {times}, and fixedness needs {fixedness.MIN_USES} uses.")
    elif uses is not None:
        if shape is None:
            kind = "A flat entry" if entry.root is None else "An expression of this shape"
            reasons.append(f"{kind} has no patterns to measure fixedness by.")
        elif values["syntactic_fixedness"] is None:
            reasons.append("The counts have no patterns, so fixedness is lexical alone.")
        if values["lexical_fixedness"] is None and entry.root is not None:
            reasons.append(
                "No near words are known to vary it with, so it has no lexical fixedness."
            )
        if values["fixedness"] is None and values["syntactic_fixedness"] is not None:
            reasons.append("The corpus has too few expressions of its kind to rank it among.")
    return " ".join(reasons + more) or None


def _meaning(shape: Shape, pattern: int) -> tuple[str | None, str | None, str]:
    """The determiner, number and voice that a pattern stands for."""
    if shape.relation not in (patterns.VERB_OBJECT, patterns.VERB_PREPOSITION_NOUN):
        return None, None, "active"
    kinds = [(*each, "active") for each in patterns.NOUN_PATTERNS]
    return [*kinds, ("other", None, "active"), (None, None, "passive")][pattern % (len(kinds) + 2)]
