"""Association and fixedness as arrays: for plain pairs, and for longer expressions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from phraseo.arrays import Array, Strings
from phraseo.corpus.counts import Counts
from phraseo.corpus.frames import Frame, count_fillers, head_frame, word_frames
from phraseo.corpus.matcher import match_all
from phraseo.corpus.pairs import patterns_of
from phraseo.corpus.templates import Batch, Template
from phraseo.lexicon.evidence import Evidence
from phraseo.lexicon.store import Stored
from phraseo.lexicon.substitutes import Substitutes
from phraseo.measures import fixedness as measure
from phraseo.measures.association import Contingency, smoothed_pmi
from phraseo.model.entry import Entry
from phraseo.model.language import language as rules
from phraseo.model.patterns import RELATIONS, pattern_names
from phraseo.model.shapes import shape_of

ALGORITHM = 2
NEAR_WORDS = 25
"""For each of a pair's two words, which makes about 50 variants."""
SCALE_PAIRS = 2000
GRAMMATICAL_SHARE, GRAMMATICAL_USES = 0.002, 1000
VARIED_TAGS = ("VERB", "NOUN", "ADJ", "ADV")


@dataclass(frozen=True)
class Measured:
    """The evidence on some expressions of one relation, a row each."""

    table: Contingency
    patterns: Array
    lexical: Array
    syntactic: Array


