"""Importing corpora, plain text and tables of counts."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from phraseo.arrays import save_arrays
from phraseo.corpus.counts import COUNTS_FILE, PairCounts
from phraseo.corpus.shard import Shard
from phraseo.errors import ConflictError, InputError
from phraseo.files import PathLike, Paths, checksum, each_path, existing, gather, stem, suffix
from phraseo.interface import command, option
from phraseo.lexicon.resources.corpus_copies import (
    Holders,
    copies,
    indexed_copies,
    known_files,
    refuse_overlap,
)
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import NewSource, SourceOptions, Sources, Staging
from phraseo.model.language import language as language_file
from phraseo.model.patterns import RELATIONS
from phraseo.model.source import INDEXED, OWN_SCHEME, ImportReport, Source
from phraseo.progress import announce, progress

if TYPE_CHECKING:
    from phraseo.corpus.chunks import Piece
    from phraseo.importers.corpus import StoredCorpus
    from phraseo.importers.indexed_text import SampledText

CONLLU_SUFFIXES = (".conllu", ".cupt", ".conll", ".conllup", ".conllulex")
VERTICAL_SUFFIXES = (".vert", ".vrt", ".vertical")
TEXT_SUFFIXES = (".txt", ".text")
TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx")
EARLY_WORDS = 500_000
"""A first shard of this size tells the language, so that a wrong one does not take hours."""


@dataclass(eq=False)
class CorpusImports:
    _folder: Folder
    _sources: Sources

    def import_corpus(
        self,
        *paths: Paths,
        dialect: str | None = None,
        encoding: str | None = None,
        vertical: bool = False,
        columns: str | Sequence[str] = (),
        skip_bad: bool = False,
        documents: PathLike | None = None,
        statistics: bool = True,
        scheduler: str | None = None,
        **options: Unpack[SourceOptions],
    ) -> ImportReport:
        """Index and count CoNLL-U, .cupt or vertical files; `statistics=False` for examples only.

        A file is vertical if its name says so, or `vertical`, or `columns` names its columns.
        """
        from phraseo.corpus import dialects
        from phraseo.corpus.chunks import conllu_pieces
        from phraseo.corpus.vertical import VerticalFile
        from phraseo.corpus.vertical_columns import named_columns
        from phraseo.importers.documents import read_documents

        scheme = dialects.dialect(dialect) if dialect else None
        named = named_columns(columns) if columns else ()
        guessed: dict[str, None] = {}

        def read(files: list[Path]) -> Iterator["Piece"]:
            for file in files:
                if vertical or named or suffix(file) in VERTICAL_SUFFIXES:
                    reader = VerticalFile(file, named, encoding, scheme, skip_bad)
                    yield from reader.pieces()
                    if reader.columns != named:
                        guessed[",".join(reader.columns)] = None
                else:
                    yield from conllu_pieces(file, encoding, scheme)

        suffixes = (*VERTICAL_SUFFIXES, ".txt", ".xml") if vertical or named else CONLLU_SUFFIXES
        plain_text = f"For plain text, use {command('import text')}."
        files = gather(paths, dict.fromkeys(suffixes + VERTICAL_SUFFIXES), plain_text)
        settings = _settings(statistics, scheme, encoding) | {"columns": ",".join(named) or None}
        table = read_documents(documents, paths, files)
        new = self._sources.new(
            "corpus", source_name(paths), "", options, **settings, **table.setting
        )
        report = self.import_files(new, files, lambda new: table.on(read(new)), skip_bad, scheduler)
        report.notes += [] if report.unchanged else table.notes
        advice = f"If that is wrong, use {option('columns')} and {option('replace')}."
        report.notes += (f"Columns read as: {columns}. {advice}" for columns in guessed)
        return report

    def import_text(
        self,
        *paths: Paths,
        model: str | None = None,
        dialect: str | None = None,
        encoding: str | None = None,
        documents: PathLike | None = None,
        statistics: bool = True,
        sample: int | None = None,
        scheduler: str | None = None,
        **options: Unpack[SourceOptions],
    ) -> ImportReport:
        """Parse plain text with a spaCy model, by default the language's, and import it.

        With `sample`, only about so many words are parsed. The rest is indexed for `harvest`.
        """
        from phraseo.corpus import dialects
        from phraseo.importers.documents import read_documents
        from phraseo.importers.indexed_text import SampledText
        from phraseo.importers.kinds import refuse_other_kind
        from phraseo.importers.text import model_for, slow_parse, text_pieces

        if sample is not None and not (isinstance(sample, Integral) and 0 < sample < 10**18):
            raise InputError(f"{option('sample')} is a number of words: a whole number above 0.")
        files, code = gather(paths, TEXT_SUFFIXES), self._folder.code(options.get("language"))
        if not (sample or scheduler) and (warning := slow_parse(files)):
            announce(warning)
        for file in files:
            refuse_other_kind(file)
        scheme, model = dialects.dialect(dialect) if dialect else None, model_for(code, model)
        settings = _settings(statistics, scheme, encoding) | {"model": model}
        table = read_documents(documents, paths, files)
        settings |= {"sample": int(sample or 0), **table.setting}
        new = self._sources.new("corpus", source_name(paths), "", options, **settings)

        def read(unread: list[Path]) -> Iterator["Piece"]:
            return table.on(text_pieces(unread, code, model, encoding, scheme, scheduler))

        sampled = (
            SampledText(sample, table, model, dialect, encoding, scheduler) if sample else None
        )
        report = self.import_files(new, files, read, scheduler=scheduler, sampled=sampled)
        report.notes += [] if report.unchanged else table.notes
        report.notes.append(f"Parsed with {model}.")
        if INDEXED in report.read:
            report.notes.append(f"To search the indexed words, use {command('harvest')}.")
        return report

    def import_files(
        self,
        new: NewSource,
        files: list[Path],
        read: Callable[[list[Path]], Iterable["Piece"]],
        skip_bad: bool = False,
        scheduler: str | None = None,
        sampled: "SampledText | None" = None,
    ) -> ImportReport:
        """Import as one corpus those of the files that no other corpus holds.

        A file is known by its bytes, or else by its sentences once they are read. If they are
        `sampled`, that takes the place of `read`.
        """
        from phraseo.corpus.workers import map_shards
        from phraseo.importers.corpus import store_corpus

        def store(
            unread: list[Path], folder: Path, first: Callable[[Shard], None]
        ) -> "StoredCorpus":
            size = sum(file.stat().st_size for file in unread)
            pieces = sampled.pieces(unread, folder) if sampled else read(unread)
            with progress(f"Importing {new.name}", size) as advance:
                if sampled:  # parsing takes the time, and one shard may hold all of it
                    pieces, advance = _reported(pieces, advance), lambda _: None
                stored = store_corpus(
                    pieces, folder, new.language, advance, skip_bad, scheduler, first
                )
            if sampled:
                stored.read.update(sampled.finish(folder, stored.read["words"]))
            return stored

        given = dict(zip(map_shards(lambda file: checksum([file]), files), files, strict=True))
        corpora = self._sources.all("corpus", language=new.language)
        holdings = {source.id: {*source.details["files"]} for source in corpora}
        attempt = partial(self._import_unheld, new, len(files), given, corpora, holdings, store)
        try:
            return attempt(compare=True)
        except _Copies as found:
            holders = found.holders
        for digest, file in [*given.items()]:
            if holder := holders.get(file):
                holdings[holder.id].add(digest)
            elif file in holders:
                del given[digest]
        return attempt(compare=False)

    def _import_unheld(
        self,
        new: NewSource,
        named: int,
        given: dict[str, Path],
        corpora: list[Source],
        holdings: dict[int, set[str]],
        store: "Callable[[list[Path], Path, Callable[[Shard], None]], StoredCorpus]",
        compare: bool,
    ) -> ImportReport:
        """`given` are the files, and `holdings` each corpus's, by checksum."""
        from xxhash import xxh3_128_hexdigest

        whole = (
            c for c in corpora if len(c.details["files"]) == len(given) and not is_annotated(c)
        )
        twins = [c for c in whole if holdings[c.id].issuperset(given)]
        others = [c for c in corpora if c not in twins and not (new.replace and c.name == new.name)]
        held = {
            digest: source
            for source in filter(_is_mapped, others)
            for digest in holdings[source.id]
        }
        unread = {digest: file for digest, file in given.items() if digest not in held}
        if not unread:
            holder = held[next(iter(given))]
            if differences := new.differences(holder):
                raise ConflictError(
                    f"This is a part of the corpus '{holder.name}', which has other settings "
                    f"({', '.join(differences)}). Remove that corpus first, or import all of it."
                )
            return ImportReport(holder.name, "corpus", unchanged=True)
        # Under a name that is taken, the files are only read to see whether they are copies.
        trial = compare and not twins and any(source.name == new.name for source in others)
        known = cache(partial(known_files, self._sources, others))

        def first(shard: Shard) -> None:
            if trial and not known().may_hold(shard):
                raise _Copies({})
            if shard.size > EARLY_WORDS:
                check_language([shard], new, share=0.9)

        def fill(staging: Staging) -> None:
            stored, report = store([*unread.values()], staging.folder, first), staging.report
            holders = copies(stored, known(), new) if compare else {}
            if compare and INDEXED in stored.read:
                holders |= indexed_copies(self._sources, staging.folder, [*unread.values()], others)
            if holders or trial:
                raise _Copies(holders)
            if new.settings.get("statistics", True):
                refuse_overlap(self._sources, stored, (c for c in others if not is_annotated(c)))
            report.notes += check_language(stored.opened, new)
            staging.details = {"shards": stored.shards, "files": [*unread]}
            staging.details |= {"dialects": stored.dialects, "parsed": stored.parsed}
            report.read = ({"files": len(unread)} if len(unread) > 1 else {}) | stored.read
            report.skipped = stored.skipped
            if repeated := named - len(unread):
                report.skipped["files that are in the lexicon already"] = repeated
            report.notes.append(f"Labels read as: {', '.join(stored.dialects)}.")
            for kind, count in stored.repaired.items():
                report.notes.append(f"{kind.capitalize()}: {count:,}.")
            if not stored.parsed:
                report.notes.append(NO_DEPENDENCIES)

        content = (
            twins[0].checksum if twins else xxh3_128_hexdigest(" ".join(sorted(unread)).encode())
        )
        asked = dataclasses.replace(new, replace=True, dry_run=True) if trial else new
        return self._sources.add(dataclasses.replace(asked, checksum=content), fill)

    def import_counts(
        self,
        *paths: Paths,
        relation: str | None = None,
        words: int | None = None,
        encoding: str | None = None,
        **options: Unpack[SourceOptions],
    ) -> ImportReport:
        """Load tables of pair counts. `words` is the size of the corpus that they come from.

        Where the same table is replaced, its size and relation stay unless they are given. A size
        of 0 means that it is not known.
        """
        from phraseo.importers.counts import read_counts

        if words is not None and not (isinstance(words, Integral) and 0 <= words < 10**18):
            raise InputError(f"{option('words')} is a corpus's size: a whole number of 0 or more.")
        files, code = gather(paths, TABLE_SUFFIXES), self._folder.code(options.get("language"))

        content = checksum(files)
        settings = {"words": words and int(words), "encoding": encoding}
        new = self._sources.new("counts", source_name(paths), content, options, **settings)
        size, notes = int(words or 0), []
        for old in self._sources.all("counts", language=code):
            table, _, old_relation = old.checksum.partition(":")
            if table == content and (old.name == new.name or relation in (None, old_relation)):
                relation = relation or old_relation
                size = old.details.get("words") or 0 if words is None else size
            elif old.name == new.name and old.details.get("words") and words is None:
                notes.append(
                    f"This table's corpus has no size yet. Give it with {option('words')}."
                )
        checked = content + (f":{relation}" if relation else "")
        new = dataclasses.replace(new, checksum=checked)

        def fill(staging: Staging) -> None:
            stage_counts(staging, read_counts(files, language_file(code), relation, size, encoding))
            staging.details["words"] = size
            staging.report.notes += notes

        return self._sources.add(new, fill)


