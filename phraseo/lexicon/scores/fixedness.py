"""Association and fixedness as arrays: for plain pairs, and for longer expressions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.counts import Counts
from phraseo.corpus.frames import Frame, count_fillers, head_frame, word_frames
from phraseo.corpus.matcher import pair_matches
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.scores.table import Columns, ScoreTable
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.lexicon.uses.summaries import Summary, is_counted_pair, rests_on_pair, summarise
from phraseo.measures import fixedness as measure
from phraseo.measures.association import ASSOCIATION, Contingency, smoothed_pmi
from phraseo.model.entry import Entry
from phraseo.model.patterns import Pair, pattern_names
from phraseo.model.shapes import is_pronominal, shape_of
from phraseo.model.source import EVIDENCE

NEAR_WORDS = 25
"""For each of a pair's two words, which makes about 50 variants."""
ALIKE_COUNTS = 2
"""A counted pair lends its margins and variants to lines that are within this factor of it."""
SCALE_PAIRS = 2000
GRAMMATICAL_SHARE, GRAMMATICAL_USES = 0.002, 1000
VARIED_TAGS = ("VERB", "NOUN", "ADJ", "ADV")
_SCALE = Derived("scale", EVIDENCE, slow=True)


@dataclass(frozen=True)
class Measured:
    """The evidence on some expressions of one relation, a row each."""

    table: Contingency
    patterns: Array
    lexical: Array
    syntactic: Array


def of_uses(table: ScoreTable) -> Columns:
    """The columns of frequency, of association, and of the two kinds of fixedness."""
    view, corpora = table.view, table.view.corpora
    sources, k = view.near_words.sources(table.settings.source), table.settings.k or NEAR_WORDS
    measured, pairs = measure_expressions(view, table.entries, table.own, sources, k)
    cells, table.patterns, table.uses = measured.table, [*measured.patterns], measured.table.pair
    scores = {name: np.where(cells.pair > 0, of(cells), np.nan) for name, of in ASSOCIATION.items()}
    bare = np.array([is_counted_pair(view, entry) for entry in table.entries])
    frequency = table.own.lines * 1.0 if corpora.with_lines else np.where(bare, pairs, np.nan)
    frequency[bare] *= not corpora.with_lines
    for relation, rows in table.by_relation(bare):
        for counts in (corpora.pairs_of(source)[relation] for source in corpora.with_lines):
            frequency[rows] += counts.frequency(*counts.find(table.pairs(rows)))
    words = sum(source.sizes["words"] for source in corpora.with_lines) or corpora.pairs.words
    return {
        "pair_frequency": pairs,
        **scores,
        "lexical_fixedness": measured.lexical,
        "syntactic_fixedness": measured.syntactic,
        "frequency": frequency,
        "per_million": frequency * 1e6 / ((words or np.nan) * table.own.scale),
        "words": np.round((words or np.nan) * table.own.scale),
        "estimate": np.array([corpora.of_entry(entry).capped for entry in table.entries]),
    }


def overall(table: ScoreTable) -> Columns:
    values, percentiles = table.empty_column(), table.empty_column()
    sources, k = (
        table.view.near_words.sources(table.settings.source),
        table.settings.k or NEAR_WORDS,
    )
    for relation, rows in table.by_relation(table.occurring):
        kinds = table.columns["lexical_fixedness"][rows], table.columns["syntactic_fixedness"][rows]
        # Borrowed patterns say little beside the words: a phrase is only matched as worded.
        weak = [table.shapes[at].borrowed for at in rows.tolist()]
        kinds = kinds[0], np.where(weak & ~np.isnan(kinds[0]), np.nan, kinds[1])
        # No counted relation is like a verb with its clitics, so its patterns cannot be ranked.
        alone = [is_pronominal(table.entries[at]) and not table.shapes[at].plain for at in rows]
        kinds = kinds[0], np.where(alone, np.nan, kinds[1])
        values[rows], percentiles[rows] = on_scale(table.view, relation, *kinds, sources, k)
    return {"fixedness": values, "fixedness_percentile": percentiles}


