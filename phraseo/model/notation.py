"""Constraints, links, translations and labels as an editor types them."""

import re

from phraseo.errors import InputError, one_of
from phraseo.model.dimensions import DIMENSIONS, SHORTHANDS, dimension_value
from phraseo.model.entry import (
    LINK_KINDS,
    STRENGTHS,
    VARIANT_KINDS,
    AlternativeLabel,
    Constraint,
    Entry,
    Link,
    Translation,
)
from phraseo.model.text import key
from phraseo.model.validation import LANGUAGE_TAG, UNDETERMINED

_SHORT = {pair: name for name, pair in reversed(SHORTHANDS.items())}


def component_named(entry: Entry, word: str) -> int:
    """The index of a component, from its form, its lemma or its number."""
    word = word.strip()
    if re.fullmatch("[0-9]{1,3}", word) and 1 <= int(word) <= len(entry.components):
        return int(word) - 1
    found = _called(entry, word)
    if len(found) == 1:
        return found[0]
    words = ", ".join(
        f"{i} {part.form or part.lemma}" for i, part in enumerate(entry.components, 1)
    )
    problem = "more than one word" if found else "no word"
    raise InputError(f"'{entry.form}' has {problem} '{word}'. Name one by its number: {words}.")


def _called(entry: Entry, word: str) -> list[int]:
    return [
        i for i, part in enumerate(entry.components) if key(word) in (key(part.form), part.lemma)
    ]


def parse_feature(text: str, entry: Entry) -> tuple[str, str, int | None]:
    """The dimension, value and component in `passive` or `beans:number=plural`."""
    word, _, feature = text.rpartition(":")
    dimension, value = dimension_value(feature)
    return dimension, value, component_named(entry, word) if word else None


def parse_constraint(text: str, entry: Entry) -> Constraint:
    """Read `passive=forbidden`, or `beans:number=plural=required # a note`."""
    statement, _, note = text.partition("#")
    feature, equals, strength = statement.rpartition("=")
    dimension = DIMENSIONS.get(feature.rpartition(":")[2].strip())
    if not equals or (dimension and strength.strip() in dimension.values):
        raise InputError(
            f"The constraint '{text}' has no strength. Write it as {statement.strip()}=STRENGTH, "
            f"with one of: {', '.join(STRENGTHS)}."
        )
    name, value, component = parse_feature(feature, entry)
    return Constraint(name, value, one_of(strength, STRENGTHS, "strength"), component, note.strip())


def constraint_text(constraint: Constraint, entry: Entry) -> str:
    """What `parse_constraint` reads."""
    pair = (constraint.dimension, constraint.value)
    text = f"{_SHORT.get(pair) or '='.join(pair)}={constraint.strength}"
    if (place := constraint.component) is not None:
        form = entry.components[place].form
        plain = form.isalpha() and _called(entry, form) == [place]
        text = f"{form if plain else place + 1}:{text}"
    return f"{text} # {constraint.note}" if constraint.note else text


def parse_link(text: str) -> Link:
    """Read `synonym=EXPRESSION` or `variant:regional=EXPRESSION # a note`.

    The target is as typed, and so is its sense: the number or id in `see=EXPRESSION @2`.
    """
    statement, _, note = text.partition(" # ")
    kinds, _, target = statement.partition("=")
    if not target.strip():
        raise InputError(f"Write the link '{text}' as KIND=EXPRESSION, such as 'synonym=give in'.")
    kind, _, sort = kinds.partition(":")
    variant_kind = one_of(sort, VARIANT_KINDS, "kind of variant") if sort else None
    kind = one_of("see" if key(kind) == "see also" else kind, LINK_KINDS, "kind of link")
    aimed = re.fullmatch(r"(.+)@([\w.-]+)", target.strip(), re.ASCII)
    target, sense = aimed.groups() if aimed else (target, "")
    return Link(kind, target.strip(), variant_kind, note.strip(), target_sense=sense)


def link_target(text: str, language: str) -> tuple[str, str]:
    """The language and expression of a link's target. `it:tirare le cuoia` is in another."""
    found = re.fullmatch(r"([a-z]{2,3}(?:-[a-z0-9]{2,8})*):(.+)", text)
    return (found[1], found[2]) if found else (language, text)


def link_text(link: Link, target: str) -> str:
    kind = link.full_kind
    target += f" @{link.target_sense}" if link.target_sense else ""
    return f"{kind}={target} # {link.note}" if link.note else f"{kind}={target}"


def parse_translation(text: str) -> Translation:
    """Read `it: tirare le cuoia`. With no code, the language is undetermined."""
    code, colon, wording = text.partition(":")
    if colon and LANGUAGE_TAG.fullmatch(code.strip().lower()):
        return Translation(wording.strip(), code.strip().lower())
    return Translation(text.strip(), UNDETERMINED)


def translation_text(translation: Translation) -> str:
    return f"{translation.language}: {translation.text}"


def spelled_choices(entry: Entry) -> list[dict[str, str]]:
    """For each component with alternatives, how the form spells each of its lemmas."""
    groups = [
        re.findall(r"[^/()]+", run) for run in re.split(r"\s+", re.sub(" */ *", "/", entry.form))
    ]
    found = []
    for part in (part for part in entry.components if part.alternatives):
        lemmas = (part.lemma, *part.alternatives)
        fitting = (g for g in groups if len(g) == len(lemmas) and key(g[0]) == key(part.form))
        found.append(dict(zip(lemmas, next(fitting, (part.form, *lemmas[1:])), strict=True)))
    return found


def alternative_named(entry: Entry, word: str) -> str:
    """The lemma of an alternative, from that or from its spelling in the form."""
    spelled = {key(form): lemma for each in spelled_choices(entry) for lemma, form in each.items()}
    if not spelled:
        raise InputError(
            f"'{entry.form}' has no alternatives. Write them in its form: hit the roof/ceiling."
        )
    if key(word) in entry.choices:
        return key(word)
    return spelled[one_of(key(word), spelled, "alternative")]


def parse_alternative_label(text: str, entry: Entry) -> AlternativeLabel:
    """Read `ceiling=US`."""
    word, _, label = text.partition("=")
    if not label.strip():
        raise InputError(f"Write '{text}' as WORD=LABEL, such as 'ceiling=US'.")
    return AlternativeLabel(alternative_named(entry, word), label.strip())
