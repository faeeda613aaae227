"""The resources of one language at one moment."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from phraseo.lexicon.resources.corpora import Corpora
from phraseo.lexicon.resources.forms import Forms
from phraseo.lexicon.resources.near_words import NearWords
from phraseo.lexicon.resources.spaces import Spaces
from phraseo.lexicon.resources.word_classes import WordClasses
from phraseo.lexicon.resources.wordnets import Wordnets
from phraseo.lexicon.storage.cache import Cache
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.entry import Entry
from phraseo.model.language import language as language_rules
from phraseo.model.source import Source


class LanguageView:
    """It is cheap to make. What takes time to load is loaded on first use, and kept in `cache`."""

    def __init__(
        self, code: str, listed: Sequence[Source], folder: Folder, sources: Sources, cache: Cache
    ) -> None:
        own = [source for source in listed if source.language == code]
        self.code, self.rules, self.cache = code, language_rules(code), cache.of(code, listed)
        self.corpora = Corpora(code, own, sources, self.cache)
        self.wordnets = Wordnets(folder.database, listed, cache.of("", listed))
        self.word_classes = WordClasses(code, own, folder.database, self.wordnets, self.cache)
        self.forms = Forms(self.rules, self.corpora, self.wordnets)
        self.spaces = Spaces(code, own, sources, self.forms, self.cache)
        self.near_words = NearWords(code, self.corpora, self.wordnets, self.spaces, self.cache)

    def of_entry(self, entry: Entry) -> "LanguageView":
        """The view in which an expression's own lines are sought, with those harvested for it."""
        view = copy(self)
        view.corpora = self.corpora.of_entry(entry)
        return view


@dataclass(eq=False)
class Resources:
    _folder: Folder
    _sources: Sources
    _cache: Cache

    def of(self, language: str | None = None, *arriving: Source) -> LanguageView:
        """By default, the lexicon's own language. `arriving` sources are not published yet."""
        code, listed = self._folder.code(language), [*self._sources.with_harvests(), *arriving]
        return LanguageView(code, listed, self._folder, self._sources, self._cache)

    @property
    def wordnets(self) -> Wordnets:
        return self.of().wordnets
