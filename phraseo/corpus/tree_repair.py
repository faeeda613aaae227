"""Mending the relations that parsers often get wrong, where the words themselves show it."""

from collections.abc import Callable, Sequence

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.feature_bits import Feature, code, value_of
from phraseo.corpus.roles import NOUNS, TAG, VERBS, Role, among, role_of
from phraseo.corpus.trees import Trees
from phraseo.model.language import Language

HasLemma = Callable[[Array, Sequence[str]], Array]
LONGEST_RUN = 3
"""So many clitics can stand before a verb."""
FEWEST_PARTICIPLES, TRANSITIVE_SHARE = 5, 0.05
"""A verb has no passive if, of this many participles, less than this share show that it has one."""
_SHARING_SUBJECTS = ("conj", "xcomp", "acl", "acl:relcl", "dep")
_HELPING = (Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.COPULA)
_OBJECTS = (Role.OBJECT, Role.INDIRECT, Role.EXPLETIVE)


def repair_trees(
    trees: Trees, starts: Array, lemma: Array, language: Language, has_lemma: HasLemma
) -> None:
    if language.clitics:
        _attach_clitics(trees, starts, language, has_lemma)
    if language.loose_trees:
        _restore_actives(trees, lemma, language, has_lemma)
    if language.impersonal_subjects:
        _restore_subjects(trees)


def _being(trees: Trees, *roles: Role) -> Array:
    return np.array([role_of(name) in roles for name in trees.names], bool)[trees.relations]


def _governing(trees: Trees, chosen: Array) -> Array:
    return np.bincount(trees.heads[chosen], minlength=len(chosen)) > 0


def _attach_clitics(trees: Trees, starts: Array, language: Language, has_lemma: HasLemma) -> None:
    """The pronouns just before a verb are its own, though a parser makes *en* a conjunction."""
    places = np.arange(len(trees.tags))
    forms = {word for group in language.clitics for word in group.split()}
    lemmas = {each.lemma for form in forms for each in language.function_words.get(form, ())}
    reflexive = trees.marked(Feature.REFLEXIVE)
    only_object = reflexive & ~trees.marked(Feature.PLURAL)  # *nous* can be a subject
    sure = only_object & (not language.clitic_hosts)  # elsewhere it may end the verb before it
    listed, pronoun = has_lemma(places, [*lemmas]) | sure, (trees.tags == TAG["PRON"]) | sure
    second = listed & ~reflexive & np.roll(pronoun & reflexive, 1)
    second[starts[:-1]] = False
    gerund = value_of(trees.feature_bits, "mood") == code("mood", "participle")
    clitic = listed & pronoun
    clitic |= second & (np.roll(only_object, 1) | ~np.roll(gerund, -1))  # not *chez nous en riant*
    clitic[starts[1:] - 1] = False
    wrong = ~_being(
        trees, *_OBJECTS, Role.SUBJECT, Role.PASSIVE_SUBJECT, Role.OBLIQUE, Role.CONJUNCT
    )
    wrong |= (only_object & ~_being(trees, *_OBJECTS)) | (sure & (trees.heads < places))
    is_verb, movable = among(trees.tags, VERBS), ~_governing(trees, places >= 0)
    hosts = np.flatnonzero(is_verb)
    verbs = np.where(_being(trees, *_HELPING), trees.heads, places)

    def attach(words: Array, heads: Array, relation: str | None = None) -> None:
        trees.heads[words[movable[words]]] = heads[movable[words]]
        words = words[trees.heads[words] == heads]
        is_personal = trees.marked(Feature.PERSONAL)[words]
        usual = np.where(is_personal, trees.code("iobj"), trees.code("expl"))
        trees.relations[words] = trees.code(relation) if relation else usual

    for distance in range(1, LONGEST_RUN + 1):
        hosts = hosts[clitic[hosts - distance]]
        mended = hosts[wrong[hosts - distance]]
        attach(mended - distance, verbs[mended])
    if language.impersonal_subjects:  # with no subject to agree with: *m'en aller*, *va-t'en*
        hosts = np.flatnonzero(
            is_verb & trees.marked(Feature.INTRANSITIVE) & ~_being(trees, *_HELPING)
        )
        before = hosts[second[hosts - 1] & ~trees.marked(Feature.FINITE)[hosts]]
        attach(before - 2, before, "expl:pv")
        hosts = hosts[hosts + 3 < starts[starts.searchsorted(hosts, "right")]]
        after = hosts + 2 + has_lemma(hosts + 1, ["-"])
        closes = second[after] & (pronoun[after] | (np.roll(trees.tags, -1)[after] == TAG["PUNCT"]))
        attach(after[closes], hosts[closes])
        attach(after[closes] - 1, hosts[closes], "expl:pv")