def measure_expressions(
    view: LanguageView,
    entries: Sequence[Entry],
    own: Summary | None = None,
    sources: tuple[str, ...] = (),
    k: int = 0,
) -> tuple[Measured, Array]:
    """The measures, and the plain count of each expression's pair. With k = 0, no word is varied.

    An expression that cannot be counted gets NaN.
    """
    own, shapes = own or summarise(view, entries), list(map(shape_of, entries))
    values, seen = np.full((6, len(entries)), np.nan), np.empty(len(entries), object)
    seen.fill(np.zeros(0, int))
    sampled = np.full(len(entries), np.nan)
    plain: dict[str, dict[int, Pair]] = {}
    for row, (entry, shape) in enumerate(zip(entries, shapes, strict=True)):
        if (shape.plain or shape.separable) and view.corpora.counted:
            plain.setdefault(shape.relation, {})[row] = shape.units(entry)
    for relation, units in plain.items():
        indexes = view.corpora.pairs[relation].find([*units.values()])
        sampled[[*units]] = view.corpora.pairs[relation].frequency(*indexes)
        uses, scale = sampled[[*units]], own.scale[[*units]]
        for place, row in enumerate(units):
            if scale[place] > 1:
                shards = view.corpora.of_entry(entries[row]).excerpts
                uses[place] += sum(len(pair_matches(s, relation, [units[row]])) for s in shards)
        part = measure_pairs(view, relation, *indexes, sources, k, (uses, scale))
        cells = (part.table.pair, part.table.head, part.table.dependent, part.table.total)
        values[:, [*units]] = np.broadcast_arrays(*cells, part.lexical, part.syntactic)
        for row, patterns in zip(units, part.patterns, strict=True):
            seen[row] = patterns
    counted = values[0].copy()
    if view.corpora.with_lines:
        lined = np.array([not rests_on_pair(view, entry) for entry in entries], bool)
        apart = lined & ~(own.lines <= ALIKE_COUNTS * counted)
        partial = lined & (own.lines >= measure.MIN_USES) & (counted > ALIKE_COUNTS * own.lines)
        partial |= lined & (own.lines >= measure.MIN_USES) & (counted < measure.MIN_USES)
        # A separable verb is counted as a pair where it is separated, and so are its near verbs.
        separable = np.array([shape.separable is not None for shape in shapes], bool)
        values[1:3, separable], sampled[separable] = 0, np.nan
        apart, partial = apart & ~separable, partial & ~separable
        rows = np.flatnonzero(apart | partial)
        table, lexical = _in_frames(view, entries, own, rows, apart, sources, k)
        values[1:4, apart], values[4, rows] = table[:, apart[rows]], lexical
        values[0, lined], values[5, lined] = own.lines[lined], np.nan
        values[1:3] = np.where(values[1:3] > 0, np.maximum(values[1:3], values[0]), values[1:3])
        values[4, lined & (own.lines < measure.MIN_USES)] = np.nan
        for relation in {shape.relation for shape in shapes}:
            rows = np.flatnonzero(lined & [shape.relation == relation for shape in shapes])
            for row in rows.tolist():
                seen[row] = own.patterns[row]
            if len(rows):
                values[5, rows] = _syntactic(np.stack([*seen[rows]]), view.corpora.pairs[relation])
        sampled = np.where(np.isnan(sampled), own.unfiltered, sampled)
    return Measured(Contingency(*values[:4]), seen, *values[4:]), sampled


