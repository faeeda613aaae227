"""From an entry's words and tree to its template."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from phraseo.corpus.feature_bits import code
from phraseo.corpus.roles import TAG, Role, bits, role_of
from phraseo.corpus.templates import ANY_ROLE, Need, Template, TemplateNode
from phraseo.model.entry import Component, Entry
from phraseo.model.language import language
from phraseo.model.shapes import (
    NOUN_TAGS,
    content_words,
    fixed_words,
    is_fixed,
    is_pronominal,
    is_verbal,
    is_worded,
    shape_of,
)
from phraseo.model.text import key

LemmasOf = Callable[[str], Iterable[str]]
SLOT_WORDS = 4
"""An open slot may hold this many words in a match by order alone."""
INSERTED_WORDS = 2
"""In an entry with three content words or more, this many may be inserted before each word."""
_SMALL_TAGS = ("ADP", "SCONJ", "CCONJ", "ADV", "PRON")
_ARGUMENTS = (Role.OBJECT, Role.INDIRECT, Role.OBLIQUE, Role.PREDICATE, Role.COMPOUND)
_EQUIVALENT = (
    (Role.OBJECT, (Role.PREDICATE,)),
    (Role.INDIRECT, (Role.OBJECT, Role.OBLIQUE)),
    (Role.SUBJECT, (Role.AGENT, Role.EXPLETIVE)),
    (Role.PASSIVE_SUBJECT, (Role.SUBJECT,)),
    (Role.OBLIQUE, (Role.AGENT, Role.PREDICATE, Role.ADVERBIAL_CLAUSE)),
    (Role.PARTICLE, (Role.ADVERB, Role.OBLIQUE, Role.PREDICATE)),
    (Role.ADVERB, (Role.PARTICLE, Role.PREDICATE, Role.OBLIQUE, Role.ADJECTIVE, Role.OBJECT)),
    (Role.PREDICATE, (Role.OBJECT, Role.ADVERB, Role.CLAUSE, Role.ADVERBIAL_CLAUSE)),
    (Role.CLAUSE, (Role.PREDICATE, Role.ADVERBIAL_CLAUSE)),
    (Role.ADVERBIAL_CLAUSE, (Role.PREDICATE, Role.CLAUSE, Role.OBLIQUE)),
    (Role.ADJECTIVE, (Role.COMPOUND, Role.NUMBER, Role.DETERMINER)),
    (Role.COMPOUND, (Role.ADJECTIVE, Role.POSSESSOR, Role.NUMBER)),
    (Role.NUMBER, (Role.DETERMINER, Role.ADJECTIVE, Role.COMPOUND)),
    (Role.DETERMINER, (Role.ADJECTIVE, Role.NUMBER, Role.POSSESSOR, Role.ADVERB)),
    (Role.POSSESSOR, (Role.DETERMINER, Role.COMPOUND, Role.OBLIQUE)),
    (Role.CASE, (Role.MARK, Role.FIXED)),
    (Role.MARK, (Role.CASE, Role.AUXILIARY)),
    (Role.EXPLETIVE, (Role.OBJECT, Role.INDIRECT, Role.SUBJECT, Role.OBLIQUE, Role.ADVERB)),
    (Role.NOUN_CLAUSE, (Role.RELATIVE,)),
)
ACCEPTED = {role: bits(role, *others) for role, others in _EQUIVALENT}
"""The roles that treebanks and parsers give to a word for which the entry has this role."""


class Typed(NamedTuple):
    """All of an entry that its template depends on."""

    components: tuple[Component, ...]
    language: str
    category: str | None
    defined: bool
    spoken: bool = False
    """Every definition says what a speaker does with it: "Used to tell someone to leave"."""

    @classmethod
    def of(cls, entry: Entry) -> Self:
        openings = {key(each.definition).partition(" ")[0] for each in entry.senses}
        spoken = bool(openings) and openings <= language(entry.language).formula_glosses
        return cls(entry.components, entry.language, entry.category, bool(entry.senses), spoken)


def template_of(
    typed: Typed, lemmas_of: LemmasOf = lambda form: (), stems_of: LemmasOf = lambda verb: ()
) -> Template:
    """`lemmas_of` and `stems_of` give the corpus's other lemmas for a form and for a verb."""
    entry = Entry("", typed.language, typed.components, typed.category)
    parts, root, content = entry.components, entry.root, content_words(entry)
    as_worded = is_worded(entry) or _is_order(entry, typed)
    kept = _worded_components(entry, content) if as_worded else [*fixed_words(entry)]
    kept = sorted({*kept, *_governed_reflexives(entry)})
    content = [index for index in content if index in kept] or kept
    slack = INSERTED_WORDS if not as_worded and len(content) >= 3 else 0
    nodes = []
    for place, index in enumerate(kept):
        between = parts[kept[place - 1] + 1 if place else 0 : index]
        needs = Need.CONTENT | Need.ESSENTIAL if index in content else 0
        if len(content) < 2 and (is_fixed(parts[index]) or len(kept) < 3):
            needs |= Need.ESSENTIAL
        wide = slack or as_worded
        gap = slack + sum(SLOT_WORDS if other.slot and wide else 1 for other in between)
        articles = [other for other in between if other.feature("Definite") and not other.optional]
        lemmas, form = _lemmas(entry, index, lemmas_of, stems_of), _whole_form(parts, index)
        may_borrow = form and index in content and lemmas - {parts[index].lemma, form}
        own = _lemmas(entry, index, lambda _: (), stems_of) if may_borrow else lemmas
        node = TemplateNode(
            index,
            parts[index].lemma or key(parts[index].form),
            lemmas,
            needs=needs if wide else needs | Need.AS_TYPED,
            gap=gap if place else 0,
            form=form,
            borrowed=lemmas - own,
            article=code("determiner", typed_determiner(articles)) if articles else -1,
        )
        node = node if root is None else _in_tree(node, entry, kept, len(content))
        asked = _wording_needs if as_worded else _verbal_needs
        nodes.append(replace(node, needs=node.needs | asked(entry, node, kept, content, typed)))
    shape = shape_of(entry)
    head = kept.index(root) if root in kept else kept.index(content[0]) if kept else 0
    nouns = [place for place, index in enumerate(kept) if parts[index].upos in NOUN_TAGS]
    others = [place for place in range(len(kept)) if place != head]
    dependent = next(iter([*(place for place in nouns if place != head), *others]), head)
    if shape.dependent[-1] in kept:
        dependent = kept.index(shape.dependent[-1])
    noun = head if head in nouns else dependent
    # Parsers make *get* in *get lost* an auxiliary, and hang *twice* from the clause after it.
    wavering = all(parts[index].upos in ("VERB", "ADV") for index in content)
    wavering |= len(kept) > 1 and not language(typed.language).name
    by_order = as_worded or len(content) + (len(parts) > 2 or wavering) >= 3
    indefinite = any(part.feature("Definite") == "Ind" for part in parts)
    is_light, is_long = (typed.category or "").startswith("LVC"), len(content) >= 3
    free = (is_light and indefinite) or typed.category == "collocation"
    free |= is_long and not as_worded
    kinds = (root is None, by_order, as_worded, free, typed.defined, is_light)
    template = Template(tuple(nodes), head, dependent, noun, *kinds)
    for place in reversed(range(len(kept))):
        if "-" in (word := parts[kept[place]]).form and not word.alternatives:
            template = _cut_at_hyphens(template, place, key(word.form), lemmas_of)
    return template