def _restore_actives(trees: Trees, lemma: Array, language: Language, has_lemma: HasLemma) -> None:
    """A passive needs a participle and its auxiliary. *Est venu* and *s'est levé* are perfects."""
    places = np.arange(len(lemma))
    helping, is_copula = _being(trees, *_HELPING), has_lemma(places, [language.copula])
    is_have = helping & has_lemma(places, [*language.auxiliaries]) & ~is_copula
    with_have, helped = _governing(trees, is_have), _governing(trees, helping & ~is_have)
    person, helpers = value_of(trees.feature_bits, "person"), np.zeros(len(lemma), np.uint8)
    np.maximum.at(helpers, trees.heads[helping], person[helping])
    is_own = ~trees.marked(Feature.PERSONAL) | (person == helpers[trees.heads])  # not *mi fu dato*
    is_own &= _being(trees, *_OBJECTS)
    reflexive = _governing(trees, trees.marked(Feature.REFLEXIVE) & is_own)
    mood = value_of(trees.feature_bits, "mood")
    participle = ~trees.marked(Feature.FINITE) & (mood != code("mood", "infinitive"))
    sure = with_have | _governing(trees, _being(trees, Role.AGENT))
    sure |= _governing(trees, helping & (~is_copula | trees.marked(Feature.PAST_PARTICIPLE)))
    compound = participle & (with_have | helped) & ~reflexive
    uses, shown = (np.bincount(lemma, each)[lemma] for each in (compound, compound & sure))
    intransitive = (uses >= FEWEST_PARTICIPLES) & (shown < TRANSITIVE_SHARE * uses)
    intransitive |= trees.marked(Feature.INTRANSITIVE)
    sharing = (trees.relations == trees.code("conj")) & helped[trees.heads] & ~with_have
    active = ~(participle & (helped | sharing)) | reflexive | (intransitive & ~sure)
    trees.relations[_being(trees, Role.PASSIVE_AUXILIARY) & active[trees.heads]] = trees.code("aux")
    subjects = _being(trees, Role.PASSIVE_SUBJECT) & active[trees.heads]
    free = ~intransitive & ~_governing(trees, _being(trees, Role.OBJECT))
    objects = subjects & (places > trees.heads) & free[trees.heads]  # *si prese una decisione*
    trees.relations[subjects] = trees.code("nsubj")
    trees.relations[objects & (trees.tags == TAG["NOUN"])] = trees.code("obj")


def _restore_subjects(trees: Trees) -> None:
    """Where clauses need a subject, a parser takes a late one for the object: *dit le roi*."""
    nouns = np.flatnonzero((trees.relations == trees.code("obj")) & among(trees.tags, NOUNS))
    verbs = trees.heads[nouns]
    own, of_verb = trees.feature_bits[nouns], trees.feature_bits[verbs]
    lacking = ~trees.governing([n for n in trees.names if "subj" in n or n == "expl"])[verbs]
    lacking &= value_of(of_verb, "person") == code("person", "third")
    lacking &= (of_verb & int(Feature.FINITE) != 0) & ((own ^ of_verb) & int(Feature.PLURAL) == 0)
    lacking &= ~np.isin(trees.relations[verbs], [*map(trees.code, _SHARING_SUBJECTS)])
    trees.relations[nouns[lacking]] = trees.code("nsubj")
