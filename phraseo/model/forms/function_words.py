"""The first pass over a form: clitics, slots, articles, prepositions and the like."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from phraseo.model.forms.inflection import agrees
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.forms.weights import FURTHER
from phraseo.model.forms.words import TypedWord
from phraseo.model.language import Language, feature_values
from phraseo.model.patterns import VERB_OBJECT, VERB_PREPOSITION_NOUN
from phraseo.model.reading import Reading
from phraseo.model.text import unstressed

NOWHERE = TypedWord("", "", upos="END")
"""This stands for the missing word before the first, after the last and after a comma."""


def before(words: list[TypedWord], i: int) -> TypedWord:
    return words[i - 1] if 0 < i <= len(words) else NOWHERE


def after(words: list[TypedWord], i: int) -> TypedWord:
    return words[i + 1] if i + 1 < len(words) and not words[i + 1].after_comma else NOWHERE


def is_determiner(word: TypedWord) -> bool:
    return word.upos == "DET" or word.possessive


def starts_noun_phrase(word: TypedWord) -> bool:
    return word.upos in ("DET", "PRON") or word.possessive


def tag_function_words(typed: list[TypedWord], vocabulary: Vocabulary) -> list[TypedWord]:
    """The words with clitics split off. Content words are left with no part of speech."""
    words = list(_with_clitics(list(_with_elisions(typed, vocabulary)), vocabulary))
    language = vocabulary.language
    _mark_proclitics(words, vocabulary)
    for i, word in enumerate(words):
        readings = vocabulary.function_readings(word.key)
        if word.slot:
            word.upos = "PRON"
            if word.possessive:
                word.features = {"Poss": "Yes"}
            elif word.slot == "self":
                word.features = {"Reflex": "Yes"}
        elif not word.form and word.key in language.genitive_endings:
            word.upos, word.possessive = "PART", True
            word.lemma = max(language.genitive_endings, key=len)
        elif word.upos == "PRON":
            _take(word, next((r for r in readings if r.upos == "PRON"), None))
        elif word.key.isdigit():
            word.upos, word.lemma = "NUM", word.key
        elif readings and not word.upos and not _is_content(words, i, readings[0], language):
            _take(word, readings[0])
    _unbind_pronouns(words, vocabulary)
    words = _with_partitives(words, vocabulary)
    for i, word in reversed(list(enumerate(words))):
        following = after(words, i)
        modifies = following.upos in ("", "NUM", "ADV") or is_determiner(following)
        modifies |= following.slot == "any"
        if _opens_relative_clause(words, i, vocabulary):
            word.upos, word.features = "PRON", {"PronType": "Rel"}
        elif is_determiner(word) and word.form and not word.slot and not modifies:
            word.upos, word.possessive = "PRON", False
            word.features.pop("Poss", None)
    return words


def _mark_proclitics(words: list[TypedWord], vocabulary: Vocabulary) -> None:
    """*En* and *l'* are pronouns in *s'en aller* and *l'emporter*, where a verb follows them."""
    language, start = vocabulary.language, 0
    while start < len(words) and (
        words[start].key in language.impersonal_subjects
        or any(
            "Polarity=Neg" in each.features or "Case=Nom" in each.features
            for each in vocabulary.function_readings(words[start].key)
        )
    ):
        start += 1
    clitics = {word for group in language.clitics for word in group.split()}
    run = [*takewhile(lambda word: word.key in clitics, words[start:-1])]
    if not run or vocabulary.function_readings(verb := words[start + len(run)].key):
        return
    is_sure = start > 0 or vocabulary.function_readings(run[0].key)[0].upos == "PRON"
    if is_sure or (vocabulary.is_infinitive(verb) and vocabulary.likeliest(verb) == "VERB"):
        for word in run:
            word.upos = "PRON"


def _unbind_pronouns(words: list[TypedWord], vocabulary: Vocabulary) -> None:
    """*Me* is reflexive in *me ne vado*, with its verb's person. *Ci* in *metterci* is not."""
    forms = [vocabulary.readings(word.key)[:1] for word in words if not word.upos]
    verbs = [
        feature_values(r.features) for each in forms for r in each if r.upos in ("VERB", "AUX")
    ]
    is_cited = any(vocabulary.is_infinitive(word.key) for word in words if not word.upos)
    for word in words:
        if word.slot != "self" or word.possessive or not vocabulary.language.name:
            continue
        reading = next(iter(vocabulary.function_readings(word.key)), None)
        own = feature_values(reading.features if reading else "")
        finite = [each for each in verbs if "Person" in each]
        bound = agrees(finite[0], own) if finite else own.get("Number") == "Sing"
        if reading and "Person" in own and (is_cited or not bound):
            word.slot, word.lemma, word.features = None, reading.lemma, {}


