"""Comparing a system's .cupt file with the gold one, as PARSEME's shared tasks do."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np
import polars as pl

from phraseo.corpus.chunks import chunks, conllu_pieces
from phraseo.corpus.conllu import parse
from phraseo.corpus.word_types import NO_LEMMA
from phraseo.errors import InputError
from phraseo.measures.tagging import Overlap, mwe_based, token_based
from phraseo.model.tagging import TaggingScore
from phraseo.model.text import key
from phraseo.progress import announce
from phraseo.tagging.cupt import Marked, read_markup
from phraseo.tagging.editions import own_spelling


@dataclass(frozen=True)
class _Sentence:
    line: int
    forms: list[str]
    lemmas: list[str]
    expressions: list[Marked]
    """With positions in the sentence."""
    judged: bool


@dataclass(frozen=True)
class _Expression:
    sentence: int
    words: frozenset[int]
    category: str
    lemmas: tuple[str, ...]
    wording: tuple[str, ...]
    """The forms from its first word to its last."""


def score_files(
    gold: Path, system: Path, training: Sequence[Path], encoding: str | None, skip_bad: bool
) -> list[TaggingScore]:
    true: list[_Expression] = []
    found: list[_Expression] = []
    pairs = zip_longest(
        _sentences(gold, encoding, skip_bad), _sentences(system, encoding, skip_bad)
    )
    for number, (ours, theirs) in enumerate(pairs):
        if ours is None or theirs is None:
            short, long = (gold, system) if ours is None else (system, gold)
            cause = f"it ends after sentence {number:,}, and {long} goes on. Tag the gold file."
            raise InputError.at(short, None, cause)
        if [*map(key, ours.forms)] != [*map(key, theirs.forms)]:
            cause = f"the words differ from those of {gold}, line {ours.line}. Tag the gold file."
            raise InputError.at(system, theirs.line, cause)
        if ours.judged:
            true += _expressions(number, ours, ours.expressions)
            found += _expressions(number, ours, theirs.expressions)
    if not true:
        raise InputError.at(gold, None, "no expression is annotated. Name the gold file first.")
    seen = [
        each
        for file in training
        for sentence in _sentences(file, encoding, skip_bad)
        for each in _expressions(0, sentence, sentence.expressions)
    ]
    categories = sorted({each.category for each in (*true, *found)})
    return [
        _score(name, [*filter(holds, true)], [*filter(holds, found)])
        for name, holds in _subsets(seen if training else None, categories).items()
    ]


def _sentences(file: Path, encoding: str | None, skip_bad: bool) -> Iterator[_Sentence]:
    for chunk in chunks(conllu_pieces(file, encoding), 8 << 20):
        parsed = parse(chunk, skip_bad)
        for cause, count in parsed.skipped.items():
            announce(f"{file}: skipped {count:,} {cause}.")
        markup, starts = read_markup(parsed), parsed.starts.tolist()
        forms, lemmas = (
            parsed.words[name].cast(pl.String).fill_null("_").to_list()
            for name in ("FORM", "LEMMA")
        )
        marked = defaultdict(list)
        for each in markup.expressions:
            start = starts[np.searchsorted(parsed.starts, each.words[0], "right") - 1]
            marked[start].append(
                Marked(tuple(at - start for at in each.words), own_spelling(each.category))
            )
        lines = parsed.pieces_at(parsed.rows[parsed.starts[:-1]])[1].tolist()
        for line, start, stop in zip(lines, starts, starts[1:], strict=False):
            judged = bool(markup.judged[start:stop].any())
            yield _Sentence(line, forms[start:stop], lemmas[start:stop], marked[start], judged)


def _expressions(number: int, sentence: _Sentence, marked: list[Marked]) -> Iterator[_Expression]:
    for each in marked:
        lemmas = (
            sentence.forms[at] if sentence.lemmas[at] in NO_LEMMA else sentence.lemmas[at]
            for at in each.words
        )
        wording = tuple(map(key, sentence.forms[each.words[0] : each.words[-1] + 1]))
        words = frozenset(each.words)
        yield _Expression(number, words, each.category, tuple(sorted(map(key, lemmas))), wording)


def _subsets(
    seen: list[_Expression] | None, categories: list[str]
) -> dict[str, Callable[[_Expression], bool]]:
    subsets: dict[str, Callable[[_Expression], bool]] = {"all": lambda each: True}
    if seen is not None:
        lemmas, wordings = {e.lemmas for e in seen}, {(e.lemmas, e.wording) for e in seen}
        subsets |= {
            "seen": lambda each: each.lemmas in lemmas,
            "unseen": lambda each: each.lemmas not in lemmas,
            "identical": lambda each: (each.lemmas, each.wording) in wordings,
            "variant": lambda e: e.lemmas in lemmas and (e.lemmas, e.wording) not in wordings,
        }
    subsets |= {
        "continuous": lambda each: len(each.wording) == len(each.words),
        "discontinuous": lambda each: len(each.wording) > len(each.words),
        "multi-token": lambda each: len(each.words) > 1,
        "single-token": lambda each: len(each.words) == 1,
    }

    def having(category: str) -> Callable[[_Expression], bool]:
        return lambda each: each.category == category

    return {**subsets, **{name: having(name) for name in categories if name not in subsets}}


def _score(subset: str, true: list[_Expression], found: list[_Expression]) -> TaggingScore:
    sentences: dict[int, tuple[set[frozenset[int]], ...]] = defaultdict(lambda: (set(), set()))
    for side, expressions in enumerate((true, found)):
        for each in expressions:
            sentences[each.sentence][side].add(each.words)
    whole, tokens = (
        sum((measure(*sets) for sets in sentences.values()), Overlap(0, 0, 0))
        for measure in (mwe_based, token_based)
    )
    reason = (
        None if whole.gold and whole.system else "The gold file has none, so there is no recall."
    )
    if not whole.system:
        reason = "None was tagged, so there is no precision." if whole.gold else "There are none."
    return TaggingScore(
        subset,
        *(whole.gold, whole.system, whole.shared),
        *(whole.precision, whole.recall, whole.f, tokens.precision, tokens.recall, tokens.f),
        reason,
    )
