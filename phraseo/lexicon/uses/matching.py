"""An expression's matches in the corpora, and the choice among them that a count stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.attested import Attested, attested_trees
from phraseo.corpus.batch import Batch
from phraseo.corpus.facets import Facets
from phraseo.corpus.levels import Level
from phraseo.corpus.matcher import Matches, better_templates, displaced, match, pair_matches
from phraseo.corpus.settling import Totals
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Template
from phraseo.errors import one_of, refuse_unused
from phraseo.lexicon.entries.labels import Labels, LineLabels
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.lexicon.uses.line_index import LineIndex, indexed
from phraseo.model.annotation import anchor_of, line_name, same_use
from phraseo.model.article import Disagreement
from phraseo.model.entry import Entry
from phraseo.model.forms.trees import tree_text
from phraseo.model.lines import DISPUTED, LABEL_SYNONYMS, LABELS, LEVELS, NOT_USES, Selection
from phraseo.model.shapes import is_pair, is_worded, shape_of
from phraseo.model.text import key

KEPT_BATCHES = 64
SAMPLE = 600
INDEXED_ENTRIES, INDEXED_EDITS = 30_000, 200
"""A larger lexicon has no index of lines. After so many entries have changed, it is made again."""
_INDEX = Derived("lines", ("corpus",), version=2)
_NOTHING = Template((), 0, 0, 0)
_BATCH = Derived("batch", ("corpus",), entries=True)
_MATCHED = Derived("matched batch", ("corpus",))
"""An edit that leaves an entry's template and its rivals as they were costs no new matching."""


