"""Finding entries in unparsed text: their lemmas in order, close together, within one clause."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from phraseo.errors import InputError
from phraseo.model.entry import Entry
from phraseo.model.forms.words import split_words
from phraseo.model.language import Language
from phraseo.model.shapes import is_fixed
from phraseo.model.text import key

Span = tuple[int, int]
_CLAUSE = re.compile(r"[^.,;:!?()\[\]…—–،؛؟。、]+")
_TOKEN = re.compile(r"[^\s\"“”„«»]+")
ROOM = {"NOUN": 2, "ADJ": 1}
"""How many foreign words may come before a word, beyond those that fill the entry's own gaps."""


@dataclass(frozen=True)
class Step:
    lemmas: frozenset[str]
    gap: int


@dataclass(frozen=True)
class Token:
    span: Span
    lemmas: frozenset[str]


Openers = Mapping[str, list[tuple[Entry, list[Step]]]]


def openers(entries: Iterable[Entry]) -> Openers:
    """Entries of two or more fixed words, by the lemmas of the first."""
    found = defaultdict(list)
    for entry in entries:
        steps, gap = [], 0
        for part in entry.components:
            if is_fixed(part):
                lemmas = frozenset({part.lemma, key(part.form), *part.alternatives})
                room = 1 if part.relation == "compound:prt" else ROOM.get(part.upos, 0)
                steps.append(Step(lemmas, gap + room))
            gap = 0 if is_fixed(part) else gap + (3 if part.slot else 1)
        for lemma in steps[0].lemmas if len(steps) > 1 else ():
            found[lemma].append((entry, steps))
    return dict(found)


def spot(
    text: str, known: Openers, language: Language, lemmas_of: Callable[[str], Iterable[str]]
) -> Iterator[tuple[Entry, tuple[Span, ...]]]:
    """Of entries that begin at one word, those that a longer one contains are left out."""
    for clause in _CLAUSE.finditer(text):
        tokens = [
            Token(token.span(), frozenset({word, *lemmas_of(word)}))
            for token in _TOKEN.finditer(text, *clause.span())
            for word in _words(token[0], language)
        ]
        for start, token in enumerate(tokens):
            opened = (each for lemma in sorted(token.lemmas) for each in known.get(lemma, ()))
            fits = {
                entry.id: (entry, places)
                for entry, steps in opened
                if (places := _followed(steps[1:], tokens, start))
            }
            for entry, places in fits.values():
                if not any(set(places) < set(other) for _, other in fits.values()):
                    yield entry, tuple(dict.fromkeys(tokens[at].span for at in places))


def _words(token: str, language: Language) -> list[str]:
    """A contraction holds several. What a typed form would take for a slot is a word here."""
    try:
        return [word.key for word in split_words(token, language)]
    except InputError:
        return [key(token)]


def _followed(steps: list[Step], tokens: list[Token], start: int) -> list[int] | None:
    places = [start]
    for step in steps:
        near = range(places[-1] + 1, min(places[-1] + step.gap + 2, len(tokens)))
        if (at := next((at for at in near if tokens[at].lemmas & step.lemmas), None)) is None:
            return None
        places.append(at)
    return places
