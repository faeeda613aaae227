"""What an entry is as a pair: its relation, its head and its dependent."""

from collections.abc import Iterator
from dataclasses import dataclass

from phraseo.model import patterns
from phraseo.model.entry import PHRASAL, Component, Entry
from phraseo.model.language import language

NOUN_TAGS = ("NOUN", "PROPN")
CONTENT_TAGS = (*NOUN_TAGS, "VERB", "ADJ", "ADV", "NUM", "X", "INTJ")
SHORTEST_VERB = 3
_GRAMMATICAL = ("ADP", "PRON", "DET", "SCONJ", "CCONJ", "PART")
_NEVER_LITERAL = ("LVC", "VPC", "IRV", "MVC", "AdpID", "ConjID", "DetID", "PronID", "collocation")


@dataclass(frozen=True)
class Shape:
    """Each side lists its components; the last of `dependent` is its main word."""

    relation: str
    head: tuple[int, ...]
    dependent: tuple[int, ...]
    plain: bool
    """Whether the pair is all that the entry has, apart from slots and grammatical words."""
    borrowed: bool = False
    """Whether it is of no counted relation, and only takes this one's patterns and scale."""
    separable: tuple[str, str] | None = None
    """The verb and the particle that are written as its one word."""

    def units(self, entry: Entry) -> tuple[str, str]:
        """The two sides as the pair counts name them: `make up`, `mind`."""
        if self.separable:
            return self.separable
        head, dependent = (
            " ".join(entry.components[index].lemma for index in side)
            for side in (self.head, self.dependent)
        )
        return head, patterns.REFLEXIVE if self.relation == patterns.VERB_REFLEXIVE else dependent


def is_fixed(part: Component) -> bool:
    """Whether a use must have this word. Articles and negation are left to the constraints."""
    grammatical = part.feature("Definite") or part.feature("Polarity") == "Neg"
    supporting = part.relation == "aux" or part.upos == "PUNCT"
    return not (part.slot or part.optional or grammatical or supporting)


def fixed_words(entry: Entry) -> Iterator[int]:
    return (index for index, part in enumerate(entry.components) if is_fixed(part))


def is_verbal(entry: Entry) -> bool:
    verb = entry.root is not None and entry.components[entry.root].upos in ("VERB", "AUX")
    return verb and entry.category not in PHRASAL


def counts_as_verbal(entry: Entry) -> bool:
    """By its category, or else its tree. With no language file, a flat entry may have a verb."""
    if entry.category and entry.category != "collocation":
        return entry.category not in (*PHRASAL, "adjective-noun")
    return is_verbal(entry) or (entry.root is None and not language(entry.language).name)


def may_be_literal(entry: Entry) -> bool:
    """A particle verb or a light verb construction is the same expression in a concrete sense.

    Grammatical words alone, as in *above all*, have no concrete sense.
    """
    grammatical = all(part.upos in _GRAMMATICAL for part in entry.components)
    never = grammatical or (entry.category or "").startswith(_NEVER_LITERAL)
    return not (never or is_pair(entry) or is_pronominal(entry))


def is_two_word_verb(entry: Entry) -> bool:
    """A particle verb or a prepositional verb."""
    return (entry.category or "").startswith(("VPC", "IAV"))


def is_worded(entry: Entry) -> bool:
    """Whether only its words in their order are a use of it.

    That holds for a phrase with no verb, unless it is a noun with adjectives, and for a formula: a
    clause with its own pronoun or auxiliary, such as *what can I say* and *can't help*.
    """
    root, parts = entry.root, entry.components
    if root is None:
        return True
    if not is_verbal(entry):
        others = {part.relation for part in parts if part.relation != "root"}
        return parts[root].upos not in NOUN_TAGS or not {"amod"} <= others <= {"amod", "det"}
    own = [parts[i] for i in entry.dependents(root) if not (parts[i].slot or parts[i].optional)]
    has_subject = any(part.relation == "nsubj" and part.upos in ("PRON", "ADV") for part in own)
    has_auxiliary = any(part.relation == "aux" for part in own)
    is_contracted = root > 0 and not parts[root].form and parts[root - 1].upos == "ADV"  # here's to
    return has_subject or is_contracted or (has_auxiliary and len(content_words(entry)) < 3)


def is_pronominal(entry: Entry) -> bool:
    """Whether it is a verb with only clitics or an empty subject: *andarsene*, *es gibt*."""
    rules = language(entry.language)
    if not ((rules.clitics or rules.impersonal_subjects) and is_verbal(entry)):
        return False
    others = [part for part in entry.components if part.relation not in ("root", "case")]
    fixed = [part for part in others if is_fixed(part) or part.feature("Reflex")]
    return bool(fixed) and all(part.upos == "PRON" and part.relation != "obl" for part in fixed)


def content_words(entry: Entry) -> list[int]:
    return [
        index
        for index, part in enumerate(entry.components)
        if is_fixed(part) and (part.upos in CONTENT_TAGS or part.relation == "root")
    ]


