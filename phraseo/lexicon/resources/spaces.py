"""The vector spaces and thesauruses of one language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from phraseo.arrays import Array, load_arrays
from phraseo.errors import InputError, NotFoundError, suggestion
from phraseo.interface import command
from phraseo.lexicon.resources.forms import Forms
from phraseo.lexicon.storage.cache import Cache, Derived
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.source import SPACES, Source
from phraseo.spaces.space import Space
from phraseo.spaces.thesaurus import Near, Thesaurus
from phraseo.spaces.words import UNTAGGED

FILE = "words.arrays"
CANDIDATES_PER_NEIGHBOUR = 8
"""Untagged vectors are searched this much deeper, since many near words are then dropped."""
_WORDS = Derived("space")


@dataclass(eq=False)
class Spaces:
    """A built space answers only while the lexicon has a corpus that it was built from."""

    _language: str
    _listed: Sequence[Source]
    _sources: Sources
    _forms: Forms
    _cache: Cache

    def in_use(self, *kinds: str) -> list[Source]:
        found = (source for source in self._listed if source.kind in kinds)
        return [source for source in found if source.kind != "space" or self._corpora_of(source)]

    def notices(self) -> dict[str, str]:
        """For each built space that no longer has all its corpora, a sentence that says so."""
        notices = {}
        for space in (source for source in self._listed if source.kind == "space"):
            left = len(self._corpora_of(space))
            if left < len(space.details.get("corpora", [None])):
                effect = "still reflects its words" if left else "is not used"
                notices[space.name] = (
                    f"The space '{space.name}' was built from a corpus that has been removed or "
                    f"replaced, and {effect}. Build it again with {command('build space')}."
                )
        return notices

    def _corpora_of(self, space: Source) -> list[Source]:
        """A space is built from all counted corpora, so it has those that are older than it."""
        return [
            each
            for each in self._listed
            if each.kind == "corpus" and each.details["statistics"]
            if each.id < space.id or each.checksum in space.details.get("corpora", ())
        ]

    def source(self, name: str | None = None, kinds: Sequence[str] = SPACES) -> Source | None:
        """The source with this name, or else the newest space."""
        found = self.in_use(*kinds)
        if name is None:
            return max(found, key=lambda each: (each.kind in SPACES, each.id), default=None)
        named = {source.name: source for source in found}
        if name not in named:
            hint = suggestion(name, named) or f"Make one with {command('build space')}."
            missing = f"There is no space named '{name}' in '{self._language}'. {hint}"
            raise NotFoundError(self.notices().get(name, missing))
        return named[name]

    def space(self, name: str | None = None) -> Space | None:
        source = self.source(name)
        return self.opened(source) if source else None

    def window_space(self, name: str | None = None) -> Space | None:
        """The named space or the newest, among those in which phrases can have vectors."""
        fit = [source for source in self.in_use("space") if source.details["kind"] == "window"]
        if name and self.source(name) not in fit:
            raise InputError(f"Phrases have vectors only in a built window space, unlike '{name}'.")
        return self.space(name or fit[-1].name) if fit else None

    def opened(self, source: Source) -> Space:
        return self._cache.value(
            _WORDS, lambda: Space(self._arrays(source)), source.name, source.id
        )

    def table(self, source: Source) -> Space | Thesaurus:
        if source.kind in SPACES:
            return self.opened(source)
        return self._cache.value(
            _WORDS, lambda: Thesaurus.stored(self._arrays(source)), source.name, source.id
        )

    def _arrays(self, source: Source) -> dict[str, Array]:
        return load_arrays(self._sources.folder_of(source.id) / FILE)[0]

    def near_in_space(
        self, lemmas: Iterable[str], upos: str, k: int, name: str | None = None
    ) -> dict[str, Near]:
        """Up to k near lemmas of this part of speech, for each lemma that the space holds."""
        source = self.source(name)
        return self.near(source, list(lemmas), upos, k) if source else {}

    def near_in_thesauruses(self, lemmas: Iterable[str], upos: str, k: int) -> dict[str, Near]:
        """From the newest thesaurus that lists each lemma. 1 / rank stands for a missing score."""
        asked = list(lemmas)
        return {
            lemma: [
                (word, 1 / rank if isnan(score) else score)
                for rank, (word, score) in enumerate(near, 1)
            ]
            for source in self.in_use("neighbours")
            for lemma, near in self.near(source, asked, upos, k).items()
        }

    def near(self, source: Source, lemmas: list[str], upos: str, k: int) -> dict[str, Near]:
        """A word's own part of speech answers if the source has it, and else its untagged form."""
        table, found = self.table(source), dict[str, Near]()
        for part in dict.fromkeys((upos, UNTAGGED)):
            if not table.words.span(part):
                continue
            asked = [lemma for lemma in lemmas if lemma not in found]
            rows = table.words.rows(asked, part)
            held = [asked[index] for index in np.flatnonzero(rows >= 0).tolist()]
            sift = part != upos and source.kind == "vectors"
            depth = min((k + 5) * CANDIDATES_PER_NEIGHBOUR if sift else k, len(table.words))
            lists = table.neighbours(rows[rows >= 0], depth)
            if sift:
                fit = self._forms.lemmas_among({word for near in lists for word, _ in near}, upos)
                lists = [[link for link in near if link[0] in fit] for near in lists]
            found |= {lemma: near[:k] for lemma, near in zip(held, lists, strict=True) if near}
        return found
