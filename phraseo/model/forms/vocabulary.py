"""A word's possible tags and lemmas, from the corpus, wordnet, language's file and lemmatiser."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from phraseo.model.forms.dictionary import dictionary, paradigms
from phraseo.model.forms.inflection import agrees, possible_lemmas
from phraseo.model.forms.weights import PRIOR, WORD
from phraseo.model.language import Language, feature_values
from phraseo.model.reading import Reading, usual_lemmas
from phraseo.model.text import key

OPEN = ("NOUN", "VERB", "ADJ", "ADV")
_OPEN_CLASS = {"PROPN": "NOUN", "AUX": "VERB"}
_FUNCTION_TAGS = ("ADP", "DET", "PRON", "PART", "CCONJ", "SCONJ", "NUM")


class Vocabulary:
    """The one place where words are lemmatised. It caches its answers, so do not keep it long."""

    def __init__(
        self,
        language: Language,
        readings: Callable[[str], Sequence[Reading]] = lambda form: (),
        senses: Mapping[str, Mapping[str, int]] = {},
        pair_count: Callable[[str, str, str], int] = lambda *pair: 0,
        tokens: Callable[[], Mapping[str, Sequence[str]]] = dict,
    ) -> None:
        """`senses` counts a lemma's senses by part of speech; `pair_count` gives the corpus's
        count of a relation, head and dependent; `tokens` gives its tokens of several words."""
        self.language = language
        self.readings = cache(readings)
        self.pair_count = cache(pair_count)
        self.shares = cache(self._shares)
        self._senses, self._tokens = senses, cache(tokens)

    def parts(self, word: str) -> Sequence[str]:
        """In a language with no file, the words of a contraction or of a verb with clitics."""
        if self.language.name:
            return ()
        if word in self._tokens() or self.readings(word):
            return self._tokens().get(word, ())
        for token, (host, *clitics) in self._tokens().items():
            stem = word.removesuffix(tail := token.removeprefix(host))
            is_verb = (
                stem != word and tail != token and self.share(host, "VERB") > WORD.host_min_verb
            )
            if is_verb and self.share(stem.rstrip("-"), "VERB") > WORD.host_min_verb:
                return [stem.rstrip("-"), *clitics]
        return ()

    def is_known(self, word: str) -> bool:
        rules = self.language
        listed = word in {*rules.content_words, *rules.function_words, *rules.contractions}
        return bool(listed or self.readings(word) or word in self._senses or self._lemmatised(word))

    def function_readings(self, word: str) -> Sequence[Reading]:
        if self.language.function_words:
            return self.language.function_words.get(word, ())
        return [reading for reading in self.readings(word)[:1] if reading.upos in _FUNCTION_TAGS]

    def listed_as(self, expression: str) -> str | None:
        """A whole expression's part of speech in the wordnet: a verb if it can be one."""
        senses = self._senses.get(expression, {})
        return max(senses, key=lambda upos: (upos == "VERB", senses[upos]), default=None)

    def share(self, word: str, upos: str) -> float:
        return self.shares(word).get(upos, 0.0)

    def likeliest(self, word: str) -> str:
        return max(OPEN, key=lambda upos: self.share(word, upos))

    def is_listed(self, word: str, upos: str) -> bool:
        lemmas = (word, *possible_lemmas(word, upos, self.language))
        return any(upos in self.language.content_words.get(lemma, ()) for lemma in lemmas)

    def has_ending(self, word: str, kind: str) -> bool:
        return ends_in(word, self.language.endings.get(kind, ()), WORD.shortest_stem)

    def is_infinitive(self, word: str) -> bool:
        """Whether a word is a verb's citation form, in a language where that has an ending."""
        if not word.endswith(tuple(self.language.infinitive_endings)):
            return False
        if self.is_listed(word, "NOUN"):
            return False
        verbs = self._attested(word, "VERB")
        if any(verb.lemma == word for verb in verbs):
            return True
        if self._lemmatised(word) != word:
            return False
        is_ambiguous = self.language.nouns_like_infinitives
        return not is_ambiguous or paradigms(self.language.code)[word] >= WORD.fewest_verb_forms

    def is_conjugated(self, word: str) -> bool:
        """Whether the dictionary has an infinitive with its forms. A parser invents lemmas."""
        has_ending = word.endswith(tuple(self.language.infinitive_endings))
        return has_ending and paradigms(self.language.code)[word] >= WORD.fewest_verb_forms

    def is_participle(self, word: str) -> bool:
        if word in self.language.participles:
            return True
        if not self.has_ending(word, "participle"):
            return False
        is_verb = self.share(word, "VERB") > WORD.participle_min_verb
        return is_verb and self.lemma(word, "VERB") != word

    def lemma(self, word: str, upos: str | None = None) -> str:
        """The likeliest lemma of a key. Without a tag, the word may also have capitals."""
        if upos:
            return self.reading(word, upos, {})[0]
        known = (*(each.lemma for each in self.readings(key(word))), *self._irregular(key(word)))
        return known[0] if known else key(dictionary(self.language.code)(word) or word)

    def lemmas(self, word: str, guess: bool = True) -> list[str]:
        """Every lemma that a key may have. `guess` also asks the dictionary, which loads slowly."""
        found = [*usual_lemmas(self.readings(word)), *self._irregular(word)]
        found += possible_lemmas(word, "NOUN", self.language)
        if guess and (first := self._lemmatised(word) or self._lemmatised(word, capital=True)):
            found += [first, self._lemmatised(first) or first]  # *venuta*, *venuto*, *venire*
        return list(dict.fromkeys(found))

    def _irregular(self, word: str) -> list[str]:
        tables = (self.language.past_tenses, self.language.participles)
        return [table[word] for table in tables if word in table]

    def reading(
        self, word: str, upos: str, context: Mapping[str, str]
    ) -> tuple[str, dict[str, str]]:
        """The lemma and features of a word with this tag. `context` has its article's features."""
        if upos == "VERB":
            return self._verb_lemma(word), {}
        for reading in self._attested(word, upos):
            features = feature_values(reading.features)
            if agrees(features, context) and self._is_plausible(word, reading):
                is_ambiguous = reading.lemma == word and self.language.genders
                if upos == "NOUN" and (is_ambiguous or "Number" not in features):
                    features["Number"] = self._number(word, reading.lemma, context)
                return reading.lemma, features
        is_singular = upos == "NOUN" and context.get("Number") == "Sing" and "Case" not in context
        lemma = word if is_singular else self._guessed_lemma(word, upos, context)
        return lemma, {"Number": self._number(word, lemma, context)} if upos == "NOUN" else {}

    def _is_plausible(self, word: str, reading: Reading) -> bool:
        """Taggers leave plurals unlemmatised when they take them for names."""
        return reading.upos != "PROPN" or reading.lemma != word or not self.language.name

    def _number(self, word: str, lemma: str, context: Mapping[str, str]) -> str:
        inflected = "Plur" if self.language.name else ""
        return context.get("Number") or ("Sing" if word == lemma else inflected)

    def _attested(self, word: str, upos: str) -> list[Reading]:
        return [r for r in self.readings(word) if _OPEN_CLASS.get(r.upos, r.upos) == upos]

    def _verb_lemma(self, word: str) -> str:
        if "VERB" in self.language.content_words.get(word, ()):
            return word
        if word in self.language.participles:
            return self.language.participles[word]
        attested = self._attested(word, "VERB")
        own = sum(reading.count for reading in attested if reading.lemma == word)
        if own * WORD.own_lemma_one_in > sum(reading.count for reading in attested):
            return word
        if attested:
            return attested[0].lemma
        if word in self.language.past_tenses:
            return self.language.past_tenses[word]
        lemma = self._lemmatised(word) or word
        is_verb = "VERB" in self._senses.get(word, ())
        return word if is_verb and not self.is_listed(lemma, "VERB") else lemma

    def _guessed_lemma(self, word: str, upos: str, context: Mapping[str, str]) -> str:
        if not self.language.inflections:
            return self._lemmatised(word, capital=upos == "NOUN") or word
        lemmas = list(possible_lemmas(word, upos, self.language))
        if not lemmas or (upos == "ADJ" and upos in self.language.content_words.get(word, ())):
            return word
        for lemma in lemmas:
            if upos == "ADJ" and upos in self.language.content_words.get(lemma, ()):
                return lemma
        if (known := self._lemmatised(word)) in lemmas:
            return known or word
        if upos == "NOUN" and known == word and context.get("Number") != "Plur":
            return word
        if upos == "NOUN" and "Gender" in context:
            endings = tuple(self.language.genders.get(context["Gender"], ()))
            lemmas.sort(key=lambda lemma: not lemma.endswith(endings))
        elif upos == "NOUN" and known and self.language.genders:
            return word
        return next((lemma for lemma in lemmas if self._lemmatised(lemma)), word)

    def _lemmatised(self, word: str, capital: bool = False) -> str | None:
        capital = capital and self.language.capital_nouns
        lemma = dictionary(self.language.code)(word.capitalize() if capital else word)
        return key(lemma) if lemma and not (capital and lemma.islower()) else None

    def _shares(self, word: str) -> dict[str, float]:
        uses: Counter[str] = Counter()
        for reading in self.readings(word):
            if (upos := _OPEN_CLASS.get(reading.upos, reading.upos)) in OPEN:
                uses[upos] += reading.count
        prior = self._known(word) or ({} if uses else self._guessed(word))
        weights = {
            upos: uses[upos] + PRIOR.uses * prior.get(upos, 0) / (sum(prior.values()) or 1)
            for upos in OPEN
        }
        total = sum(weights.values())
        return {upos: weight / total for upos, weight in weights.items() if weight}

    def _known(self, word: str) -> Mapping[str, float]:
        senses = self._senses.get(word, {})
        listed = self.language.content_words.get(word)
        return dict.fromkeys(senses, PRIOR.unlisted_sense) | dict(listed) if listed else senses

    def _guessed(self, word: str) -> Mapping[str, float]:
        language = self.language
        if word in language.participles or self.is_infinitive(word):
            return {"VERB": 1}
        lemma = language.past_tenses.get(word) or self._lemmatised(word) or word
        if lemma != word and language.infinitive_endings:
            if self.is_infinitive(lemma):
                return {"VERB": PRIOR.finite_verb, "NOUN": PRIOR.finite_noun}
        elif lemma != word and language.inflections:
            known = self._known(lemma)
            if lemma in possible_lemmas(word, "NOUN", language):
                verb = known.get("VERB", 0) / PRIOR.plural_verb_divisor
                return {"NOUN": known.get("NOUN", 0) + PRIOR.plural_noun, "VERB": verb}
            if word.endswith(tuple(language.endings.get("comparative", ()))):
                return {"ADJ": 1}
            return {"VERB": PRIOR.inflected_verb, "NOUN": 1}
        if self.is_listed(word, "ADJ"):
            return {"ADJ": 1}
        for upos in ("ADV", "ADJ"):
            if self.has_ending(word, upos):
                return {upos: PRIOR.telling_ending, "NOUN": 1}
        weights = {"NOUN": PRIOR.noun}
        for upos, patterns in language.telling_forms.items():
            forms = (form.format(word=word, stem=word[:-1], last=word[-1]) for form in patterns)
            if any(self._lemmatised(form) == word for form in forms):
                weights[upos] = PRIOR.verb if upos == "VERB" else PRIOR.adjective
        return weights


def ends_in(word: str, endings: Iterable[str], shortest_stem: float) -> bool:
    return any(word.endswith(end) and len(word) - len(end) >= shortest_stem for end in endings)
