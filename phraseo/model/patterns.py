"""The relations in which pairs of words are counted, and the patterns that each pair can show."""

from phraseo.model.language import Language

VERB_OBJECT = "verb-object"
VERB_PREPOSITION_NOUN = "verb-preposition-noun"
VERB_PARTICLE = "verb-particle"
ADJECTIVE_NOUN = "adjective-noun"
VERB_PREPOSITION = "verb-preposition"
VERB_ADJECTIVE = "verb-adjective"
VERB_REFLEXIVE = "verb-reflexive"
RELATIONS = (
    VERB_OBJECT,
    VERB_PREPOSITION_NOUN,
    VERB_PARTICLE,
    ADJECTIVE_NOUN,
    VERB_PREPOSITION,
    VERB_ADJECTIVE,
    VERB_REFLEXIVE,
)
MAIN_TAGS = {
    VERB_OBJECT: ("VERB", "NOUN"),
    VERB_PREPOSITION_NOUN: ("VERB", "NOUN"),
    ADJECTIVE_NOUN: ("NOUN", "ADJ"),
    VERB_ADJECTIVE: ("VERB", "ADJ"),
}
"""The word classes of head and dependent, where both are content words."""
NOMINAL = (VERB_OBJECT, VERB_PREPOSITION_NOUN)
"""The relations between a verb and a noun."""
Pair = tuple[str, str]
"""A head and a dependent, as the counts name them: `("make up", "mind")`."""
REFLEXIVE = "oneself"
"""The dependent of every reflexive pair. A verb's other uses are counted with the dependent ""."""

NOUN_PATTERNS = (
    ("none", "singular"),
    ("indefinite", "singular"),
    ("definite", "singular"),
    ("demonstrative", "singular"),
    ("possessive", "singular"),
    ("none", "plural"),
    ("definite", "plural"),
    ("demonstrative", "plural"),
    ("possessive", "plural"),
)
"""Determiner and number in patterns 1 to 9 of Fazly, Cook and Stevenson (2009)."""

_NOUN = (
    *(f"{'bare' if kind == 'none' else kind} {number}" for kind, number in NOUN_PATTERNS),
    "other determiner",
)
_PATTERNS = {
    VERB_OBJECT: (*_NOUN, "passive"),
    VERB_PREPOSITION_NOUN: _NOUN,
    VERB_PARTICLE: (
        "no object",
        "object after the particle",
        "noun before the particle",
        "pronoun before the particle",
        "passive",
    ),
    ADJECTIVE_NOUN: tuple(
        f"adjective {order}, {degree}, {number}"
        for order in ("first", "last")
        for degree in ("plain", "graded")
        for number in ("singular", "plural")
    ),
    VERB_PREPOSITION: ("next to the verb", "after an object", "further on", "before the verb"),
    VERB_ADJECTIVE: ("plain", "graded", "plain, with an object", "graded, with an object"),
    VERB_REFLEXIVE: ("alone", "with an object", "with a clause", "with a preposition"),
}


def pattern_names(relation: str, language: Language) -> tuple[str, ...]:
    names = _PATTERNS[relation]
    if relation == VERB_OBJECT and language.free_order:
        return (*names, *(f"{name}, noun first" for name in names))
    return names
