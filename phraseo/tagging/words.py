"""A chunk in any scheme as a shard, and its words as hashes, which mean the same in all shards."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from urllib.parse import quote

import numpy as np
import polars as pl

from phraseo.arrays import Array, hashed
from phraseo.corpus.building import build_shard
from phraseo.corpus.conllu import Parsed
from phraseo.corpus.dialects import Dialect
from phraseo.corpus.roles import TAG, UPOS, VERBS, Role, among
from phraseo.corpus.shard import Shard
from phraseo.corpus.word_types import compacted
from phraseo.errors import InputError
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.language import feature_values, language
from phraseo.model.source import OWN_SCHEME

OWN_TAG = "OwnTag"
SELF = "<self>"
_ODD = np.uint64(0x9E3779B97F4A7C15)


def shard_of(parsed: Parsed, code: str) -> Shard:
    """Labels of no known scheme are kept as they are, and a file with no lemmas is given some."""
    words = parsed.words
    if words["LEMMA"].eq_missing("_").all():
        forms, known = words["FORM"].cast(pl.String).fill_null("_"), Vocabulary(language(code))
        lemmas = {form: known.lemma(form) for form in forms.unique()}
        words = words.with_columns(LEMMA=forms.replace(lemmas).cast(words["LEMMA"].dtype))
    try:
        return build_shard(replace(parsed, words=words, skipped=+parsed.skipped), language(code))
    except InputError:
        chunk = [replace(parsed.chunk[0], dialect=_widened(parsed)), *parsed.chunk[1:]]
        return build_shard(replace(parsed, chunk=chunk, words=words), language(code))


def _widened(parsed: Parsed) -> Dialect:
    """The chunk's dialect, with an unknown tag read as a feature and a relation as a subtype."""
    dialect = parsed.chunk[0].dialect
    tags, relations = {}, {}
    for upos, xpos in parsed.words.select("UPOS", "XPOS").unique().fill_null("_").rows():
        if (name := xpos if upos == "_" else upos) != "_" and dialect.tag(upos, xpos) is None:
            tags[name] = f"X {OWN_TAG}={quote(name)}"
    for label in parsed.words["DEPREL"].fill_null("_").unique():
        if dialect.relation(label) is None:
            relations[label] = f"dep:{quote(label)}"
    tags, relations = {**dialect.tags, **tags}, {**dialect.relations, **relations}
    return replace(dialect, name=OWN_SCHEME, tags=tags, relations=relations)


def mixed(first: Array, *others: Array | int) -> Array:
    """One hash of several values. Their order counts; add hashes where it should not."""
    result = first.astype(np.uint64)
    for values in (*others, 1):
        result *= _ODD
        result ^= result >> np.uint64(29)
        result += np.asarray(values).astype(np.uint64, copy=False)
    return result


def lemma_set(lemmas: Iterable[str]) -> int:
    """The hash of a multiset of lemmas."""
    return int(hashed(lemmas).sum())


def padded(rows: Sequence[Sequence[int]]) -> Array:
    """Rows of positions as a matrix, with -1 where a row has ended."""
    words = np.full((len(rows), max(map(len, rows), default=1)), -1)
    for row, positions in zip(words, rows, strict=True):
        row[: len(positions)] = positions
    return words


def stacked(parts: Sequence[Array]) -> Array:
    """Matrices of positions as one, each row in the order of the text and padded at its end."""
    width = max((part.shape[1] for part in parts), default=1)
    wide = [
        np.pad(part, ((0, 0), (0, width - part.shape[1])), constant_values=-1) for part in parts
    ]
    words = np.concatenate([np.zeros((0, width), np.int64), *wide])
    words.view(np.uint64).sort(axis=1)
    return words[:, : max(int((words >= 0).any(axis=0).sum()), 1)]


def summed(words: Array, values: Array) -> Array:
    """For each row of positions, the sum of its cells' values."""
    return np.asarray(np.einsum("ij,ij->i", values, words >= 0, dtype=np.uint64))


def places(words: Array) -> Array:
    """The hash of each row's set of positions."""
    return summed(words, mixed(words, 0))


