"""Building and importing vector spaces and thesauruses."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Unpack

from phraseo import files
from phraseo.arrays import save_arrays
from phraseo.errors import InputError, NotFoundError, refuse_unused
from phraseo.files import PathLike
from phraseo.interface import command
from phraseo.lexicon.resources.spaces import FILE
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.listeners import SpaceListener
from phraseo.lexicon.storage.sources import NewSource, SourceOptions, Sources, Staging
from phraseo.model.source import ImportReport
from phraseo.spaces.settings import ALGORITHM, SpaceSettings


@dataclass(eq=False)
class SpaceImports:
    _folder: Folder
    _sources: Sources
    _resources: Resources
    _listener: SpaceListener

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
        if kind == "dependency":
            refuse_unused("in a space of dependencies", window=window != SpaceSettings.window)
        settings = SpaceSettings(kind, dimensions, window, contexts, min_frequency)
        view = self._resources.of(language)
        code, corpora = view.code, sorted(each.checksum for each in view.corpora.with_lines)
        if not corpora:
            raise NotFoundError(
                f"There is no corpus in '{code}' to build a space from. Add one with "
                f"{command('import corpus')}, or load a space with {command('import vectors')}."
            )
        name = name or (kind if code == self._folder.language else f"{kind}-{code}")

        def fill(staging: Staging) -> None:
            from phraseo.spaces.building import build_space

            space = build_space(view.corpora.shards, settings, staging.report, scheduler)
            staging.details = {"kind": kind, "corpora": corpora}
            save_arrays(staging.folder / FILE, space.arrays, {})

        inputs = json.dumps([ALGORITHM, name, vars(settings), corpora])
        checksum = hashlib.sha256(inputs.encode()).hexdigest()[:32]
        again = any(source.name == name for source in self._sources.all("space", language=code))
        report = self._sources.add(NewSource("space", name, code, checksum, replace=again), fill)
        self._listener.built(code, scheduler)
        return report

    def import_vectors(
        self, path: PathLike, *, encoding: str | None = None, **options: Unpack[SourceOptions]
    ) -> ImportReport:
        """Load word2vec text or binary, GloVe, a fastText .vec file or `nltk:word2vec_sample`."""
        from phraseo.importers.nltk_data import on_disk, package_name
        from phraseo.importers.vectors import read_vectors

        def fill(staging: Staging) -> None:
            space = read_vectors(file, staging.report, encoding)
            save_arrays(staging.folder / FILE, space.arrays, {})

        with on_disk(path) as place:
            (file, *more) = files.gather(place, (".vec", ".txt", ".bin"))
            if more:
                cause = "this folder holds several files. Name one of them."
                raise InputError.at(path, None, cause)
            about = (package_name(path) or files.stem(file), files.checksum([file]), options)
            return self._sources.add(self._sources.new("vectors", *about, encoding=encoding), fill)

    def import_neighbours(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        encoding: str | None = None,
        **options: Unpack[SourceOptions],
    ) -> ImportReport:
        """Load tables of word, neighbour, similarity and part of speech, or Lin's thesaurus.

        NLTK's copy of the thesaurus is named `nltk:lin_thesaurus`.
        """
        from phraseo.importers.neighbours import SUFFIXES, read_neighbours
        from phraseo.importers.nltk_data import on_disk

        def fill(staging: Staging) -> None:
            thesaurus = read_neighbours(found, staging.report, encoding)
            save_arrays(staging.folder / FILE, thesaurus.arrays(), {})

        with ExitStack() as stack:
            named = files.each_path(paths)
            found = files.gather([stack.enter_context(on_disk(path)) for path in named], SUFFIXES)
            name = files.stem(found[0].parent if len(found) > 1 else found[0])
            about = (name, files.checksum(found), options)
            new = self._sources.new("neighbours", *about, encoding=encoding)
            return self._sources.add(new, fill)