def _governed_reflexives(entry: Entry) -> list[int]:
    """After a preposition, a reflexive is a word like any other: *mit sich bringen*."""
    parts = entry.components
    governed = (part.head for part in parts if part.relation == "case" and part.head is not None)
    return [i for i in governed if parts[i].feature("Reflex") and not parts[i].optional]


def _is_order(entry: Entry, typed: Typed) -> bool:
    """Whether it is a short formula that begins with its verb."""
    whole = not any(part.slot for part in entry.components) and len(content_words(entry)) < 3
    return typed.spoken and entry.root == 0 and is_verbal(entry) and whole


def _worded_components(entry: Entry, content: list[int]) -> list[int]:
    """Function words too, but not the article that opens *a piece of cake*."""
    parts = entry.components
    kept = [i for i, p in enumerate(parts) if not (p.slot or p.optional or p.upos == "PUNCT")]
    opening = parts[0].feature("Definite") and parts[0].head == entry.root and not is_verbal(entry)
    return kept[1:] if opening and len(content) > 1 and kept[:1] == [0] else kept


def _lemmas(entry: Entry, index: int, lemmas_of: LemmasOf, stems_of: LemmasOf) -> frozenset[str]:
    part, rules = entry.components[index], language(entry.language)
    lemmas = {part.lemma, key(part.form), *part.alternatives} - {""}
    if part.form and not (index == entry.root and part.upos == "VERB"):
        lemmas.update(lemmas_of(key(part.form)))
    for old, new in rules.old_spellings.items():  # a dictionary may list both, as with *Schloß*
        if part.upos == "NOUN" and old.isalpha() and part.lemma.endswith(new):
            lemmas.add(part.lemma.removesuffix(new) + old)
    if rules.separable_verbs and index == entry.root:  # a parser may take *weh* for a particle
        others = (each for each in entry.components if each.head == index and each.form)
        lemmas.update(word + part.lemma for each in others for word in (key(each.form), each.lemma))
    if part.slot == "self":
        readings = rules.function_words.items()
        lemmas.update(form for form, own in readings if own[0].features == "Reflex=Yes")
    if part.upos in ("PRON", "DET", "PART", "ADP"):  # *ce* in *farcela* has the lemma *ci* or *ce*
        lemmas.update(rules.forms_of.get(part.lemma, ()))
    if part.upos == "VERB":  # taggers take *spilt* for a lemma
        lemmas.update(rules.irregular_forms.get(part.lemma, ()), stems_of(part.lemma))
    return frozenset(lemmas)


