"""Harvesting: parsing the sentences of an indexed text that could hold some expressions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

import numpy as np

from phraseo.arrays import Array, locate, save_arrays, scrambled
from phraseo.corpus.shard import Shard, evenly_spread, repeats_in, save_repeats
from phraseo.errors import InputError, NotFoundError
from phraseo.interface import command, option
from phraseo.lexicon.entries.lookup import Lookup, listed
from phraseo.lexicon.resources.harvested import HARVEST_FILE, HarvestedText, lemmas_of
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import NewSource, Sources, Staging
from phraseo.lexicon.uses.concordance import Concordance
from phraseo.lexicon.variants.ranking import Ranking
from phraseo.model.entry import Entry, Expression
from phraseo.model.forms import identity
from phraseo.model.harvest import MOST_SENTENCES, Harvest
from phraseo.model.source import HARVEST, INDEXED, Source
from phraseo.progress import announce, track

STORED_TOGETHER = 10_000
"""So many parsed sentences are stored in one step. An interruption loses no more."""
SAMPLED_SHARDS = 3
"""So many shards of the sample show how its words are inflected."""
SHARD = "sentences.shard"
Choice = tuple[Entry, Array, int]
"""An expression, the sentences chosen for it, and the number that could hold it."""


@dataclass(eq=False)
class Harvests:
    _folder: Folder
    _sources: Sources
    _resources: Resources
    _lookup: Lookup
    _concordance: Concordance
    _ranking: Ranking

    def harvest(
        self,
        expressions: Expression | Iterable[Expression],
        *,
        sentences: int = MOST_SENTENCES,
        language: str | None = None,
        model: str | None = None,
        scheduler: str | None = None,
    ) -> list[Harvest]:
        """Parse the indexed sentences that could hold each expression or its confirmed variants.

        At most so many `sentences` of each text are taken for each, at random; 0 takes all.
        `model` is for when the one that parsed the sample has another name or folder now.
        """
        from filelock import FileLock

        if not (isinstance(sentences, int) and sentences >= 0):
            raise InputError(f"{option('sentences')} is a whole number of 0 or more.")
        given = self._lookup.resolve_all(listed(expressions), language)
        family = (each for e in given for each in (e, *(self._ranking.linked(e) if e.id else ())))
        entries = [*{each.id or (each.language, identity(each)): each for each in family}.values()]
        parsed: Counter[Entry] = Counter()
        texts = {e.language: self._resources.of(e.language).corpora.texts for e in entries}
        for code in (each.language for each in given if not texts[each.language]):
            raise NotFoundError(
                f"No text in '{code}' is indexed, so there is nothing to harvest. Import one with "
                f"{command('import text')} and {option('sample')}."
            )
        with self._folder.database.writing():
            pass  # a lexicon that cannot be written to is refused before any work
        with FileLock(self._folder.home / ".harvest.lock"):  # else two might parse one sentence
            for code, own in texts.items():
                for text in own:
                    harvest = _HarvestRun(
                        self._sources, self._resources, text.source, model, scheduler
                    )
                    asked = [each for each in entries if each.language == code]
                    parsed.update(dict(harvest.run(asked, sentences)))
        found = ((self._concordance.harvested(each), parsed[each]) for each in entries)
        return [replace(each, parsed=count) for each, count in found if each]


@dataclass
class _HarvestRun:
    """One run over one text."""

    sources: Sources
    resources: Resources
    source: Source
    model: str | None
    scheduler: str | None

    def run(self, entries: Sequence[Entry], most: int) -> Iterator[tuple[Entry, int]]:
        """Yield how many sentences are parsed for each."""
        waiting, choices = np.zeros(0, int), list[Choice]()
        for choice in self._choices(entries, most):
            step = f"Parsing sentences, up to those of '{choice[0].form}'"
            new = choice[1][locate(self._text.parsed[0], choice[1]) < 0]
            waiting = np.append(waiting, new := np.setdiff1d(new, waiting))
            while len(waiting) > STORED_TOGETHER:
                self._store(np.sort(waiting[:STORED_TOGETHER]), choices, step)
                waiting, choices = waiting[STORED_TOGETHER:], []
            choices.append(choice)
            yield choice[0], len(new)
        if choices:
            self._store(np.sort(waiting), choices, "Parsing sentences")

    @property
    def _view(self) -> LanguageView:
        return self.resources.of(self.source.language)

    @property
    def _text(self) -> HarvestedText:
        for text in self._view.corpora.texts:
            if text.source.id == self.source.id:
                return text
        raise NotFoundError(f"'{self.source.name}' was removed or replaced just now.")

    @property
    def _sample(self) -> Sequence[Shard]:
        return evenly_spread(self._view.corpora.shards_of([self.source]), SAMPLED_SHARDS)

    def _choices(self, entries: Sequence[Entry], most: int) -> Iterator[Choice]:
        """An expression never has fewer sentences than it had before."""
        from phraseo.importers.sought_forms import SoughtForms

        view, text = self._view, self._text
        sought = SoughtForms(text.index, self._sample, view.rules)
        for entry in entries:
            had = text.record(entry)
            own = had and had.lemmas == lemmas_of(entry)
            if had and (had.sentences == had.candidates or (own and 0 < most <= had.sentences)):
                continue
            if not (words := sought.words(entry, *view.corpora.templates([entry]))):
                announce(f"'{entry.form}' has no fixed word to look for.")
                continue
            found = text.index.unparsed_with(words)
            drawn = np.argsort(scrambled(found))[: most or None]  # the same in every harvest
            yield entry, np.sort(found[drawn]), len(found)

    def _store(self, new: Array, choices: Sequence[Choice], step: str) -> None:
        from phraseo.importers.indexed_text import parsed_sentences, parser_of

        source, index, shards = self.source, self._text.index, []
        rules = self._view.rules
        if len(new):
            settings = index.about | ({"model": self.model} if self.model else {})
            parse = parser_of(settings, index.folder, self.scheduler)
            shards = [
                parsed_sentences(
                    index, new, lambda read: track(parse(read), step, len(new)), self._sample, rules
                )
            ]
        earlier, rest = self._view.corpora.all_parsed([source]), source.sizes[INDEXED]
        repeats = repeats_in([*earlier, *shards])[sum(len(s.starts) - 1 for s in earlier) :]
        records = [
            (
                *(lemmas_of(entry), identity(entry), entry.id, len(own), every),
                round(rest * len(own) / every) if every else rest,
            )
            for entry, own, every in choices
        ]

        def fill(staging: Staging) -> None:
            for shard in shards:
                shard.save(staging.folder / SHARD)
            save_repeats(staging.folder, repeats)
            chosen = {str(number): each[1] for number, each in enumerate(choices)}
            save_arrays(staging.folder / HARVEST_FILE, chosen, {})
            staging.details = {"text": source.id, "records": records}
            staging.details["shards"] = [SHARD] * len(shards)
            staging.report.read = {"words": sum(shard.size for shard in shards)}
            staging.on_publish.append(lambda: self._text)  # which must still be there

        name = f"harvest of {source.name}"
        self.sources.add(NewSource(HARVEST, name, source.language, uuid4().hex), fill)