class HashedWords:
    """A hash for each word's lemma, form, tag and so on. All reflexive pronouns are one lemma."""

    def __init__(self, shard: Shard, reflexives: Sequence[str] = ()) -> None:
        self.shard, self.reflexives = shard, reflexives

    @cached_property
    def lemma_names(self) -> list[str]:
        return self.shard.lemmas.tolist()

    @cached_property
    def reflexive(self) -> Array:
        listed = np.isin(self.shard.lemma, self.shard.lemmas.find_all(self.reflexives))
        return listed & (self.shard.tags() == TAG["PRON"])  # type: ignore[no-any-return]

    @cached_property
    def lemma(self) -> Array:
        return np.where(self.reflexive, hashed([SELF]), hashed(self.lemma_names)[self.shard.lemma])

    @cached_property
    def form(self) -> Array:
        return self._by_type("forms", map(str.lower, self.shard.strings("forms").tolist()))

    @cached_property
    def features(self) -> Array:
        return self._by_type("features", self.shard.strings("features").tolist())

    @cached_property
    def tag(self) -> Array:
        features = map(feature_values, self.shard.strings("features").tolist())
        own = self._by_type("features", (each.get(OWN_TAG, "") for each in features))
        return hashed(UPOS)[self.shard.tags()] + own

    @cached_property
    def relation(self) -> Array:
        return hashed(self.shard.relations)[self.shard.relation]

    @cached_property
    def particle(self) -> Array:
        """For each separated verb, the particle that its lemma took in; else -1."""
        shard, found = self.shard, np.full(self.shard.size, -1)
        if language(shard.language).separable_verbs:
            particles = np.flatnonzero(shard.roles() == Role.PARTICLE)
            particles = particles[among(shard.tags(shard.heads(particles)), VERBS)]
            found[shard.heads(particles)] = particles
        return found

    def whole(self, words: Array) -> Array:
        """Rows of positions, with the particles of their separated verbs."""
        particles = np.where(words < 0, -1, self.particle[words])
        particles[(particles[:, :, None] == words[:, None, :]).any(axis=2)] = -1
        return stacked([np.hstack([words, particles])])

    def expressions(self, words: Array) -> Array:
        """The hash of each row's multiset of lemmas, in which a separated verb is one word."""
        taken = (self.particle[self.shard.heads(words)] == words) & (words >= 0)
        rows, columns = np.nonzero(taken)
        taken[rows, columns] = (words[rows] == self.shard.heads(words[taken])[:, None]).any(axis=1)
        return summed(words, self.lemma[words] * ~taken)

    def lemmas(self, positions: Sequence[int]) -> list[str]:
        return [
            SELF if self.reflexive[at] else self.lemma_names[self.shard.lemma[at]]
            for at in positions
        ]

    def has_lemma(self, positions: Array, lemmas: Iterable[str]) -> Array:
        return np.isin(self.lemma[positions], hashed(lemmas))

    def core(self, words: Sequence[int]) -> list[int]:
        """The positions, without those particles."""
        particles = self.particle[list(words)].tolist()
        return [word for word in words if word not in particles]

    def affixes(self, positions: Array, *sizes: int) -> list[Array]:
        """The hashes of so many first letters of the words' lemmas; of last ones, if negative."""
        names, places = self._distinct(positions)
        cuts = (slice(size) if size > 0 else slice(size, None) for size in sizes)
        return [hashed(name[cut] for name in names)[places] for cut in cuts]

    def names_action(self, positions: Array) -> Array:
        """Whether each lemma ends as the language's nouns of action do."""
        names, places = self._distinct(positions)
        endings = tuple(language(self.shard.language).action_noun_endings)
        return np.array([name.endswith(endings) for name in names], bool).take(places)

    def _distinct(self, positions: Array) -> tuple[list[str], Array]:
        places, used = compacted(self.shard.lemma[positions], len(self.lemma_names))
        return [self.lemma_names[index] for index in used.tolist()], places

    def _by_type(self, column: str, names: Iterable[str]) -> Array:
        return hashed(names)[self.shard.arrays[f"type.{column}"]][self.shard.types]
