"""Keeping a sentence from being counted twice, when a corpus is imported."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from phraseo.corpus.copies import KnownFiles, StoredFile, overlap, stored_files
from phraseo.corpus.shard import open_corpus
from phraseo.corpus.text_index import TextIndex
from phraseo.errors import ConflictError, PhraseoError
from phraseo.interface import option
from phraseo.lexicon.storage.sources import NewSource, Sources
from phraseo.model.source import INDEXED, Source

if TYPE_CHECKING:
    from phraseo.importers.corpus import StoredCorpus

Holders = dict[Path, Source | None]
"""The corpus that has each copy's original; None for another file of the same import."""


def known_files(sources: Sources, corpora: Iterable[Source]) -> KnownFiles[Source | None]:
    known: KnownFiles[Source | None] = KnownFiles()
    for source, files in _files_of(sources, corpora):
        for file in files:
            known.add(file, source)
    return known


def _files_of(
    sources: Sources, corpora: Iterable[Source]
) -> Iterator[tuple[Source, list[StoredFile]]]:
    for source in corpora:
        with suppress(PhraseoError):  # a damaged corpus does not stand in the way of others
            shards = open_corpus(
                sources.folder_of(source.id), source.name, source.details["shards"]
            )
            yield source, [*stored_files(shards)]


def copies(stored: "StoredCorpus", known: KnownFiles[Source | None], new: NewSource) -> Holders:
    """The files that are known already. One that is known with another annotation is refused."""
    holders = {}
    files = stored_files(stored.opened, stored.sentences.values())
    for path, file in zip(stored.sentences, files, strict=True):
        like = known.like(file)
        if same := [holder for other, holder in like if other.analysis == file.analysis]:
            holders[path] = same[0]
            continue
        counting = [holder for _, holder in like if holder and holder.details["statistics"]]
        if counting and new.settings.get("statistics", True):
            raise ConflictError(
                f"{path}: its sentences are in the corpus '{counting[0].name}' with another "
                f"annotation, and would count twice. {_way_out()}"
            )
        known.add(file, None)
    return holders


def indexed_copies(
    sources: Sources, folder: Path, files: list[Path], corpora: list[Source]
) -> Holders:
    """Two samples of one file differ, so an indexed file is known by its whole text."""
    known: dict[int, Source | None] = {}
    for source in (each for each in corpora if INDEXED in each.sizes):
        with suppress(PhraseoError):
            known |= dict.fromkeys(TextIndex(sources.folder_of(source.id)).digests, source)
    holders = {}
    for file, digest in zip(files, TextIndex(folder).digests, strict=True):
        if digest and digest in known:
            holders[file] = known[digest]
        known.setdefault(digest, None)
    return holders


def refuse_overlap(sources: Sources, stored: "StoredCorpus", corpora: Iterable[Source]) -> None:
    """Refuse a part of a file, joined files, or a new edition of a corpus that is counted."""
    counted = [*_files_of(sources, (each for each in corpora if each.details["statistics"]))]
    own = [*stored_files(stored.opened, stored.sentences.values())]
    if pair := overlap([own, *(files for _, files in counted)]):
        places = ["this import", *(f"the corpus '{source.name}'" for source, _ in counted)]
        one, other = (f"'{file.name}' of {places[number]}" for number, file in pair)
        advice = _way_out() if any(number for number, _ in pair) else "Leave one of them out."
        raise ConflictError(f"Text of {one} is also in {other}, and would count twice. {advice}")


def _way_out() -> str:
    return (
        f"To take the place of that whole corpus, give its name with {option('name')} and add "
        f"{option('replace')}. To keep both, leave this one out of the counts with "
        f"{option('examples-only')}."
    )
