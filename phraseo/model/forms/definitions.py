"""What the definitions of an expression say of its word class, where its own words mislead.

A dictionary defines a noun by a noun phrase, and an adjective by an adjective.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from phraseo.model.entry import PHRASAL, Entry
from phraseo.model.forms.analysis import analyse
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.text import key

_OPENING = re.compile(r"(?:\s*\([^)]*\))*([^;,.:(]*)(.?)", re.DOTALL)


def opening(definition: str) -> tuple[list[str], str]:
    """The words of the first phrase, after any labels in brackets, and the mark that ends it."""
    found = _OPENING.match(definition)
    return (key(found[1]).split(), found[2]) if found else ([], "")


def as_defined(
    entry: Entry, definitions: Sequence[str], vocabulary: Vocabulary, verbs_are_marked: bool
) -> Entry:
    """*Top notch* becomes an adjective, and *walk in the park* a noun.

    A verb becomes a noun only if `verbs_are_marked`: its source defines verbs by infinitives.
    """
    if entry.category == "NID" and all(_is_said(each, vocabulary) for each in definitions):
        return replace(entry, category="IntjID")
    first, *others = (_category(*opening(each), vocabulary) for each in definitions)
    if entry.category == "NID" and first and "NID" not in (first, *others):
        return replace(entry, category=first)
    if verbs_are_marked and first == "AdjID" and _may_be_participle(entry, vocabulary):
        return replace(analyse(entry.form, vocabulary, verbal=False), category=first)
    if verbs_are_marked and first == "NID" and _may_be_noun(entry, vocabulary):
        noun = analyse(entry.form, vocabulary, verbal=False)
        return replace(noun, category="NID") if noun.category in PHRASAL else noun
    return entry


def _is_said(definition: str, vocabulary: Vocabulary) -> bool:
    """As in *used to express surprise*, and *an exclamation of joy*."""
    rules = vocabulary.language
    small = {*rules.articles, rules.infinitive_marker}
    words = [word for word in opening(definition)[0] if word not in small]
    first, second = [*words, "", ""][:2]
    if first in rules.interjection_glosses:
        return second in rules.noun_prepositions
    return first in rules.formula_glosses and second in rules.interjection_glosses


def _category(words: list[str], mark: str, vocabulary: Vocabulary) -> str | None:
    rules = vocabulary.language
    if not words or words[0] == rules.infinitive_marker:
        return None
    if words[0] in rules.articles or any(words[0] in each for each in rules.slots.values()):
        return "NID"
    readings = {reading.upos for reading in vocabulary.function_readings(words[0])}
    if readings == {"ADP"} and words[0] not in rules.adverbial_particles:
        if mark in (",", ":"):  # *In sport, a draw*
            return None
        return "AdjID" if words[0] in rules.noun_prepositions else "AdvID"
    tags = [_tag(word, vocabulary) for word in words]
    if {*tags} <= {"ADJ", "ADV", "CCONJ"}:
        return {"ADJ": "AdjID", "ADV": "AdvID"}.get(tags[-1])
    if len(words) > 1 and words[0] not in rules.formula_glosses and tags[0] != "NOUN":
        if vocabulary.has_ending(words[0], "gerund"):  # listening intently
            return "AdjID" if {*tags[1:]} == {"ADV"} else None
        if vocabulary.is_participle(words[0]) and tags[1] in ("ADP", "ADV"):  # driven by habit
            return "AdjID"
    return None


def _tag(word: str, vocabulary: Vocabulary) -> str:
    if readings := vocabulary.function_readings(word):
        return readings[0].upos
    return vocabulary.likeliest(word) if vocabulary.is_known(word) else ""


def _may_be_participle(entry: Entry, vocabulary: Vocabulary) -> bool:
    """Some look like an infinitive, as in *set in stone*. None has an object."""
    has_object = any(part.relation == "obj" and part.form for part in entry.components)
    return entry.category == "VID" and entry.root == 0 and not has_object


def _may_be_noun(entry: Entry, vocabulary: Vocabulary) -> bool:
    """An order, such as *join the club*, is also defined by a noun: *an expression of*."""
    if entry.category not in ("VID", "VPC.full") or entry.root != 0:
        return False
    verb, following = entry.components[:2]
    is_light = verb.lemma in vocabulary.language.light_verbs
    is_listed = vocabulary.listed_as(key(entry.form)) == "VERB"
    return not (is_light or is_listed or following.upos in ("DET", "PRON", "ADV"))
