"""What an entry is as a pair: its relation, its head and its dependent."""

from dataclasses import dataclass

from phraseo.model import patterns
from phraseo.model.entry import Component, Entry

NOUN_TAGS = ("NOUN", "PROPN")
CONTENT_TAGS = (*NOUN_TAGS, "VERB", "ADJ", "ADV", "NUM", "X", "INTJ")


@dataclass(frozen=True)
class Shape:
    """Each side lists its components; the last of `dependent` is its main word."""

    relation: str
    head: tuple[int, ...]
    dependent: tuple[int, ...]
    plain: bool
    """Whether the pair is all that the entry has, apart from slots and grammatical words."""

    def units(self, entry: Entry) -> tuple[str, str]:
        """The two sides as the pair counts name them: `make up`, `mind`."""
        head, dependent = (
            " ".join(entry.components[index].lemma for index in side)
            for side in (self.head, self.dependent)
        )
        return head, patterns.REFLEXIVE if self.relation == patterns.VERB_REFLEXIVE else dependent


def is_fixed(part: Component) -> bool:
    """Whether a use must have this word. Articles and negation are left to the constraints."""
    grammatical = part.feature("Definite") or part.feature("Polarity") == "Neg"
    return not (part.slot or part.optional or grammatical or part.upos == "PUNCT")


def content_words(entry: Entry) -> list[int]:
    return [
        index
        for index, part in enumerate(entry.components)
        if is_fixed(part) and (part.upos in CONTENT_TAGS or part.relation == "root")
    ]


def shape_of(entry: Entry) -> Shape | None:
    """None for a flat entry, and for one whose head has no dependent of a counted kind."""
    root, parts = entry.root, entry.components
    if root is None:
        return None

    def below(head: int, relation: str, *tags: str) -> list[int]:
        return [
            index
            for index in entry.dependents(head)
            if (
                parts[index].relation == relation
                or parts[index].relation.startswith(f"{relation}:")
            )
            and not parts[index].optional
            and (not tags or (parts[index].upos in tags and not parts[index].slot))
        ]

    def preposition(noun: int) -> tuple[int, ...]:
        case = below(noun, "case", "ADP", "SCONJ", "ADV")
        return (*case, *(word for first in case for word in below(first, "fixed")))[:2]

    particle = below(root, "compound:prt")[:1]
    verb = (root, *particle)
    found: list[tuple[str, tuple[int, ...], tuple[int, ...]]] = []
    if parts[root].upos in NOUN_TAGS:
        found += [
            (patterns.ADJECTIVE_NOUN, (root,), (i,)) for i in below(root, "amod", "ADJ", "VERB")
        ]
    else:
        found += [(patterns.VERB_OBJECT, verb, (i,)) for i in below(root, "obj", *NOUN_TAGS)]
        found += [
            (patterns.VERB_PREPOSITION_NOUN, verb, (*preposition(i), i))
            for i in below(root, "obl", *NOUN_TAGS)
            if preposition(i)
        ]
        found += [(patterns.VERB_ADJECTIVE, (root,), (i,)) for i in below(root, "xcomp", "ADJ")]
        found += [
            (patterns.VERB_PREPOSITION, verb, preposition(i))
            for i in below(root, "obl")
            if parts[i].slot and preposition(i)
        ]
        found += [(patterns.VERB_PARTICLE, (root,), (i,)) for i in particle]
        found += [
            (patterns.VERB_REFLEXIVE, (root,), (i,))
            for i in entry.dependents(root)
            if parts[i].feature("Reflex") == "Yes"
        ]
    if not found:
        return None
    relation, head, dependent = found[0]
    nominal = relation in (patterns.VERB_OBJECT, patterns.VERB_PREPOSITION_NOUN)
    others = [
        part
        for index, part in enumerate(parts)
        if index not in (*head, *dependent)
        and (is_fixed(part) or (part.feature("Reflex") == "Yes" and not nominal))
        and not (nominal and part.relation == "det")
        and not (nominal and part.relation == "case" and parts[part.head or 0].slot)
    ]
    return Shape(relation, head, dependent, plain=not others)
