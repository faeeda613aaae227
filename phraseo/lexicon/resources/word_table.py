"""What the corpora show of a language's words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import chain, islice
from math import log

import numpy as np

from phraseo.arrays import spread
from phraseo.corpus.roles import TAG, UPOS, VERBS, among
from phraseo.corpus.shard import Shard, evenly_spread
from phraseo.lexicon.storage.cache import Cache, Derived, Stored
from phraseo.model.forms.dictionary import dictionary, paradigms
from phraseo.model.language import language
from phraseo.model.reading import Reading, usual_lemmas
from phraseo.model.text import key, unstressed

SAMPLED_SHARDS = 8
"""This many shards, evenly spread, say how a word is inflected and tagged."""
LONGEST_ENDING, STEM_ODDS = 3, 2
COMMON_VERBS, ENDING_SHARE = 60, 0.25
"""An ending is the infinitive's if the dictionary has it on this share of the commonest verbs."""
LEAST_LIKENESS, COMMONNESS = 0.6, 0.03
"""How much a verbal noun is like its verb, and what the logarithm of the verb's uses adds."""
_STEMS, _ENDINGS = Derived("verb stems", ("corpus",)), Derived("infinitive endings", ("corpus",))
_TOKENS, _VERBS = Derived("tokens", ("corpus",)), Derived("verbs", ("corpus",))


