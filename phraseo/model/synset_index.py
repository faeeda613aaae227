"""Every imported wordnet as one graph in arrays, for walks that SQL would make slowly."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from phraseo.arrays import Array, Strings, spread
from phraseo.model.entry import Entry
from phraseo.model.text import key, primary
from phraseo.model.wordnet import INVERSES, UPOS

VERSION = 1
PARTS = (*dict.fromkeys(UPOS.values()), "X")
UP = ("hypernym", "instance_hypernym")
DOWN = ("hyponym", "instance_hyponym")
MANY_SENSES = 4
"""A word's first sense is usual. With so many senses, its second is too."""
NEARNESS = ("synonym", "antonym", "co-hyponym")


class SynsetIndex:
    """Synsets, words and senses are numbers here.

    Synsets that share a key share a `concept`. A synset with no relations hands its words to one of
    the same concept that has some, its `home`. The senses of a word lie together, commonest first.
    """

    def __init__(self, arrays: Mapping[str, Array], about: Mapping[str, Any]) -> None:
        self._arrays = arrays
        self.ids, self.words, self.forms = (
            Strings.stored(arrays, name) for name in ("ids", "words", "forms")
        )
        self.home, self.concept, self.ili = arrays["home"], arrays["concept"], arrays["ili"]
        self.word, self.synset = arrays["word"], arrays["synset"]
        self.part, self.phraset = arrays["part"], arrays["phraset"]
        self.single = arrays["single"]
        self.kinds: list[str] = about["kinds"]
        self.languages: dict[str, list[int]] = about["languages"]

    def find_words(self, lemmas: Iterable[str], language: str) -> Array:
        """The number of each key, or -1."""
        start, stop = self._words_of(language)
        found = ((bisect_left(self.words, lemma, start, stop), lemma) for lemma in lemmas)
        return np.array([at if at < stop and self.words[at] == it else -1 for at, it in found], int)

    def find_synsets(self, ids: Sequence[str]) -> Array:
        """The homes of those ids that are known."""
        found = self.ids.find_all(ids)
        homes: Array = self.home[found[found >= 0]]
        return homes

    def language_of(self, word: int) -> str:
        return next(code for code, (_, stop) in self.languages.items() if word < stop)

    def senses(self, words: Array, upos: str | None = None) -> tuple[Array, Array]:
        """The senses of words, each with the place in `words` that it is from."""
        starts = self._arrays["word_starts"]
        owners, senses = spread(starts[words + 1], starts[words + 2])
        fitting = ~self.phraset[senses]
        if upos:
            fitting &= self.part[senses] == (PARTS.index(upos) if upos in PARTS else -1)
        return owners[fitting], senses[fitting]

    def usual(self, senses: Array) -> Array:
        """Which of these senses are among the first of their word, in their part of speech."""
        owners, all_senses = self.senses(self.word[senses])
        alike = self.part[all_senses] == self.part[senses][owners]
        total = np.bincount(owners[alike], minlength=len(senses))
        place = np.bincount(owners[alike & (all_senses < senses[owners])], minlength=len(senses))
        found: Array = place <= (total >= MANY_SENSES)
        return found

    def synsets_of(self, lemma: str, language: str, upos: str | None = None) -> Array:
        found: Array = self.synset[self.senses(self.find_words([key(lemma)], language), upos)[1]]
        return found

    def of_entry(self, entry: Entry) -> Array:
        """The synsets that an entry's senses name, or else those that list its form."""
        named = self.find_synsets([name for sense in entry.senses for name in sense.synsets])
        return named if len(named) else self.synsets_of(entry.form, entry.language)

    def spellings(self, synset: str, language: str | None) -> list[str]:
        """A synset's words as the wordnet spells them; its equivalents' if it has none."""
        own = self.find_synsets([synset])
        senses = self.members(own, language)[1]
        if not len(senses):
            senses = self.members(self.equivalents(own)[1], language)[1]
        return list(dict.fromkeys(self.forms[sense] for sense in senses.tolist()))

    def members(
        self, synsets: Array, language: str | None = None, *, phrasets: bool = False
    ) -> tuple[Array, Array]:
        """The senses in synsets, in the wordnet's order."""
        owners, at = self._ranges("member_starts", synsets)
        senses = self._arrays["members"][at]
        start, stop = self._words_of(language) if language else (0, len(self.words))
        words = self.word[senses]
        fitting = (words >= start) & (words < stop) & (phrasets | ~self.phraset[senses])
        return owners[fitting], senses[fitting]

    def links(self, synsets: Array) -> tuple[Array, Array, Array]:
        """Every relation from synsets: the place that it is from, its kind and its target."""
        owners, at = self._ranges("link_starts", synsets)
        return owners, self._arrays["link_kind"][at], self._arrays["link_target"][at]

    def related(self, synsets: Array, kinds: Collection[str]) -> tuple[Array, Array]:
        owners, codes, targets = self.links(synsets)
        fitting = np.array([kind in kinds for kind in self.kinds])[codes]
        return owners[fitting], targets[fitting]

    def equivalents(self, synsets: Array) -> tuple[Array, Array]:
        """The synsets of the same concepts, these included."""
        owners, at = self._ranges("concept_starts", self.concept[synsets])
        return owners, self._arrays["by_concept"][at]

    def reached(self, synsets: Array, kinds: Collection[str] = DOWN) -> Array:
        """These synsets and all under them, or all that other relations lead to, nearest first."""
        seen = np.zeros(len(self.ids), bool)
        levels = [np.unique(synsets)]
        while len(levels[-1]):
            seen[levels[-1]] = True
            further = np.unique(self.related(levels[-1], kinds)[1])
            levels.append(further[~seen[further]])
        return np.concatenate(levels)

    def route(self, starts: Array, goals: Array, kinds: Collection[str]) -> list[int]:
        """A shortest chain of synsets from a start to a goal, over these kinds of relation and
        between equivalents; empty if there is none. Earlier starts and goals are preferred."""
        fronts, before = [starts, goals], np.full((2, len(self.ids)), -1, np.int32)
        before[0, starts], before[1, goals] = starts, goals
        side = 0
        while len(fronts[0]) and len(fronts[1]):
            if len(met := fronts[side][before[1 - side, fronts[side]] >= 0]):
                halves = [[int(met[0])], [int(met[0])]]
                for half, steps in zip(halves, before, strict=True):
                    while steps[half[-1]] != half[-1]:
                        half.append(int(steps[half[-1]]))
                return halves[0][::-1] + halves[1][1:]
            side = int(len(fronts[1]) < len(fronts[0]))
            reached = (self.related(fronts[side], kinds), self.equivalents(fronts[side]))
            owners, targets = map(np.concatenate, zip(*reached, strict=True))
            first = np.sort(np.unique(targets, return_index=True)[1])
            first = first[before[side, targets[first]] < 0]
            before[side, targets[first]] = fronts[side][owners[first]]
            fronts[side] = targets[first]
        return []

    def near_words(
        self, words: Array, upos: str, language: str, only: Array | None = None
    ) -> tuple[Array, Array, Array]:
        """Each word's near single words, nearest first, with their places in `NEARNESS`.

        A word that has senses among the synsets `only` is taken in those senses alone.
        """
        owners, senses = self.senses(words, upos)
        own = self.synset[senses]
        if only is not None:
            pinned = np.isin(self.concept[own], self.concept[only])
            kept = pinned | ~np.isin(owners, owners[pinned])
            owners, own = owners[kept], own[kept]
        adjective = upos == "ADJ"
        opposed, antonyms = self.related(own, ["antonym"] if adjective else [])
        risen, parents = self.related(own, ["similar" if adjective else "hypernym"])
        fallen, sisters = self.related(parents, ["similar" if adjective else "hyponym"])
        rings = [(0, owners, own), (1, owners[opposed], antonyms)]
        if adjective:  # a cluster of similar adjectives stands in for the hierarchy that they lack
            rings.append((2, owners[risen], parents))
        rings.append((2, owners[risen[fallen]], sisters))
        nearness = np.concatenate([np.full(len(ring), code) for code, ring, _ in rings])
        places, found = self.members(np.concatenate([ring[2] for ring in rings]), language)
        owner, near = np.concatenate([ring[1] for ring in rings])[places], self.word[found]
        first = np.unique(owner * len(self.words) + near, return_index=True)[1]
        first = first[self.single[near[first]] & (near[first] != words[owner[first]])]
        first = first[np.lexsort((first, owner[first]))]
        return owner[first], near[first], nearness[places[first]]

    def _words_of(self, language: str) -> list[int]:
        """A regional lexicon (`en-gb`) uses the wordnets of its language."""
        return self.languages.get(language) or self.languages.get(primary(language), [0, 0])

    def _ranges(self, name: str, numbers: Array) -> tuple[Array, Array]:
        starts = self._arrays[name]
        return spread(starts[numbers], starts[numbers + 1])


