"""Lemmas for a parser's word types, from a dictionary and from the text's own words.

A parser guesses a lemma by editing the form, so it invents words (*perderre*). The dictionary has
real words, but one for each form, whatever its tag (*porta* gives *porto*). The text shows which
words are in use.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from phraseo.model.forms.dictionary import dictionary, paradigms
from phraseo.model.forms.inflection import possible_lemmas
from phraseo.model.language import Language

VERB_TAGS = ("VERB", "AUX")
VERB_FORMS = 3
"""The dictionary has at least this many forms of a verb."""
LONGEST_ENDING, SHORTEST_STEM = 5, 3
SINGULAR_SHARE = 0.3
"""A noun's form is its own lemma if it is tagged as a singular this often."""
ODDS = 10
"""The dictionary's noun replaces the parser's if the text has it this many times as often."""
MODERN_ODDS = 2
"""Another spelling is the modern one if the dictionary has this many times as many forms of it."""


class WordType(NamedTuple):
    form: str
    lemma: str
    """Both are keys."""
    upos: str
    features: str
    determined: bool
    """Whether it follows a word that opens a noun phrase."""
    opens: bool
    """Whether no capital shows a name: it has none, or opens a sentence, or follows a mark."""
    helped: bool
    """Whether it follows an auxiliary."""
    uses: int


