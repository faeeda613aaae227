"""How likely an entry's lines are to be literal or chance matches, given the entry as a whole.

A line's own cues do not show that *for days* is nearly always literal and *at best* never. That
follows from how its words are otherwise used, and from what its other lines look like.
benchmarks/fit_literal.py fits the weights, on model-labelled lines.
"""

import numpy as np

from phraseo.arrays import Array, is_in, unit
from phraseo.corpus.shard import evenly_spread
from phraseo.corpus.templates import Template
from phraseo.lexicon.uses.matching import Found
from phraseo.lexicon.uses.misfits import misfits
from phraseo.model.entry import Entry
from phraseo.model.shapes import is_pronominal, is_two_word_verb, is_verbal
from phraseo.usage.entry_cues import (
    content_lemmas,
    defining_words,
    of_entry,
    of_lines,
    trusting_other_wordings,
)
from phraseo.usage.line_cues import line_cues
from phraseo.usage.literal_lines import LiteralModel

FULL_CORPUS = 2_000_000
"""In a smaller corpus, the frequencies of words count for less."""
COMPARED_SHARDS, COMPARED_USES, FEW_USES = 16, 200, 5
"""A word's usual topic comes from so many uses in so many shards, and is weak if few."""
BY_FORM, ONE_WORD = 0.5, 3.0
"""Form alone orders the lines, but cannot call one literal. In a language with no model, the log
odds stay this far below even: further for a single verb or a verb with its clitics."""
OWN_WEIGHTS, VECTORS = 0.4, 0.6
"""Signals that are scaled down get smaller weights, so that few labels cannot mislead them."""


def log_odds(found: Found, whole: Found, model: LiteralModel) -> Array:
    """`whole` has all the entry's lines, and `found` has those to judge."""
    weights = model.arrays["entry" if model.knows(found.entry.language) else "entry.rule"]
    rows = signals(found, whole, model)
    odds = trusting_other_wordings(rows, rows @ weights[:-1] + weights[-1])
    if varies_freely(whole):
        return np.asarray(-np.logaddexp(-odds, ONE_WORD))
    if model.knows(found.entry.language):
        return odds
    is_word = is_pronominal(found.entry) or len(found.entry.components) == 1
    return np.asarray(-np.logaddexp(-odds, ONE_WORD if is_word else BY_FORM))


def varies_freely(found: Found) -> bool:
    """Whether it is a light verb construction like *make a decision*, which counts in any wording.

    Of their labelled lines, those with high odds were no more often false than the others.
    """
    template = found.facets.template
    return (found.entry.category or "").startswith("LVC") and bool(template and template.free)


def signals(found: Found, whole: Found, model: LiteralModel) -> Array:
    """A row for each line. It opens with the log odds from its own cues, and its other wording."""
    lines = np.vstack([of_lines(part, model) for part in found.parts])
    sample, uses = whole.thinned, len(whole)
    every = lines if found is sample else np.vstack([of_lines(m, model) for m in sample.parts])
    template, defining = whole.facets.template, defining_words(whole.entry)
    counts = whole.totals.of_lemmas(template.words if template else [])
    shared = [
        *every.mean(axis=0),
        *of_entry(whole.entry, template, {*defining}),
        whole.narrow,
        *_of_frequencies([*counts.values()], uses, whole.totals.words),
    ]
    signs = np.vstack([misfits(part, found.entry) for part in found.parts])
    rows = np.column_stack([lines, signs, np.tile(shared, (len(lines), 1))])
    if not model.knows(found.entry.language):
        return np.column_stack(
            [rows, np.full(len(rows), not found.entry.language.startswith("en"))]
        )
    words = sorted(content_lemmas(template) or counts)
    rarest = min(words, key=lambda word: counts.get(word, 0), default="")
    senses, head = whole.entry.senses, template.nodes[template.head].lemma if template else ""
    shared = [np.log(whole.as_typed), np.log(uses), np.log1p(counts.get(head, 0)) - 8]
    shared += [np.log1p(len(senses)), np.log1p(sum(len(sense.synsets) for sense in senses))]
    meaning, topics = model.meaning(defining), _topics(found, model)
    shared.append(np.log1p(_typed_gap(whole.entry, template)))
    mean = (topics if found is sample else _topics(sample, model)).mean(axis=0)
    about = _of_topics(topics, mean, whole, rarest, meaning, model)
    rows = np.column_stack([rows, np.tile(shared, (len(rows), 1)), about])
    words_near = np.vstack([model.words_near(m.shard, line_cues(m)) for m in found.parts])
    vectors = np.hstack([words_near, topics, np.tile(meaning, (len(rows), 1))])
    kinds = (is_two_word_verb(found.entry), not is_verbal(found.entry))
    return np.hstack([rows, *(rows * OWN_WEIGHTS * kind for kind in kinds), vectors * VECTORS])


def _typed_gap(entry: Entry, template: Template | None) -> int:
    """How many typed words stand among the matched ones, as *one's* does in *have one's way*."""
    matched = [node.component for node in template.nodes] if template else [0]
    between = {*range(min(matched), max(matched))}.difference(matched)
    return sum(not entry.components[at].optional for at in between)


def _topics(lines: Found, model: LiteralModel) -> Array:
    return np.vstack([model.topics(m.shard, m.first, m.words.max(axis=1)) for m in lines.parts])


def _of_topics(
    own: Array, mean: Array, whole: Found, word: str, meaning: Array, model: LiteralModel
) -> Array:
    """Literal lines are about what `word` is about elsewhere, and idiomatic ones about what the
    definitions say."""
    others, taken = [own[:0]], {part.shard: part.words for part in whole.parts}
    spots = [
        (shard, places[~is_in(places, taken.get(shard, places[:0]))])
        for shard in evenly_spread(whole.totals.shards, COMPARED_SHARDS)
        for places in [shard.occurrences(word)]
    ]
    step = sum(len(places) for _, places in spots) // COMPARED_USES + 1
    others += [model.topics(shard, at[::step], at[::step]) for shard, at in spots if len(at)]
    elsewhere = np.vstack(others).sum(axis=0) / (sum(map(len, others)) + FEW_USES)
    itself = model.meaning([word])
    shared = [unit(mean) @ unit(elsewhere), 3 * np.linalg.norm(elsewhere), meaning @ itself]
    shared.append(meaning @ model.meaning([part.lemma for part in whole.entry.components]))
    shared += [3 * mean @ each for each in (meaning, itself)]
    directions = np.column_stack([meaning, itself, unit(elsewhere)])
    return np.column_stack([2 * own @ directions, np.tile(shared, (len(own), 1))])


def _of_frequencies(frequencies: list[int], uses: int, size: int) -> list[float]:
    """Its share of its rarest word's uses, how common that word and all of them are, and its
    excess over chance.

    Each is measured from its usual value, so that a small corpus can say nothing.
    """
    words, counts = max(size, uses), np.maximum(frequencies or [uses], uses)
    rates = np.log(counts / words)
    excess = np.log(uses / words) - rates.sum()
    values = [np.log(uses / counts.min()) + 4, rates.min() + 9.5, rates.mean() + 7, excess / 3 - 3]
    return list(np.clip(values, -4, 4) * min(words / FULL_CORPUS, 1))
