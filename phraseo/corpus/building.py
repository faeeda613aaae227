"""From a parsed chunk to a shard: coding, normalising to UD, and indexing."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np

from phraseo.arrays import Array, Strings
from phraseo.corpus.conllu import Parsed
from phraseo.corpus.feature_bits import Feature
from phraseo.corpus.guessing import guess_trees
from phraseo.corpus.links import find_links
from phraseo.corpus.roles import TAG, VERBS, among, bits
from phraseo.corpus.sentences import sentence_arrays, surface_arrays
from phraseo.corpus.shard import Shard
from phraseo.corpus.tree_repair import repair_trees
from phraseo.corpus.trees import Trees
from phraseo.corpus.word_types import check_known, coded, compacted, narrowed, ranked, word_types
from phraseo.model.language import Language
from phraseo.model.text import key


def build_shard(parsed: Parsed, language: Language) -> Shard:
    dialect = parsed.chunk[0].dialect
    arrays, keys = word_types(parsed, dialect, language)
    lemma = arrays["type.lemma"].take(arrays["type"])
    tags = arrays["type.tag"].take(arrays["type"])
    labels, label_names = coded(parsed.words["DEPREL"])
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
        check_known(parsed, "relations", label_names, known, np.bincount(labels))
        trees.convert(dialect, has_lemma)
        if dialect.repair:
            repair_trees(trees, parsed.starts, lemma, language, has_lemma)
        trees.raise_light_verbs(plain=not language.name)
    else:
        guess_trees(trees, parsed.starts, language, partial(has_lemma, np.arange(len(tags))))
    if language.separable_verbs:
        listed = has_lemma(np.arange(len(tags)), [*language.particles])
        lemma, keys = _join_separated(
            trees, _brackets(trees, listed, parsed.starts), lemma, keys, arrays
        )
    if language.joined_words:
        lemma, keys = _renamed(*_joined_words(language, arrays), lemma, keys, arrays)
    relations, used = compacted(trees.relations, len(trees.names))
    arrays |= Strings.of(keys).arrays("lemmas") | _indexes(lemma, len(keys), trees.heads)
    arrays |= surface_arrays(parsed) | sentence_arrays(parsed, arrays)
    arrays |= {"lemma": lemma, "relation": relations, "starts": parsed.starts.astype(np.int64)}
    about = {"relations": [trees.names[index] for index in used.tolist()], "parsed": has_trees}
    about |= {"language": language.code, "dialect": dialect.name, "skipped": dict(parsed.skipped)}
    about["repaired"] = dict(parsed.repaired)
    about["sentences"] = parsed.sentences_by_file()
    arrays |= find_links(Shard(arrays, about))
    return Shard(arrays, about)


def _join_separated(
    trees: Trees,
    brackets: tuple[Array, Array],
    lemma: Array,
    keys: list[str],
    arrays: dict[str, Array],
) -> tuple[Array, list[str]]:
    """Give *hält* in *hält den Atem an* the lemma *anhalten*.

    A particle that stands before its verb, or that the tree does not show, counts only if the
    corpus has the joined verb elsewhere.
    """
    labelled = np.flatnonzero(trees.relations == trees.code("compound:prt"))
    labelled = labelled[among(trees.tags[trees.heads[labelled]], VERBS)]
    labelled = labelled[trees.feature_bits[labelled] & int(Feature.REFLEXIVE) == 0]
    closing, opening = brackets
    particles, verbs = np.append(closing, labelled), np.append(opening, trees.heads[labelled])
    pairs = zip(lemma[particles].tolist(), lemma[verbs].tolist(), strict=True)
    parts = [(keys[particle], keys[verb]) for particle, verb in pairs]
    joined = [verb if verb.startswith(particle) else particle + verb for particle, verb in parts]
    sure = (np.arange(len(verbs)) >= len(closing)) & (particles > verbs)
    known = {*keys, *compress(joined, sure)}
    kept = np.array([each in known for each in joined], bool)
    return _renamed(verbs[kept], [*compress(joined, kept)], lemma, keys, arrays)


def _joined_words(language: Language, arrays: dict[str, Array]) -> tuple[Array, list[str]]:
    """The last words of spellings such as *zu Grunde*, and their lemmas: *zugrunde*."""
    names = np.array([*map(key, Strings.stored(arrays, "forms").tolist())], object)
    forms, places, lemmas = arrays["type.forms"][arrays["type"]], [], list[str]()
    for whole, apart in language.joined_words.items():
        *opening, last = apart.split()
        found = np.flatnonzero((names == last)[forms])
        for distance, word in enumerate(reversed(opening), 1):
            found = found[names[forms[found - distance]] == word]
        places.append(found)
        lemmas += [whole] * len(found)
    return np.concatenate(places), lemmas


def _renamed(
    places: Array, lemmas: list[str], lemma: Array, keys: list[str], arrays: dict[str, Array]
) -> tuple[Array, list[str]]:
    """Give these places new lemmas. Their word types keep the old ones."""
    ranks, merged = ranked([*keys, *lemmas])
    lemma = ranks[lemma]
    lemma[places] = ranks[len(keys) :]
    arrays["type.lemma"] = narrowed(ranks[arrays["type.lemma"]])
    return narrowed(lemma), merged


def _brackets(trees: Trees, listed: Array, starts: Array) -> tuple[Array, Array]:
    """The listed particles that close a clause, and the finite verbs that open those clauses."""
    marks = among(trees.tags, bits(TAG["PUNCT"], TAG["CCONJ"]))
    finite = among(trees.tags, VERBS) & (trees.feature_bits & int(Feature.FINITE) != 0)
    stops = finite | among(trees.tags, bits(TAG["PUNCT"], TAG["VERB"]))
    stops[starts[:-1]] = True
    before = np.maximum.accumulate(np.where(stops, np.arange(len(stops)), 0))
    closing = np.flatnonzero(listed & np.roll(marks, -1))
    closing = closing[(finite & (trees.tags == TAG["VERB"]))[before[closing]]]
    return closing, before[closing]


def _grouped(values: Array, size: int) -> tuple[Array, Array]:
    """Positions in the order of their values, and where each value's positions start."""
    packed = values.astype(np.uint64) << np.uint64(32)
    packed |= np.arange(len(values), dtype=np.uint32)
    packed.sort()
    starts = np.zeros(size + 1, np.uint32)
    np.bincount(values, minlength=size).astype(np.uint32).cumsum(out=starts[1:])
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