def build_index(
    defined: Sequence[str],
    words: Sequence[Sequence[Any]],
    relations: Sequence[Sequence[str]],
    keys: Sequence[Sequence[str]],
) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays of an index, from rows of the wordnet tables."""
    source, synset, position, language, form, upos, rank, phraset = _columns(words, 8)
    origin, kind, target = _columns(relations, 3)
    ids = sorted({*defined, *synset, *origin, *target})
    number = {name: at for at, name in enumerate(ids)}
    kinds = list(dict.fromkeys((*chain(*INVERSES.items()), *sorted(set(kind)))))
    arrays = Strings.of(ids).arrays("ids")
    arrays |= _links(_coded(origin, number), kind, _coded(target, number), kinds, len(ids))
    arrays |= _concepts(keys, number, np.diff(arrays["link_starts"]) > 0)

    spelled = [f"{code}\t{key(text)}" for code, text in zip(language, form, strict=True)]
    vocabulary = sorted(set(spelled))
    word = _coded(spelled, {text: at for at, text in enumerate(vocabulary)})
    homes = arrays["home"][_coded(synset, number)]
    part = _coded(upos, {name: at for at, name in enumerate(PARTS)})
    order = np.lexsort((homes, rank, source, part, word))
    pairs = word[order].astype(np.int64) * len(ids) + homes[order]
    order = order[np.sort(np.unique(pairs, return_index=True)[1])]
    lemmas = [text.partition("\t")[2] for text in vocabulary]
    arrays |= Strings.of(lemmas).arrays("words")
    arrays |= Strings.of(form[at] for at in order.tolist()).arrays("forms")
    arrays |= {
        "single": np.array([" " not in lemma for lemma in lemmas], bool),
        "word": word[order],
        "synset": homes[order],
        "part": part[order].astype(np.int8),
        "phraset": np.array(phraset, bool)[order],
        # Shifted by one, so that the unknown word -1 has an empty range.
        "word_starts": _starts(word[order] + 1, len(lemmas) + 1),
        "members": np.lexsort(
            (np.array(position)[order], np.array(source)[order], homes[order])
        ).astype(np.int32),
        "member_starts": _starts(homes[order], len(ids)),
    }
    languages = {
        code: [bisect_left(vocabulary, f"{code}\t"), bisect_left(vocabulary, f"{code}\n")]
        for code in sorted(set(language))
    }
    return arrays, {"kinds": kinds, "languages": languages}


def _links(
    origin: Array, kind: Sequence[str], target: Array, kinds: list[str], size: int
) -> dict[str, Array]:
    code = {name: at for at, name in enumerate(kinds)}
    forward = _coded(kind, code)
    backward = np.array([code.get(INVERSES.get(name, ""), -1) for name in kinds])[forward]
    both = backward >= 0
    shape = (max(size, 1), len(kinds), max(size, 1))
    one_way = np.ravel_multi_index((origin, forward, target), shape)
    other_way = np.ravel_multi_index((target[both], backward[both], origin[both]), shape)
    origins, codes, targets = np.unravel_index(np.union1d(one_way, other_way), shape)
    return {
        "link_starts": _starts(origins, size),
        "link_kind": codes.astype(np.int32),
        "link_target": targets.astype(np.int32),
    }


def _concepts(
    keys: Sequence[Sequence[str]], number: Mapping[str, int], linked: Array
) -> dict[str, Array]:
    """Join the synsets that share an interlingual id, or, for want of one, a sense key."""
    size = len(number)
    concept, ili = list(range(size)), [0] * size
    known = [(number[synset], name) for synset, name in keys if synset in number]
    interlingual = [(at, name) for at, name in known if "%" not in name]
    holders: dict[str, int] = {}
    for at, name in interlingual:
        if not ili[at]:
            concept[at], ili[at] = holders.setdefault(name, at), int(name[1:])
    by_sense = sorted((row for row in known if "%" in row[1]), key=lambda row: not ili[row[0]])
    for at, name in by_sense:
        holder = holders.setdefault(name, at)
        if not ili[at]:
            concept[at], ili[at] = concept[holder], ili[holder]
    concepts = np.array(concept, np.int32)
    lender = np.full(size, -1, np.int32)
    lender[concepts[linked]] = np.flatnonzero(linked)
    stays = linked | (lender[concepts] < 0)
    return {
        "concept": concepts,
        "ili": np.array(ili, np.int32),
        "home": np.where(stays, np.arange(size), lender[concepts]).astype(np.int32),
        "by_concept": np.argsort(concepts, kind="stable").astype(np.int32),
        "concept_starts": _starts(concepts, size),
    }


def _columns(rows: Sequence[Sequence[Any]], width: int) -> list[list[Any]]:
    return [[row[at] for row in rows] for at in range(width)]


def _coded(values: Sequence[str], codes: Mapping[str, int]) -> Array:
    return np.fromiter(map(codes.__getitem__, values), np.int32, len(values))


def _starts(groups: Array, size: int) -> Array:
    return np.concatenate([[0], np.bincount(groups, minlength=size).cumsum()]).astype(np.int32)
