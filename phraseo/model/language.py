"""What Phraseo knows of a language without a corpus: its file in data/languages."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from phraseo.model.reading import Reading
from phraseo.model.text import key, primary

Words = frozenset[str]
Table = Mapping[str, Words]


def feature_values(features: str) -> dict[str, str]:
    return dict(pair.split("=", 1) for pair in features.split("|") if "=" in pair)


def feature_text(values: Mapping[str, str]) -> str:
    return "|".join(f"{name}={value}" for name, value in sorted(values.items()) if value)


@dataclass(frozen=True)
class Language:
    """data/languages/README.md explains the settings. Words are spelled as by `text.key`."""

    code: str
    name: str = ""
    verb_last: bool = False
    adjective_first: bool = True
    postpositions: bool = False
    capital_nouns: bool = False
    noun_compounds: bool = False
    infinitive_marker: str = ""
    infinitive_endings: Words = frozenset()
    copula: str = ""
    negation: str = ""
    genitive_endings: Words = frozenset()
    light_verbs: Words = frozenset()
    event_verbs: Words = frozenset()
    """The light verbs that also take a verb used as a noun: *have a look*."""
    state_prepositions: Words = frozenset()
    offensive_words: Words = frozenset()
    formula_glosses: Words = frozenset()
    """The first words of definitions that say what a speaker does with an expression."""
    interjection_glosses: Words = frozenset()
    prepositional_adverbs: Words = frozenset()
    action_noun_endings: Words = frozenset()
    action_nouns: Words = frozenset()
    negative_words: Words = frozenset()
    """Words that negate a clause: *not*, *never*, *nobody*, *hardly*."""
    negative_determiners: Words = frozenset()
    particles: Words = frozenset()
    adverbial_particles: Words = frozenset()
    path_particles: Words = frozenset()
    trailing_particles: Words = frozenset()
    resultative_particles: Words = frozenset()
    locative_particles: Words = frozenset()
    spatial_particles: Words = frozenset()
    prop_words: Words = frozenset()
    noun_prepositions: Words = frozenset()
    fixed_prepositions: Words = frozenset()
    intransitive_verbs: Words = frozenset()
    linking_verbs: Words = frozenset()
    causative_verbs: Words = frozenset()
    placing_verbs: Words = frozenset()
    auxiliaries: Words = frozenset()
    future_auxiliaries: Words = frozenset()
    clitics: Words = frozenset()
    adverbial_nouns: Words = frozenset()
    """Nouns that are no object in a relative clause with no pronoun: *the day she left*."""
    free_order: bool = False
    separable_verbs: bool = False
    object_clitics: Words = frozenset()
    partitives: Words = frozenset()
    impersonal_subjects: Words = frozenset()
    grammar_notes: Words = frozenset()
    bracketed_slots: Words = frozenset()
    nouns_like_infinitives: bool = False
    loose_trees: bool = False
    dotless_i: bool = False
    lemma_marks: str = ""
    elided_before: str = ""
    elisions: Mapping[str, str] = field(default_factory=dict)
    old_spellings: Mapping[str, str] = field(default_factory=dict)
    verb_spellings: Mapping[str, str] = field(default_factory=dict)
    verb_stems: Mapping[str, str] = field(default_factory=dict)
    pro_forms: Table = field(default_factory=dict)
    function_words: Mapping[str, tuple[Reading, ...]] = field(default_factory=dict)
    content_words: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    slots: Table = field(default_factory=dict)
    possessive_slots: Table = field(default_factory=dict)
    indirect_slots: Words = frozenset()
    governed: Table = field(default_factory=dict)
    phrasal: Table = field(default_factory=dict)
    endings: Table = field(default_factory=dict)
    telling_forms: Table = field(default_factory=dict)
    past_tenses: Mapping[str, str] = field(default_factory=dict)
    participles: Mapping[str, str] = field(default_factory=dict)
    genders: Table = field(default_factory=dict)
    contractions: Mapping[str, str] = field(default_factory=dict)
    joined_words: Mapping[str, str] = field(default_factory=dict)
    dative_slots: Mapping[str, str] = field(default_factory=dict)
    owners: Table = field(default_factory=dict)
    clitic_hosts: Table = field(default_factory=dict)
    inflections: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    article_before: Mapping[str, str] = field(default_factory=dict)

    def key(self, text: str) -> str:
        """As `text.key`, where the capital I may be that of a letter with no dot."""
        return key(text.replace("I", "\u0131") if self.dotless_i else text)

    def _having(self, feature: str) -> Words:
        return frozenset(
            word
            for form, readings in self.function_words.items()
            for reading in readings
            if feature in reading.features.split("|")
            for word in (form, reading.lemma)
        )

    @cached_property
    def forms_of(self) -> Mapping[str, list[str]]:
        """The forms of each function word, by lemma."""
        forms: dict[str, list[str]] = {}
        for form, readings in self.function_words.items():
            for reading in readings:
                forms.setdefault(reading.lemma, []).append(form)
        return forms

    @cached_property
    def irregular_forms(self) -> Mapping[str, list[str]]:
        forms: dict[str, list[str]] = {}
        for form, lemma in (*self.past_tenses.items(), *self.participles.items()):
            forms.setdefault(lemma, []).append(form)
        return forms

    @cached_property
    def articles(self) -> Words:
        """This list and those below hold both forms and lemmas."""
        return self._having("PronType=Art")

    @cached_property
    def definite_articles(self) -> Words:
        return self._having("Definite=Def")

    @cached_property
    def indefinite_articles(self) -> Words:
        return self._having("Definite=Ind")

    @cached_property
    def demonstratives(self) -> Words:
        return self._having("PronType=Dem")

    @cached_property
    def possessives(self) -> Words:
        return self._having("Poss=Yes")

    @cached_property
    def reflexives(self) -> Words:
        return self._having("Reflex=Yes")

    @cached_property
    def relative_pronouns(self) -> Words:
        return self._having("PronType=Rel")


def _function_words(table: Mapping[str, str]) -> dict[str, tuple[Reading, ...]]:
    readings: dict[str, tuple[Reading, ...]] = {}
    for tags, words in table.items():
        upos, _, features = tags.partition(" ")
        for word in words.split():
            form, _, lemma = word.partition(":")
            readings[form] = (*readings.get(form, ()), Reading(lemma or form, upos, features, 0))
    return readings


def _content_words(table: Mapping[str, str]) -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = {}
    for tags, words in table.items():
        pairs = [tag.partition(":") for tag in tags.split()]
        given = {upos: float(weight or 1) for upos, _, weight in pairs}
        for word in words.split():
            weights[word] = weights.get(word, {}) | given
    return weights


def _setting(name: str, value: Any) -> Any:
    if name == "function_words":
        return _function_words(value)
    if name == "content_words":
        return _content_words(value)
    kind = Language.__annotations__[name]
    if kind == Words:
        return frozenset(word.replace("_", " ") for word in value.split())
    if kind == Table:
        return {label: frozenset(words.split()) for label, words in value.items()}
    return value


def named_in(heading: str) -> str | None:
    """The code of the language that a heading names: *Italian*, *Translation (nl)*."""
    own = (
        file.name.removesuffix(".toml")
        for file in files("phraseo").joinpath("data/languages").iterdir()
    )
    codes = {language(code).name.lower(): code for code in own}
    words = re.findall(r"[^\W\d_]+", heading.lower())
    last = words[-1] if words and len(words[-1]) == 2 and words[-1].isascii() else None
    return next((codes[word] for word in words if word in codes), last)


@cache
def language(code: str) -> Language:
    """The language with this BCP 47 tag. `en-gb` uses the file of `en`."""
    data, main = files("phraseo") / "data", primary(code)
    if (file := data / "languages" / f"{main}.toml").is_file():
        settings = tomllib.loads(file.read_text("utf-8"))
    else:
        table = tomllib.loads((data / "other_languages.toml").read_text("utf-8"))
        settings = next((own for codes, own in table.items() if main in codes.split()), {})
    return Language(code, **{name: _setting(name, value) for name, value in settings.items()})