@dataclass(frozen=True)
class Found:
    """The chosen matches of one expression, shard by shard."""

    facets: Facets
    parts: list[Matches]
    line_labels: LineLabels
    totals: Totals
    narrow: bool = False
    """Whether only the lines that are worded as typed count."""
    as_typed: float = 1.0
    """Of all the lines with its tree, counted or not, the share that is worded as typed."""

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    @property
    def entry(self) -> Entry:
        return self.facets.entry

    def labels(self, matches: Matches) -> list[str | None]:
        return labels_of(matches, self.line_labels)

    def only(self, kept: Array) -> "Found":
        """`kept` has a value for each line."""
        cuts = np.cumsum([*map(len, self.parts)])[:-1]
        parts = zip(self.parts, np.split(kept, cuts), strict=True)
        return replace(self, parts=[part[own] for part, own in parts if own.any()])

    @cached_property
    def thinned(self) -> "Found":
        """At most about `SAMPLE` of its lines, spread evenly."""
        if len(self) <= SAMPLE:
            return self
        step = -(-len(self) // SAMPLE)
        return replace(self, parts=[each[np.arange(0, len(each), step)] for each in self.parts])


@dataclass(eq=False)
class Matching:
    _resources: Resources
    _store: EntryStore
    _labels: Labels

    def found(self, entry: Entry, selection: Selection | None = None) -> Found:
        selection, level = selection or Selection(), None
        if selection.level:
            level = Level(LEVELS.index(one_of(selection.level, LEVELS, "level")))
        if selection.pair:
            refuse_unused(
                "on a plain pair, which has no labels", label=selection.label not in (None, "any")
            )
        loose = level is not None and level > Level.TREE
        view, shape = self._resources.of(entry.language), shape_of(entry)
        view = view if selection.pair else view.of_entry(entry)
        shards = view.corpora.chosen_shards(selection.corpus)
        if shape.plain and (selection.pair or (is_pair(entry) and not loose)):
            pair = shape.units(entry)
            parts = [pair_matches(shard, shape.relation, [pair]) for shard in shards]
            found = Found(Facets(entry, None), parts, {}, view.corpora.totals)
            return _narrowed(found, selection, level)
        usual = not (selection.level or selection.pair or selection.corpus or selection.near_misses)
        if usual and (kept := self._indexed(view, entry)):
            parts, narrow, as_typed = kept[0].matched(kept[1], shards)
            template = view.corpora.templates([entry])[0]
        else:
            batch = self._loose_batch(view, entry) if loose else self._own_batch(view, entry)
            parts = list(_entry_matches(view, batch, shards, level, selection))
            template = batch.templates[0]
            narrow, as_typed = bool(batch.narrow[0]), float(batch.as_typed[0])
        labels = {} if selection.pair else self._labels.of_lines([entry.id]).get(entry.id, {})
        found = Found(Facets(entry, template), parts, labels, view.corpora.totals, narrow, as_typed)
        return _narrowed(found, selection, level)

    def known_count(self, entry: Entry) -> int | None:
        """The number of its lines, if the index or the corpora's counts of pairs have it."""
        view = self._resources.of(entry.language).of_entry(entry)
        corpora = view.corpora
        if is_pair(entry) and corpora.with_lines and not corpora.records:
            shape = shape_of(entry)
            counts = (corpora.pairs_of(source)[shape.relation] for source in corpora.with_lines)
            return sum(each.count(*shape.units(entry)) for each in counts)
        kept = self._indexed(view, entry)
        return kept[0].count(kept[1]) if kept and not self._labels.of_lines([entry.id]) else None

    def prepare(self, language: str) -> None:
        """Make the index of lines, unless the one that is there still serves."""
        view = self._resources.of(language)

        def make() -> dict[str, Array]:
            entries = sorted(self._store.entries(language=language), key=lambda entry: entry.id)
            batch = view.corpora.settle(self._batch(view, entries))
            return indexed(entries, view.corpora.shards, batch, view.corpora.matched(batch))

        size = self._store.count(language)
        if view.corpora.with_lines and 0 < size <= INDEXED_ENTRIES and not self._index(view):
            view.cache.take_snapshot(_INDEX, make)

    def _index(self, view: LanguageView) -> LineIndex | None:
        def read(stored: Stored, step: int) -> LineIndex | None:
            ids = self._store.written_after(step, INDEXED_EDITS)
            return None if ids is None else LineIndex(stored, ids, self._store.entries(ids))

        return view.cache.snapshot(_INDEX, read)

    def _indexed(self, view: LanguageView, entry: Entry) -> tuple[LineIndex, int] | None:
        if not (entry.id and (index := self._index(view))) or view.corpora.records:
            return None
        return None if (row := index.row(entry)) is None else (index, row)

    def counted(self, entry: Entry) -> Found:
        """The matches that figures rest on. A corpus of examples gives none."""
        corpora = self._resources.of(entry.language).corpora
        if corpora.with_lines:
            return self.found(entry)
        return Found(Facets(entry, None), [], {}, corpora.totals)

    def everywhere(self, entry: Entry, level: str | None) -> Found:
        """The matches in every corpus, those of examples included, whatever their labels."""
        corpora = self._resources.of(entry.language).corpora
        names = [source.name for source in corpora.all if corpora.all != corpora.with_lines]
        return self.found(entry, Selection(level, corpus=names, label="any"))

    def counted_matches(self, view: LanguageView, entries: Sequence[Entry]) -> Iterator[Matches]:
        """For each shard, the lines that `find` gives by default, of many expressions at once."""
        if len(entries) == 1 and self._indexed(view.of_entry(entries[0]), entries[0]):
            return iter(self.found(entries[0]).parts)
        return (matches[kept] for matches, kept in self.counting(view, entries))

    def counting(
        self, view: LanguageView, entries: Sequence[Entry]
    ) -> Iterator[tuple[Matches, Array]]:
        """Each shard's matches, and which of them count. Bare pairs have none, unless harvested.

        A harvested expression has a corpus of its own, so its lines are sought apart.
        """
        if not view.corpora.with_lines:
            return
        apart = [at for at, entry in enumerate(entries) if view.corpora.of_entry(entry).records]
        for index in apart:
            for part in self.found(entries[index]).parts:
                yield replace(part, template=np.full(len(part), index)), np.ones(len(part), bool)
        if all(map(is_pair, entries)):
            return
        batch = self._batch_of(view, entries)
        labels = self._labels.of_lines(entry.id for entry in entries)
        labelled = [index for index, entry in enumerate(entries) if entry.id in labels]
        for matches in view.corpora.matched(batch):
            kept = ~displaced(matches, batch) & (matches.template < len(entries))
            kept &= ~np.isin(matches.template, apart) if apart else True
            for index in labelled:
                rows = np.arange(*matches.template.searchsorted([index, index + 1]))
                given = labels_of(matches[rows], labels[entries[index].id])
                kept[rows] &= np.array([label not in NOT_USES for label in given], bool)
            yield matches, kept

    def attested(self, entry: Entry) -> Attested | None:
        """The tree that the corpus mostly gives to its words, apart from its own."""
        view = self._resources.of(entry.language).of_entry(entry)
        batch = self._own_batch(view, entry)
        return attested_trees([entry], batch, view.corpora.candidates(batch)).get(0)

    def disagreements(self, view: LanguageView, entries: Sequence[Entry]) -> list[Disagreement]:
        """Where the corpus mostly has another tree. A phrase's tree plays no part in matching."""
        entries = [each for each in entries if not (is_worded(each) or is_pair(each))]
        if not (entries and view.corpora.with_lines):
            return []
        view = view if entries[1:] else view.of_entry(entries[0])
        batch = self._batch_of(view, entries)
        return [
            Disagreement(
                *(entries[row].form, tree.lines, tree.typed_lines, tree.counted),
                *(tree_text(tree.entry), tree.entry.category, tree.example),
            )
            for row, tree in attested_trees(entries, batch, view.corpora.candidates(batch)).items()
            if tree.disagrees
        ]

    def other_wordings(self, entry: Entry) -> int:
        """How many lines have its tree, and are left out because they are not worded as typed."""
        return sum(int((~m.like).sum()) for m in self.found(entry, Selection(level="tree")).parts)

    def taken_by_others(self, entry: Entry) -> dict[str, int]:
        """The entries that have lines with its words, because they fit those better."""
        view = self._resources.of(entry.language).of_entry(entry)
        batch, taken = self._own_batch(view, entry), Counter[int]()
        for matches in view.corpora.matched(batch) if batch.templates[1:] else ():
            taken.update(better_templates(matches, batch)[matches.template == 0].tolist())
        return {batch.forms_of_entries[at]: n for at, n in taken.most_common() if at >= 0}

    def _batch_of(self, view: LanguageView, entries: Sequence[Entry]) -> Batch:
        return self._batch(view, entries) if entries[1:] else self._own_batch(view, entries[0])

    def _own_batch(self, view: LanguageView, entry: Entry) -> Batch:
        """It is kept with its candidates, since one screen asks for them several times."""
        records = view.corpora.records
        slot = (hash(entry.form) + len(records)) % KEPT_BATCHES

        def unless_kept() -> Batch:
            new = self._batch(view, [entry])
            rivalry = (*new.templates, *new.claiming.tolist(), *new.forms_of_entries, records)
            return view.cache.value(_MATCHED, lambda: new, slot, rivalry)

        return view.cache.value(_BATCH, unless_kept, slot, (entry, records))

    def _loose_batch(self, view: LanguageView, entry: Entry) -> Batch:
        settled = view.corpora.settle(self._own_batch(view, entry))
        batch = Batch([settled.templates[0].loosened(view.corpora.words.forms)])
        batch.narrow, batch.parses = settled.narrow[:1], settled.parses
        batch.as_typed, batch.no_infinitive = settled.as_typed[:1], settled.no_infinitive[:1]
        return batch

    def _batch(self, view: LanguageView, entries: Sequence[Entry]) -> Batch:
        """The templates of these expressions, followed by those of the entries that rival them."""
        templates = view.corpora.templates(entries)
        if len(entries) > 1:
            templates = [
                _NOTHING if is_pair(e) else t for e, t in zip(entries, templates, strict=True)
            ]
        words = {frozenset(node.lemma for node in each.nodes) for each in templates}
        ids = self._store.holding(filter(None, words), view.code) - {e.id for e in entries}
        rivals = [each for each in self._store.entries(sorted(ids)) if each.status != "rejected"]
        claiming = [bool(entry.id) and entry.status != "rejected" for entry in (*entries, *rivals)]
        batch = Batch(templates + view.corpora.templates(rivals), claiming)
        batch.forms_of_entries = [entry.form for entry in (*entries, *rivals)]
        return batch


def _narrowed(found: Found, selection: Selection, level: Level | None) -> Found:
    facets = found.facets
    documents = [f"document.{condition}" for condition in selection.document]
    tests = [facets.condition(condition) for condition in (*selection.where, *documents)]
    if selection.near_misses:
        tests.append(facets.near_misses)
    elif level == Level.CANONICAL:
        tests.append(lambda matches: ~facets.near_misses(matches))
    if selection.corpus:
        tests.append(lambda matches: in_corpora(matches.shard, matches.head, selection.corpus))
    if selection.label or (found.line_labels and (level or 0) <= Level.TREE):
        wanted = _wanted_labels(selection.label)
        tests.append(lambda m: np.array([each in wanted for each in found.labels(m)], bool))
    for test in tests:
        parts = (matches[test(matches)] for matches in found.parts if len(matches))
        found = replace(found, parts=list(parts))
    return replace(found, parts=[matches for matches in found.parts if len(matches)])


def line_id(shard: Shard, sentence: int, words: Iterable[int]) -> str:
    start = int(shard.starts[sentence])
    return line_name(shard.anchor(sentence), (at - start + 1 for at in sorted(words) if at >= 0))


def labels_of(matches: Matches, given: LineLabels) -> list[str | None]:
    """A label holds for a match that shares most of its words, so it outlives edits."""
    labels: list[str | None] = [None] * len(matches)
    if not given:
        return labels
    by_sentence = defaultdict(list)
    for line in given:
        by_sentence[anchor_of(line)].append(line)
    shard = matches.shard
    sentences = shard.sentences(matches.head)
    digests = np.array([int(anchor[:16], 16) for anchor in by_sentence], np.uint64)
    for row in np.flatnonzero(np.isin(shard.arrays["digest"][sentences], digests)).tolist():
        line = line_id(shard, sentences[row], matches.words[row].tolist())
        if known := same_use(line, by_sentence.get(anchor_of(line), ())):
            labels[row] = given[known]
    return labels


def label_named(name: str, *others: str) -> str:
    return one_of(LABEL_SYNONYMS.get(key(name), name), (*LABELS, *others), "label")


def _wanted_labels(name: str | None) -> set[str | None]:
    every: set[str | None] = {None, DISPUTED, *LABELS}
    if name is None:
        return every - set(NOT_USES)
    label = label_named(name, "any", "none", DISPUTED)
    return every if label == "any" else {None if label == "none" else label}


def in_corpora(shard: Shard, positions: Array, names: Sequence[str]) -> Array:
    named = np.array([shard.corpus in names or each["file"] in names for each in shard.documents])
    return named[shard.arrays["document"][shard.sentences(positions)]]


def _entry_matches(
    view: LanguageView, batch: Batch, shards: list[Shard], level: Level | None, selection: Selection
) -> Iterator[Matches]:
    """The matches of a batch's first template."""
    if level is not None and level > Level.TREE:
        for matches in filter(None, (match(shard, batch, loose=True) for shard in shards)):
            yield matches[matches.level <= level]
        return
    every = level == Level.TREE or selection.near_misses
    for matches in view.corpora.matched(batch, shards, every):
        kept = matches.level <= Level.TREE
        kept = kept | matches.sound if level is None else kept
        kept &= (matches.template == 0) & (selection.pair | ~displaced(matches, batch))
        yield matches if kept.all() else matches[kept]
