"""Typed forms become entries, with what the lexicon knows of their words."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from phraseo.corpus.roles import Role
from phraseo.lexicon.corpora import Corpora
from phraseo.model.entry import Entry
from phraseo.model.forms import Replacement, wording
from phraseo.model.forms.analysis import analyse
from phraseo.model.forms.inflection import possible_lemmas
from phraseo.model.forms.vocabulary import OPEN, Vocabulary
from phraseo.model.forms.words import split_words
from phraseo.model.language import Language, feature_values
from phraseo.model.language import language as language_rules
from phraseo.model.reading import Reading
from phraseo.model.text import key

ORDER_SAMPLE = 100_000
"""This many words of a corpus show its word order."""
MASS_NOUN_USES, MASS_NOUN_SHARE = 50, 0.93
"""A noun that is seen this often, and this share of the time in the singular, stays singular."""


class Analysis(Corpora):
    def analyse(
        self, form: str, language: str | None = None, *, verbal: bool | None = None
    ) -> Entry:
        """The tree of a typed form, or a flat entry with the reason. Nothing is stored.

        `verbal` says whether the form is a verb, if its source knows.
        """
        return self.analyse_all([form], language, verbal=verbal)[0]

    def analyse_all(
        self, forms: Iterable[str], language: str | None = None, *, verbal: bool | None = None
    ) -> list[Entry]:
        """Like `analyse`, and much faster for many forms."""
        typed = list(forms)
        vocabulary = self._form_vocabulary(typed, self._language(language))
        return [analyse(form, vocabulary, verbal) for form in typed]

    def _form_vocabulary(self, forms: list[str], code: str) -> Vocabulary:
        rules = language_rules(code)
        words = {word.key for form in forms for word in split_words(form, rules)}
        words |= {lemma for word in words for lemma in possible_lemmas(word, "NOUN", rules)}
        words |= set(map(key, forms))
        pairs, table = self._pairs(code), self._vocabulary(code)

        def readings(form: str) -> list[Reading]:
            """A citation form that the corpus lacks may still be one of its lemmas."""
            return table.readings(form) or [
                Reading(form, upos, "", reading.count)
                for upos in OPEN
                for _, reading in table.inflections(form, upos)[:1]
            ]

        def pair_count(relation: str, head: str, dependent: str) -> int:
            counts = pairs[relation]
            heads = np.array([counts.heads.find(head)])
            return int(counts.frequency(heads, np.array([counts.dependents.find(dependent)]))[0])

        return Vocabulary(
            rules if rules.name else self._with_attested_order(rules),
            readings,
            self._wordnet_parts_of_speech(words, code),
            pair_count,
        )

    def _with_attested_order(self, rules: Language) -> Language:
        """A language with no file, given the word order of its corpus."""
        shards = self._shards(rules.code)
        if not shards:
            return rules
        roles = shards[0].roles(slice(ORDER_SAMPLE))

        def lead(role: Role) -> int:
            """How many more of these dependents come before their head than after it."""
            places = np.flatnonzero(roles == role)
            return int(np.sign(shards[0].heads(places) - places).sum())

        return replace(
            rules,
            verb_last=lead(Role.OBJECT) > 0,
            adjective_first=lead(Role.ADJECTIVE) >= 0,
            postpositions=lead(Role.CASE) < 0,
        )

    def _wordnet_parts_of_speech(
        self, words: Iterable[str], language: str
    ) -> dict[str, dict[str, int]]:
        """The number of senses of each lemma, by part of speech. `Wordnets` overrides this."""
        return {}

    def _reword(self, entry: Entry, lemmas: Mapping[int, str]) -> str:
        """The entry's wording with other lemmas at these components, inflected to agree."""
        replacements = {i: self._replacement(entry, i, lemma) for i, lemma in lemmas.items()}
        return wording(entry, replacements)

    def _replacement(self, entry: Entry, i: int, lemma: str) -> Replacement:
        part = entry.components[i]
        if part.upos != "NOUN":
            return Replacement(lemma)
        seen = self._inflections(lemma, part.upos, entry.language)
        attested = [(form, feature_values(reading.features)) for form, reading in seen]
        uses = sum(each.count for _, each in seen)
        unmarked = sum(each.count for _, each in seen if "Number=Sing" in each.features)
        mass = uses >= MASS_NOUN_USES and unmarked >= MASS_NOUN_SHARE * uses
        form: str | None = None
        if part.feature("Number") == "Plur" and not mass:
            plurals = [(f, known) for f, known in attested if known.get("Number") == "Plur"]
            attested = plurals or attested
            form = plurals[0][0] if plurals else None
        gender = next((known["Gender"] for _, known in attested if "Gender" in known), None)
        return Replacement(lemma, form, gender, singular=mass)
