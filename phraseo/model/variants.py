"""How two wordings differ, and a family of them as one line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from phraseo.model.entry import Entry
from phraseo.model.language import language
from phraseo.model.shapes import content_words, fixed_words, is_verbal
from phraseo.model.text import key

CONFIRMED, LIKELY, SUBSTITUTION = "confirmed", "likely", "substitution"
DUPLICATE = "duplicate"
STEM = 5
_TOKEN = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*|[.,;:()]")
Lemmas = tuple[str, ...]


class WordChanges(NamedTuple):
    """Places count the words of `core`, in the first of two wordings."""

    swaps: tuple[tuple[int, str], ...] = ()
    dropped: tuple[int, ...] = ()
    added: Lemmas = ()

    @property
    def size(self) -> int:
        return len(self.swaps) + len(self.dropped) + len(self.added)


@dataclass(frozen=True)
class FamilyMember:
    form: str
    frequency: int | None
    entry_id: str | None = None
    likely: bool = False
    """Whether nobody has confirmed it yet."""
    scale: float = 1.0
    """How many times as much text as the corpora have it is counted in, after a harvest."""


def core(entry: Entry) -> list[int]:
    """The components that tell one variant from another: not the *of* of *make fun of*."""
    parts, fixed = entry.components, [*fixed_words(entry)]
    governed = {
        at for at in fixed if parts[at].relation == "case" and parts[parts[at].head or 0].slot
    }
    return [at for at in fixed if at not in governed] if len(content_words(entry)) > 1 else fixed


def core_lemmas(entry: Entry) -> Lemmas:
    return tuple(entry.components[at].lemma for at in core(entry))


def difference(own: Lemmas, other: Lemmas) -> WordChanges:
    """
    >>> difference(("foot", "bill"), ("pick", "up", "bill"))
    WordChanges(swaps=((0, 'pick'),), dropped=(), added=('up',))
    """
    lost = [at for at, lemma in enumerate(own) if lemma not in other]
    new = [at for at, lemma in enumerate(other) if lemma not in own]
    if lost and lost[0] and new and new[0]:  # in *into account*, the noun is the last word
        lost, new = lost[::-1], new[::-1]
    swaps = sorted((at, other[to]) for at, to in zip(lost, new, strict=False))
    return WordChanges((*swaps,), (*lost[len(new) :],), (*(other[at] for at in new[len(lost) :]),))


def is_duplicate(entry: Entry, other: Entry) -> bool:
    """Whether two forms differ only in hyphens, or in a shortened first word: *far parte*."""
    (first, *own), (second, *theirs) = (
        key(each.form).replace("-", " ").split() or [""] for each in (entry, other)
    )
    if len(own) == 1 and is_verbal(entry) != is_verbal(other):  # *toss up*, *a toss-up*
        return False
    short, long = sorted((first, second), key=len)
    same_lemma = entry.components[0].lemma == other.components[0].lemma == long
    return own == theirs and (short == long or (same_lemma and long.startswith(short.rstrip("'"))))


def stems(text: str, code: str) -> str:
    """A text as it is searched for the name of an expression. A bar stands for punctuation.

    >>> stems("To lose one's temper; to rage.", "en")
    ' lose tempe | rage | '
    """
    return f" {' '.join([word[:STEM] for word in named_words(text, code)])} "


def named_words(text: str, code: str) -> list[str]:
    """A text's words without articles and the names of slots."""
    unnamed = _unnamed(code)
    return [w if w[0].isalnum() else "|" for w in _TOKEN.findall(key(text)) if w not in unnamed]


@cache
def _unnamed(code: str) -> frozenset[str]:
    rules = language(code)
    slots = (*rules.slots.values(), *rules.possessive_slots.values())
    return rules.articles.union(*slots, [rules.infinitive_marker])


def schema(members: Sequence[FamilyMember]) -> str:
    """The first member in full, then what each other one changes, each with its frequency.

    A question mark follows a member that is only likely. Frequencies from different amounts of
    text cannot be compared, so they are left out.

    >>> roof, ceiling = FamilyMember("hit the roof", 12), FamilyMember("hit the ceiling", 3)
    >>> schema([roof, ceiling, FamilyMember("go through the roof", None, likely=True)])
    'hit the roof 12 / ceiling 3 / go through the roof?'
    """
    first = members[0].form.split()
    shown: list[tuple[str, FamilyMember]] = []
    for member in members:
        words = member.form.split()
        edits = [op for op in SequenceMatcher(None, first, words).get_opcodes() if op[0] != "equal"]
        last_only = edits == [("replace", len(first) - 1, len(first), len(first) - 1, len(first))]
        short = last_only and all(" " not in text for text, _ in shown[1:])
        shown.append((words[-1] if short else member.form, member))
    alike = len({each.scale for each in members}) == 1
    return " / ".join(
        f"{text}{'?' * each.likely}"
        + (f" {each.frequency:,}" if alike and each.frequency is not None else "")
        for text, each in shown
    )
