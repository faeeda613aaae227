"""The lexicon's corpora and counts."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from phraseo.arrays import load_arrays, save_arrays
from phraseo.corpus.counts import PairCounts
from phraseo.corpus.shard import Shard, evenly_spread, open_corpus
from phraseo.files import PathLike, checksum, existing, gather, stem, suffix
from phraseo.lexicon.sources import Sources, Staging
from phraseo.lexicon.store import Stored
from phraseo.model.language import language as language_file
from phraseo.model.patterns import RELATIONS
from phraseo.model.reading import Reading
from phraseo.model.source import ImportReport, Source
from phraseo.progress import progress

if TYPE_CHECKING:
    from phraseo.corpus.chunks import Piece

CONLLU_SUFFIXES = (".conllu", ".cupt", ".conll", ".conllup")
VERTICAL_SUFFIXES = (".vert", ".vrt", ".vertical")
TEXT_SUFFIXES = (".txt", ".text")
TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx")
USUAL_SHARE = 0.03
SAMPLED_SHARDS = 8
"""This many shards, evenly spread, say how a word is inflected and tagged."""


class Corpora(Sources):
    def import_corpus(
        self,
        *paths: PathLike,
        name: str | None = None,
        language: str | None = None,
        dialect: str | None = None,
        encoding: str | None = None,
        vertical: bool = False,
        columns: str | Sequence[str] = (),
        skip_bad: bool = False,
        statistics: bool = True,
        scheduler: str | None = None,
        version: str = "",
        licence: str = "",
        replace: bool = False,
    ) -> ImportReport:
        """Index and count CoNLL-U, .cupt or vertical files; `statistics=False` for examples only.

        A file is vertical if its name says so, or `vertical`, or `columns` names its columns.
        """
        from phraseo.corpus import dialects
        from phraseo.corpus.chunks import conllu_pieces
        from phraseo.corpus.vertical import VerticalFile
        from phraseo.corpus.vertical_columns import named_columns

        scheme = dialects.dialect(dialect) if dialect else None
        named = named_columns(columns) if columns else ()
        guessed: dict[str, None] = {}

        def read(files: list[Path]) -> Iterator["Piece"]:
            for file in files:
                if vertical or named or suffix(file) in VERTICAL_SUFFIXES:
                    reader = VerticalFile(file, named, encoding, scheme, skip_bad)
                    yield from reader.pieces()
                    if reader.columns != named:
                        guessed[GUESSED_COLUMNS.format(",".join(reader.columns))] = None
                else:
                    yield from conllu_pieces(file, encoding, scheme)

        suffixes = (*VERTICAL_SUFFIXES, ".txt", ".xml") if vertical or named else CONLLU_SUFFIXES
        report = self._import_files(
            gather(paths, dict.fromkeys(suffixes + VERTICAL_SUFFIXES), PLAIN_TEXT),
            read,
            [repr(scheme), encoding, *named],
            name=name or source_name(paths),
            language=language,
            skip_bad=skip_bad,
            statistics=statistics,
            scheduler=scheduler,
            version=version,
            licence=licence,
            replace=replace,
        )
        report.notes.extend(guessed)
        return report

    def import_text(
        self,
        *paths: PathLike,
        name: str | None = None,
        language: str | None = None,
        model: str | None = None,
        dialect: str | None = None,
        encoding: str | None = None,
        statistics: bool = True,
        version: str = "",
        licence: str = "",
        replace: bool = False,
    ) -> ImportReport:
        """Parse plain text with a spaCy model, by default the language's, and import it."""
        from phraseo.corpus import dialects
        from phraseo.importers.kinds import refuse_other_kind
        from phraseo.importers.text import model_for, text_pieces

        files, code = gather(paths, TEXT_SUFFIXES), self._language(language)
        for file in files:
            refuse_other_kind(file)
        scheme, model = dialects.dialect(dialect) if dialect else None, model_for(code, model)
        report = self._import_files(
            files,
            lambda new: text_pieces(new, code, model, encoding, scheme),
            [repr(scheme), encoding, model],
            name=name or source_name(paths),
            language=language,
            statistics=statistics,
            version=version,
            licence=licence,
            replace=replace,
        )
        report.notes.append(f"Parsed with {model}.")
        return report

    def _import_files(
        self,
        files: list[Path],
        read: Callable[[list[Path]], Iterable["Piece"]],
        options: list[object],
        *,
        name: str,
        language: str | None,
        skip_bad: bool = False,
        statistics: bool = True,
        scheduler: str | None = None,
        version: str = "",
        licence: str = "",
        replace: bool = False,
    ) -> ImportReport:
        """Import as one corpus those of the files that no other corpus holds."""
        from xxhash import xxh3_128_hexdigest

        from phraseo.corpus.workers import map_shards
        from phraseo.importers.corpus import store_corpus

        code = self._language(language)
        digests = list(map_shards(lambda file: checksum([file]), files))
        held = {
            digest: source
            for source in self.sources("corpus", language=code)
            for digest in source.details["files"]
            if not (replace and source.name == name)
        }
        new = {
            digest: file for digest, file in zip(digests, files, strict=True) if digest not in held
        }
        if not new:
            return ImportReport(held[digests[0]].name, "corpus", unchanged=True)

        def fill(staging: Staging) -> None:
            size = sum(file.stat().st_size for file in new.values())
            pieces = read([*new.values()])
            with progress(f"Importing {name}", size) as advance:
                stored = store_corpus(pieces, staging.folder, code, advance, skip_bad, scheduler)
            staging.details = {"shards": stored.shards, "files": [*new], "statistics": statistics}
            staging.details |= {"dialects": stored.dialects, "parsed": stored.parsed}
            staging.report.read = ({"files": len(new)} if len(new) > 1 else {}) | stored.read
            staging.report.skipped = stored.skipped
            if repeated := len(files) - len(new):
                staging.report.skipped["files that are in the lexicon already"] = repeated
            staging.report.notes.append(f"Labels read as: {', '.join(stored.dialects)}.")
            if not stored.parsed:
                staging.report.notes.append(NO_DEPENDENCIES)

        content = xxh3_128_hexdigest(
            json.dumps([sorted(new), options, skip_bad, statistics]).encode()
        )
        return self._import(
            "corpus", name, code, content, fill, version=version, licence=licence, replace=replace
        )

    def import_counts(
        self,
        *paths: PathLike,
        name: str | None = None,
        language: str | None = None,
        relation: str | None = None,
        words: int = 0,
        encoding: str | None = None,
        version: str = "",
        licence: str = "",
        replace: bool = False,
    ) -> ImportReport:
        """Load tables of pair counts. `words` is the size of the corpus that they come from."""
        from phraseo.importers.counts import read_counts

        files, code = gather(paths, TABLE_SUFFIXES), self._language(language)

        def fill(staging: Staging) -> None:
            stage_counts(
                staging, read_counts(files, language_file(code), relation, words, encoding)
            )

        content = checksum(files) + (f":{relation}" if relation else "")
        name = name or source_name(paths)
        return self._import(
            "counts", name, code, content, fill, version=version, licence=licence, replace=replace
        )

    def lack_of_lines(self, language: str | None = None) -> str | None:
        """Why no expression has lines, if that is so."""
        code = self._language(language)
        if self._counted(code, "corpus"):
            return None
        reason = f"The lexicon has no corpus in '{code}'."
        if self._counted(code, "counts"):
            reason = "The figures come from counts alone, which have no lines."
        return f"{reason} 'phraseo import corpus' adds a corpus."

    def example_corpora(self, language: str | None = None) -> list[str]:
        """The names of the corpora that are kept out of all counts and scores."""
        held = self.sources("corpus", language=self._language(language))
        return [source.name for source in held if not source.details["statistics"]]

    def _corpus_shards(self, source: Source) -> list[Shard]:
        folder = self._source_folder(source.id)
        return self._remember(
            ("shards", source.name),
            source.id,
            lambda: open_corpus(folder, source.name, source.details["shards"]),
        )

    def _counted(self, language: str, *kinds: str) -> list[Source]:
        """The corpora and counts that statistics come from."""
        found = self.sources(*(kinds or ("corpus", "counts")), language=language)
        return [source for source in found if source.details["statistics"]]

    def _shards(self, language: str) -> list[Shard]:
        """The shards of every corpus that statistics come from."""
        return [*chain.from_iterable(map(self._corpus_shards, self._counted(language, "corpus")))]

    def _pairs(self, language: str) -> PairCounts:
        """The counts of all corpora and imported tables together."""
        sources = self._counted(language)

        def each() -> Iterator[PairCounts]:
            for source in sources:
                yield PairCounts(*load_arrays(self._source_folder(source.id) / "counts.arrays"))

        def merge() -> Stored:
            merged = PairCounts.merged(each())
            return merged.arrays, merged.about

        def load() -> PairCounts:
            if len(sources) < 2:
                return next(each(), None) or PairCounts.merged([])
            return PairCounts(*self._derived(f"counts-{language}", inputs, merge))

        inputs = tuple((source.id, source.checksum) for source in sources)
        return self._remember(("pairs", language), inputs, load)

    def _vocabulary(self, language: str) -> "Vocabulary":
        sources = self.sources("corpus", language=language)
        return self._remember(
            ("vocabulary", language),
            tuple(source.id for source in sources),
            lambda: Vocabulary([*chain.from_iterable(map(self._corpus_shards, sources))]),
        )

    def _readings(self, form: str, language: str) -> list[Reading]:
        return self._vocabulary(language).readings(form)

    def _inflections(self, lemma: str, upos: str, language: str) -> list[tuple[str, Reading]]:
        return self._vocabulary(language).inflections(lemma, upos)