def _reported(pieces: Iterable["Piece"], advance: Callable[[float], None]) -> Iterator["Piece"]:
    for piece in pieces:
        advance(piece.progress)
        yield piece


class _Copies(InputError):
    """Ends an import that has read copies, so that it can begin again without them."""

    def __init__(self, holders: Holders) -> None:
        self.holders = holders


def check_language(shards: Sequence[Shard], new: NewSource, share: float = 0.1) -> list[str]:
    """Refuse a corpus in another language. If the user stated the language, only say so."""
    from phraseo.corpus.other_languages import other_language

    if not (found := other_language(shards, new.language, share)):
        return []
    file, code = found
    cause = f"The commonest words of '{file or new.name}' are not those of '{new.language}'"
    cause += f", but of '{code}'." if code else "."
    if new.language_stated:
        return [f"{cause} It is read as '{new.language}', as you asked."]
    raise InputError(
        f"{cause} Name its language with {option('lang')}{f' {code}' * bool(code)}, and import "
        f"each language by itself. If it is '{new.language}' after all, name that."
    )


def is_annotated(corpus: Source) -> bool:
    """Whether `learn` made it."""
    return "development" in corpus.details


def _is_mapped(corpus: Source) -> bool:
    """A file that was learned with unknown labels may be imported again with a table for them."""
    return OWN_SCHEME not in corpus.details.get("dialects", ())


def _settings(statistics: bool, scheme: object, encoding: str | None) -> dict[str, object]:
    return {"statistics": statistics, "dialect": scheme and repr(scheme), "encoding": encoding}


def stage_counts(staging: Staging, counts: PairCounts) -> None:
    save_arrays(staging.folder / COUNTS_FILE, counts.arrays, counts.about)
    staging.details = {"statistics": True}
    staging.report.read = {f"{kind} pairs": counts[kind].total for kind in RELATIONS}


def source_name(paths: Iterable[Paths]) -> str:
    """The name of one file or folder; for several, what their names share, or else the first's."""
    names = [stem(existing(path)) for path in each_path(paths)]
    shared = os.path.commonprefix(names).rstrip("-_. ")  # noqa: RUF071 (names, not paths)
    return shared if len(shared) > 1 or len(names) == 1 else f"{names[0]}+{len(names) - 1}"


NO_DEPENDENCIES = (
    "This corpus has no dependencies, so matching and counting fall back to tags and windows."
)