def _whole_form(parts: Sequence[Component], index: int) -> str:
    """The typed form, unless it is a contraction or one of several."""
    contracted = any(not (after.form or after.slot) for after in parts[index + 1 : index + 2])
    return "" if contracted or parts[index].alternatives else key(parts[index].form)


def _verbal_needs(
    entry: Entry, node: TemplateNode, kept: list[int], content: list[int], typed: Typed
) -> int:
    parts, rules, index = entry.components, language(entry.language), node.component
    part, below = parts[index], [parts[i] for i in entry.dependents(index)]
    needs = Need.COMMON if part.upos == "NOUN" and part.form.islower() else 0
    takes_object = any(
        parts[i].slot not in (None, "self") and parts[i].relation in ("obj", "iobj")
        for i in entry.dependents(entry.root or 0)
        if not parts[i].optional
    )
    is_participle = part.upos == "VERB" and node.form != part.lemma
    is_participle &= node.form in rules.participles or node.form.endswith(
        tuple(rules.endings.get("participle", ()))
    )
    if index == entry.root:
        negated = any(each.feature("Polarity") == "Neg" and not each.optional for each in below)
        needs |= Need.NEGATED * negated | Need.OBJECT * (takes_object and len(kept) > 1)
        needs |= Need.FORM * (typed.defined and is_participle and index == 0)  # taken aback
    elif rules.name and not rules.genders and node.form and part.upos in ("PRON", "ADJ", "ADV"):
        needs |= Need.FORM if part.upos == "PRON" else Need.SPELT
    elif is_participle and not rules.genders:
        needs |= Need.FORM  # get lost
    if (
        index != entry.root
        and part.upos not in (*NOUN_TAGS, "PRON")
        and not rules.verb_last
        and rules.name
    ):
        follows = node.parent >= 0 and kept[node.parent] == entry.root and kept[node.parent] < index
        needs |= Need.FOLLOWS * (follows and (len(content) < 3 or part.upos != "ADP"))
    if rules.name and part.head is not None and part.head == entry.root:
        opened = any(each.relation in ("case", "mark", "cop", "aux") for each in below)
        is_complement = part.relation == "xcomp" and not rules.verb_last and entry.root == kept[0]
        needs |= Need.BARE * (is_complement and not opened)
        needs |= Need.NO_PREPOSITION * (part.upos == "NOUN" and not opened)
    small = all(parts[i].upos in _SMALL_TAGS for i in kept[1:]) or not kept[2:]
    if rules.name and not (rules.verb_last or takes_object) and kept[0] == entry.root != index:
        bare = part.upos in _SMALL_TAGS or is_participle
        movable = part.relation == "compound:prt" or part.lemma in rules.adverbial_particles
        alone = index - 1 in kept and not (rules.genders and part.upos == "PRON")
        needs |= Need.BESIDE * (small and bare and alone and not (movable and index == kept[-1]))
    return needs


