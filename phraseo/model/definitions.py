"""The words of a definition, as evidence of what an entry means, and of its language."""

import re
from collections.abc import Iterator
from functools import lru_cache

from phraseo.model.entry import Entry, Sense
from phraseo.model.forms.dictionary import dictionary
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.language import language
from phraseo.model.text import key, primary

LONGEST_PHRASE = 4
STEM = 5
ENGLISH_SHARE = 0.7
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ASIDE = re.compile(r"\([^()]*\)")


@lru_cache(100_000)
def _lemma(word: str, code: str) -> str:
    return Vocabulary(language(code)).lemma(word)


def language_of(sense: Sense, entry_language: str) -> str:
    """That of a definition. Unless one is stated, it is the entry's, or else English.

    >>> [language_of(Sense(text), "it") for text in ("To die.", "Morire.", "unemployed", "Idea")]
    ['en', 'it', 'en', 'it']
    """
    if sense.definition_language or not sense.definition or primary(entry_language) == "en":
        return sense.definition_language or entry_language
    words = _WORD.findall(sense.definition)
    english, own = (sum(_is_word(w, code) for w in words) for code in ("en", entry_language))
    return "en" if english > own and english >= ENGLISH_SHARE * len(words) else entry_language


@lru_cache(100_000)
def _is_word(word: str, code: str) -> bool:
    """Dictionaries hold loans such as *to*, so a function word of English is no other's."""
    if key(word) in language(code).function_words:
        return True
    foreign = key(word) in language("en").function_words and language(code).function_words
    return not foreign and dictionary(code)(word) is not None


def content_lemmas(text: str, code: str) -> list[str]:
    """
    >>> content_lemmas("To reveal secrets (to someone).", "en")
    ['reveal', 'secret']
    """
    rules = language(code)
    words = (w for w in _WORD.findall(key(text)) if len(w) > 1 and w not in rules.function_words)
    lemmas = (
        _lemma(word, code)
        for word in words
        if not any(word in each for each in rules.slots.values())
    )
    return [lemma for lemma in lemmas if lemma not in (rules.infinitive_marker, rules.copula)]


def defining_phrases(definition: str, code: str) -> Iterator[tuple[str, bool, bool]]:
    """Each short run of words, whether it opens a clause, and whether it is the whole clause.

    >>> list(defining_phrases("To die; to end (up).", "en"))
    [('die', True, True), ('end', True, True)]
    """
    marker = language(code).infinitive_marker
    for clause in re.split(r"[;,.:]", _ASIDE.sub("", key(definition))):
        words = _WORD.findall(clause)
        words = words[1:] if words[:1] == [marker] else words
        for start in range(len(words)):
            for stop in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
                yield " ".join(words[start:stop]), not start, stop - start == len(words)


def is_negated(entry: Entry) -> bool | None:
    """True if every definition opens with a negation, and False if none has one anywhere."""
    negations = language(entry.language).negative_words
    texts = [_WORD.findall(_ASIDE.sub("", key(sense.definition))) for sense in entry.senses]
    if not (texts := [words for words in texts if words]):
        return None
    if all(negations.intersection(words[:2]) for words in texts):
        return True
    return None if any(map(negations.intersection, texts)) else False


def overlap(one: str, other: str, code: str) -> float:
    """The cosine of two definitions as sets of word stems."""
    first, second = ({word[:STEM] for word in content_lemmas(text, code)} for text in (one, other))
    return len(first & second) / float((len(first) * len(second)) ** 0.5 or 1)
