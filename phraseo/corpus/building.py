"""From a parsed chunk to a shard: coding, normalising to UD, and indexing."""

import json
import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np
import polars as pl

from phraseo.arrays import Array, Strings
from phraseo.corpus.conllu import Parsed
from phraseo.corpus.dialects import Dialect, shipped
from phraseo.corpus.links import find_links
from phraseo.corpus.roles import TAG, VERBS, among
from phraseo.corpus.shard import Shard
from phraseo.corpus.traits import combine, feature_traits, listed_traits
from phraseo.corpus.trees import Trees
from phraseo.errors import InputError
from phraseo.model.language import Language, feature_text, feature_values
from phraseo.model.text import key

MAX_UNKNOWN_SHARE = 0.1
NO_LEMMA = ("_", "<unknown>", "<UNKNOWN>", "")
_METADATA = re.compile(r"#\s*(?:meta::\s*)?([^=]+?)\s*=\s*(.*?)\s*")
_NOT_METADATA = re.compile(r"(sent_id|source_sent_id|newpar|global\.|s_).*|text(_[a-z]{2,3})?")


def build_shard(parsed: Parsed, language: Language) -> Shard:
    dialect = parsed.chunk[0].dialect
    arrays, keys = _types(parsed, dialect, language)
    lemma = arrays["type.lemma"].take(arrays["type"])
    tags = arrays["type.tag"].take(arrays["type"])
    labels, label_names = _coded(parsed.words["DEPREL"])
    trees = Trees(
        parsed.heads.copy(),
        tags,
        labels.astype(np.int32),
        label_names,
        arrays["type.traits"].take(arrays["type"]),
    )
    has_trees = bool((parsed.heads != np.arange(len(tags))).any()) or label_names != ["_"]

    def has_lemma(positions: Array, wanted: Sequence[str]) -> Array:
        return np.isin(lemma[positions], Strings.of(keys).find_all(wanted))

    if has_trees:
        known = np.array([dialect.relation(name) is not None for name in label_names], bool)
        _check_known(parsed, "relations", label_names, known, np.bincount(labels))
        trees.convert(dialect, has_lemma)
    else:
        every = np.arange(len(tags))
        prepositions = (tags == TAG["ADP"]) & ~has_lemma(every, [*language.adverbial_particles])
        trees.guess(parsed.starts, prepositions, has_lemma(every, [language.copula]))
    if language.separable_verbs:
        lemma, keys = _join_separated(trees, lemma, keys, arrays)
    relations, used = _compact(trees.relations, len(trees.names))
    arrays |= Strings.of(keys).arrays("lemmas") | _indexes(lemma, len(keys), trees.heads)
    arrays |= _surface(parsed) | _sentences(parsed, arrays)
    arrays |= {"lemma": lemma, "relation": relations, "starts": parsed.starts.astype(np.int64)}
    about = {"relations": [trees.names[index] for index in used.tolist()], "parsed": has_trees}
    about |= {"language": language.code, "dialect": dialect.name, "skipped": dict(parsed.skipped)}
    arrays |= find_links(Shard(arrays, about))
    return Shard(arrays, about)


def _small(values: Array | list[int]) -> Array:
    array = np.asarray(values, np.int64) if isinstance(values, list) else values
    return array.astype(np.min_scalar_type(int(array.max(initial=0))))


def _compact(codes: Array, size: int) -> tuple[Array, Array]:
    """Codes renumbered to leave out those that are not used, and the used ones."""
    used = np.flatnonzero(np.bincount(codes, minlength=size))
    renumbered = np.zeros(size, np.min_scalar_type(len(used)))
    renumbered[used] = np.arange(len(used))
    return renumbered.take(codes), used


def _coded(column: pl.Series) -> tuple[Array, list[str]]:
    """A categorical column as indexes into its sorted strings, since its own codes vary by run."""
    column = column.fill_null("_")
    distinct = column.unique()
    strings = distinct.cast(pl.String)
    order = strings.arg_sort()
    physical = distinct.to_physical().gather(order).to_numpy()
    rank = np.zeros(int(physical.max(initial=0)) + 1, np.int64)
    rank[physical] = np.arange(len(physical))
    return rank.take(column.to_physical().to_numpy()), strings.gather(order).to_list()


def _ranked(strings: list[str]) -> tuple[Array, list[str]]:
    series = pl.Series(strings, dtype=pl.String)
    return series.rank("dense").to_numpy().astype(np.int64) - 1, series.unique().sort().to_list()


