"""The ways in which an expression can vary, and the values of each."""

from dataclasses import dataclass
from typing import Literal

from phraseo.errors import one_of

NO_YES = ("no", "yes")


@dataclass(frozen=True)
class Dimension:
    name: str
    values: tuple[str, ...]
    about: Literal["head", "noun", "expression"]
    """What shows it: the head word, each noun component, or the whole."""
    observable: bool = True


DIMENSIONS = {
    dimension.name: dimension
    for dimension in (
        Dimension("voice", ("active", "passive"), "head"),
        Dimension("order", ("head-first", "head-last"), "expression"),
        Dimension("tense", ("none", "present", "past", "future"), "head"),
        Dimension(
            "mood",
            ("indicative", "imperative", "subjunctive", "conditional", "infinitive", "participle"),
            "head",
        ),
        Dimension("person", ("none", "first", "second", "third"), "head"),
        Dimension("polarity", ("affirmative", "negative", "question"), "head"),
        Dimension(
            "determiner",
            ("none", "indefinite", "definite", "demonstrative", "possessive", "other"),
            "noun",
        ),
        Dimension("number", ("singular", "plural"), "noun"),
        Dimension("adjective", NO_YES, "noun"),
        Dimension("adverb", NO_YES, "head"),
        Dimension("phrase", NO_YES, "noun"),
        Dimension("displacement", ("none", "relative", "participle", "fronted"), "expression"),
        Dimension("coordination", NO_YES, "expression"),
        Dimension("possessor", ("none", "pronoun", "noun"), "noun"),
        Dimension("complement", ("none", "object", "clause", "preposition"), "head"),
        Dimension("particle", ("joined", "split"), "expression"),
        Dimension("substitution", NO_YES, "expression"),
        Dimension("pronominalisation", NO_YES, "expression", observable=False),
        Dimension("truncation", NO_YES, "expression", observable=False),
        Dimension("derivation", NO_YES, "expression", observable=False),
        Dimension("decomposability", NO_YES, "expression", observable=False),
    )
}

SHORTHANDS = {
    "active": ("voice", "active"),
    "passive": ("voice", "passive"),
    "singular": ("number", "singular"),
    "plural": ("number", "plural"),
    "negative": ("polarity", "negative"),
    "negated": ("polarity", "negative"),
    "question": ("polarity", "question"),
    "imperative": ("mood", "imperative"),
    "relative": ("displacement", "relative"),
    "modified": ("adjective", "yes"),
    "split": ("particle", "split"),
} | {name: (name, "yes") for name, known in DIMENSIONS.items() if known.values == NO_YES}


def dimension_value(text: str) -> tuple[str, str]:
    """Read `voice=passive`, or a shorthand such as `passive`."""
    name, equals, value = text.partition("=")
    if not equals:
        return SHORTHANDS[one_of(name, SHORTHANDS, "feature (write DIMENSION=VALUE)")]
    name = one_of(name, DIMENSIONS, "dimension")
    return name, one_of(value, DIMENSIONS[name].values, f"value of {name}")
