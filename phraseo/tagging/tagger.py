"""Tagging one chunk: the classifier's verdicts, the trusted entries, and the editors' vetoes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.chunks import Chunk
from phraseo.corpus.conllu import Parsed, parse
from phraseo.corpus.repair import repaired
from phraseo.corpus.roles import TAG
from phraseo.measures.arithmetic import logistic
from phraseo.model.entry import Entry
from phraseo.model.language import language
from phraseo.model.tagging import Tagged
from phraseo.tagging.candidates import find_candidates
from phraseo.tagging.clear_uses import clear_uses
from phraseo.tagging.cupt import Marked, write_markup
from phraseo.tagging.editions import is_verbal_category, spelled
from phraseo.tagging.features import describe, promising
from phraseo.tagging.knowledge import Knowledge
from phraseo.tagging.light_verbs import light_verb_uses
from phraseo.tagging.listing import UNDOUBTED, ListedEntries, ListedUses
from phraseo.tagging.model import Model
from phraseo.tagging.words import HashedWords, places, shard_of

if TYPE_CHECKING:
    from phraseo.tagging.network import Network


@dataclass(frozen=True)
class Learned:
    """The entry that a seen expression became."""

    id: str
    form: str
    category: str | None
    """Only if an editor changed the entry; otherwise the annotation decides."""


@dataclass(frozen=True)
class _FoundExpressions(Marked):
    entry: Entry | Learned | None
    basis: str
    confidence: float | None


def _tokens(marked: Marked, tokens: Array) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(tokens.item, marked.words)))


@dataclass(frozen=True)
class Tagger:
    """All that a worker needs. Expressions go by the hashes of their lemmas."""

    language: str
    listing: ListedEntries
    model: Model | None
    knowledge: Knowledge
    learned: Mapping[int, Learned]
    barred: Sequence[int]
    network: "Network | None" = None
    threshold: float | None = None
    entries_only: bool = False
    verbal_only: bool = False
    skip_bad: bool = False

    def cupt(self, edition: int, ids: str | None, chunk: Chunk) -> bytes:
        parsed = parse(chunk, self.skip_bad)
        if not parsed.words.height:
            return b""
        text, tokens = self._read(parsed)
        found = self._find(text)
        marked = [Marked(_tokens(each, tokens), spelled(each.category, edition)) for each in found]
        return write_markup(parsed, marked, ids)

    def rows(self, chunk: Chunk) -> list[Tagged]:
        parsed = parse(chunk, self.skip_bad)
        if not parsed.words.height:
            return []
        text, tokens = self._read(parsed)
        shard = text.shard
        found = sorted(self._find(text), key=lambda each: each.words)
        sentences = shard.sentences(np.array([each.words[0] for each in found], int)).tolist()
        written = [_tokens(each, tokens) for each in found]
        forms = iter(parsed.words["FORM"].fill_null("_").gather([*chain(*written)]))

        def lemmas(words: Sequence[int]) -> str:
            verb_last, core = language(self.language).verb_last, text.core(words)
            core.sort(key=lambda at: (shard.tags(np.array(at)) == TAG["VERB"]) == verb_last)
            return " ".join(text.lemma_names[shard.lemma[at]] for at in core)

        return [
            Tagged(
                shard.sentence_id(sentence),
                tuple(at - int(parsed.starts[sentence]) + 1 for at in own),
                " ".join([next(forms) for _ in own]),
                each.entry.form if each.entry else lemmas(each.words),
                each.category,
                each.entry.id if each.entry else None,
                each.basis,
                each.confidence,
            )
            for each, own, sentence in zip(found, written, sentences, strict=True)
        ]

    def _read(self, parsed: Parsed) -> tuple[HashedWords, Array]:
        """A parser's words as an import would repair them, and the file's token for each."""
        is_raw = parsed.chunk[0].dialect.repair
        mended = repaired(parsed, language(self.language)) if is_raw else parsed
        reflexives = self.model.reflexives if self.model else ()
        text = HashedWords(shard_of(mended, self.language), reflexives)
        own = np.arange(len(parsed.rows))
        return text, parsed.rows.searchsorted(mended.rows) if is_raw else own

    def _find(self, text: HashedWords) -> list[_FoundExpressions]:
        uses = self.listing.uses(text)
        sound = uses[uses.usual & ~uses.barred]
        trusted = clear_uses(text, sound, self.listing, self.knowledge, self.threshold)
        if self.model and len(trusted.entry):
            learned = np.array([*self.learned], np.uint64)
            trusted = trusted[~np.isin(text.expressions(trusted.words), learned)]
            trusted = trusted[~np.isin(text.expressions(trusted.bare), learned)]
        categories = self.listing.categories[trusted.entry].tolist()
        sure = [
            None if odds == UNDOUBTED else chance
            for odds, chance in zip(
                trusted.literal, logistic(-trusted.literal).round(3).tolist(), strict=True
            )
        ]
        found = [
            _FoundExpressions(words, category, self.listing.entries[index], "entry", confidence)
            for words, category, index, confidence in zip(
                _tuples(trusted.words), categories, trusted.entry.tolist(), sure, strict=True
            )
        ]
        if self.model:
            vetoed = np.setdiff1d(_places(uses[uses.barred]), _places(sound))
            found += self._judged(self.model, text, uses, np.append(vetoed, _places(trusted)))
        elif not self.entries_only:
            pairs = light_verb_uses(text, self.knowledge)
            pairs = pairs[~np.isin(pairs, trusted.head).any(axis=1)]
            pairs = pairs[~np.isin(pairs, uses[uses.barred].words).all(axis=1)]
            found += (_FoundExpressions(w, "LVC.full", None, "new", None) for w in _tuples(pairs))
        return [each for each in found if not self.verbal_only or is_verbal_category(each.category)]

    def _judged(
        self, model: Model, text: HashedWords, uses: ListedUses, closed: Array
    ) -> list[_FoundExpressions]:
        links = self.network.links(text) if self.network else None
        candidates = find_candidates(text, model.batch, model.shapes, self.listing, uses, links)
        if not links:
            candidates = candidates[promising(text, candidates, model.counts)]
        features = describe(text, candidates, self.listing, self.knowledge, links)
        probabilities = model.judge(features, candidates.words)
        kept = probabilities >= (self.threshold or model.settings.threshold)
        kept &= ~np.isin(candidates.place, closed)
        kept &= ~np.isin(features.expression, np.array(self.barred, np.uint64))
        candidates, features = candidates[kept], features[kept]
        found = []
        for words, category, expression, index, probability in zip(
            _tuples(candidates.words),
            model.categories_of(features),
            features.expression.tolist(),
            candidates.entry.tolist(),
            probabilities[kept].round(3).tolist(),
            strict=True,
        ):
            if seen := self.learned.get(expression):
                found.append(
                    _FoundExpressions(words, seen.category or category, seen, "seen", probability)
                )
            elif index >= 0:
                entry = self.listing.entries[index]
                found.append(_FoundExpressions(words, category, entry, "listed", probability))
            elif not self.entries_only:
                found.append(_FoundExpressions(words, category, None, "new", probability))
        return found


def _places(uses: ListedUses) -> Array:
    return np.append(places(uses.words), places(uses.bare))


def _tuples(words: Array) -> list[tuple[int, ...]]:
    sizes = (words >= 0).sum(axis=1).tolist()
    return [tuple(row[:size]) for row, size in zip(words.tolist(), sizes, strict=True)]