class WordTable:
    """The corpora's table of forms and lemmas. Each look-up gives the commonest first."""

    def __init__(self, shards: list[Shard], code: str, cache: Cache) -> None:
        self._code, self._cache = code, cache
        self._shards = evenly_spread(shards, SAMPLED_SHARDS)
        self.readings = lru_cache(1 << 16)(self._readings)
        self.inflections = lru_cache(1 << 12)(self._inflections)

    def forms(self, lemma: str) -> set[str]:
        """A content word's forms, and the other lemmas that those are given."""
        forms = {form for upos in ("VERB", "NOUN") for form, _ in self.inflections(lemma, upos)}
        return {other for form in forms for other in (form, *self.usual_lemmas(form))}

    def usual_lemmas(self, form: str) -> list[str]:
        return usual_lemmas(self.readings(form))

    @cached_property
    def tokens(self) -> Mapping[str, list[str]]:
        """The words of each token that has several, such as a contraction, if it mostly has."""
        return self._cache.arrays(_TOKENS, self._tokens)[1] if self._shards else {}

    def _tokens(self) -> Stored:
        found: Counter[tuple[str, ...]] = Counter()
        for shard in self._shards:
            starts, lengths = shard.arrays["range.position"], shard.arrays["range.length"]
            tokens = shard.strings("range.forms").tolist()
            words = iter(shard.texts("forms", spread(starts, starts + lengths)[1]))
            for token, length in zip(tokens, lengths.tolist(), strict=True):
                found[key(token), *map(key, islice(words, length))] += 1
        return {}, {
            token: words
            for (token, *words), count in reversed(found.most_common())
            if count > sum(each.count for each in self.readings(token))
        }

    @cached_property
    def verbs(self) -> Counter[str]:
        """The uses of each lemma as a verb."""
        return Counter(self._cache.arrays(_VERBS, self._verbs)[1] if self._shards else {})

    def _verbs(self) -> Stored:
        uses: Counter[str] = Counter()
        for _, lemma, tag, count in self._verb_forms:
            uses[lemma] += count * (tag != "NOUN")
        return {}, +uses

    def verb_cited_as(self, form: str) -> str | None:
        """Some treebanks take a verb's stem for its lemma, where dictionaries have the infinitive.

        The corpus then has the infinitive seldom or never, and the stem often.
        """
        own = self.readings(form)
        if self.verbs[form] >= STEM_ODDS or any(each.lemma != form for each in own[:1]):
            return None
        listed = form if own or self.verbs[form] else key(dictionary(self._code)(form) or form)
        if listed != form and self.verbs[listed]:
            return listed
        least = STEM_ODDS * sum(each.count for each in own) if own else 1
        stems = (form[:-cut] for cut in range(1, LONGEST_ENDING + 1) if len(form) - cut > 1)
        for stem in (each for each in stems if self.verbs[each] >= least):
            if form[len(stem) :] in self._cache.arrays(_ENDINGS, self._infinitive_endings)[1]:
                return stem
        return None

    def _infinitive_endings(self) -> Stored:
        """What the dictionary's lemmas add to those of the corpus's commonest verbs."""
        common = [verb for verb, _ in self.verbs.most_common(COMMON_VERBS)]
        sizes = paradigms(self._code)
        stems = {*common}
        endings = Counter(
            lemma[-cut:]
            for lemma in sizes
            for cut in range(1, LONGEST_ENDING + 1)
            if lemma[:-cut] in stems
        )
        return {}, {end: n for end, n in endings.items() if n >= ENDING_SHARE * len(common)}

    def stems(self, verb: str) -> Collection[str]:
        """In a language with no file, the other lemmas that the corpus gives to a verb's forms."""
        if language(self._code).name or not self._shards:
            return ()
        stems: list[str] = self._cache.arrays(_STEMS, self._stems)[1].get(verb, [])
        return stems

    def _stems(self) -> Stored:
        """The dictionary joins the stems of a verb, and a verbal noun is most like its verb."""
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        stems, listed = defaultdict(set), dictionary(self._code)
        nouns: Counter[str] = Counter()
        for form, lemma, tag, count in self._verb_forms:
            nouns[lemma] += count * (tag == "NOUN")
            if tag != "NOUN" and (other := listed(form)):
                votes[lemma][self.verb_cited_as(key(other)) or key(other)] += 1
        for lemma, others in votes.items():
            other, forms = others.most_common(1)[0]
            if 2 * forms > others.total():
                stems[other].add(lemma)
        initials: dict[str, list[str]] = defaultdict(list)
        for verb in self.verbs:
            initials[verb[:1]] += [verb] * (self.verbs[verb] > nouns[verb])
        for noun in nouns - self.verbs:
            alike = {verb: _similarity(noun, verb) for verb in initials[noun[:1]]}
            if close := [verb for verb in alike if alike[verb] >= LEAST_LIKENESS]:
                stems[max(close, key=lambda v: alike[v] + COMMONNESS * log(self.verbs[v]))].add(
                    noun
                )
        return {}, {verb: sorted(own - {verb}) for verb, own in stems.items() if own - {verb}}

    @cached_property
    def _verb_forms(self) -> list[tuple[str, str, str, int]]:
        """Form, lemma, tag and count of each verb and verbal noun."""
        found: list[tuple[str, str, str, int]] = []
        for shard in self._shards:
            arrays, names = shard.arrays, shard.strings("features").tolist()
            marked = np.array(["VerbForm=" in name for name in names])[arrays["type.features"]]
            tags = arrays["type.tag"]
            types = np.flatnonzero(among(tags, VERBS) | (marked & (tags == TAG["NOUN"])))
            found += zip(
                shard.strings("forms").take(arrays["type.forms"][types]),
                shard.lemmas.take(arrays["type.lemma"][types]),
                [UPOS[tag] for tag in tags[types].tolist()],
                arrays["type.count"][types].tolist(),
                strict=True,
            )
        return found

    def _readings(self, form: str) -> list[Reading]:
        found = ((form, reading) for shard in self._shards for reading in shard.readings(form))
        return [reading for _, reading in _summed(found)]

    def _inflections(self, lemma: str, upos: str) -> list[tuple[str, Reading]]:
        found = chain.from_iterable(shard.inflections(lemma) for shard in self._shards)
        return _summed((form, reading) for form, reading in found if reading.upos == upos)


def _similarity(one: str, other: str) -> float:
    return SequenceMatcher(None, unstressed(one), unstressed(other)).ratio()


def _summed(found: Iterable[tuple[str, Reading]]) -> list[tuple[str, Reading]]:
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for form, reading in found:
        counts[form, reading.lemma, reading.upos, reading.features] += reading.count
    return [(kind[0], Reading(*kind[1:], count)) for kind, count in counts.most_common()]