class Fixedness(Evidence, Substitutes):
    def _measure_pairs(
        self,
        language: str,
        relation: str,
        heads: Array,
        dependents: Array,
        sources: list[str],
        k: int,
    ) -> Measured:
        counts = self._pairs(language)[relation]
        table = contingency(counts, heads, dependents)
        size = len(pattern_names(relation, rules(language)))
        lexical = np.full(len(heads), np.nan)
        if k and (enough := table.pair >= measure.MIN_USES).any():
            target = contingency(counts, heads[enough], dependents[enough])
            variants = self._pair_variants(
                language, relation, heads[enough], dependents[enough], sources, k
            )
            variant_pmi = smoothed_pmi(contingency(counts, *variants), measure.UNSEEN_USES)
            own_pmi = smoothed_pmi(target, measure.UNSEEN_USES)
            lexical[enough] = measure.lexical_fixedness(own_pmi, variant_pmi)
        seen = counts.patterns(heads, dependents, size)
        return Measured(table, seen, lexical, _syntactic(seen, counts))

    def _pair_variants(
        self,
        language: str,
        relation: str,
        heads: Array,
        dependents: Array,
        sources: list[str],
        k: int,
    ) -> tuple[Array, Array]:
        """The heads and the dependents of each pair's variants with one word replaced."""
        near_heads = self._near_units(language, relation, True, heads, k, sources)
        near_dependents = self._near_units(language, relation, False, dependents, k, sources)
        return (
            np.hstack([near_heads, heads[:, None].repeat(k, axis=1)]),
            np.hstack([dependents[:, None].repeat(k, axis=1), near_dependents]),
        )

    def _measure_phrases(
        self, entries: Sequence[Entry], sources: list[str], k: int
    ) -> list[Measured]:
        """For a longer expression, the pair is its head and the rest taken as one unit."""
        language = entries[0].language
        shards, pairs = self._shards(language), self._pairs(language)
        templates = list(map(self._templates(language), entries))
        seen, frequency = self._phrase_patterns(entries, templates)
        shapes, counts = list(map(shape_of, entries)), frequency.tolist()
        counted = [shape if shape and not shape.borrowed else None for shape in shapes]
        totals = self._lemma_frequencies(
            {n.lemma for each in templates for n in each.nodes}, language
        )
        size = sum(shard.size for shard in shards)

        def is_telling(frame: Frame) -> bool:
            """What else precedes *it* or follows *be* says nothing of an expression."""
            fixed = (totals[node.lemma] for node in frame.template.nodes if node.lemmas)
            return min(fixed) <= max(GRAMMATICAL_SHARE * size, GRAMMATICAL_USES)

        rests: dict[int, Frame] = {}
        varied: dict[int, list[Frame]] = {}
        for row, (entry, template) in enumerate(zip(entries, templates, strict=True)):
            if counts[row] and len(template.words) > (1 if counted[row] else 2):
                rests[row] = head_frame(entry, template)
            if k and shapes[row] and counts[row] >= measure.MIN_USES:
                varied[row] = [*filter(is_telling, word_frames(entry, template))]
        frames = [*chain.from_iterable(varied.values())]
        fillers = count_fillers(shards, [*rests.values(), *frames])
        near = self._near_in_frames(frames, language, sources, k)
        totals |= self._lemma_frequencies({*chain.from_iterable(near.values())}, language)

        def table(row: int) -> Contingency:
            """Outside the counted relations, the population is all words."""
            count, rest, shape = counts[row], rests.get(row), counted[row]
            if rest is None:
                words = [totals[lemma] for lemma in templates[row].words]
                margins = words if len(words) == 2 else [0, 0]
            else:
                margins = [totals[rest.word.lemma], fillers[rest].total()]
            total = pairs[shape.relation].total if shape else size
            if shape:
                heads = pairs[shape.relation].heads.find_all([shape.units(entries[row])[0]])
                margins[0] = int(pairs[shape.relation].head_frequency(heads)[0])
            head, others = (max(margin, count) if any(margins) else 0 for margin in margins)
            return Contingency([count], [head], [others], [max(total, head + others)])

        measured = []
        for row, (shape, used) in enumerate(zip(shapes, seen, strict=True)):
            lexical = syntactic = np.full(1, np.nan)
            if shape and counts[row] >= measure.MIN_USES:
                differences = [
                    _pmi_difference(fillers[frame], totals, counts[row], frame.word.lemma, other)
                    for frame in varied.get(row, ())
                    for other in near.get((frame.word.lemma, frame.word.upos), ())
                    if totals[other]
                ]
                lexical = measure.lexical_fixedness(np.zeros(1), np.array([differences], float))
                syntactic = _syntactic(used[None], pairs[shape.relation])
            measured.append(Measured(table(row), used[None], lexical, syntactic))
        return measured

    def _near_in_frames(
        self, frames: list[Frame], language: str, sources: list[str], k: int
    ) -> dict[tuple[str, str], list[str]]:
        near = {}
        for upos in VARIED_TAGS:
            lemmas = (frame.word.lemma for frame in frames if frame.word.upos == upos)
            for lemma, words in self._best_near_words(lemmas, upos, language, sources).items():
                near[lemma, upos] = list(islice(words, k))
        return near

    def _phrase_patterns(
        self, entries: Sequence[Entry], templates: list[Template]
    ) -> tuple[list[Array], Array]:
        """Each expression's counts by pattern, and in all, whatever the labels and rivals."""
        language, batch = entries[0].language, Batch(templates)
        relations = np.array([shape.relation if shape else "" for shape in map(shape_of, entries)])
        sizes = {name: len(pattern_names(name, rules(language))) for name in set(relations) - {""}}
        seen = np.zeros((len(entries), max(sizes.values(), default=0)), np.int64)
        frequency = np.zeros(len(entries), np.int64)
        for matches in match_all(self._shards(language), batch):
            if matches:
                frequency += np.bincount(matches.template, minlength=len(entries))
                for relation in sizes:
                    if len(own := matches[(relations == relation)[matches.template]]):
                        np.add.at(seen, (own.template, patterns_of(relation, own.uses)), 1)
        return [
            row[: sizes.get(name, 0)] for row, name in zip(seen, relations, strict=True)
        ], frequency

    def _lemma_frequencies(self, lemmas: set[str], language: str) -> dict[str, int]:
        """In the corpora; with counts alone, in all pairs."""

        def make() -> Stored:
            shards, counts = self._shards(language), Counter[str]()
            tables = [(each.lemmas, np.diff(each.arrays["posting_starts"])) for each in shards]
            for pairs in () if shards else map(self._pairs(language).__getitem__, RELATIONS):
                tables.append((pairs.heads, pairs.arrays["head_totals"]))
                tables.append((pairs.dependents, pairs.arrays["dependent_totals"]))
            for words, totals in tables:
                counts.update(dict(zip(words.tolist(), totals.tolist(), strict=True)))
            ordered = sorted(counts)
            uses = np.array([*map(counts.__getitem__, ordered), 0])  # the last is for the unseen
            return Strings.of(ordered).arrays("lemmas") | {"uses": uses}, {}

        inputs = [source.checksum for source in self._counted(language)]
        table, names = self._derived(f"lemmas-{language}", inputs, make)[0], list(lemmas)
        uses = table["uses"][Strings.stored(table, "lemmas").find_all(names)]
        return dict(zip(names, uses.tolist(), strict=True))

    def _overall(
        self,
        language: str,
        relation: str,
        lexical: Array,
        syntactic: Array,
        sources: list[str],
        k: int,
    ) -> tuple[Array, Array]:
        """Overall fixedness and its percentile, on the scale of the relation's own pairs."""
        if np.isnan(lexical).all() and np.isnan(syntactic).all():
            return lexical, lexical
        scale = self._scale(language, relation, sources, k)
        overall = _combined(lexical, syntactic, scale["lexical"], scale["syntactic"])
        return overall, measure.percentile(overall, scale["overall"])

    def _scale(self, language: str, relation: str, sources: list[str], k: int) -> dict[str, Array]:
        def make() -> Stored:
            counts = self._pairs(language)[relation]
            heads, dependents = frequent_pairs(counts)
            sample = np.unique(
                np.linspace(0, len(heads) - 1, min(SCALE_PAIRS, len(heads))).astype(int)
            )
            found = self._measure_pairs(
                language, relation, heads[sample], dependents[sample], sources, k
            )
            scales = measure.scale_of(found.lexical), measure.scale_of(found.syntactic)
            overall = measure.scale_of(_combined(found.lexical, found.syntactic, *scales))
            return {"lexical": scales[0], "syntactic": scales[1], "overall": overall}, {}

        usual = (sources, k) == (self._near_sources(language), NEAR_WORDS)
        name = f"scale-{language}-{relation}{'' if usual else '-other'}"
        return dict(self._derived(name, [self._score_inputs(language), sources, k], make)[0])

    def _score_inputs(self, language: str) -> list[object]:
        """All that scores depend on, besides the entries and their labels."""
        held = self.sources(language=language)
        return [ALGORITHM, *(source.checksum for source in held if source.kind != "entries")]


def contingency(counts: Counts, heads: Array, dependents: Array) -> Contingency:
    return Contingency(
        counts.frequency(heads, dependents),
        counts.head_frequency(heads),
        counts.dependent_frequency(dependents),
        counts.total,
    )


def frequent_pairs(counts: Counts, least: int = measure.MIN_USES) -> tuple[Array, Array]:
    heads, dependents, frequency = counts.pairs()
    kept = (frequency >= least) & (dependents != counts.dependents.find(""))
    return heads[kept], dependents[kept]


def _pmi_difference(
    fillers: Counter[str], totals: dict[str, int], count: int, own: str, other: str
) -> float:
    """A variant's smoothed PMI with the frame, less the expression's own."""
    uses = (fillers[other] + measure.UNSEEN_USES) / (count + measure.UNSEEN_USES)
    return float(np.log2(uses * max(totals[own], count) / totals[other]))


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
