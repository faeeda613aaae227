"""The values that a search field can stand for: sources, and words and synsets under a word."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from sqlalchemy import JSON, Select, Text, cast, func, literal, select

from phraseo.errors import InputError
from phraseo.interface import command
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.text import key
from phraseo.schema.database import Database


@dataclass(eq=False)
class SearchVocabulary:
    _folder: Folder
    _database: Database
    _sources: Sources
    _resources: Resources

    def sources(self) -> list[str]:
        """The imports, and the sources that senses brought with them from another lexicon."""
        named = [name for source in self._sources.all() for name in source.details.get("cited", ())]
        return [*(source.name for source in self._sources.all()), *named]

    def lemmas(self, word: str, upos: str | None) -> dict[str, list[str]]:
        """By language, the lemmas that are under a word in one of their usual senses."""
        self._check_under(word)
        return {
            code: self._resources.wordnets.lemmas_under(word, code, upos, usual=True)
            for code in self._resources.wordnets.index.languages
        }

    def synsets(self, word: str, under: bool) -> list[str]:
        index, synsets = (
            self._resources.wordnets.index,
            self._resources.wordnets.meanings(word, self._folder.language),
        )
        if under:
            self._check_under(word)
            synsets = index.equivalents(index.reached(synsets))[1]
        ilis = [f"i{number}" for number in index.ili[synsets].tolist() if number]
        return [word, *index.ids.take(synsets), *ilis]

    def _check_under(self, word: str) -> None:
        if not self._resources.wordnets.sources:
            raise InputError(f"under() needs a wordnet. Add one with {command('import wordnet')}.")
        if not len(self._resources.wordnets.meanings(word, self._folder.language)):
            words = self._resources.wordnets.index.words.tolist()
            alike = [each for each in words if each[:2] == key(word)[:2]]
            near = get_close_matches(key(word), alike, n=1, cutoff=0.75)
            hint = f"Did you mean '{near[0].replace(' ', '_')}'?" if near else "Try a broader word."
            raise InputError(f"No wordnet here has '{word}'. {hint}")

    def as_column(self, values: Collection[str]) -> Select[Any]:
        """Any number of strings as a one-column query, for `IN`, in one bound value."""
        packed = literal(json.dumps(list(values)), Text)
        if self._database.sqlite:
            return select(func.json_each(packed).table_valued("value").c.value)
        return select(func.json_array_elements_text(cast(packed, JSON)))
