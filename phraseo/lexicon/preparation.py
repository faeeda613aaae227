"""Making ahead of time what the first search, article and queue would wait for."""

from dataclasses import dataclass

from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.scores.discovery import Discovery
from phraseo.lexicon.scores.stored import StoredScores
from phraseo.lexicon.search.index import SearchIndex
from phraseo.lexicon.storage.sources import Sources
from phraseo.lexicon.uses.matching import Matching
from phraseo.lexicon.variants.queue import VariantQueue
from phraseo.model.source import COUNTED


@dataclass(eq=False)
class Preparation:
    _sources: Sources
    _store: EntryStore
    _index: SearchIndex
    _matching: Matching
    _discovery: Discovery
    _scores: StoredScores
    _queue: VariantQueue

    def prepare(self) -> None:
        """Bring derived data up to date now. Otherwise each part is made when it is first used."""
        self._sources.tidy()
        self._index.refresh()
        for language in {source.language for source in self._sources.all(*COUNTED)}:
            self._discovery.prepare(language, None)
            self._matching.prepare(language)
        self._scores.refresh()
        for language in self._store.languages():
            self._queue.variant_queue(limit=1, language=language)
