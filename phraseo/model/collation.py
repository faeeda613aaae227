"""Alphabetical order as each language has it, from ICU."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from phraseo.errors import InputError
from phraseo.model.forms.words import split_words
from phraseo.model.language import language as rules_of

SHORT_SLOT = 4
LONGEST_KEY = 400
"""In bytes. PostgreSQL cannot index much more."""
_IGNORED = re.compile(r"""[()\[\]"“”„«»…*]|^['’‘\s.-]+""")


@cache
def _collator(language: str) -> Any:
    import icu

    collator = icu.Collator.createInstance(icu.Locale(language))
    collator.setAttribute(icu.UCollAttribute.NUMERIC_COLLATION, icu.UCollAttributeValue.ON)
    return collator


def sort_key(text: str, language: str) -> bytes:
    """Word by word, without brackets, quotation marks, an infinitive's *to*, and an opening *sb*.

    >>> sorted(["zu", "Ärger", "(an)"], key=lambda word: sort_key(word, "de"))
    ['(an)', 'Ärger', 'zu']
    >>> sorted(["zu", "Ärger", "(an)"], key=lambda word: sort_key(word, "sv"))
    ['(an)', 'zu', 'Ärger']
    """
    return bytes(_collator(language).getSortKey(_filed(text, language)))[:LONGEST_KEY]


def alphabetical(texts: Iterable[str], language: str) -> list[str]:
    return sorted(texts, key=lambda text: (sort_key(text, language), text))


def initials(texts: Iterable[str], language: str) -> list[str]:
    """The letter that each text is filed under. Other scripts come under `…`."""
    import icu

    index = icu.AlphabeticIndex(icu.Locale(language))
    letters = index.buildImmutableIndex()
    return [
        "0–9" if filed[:1].isdecimal() else letters.getBucket(letters.getBucketIndex(filed))[0]
        for filed in (_filed(text, language) for text in texts)
    ]


def _filed(text: str, language: str) -> str:
    text, rules = _IGNORED.sub("", text), rules_of(language)
    first, _, rest = text.partition(" ")
    if rest and first.lower() == rules.infinitive_marker:
        with suppress(InputError):  # *to the point* keeps its first word
            text = text if split_words(text, rules)[0].key == first.lower() else rest
    return _opening_slots(language).sub("", text)


@cache
def _opening_slots(code: str) -> re.Pattern[str]:
    """Only the short forms, since *something else* and *jemand anders* are expressions."""
    rules = rules_of(code)
    words = {word for kind in ("person", "thing") for word in rules.slots.get(kind, ())}
    words |= {*rules.possessive_slots.get("person", ())}
    short = "|".join(re.escape(word) for word in sorted(words) if len(word) <= SHORT_SLOT)
    return re.compile(rf"^(?:(?:{short or '(?!)'})\.?[\s/]+)+(?=\w)")


def collation_version() -> str:
    """Keys from two versions cannot be compared."""
    import icu

    return str(icu.ICU_VERSION)