def _types(
    parsed: Parsed, dialect: Dialect, language: Language
) -> tuple[dict[str, Array], list[str]]:
    """The distinct words, sorted by the key of their form; and the sorted keys of their lemmas."""
    columns = ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS")
    codes = parsed.words.select(pl.col(columns).to_physical().fill_null(2**32 - 1).cast(pl.UInt64))
    packed = codes.select(
        word=pl.col("FORM") * 2**32 + pl.col("LEMMA"),
        tags=pl.col("XPOS") * 2**32 + pl.col("FEATS"),
        upos="UPOS",
    )
    first = packed.with_row_index().select(pl.col("index").first().over(packed.columns))
    types, examples = _compact(first.to_series().to_numpy(), packed.height)
    counts = np.bincount(types, minlength=len(examples))
    (form, forms), (spelling, spellings), (upos, upos_names), (xpos, xpos_names), feats = (
        _coded(parsed.words[name].gather(examples)) for name in columns
    )
    tag, (features, feature_names) = _tags(
        parsed, dialect, counts, (upos, upos_names), (xpos, xpos_names), feats
    )
    form_keys = [key(text) for text in forms]
    lacking = np.array([text in NO_LEMMA for text in spellings], bool)[spelling]
    choice = np.where(lacking, len(spellings) + form, spelling)
    choice, chosen = _compact(choice, len(spellings) + len(forms))
    candidates = [key(text) for text in spellings] + form_keys
    lemma, keys = _ranked([candidates[index] for index in chosen.tolist()])
    lemma = lemma[choice]
    by_form, by_lemma = listed_traits(language)
    listed = np.array([by_form.get(text, 0) for text in form_keys], np.uint32)[form]
    listed |= np.array([by_lemma.get(text, 0) for text in keys], np.uint32)[lemma]
    traits = combine(np.array([*map(feature_traits, feature_names)], np.uint32)[features], listed)
    form_order = np.argsort(_ranked(form_keys)[0], kind="stable")
    digests = np.array([crc32(text.encode()) for text in form_keys], np.uint32)[form]
    form = np.argsort(form_order)[form]
    order = np.argsort(form, kind="stable")
    table = {"forms": form, "spellings": spelling, "xpos": xpos, "features": features}
    table |= {"lemma": lemma, "count": counts}
    arrays = {f"type.{name}": _small(values[order]) for name, values in table.items()}
    arrays |= {"type.tag": tag[order], "type.traits": traits[order], "type.digest": digests[order]}
    arrays["type"] = _small(np.argsort(order)).take(types)
    arrays |= Strings.of([forms[index] for index in form_order.tolist()]).arrays("forms")
    for name, strings in (
        ("spellings", spellings),
        ("xpos", xpos_names),
        ("features", feature_names),
    ):
        arrays |= Strings.of(strings).arrays(name)
    return arrays, keys


Coded = tuple[Array, list[str]]


def _tags(
    parsed: Parsed, dialect: Dialect, counts: Array, upos: Coded, xpos: Coded, feats: Coded
) -> tuple[Array, Coded]:
    """Each type's UD tag and features."""
    packed = (upos[0] * len(xpos[1]) + xpos[0]) * len(feats[1]) + feats[0]
    _, first, combination = np.unique(packed, return_index=True, return_inverse=True)
    given = [
        [names[code] for code in codes[first].tolist()] for codes, names in (upos, xpos, feats)
    ]
    tags, features, known = [], [], []
    for upos_name, xpos_name, text in zip(*given, strict=True):
        mapped = dialect.tag(upos_name, xpos_name)
        tag, implied = mapped or ("X", "")
        if implied or dialect.features:
            pairs = [implied, *(dialect.features.get(pair, pair) for pair in text.split("|"))]
            text = feature_text(feature_values("|".join(pairs))) or "_"
        tags.append(TAG[tag])
        features.append(text)
        known.append(mapped is not None or (upos_name, xpos_name) == ("_", "_"))
    names = [tag if tag != "_" else other for tag, other in zip(*given[:2], strict=True)]
    _check_known(parsed, "tags", names, np.array(known, bool), np.bincount(combination, counts))
    codes, distinct = _ranked(features)
    return np.array(tags, np.uint8)[combination], (codes[combination], distinct)


def _check_known(parsed: Parsed, what: str, names: list[str], known: Array, counts: Array) -> None:
    unknown = int(counts[~known].sum())
    if unknown > MAX_UNKNOWN_SHARE * counts.sum():
        commonest = [names[index] for index in np.argsort(-counts).tolist() if not known[index]]
        raise InputError.at(
            parsed.chunk[0].file,
            None,
            f"its {what} ({', '.join(list(dict.fromkeys(commonest))[:8])}) are of a scheme that is "
            f"not known. The known ones are {', '.join(shipped())}; map yours to Universal "
            "Dependencies in a table, and name it with --dialect FILE.toml.",
        )
    if unknown:
        parsed.skipped[f"{what} of no known scheme (their words are kept)"] += unknown


