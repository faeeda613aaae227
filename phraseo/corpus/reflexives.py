"""Which pronouns are reflexive. *Mi* is in *mi do pace*, and is not in *mi dà pace*."""

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.family import Children
from phraseo.corpus.feature_bits import Feature, code, value_of
from phraseo.corpus.roles import TAG, Role, among, bits
from phraseo.corpus.shard import Shard
from phraseo.model.language import language

CLAUSES_UP = 3
"""An infinitive's subject is looked for in this many clauses."""
_CONTROLLED = bits(Role.PREDICATE, Role.ADVERBIAL_CLAUSE, Role.CONJUNCT, Role.CLAUSE)


def are_reflexive(shard: Shard, words: Array) -> Array:
    """With no language file, an expletive clitic is reflexive too."""
    own = shard.feature_bits(words)
    found: Array = own & int(Feature.REFLEXIVE) != 0
    if not language(shard.language).name:
        found |= (shard.roles(words) == Role.EXPLETIVE) & (own & int(Feature.CLITIC) != 0)
    if (personal := found & (own & int(Feature.PERSONAL) != 0)).any():
        pronouns = words[personal]
        subject = _subjects(shard, shard.heads(pronouns))
        is_same = subject == _person(own[personal])
        if language(shard.language).impersonal_subjects:
            is_same |= _in_orders(shard, pronouns)
        if "expl:pv" in shard.relations:
            is_same |= shard.relation[pronouns] == shard.relations.index("expl:pv")
        is_expletive = shard.roles(pronouns) == Role.EXPLETIVE
        found[personal] = (is_same | ((subject == 0) & is_expletive)) & (
            shard.roles(pronouns) != Role.SUBJECT
        )
    return found


def _in_orders(shard: Shard, pronouns: Array) -> Array:
    """Where clauses need a subject, *you* after a verb that has none is reflexive: *nimm dich*."""
    verbs = shard.heads(pronouns)
    is_order = ~Children(shard, verbs).has(Role.SUBJECT, Role.PASSIVE_SUBJECT, Role.AUXILIARY)
    is_order &= (pronouns == verbs + 1) & (shard.roles(verbs) != Role.CONJUNCT)
    is_second = value_of(shard.feature_bits(pronouns), "person") == code("person", "second")
    return np.asarray(is_order & is_second)


def _person(feature_bits: Array) -> Array:
    """Person and number as one code, which is 0 if the person is unknown."""
    person = value_of(feature_bits, "person").astype(np.int64)
    return np.asarray((2 * person + (feature_bits & int(Feature.PLURAL) != 0)) * (person > 0))


def _subjects(shard: Shard, verbs: Array) -> Array:
    """The person of each verb's subject, from a pronoun, a finite verb or a governing verb."""
    found = np.zeros(len(verbs), np.int64)
    for _ in range(CLAUSES_UP):
        clause = Children(shard, verbs)
        subject = clause.last(clause.being(Role.SUBJECT, Role.PASSIVE_SUBJECT))
        helping = clause.being(Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.COPULA)
        auxiliary = clause.first(helping & clause.marked(Feature.FINITE))
        of_verb = _person(shard.feature_bits(np.where(auxiliary >= 0, auxiliary, verbs)))
        of_subject = _person(shard.feature_bits(subject)) * (shard.tags(subject) == TAG["PRON"])
        other = np.where(of_verb > 0, of_verb, (subject >= 0) * 2 * code("person", "third"))
        found = np.where(found > 0, found, np.where(of_subject * (subject >= 0), of_subject, other))
        verbs = np.where(among(shard.roles(verbs), _CONTROLLED), shard.heads(verbs), verbs)
    return found
