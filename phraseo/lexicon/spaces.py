"""Vector spaces and thesauruses: building and importing them, and asking for near words."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from math import isnan

import numpy as np

from phraseo import files
from phraseo.arrays import Array, load_arrays, save_arrays
from phraseo.errors import InputError, NotFoundError, one_of, suggestion
from phraseo.files import PathLike
from phraseo.lexicon.sources import Staging
from phraseo.lexicon.wordnets import Wordnets
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.language import language as rules
from phraseo.model.neighbour import Neighbour
from phraseo.model.source import ImportReport, Source
from phraseo.model.text import key
from phraseo.spaces.settings import ALGORITHM, SpaceSettings
from phraseo.spaces.space import Space
from phraseo.spaces.thesaurus import Near, Thesaurus
from phraseo.spaces.words import PARTS_OF_SPEECH, UNTAGGED

SPACE_KINDS = ("space", "vectors")
FILE = "words.arrays"
CANDIDATES_PER_NEIGHBOUR = 8
"""Untagged vectors are searched this much deeper, since many near words are then dropped."""
RARE_READING = 0.1


class Spaces(Wordnets):
    def build_space(
        self,
        kind: str = "window",
        *,
        name: str | None = None,
        language: str | None = None,
        dimensions: int = SpaceSettings.dimensions,
        window: int = SpaceSettings.window,
        contexts: int = SpaceSettings.contexts,
        min_frequency: int | None = None,
        scheduler: str | None = None,
    ) -> ImportReport:
        """Build a space from a language's corpora, in place of an earlier one of that name."""
        settings = SpaceSettings(kind, dimensions, window, contexts, min_frequency)
        code = self._language(language)
        shards = self._shards(code)
        if not shards:
            raise NotFoundError(
                f"There is no corpus in '{code}' to build a space from. Add one with "
                "'phraseo import corpus', or load a ready space with 'phraseo import vectors'."
            )
        name = name or (kind if code == self.language else f"{kind}-{code}")
        corpora = sorted(source.checksum for source in self._counted(code, "corpus"))

        def fill(staging: Staging) -> None:
            from phraseo.spaces.building import build_space

            space = build_space(shards, settings, staging.report, scheduler)
            staging.details = {"kind": kind}
            save_arrays(staging.folder / FILE, space.arrays, {})

        inputs = json.dumps([ALGORITHM, name, vars(settings), corpora])
        checksum = hashlib.sha256(inputs.encode()).hexdigest()[:32]
        again = any(source.name == name for source in self.sources("space", language=code))
        report = self._import("space", name, code, checksum, fill, replace=again)
        self._prepare_scores(code, scheduler)
        return report

    def _prepare_scores(self, language: str, scheduler: str | None) -> None:
        """Derive now what the first score would wait for. `Discovery` provides this."""

    def import_vectors(
        self,
        path: PathLike,
        *,
        name: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
        version: str = "",
        licence: str = "",
        replace: bool = False,
    ) -> ImportReport:
        """Load word2vec text or binary, GloVe, or a fastText .vec file, as a space."""
        (file, *more) = files.gather(path, (".vec", ".txt", ".bin"))
        if more:
            raise InputError.at(path, None, "this folder holds several files. Name one of them.")

        def fill(staging: Staging) -> None:
            from phraseo.importers.vectors import read_vectors

            space = read_vectors(file, staging.report, encoding)
            save_arrays(staging.folder / FILE, space.arrays, {})

        return self._import(
            "vectors",
            name or files.stem(file),
            self._language(language),
            files.checksum([file]) + (encoding or ""),
            fill,
            version=version,
            licence=licence,
            replace=replace,
        )

    def import_neighbours(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        name: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
        version: str = "",
        licence: str = "",
        replace: bool = False,
    ) -> ImportReport:
        """Load tables of word, neighbour, similarity and part of speech, or Lin's thesaurus."""
        from phraseo.importers.neighbours import SUFFIXES, read_neighbours

        found = files.gather(paths, SUFFIXES)

        def fill(staging: Staging) -> None:
            thesaurus = read_neighbours(found, staging.report, encoding)
            save_arrays(staging.folder / FILE, thesaurus.arrays(), {})

        return self._import(
            "neighbours",
            name or files.stem(found[0].parent if len(found) > 1 else found[0]),
            self._language(language),
            files.checksum(found) + (encoding or ""),
            fill,
            version=version,
            licence=licence,
            replace=replace,
        )

    def neighbours(
        self,
        words: str | Iterable[str],
        *,
        upos: str | None = None,
        limit: int = 10,
        space: str | None = None,
        language: str | None = None,
    ) -> list[Neighbour]:
        """The nearest words to each lemma, in each part of speech that it has. 0 lifts the limit.

        `space` names a space or a thesaurus. By default, the newest space answers.
        """
        code = self._language(language)
        source = self._space_source(code, space, (*SPACE_KINDS, "neighbours"))
        if source is None:
            raise NotFoundError(
                f"There is no vector space in '{code}'. Make one with 'phraseo build space', "
                "'phraseo import vectors' or 'phraseo import neighbours'."
            )
        if limit < 0:
            raise InputError("The limit must be 0 or more.")
        typed = {key(word): word for word in ([words] if isinstance(words, str) else words)}
        store = self._stored(source)
        parts = [one_of(upos, PARTS_OF_SPEECH, "part of speech")] if upos else []
        found = {
            part: self._near(source, list(typed), part, limit or len(store.words))
            for part in parts or store.words.parts_of_speech()
        }
        return [
            Neighbour(word, part or None, near, None if isnan(score) else score, source.name)
            for lemma, word in typed.items()
            for part, lists in found.items()
            for near, score in lists.get(lemma, ())
        ]

    def _space_neighbours(
        self, lemmas: Iterable[str], upos: str, language: str, k: int, space: str | None = None
    ) -> dict[str, Near]:
        """Up to k near lemmas of this part of speech, for each lemma that the space holds."""
        source = self._space_source(language, space)
        return self._near(source, list(lemmas), upos, k) if source else {}

    def _imported_neighbours(
        self, lemmas: Iterable[str], upos: str, language: str, k: int
    ) -> dict[str, Near]:
        """From the newest thesaurus that lists each lemma. 1 / rank stands for a missing score."""
        asked = list(lemmas)
        return {
            lemma: [
                (word, 1 / rank if isnan(score) else score)
                for rank, (word, score) in enumerate(near, 1)
            ]
            for source in self.sources("neighbours", language=language)
            for lemma, near in self._near(source, asked, upos, k).items()
        }

    def _space(self, language: str, name: str | None = None) -> Space | None:
        """The named space, or the language's newest."""
        source = self._space_source(language, name)
        return self._stored_space(source) if source else None

    def _window_space(self, language: str, name: str | None = None) -> Space | None:
        """The named space or the newest, among those in which phrases can have vectors."""
        built = self.sources("space", language=language)
        fit = [source for source in built if source.details["kind"] == "window"]
        if name and self._space_source(language, name) not in fit:
            raise InputError(f"Phrases have vectors only in a built window space, unlike '{name}'.")
        return self._space(language, name or fit[-1].name) if fit else None

    def _space_source(
        self, language: str, name: str | None = None, kinds: Sequence[str] = SPACE_KINDS
    ) -> Source | None:
        found = self.sources(*kinds, language=language)
        if name is None:
            return max(found, key=lambda each: (each.kind in SPACE_KINDS, each.id), default=None)
        named = {source.name: source for source in found}
        if name not in named:
            hint = suggestion(name, named) or "'phraseo build space' makes one."
            raise NotFoundError(f"There is no space named '{name}' in '{language}'. {hint}")
        return named[name]

    def _stored(self, source: Source) -> Space | Thesaurus:
        if source.kind in SPACE_KINDS:
            return self._stored_space(source)
        return self._remember(
            ("thesaurus", source.name), source.id, lambda: Thesaurus.stored(self._arrays(source))
        )

    def _stored_space(self, source: Source) -> Space:
        return self._remember(
            ("space", source.name), source.id, lambda: Space(self._arrays(source))
        )

    def _arrays(self, source: Source) -> dict[str, Array]:
        return load_arrays(self._source_folder(source.id) / FILE)[0]

    def _near(self, source: Source, lemmas: list[str], upos: str, k: int) -> dict[str, Near]:
        """A word's own part of speech answers if the source has it, and else its untagged form."""
        store, found = self._stored(source), dict[str, Near]()
        for part in dict.fromkeys((upos, UNTAGGED)):
            if not store.words.span(part):
                continue
            asked = [lemma for lemma in lemmas if lemma not in found]
            rows = store.words.rows(asked, part)
            held = [asked[index] for index in np.flatnonzero(rows >= 0).tolist()]
            sift = part != upos and source.kind == "vectors"
            depth = min((k + 5) * CANDIDATES_PER_NEIGHBOUR if sift else k, len(store.words))
            lists = dict(zip(held, store.neighbours(rows[rows >= 0], depth), strict=True))
            if sift:
                lists = self._sifted(lists, upos, source.language)
            found |= {lemma: near[:k] for lemma, near in lists.items() if near}
        return found

    def _sifted(self, lists: dict[str, Near], upos: str, language: str) -> dict[str, Near]:
        """Keep the near words that are lemmas of this part of speech, and not inflected forms."""
        words = {word for near in lists.values() for word, _ in near}
        senses = self._wordnet_parts_of_speech(words, language)
        readings = self._vocabulary(language).readings
        vocabulary = Vocabulary(rules(language), readings, senses, pair_count=lambda *pair: 0)
        fit = {
            word
            for word in words
            if (not senses or word in senses or readings(word))
            and vocabulary.share(word, upos) >= RARE_READING
            and vocabulary.lemma(word, upos) == word
        }
        return {lemma: [link for link in near if link[0] in fit] for lemma, near in lists.items()}
