"""A shard: about a million words of a corpus as integer columns, with an index by lemma."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from phraseo.arrays import Array, Strings, load_arrays, save_arrays, spread
from phraseo.corpus.roles import UPOS, role_of
from phraseo.model.reading import Reading
from phraseo.model.text import key

_T = TypeVar("_T")


class Shard:
    """Words are addressed by position, from 0 to `size`; most methods take arrays of positions.

    Each position has a *type*: one combination of form, lemma, tags and features.
    """

    def __init__(
        self, arrays: Mapping[str, Array], about: Mapping[str, Any], path: Path | None = None
    ) -> None:
        self.arrays, self.about, self.path = arrays, about, path
        self.size = len(arrays["type"])
        self.types = arrays["type"]
        self.lemma = arrays["lemma"]
        """For each position, an index into `lemmas`. A separated verb has its whole lemma."""
        self.lemmas = Strings.stored(arrays, "lemmas")
        """The keys of the lemmas, in sorted order."""
        self.relation = arrays["relation"]
        """For each position, an index into `relations`."""
        self.relations: list[str] = about["relations"]
        self.starts = arrays["starts"]
        """The first position of each sentence, and `size` last."""
        self.parsed: bool = about["parsed"]
        """False if the files had no dependencies, so that heads were guessed from tags."""
        self.language: str = about["language"]
        self.corpus = ""
        self.repeats: Array | None = None
        """For each sentence, how many identical ones its corpus has before it."""
        self._strings: dict[str, Strings] = {}
        self._roles = np.array([role_of(name) for name in self.relations], np.uint8)

    @classmethod
    def open(cls, path: Path) -> "Shard":
        return cls(*load_arrays(path), path)

    def save(self, path: Path) -> None:
        save_arrays(path, self.arrays, self.about)

    def __reduce__(self) -> tuple[Any, ...]:
        """A stored shard is pickled as its path, and the worker opens the file."""
        return (Shard.open, (self.path,)) if self.path else (Shard, (self.arrays, self.about))

    def strings(self, name: str) -> Strings:
        """`forms`, `spellings` (lemmas as written), `xpos`, `features` or `sentence_ids`."""
        if name not in self._strings:
            self._strings[name] = Strings.stored(self.arrays, name)
        return self._strings[name]

    def texts(self, column: str, positions: Array) -> list[str]:
        """The `forms`, `spellings`, `xpos` or `features` of words."""
        return self.strings(column).take(self.arrays[f"type.{column}"][self.types[positions]])

    def tags(self, positions: Array | slice = slice(None)) -> Array:
        """Indexes into `roles.UPOS`."""
        return self.arrays["type.tag"].take(self.types[positions])

    def feature_bits(self, positions: Array | slice) -> Array:
        return self.arrays["type.traits"].take(self.types[positions])

    def roles(self, positions: Array | slice = slice(None)) -> Array:
        return self._roles.take(self.relation[positions])

    def heads(self, positions: Array) -> Array:
        """A root is its own head."""
        heads: Array = positions + self.arrays["head_offset"][positions]
        return heads

    def children(self, positions: Array) -> tuple[Array, Array]:
        """All dependents, in order: their heads' indexes in `positions`, and their positions."""
        first = self.arrays["first_child"]
        following = positions + 1
        owners, slots = spread(positions + first.take(positions), following + first.take(following))
        children = slots + self.arrays["child"].take(slots)
        dependent = children != positions.take(owners)
        return owners.compress(dependent), children.compress(dependent)

    def occurrences(self, lemma: str) -> Array:
        """The positions of a lemma, in order."""
        index, starts = self.lemmas.find(lemma), self.arrays["posting_starts"]
        postings = self.arrays["postings"]
        return postings[slice(0) if index < 0 else slice(*starts[index : index + 2])].astype(
            np.intp
        )

    def positions(self, lemmas: Iterable[str]) -> Array:
        """Those of several lemmas, in order."""
        held, starts = self.lemmas.find_all([*lemmas]), self.arrays["posting_starts"]
        slots = spread(starts[held[held >= 0]], starts[held[held >= 0] + 1])[1]
        return np.sort(self.arrays["postings"][slots]).astype(np.intp)

    def lemma_frequencies(self, indexes: Array) -> Array:
        """How often each lemma occurs; 0 for the index -1."""
        starts = self.arrays["posting_starts"]
        return np.where(indexes < 0, 0, starts[indexes + 1].astype(np.int64) - starts[indexes])

    def sentences(self, positions: Array) -> Array:
        return self.starts.searchsorted(positions, "right") - 1

    def sentence_id(self, sentence: int) -> str:
        """The file's own id, or else the file's name and the sentence's line."""
        given = self.strings("sentence_ids")[sentence]
        return given or f"{self.document(sentence)['file']}:{self.arrays['line'][sentence]}"

    def anchor(self, sentence: int) -> str:
        """An id that survives a new import: the hash of the words, and which repeat this is."""
        repeat = 0 if self.repeats is None else self.repeats[sentence]
        return f"{self.arrays['digest'][sentence]:016x}.{repeat}"

    def stretch(self, sentence: int) -> range:
        """The sentences that follow one another in the text, with no gap, around this one."""
        edges = np.concatenate([[0], self.arrays.get("gaps", ()), [len(self.starts) - 1]])
        at = int(edges.searchsorted(sentence, "right"))
        return range(int(edges[at - 1]), int(edges[at]))

    def beyond(self, sentence: int, reach: int) -> tuple[list[str], list[str]]:
        """The unparsed sentences before and after that stretch, where they are known."""
        return [], []

    def document(self, sentence: int) -> dict[str, str]:
        return self.documents[int(self.arrays["document"][sentence])]

    @cached_property
    def documents(self) -> list[dict[str, str]]:
        """Each document's metadata, with `file` always and `id` if it has one."""
        documents: list[dict[str, str]] = json.loads(self.arrays["documents"].tobytes())
        return documents

    @cached_property
    def document_files(self) -> list[tuple[str, str]]:
        """Each document's corpus and file. Equal pairs are one object, which compares fast."""
        pairs = {each["file"]: (self.corpus, each["file"]) for each in self.documents}
        return [pairs[each["file"]] for each in self.documents]

    @cached_property
    def document_sizes(self) -> Array:
        return np.bincount(self.arrays["document"], np.diff(self.starts), len(self.documents))

    def readings(self, form: str) -> list[Reading]:
        """The analyses of a form, given as a key."""
        forms, of_type = self.strings("forms"), self.arrays["type.forms"]
        first = last = bisect_left(forms, form, key=key)
        while last < len(forms) and key(forms[last]) == form:
            last += 1
        start, stop = of_type.searchsorted(np.array([first, last], of_type.dtype))
        return [self._reading(index) for index in range(start, stop)]

    def inflections(self, lemma: str) -> list[tuple[str, Reading]]:
        """The forms of a lemma, as keys, with their analyses."""
        index, forms = self.lemmas.find(lemma), self.strings("forms")
        types = np.flatnonzero(self.arrays["type.lemma"] == index).tolist() if index >= 0 else []
        return [(key(forms[self.arrays["type.forms"][i]]), self._reading(i)) for i in types]

    def _reading(self, index: int) -> Reading:
        arrays = self.arrays
        features = self.strings("features")[arrays["type.features"][index]]
        return Reading(
            self.lemmas[arrays["type.lemma"][index]],
            UPOS[arrays["type.tag"][index]],
            features.strip("_"),
            int(arrays["type.count"][index]),
        )


