"""The resources of one language at one moment."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from phraseo.lexicon.resources.corpora import Corpora
from phraseo.lexicon.storage.cache import Cache
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.entry import Entry
from phraseo.model.language import language as language_rules
from phraseo.model.source import Source

if TYPE_CHECKING:
    from phraseo.lexicon.resources.forms import Forms
    from phraseo.lexicon.resources.near_words import NearWords
    from phraseo.lexicon.resources.spaces import Spaces
    from phraseo.lexicon.resources.word_classes import WordClasses
    from phraseo.lexicon.resources.wordnets import Wordnets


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
    def wordnets(self) -> "Wordnets":
        from phraseo.lexicon.resources.wordnets import Wordnets

        return Wordnets(self._database, self._listed, self.cache.of("", self._listed))

    @cached_property
    def word_classes(self) -> "WordClasses":
        from phraseo.lexicon.resources.word_classes import WordClasses

        return WordClasses(self.code, self._own, self._database, self.wordnets, self.cache)

    @cached_property
    def forms(self) -> "Forms":
        from phraseo.lexicon.resources.forms import Forms

        return Forms(self.rules, self.corpora, self.wordnets)

    @cached_property
    def spaces(self) -> "Spaces":
        from phraseo.lexicon.resources.spaces import Spaces

        return Spaces(self.code, self._own, self._sources, self.forms, self.cache)

    @cached_property
    def near_words(self) -> "NearWords":
        from phraseo.lexicon.resources.near_words import NearWords

        return NearWords(self.code, self.corpora, self.wordnets, self.spaces, self.cache)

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
    def wordnets(self) -> "Wordnets":
        return self.of().wordnets
