"""The resources of one language at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from phraseo import lexicon as part
from phraseo.lexicon.resources.corpora import Corpora
from phraseo.lexicon.storage.cache import Cache
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.language import language as language_rules
from phraseo.model.source import Source


class LanguageView:
    """It is cheap to make. What takes time to load is loaded on first use, and kept in `cache`."""

    def __init__(
        self, code: str, listed: Sequence[Source], folder: Folder, sources: Sources, cache: Cache
    ) -> None:
        self._listed, self._own = listed, [each for each in listed if each.language == code]
        self._database, self._sources = folder.database, sources
        self.code, self.rules, self.cache = code, language_rules(code), cache.of(code, listed)
        self.corpora = Corpora(code, self._own, sources, self.cache)

    @cached_property
    def wordnets(self) -> "part.Wordnets":
        return part.Wordnets(self._database, self._listed, self.cache.of("", self._listed))

    @cached_property
    def word_classes(self) -> "part.WordClasses":
        return part.WordClasses(self.code, self._own, self._database, self.wordnets, self.cache)

    @cached_property
    def forms(self) -> "part.Forms":
        return part.Forms(self.rules, self.corpora, self.wordnets)

    @cached_property
    def spaces(self) -> "part.Spaces":
        return part.Spaces(self.code, self._own, self._sources, self.forms, self.cache)

    @cached_property
    def near_words(self) -> "part.NearWords":
        return part.NearWords(self.code, self.corpora, self.wordnets, self.spaces, self.cache)


@dataclass(eq=False)
class Resources:
    _folder: Folder
    _sources: Sources
    _cache: Cache

    def of(self, language: str | None = None, *arriving: Source) -> LanguageView:
        """By default, the lexicon's own language. `arriving` sources are not published yet."""
        code, listed = self._folder.code(language), [*self._sources.all(), *arriving]
        return LanguageView(code, listed, self._folder, self._sources, self._cache)

    @property
    def wordnets(self) -> "part.Wordnets":
        return self.of().wordnets