def evenly_spread(shards: Sequence[_T], most: int) -> Sequence[_T]:
    """A sample of at most `most` shards, or of what they hold, from all over the corpus."""
    return shards[:: -(-len(shards) // most) or 1]


def repeats_in(shards: Sequence[Shard]) -> Array:
    """For each sentence of a corpus, how many identical ones come before it."""
    digests = np.concatenate([shard.arrays["digest"] for shard in shards])
    order = np.argsort(digests, kind="stable")
    repeats = np.empty(len(digests), np.int64)
    repeats[order] = np.arange(len(digests)) - digests[order].searchsorted(digests[order])
    return repeats.astype(np.min_scalar_type(int(repeats.max(initial=0))))


def size_of(shards: Sequence[Shard]) -> dict[str, int]:
    return {
        "words": sum(shard.size for shard in shards),
        "sentences": sum(len(shard.starts) - 1 for shard in shards),
    }


def save_repeats(folder: Path, repeats: Array) -> None:
    save_arrays(folder / "repeats.arrays", {"repeats": repeats}, {})


def open_corpus(folder: Path, name: str, files: Sequence[str]) -> list[Shard]:
    shards = [Shard.open(folder / file) for file in files]
    repeats = load_arrays(folder / "repeats.arrays")[0]["repeats"]
    for shard in shards:
        shard.corpus = name
        shard.repeats, repeats = np.split(repeats, [len(shard.starts) - 1])
    return shards
