"""Putting a tagger together from the entries, the annotation and the other sources."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import select

from phraseo.corpus.batch import Batch
from phraseo.corpus.counts import PairCounts
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.corpus_imports import is_annotated
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.lexicon.texts.learning import AnnotatedCorpora
from phraseo.lexicon.texts.networks import NETWORK, Networks
from phraseo.model.entry import Entry
from phraseo.model.shapes import counts_as_verbal
from phraseo.model.source import EVIDENCE, WORDNETS
from phraseo.schema.database import Database
from phraseo.schema.entries import entries as entry_table
from phraseo.schema.entries import entry_sources, former_names

if TYPE_CHECKING:
    from phraseo.tagging.knowledge import Table
    from phraseo.tagging.listing import ListedEntries
    from phraseo.tagging.model import Model
    from phraseo.tagging.tagger import Tagger

NEAR_WORDS = 10
_MODEL = Derived("tagger", (*EVIDENCE, "entries", "rdf", NETWORK), version=3)
_CLASSES = Derived("noun classes", WORDNETS)
_SETTLED = Derived("settled entries", ("corpus",), entries=True)
_READY = Derived("ready tagger", _MODEL.sources, entries=True)


@dataclass(eq=False)
class Taggers:
    _database: Database
    _resources: Resources
    _store: EntryStore
    _annotated: AnnotatedCorpora
    _networks: Networks

    def of(self, code: str) -> "Tagger":
        return self._resources.of(code).cache.value(_READY, lambda: self._made(code))

    def edition(self, code: str) -> int | None:
        """That of the annotation that was learned."""
        from phraseo.tagging.editions import edition_of

        texts = self._annotated.texts(code, "shards")
        return edition_of(each.category for text in texts for each in text.markup.expressions)

    def model(self, code: str) -> "Model":
        """Fitted again whenever a source that it draws on comes or goes."""
        from phraseo.tagging.model import Model

        view = self._resources.of(code)

        def neighbours(lemmas: list[str], upos: str) -> dict[str, list[str]]:
            near = {a: [*b] for a, b in view.wordnets.neighbours(lemmas, upos, code).items()}
            for look_up in (view.spaces.near_in_space, view.spaces.near_in_thesauruses):
                for lemma, words in look_up(lemmas, upos, NEAR_WORDS).items():
                    near.setdefault(lemma, []).extend(word for word, _ in words)
            return near

        def fit() -> Stored:
            from phraseo.tagging.links import Links
            from phraseo.tagging.training import train
            from phraseo.tagging.words import HashedWords

            texts, held_out = (self._annotated.texts(code, p) for p in ("shards", "development"))
            links: list[Links | None] = [None] * (len(texts) + len(held_out))
            if network := self._networks.of(code):
                links = [Links(network.weights[f"odds.{at}"]) for at in range(len(texts))]
                links += (network.links(HashedWords(text.shard)) for text in held_out)
            listing = self._listing(code, self._store.entries(language=code), set(), weighed=True)
            classes, counts = _classes(view), self._outside_counts(code)
            return train(texts, held_out, listing, classes, neighbours, counts, links).stored()

        return Model.read(*view.cache.arrays(_MODEL, fit))

    def _made(self, code: str) -> "Tagger":
        from phraseo.tagging.knowledge import Knowledge, Table
        from phraseo.tagging.tagger import Learned, Tagger
        from phraseo.tagging.words import lemma_set

        model = self.model(code) if self._annotated.sources(code) else None
        with self._database.reading():
            entries = {entry.id: entry for entry in self._store.entries(language=code)}
            edited, removed = self._edited_ids(), self._removed_entries(code)
            given = [(lemma_set(lemmas), own) for lemmas, own in self._annotated.learned_ids(code)]
            moved = self._store.successors(own for _, own in given)
        learned, barred = {}, []
        for expression, own in given:
            if (entry := entries.get(moved.get(own, own))) and entry.status != "rejected":
                category = entry.category if entry.id in edited else None
                learned[expression] = Learned(entry.id, entry.form, category)
            else:
                barred.append(expression)
        weighed = model is not None and model.settings.judges_listed
        listing = self._listing(code, [*entries.values(), *removed], edited, weighed)
        view = self._resources.of(code)
        if not model and listing.entries and view.corpora.with_lines:
            _settle(view, listing.batch)
        tables = (model.classes, model.variants) if model else (_classes(view), Table.of({}))
        knowledge = Knowledge(*tables, self._outside_counts(code))
        network = self._networks.of(code) if model and model.classifier else None
        return Tagger(code, listing, model, knowledge, learned, barred, network)

    def _listing(
        self, code: str, entries: Iterable[Entry], edited: set[str], weighed: bool
    ) -> "ListedEntries":
        """The entries to match. One that is as `learn` made it is found through the model."""
        from phraseo.tagging.listing import Listed, ListedEntries

        annotated = {source.name for source in self._annotated.sources(code)}
        listed, every_kind = [], (self.edition(code) or 1) > 1
        for entry in entries:
            lists = " ".join(sorted(set(entry.sources) - annotated))
            if entry.status == "rejected":
                listed.append(Listed(entry, barred=True))
            elif entry.status != "candidate" and (entry.id in edited or lists):
                judged = bool(lists) and (every_kind or counts_as_verbal(entry))
                trusted = not (weighed and judged) or entry.status == "approved"
                listed.append(Listed(entry, lists, trusted, judged))
        templates = self._resources.of(code).corpora.templates(each.entry for each in listed)
        return ListedEntries(listed, Batch(templates, [not each.barred for each in listed]))

    def _edited_ids(self) -> set[str]:
        """The entries that an editor made or changed, or that no source lists."""
        sourceless = entry_table.c.id.not_in(select(entry_sources.c.entry_id))
        query = select(entry_table.c.id).where(entry_table.c.edited | sourceless)
        return set(self._database.column(query))

    def _removed_entries(self, code: str) -> list[Entry]:
        """The entries that an editor removed, marked as rejected."""
        gone = former_names.c.entry_id.not_in(select(entry_table.c.id))
        ids = self._database.column(select(former_names.c.entry_id).where(gone))
        records = self._store.records(set(ids))
        return [
            replace(record.entry, status="rejected")
            for record in records.values()
            if record.retired and not record.successor and record.entry.language == code
        ]

    def _outside_counts(self, code: str) -> list[PairCounts]:
        """The annotated text is left out: its own pairs would all seem attested."""
        corpora = self._resources.of(code).corpora
        return [corpora.pairs_of(source) for source in corpora.counted if not is_annotated(source)]


def _settle(view: LanguageView, batch: Batch) -> None:
    """Let the entries match under the other trees that the corpus gives them."""

    def make() -> Stored:
        return {"parses": view.corpora.settle(Batch(batch.templates)).parses}, {}

    batch.parses = np.array(view.cache.arrays(_SETTLED, make)[0]["parses"])


def _classes(view: LanguageView) -> "Table":
    from phraseo.tagging.knowledge import Table

    return Table(**view.cache.arrays(_CLASSES, lambda: (vars(_class_table(view)), {}))[0])


def _class_table(view: LanguageView) -> "Table":
    from phraseo.tagging.knowledge import WORDNET_CLASSES, class_table

    index, rules, code = view.wordnets.index, view.rules, view.code
    classes: list[Mapping[str, float]] = []
    for upos, names in WORDNET_CLASSES:
        tops = np.concatenate([view.wordnets.meanings(name, code, upos)[:1] for name in names])
        under = index.equivalents(index.reached(tops))[1]
        words = np.unique(index.word[index.members(under, code)[1]])
        owners, senses = index.senses(words, upos)
        weights = 1 / (1 + np.arange(len(owners)) - owners.searchsorted(owners))
        inside = np.bincount(owners, weights * np.isin(index.synset[senses], under), len(words))
        shares = inside / np.maximum(np.bincount(owners, weights, len(words)), 1)
        classes.append(dict(zip(index.words.take(words), shares.tolist(), strict=True)))
    parts = view.wordnets.parts_of_speech(chain.from_iterable(classes[:2]), code)
    verbs = [lemma for lemma, senses in parts.items() if "VERB" in senses]
    listed = (verbs, rules.action_nouns, rules.light_verbs)
    return class_table([*classes, *(dict.fromkeys(each, 1.0) for each in listed)])
