"""The coarse tags and grammatical roles that matching and counting work with."""

from enum import IntEnum
from functools import cache

import numpy as np

from phraseo.arrays import Array

UPOS = (
    *("X", "NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "ADP", "DET", "PRON"),
    *("NUM", "PART", "CCONJ", "SCONJ", "INTJ", "SYM", "PUNCT"),
)
TAG = {name: code for code, name in enumerate(UPOS)}


class Role(IntEnum):
    OTHER = 0
    SUBJECT = 1
    PASSIVE_SUBJECT = 2
    OBJECT = 3
    INDIRECT = 4
    OBLIQUE = 5
    AGENT = 6
    POSSESSOR = 7
    DETERMINER = 8
    CASE = 9
    MARK = 10
    PARTICLE = 11
    ADJECTIVE = 12
    COMPOUND = 13
    NUMBER = 14
    ADVERB = 15
    PREDICATE = 16
    CLAUSE = 17
    ADVERBIAL_CLAUSE = 18
    RELATIVE = 19
    NOUN_CLAUSE = 20
    CONJUNCT = 21
    CONJUNCTION = 22
    AUXILIARY = 23
    PASSIVE_AUXILIARY = 24
    COPULA = 25
    EXPLETIVE = 26
    FIXED = 27
    PUNCTUATION = 28


_ROLES = {
    "nsubj": Role.SUBJECT,
    "csubj": Role.SUBJECT,
    "nsubj:pass": Role.PASSIVE_SUBJECT,
    "obj": Role.OBJECT,
    "compound:lvc": Role.OBJECT,
    "iobj": Role.INDIRECT,
    "obl": Role.OBLIQUE,
    "nmod": Role.OBLIQUE,
    "obl:agent": Role.AGENT,
    "nmod:poss": Role.POSSESSOR,
    "det:poss": Role.POSSESSOR,
    "det": Role.DETERMINER,
    "case": Role.CASE,
    "mark": Role.MARK,
    "compound:prt": Role.PARTICLE,
    "amod": Role.ADJECTIVE,
    "compound": Role.COMPOUND,
    "flat": Role.COMPOUND,
    "nummod": Role.NUMBER,
    "advmod": Role.ADVERB,
    "xcomp": Role.PREDICATE,
    "ccomp": Role.CLAUSE,
    "advcl": Role.ADVERBIAL_CLAUSE,
    "acl:relcl": Role.RELATIVE,
    "acl": Role.NOUN_CLAUSE,
    "conj": Role.CONJUNCT,
    "cc": Role.CONJUNCTION,
    "aux": Role.AUXILIARY,
    "aux:pass": Role.PASSIVE_AUXILIARY,
    "cop": Role.COPULA,
    "expl": Role.EXPLETIVE,
    "fixed": Role.FIXED,
    "punct": Role.PUNCTUATION,
}


class Via(IntEnum):
    """The construction through which a word reaches its head."""

    DIRECT = 0
    PASSIVE = 1
    RELATIVE = 2
    PARTICIPLE = 3
    COORDINATION = 4
    COPULA = 5


def role_of(relation: str) -> Role:
    """The role of a UD relation, with or without a subtype."""
    return _ROLES.get(relation) or _ROLES.get(relation.partition(":")[0], Role.OTHER)


@cache
def bits(*codes: int) -> int:
    """A set of roles or tags as one number."""
    return sum(1 << code for code in set(codes))


_ONE = np.uint32(1)


def among(codes: Array, allowed: int | Array) -> Array:
    """Whether each role or tag is in a set made by `bits`."""
    held: Array = (_ONE << codes) & allowed != 0
    return held


NOUNS = bits(TAG["NOUN"], TAG["PROPN"])
VERBS = bits(TAG["VERB"], TAG["AUX"])