def _wording_needs(
    entry: Entry, node: TemplateNode, kept: list[int], content: list[int], typed: Typed
) -> int:
    """A phrase's head may inflect, with what agrees with it. Nothing else does."""
    parts, index, root = entry.components, node.component, entry.root
    part, formula = parts[index], is_verbal(entry)
    governed = root is not None and any(parts[i].relation == "case" for i in entry.dependents(root))
    if root is None:
        inflects = part.upos in ("NOUN", "VERB") and node.form == part.lemma
    elif formula:
        inflects = part.upos in ("VERB", "AUX") and len(content) >= 3
    else:
        agrees = index == root or (part.head == root and part.relation == "amod")
        as_cited = parts[root].lemma == key(parts[root].form)
        variable = parts[root].upos == "NOUN" or bool(language(entry.language).genders)
        owned = any(each.feature("Poss") and not each.slot for each in parts)
        is_frozen = governed or owned or entry.category == "AdvID"
        inflects = agrees and as_cited and variable and not is_frozen
    needs = Need.FORM * bool(node.form and not inflects and not part.feature("Definite"))
    needs |= Need.COMMON * (part.upos == "NOUN" and part.form.islower() and len(content) < 2)
    needs |= Need.OPENS * (index == 0 and _is_order(entry, typed))
    if index in content and len(content) > 1 and not formula:
        needs |= Need.MODIFIABLE * (parts[index - 1].relation != "compound")
    if index == kept[-1] and not parts[-1].slot and len(kept) > 1:
        attributive = root is not None and parts[root].upos in (*NOUN_TAGS, "ADJ") and not governed
        needs |= Need.CLOSES * (part.upos == "ADV" or not attributive or len(content) < 2)
        definite = any(each.feature("Definite") == "Def" for each in parts)
        short = len(kept) < 5 and parts[0].relation != "aux"
        needs |= Need.ENDS * (short and (formula or parts[0].upos == "CCONJ"))
        needs |= Need.COMPLETE * (definite and len(content) < 2)
    return needs


def _cut_at_hyphens(template: Template, place: int, form: str, lemmas_of: LemmasOf) -> Template:
    """Split *go-ahead* into three nodes if the corpus splits it. The last takes the word's edge."""
    *before, last = pieces = re.split("(-)", form)
    if any(lemmas_of(form)) or not all(piece and any(lemmas_of(piece)) for piece in pieces):
        return template

    def moved(node: int) -> int:
        return node + len(before) * (node >= place)

    nodes = [replace(node, parent=moved(node.parent)) for node in template.nodes]
    whole, parent = nodes[place], -1 if template.flat else moved(place)
    kept = whole.needs & (Need.CONTENT | Need.ESSENTIAL)
    cut = [
        TemplateNode(
            whole.component, whole.lemma, frozenset({piece, *lemmas_of(piece)}), parent=parent
        )
        for piece in before
    ]
    cut[::2] = [replace(node, needs=kept) for node in cut[::2]]
    needs = kept | whole.needs & Need.AS_TYPED
    cut[0] = replace(cut[0], gap=whole.gap, article=whole.article, needs=needs)
    lemmas = frozenset({last, whole.lemma.rpartition("-")[2], *lemmas_of(last)})
    ending = replace(whole, lemmas=lemmas, gap=0, article=-1, form=last, borrowed=frozenset())
    nodes[place : place + 1] = [*cut, ending]
    head, dependent, noun = map(moved, (template.head, template.dependent, template.noun))
    places = {"head": head, "dependent": dependent, "noun": noun}
    return replace(template, nodes=tuple(nodes), by_order=True, **places)  # type: ignore[arg-type]


