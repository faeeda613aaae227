"""Association and fixedness as arrays: for plain pairs, and for longer expressions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.counts import Counts
from phraseo.corpus.frames import Frame, count_fillers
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
from phraseo.model.shapes import content_words, shape_of

ALGORITHM = 1
NEAR_WORDS = 25
"""For each of a pair's two words, which makes about 50 variants."""
SCALE_PAIRS = 2000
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
            variant_pmi = smoothed_pmi(contingency(counts, *variants))
            lexical[enough] = measure.lexical_fixedness(smoothed_pmi(target), variant_pmi)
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
        frames = [
            frames_of(
                entry, template, every=k > 0 and count >= measure.MIN_USES and not template.flat
            )
            if count
            else []
            for entry, template, count in zip(entries, templates, frequency.tolist(), strict=True)
        ]
        fillers = count_fillers(shards, [frame for own in frames for frame, _, _ in own])
        varied = [
            (lemma, upos)
            for own, count in zip(frames, frequency, strict=True)
            if count >= measure.MIN_USES
            for _, lemma, upos in own
        ]
        near = {
            upos: self._best_near_words(
                [w for w, tag in varied if tag == upos], upos, language, sources
            )
            for upos in VARIED_TAGS
        }
        words = {
            word for each in near.values() for others in each.values() for word in islice(others, k)
        }
        totals = self._lemma_frequencies(
            words | {lemma for own in frames for _, lemma, _ in own}, language
        )
        measured = []
        for entry, own, count, used in zip(entries, frames, frequency.tolist(), seen, strict=True):
            shape = shape_of(entry)
            head, total = (totals[own[0][1]] if own else 0), sum(shard.size for shard in shards)
            if shape and not shape.borrowed:
                counts = pairs[shape.relation]
                head = int(counts.head_frequency(counts.heads.find_all([shape.units(entry)[0]]))[0])
                total = counts.total
            rest = max(fillers[own[0][0]].total(), count) if own else 0
            table = Contingency([count], [max(head, count)], [rest], [max(total, head + rest)])
            differences = [
                _pmi_difference(fillers[frame], totals, count, lemma, other)
                for frame, lemma, upos in own
                for other in islice(near.get(upos, {}).get(lemma, ()), k)
                if count >= measure.MIN_USES and entry.root is not None and totals[other]
            ]
            lexical = measure.lexical_fixedness(np.zeros(1), np.array([differences], float))
            syntactic = (
                _syntactic(used[None], pairs[shape.relation]) if shape else np.full(1, np.nan)
            )
            measured.append(Measured(table, used[None], lexical, syntactic))
        return measured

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
        names = list(lemmas)
        counts, shards = np.zeros(len(names), np.int64), self._shards(language)
        for shard in shards:
            counts += shard.lemma_frequencies(shard.lemmas.find_all(names))
        for table in () if shards else map(self._pairs(language).__getitem__, RELATIONS):
            counts += table.head_frequency(table.heads.find_all(names))
            counts += table.dependent_frequency(table.dependents.find_all(names))
        return dict(zip(names, counts.tolist(), strict=True))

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


def frames_of(entry: Entry, template: Template, every: bool) -> list[tuple[Frame, str, str]]:
    """The template opened at its head, and then at each other content word: with lemma and UPOS."""
    if len(template.nodes) < 2:
        return []
    nodes = [template.node_of(index) for index in content_words(entry)] if every else []
    frames, head = [], template.head
    if template.flat:  # it has no head, so a word at one end stands in, and leaves a content word
        head = (
            0 if content_words(entry) != [template.nodes[0].component] else len(template.nodes) - 1
        )
    for node in dict.fromkeys([head, *(node for node in nodes if node is not None)]):
        part = entry.components[template.nodes[node].component]
        frames.append(((template.opened(node, part.upos), node), part.lemma, part.upos))
    return frames


def _pmi_difference(
    fillers: Counter[str], totals: dict[str, int], count: int, own: str, other: str
) -> float:
    """A variant's smoothed PMI with the frame, less the expression's own."""
    return float(
        np.log2((fillers[other] + 0.5) / (count + 0.5) * max(totals[own], count) / totals[other])
    )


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