class Vocabulary:
    """The corpora's table of forms and lemmas. Each look-up gives the commonest first."""

    def __init__(self, shards: list[Shard]) -> None:
        self._shards = evenly_spread(shards, SAMPLED_SHARDS)
        self.readings = lru_cache(1 << 16)(self._readings)
        self.inflections = lru_cache(1 << 12)(self._inflections)

    def forms(self, lemma: str) -> set[str]:
        """A content word's forms, and the other lemmas that those are given."""
        forms = {form for upos in ("VERB", "NOUN") for form, _ in self.inflections(lemma, upos)}
        return {other for form in forms for other in (form, *self.usual_lemmas(form))}

    def usual_lemmas(self, form: str) -> list[str]:
        """The lemmas that a form is given often enough not to be slips of the tagger."""
        readings = self.readings(form)
        least = USUAL_SHARE * sum(reading.count for reading in readings)
        return [reading.lemma for reading in readings if reading.count >= least]

    def _readings(self, form: str) -> list[Reading]:
        found = ((form, reading) for shard in self._shards for reading in shard.readings(form))
        return [reading for _, reading in _summed(found)]

    def _inflections(self, lemma: str, upos: str) -> list[tuple[str, Reading]]:
        found = chain.from_iterable(shard.inflections(lemma) for shard in self._shards)
        return _summed((form, reading) for form, reading in found if reading.upos == upos)


def _summed(found: Iterable[tuple[str, Reading]]) -> list[tuple[str, Reading]]:
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for form, reading in found:
        counts[form, reading.lemma, reading.upos, reading.features] += reading.count
    return [(kind[0], Reading(*kind[1:], count)) for kind, count in counts.most_common()]


def stage_counts(staging: Staging, counts: PairCounts) -> None:
    save_arrays(staging.folder / "counts.arrays", counts.arrays, counts.about)
    staging.details = {"statistics": True}
    staging.report.read = {f"{kind} pairs": counts[kind].total for kind in RELATIONS}


def source_name(paths: Iterable[PathLike]) -> str:
    """The name of one file or folder; for several, what their names share, or else the first's."""
    names = [stem(existing(path)) for path in paths]
    shared = os.path.commonprefix(names).rstrip("-_. ")  # noqa: RUF071 (names, not paths)
    return shared if len(shared) > 1 or len(names) == 1 else f"{names[0]}+{len(names) - 1}"


PLAIN_TEXT = "For plain text, use 'phraseo import text'."
GUESSED_COLUMNS = "Columns read as: {}. If that is wrong, use --columns and --replace."
NO_DEPENDENCIES = (
    "This corpus has no dependencies, so matching and counting fall back to tags and windows."
)