def _in_tree(node: TemplateNode, entry: Entry, kept: list[int], content: int) -> TemplateNode:
    parts, needs = entry.components, node.needs
    part, below = parts[node.component], [parts[i] for i in entry.dependents(node.component)]
    role, head = role_of(part.relation), part.head
    roles = ACCEPTED.get(role, ANY_ROLE if role in (Role.OTHER, Role.FIXED) else bits(role))
    if role == Role.FIXED and head is not None:
        head, role, roles = parts[head].head, Role.CASE, ACCEPTED[Role.CASE]
    if role == Role.SUBJECT and any(other.relation.startswith("aux") for other in parts):
        roles |= bits(Role.PASSIVE_SUBJECT)  # *the die is cast*
    if part.upos == "PRON" and role in (Role.OBJECT, Role.INDIRECT, Role.OBLIQUE):
        roles |= bits(Role.EXPLETIVE)
    rules = language(entry.language)
    if role == Role.EXPLETIVE and part.lemma in rules.impersonal_subjects:
        roles = bits(Role.EXPLETIVE, Role.SUBJECT, Role.PASSIVE_SUBJECT)
    elif rules.separable_verbs and rules.name and role in (Role.OBJECT, Role.PREDICATE):
        roles |= bits(Role.PARTICLE)
    elif not rules.name and role in _ARGUMENTS:
        roles |= bits(*_ARGUMENTS)  # the typed form does not show which of them a treebank has
    if head is not None and head not in kept:
        pro_forms = rules.pro_forms.get(part.lemma, ()) if role == Role.CASE else ()
        if role == Role.CASE and rules.genders and parts[head].slot == "person":
            roles &= ~bits(Role.MARK)  # no infinitive is a person
        if pro_forms and parts[head].slot != "self":
            node = replace(node, lemmas=node.lemmas.union(pro_forms))
            roles |= bits(Role.INDIRECT, Role.EXPLETIVE, Role.ADVERB)
            roles |= bits(Role.OBJECT) * (content >= 2 or len(kept) > 2)
        needs |= Need.THROUGH_SLOT if role in (Role.CASE, Role.MARK) else 0
        if role not in (Role.CASE, Role.MARK):
            roles = ANY_ROLE
        elif not parts[head].form and content < 2:
            roles |= bits(Role.PARTICLE)  # with no typed object, it may be a particle
    while head is not None and head not in kept:
        head = parts[head].head
    if (content >= 2 or not rules.name) and (role == Role.OBLIQUE or needs & Need.THROUGH_SLOT):
        needs |= Need.REATTACHED
    for other in (parts[i] for i in entry.dependents(node.component) if i not in kept):
        if other.slot and other.relation.endswith(":poss") and not other.optional:
            needs |= Need.POSSESSOR if other.slot == "self" else Need.OWNER
        elif other.feature("Reflex") == "Yes" and not other.optional:
            needs |= Need.REFLEXIVE
    if head is None and is_verbal(entry) and not is_worded(entry):
        needs |= Need.VERB if content < 3 and part.upos in ("VERB", "AUX") else 0
        needs |= Need.NO_INFINITIVE * (part.lemma in rules.causative_verbs and is_pronominal(entry))
        needs |= Need.NO_PARTICLE | Need.FREE_ORDER * bool(rules.verb_last and rules.name)
    node = replace(node, parent=-1 if head is None else kept.index(head), roles=roles, needs=needs)
    if needs & Need.THROUGH_SLOT and parts[node.component - 1].relation == "compound:prt":
        # The *to* of *look up to* marks no infinitive.
        node = replace(node, tags=ANY_ROLE & ~bits(TAG["PART"]))
    if part.upos not in NOUN_TAGS:
        return node
    number = {"Plur": 1, "Sing": 0}.get(part.feature("Number") or "", -1)
    determiner = code("determiner", typed_determiner(below))
    is_named = part.relation in ("root", "compound") and not any(
        p.relation == "case" for p in below
    )
    if is_named or any(other.optional and other.upos == "DET" for other in below):
        determiner, number = -1, number or -1  # its determiner is the sentence's own
    return replace(node, needs=needs | Need.NOUN, determiner=determiner, number=number)


def typed_determiner(dependents: Iterable[Component]) -> str:
    for part in dependents:
        if part.relation.endswith(":poss"):
            return "possessive"
        if part.relation in ("det", "nummod"):
            kind = "Dem" if part.feature("PronType") == "Dem" else part.feature("Definite") or ""
            return {"Def": "definite", "Ind": "indefinite", "Dem": "demonstrative"}.get(
                kind, "other"
            )
    return "none"
