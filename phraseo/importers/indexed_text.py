"""Indexing plain text with no parser, and choosing the sample of it that is parsed."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from phraseo.arrays import Array, Strings, save_arrays
from phraseo.corpus import conllu
from phraseo.corpus.building import build_shard
from phraseo.corpus.chunks import Piece
from phraseo.corpus.dialects import dialect
from phraseo.corpus.repair import repaired
from phraseo.corpus.shard import Shard
from phraseo.corpus.text_index import FORM, INDEX_FILE, TextIndex, TextPart
from phraseo.corpus.workers import map_shards
from phraseo.errors import InputError
from phraseo.files import existing, stem
from phraseo.importers.documents import Documents
from phraseo.importers.text import TextBatch, batches, dialect_for, in_groups, parsed_pieces
from phraseo.mapping import release
from phraseo.model.language import Language
from phraseo.model.source import INDEXED
from phraseo.model.spotting import UNSPACED
from phraseo.progress import progress

PART_CHARACTERS = 12_000_000
PASSAGE_WORDS, LEAST_PASSAGES = 1000, 200
"""The sample is made of passages of about this length; shorter ones if they would be too few."""
SEED = 0
_WORD = rf"[{UNSPACED}]|[\w--[_{UNSPACED}]]+"
_END = r"""([.!?…؟।]["'”’»«)]* |[。！？][」』”]?)((?:["'“„‘«»—–¿¡(-] ?)*[\p{Lu}\p{Lo}])"""
_ABBREVIATION = r"((?:^|[ (])\p{Lu}\p{Ll}{0,3}\. |\.\p{L}\. )\n"


def words_of(texts: pl.Series) -> pl.Series:
    """The forms under which each text is indexed."""
    plain = texts.str.replace_all("[\u00ad\u200b]", "").str.replace_many(["İ", "ʼ"], ["i", "'"])
    return plain.str.to_lowercase().str.normalize("NFC").str.extract_all(_WORD)


@dataclass(frozen=True)
class SampledText:
    words: int
    documents: Documents
    model: str
    dialect: str | None
    encoding: str | None
    scheduler: str | None

    def pieces(self, files: Sequence[Path], folder: Path) -> Iterator[Piece]:
        """Index the files at once, and parse the sample as it is asked for."""
        scheme, own = self.dialect, folder / "dialect.toml"
        if scheme and scheme.lower().endswith(".toml"):
            own.write_bytes(existing(scheme).read_bytes())
            scheme = own.name
        model = str(Path(self.model).resolve()) if Path(self.model).is_dir() else self.model
        parser = {"model": model, "dialect": scheme}
        parse = parser_of(parser, folder, self.scheduler)
        index = _index(files, folder, self, parser)
        return self.documents.on(parse(_sample_batches(index, files), keep=folder))

    def finish(self, folder: Path, parsed: int) -> dict[str, int]:
        """The size of what is only indexed, in words as the parser would count them."""
        arrays = TextIndex(folder).arrays
        sample, whole = (int(arrays[name].sum()) for name in ("sample_words", "file_words"))
        del arrays
        for pattern in ("*.parsed", *("*.text", INDEX_FILE) * (sample == whole)):
            for spent in folder.glob(pattern):
                spent.unlink()
        return {INDEXED: round((whole - sample) * parsed / sample)} if sample < whole else {}


def parser_of(
    settings: Mapping[str, Any], folder: Path, scheduler: str | None
) -> "partial[Iterator[Piece]]":
    """The parser that an index names, which has been seen to load."""
    name, model = settings["dialect"], settings["model"]
    scheme = name and dialect(str(folder / name) if name.endswith(".toml") else name)
    return partial(
        parsed_pieces, model=model, dialect=dialect_for(model, scheme), scheduler=scheduler
    )


def _index(
    files: Sequence[Path], folder: Path, asked: SampledText, parser: Mapping[str, Any]
) -> TextIndex:
    """Parts that an earlier try finished are kept."""
    read = chain.from_iterable(batches(file, asked.encoding) for file in files)
    names, sizes, lengths = list[str](), list[Array](), dict.fromkeys(files, 0)
    digests = dict.fromkeys(files, 0)
    with progress("Indexing the text", sum(file.stat().st_size for file in files)) as advance:
        work = partial(_store_part, folder)
        for name, held in map_shards(work, in_groups(read, PART_CHARACTERS), asked.scheduler):
            arrays = TextPart(folder / name).arrays
            names.append(name)
            sizes.append(np.array(arrays["words"]))
            for (file, done, text), count in zip(held, arrays["batches"].tolist(), strict=True):
                lengths[file] += count
                digests[file] = xxh3_64_intdigest(text.encode(), digests[file])
                advance(done)
            release(arrays["words"])
    if not names:
        raise InputError("The files hold no sentence that can be read.")
    firsts, file_starts = (np.cumsum([0, *each]) for each in (map(len, sizes), lengths.values()))
    before = np.concatenate([np.zeros(1, np.uint16), *sizes]).cumsum(dtype=np.int64)
    opening = [np.diff(TextPart(folder / name).paragraph, prepend=-1) > 0 for name in names]
    passages = _passages(before, np.flatnonzero(np.concatenate([*opening, [True]])), asked.words)
    listed = [dict(asked.documents.of_file.get(file, ()), file=stem(file)) for file in files]
    arrays = {
        "firsts": firsts,
        "file_starts": file_starts,
        "file_words": np.diff(before[file_starts]),
        "digests": np.array([*digests.values()], np.uint64),
        "sample": passages,
        "sample_words": np.diff(before[passages]).sum(keepdims=True),
        "documents": np.frombuffer(json.dumps(listed).encode(), np.uint8),
    }
    save_arrays(folder / INDEX_FILE, arrays, {"parts": names, **parser})
    for spent in {*folder.glob("*.text")}.difference(folder / name for name in names):
        spent.unlink()
    return TextIndex(folder)


def _sample_batches(index: TextIndex, files: Sequence[Path]) -> Iterator[TextBatch]:
    """The passages of the sample, in whole paragraphs. Their progress adds up to all the files."""
    passages, last = index.arrays["sample"], 0
    step = sum(file.stat().st_size for file in files) / int(np.diff(passages).sum())
    for start, stop in passages.tolist():
        rows = zip(index.files(np.arange(start, stop)), index.read(range(start, stop)), strict=True)
        for file, own in groupby(rows, lambda row: row[0]):
            sentences = [sentence for _, sentence in own]
            by_place = groupby(sentences, lambda sentence: sentence[0])
            paragraphs = [(place, "".join(t for *_, t in same)) for place, same in by_place]
            yield TextBatch(files[file], 1, paragraphs, int(step * len(sentences)), start != last)
        last = stop


def parsed_sentences(
    index: TextIndex,
    sentences: Array,
    parse: Callable[[Iterable[TextBatch]], Iterable[Piece]],
    sample: Sequence[Shard],
    language: Language,
) -> Shard:
    """Each is parsed by itself. The second of the paragraph on line 12 has the place 12.2."""
    files = index.files(sentences).tolist()
    paths = {at: Path(str(at), f"{index.documents[at]['file']}.txt") for at in files}
    documents = Documents({paths[at]: (*index.documents[at].items(),) for at in paths})
    read = (
        TextBatch(paths[file], 1, [(f"{place}.{number}", text.strip())], 0, gap=True)
        for file, (place, number, text) in zip(files, index.read(sentences.tolist()), strict=True)
    )
    pieces = [*documents.on(parse(read))]
    shard = build_shard(repaired(conllu.parse(pieces), language, sample), language)
    return Shard({**shard.arrays, "indexed": sentences}, shard.about)


def _passages(before: Array, paragraphs: Array, sample: int) -> Array:
    """One passage at random from each of many equal stretches: its first sentence and its end.

    `before` has the number of words before each sentence, and `paragraphs` their first sentences.
    """
    total = int(before[-1])
    if sample >= total:
        return np.array([[0, paragraphs[-1]]])
    count = min(max(sample // PASSAGE_WORDS, LEAST_PASSAGES), sample)
    free = np.random.default_rng(SEED).random(count) * (total - sample)
    starts = (np.arange(count) * total + free) / count
    cuts = before[paragraphs].searchsorted(np.column_stack([starts, starts + sample / count]))
    found = paragraphs[cuts.clip(max=len(paragraphs) - 1)]
    found = found[found[:, 0] < found[:, 1]]
    return np.asarray(found if len(found) else paragraphs[None, :2])


def _store_part(folder: Path, read: list[TextBatch]) -> tuple[str, list[tuple[Path, int, str]]]:
    """Its name, and for each batch the file, the progress and a hash of the text."""
    places, texts = zip(*(each for batch in read for each in batch.paragraphs), strict=True)
    ends = np.cumsum([0, *(len(batch.paragraphs) for batch in read)])
    hashes = [xxh3_64_hexdigest("\n".join(t for _, t in e.paragraphs).encode()) for e in read]
    path = folder / f"{xxh3_64_hexdigest(' '.join([*places, *hashes]).encode())}.text"
    if not path.exists():
        arrays = _part(pl.Series(texts)) | Strings.of(places).arrays("places")
        arrays["batches"] = np.diff(arrays["paragraph"].searchsorted(ends))
        save_arrays(path, arrays, {})
    return path.name, [(b.file, b.progress, each) for b, each in zip(read, hashes, strict=True)]


def _part(paragraphs: pl.Series) -> dict[str, Array]:
    cut = paragraphs.str.replace_all(_END, "${1}\n${2}").str.replace_all(_ABBREVIATION, "${1}")
    sentences = cut.str.split("\n")
    paragraph = np.arange(len(cut), dtype=np.int32).repeat(sentences.list.len().to_numpy())
    sentences = sentences.explode()
    words = words_of(sentences)
    sizes = words.list.len() + sentences.str.count_matches(r"[^\w\s]")
    table = pl.DataFrame({"form": words}).with_row_index("sentence").explode("form").drop_nulls()
    table = table.group_by("form").agg("sentence").sort("form")
    return Strings.of(sentences.to_list()).arrays("sentences") | {
        "paragraph": paragraph,
        "words": sizes.to_numpy().astype(np.uint16),
        "forms": np.array(table["form"].cast(pl.Binary).to_list(), FORM),
        "posting_starts": np.append(0, table["sentence"].list.len().cum_sum()).astype(np.uint32),
        "postings": table["sentence"].explode().drop_nulls().to_numpy().astype(np.uint32),
    }