def shape_of(entry: Entry) -> Shape:
    root, parts = entry.root, entry.components
    if root is None or is_worded(entry):
        return _borrowed(entry)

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
    if not found and (separable := _separable(entry)):
        return Shape(patterns.VERB_PARTICLE, (root,), (root,), False, True, separable)
    if not found:
        return _borrowed(entry)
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
    copular = parts[root].lemma == language(entry.language).copula  # in UD it heads no pair
    return Shape(relation, head, dependent, plain=not (others or copular))


def _separable(entry: Entry) -> tuple[str, str] | None:
    """*Geben* and *auf*, for an entry whose only word is *aufgeben*."""
    rules, words = language(entry.language), [*filter(is_fixed, entry.components)]
    if not (rules.separable_verbs and len(words) == 1 and is_verbal(entry)):
        return None
    verb = words[0].lemma
    fitting = (each for each in rules.particles if verb[:-SHORTEST_VERB].startswith(each))
    particle = max(fitting, key=len, default="")
    return (verb.removeprefix(particle), particle) if particle else None


def is_pair(entry: Entry) -> bool:
    """Whether this stands for a plain lemma pair, and not for an entry or a wording."""
    return entry.bare and not entry.id and shape_of(entry).plain


def _borrowed(entry: Entry) -> Shape:
    """A phrase's noun varies as that after a verb's preposition does, and a verb's adverb as a
    particle. For the rest, what varies is the head's complements."""
    parts, fixed = entry.components, [*fixed_words(entry)] or [0]
    head = fixed[0] if entry.root is None else entry.root
    nouns = [index for index in fixed_words(entry) if parts[index].upos in NOUN_TAGS]
    if nouns and not is_verbal(entry):
        noun = head if head in nouns else nouns[-1]
        return Shape(patterns.VERB_PREPOSITION_NOUN, (head,), (noun,), plain=False, borrowed=True)
    below = (index for index in fixed_words(entry) if parts[index].head == head)
    other = next(below, fixed[-1])
    adverb = is_verbal(entry) and parts[other].relation == "advmod"
    relation = patterns.VERB_PARTICLE if adverb else patterns.VERB_REFLEXIVE
    return Shape(relation, (head,), (other,), plain=False, borrowed=True)


def pair_entry(relation: str, head: str, dependent: str, code: str) -> Entry:
    """The bare expression that a counted pair stands for."""
    rules = language(code)
    if relation == patterns.ADJECTIVE_NOUN:
        parts = [
            Component(head, head, "NOUN", None, "root"),
            Component(dependent, dependent, "ADJ", 0, "amod"),
        ]
        form = f"{dependent} {head}" if rules.adjective_first else f"{head} {dependent}"
        return Entry(form, code, tuple(parts), "adjective-noun", bare=True)
    verb, _, particle = head.partition(" ")
    parts = [Component(verb, verb, "VERB", None, "root")]
    parts += [Component(particle, particle, "ADP", 0, "compound:prt")] if particle else []
    words = dependent.split(" ")
    if relation in (patterns.VERB_PREPOSITION_NOUN, patterns.VERB_PREPOSITION):
        noun = words.pop() if relation == patterns.VERB_PREPOSITION_NOUN else ""
        parts += [Component(word, word, "ADP", len(parts) + len(words), "case") for word in words]
        parts.append(
            Component(
                noun, noun, "NOUN" if noun else "PRON", 0, "obl", slot=None if noun else "any"
            )
        )
    elif relation == patterns.VERB_REFLEXIVE:
        dependent = min(rules.slots.get("self", ()), default=dependent)
        parts.append(Component(dependent, "", "PRON", 0, "obj", "Reflex=Yes", slot="self"))
    else:
        upos, role = _DEPENDENTS[relation]
        parts.append(Component(dependent, dependent, upos, 0, role))
    if rules.capital_nouns and parts[-1].upos == "NOUN":
        dependent = dependent.removesuffix(parts[-1].lemma) + parts[-1].lemma.capitalize()
    return Entry(
        f"{dependent} {head}" if rules.verb_last else f"{head} {dependent}",
        code,
        tuple(parts),
        bare=True,
    )


_DEPENDENTS = {
    patterns.VERB_OBJECT: ("NOUN", "obj"),
    patterns.VERB_PARTICLE: ("ADP", "compound:prt"),
    patterns.VERB_ADJECTIVE: ("ADJ", "xcomp"),
}


def unsubstitutable(entry: Entry) -> set[int | None]:
    """The components that a constraint keeps from being replaced. None stands for all."""
    return {
        each.component
        for each in entry.constraints
        if each.dimension == "substitution"
        and (each.value, each.strength) in (("yes", "forbidden"), ("no", "required"))
    }


def has_verb_root(entry: Entry) -> bool:
    return entry.root is not None and entry.components[entry.root].upos == "VERB"
