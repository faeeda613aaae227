"""What a shard keeps of its sentences: their spacing, ids, documents and hashes."""

import json
import re

import numpy as np
import polars as pl

from phraseo.arrays import Array, Strings, scrambled
from phraseo.corpus.conllu import Parsed
from phraseo.corpus.word_types import narrowed

_SENTENCE_ID = r"^#\s*(?:sent_id\s*=?|source_sent_id\s*=?\s*(?:\S+ \S+ )?)"
_METADATA = re.compile(r"#\s*(?:meta::\s*)?([^=]+?)\s*=\s*(.*?)\s*")
_NOT_METADATA = re.compile(r"(sent_id|source_sent_id|newpar|global\.|s_).*|text(_[a-z]{2,3})?")


def surface_arrays(parsed: Parsed) -> dict[str, Array]:
    """The spacing and the multiword tokens, which are needed to print a sentence as written."""
    glued = pl.col("MISC").str.contains("SpaceAfter=No", literal=True).fill_null(False)
    no_space = parsed.words.select(glued).to_series().to_numpy(writable=True)
    position, length = (parsed.ranges[name].to_numpy() for name in ("position", "length"))
    no_space[position + length - 1] |= parsed.ranges.select(glued).to_series().to_numpy()
    forms = Strings.of(parsed.ranges["FORM"].cast(pl.String).fill_null("_").to_list())
    return forms.arrays("range.forms") | {
        "no_space": np.packbits(no_space),
        "range.position": position.astype(np.int64),
        "range.length": narrowed(length),
    }


def sentence_arrays(parsed: Parsed, arrays: dict[str, Array]) -> dict[str, Array]:
    starts = parsed.starts
    first_rows = parsed.rows[starts[:-1]]
    pieces, lines = parsed.pieces_at(first_rows)
    comments = parsed.comments.filter(~pl.col("text").str.starts_with("# text"))
    comments = comments.with_columns(sentence=first_rows.searchsorted(comments["row"].to_numpy()))
    named = comments.filter(pl.col("text").str.contains(_SENTENCE_ID)).with_columns(
        id=pl.col("text").str.replace(_SENTENCE_ID, "").str.strip_chars()
    )
    ids = pl.repeat("", len(starts), eager=True).scatter(named["sentence"], named["id"])[:-1]
    document, documents = _documents(parsed, comments, pieces)
    after_gap = np.array([piece.gap for piece in parsed.chunk])[pieces]
    return Strings.of(ids.to_list()).arrays("sentence_ids") | {
        "gaps": np.flatnonzero(after_gap & (np.diff(pieces, prepend=-1) > 0)),
        "line": narrowed(lines),
        "document": document,
        "documents": np.frombuffer(json.dumps(documents).encode(), np.uint8),
        "digest": _digests(arrays.pop("type.digest").take(arrays["type"]), starts),
    }


def _documents(
    parsed: Parsed, comments: pl.DataFrame, pieces: Array
) -> tuple[Array, list[dict[str, str]]]:
    """A document begins with each `# newdoc` and each file."""
    opening = comments.filter(pl.col("text").str.contains(r"^#\s*newdoc"))["sentence"]
    found: dict[int, dict[str, str]] = {sentence: {} for sentence in opening}
    theirs = comments.filter(pl.col("sentence").is_in(opening.implode()))
    for text, sentence in theirs.select("text", "sentence").iter_rows():
        found[sentence] |= metadata([text])
    for sentence in np.flatnonzero(np.diff(pieces, prepend=-1)).tolist():
        piece = parsed.chunk[pieces[sentence]]
        if sentence == 0 or piece.file != parsed.chunk[pieces[sentence - 1]].file:
            found.setdefault(sentence, metadata(piece.document.splitlines()))
    firsts = sorted(sentence for sentence in found if sentence < len(pieces))
    of_file = {
        index: dict(parsed.chunk[index].metadata, file=parsed.chunk[index].name)
        for index in set(pieces[firsts].tolist())
    }
    documents = [found[first] | of_file[pieces[first]] for first in firsts]
    return narrowed(np.searchsorted(firsts, np.arange(len(pieces)), "right") - 1), documents


def metadata(comments: list[str]) -> dict[str, str]:
    pairs = (match.groups() for match in map(_METADATA.fullmatch, comments) if match)
    return {
        re.sub(r"^newdoc[ _]", "", name): value
        for name, value in pairs
        if not _NOT_METADATA.fullmatch(name)
    }


def _digests(words: Array, starts: Array) -> Array:
    """A 64-bit hash of each sentence's words. Stored labels rely on it, so it must never change."""
    place = np.arange(len(words), dtype=np.uint32) - starts[:-1].astype(np.uint32).repeat(
        np.diff(starts)
    )
    mixed = scrambled(place.astype(np.uint64) << np.uint64(32) | words)
    return np.add.reduceat(mixed, starts[:-1]) if len(words) else mixed
