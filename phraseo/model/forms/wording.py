"""An entry's wording with other lemmas in it, the article and number agreeing."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass

from phraseo.model.entry import Component, Entry
from phraseo.model.forms.inflection import agrees, gender_by_ending, inflect
from phraseo.model.forms.words import uncontracted
from phraseo.model.language import Language, feature_values, language
from phraseo.model.text import key


@dataclass(frozen=True)
class Replacement:
    """A lemma, with what a corpus knows of it. The language's rules supply the rest."""

    lemma: str
    form: str | None = None
    """Its form in the number that the component has."""
    gender: str | None = None
    singular: bool = False
    """Whether it stays singular in a plural's place, as a mass noun does."""


def wording(entry: Entry, replacements: Mapping[int, str | Replacement]) -> str:
    """The entry's words, less optional ones, with the components at these indexes replaced."""
    rules = language(entry.language)
    parts = entry.components
    words = _spelled_out(entry, rules)
    changes = {
        i: Replacement(new) if isinstance(new, str) else new for i, new in replacements.items()
    }
    agreement = {i: _agreement(entry, i, changes.get(i), words, rules) for i in range(len(parts))}
    for i, new in changes.items():
        if parts[i].upos == "NOUN":
            words[i] = new.form or inflect(new.lemma, "NOUN", agreement[i], rules)
            words[i] = words[i].capitalize() if rules.capital_nouns else words[i]
        else:
            words[i] = new.form or new.lemma
    for i, part in enumerate(parts):
        if part.relation == "amod" and part.head is not None and {i, part.head} & changes.keys():
            words[i] = _adjective(entry, i, changes.get(i), agreement[part.head], rules) or words[i]
    shown = [i for i, part in enumerate(parts) if words[i] and (not part.optional or i in changes)]
    for i, following in itertools.pairwise(shown):
        noun = parts[i].head
        if parts[i].feature("Definite") and noun is not None and i not in changes and changes:
            wanted = agreement[noun] | {"Definite": parts[i].feature("Definite") or ""}
            words[i] = fitting_article(wanted, words[following], rules) or words[i]
    return _joined(entry, words, shown, rules)


def _spelled_out(entry: Entry, rules: Language) -> list[str]:
    """Each component as a word of its own: *alla* is `a` and `la`."""
    words: list[str] = []
    pending: list[str] = []
    for part in entry.components:
        if not part.form:
            words.append(pending.pop(0) if pending else part.lemma)
        else:
            first, *pending = [""] if part.slot else uncontracted(key(part.form), rules)
            words.append(first if pending else part.form)
    return words


def _agreement(
    entry: Entry, i: int, new: Replacement | None, words: list[str], rules: Language
) -> dict[str, str]:
    """The number, gender and case that the words around a noun must have."""
    noun = entry.components[i]
    if noun.upos != "NOUN":
        return {}
    old = feature_values(noun.features)
    articles = [
        features
        for n in entry.dependents(i)
        for reading in rules.function_words.get(key(words[n]), ())
        if "Definite" in (features := feature_values(reading.features)) and agrees(features, old)
    ]
    features = (articles[0] if articles else {}) | old
    gender = features.get("Gender") or gender_by_ending(noun.lemma, rules)
    if new:
        gender = new.gender or gender_by_ending(new.lemma, rules) or gender
        features |= {"Number": "Sing"} if new.singular else {}
    features["Gender"] = gender or ""
    if "Case" in features:
        features["Case"] = "Nom" if noun.relation == "nsubj" else features["Case"].split(",")[0]
    return {name: features[name] for name in ("Case", "Gender", "Number") if features.get(name)}


def _adjective(
    entry: Entry, i: int, new: Replacement | None, features: Mapping[str, str], rules: Language
) -> str | None:
    old = entry.components[i]
    if any(tags.startswith("ADJ") for tags in rules.inflections):
        return inflect(new.lemma if new else old.lemma, "ADJ", features, rules)
    if new and not new.form and rules.genders and key(old.form).startswith(old.lemma):
        return new.lemma.removesuffix("e") + key(old.form).removeprefix(old.lemma)
    return None


def fitting_article(wanted: Mapping[str, str], following: str, rules: Language) -> str | None:
    fitting = [
        form
        for form, readings in rules.function_words.items()
        for reading in readings
        if "Definite" in reading.features and agrees(feature_values(reading.features), wanted)
        if re.match(rules.article_before.get(form, ""), key(following))
    ]
    return max(fitting, key=lambda form: form in rules.article_before, default=None)


def _joined(entry: Entry, words: list[str], shown: list[int], rules: Language) -> str:
    groups: list[list[int]] = []
    for i in shown:
        if entry.components[i].form or not groups:
            groups.append([])
        groups[-1].append(i)
    typed = _spelled_out(entry, rules)
    text = ""
    for group in groups:
        first = entry.components[group[0]]
        if first.form and all(words[i] == typed[i] for i in group):
            word = first.form
        else:
            word = _fused(first, [words[i] for i in group], rules)
        is_elided = word.endswith(("'", "’")) and "'" not in rules.genitive_endings
        text += word if is_elided else f"{word} "
    return text.rstrip()


def _fused(first: Component, words: list[str], rules: Language) -> str:
    """Write as one word again what was typed as one, if the language allows."""
    host, *rest = words
    typed, apart = key(first.form), " ".join(words)
    if first.upos == "VERB" and typed != first.lemma and rules.clitics:
        stem = clitic_stem(first.lemma, rules)
        if typed.removeprefix(stem) in {group.replace(" ", "") for group in rules.clitics}:
            return clitic_stem(host, rules) + typed.removeprefix(stem)
    if len(rest) == 1 and rest[0] in rules.genitive_endings:
        return host + rest[0]
    fused = (short for short, long in rules.contractions.items() if long == key(apart))
    return next((short for short in fused if not short.startswith("-")), apart)


def clitic_stem(verb: str, rules: Language) -> str:
    """An infinitive as it is before a clitic."""
    stems = [
        verb.removesuffix(ending) + short
        for short, endings in rules.clitic_hosts.items()
        for ending in endings
        if verb.endswith(ending)
    ]
    return min(stems, key=len, default=verb)