def measure_pairs(
    view: LanguageView,
    relation: str,
    heads: Array,
    dependents: Array,
    sources: tuple[str, ...] = (),
    k: int = 0,
    harvested: tuple[Array, Array] | None = None,
) -> Measured:
    """`harvested` has each pair's uses in a larger text, and how many times larger that is."""
    counts = view.corpora.pairs[relation]
    table, lexical = counts.contingency(heads, dependents), np.full(len(heads), np.nan)
    uses, scale = harvested or (table.pair, np.ones(len(heads)))
    head, dependent = ((side - table.pair) * scale + uses for side in (table.head, table.dependent))
    table = Contingency(uses, head, dependent, table.total * scale)
    if k and (enough := uses >= measure.MIN_USES).any():
        near = view.near_words.pairs(relation, heads[enough], dependents[enough], sources, k)
        lexical[enough] = measure.lexical_fixedness(
            smoothed_pmi(table, measure.UNSEEN_USES)[enough],
            smoothed_pmi(counts.contingency(*near), _unseen(scale[enough, None])),
        )
    seen = counts.patterns(heads, dependents, len(pattern_names(relation, view.rules)))
    return Measured(table, seen, lexical, _syntactic(seen, counts))


def _in_frames(
    view: LanguageView,
    entries: Sequence[Entry],
    own: Summary,
    rows: Array,
    apart: Array,
    sources: tuple[str, ...],
    k: int,
) -> tuple[Array, Array]:
    """The margins and the lexical fixedness of expressions that no counted pair stands for.

    The pair is then the head, and the rest taken as one unit.
    """
    shards, pairs, counts = view.corpora.shards, view.corpora.pairs, own.lines.tolist()
    occurring = [row for row in rows.tolist() if counts[row]]
    templates = dict(
        zip(occurring, view.corpora.templates(entries[i] for i in occurring), strict=True)
    )
    totals = view.corpora.lemma_frequencies(n.lemma for t in templates.values() for n in t.nodes)
    size = sum(shard.size for shard in shards)

    def is_informative(frame: Frame) -> bool:
        """What else precedes *it* or follows *be* says nothing of an expression."""
        fixed = (totals[node.lemma] for node in frame.template.nodes if node.lemmas)
        return min(fixed) <= max(GRAMMATICAL_SHARE * size, GRAMMATICAL_USES)

    rests: dict[int, Frame] = {}
    varied: dict[int, list[Frame]] = {}
    for row, template in templates.items():
        entry, narrow = entries[row], bool(own.like[row] == counts[row] and not template.free)
        if apart[row] and len(template.words) > 1 + shape_of(entry).borrowed:
            rests[row] = replace(head_frame(entry, template), narrow=narrow)
        if k and counts[row] >= measure.MIN_USES:
            opened = filter(is_informative, word_frames(entry, template))
            varied[row] = [replace(frame, narrow=narrow) for frame in opened]
    frames = [*chain.from_iterable(varied.values())]
    fillers = count_fillers(shards, [*rests.values(), *frames])
    near = _near_in_frames(view, frames, sources, k)
    totals |= view.corpora.lemma_frequencies(chain.from_iterable(near.values()))

    def in_all(uses: int, row: int) -> float:
        """A word's uses in all the text that a row's lines come from. Those lines are known."""
        return float(max(uses - counts[row] + own.harvested[row], 0) * own.scale[row] + counts[row])

    def margins(row: int) -> tuple[float, float, float]:
        """Outside the counted relations, the population is all words."""
        shape, total = shape_of(entries[row]), size
        if rest := rests.get(row):
            sides = [totals[rest.word.lemma], fillers[rest].total()]
        else:
            words = [totals[lemma] for lemma in templates[row].words] if counts[row] else []
            sides = words if len(words) == 2 else [0, 0]
        if rest and not shape.borrowed:
            counted = pairs[shape.relation]
            heads = counted.heads.find_all([shape.units(entries[row])[0]])
            sides[0], total = int(counted.head_frequency(heads)[0]), counted.total
        known = any(sides) or bool(own.harvested[row] and (rest or len(templates[row].words) == 2))
        head, others = (in_all(side, row) if known else 0 for side in sides)
        return head, others, max(total * own.scale[row], head + others)

    def lexical(row: int) -> float:
        """From each variant's smoothed PMI with the frame, minus the expression's own."""
        unseen = _unseen(own.scale[row])
        differences = [
            np.log2((fillers[frame][other] + unseen) / totals[other])
            - np.log2((counts[row] + measure.UNSEEN_USES) / in_all(totals[frame.word.lemma], row))
            for frame in varied.get(row, ())
            for other in near.get((frame.word.lemma, frame.word.upos), ())
            if totals[other]
        ]
        found = (
            measure.lexical_fixedness(np.zeros(1), np.array([differences])) if differences else None
        )
        return np.nan if found is None else float(found[0])

    table = np.array([*map(margins, rows.tolist())], float).reshape(-1, 3).T
    return table, np.array([*map(lexical, rows.tolist())])


