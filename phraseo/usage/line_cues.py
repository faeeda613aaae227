"""What a corpus line shows of its meaning, as columns: its form, and the words around it."""

from typing import NamedTuple, cast

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.family import Children
from phraseo.corpus.feature_bits import Feature
from phraseo.corpus.matcher import Matches
from phraseo.corpus.roles import NOUNS, TAG, VERBS, Role, among, bits
from phraseo.corpus.shard import Shard

REACH = 14
"""This many words on each side are a line's context."""
CONTENT = NOUNS | bits(TAG["VERB"], TAG["ADJ"])
_ROLES = (
    bits(Role.OBLIQUE, Role.AGENT),
    bits(Role.SUBJECT, Role.PASSIVE_SUBJECT),
    bits(Role.OBJECT, Role.INDIRECT),
    bits(Role.COMPOUND, Role.ADJECTIVE),
    bits(Role.CONJUNCT),
    bits(Role.ADVERB),
    bits(Role.RELATIVE, Role.NOUN_CLAUSE),
)


class LineCues(NamedTuple):
    """A row for each line. Words are positions in the shard, and -1 stands for none."""

    form: Array
    own: Array
    """The expression's noun, or else its last word; and its head."""
    neighbours: Array
    """The words that touch it, and those that the tree joins to it."""
    context: Array
    """The content words nearby."""


def surroundings(shard: Shard, first: Array, last: Array) -> tuple[Array, Array]:
    """The words before and after some stretches, nearest first; and only their content words."""
    sentences = shard.sentences(first)
    start, stop = shard.starts[sentences][:, None], shard.starts[sentences + 1][:, None]
    steps = np.arange(1, REACH + 1)
    around = np.hstack([first[:, None] - steps, last[:, None] + steps])
    around = np.where((around >= start) & (around < stop), around, -1)
    return around, np.where(among(shard.tags(around), CONTENT), around, -1)


def line_cues(matches: Matches) -> LineCues:
    """They are kept with the matches, since one screen asks for them several times."""
    kept = vars(matches)
    if "cues" not in kept:
        kept["cues"] = _read_cues(matches)
    return cast("LineCues", kept["cues"])


def _read_cues(matches: Matches) -> LineCues:
    shard, words, uses = matches.shard, matches.words, matches.uses
    first, last = matches.first, words.max(axis=1)
    around, context = surroundings(shard, first, last)

    top = np.where(
        shard.roles(matches.head) == Role.COPULA, shard.heads(matches.head), matches.head
    )
    above = np.where(shard.heads(top) == top, -1, shard.heads(top))
    is_verb = among(shard.tags(matches.head), VERBS)
    is_predicate = is_verb | uses.of_head.has(Role.COPULA) | (above < 0)
    clause = Children(shard, np.where(is_predicate, top, above), words)
    noun, nominal = uses.of_noun, among(shard.tags(matches.noun), NOUNS)
    joined = [
        above,
        clause.last(clause.being(Role.SUBJECT, Role.PASSIVE_SUBJECT)),
        clause.first(clause.being(Role.OBJECT)),
        clause.first(clause.being(Role.OBLIQUE) & (clause.children > last[clause.owners])),
        noun.last(noun.being(Role.ADJECTIVE, Role.COMPOUND, Role.POSSESSOR, Role.NUMBER)),
        noun.first(noun.being(Role.OBLIQUE)),
    ]
    neighbours = np.column_stack([around[:, [0, 1, REACH, REACH + 1]], *joined])

    lemmas = np.where(context < 0, -1, shard.lemma[context].astype(np.int64))
    gap = last - first + 1 - (words >= 0).sum(axis=1) - (nominal & is_verb & (uses.determiner > 0))
    after = np.where(around[:, REACH] < 0, TAG["PUNCT"], shard.tags(around[:, REACH]))
    form = [
        ~matches.like,
        *(gap > size for size in (0, 1, 3)),
        nominal & uses.adjective,
        nominal & noun.has(Role.OBLIQUE),
        nominal & noun.has(Role.RELATIVE, Role.NOUN_CLAUSE),
        uses.coordination,
        is_verb & uses.voice,
        matches.via > 0,
        shard.tags(matches.noun) == TAG["PROPN"],
        (lemmas == shard.lemma[matches.noun][:, None]).any(axis=1),
        (lemmas == shard.lemma[matches.head][:, None]).any(axis=1),
        after == TAG["PUNCT"],
        after == TAG["ADP"],
        among(after, NOUNS),
        around[:, 0] < 0,
        is_verb,
        is_predicate & ~is_verb,
        clause.any(clause.marked(Feature.NEGATIVE)),
        joined[2] >= 0,
        (shard.roles(words) == Role.CASE).any(axis=1, where=words >= 0),
        (words >= 0).sum(axis=1) > 2,
        (words >= 0).sum(axis=1) > 3,
        *(among(shard.roles(top), roles) & ~is_verb for roles in _ROLES),
    ]
    own = np.column_stack([matches.noun, matches.head])
    return LineCues(np.column_stack(form).astype(np.float32), own, neighbours, context)
