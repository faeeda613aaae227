"""An expression's matches in the corpora, and the choice among them that a count stands for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from sqlalchemy import bindparam, select

from phraseo.arrays import Array
from phraseo.corpus.facets import Facets
from phraseo.corpus.levels import Level
from phraseo.corpus.matcher import Matches, displaced, match_all, pair_matches
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Batch, Template, template_of
from phraseo.errors import NotFoundError, one_of, suggestion
from phraseo.lexicon.editing import Editing
from phraseo.lexicon.entries import AmbiguousError
from phraseo.model.annotation import anchor_of, line_name, same_use
from phraseo.model.entry import Component, Entry
from phraseo.model.lines import DISPUTED, LABEL_SYNONYMS, LABELS, LEVELS, NOT_USES, Selection
from phraseo.model.patterns import RELATIONS
from phraseo.model.shapes import pair_entry, shape_of
from phraseo.model.text import key
from phraseo.schema.annotations import annotations
from phraseo.schema.database import batches

KEPT_BATCHES, KEPT_TEMPLATES = 512, 1 << 15
MANY_ENTRIES = 200
"""For more expressions than this, matching the whole lexicon is quicker than finding rivals."""
_PAIR = re.compile(rf"([^+]+) \+ ([^+]+?)(?: \(({'|'.join(RELATIONS)})\))?")
Verdicts = dict[str, str]
"""For each labelled line, the adjudicated label, or the one that all gave, or `DISPUTED`."""


@dataclass(frozen=True)
class Found:
    """The chosen matches of one expression, shard by shard."""

    facets: Facets
    parts: list[Matches]
    verdicts: Verdicts

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    @property
    def entry(self) -> Entry:
        return self.facets.entry

    def labels(self, matches: Matches) -> list[str | None]:
        return labels_of(matches, self.verdicts)


def is_pair(entry: Entry) -> bool:
    """Whether this stands for a plain lemma pair, and not for an entry or a wording."""
    shape = shape_of(entry)
    return entry.bare and not entry.id and shape is not None and shape.plain


def line_id(shard: Shard, sentence: int, words: Iterable[int]) -> str:
    start = int(shard.starts[sentence])
    return line_name(shard.anchor(sentence), (at - start + 1 for at in sorted(words) if at >= 0))


def labels_of(matches: Matches, verdicts: Verdicts) -> list[str | None]:
    """A label holds for a match that shares most of its words, so it outlives edits."""
    labels: list[str | None] = [None] * len(matches)
    if not verdicts:
        return labels
    by_sentence = defaultdict(list)
    for line in verdicts:
        by_sentence[anchor_of(line)].append(line)
    shard = matches.shard
    sentences = shard.sentences(matches.head)
    digests = np.array([int(anchor[:16], 16) for anchor in by_sentence], np.uint64)
    for row in np.flatnonzero(np.isin(shard.arrays["digest"][sentences], digests)).tolist():
        line = line_id(shard, sentences[row], matches.words[row].tolist())
        if known := same_use(line, by_sentence.get(anchor_of(line), ())):
            labels[row] = verdicts[known]
    return labels


class Evidence(Editing):
    def resolve(self, expression: str | Entry, language: str | None = None) -> Entry:
        """The entry that an expression means, or else its analysis, which has no id."""
        return self.resolve_all([expression], language)[0]

    def resolve_all(
        self, expressions: Iterable[str | Entry], language: str | None = None
    ) -> list[Entry]:
        """A bare lemma pair that fits no entry, or several, means the pair."""
        given = list(expressions)
        with self.database.reading():
            fits = [
                [each] if isinstance(each, Entry) else self._fits(each, language) for each in given
            ]
            open_ones = [i for i, found in enumerate(fits) if len(found) != 1]
            typed = (
                self.analyse_all([str(given[i]) for i in open_ones], language) if open_ones else []
            )
        for index, analysed in zip(open_ones, typed, strict=True):
            if fits[index] and not analysed.bare:
                raise AmbiguousError(str(given[index]), fits[index])
            fits[index] = [analysed]
        return [found[0] for found in fits]

    def _fits(self, expression: str, language: str | None) -> list[Entry]:
        """`head + dependent` names a counted pair, in its commonest relation or the one given."""
        if " + " in expression and (named := _PAIR.fullmatch(key(expression))):
            code, (head, dependent, relation) = self._language(language), named.groups()
            if relation := relation or self._commonest_relation(head, dependent, code):
                return [pair_entry(relation, head, dependent, code)]
        return self.lookup(expression, language)

    def _commonest_relation(self, head: str, dependent: str, language: str) -> str | None:
        def frequency(relation: str) -> int:
            counts = self._pairs(language)[relation]
            sides = counts.heads.find_all([head]), counts.dependents.find_all([dependent])
            return int(counts.frequency(*sides)[0])

        relation = max(RELATIONS, key=frequency)
        return relation if frequency(relation) else None

    def _pair_name(self, relation: str, head: str, dependent: str, language: str) -> str:
        """The expression that means this counted pair and nothing else."""
        usual = self._commonest_relation(head, dependent, language) == relation
        return f"{head} + {dependent}" + ("" if usual else f" ({relation})")

    def _template(self, entry: Entry) -> Template:
        return self._templates(entry.language)(entry)

    def _templates(self, language: str) -> Callable[[Entry], Template]:
        vocabulary = self._vocabulary(language)

        @lru_cache(KEPT_TEMPLATES)
        def of_tree(components: tuple[Component, ...]) -> Template:
            return template_of(Entry("", language, components), vocabulary.usual_lemmas)

        kept = self._remember(("templates", language), vocabulary, lambda: of_tree)
        return lambda entry: kept(entry.components)

    def _batch(self, entries: Sequence[Entry]) -> Batch:
        """The templates of these expressions, followed by those of the entries that rival them."""
        language = entries[0].language
        template = self._templates(language)
        templates = list(map(template, entries))
        if len(entries) > MANY_ENTRIES:
            rivals = self.entries(language=language)
        else:
            words = {
                frozenset(node.lemma for node in each.nodes) for each in templates if each.nodes
            }
            rivals = self.entries(
                {i for each in words for i in self.entry_ids_with(each, language)}
            )
        own = {entry.id for entry in entries}
        templates += [
            template(rival)
            for rival in rivals
            if rival.id not in own and rival.status != "rejected"
        ]
        stored = [bool(entry.id) and entry.status != "rejected" for entry in entries]
        return Batch(templates, stored + [True] * (len(templates) - len(entries)))

    def _counted_matches(self, entries: Sequence[Entry], batch: Batch) -> Iterator[Matches]:
        """For each shard, the lines that `find` gives by default, of many expressions at once."""
        verdicts = self._given_labels(entry.id for entry in entries)
        labelled = [index for index, entry in enumerate(entries) if entry.id in verdicts]
        for matches in match_all(self._shards(entries[0].language), batch):
            kept = ~displaced(matches, batch) & (matches.template < len(entries))
            for index in labelled:
                rows = np.arange(*matches.template.searchsorted([index, index + 1]))
                labels = labels_of(matches[rows], verdicts[entries[index].id])
                kept[rows] &= np.array([label not in NOT_USES for label in labels], bool)
            yield matches[kept]

    def _found(self, entry: Entry, selection: Selection | None = None) -> Found:
        selection = selection or Selection()
        level = (
            Level(LEVELS.index(one_of(selection.level, LEVELS, "level")))
            if selection.level
            else None
        )
        loose = level is not None and level > Level.TREE
        with self.database.reading():
            shards = self._chosen_shards(entry.language, selection.corpus)
            shape = shape_of(entry)
            if shape and shape.plain and (selection.pair or (is_pair(entry) and not loose)):
                pair = shape.units(entry)
                parts = [pair_matches(shard, shape.relation, [pair]) for shard in shards]
                found = Found(Facets(entry, None), parts, {})
            else:
                batch = self._own_batch(entry, loose, rivals=not selection.pair)
                verdicts = (
                    {} if selection.pair else self._given_labels([entry.id]).get(entry.id, {})
                )
                parts = list(_entry_matches(batch, shards, level))
                found = Found(Facets(entry, batch.templates[0]), parts, verdicts)
        return self._narrowed(found, selection, level)

    def _own_batch(self, entry: Entry, loose: bool, rivals: bool) -> Batch:
        vocabulary = self._vocabulary(entry.language)
        if loose:
            return Batch([self._template(entry).loosened(vocabulary.forms)])
        if not rivals:
            return Batch([self._template(entry)])
        inputs = (self.entries_version(), vocabulary, entry)
        slot = ("batch", hash(entry.form) % KEPT_BATCHES)
        return self._remember(slot, inputs, lambda: self._batch([entry]))

    def _narrowed(self, found: Found, selection: Selection, level: Level | None) -> Found:
        facets = found.facets
        documents = [f"document.{condition}" for condition in selection.document]
        tests = [facets.condition(condition) for condition in (*selection.where, *documents)]
        if selection.near_misses:
            tests.append(facets.near_misses)
        elif level == Level.CANONICAL:
            tests.append(lambda matches: ~facets.near_misses(matches))
        if selection.corpus:
            tests.append(lambda matches: in_corpora(matches.shard, matches.head, selection.corpus))
        if selection.label or (found.verdicts and (level or 0) <= Level.TREE):
            wanted = _wanted_labels(selection.label)
            tests.append(lambda m: np.array([each in wanted for each in found.labels(m)], bool))
        for test in tests:
            parts = (matches[test(matches)] for matches in found.parts if len(matches))
            found = replace(found, parts=list(parts))
        return replace(found, parts=[matches for matches in found.parts if len(matches)])

    def _chosen_shards(self, language: str, names: Sequence[str]) -> list[Shard]:
        """The shards that statistics come from, or those that hold the named corpora and files."""
        if not names:
            return self._shards(language)
        sources = self.sources("corpus", language=language)
        shards = [shard for source in sources for shard in self._corpus_shards(source)]
        held = [{shard.corpus, *(each["file"] for each in shard.documents)} for shard in shards]
        known = sorted(set().union(*held))
        for name in names:
            if name not in known:
                raise NotFoundError(
                    f"There is no corpus or file named '{name}'. {suggestion(name, known)}"
                )
        return [shard for shard, has in zip(shards, held, strict=True) if has.intersection(names)]

    def _given_labels(self, entry_ids: Iterable[str]) -> dict[str, Verdicts]:
        given: dict[str, dict[str, dict[bool, list[str]]]] = defaultdict(lambda: defaultdict(dict))
        with self.database.reading() as connection:
            for batch in batches(filter(None, entry_ids)):
                for entry_id, line, label, adjudicated in connection.execute(
                    _LABELS, {"ids": batch}
                ):
                    given[entry_id][line].setdefault(adjudicated, []).append(label)
        return {
            entry_id: {line: _verdict(labels) for line, labels in lines.items()}
            for entry_id, lines in given.items()
        }


_LABELS = (
    select(*annotations.c["entry_id", "line", "label", "adjudicated"])
    .where(annotations.c.entry_id.in_(bindparam("ids", expanding=True)))
    .where(annotations.c.current, annotations.c.label.is_not(None))
    .order_by(annotations.c.id)
)


def _verdict(labels: dict[bool, list[str]]) -> str:
    if True in labels:
        return labels[True][-1]
    return labels[False][0] if len(set(labels[False])) == 1 else DISPUTED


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


def _entry_matches(batch: Batch, shards: list[Shard], level: Level | None) -> Iterator[Matches]:
    """The matches of a batch's first template."""
    loose = level is not None and level > Level.TREE
    for matches in match_all(shards, batch, loose):
        kept = matches.template == 0
        if level is not None:
            kept &= matches.level <= max(level, Level.TREE)
        if not loose:
            kept &= ~displaced(matches, batch)
        yield matches if kept.all() else matches[kept]
