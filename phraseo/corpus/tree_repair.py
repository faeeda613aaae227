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
_NO_PRONOUNS = (Role.OTHER, Role.MARK, Role.CASE, Role.FIXED, Role.DETERMINER, *_HELPING)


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


def _marked(trees: Trees, feature: Feature) -> Array:
    return np.asarray(trees.feature_bits & int(feature) != 0)


def _governing(trees: Trees, chosen: Array) -> Array:
    return np.bincount(trees.heads[chosen], minlength=len(chosen)) > 0


def _attach_clitics(trees: Trees, starts: Array, language: Language, has_lemma: HasLemma) -> None:
    """The pronouns just before a verb are its own, though a parser makes *en* a conjunction."""
    places = np.arange(len(trees.tags))
    forms = {word for group in language.clitics for word in group.split()}
    lemmas = {each.lemma for form in forms for each in language.function_words.get(form, ())}
    listed, pronoun = has_lemma(places, [*lemmas]), trees.tags == TAG["PRON"]
    reflexive = _marked(trees, Feature.REFLEXIVE)
    only_object = reflexive & ~_marked(trees, Feature.PLURAL)  # *nous* can be a subject
    clitic = listed & (pronoun | np.roll(pronoun & reflexive, 1))
    clitic[starts[1:] - 1] = False
    gerund = value_of(trees.feature_bits, "mood") == code("mood", "participle")
    clitic &= pronoun | np.roll(only_object, 1) | ~np.roll(gerund, -1)  # *chez nous en riant*
    wrong = _being(trees, *_NO_PRONOUNS) | (only_object & _being(trees, Role.SUBJECT))
    hosts = np.flatnonzero(among(trees.tags, VERBS))
    verbs = np.where(_being(trees, *_HELPING), trees.heads, places)
    has_dependents = _governing(trees, places >= 0)
    for distance in range(1, LONGEST_RUN + 1):
        hosts = hosts[clitic[hosts - distance]]
        words = hosts[wrong[hosts - distance]] - distance
        leaves = words[~has_dependents[words]]
        trees.heads[leaves] = verbs[leaves + distance]
        words = words[trees.heads[words] == verbs[words + distance]]
        is_personal = _marked(trees, Feature.PERSONAL)[words]
        trees.relations[words] = np.where(is_personal, trees.code("iobj"), trees.code("expl"))


def _restore_actives(trees: Trees, lemma: Array, language: Language, has_lemma: HasLemma) -> None:
    """A passive needs a participle and its auxiliary. *Est venu* and *s'est levé* are perfects."""
    places = np.arange(len(lemma))
    helping, is_copula = _being(trees, *_HELPING), has_lemma(places, [language.copula])
    is_have = helping & has_lemma(places, [*language.auxiliaries]) & ~is_copula
    with_have, helped = _governing(trees, is_have), _governing(trees, helping & ~is_have)
    person, helpers = value_of(trees.feature_bits, "person"), np.zeros(len(lemma), np.uint8)
    np.maximum.at(helpers, trees.heads[helping], person[helping])
    is_own = ~_marked(trees, Feature.PERSONAL) | (
        person == helpers[trees.heads]
    )  # not *mi fu dato*
    is_own &= _being(trees, Role.OBJECT, Role.INDIRECT, Role.EXPLETIVE)
    reflexive = _governing(trees, _marked(trees, Feature.REFLEXIVE) & is_own)
    mood = value_of(trees.feature_bits, "mood")
    participle = ~_marked(trees, Feature.FINITE) & (mood != code("mood", "infinitive"))
    sure = with_have | _governing(trees, _being(trees, Role.AGENT))
    sure |= _governing(trees, helping & (~is_copula | _marked(trees, Feature.PAST_PARTICIPLE)))
    compound = participle & (with_have | helped) & ~reflexive
    uses, shown = (np.bincount(lemma, each)[lemma] for each in (compound, compound & sure))
    intransitive = (uses >= FEWEST_PARTICIPLES) & (shown < TRANSITIVE_SHARE * uses)
    intransitive |= _marked(trees, Feature.INTRANSITIVE)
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