def _join_separated(
    trees: Trees, lemma: Array, keys: list[str], arrays: dict[str, Array]
) -> tuple[Array, list[str]]:
    """Give *hält* in *hält den Atem an* the lemma *anhalten*."""
    particles = np.flatnonzero(trees.relations == trees.code("compound:prt"))
    particles = particles[among(trees.tags[trees.heads[particles]], VERBS)]
    verbs = trees.heads[particles]
    pairs = zip(lemma[particles].tolist(), lemma[verbs].tolist(), strict=True)
    parts = [(keys[particle], keys[verb]) for particle, verb in pairs]
    joined = [verb if verb.startswith(particle) else particle + verb for particle, verb in parts]
    ranks, merged = _ranked(keys + joined)
    lemma = ranks[lemma]
    lemma[verbs] = ranks[len(keys) :]
    arrays["type.lemma"] = _small(ranks[arrays["type.lemma"]])
    return _small(lemma), merged


def _grouped(values: Array, size: int) -> tuple[Array, Array]:
    """Positions in the order of their values, and where each value's positions start."""
    packed = values.astype(np.uint64) << np.uint64(32)
    packed |= np.arange(len(values), dtype=np.uint32)
    packed.sort()
    starts = np.zeros(size + 1, np.uint32)
    np.bincount(values, minlength=size).cumsum(out=starts[1:])
    return packed.astype(np.uint32), starts


def _indexes(lemma: Array, lemmas: int, heads: Array) -> dict[str, Array]:
    """A word's dependents lie in its own sentence, so 16-bit offsets reach them."""
    postings, posting_starts = _grouped(lemma, lemmas)
    children, first = _grouped(heads, len(heads))
    position = np.arange(len(heads) + 1, dtype=np.int32)
    return {
        "postings": postings,
        "posting_starts": posting_starts,
        "head_offset": (heads - position[:-1]).astype(np.int16),
        "child": (children.view(np.int32) - position[:-1]).astype(np.int16),
        "first_child": (first.view(np.int32) - position).astype(np.int16),
    }


def _surface(parsed: Parsed) -> dict[str, Array]:
    """What it takes to print a sentence as it was written."""
    glued = pl.col("MISC").str.contains("SpaceAfter=No", literal=True).fill_null(False)
    no_space = parsed.words.select(glued).to_series().to_numpy(writable=True)
    position, length = (parsed.ranges[name].to_numpy() for name in ("position", "length"))
    no_space[position + length - 1] |= parsed.ranges.select(glued).to_series().to_numpy()
    forms = Strings.of(parsed.ranges["FORM"].cast(pl.String).fill_null("_").to_list())
    return forms.arrays("range.forms") | {
        "no_space": np.packbits(no_space),
        "range.position": position.astype(np.int64),
        "range.length": _small(length),
    }


def _sentences(parsed: Parsed, arrays: dict[str, Array]) -> dict[str, Array]:
    starts = parsed.starts
    first_rows = parsed.rows[starts[:-1]]
    pieces, lines = parsed.pieces_at(first_rows)
    comments = parsed.comments.filter(~pl.col("text").str.starts_with("# text"))
    comments = comments.with_columns(sentence=first_rows.searchsorted(comments["row"].to_numpy()))
    named = comments.with_columns(
        id=pl.col("text").str.extract(r"^#\s*(?:source_)?sent_id\s*=?\s*(?:\S+ \S+ )?(.*?)\s*$")
    ).drop_nulls("id")
    ids = pl.repeat("", len(starts), eager=True).scatter(named["sentence"], named["id"])[:-1]
    document, documents = _documents(parsed, comments, pieces)
    return Strings.of(ids.to_list()).arrays("sentence_ids") | {
        "line": _small(lines),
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
    names = {index: parsed.chunk[index].name for index in set(pieces[firsts].tolist())}
    documents = [found[first] | {"file": names[pieces[first]]} for first in firsts]
    return _small(np.searchsorted(firsts, np.arange(len(pieces)), "right") - 1), documents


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
    mixed = place.astype(np.uint64) << np.uint64(32)
    mixed |= words
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(31)
    return np.add.reduceat(mixed, starts[:-1]) if len(words) else mixed