def _near_in_frames(
    view: LanguageView, frames: list[Frame], sources: tuple[str, ...], k: int
) -> dict[tuple[str, str], list[str]]:
    near = {}
    for upos in VARIED_TAGS:
        lemmas = (frame.word.lemma for frame in frames if frame.word.upos == upos)
        for lemma, words in view.near_words.best(lemmas, upos, sources).items():
            near[lemma, upos] = list(islice(words, k))
    return near


def on_scale(
    view: LanguageView,
    relation: str,
    lexical: Array,
    syntactic: Array,
    sources: tuple[str, ...],
    k: int,
) -> tuple[Array, Array]:
    """Overall fixedness and its percentile, on the scale of the relation's own pairs."""
    if np.isnan(lexical).all() and np.isnan(syntactic).all():
        return lexical, lexical
    scale = scale_of(view, relation, sources, k)
    combined = _combined(lexical, syntactic, scale["lexical"], scale["syntactic"])
    return combined, measure.percentile(combined, scale["overall"])


def scale_of(
    view: LanguageView, relation: str, sources: tuple[str, ...], k: int
) -> Mapping[str, Array]:
    def make() -> Stored:
        heads, dependents = view.corpora.pairs[relation].frequent(measure.MIN_USES)
        sample = np.unique(np.linspace(0, len(heads) - 1, min(SCALE_PAIRS, len(heads))).astype(int))
        found = measure_pairs(view, relation, heads[sample], dependents[sample], sources, k)
        scales = measure.scale_of(found.lexical), measure.scale_of(found.syntactic)
        combined = measure.scale_of(_combined(found.lexical, found.syntactic, *scales))
        return {"lexical": scales[0], "syntactic": scales[1], "overall": combined}, {}

    usual = (sources, k) == (view.near_words.sources(), NEAR_WORDS)
    part = relation if usual else f"{relation}-other"
    return view.cache.arrays(_SCALE, make, part, (sources, k))[0]


def _unseen(scale: Array) -> Array:
    """What a substitution's count is raised by, where its expression was harvested.

    That count is the sample's. With the usual amount, every rare expression would look free. With
    that amount for the whole text, every one would look fixed. This is their geometric mean.
    """
    return np.asarray(measure.UNSEEN_USES / np.sqrt(scale))


def _syntactic(seen: Array, counts: Counts) -> Array:
    scores = measure.syntactic_fixedness(seen, counts.pattern_totals(seen.shape[-1]))
    return np.where(seen.sum(axis=-1) >= measure.MIN_USES, scores, np.nan)


def _combined(
    lexical: Array, syntactic: Array, lexical_scale: Array, syntactic_scale: Array
) -> Array:
    """Where one kind is unknown, the other stands alone."""
    by_words = measure.percentile(lexical, lexical_scale)
    by_form = measure.percentile(syntactic, syntactic_scale)
    both = measure.overall_fixedness(by_form, by_words)
    return np.where(np.isnan(by_words), by_form, np.where(np.isnan(by_form), by_words, both))