def _with_partitives(words: list[TypedWord], vocabulary: Vocabulary) -> list[TypedWord]:
    """*Du* is an article in *faire du bruit*, and a preposition with one in *sortir du lot*."""
    language = vocabulary.language
    for i, word in enumerate(words[:-2]):
        if i and word.form.lower() in language.partitives and not words[i - 1].upos:
            verb = vocabulary.lemma(words[i - 1].key, "VERB")
            noun = vocabulary.lemma(words[i + 2].key, "NOUN")
            as_object = vocabulary.pair_count(VERB_OBJECT, verb, noun)
            governed = vocabulary.pair_count(VERB_PREPOSITION_NOUN, verb, f"{word.lemma} {noun}")
            if as_object + (verb in language.light_verbs) > governed:
                features = {"Definite": "Ind", "PronType": "Art"}
                article = TypedWord(word.form, word.form.lower(), upos="DET", features=features)
                return [*words[:i], replace(article, lemma=article.key), *words[i + 2 :]]
    return words


def _opens_relative_clause(words: list[TypedWord], i: int, vocabulary: Vocabulary) -> bool:
    """Whether a demonstrative is a relative pronoun, as in *the goose that lays the golden egg*."""
    word, following, language = words[i], after(words, i), vocabulary.language
    if word.features.get("PronType") != "Dem" or word.key not in language.relative_pronouns:
        return False
    among_content = i > 1 and not words[i - 1].upos and not following.upos
    return among_content and vocabulary.share(following.key, "VERB") > FURTHER.after_demonstrative


def _take(word: TypedWord, reading: Reading | None) -> None:
    if reading is None:
        word.lemma = word.key
        return
    word.upos, word.lemma = reading.upos, reading.lemma
    word.features = feature_values(reading.features)
    word.possessive = "Poss" in word.features
    if "Reflex" in word.features and not word.possessive:
        word.slot, word.lemma, word.features = "self", "", {"Reflex": "Yes"}
        word.alternatives = ()


def _is_content(words: list[TypedWord], i: int, reading: Reading, language: Language) -> bool:
    """Whether a function word is a noun here: *carry the can*, *give one's all*, *a fast one*."""
    previous = before(words, i)
    if reading.lemma in language.prop_words:
        return i + 1 == len(words) and previous.upos in ("", "DET")
    if "Polarity=Neg" in reading.features and "NOUN" in language.content_words.get(
        words[i].key, ()
    ):
        negated = any("Polarity" in word.features for word in words[:i])
        return is_determiner(previous) or not negated  # *faire un pas*
    if reading.upos == "NUM" and language.capital_nouns:  # *Acht geben*
        return words[i].form.istitle() and not after(words, i).form.istitle()
    if reading.upos == "DET":
        return previous.possessive and i + 1 == len(words)
    determined = previous.features.get("PronType") == "Art" or previous.possessive
    determined &= previous.key != language.copula  # *sein* is a possessive too
    is_named = reading.upos == "ADV" or "Case=Nom" in reading.features
    if is_named and language.clitics:  # *faire du mal*, *dare del tu*
        return determined and (i + 1 == len(words) or words[i + 1].key in language.function_words)
    return determined and reading.upos in ("ADP", "AUX", "SCONJ")


def _with_elisions(words: list[TypedWord], vocabulary: Vocabulary) -> Iterator[TypedWord]:
    """In a language with no file, split contractions and elided words as the corpus does."""
    for word in words:
        elided, apostrophe, rest = word.key.partition("'")
        if not word.slot and (parts := vocabulary.parts(word.key)):
            yield replace(word, key=parts[0], alternatives=())
            yield from (TypedWord("", part, optional=word.optional) for part in parts[1:])
        elif rest and not vocabulary.language.name and vocabulary.function_readings(elided + "'"):
            yield replace(word, form=elided + apostrophe, key=elided + apostrophe, alternatives=())
            yield replace(word, form=rest, key=rest, after_comma=False)
        else:
            yield word


def _with_clitics(words: list[TypedWord], vocabulary: Vocabulary) -> Iterator[TypedWord]:
    """Split *farcela* into `fare`, `ce` and `la`. *Carne* stays whole, as *care* is no verb."""
    language = vocabulary.language
    groups = sorted(language.clitics, key=lambda group: (-len(group), group))
    groups.append("")  # far finta
    for i, word in enumerate(words):
        determined = before(words, i).key in language.articles
        splits = (
            (verb, group)
            for group in ([] if determined else groups)
            if word.key.endswith(tail := group.replace(" ", ""))
            for old, endings in language.clitic_hosts.items()
            if word.key.endswith(old + tail)
            for ending in sorted(endings, key=len)
            if vocabulary.is_infinitive(
                verb := unstressed(word.key).removesuffix(old + tail) + ending
            )
            if group or verb != word.key
        )
        word.key, clitics = next(splits, (word.key, ""))
        yield word
        yield from (TypedWord("", clitic, upos="PRON") for clitic in clitics.split())
