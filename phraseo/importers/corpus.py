"""Importing a corpus: each chunk becomes a shard and its counts, and the counts are merged."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from xxhash import xxh3_64

from phraseo.arrays import load_arrays, save_arrays
from phraseo.corpus.building import build_shard
from phraseo.corpus.chunks import Chunk, Piece, chunks
from phraseo.corpus.conllu import parse
from phraseo.corpus.counts import COUNTS_FILE, PairCounts, count_pairs
from phraseo.corpus.repair import repaired
from phraseo.corpus.shard import Shard, repeats_in, save_repeats, size_of
from phraseo.corpus.workers import map_shards
from phraseo.errors import InputError
from phraseo.model.language import language
from phraseo.model.patterns import ADJECTIVE_NOUN, RELATIONS


@dataclass(frozen=True)
class StoredCorpus:
    shards: list[str]
    read: dict[str, int]
    skipped: dict[str, int]
    repaired: Counter[str]
    dialects: list[str]
    parsed: bool
    opened: list[Shard]
    sentences: dict[Path, int]
    """How many each file gave, in order. A file that gave none is left out."""


def store_corpus(
    pieces: Iterable[Piece],
    folder: Path,
    language_code: str,
    advance: Callable[[float], None],
    skip_bad: bool = False,
    scheduler: str | None = None,
    first_shard: Callable[[Shard], None] = lambda _: None,
) -> StoredCorpus:
    """Write the shards and `counts.arrays`. Shards that an earlier try finished are kept.

    `first_shard` is shown that one as soon as it is there, and may raise to stop the import.
    """
    work = partial(_store_chunk, folder=folder, language_code=language_code, skip_bad=skip_bad)
    paths: list[Path] = []
    sentences: Counter[Path] = Counter()

    def counted() -> Iterator[PairCounts]:
        for path, size, files in map_shards(work, enumerate(chunks(pieces)), scheduler):
            shard = Shard.open(path)
            if not paths:
                first_shard(shard)
            paths.append(path)
            sentences.update(dict(zip(files, shard.about["sentences"], strict=True)))
            advance(size)
            yield PairCounts(*load_arrays(path.with_suffix(".counts")))

    counts = PairCounts.merged(counted())
    save_arrays(folder / COUNTS_FILE, counts.arrays, counts.about)
    shards = [Shard.open(path) for path in paths]
    read = size_of(shards)
    if not read["words"]:
        raise InputError("The files hold no sentence that can be read.")
    save_repeats(folder, repeats_in(shards))
    main = RELATIONS[: RELATIONS.index(ADJECTIVE_NOUN) + 1]
    read |= {f"{relation} pairs": counts[relation].total for relation in main}
    del counts
    for spent in {*folder.glob("*.counts"), *folder.glob("*.shard")}.difference(paths):
        spent.unlink()
    return StoredCorpus(
        [path.name for path, shard in zip(paths, shards, strict=True) if shard.size],
        read,
        dict(sum((Counter(shard.about["skipped"]) for shard in shards), Counter())),
        sum((Counter(shard.about.get("repaired")) for shard in shards), Counter()),
        sorted({shard.about["dialect"] for shard in shards}),
        all(shard.parsed for shard in shards if shard.size),
        shards,
        +sentences,
    )


def _store_chunk(
    numbered: tuple[int, Chunk], folder: Path, language_code: str, skip_bad: bool
) -> tuple[Path, int, list[Path]]:
    number, chunk = numbered
    # The name holds the content, so a second try with other files first reuses nothing wrong.
    files = [*dict.fromkeys(piece.file for piece in chunk)]
    content = xxh3_64(seed=len(files))
    for piece in chunk:
        content.update(repr((piece.name, piece.line, piece.document, piece.dialect.name)).encode())
        content.update(repr(piece.metadata).encode())
        content.update(piece.data)
    path = folder / f"{number:05}-{content.hexdigest()}.shard"
    if not path.exists():
        rules = language(language_code)
        parsed = parse(chunk, skip_bad)
        chunk[:] = (replace(piece, data=b"") for piece in chunk)  # the text has been read
        build_shard(repaired(parsed, rules), rules).save(path)
        del parsed
    if not path.with_suffix(".counts").exists():
        counts = count_pairs(Shard.open(path))
        save_arrays(path.with_suffix(".counts"), counts.arrays, counts.about)
    return path, sum(piece.progress for piece in chunk), files
