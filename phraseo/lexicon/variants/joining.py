"""One form that holds an entry and its variant."""

import re
from itertools import chain, pairwise

from phraseo.errors import InputError
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.variants.choices import open_places, spelled_out
from phraseo.model.entry import Entry
from phraseo.model.forms import identity, identity_of, lookup_keys
from phraseo.model.shapes import NOUN_TAGS
from phraseo.model.text import key
from phraseo.model.variants import core, core_lemmas, difference

LINK_THEM = "One form cannot hold both, so link the two instead of joining them."


def joined_form(view: LanguageView, entry: Entry, other: Entry) -> str:
    """It must find the lines of both, and hold no wording that nobody accepted."""
    form = _with_optional(view, entry, other) or _with_choice(view, entry, other)
    if _grammar(entry, other) != _grammar(other, entry):
        raise InputError(f"'{other.form}' has another grammar than '{entry.form}'. {LINK_THEM}")
    joined = view.forms.analyse(form)
    if len(open_places(joined)) > max(len(open_places(entry)), 1):
        third = spelled_out(view, joined)[-1].form
        raise InputError(f"'{form}' would also stand for '{third}'. {LINK_THEM}")
    return form


def _grammar(entry: Entry, other: Entry) -> tuple[set[tuple[str, bool]], bool]:
    """Which of the nouns that they share are objects, and whether it is reflexive."""
    shared = {part.lemma for part in other.components if part.upos in NOUN_TAGS}
    nouns = [part for part in entry.components if part.upos in NOUN_TAGS and part.lemma in shared]
    reflexive = any(
        part.feature("Reflex") and not part.feature("Poss") for part in entry.components
    )
    return {(part.lemma, part.relation == "obj") for part in nouns}, reflexive


def _with_optional(view: LanguageView, entry: Entry, other: Entry) -> str:
    """*Lend a (helping) hand*, if one has just one word more than the other."""
    short, long = sorted((entry.form.split(), other.form.split()), key=len)
    for at, word in enumerate(long):
        rest = " ".join([*long[:at], *long[at + 1 :]])
        if identity_of(rest, view.code) == identity_of(" ".join(short), view.code):
            form = " ".join([*short[:at], f"({word.strip('()')})", *short[at:]])
            if len(short) + 1 == len(long) and is_alternative(
                view, view.forms.analyse(form), other
            ):
                return form
    return ""


def is_alternative(view: LanguageView, entry: Entry, other: Entry) -> bool:
    """Whether a form with choices holds another, with the article that its word takes."""
    if not any(part.alternatives or part.optional for part in entry.components):
        return False
    typed = {each for each in lookup_keys(entry) if each.startswith("1:")}
    agreeing = {identity_of(form, view.code) for _, form, _ in spelled_out(view, entry)}
    return bool(typed.intersection(lookup_keys(other))) or identity(other) in agreeing


def _with_choice(view: LanguageView, entry: Entry, other: Entry) -> str:
    """*Hit the roof/ceiling*, or *lend/give (an) ear*.

    An article that only agrees with its word is written once: *chinare il capo/testa*.
    """

    def holds(form: str) -> bool:
        return is_alternative(view, view.forms.analyse(form), other)

    change = difference(core_lemmas(entry), core_lemmas(other))
    if change.size == len(change.swaps) == 1:
        ((place, lemma),) = change.swaps
        old = re.escape(entry.components[core(entry)[place]].form)
        new = next(part.form for part in other.components if part.lemma == lemma)
        form = re.sub(rf"\b{old}\b[^ ]*", lambda word: f"{word[0]}/{new}", entry.form, count=1)
        if old and new and holds(form):
            return form
    rules = view.rules
    slots = (*rules.slots.values(), *rules.possessive_slots.values())

    def choices(word: str) -> set[str]:
        return {*map(key, word.strip("()").split("/"))}

    def joined(word: str, typed: str) -> str:
        name, held = key(typed), choices(word)
        if name in held or any(name in names and names & held for names in slots):
            return word
        if word and typed:
            return f"({word[1:-1]}/{typed})" if "(" in word else f"{word}/{typed}"
        return f"({(word or typed).strip('()')})"

    def with_articles(form: str) -> list[tuple[str, str]]:
        words = ["", *form.split()]
        return [
            (before * (choices(before) <= rules.articles), word)
            for before, word in pairwise(words)
            if not choices(word) <= rules.articles
        ]

    own, theirs = with_articles(entry.form), with_articles(other.form)
    for at in range(1, max(len(own), len(theirs)) + 1):
        first, second = (
            [*each[:at], *[("", "")] * (len(each) < len(rival)), *each[at:]]
            for each, rival in ((own, theirs), (theirs, own))
        )
        pairs = [*zip(first, second, strict=False)]
        words = [(joined(a[0], b[0]), joined(a[1], b[1])) for a, b in pairs]
        changed = sum(new[1] != old[1] for new, old in zip(words, first, strict=False))
        form = " ".join(filter(None, chain(*words)))
        if len(first) == len(second) and changed <= 1 and holds(form):
            return form
    raise InputError(
        f"'{other.form}' differs from '{entry.form}' in more than one word, or in an ending. "
        + LINK_THEM
    )