class Lemmatiser:
    def __init__(self, types: Sequence[WordType], language: Language) -> None:
        self._language = language
        self._look_up, self._paradigms = dictionary(language.code), paradigms(language.code)
        self._endings = tuple(sorted(language.infinitive_endings))
        self._irregular = [(re.compile(f"(?:{a})$"), b) for a, b in language.verb_stems.items()]
        self._old_spellings = [(re.compile(a), b) for a, b in language.old_spellings.items()]
        self._modern, self._spellings = cache(self._modernised), cache(self._respelled)
        self.verb, self.noun = cache(self._verb), cache(self._noun)
        self.listed_verb, self.is_verb = cache(self._listed_verb), cache(self._is_verb)
        self._uses, self._determined, self._singular, self._infinitives, self._of_verb = (
            Counter[str]() for _ in range(5)
        )
        self._as_verb, self._as_noun = (defaultdict[str, Counter[str]](Counter) for _ in range(2))
        """The lemmas that the parser gave to each form."""
        for form, lemma, upos, features, determined, _, _, uses in types:
            self._uses[form] += uses
            if upos in VERB_TAGS:
                self._as_verb[form][lemma] += uses
                self._infinitives[form] += uses * ("VerbForm=Inf" in features and lemma == form)
            elif upos == "NOUN":
                self._as_noun[form][lemma.partition(" ")[0]] += uses
                self._determined[form] += uses * determined
                self._singular[form] += uses * ("Number=Plur" not in features)
        self._names = {each.form for each in types if each.upos == "PROPN" and not each.opens}
        self._declined = any(each.upos == "NOUN" and "Case=" in each.features for each in types)
        for form, lemmas in self._as_verb.items():
            self._of_verb[self.listed_verb(form) or ""] += lemmas.total()

    def repaired(self, word: WordType) -> tuple[str, str]:
        """The lemma and the tag."""
        form, lemma, upos = word.form, word.lemma.partition(" ")[0], word.upos
        if upos == "PROPN" and self._endings and not (form in self._names or form in self._as_noun):
            verb = self.listed_verb(form)
            return (verb, "VERB") if verb else (word.lemma, upos)
        if not form[:1].isalpha() or upos not in (*VERB_TAGS, "NOUN", "ADJ"):
            return word.lemma, upos
        if not self._endings:  # with no language file, only an invented lemma is replaced
            return lemma if self._entry(lemma) else self._entry(form) or lemma, upos
        if upos in VERB_TAGS:
            return self.verb(form, lemma), upos
        is_word = self._size(lemma, noun=True) or self._size(lemma)
        in_use = self._determined[lemma] if upos == "NOUN" else self._uses[lemma]
        is_free = not (is_word or in_use or word.determined or self._language.capital_nouns)
        is_participle = word.helped and upos == "NOUN" and self._is_mostly_verb(form)
        if (is_free or is_participle) and (verb := self.listed_verb(form)):
            return verb, "VERB"
        if upos == "NOUN":
            return lemma if form.endswith("'") else self.noun(form), upos
        if is_word or (in_use and lemma != form):
            return lemma, upos
        listed = self._entry(form)
        if listed and not self.is_verb(listed):
            return listed, upos
        return lemma if form.startswith(lemma[:-1]) else form, upos

    def _is_verb(self, lemma: str) -> bool:
        return lemma.endswith(self._endings) and any(
            max(self._size(rest), self._infinitives[rest]) >= VERB_FORMS
            and not self._is_participle(rest)
            for _, rest in self._separated(lemma)
        )

    def _is_participle(self, lemma: str) -> bool:
        """The dictionary has *gerissen* as a lemma, with an adjective's forms and no verb's."""
        adjective, verb = (
            any(
                self._entry(form.format(word=lemma))
                for form in self._language.telling_forms.get(upos, ())
            )
            for upos in ("ADJ", "VERB")
        )
        return adjective and not verb and lemma.endswith(min(self._endings, key=len))

    def _is_mostly_verb(self, form: str) -> bool:
        return 2 * self._as_verb.get(form, Counter()).total() > self._uses[form]

    def is_listed(self, form: str) -> bool:
        return self._entry(form) is not None

    def _verb(self, form: str, given: str) -> str:
        listed, lemmas = self.listed_verb(form), self._as_verb[form]
        if not self.is_verb(given := self._modern(given)):
            voted = (self._modern(lemma) for lemma, _ in lemmas.most_common())
            found = listed or next(filter(self.is_verb, voted), None) or self._by_stem(form)
            regular = any(form.startswith(given.removesuffix(end)) for end in self._endings)
            return found or (given if regular else form)
        if listed is None or given == listed:
            return given
        if given == form:  # an infinitive may hold its marker: *anzusehen*
            marker = self._language.infinitive_marker
            return listed if marker and listed == form.replace(marker, "", 1) else given
        own, other = self._of_verb[given], self._of_verb[listed] - lemmas.total()
        return listed if 2 * own < lemmas.total() and other > own else given

    def _listed_verb(self, form: str) -> str | None:
        """The dictionary takes a participle's forms to the participle, and only that to a verb."""
        for pattern, infinitive in self._irregular:
            if (verb := pattern.sub(infinitive, form)) != form and self.is_verb(verb):
                return verb
        for spelling in self._spellings(form):
            for particle, rest in self._separated(spelling):
                marker = self._language.infinitive_marker if particle else ""
                for word in dict.fromkeys((rest, rest.removeprefix(marker))):
                    first = self._entry(word) or ""
                    for lemma in (first, self._entry(first) or ""):
                        if self.is_verb(lemma):
                            return self._modern(particle + lemma)
        return None

    def _by_stem(self, form: str) -> str | None:
        """The commonest verb with the longest beginning of the form."""
        ending = 1 if self.is_listed(form) else LONGEST_ENDING
        for size in range(len(form), max(len(form) - ending, SHORTEST_STEM) - 1, -1):
            verbs = (self._modern(form[:size] + ending) for ending in self._endings)
            if used := [verb for verb in verbs if self._of_verb[verb]]:
                return max(used, key=self._of_verb.__getitem__)
        return None

    def _noun(self, form: str) -> str:
        entries = (self._entry(each, noun=True) for each in self._spellings(form))
        listed = next((each for each in entries if each and not self._is_only_verb(each)), None)
        singular, given = self._singular, self._as_noun[form].most_common(1)[0][0]
        regular = possible_lemmas(form, "NOUN", self._language)
        is_stem = given in regular or (self._declined and form.startswith(given))
        if (
            is_stem
            and (listed == given or self._declined)
            and ODDS * singular[given] > singular[form]
        ):
            return (
                self._modern(given, noun=True) if given != form else self._uninflected(form, listed)
            )
        is_singular = singular[form] >= SINGULAR_SHARE * self._as_noun[form].total()
        if is_singular or not (self._declined or regular):
            return self._uninflected(form, listed)
        fitting = [given] if given != form and singular[given] else []
        if listed and listed != form and singular[listed] >= ODDS * singular[given] * bool(fitting):
            fitting.insert(0, listed)
        fitting += sorted(filter(singular.get, regular), key=lambda lemma: -singular[lemma])
        known = given if self._size(given, noun=True) else listed or (given if is_stem else form)
        return self._modern(next(iter(fitting), known), noun=True)

    def _uninflected(self, form: str, listed: str | None) -> str:
        """A singular may have a case ending (*Manne*), or lack its last letter (*cuor*)."""
        if listed and self._singular[listed] >= self._singular[form]:
            is_cut = listed[:-1] == form and listed in self._spellings(form)
            if is_cut or (self._declined and not self._size(form, noun=True)):
                return listed
        if listed and self._declined and self._singular[form] < SINGULAR_SHARE * self._uses[form]:
            return listed
        return self._modern(form, noun=True)

    def _is_only_verb(self, lemma: str) -> bool:
        return not self._language.capital_nouns and self.is_verb(lemma)

    def _modernised(self, lemma: str, noun: bool = False) -> str:
        def weight(spelling: str) -> float:
            size = max(self._size(rest, noun) for _, rest in self._separated(spelling, noun))
            return size * (MODERN_ODDS if spelling == lemma else 1)

        best = max(spellings, key=weight) if (spellings := self._spellings(lemma))[1:] else lemma
        for regional, standard in () if noun else self._language.verb_spellings.items():
            best = re.sub(regional, standard, best)
        return best

    def _respelled(self, word: str) -> list[str]:
        spellings = [word]
        for old, new in self._old_spellings:
            if old.search(word):
                spellings += [old.sub(new, each) for each in spellings]
        return spellings

    def _separated(self, verb: str, noun: bool = False) -> Iterator[tuple[str, str]]:
        """The whole word, and then each separable particle with the rest."""
        yield "", verb
        if self._language.separable_verbs and not noun:
            for size in range(len(verb) - SHORTEST_STEM, 1, -1):
                if verb[:size] in self._language.particles:
                    yield verb[:size], verb[size:]

    def _entry(self, word: str, noun: bool = False) -> str | None:
        capital = noun and self._language.capital_nouns
        lemma = self._look_up(word.capitalize() if capital else word) if word else None
        if lemma is None or (self._language.capital_nouns and lemma[0].isupper() != capital):
            return None
        return lemma.lower()

    def _size(self, lemma: str, noun: bool = False) -> int:
        return self._paradigms[
            lemma.capitalize() if noun and self._language.capital_nouns else lemma
        ]
