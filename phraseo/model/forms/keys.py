"""The key that makes two forms one entry, and the looser keys that find it."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from phraseo.model.entry import Component, Entry
from phraseo.model.forms.words import TypedWord, split_words
from phraseo.model.language import Language, language

MAX_SPELLINGS = 16
"""How many combinations of alternatives and optional words get keys of their own."""


def identity(entry: Entry) -> str:
    """The key that tells entries apart. It keeps determiner, number and slots, as typed."""
    return identity_of(entry.form, entry.language)


def identity_of(form: str, code: str) -> str:
    """The identity of a typed form, with no analysis.

    >>> identity_of("To pull_sb’s Leg", "en") == identity_of("pull someone's leg", "en")
    True
    """
    rules = language(code)
    words = ((word, "/".join(sorted(_spellings(word, rules)))) for word in split_words(form, rules))
    return " ".join(f"({text})" if word.optional else text for word, text in words)


def lookup_keys(entry: Entry) -> list[str]:
    """Keys from strict to loose. The first is the identity; the others start with their level.

    1. the typed words, for each choice of alternatives and optional words, without hyphens
    2. the same with the verb's lemma
    3. the same with any possessive, and without open slots
    4. lemmas
    5. lemmas without determiners, possessives and negation
    """
    rules = language(entry.language)
    typed = [
        [*_spellings(word, rules), *[""] * word.optional] for word in split_words(entry.form, rules)
    ]
    parts = _as_infinitive(entry, rules)
    levels = [typed] + [[_choices(part, level, rules) for part in parts] for level in (2, 3, 4, 5)]
    keys = [identity(entry)]
    for level, choices in enumerate(levels, 1):
        keys += (f"{level}:{text}" for text in _combinations(choices))
    return list(dict.fromkeys(keys))


def _as_infinitive(entry: Entry, rules: Language) -> Sequence[Component]:
    """The components in the order that they have with an infinitive: *me ne vado*, *andarsene*."""
    parts, root = entry.components, entry.root
    if not (root and rules.clitic_hosts and parts[root].upos == "VERB"):
        return parts
    clitics = [p for p in parts[:root] if p.upos == "PRON" and p.relation in ("expl", "obj")]
    return [
        *(p for p in parts[:root] if p not in clitics),
        parts[root],
        *clitics,
        *parts[root + 1 :],
    ]


def inflects(typed: Entry, entry: Entry, shared_key: str) -> bool:
    """Whether a typed form is an entry with its verb inflected, or with a possessor filled in."""
    slots = [part for part in entry.components if part.slot and part.form]
    filled = all(part.feature("Poss") or part.slot == "self" for part in slots) and not any(
        part.slot and part.form and part.feature("Reflex") is None for part in typed.components
    )
    return shared_key[0] in "12" or (shared_key[0] == "3" and bool(slots) and filled)


def may_stand_for(typed: Entry, entry: Entry) -> bool:
    """Whether two forms with the same lemmas differ in no more than articles, or `typed` has no
    determiner at all. *Go one's way* is not *go all the way*."""
    own, other = (
        {
            "<'s>" if _is_possessive(part) else "" if _is_article(part) else part.lemma
            for part in each.components
            if (part.upos == "DET" or _is_possessive(part)) and not part.optional
        }
        for each in (typed, entry)
    )
    return not own or own - {""} == other - {""}


def _is_possessive(part: Component) -> bool:
    return part.feature("Poss") == "Yes" or (part.relation == "nmod:poss" and bool(part.slot))


def _is_article(part: Component) -> bool:
    return bool(part.feature("Definite")) or part.feature("PronType") == "Dem"


def _spellings(word: TypedWord, rules: Language) -> list[str]:
    if word.slot:
        return [_slot_name(word.slot, word.possessive)]
    return [_plain(choice, rules) for choice in (word.key, *word.alternatives)]


def _plain(word: str, rules: Language) -> str:
    """Spell *an* as *a*. An article that shows number, such as Italian *lo*, stays as it is."""
    if word in rules.article_before and "Number" not in rules.function_words[word][0].features:
        return rules.function_words[word][0].lemma
    return word


def _slot_name(kind: str, possessive: bool) -> str:
    return f"<{kind}'s>" if possessive else f"<{kind}>"


def _choices(part: Component, level: int, rules: Language) -> list[str]:
    possessive = _is_possessive(part)
    if level >= 3 and possessive:
        return ["" if level == 5 else "<'s>"]
    if part.slot:
        reflexive = part.slot == "self" and not possessive
        shown = reflexive or (level == 2 and part.form)
        text = _slot_name(part.slot, possessive) if shown else ""
    elif part.feature("Reflex") == "Yes":
        text = _slot_name("self", False)
    elif level == 5 and (part.upos == "DET" or part.feature("Polarity") == "Neg"):
        text = ""
    elif level < 4 and part.upos == "NOUN" and part.feature("Number") == "Plur":
        text = f"{part.lemma}+"
    else:
        text = _plain(part.lemma, rules)
    return [text, *part.alternatives, *[""] * part.optional]


def _combinations(choices: Sequence[Sequence[str]]) -> Iterator[str]:
    for words in islice(product(*choices), MAX_SPELLINGS):
        if text := " ".join(" ".join(words).replace("-", " ").split()):
            yield text
