"""A sample of an expression's uses, each with the words around it that a citation may need."""

from collections.abc import Sequence
from enum import IntFlag, auto
from typing import NamedTuple

import numpy as np

from phraseo.arrays import Array, locate, spread
from phraseo.corpus.family import Children
from phraseo.corpus.feature_bits import Feature, code, value_of
from phraseo.corpus.lines import example_quality, written
from phraseo.corpus.matcher import Matches, pair_matches
from phraseo.corpus.pairs import patterns_of, reflexives
from phraseo.corpus.reflexives import are_reflexive
from phraseo.corpus.roles import TAG, UPOS, VERBS, Role, Via, among, bits
from phraseo.corpus.shard import Shard
from phraseo.model import patterns
from phraseo.model.language import language

SAMPLE = 40
"""About this many uses of a pair decide its wording."""
SUBJECT_SHARE = 0.25
FOLLOWING = 4
"""So many words after an expression are offered, whatever their place in the tree."""
INNER = bits(Role.DETERMINER, Role.POSSESSOR, Role.ADJECTIVE, Role.COMPOUND, Role.NUMBER)
INNER |= bits(Role.CASE, Role.CONJUNCTION, Role.FIXED)
_OUTER = INNER | bits(Role.OBJECT, Role.OBLIQUE, Role.PREDICATE, Role.ADVERB, Role.EXPLETIVE)
_OUTER |= bits(Role.CONJUNCT, Role.NOUN_CLAUSE, Role.INDIRECT)
_ARGUMENTS = bits(Role.OBJECT, Role.INDIRECT, Role.OBLIQUE)
_ARTICLES = {code("determiner", "definite"): "Def", code("determiner", "indefinite"): "Ind"}


class Sign(IntFlag):
    """What the clause of a use shows."""

    NEGATED = auto()
    HIDDEN_OBJECT = auto()
    """The verb's object is a passive's subject, a clause, or hangs from a governing verb."""
    NO_SUBJECT = auto()
    """The pair's noun cannot be the verb's subject."""
    CAUSED = auto()
    """The verb completes a causative: *faire sauter*."""
    MISPARSED = auto()
    """The verb has an article or a second object, or is a participle that stands alone."""


class CorpusWord(NamedTuple):
    position: int
    head: int
    role: int
    relation: str
    upos: str
    lemma: str
    form: str
    features: str
    feature_bits: int
    definite: str
    """`Def` or `Ind` for an article."""
    token: str
    """The contraction of two words that it opens, if any."""
    agency: float = 0
    """For a noun, the share of its uses with verbs in which it is a subject or a recipient."""


class CitedUse(NamedTuple):
    own: list[int]
    """The positions of the expression's words, the head first."""
    words: list[CorpusWord]
    """Those words, then their dependents, then the dependents of these."""
    plain: bool
    """Whether it is active, and in no relative clause."""
    bound: bool
    """Whether its possessor is the subject."""
    quality: float
    digest: int
    signs: int = 0
    subject: CorpusWord | None = None
    beside: Sequence[CorpusWord] = ()
    """The words just before and after the expression, where trees cannot be trusted."""

    def with_reflexive(self) -> "CitedUse":
        """With the expression's pronouns taken as reflexive."""
        words = [
            word._replace(feature_bits=word.feature_bits | Feature.REFLEXIVE)
            if word.upos == "PRON" and word.position in self.own
            else word
            for word in self.words
        ]
        return self._replace(words=words)


def sampled_uses(
    matches: Matches, frequencies: Array | None = None, grow: bool = False
) -> list[tuple[int, CitedUse]]:
    """Uses with the numbers of their templates. With `frequencies`, about `SAMPLE` of each."""
    shard = matches.shard
    if frequencies is not None:  # whether a use is drawn does not depend on the other templates
        digests = shard.arrays["digest"][shard.sentences(matches.head)]
        matches = matches[(digests >> 40) / 2**24 * frequencies[matches.template] < SAMPLE]
    if not matches:
        return []
    own = [
        [head, *(at for at in row if at >= 0 and at != head)]
        for head, row in zip(matches.head.tolist(), matches.words.tolist(), strict=True)
    ]
    sentences = shard.sentences(matches.head)
    columns = (
        _surroundings(matches, own, (_OUTER, INNER) if grow else (INNER,)),
        ((matches.via == Via.DIRECT) & ~matches.uses.voice).tolist(),
        matches.uses.bound.tolist(),
        example_quality(shard, sentences).score.tolist(),
        shard.arrays["digest"][sentences].tolist(),
        *(_clauses(matches) if grow and language(shard.language).loose_trees else ()),
    )
    return list(zip(matches.template.tolist(), map(CitedUse, own, *columns), strict=True))


def pair_uses(
    relation: str,
    pairs: Sequence[patterns.Pair],
    frequencies: Array,
    grow: bool,
    shard: Shard,
    only: Array | None = None,
) -> list[tuple[int, CitedUse]]:
    """`only` names one pattern for each pair."""
    found = pair_matches(shard, relation, pairs)
    if only is not None:
        found = found[patterns_of(relation, found.uses) == only[found.template]]
    return sampled_uses(found, frequencies, grow)


def is_subject(
    pair: patterns.Pair, uses: Sequence[CitedUse], frequency: int, shards: Sequence[Shard]
) -> bool:
    """Whether the object of a pair is really its subject: *spunta l'alba*. Few uses rule it out,
    and the parser often saw it itself."""
    against = sum(bool(use.signs & Sign.NO_SUBJECT) for use in uses)
    if not language(shards[0].language).loose_trees or against > SUBJECT_SHARE * len(uses):
        return False
    seen = sum(_subject_lines(shard, *pair) for shard in shards)
    return seen >= max(1 + bool(against), SUBJECT_SHARE * frequency)


def _subject_lines(shard: Shard, verb: str, noun: str) -> int:
    """How often a noun is the subject of a verb that has no object."""
    nouns = shard.occurrences(noun)
    verbs = shard.heads(nouns[shard.roles(nouns) == Role.SUBJECT])
    verbs = verbs[shard.roles(verbs) != Role.CONJUNCT]  # these share another verb's subject
    clause = Children(shard, verbs[shard.lemma[verbs] == shard.lemmas.find(verb)])
    return int((~clause.has(Role.OBJECT) & ~clause.any(reflexives(clause))).sum())


def _clauses(matches: Matches) -> tuple[list[int], list[CorpusWord | None], list[list[CorpusWord]]]:
    """The signs, the subject and the neighbours of each use."""
    shard, clause = matches.shard, matches.uses.of_head
    subject = clause.last(clause.being(Role.SUBJECT))
    having = np.flatnonzero(subject >= 0)
    subjects = [own[0] if own else None for own in _words_by_row(matches, having, subject[having])]
    near = matches.dependent[:, None] + np.arange(-2, FOLLOWING + 1)
    rows, columns = np.nonzero(shard.sentences(near) == shard.sentences(matches.head)[:, None])
    return _signs(matches).tolist(), subjects, _words_by_row(matches, rows, near[rows, columns])


def _signs(matches: Matches) -> Array:
    shard, uses, clause = matches.shard, matches.uses, matches.uses.of_head
    rules, own = language(shard.language), shard.feature_bits(matches.head)
    above = Children(shard, shard.heads(matches.head))
    completes = shard.roles(matches.head) == Role.PREDICATE
    causatives = shard.lemmas.find_all([*rules.causative_verbs])
    caused = completes & np.isin(shard.lemma[above.heads], causatives)
    helping = clause.being(Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.COPULA)
    finite, mood = own & int(Feature.FINITE) != 0, value_of(own, "mood")
    person = value_of(own, "person")
    disagrees = (own ^ shard.feature_bits(matches.dependent)) & int(Feature.PLURAL) != 0
    no_subject = finite & (disagrees | ((person > 0) & (person != code("person", "third"))))
    no_subject |= (mood == code("mood", "infinitive")) & ~completes & ~clause.any(helping)
    no_subject |= (own & int(Feature.PAST_PARTICIPLE) != 0) & clause.any(
        helping & (shard.lemma[clause.children] != shard.lemmas.find(rules.copula))
    )
    alone = (own & int(Feature.PAST_PARTICIPLE) != 0) & ~clause.any(helping)
    alone &= ~among(shard.tags(above.heads), VERBS) | (above.heads == matches.head)
    stray = clause.being(Role.DETERMINER) & (clause.tags == TAG["DET"])
    doubled = clause.being(Role.OBJECT) & ~clause.marked(Feature.REFLEXIVE)
    stray |= doubled & (shard.roles(matches.dependent) == Role.OBJECT)[clause.owners]
    holding = {
        Sign.NEGATED: uses.polarity == code("polarity", "negative"),
        Sign.HIDDEN_OBJECT: uses.voice
        | clause.has(Role.CLAUSE)
        | (caused & above.has(Role.OBJECT)),
        Sign.NO_SUBJECT: no_subject | uses.voice,
        Sign.CAUSED: caused,
        Sign.MISPARSED: alone | clause.any(stray),
    }
    return np.sum([int(sign) * holds for sign, holds in holding.items()], axis=0)


def _surroundings(
    matches: Matches, own: list[list[int]], depths: Sequence[int]
) -> list[list[CorpusWord]]:
    shard = matches.shard
    levels = [(np.arange(len(own)).repeat([*map(len, own)]), np.concatenate(own))]
    for roles in depths:
        above, children = shard.children(levels[-1][1])
        rows = levels[-1][0][above]
        kept = among(shard.roles(children), roles)
        kept &= (matches.words[rows] != children[:, None]).all(axis=1)
        kept &= ~_is_hyphenated(shard, shard.heads(children)) | (
            shard.heads(children) != children + 2
        )
        levels.append((rows[kept], children[kept]))
    return _words_by_row(matches, *map(np.concatenate, zip(*levels, strict=True)))


def _words_by_row(matches: Matches, rows: Array, at: Array) -> list[list[CorpusWord]]:
    shard = matches.shard
    ranges, lengths = locate(shard.arrays["range.position"], at), shard.arrays["range.length"]
    forms = shard.texts("forms", at)
    hyphenated = _is_hyphenated(shard, at) & (matches.words[rows] != at[:, None] - 2).all(axis=1)
    for place in np.flatnonzero(hyphenated).tolist():
        forms[place] = written(shard, at[place] - 2, at[place] + 1)[0].replace(" ", "")
    feature_bits = shard.feature_bits(at) & ~np.uint32(Feature.REFLEXIVE)
    feature_bits[are_reflexive(shard, at)] |= np.uint32(Feature.REFLEXIVE)
    words = map(
        CorpusWord,
        at.tolist(),
        shard.heads(at).tolist(),
        shard.roles(at).tolist(),
        [shard.relations[each] for each in shard.relation[at].tolist()],
        [UPOS[each] for each in shard.tags(at).tolist()],
        shard.lemmas.take(shard.lemma[at]),
        forms,
        shard.texts("features", at),
        feature_bits.tolist(),
        [
            _ARTICLES.get(kind, "")
            for kind in value_of(shard.feature_bits(at), "determiner").tolist()
        ],
        [
            shard.strings("range.forms")[each] if each >= 0 and lengths[each] == 2 else ""
            for each in ranges.tolist()
        ],
        _agency(shard, at, (matches.words[rows] != at[:, None]).all(axis=1)).tolist(),
    )
    found: list[list[CorpusWord]] = [[] for _ in range(len(matches))]
    for row, word in zip(rows.tolist(), words, strict=True):
        found[row].append(word)
    return found


def _agency(shard: Shard, words: Array, wanted: Array) -> Array:
    """People act and receive more often than things do. Only pronouns with genders need this."""
    found, starts = np.zeros(len(words)), shard.arrays["posting_starts"]
    if language(shard.language).genders:
        wanted &= (shard.tags(words) == TAG["NOUN"]) & among(shard.roles(words), _ARGUMENTS)
        lemmas, inverse = np.unique(shard.lemma[words[wanted]].astype(int), return_inverse=True)
        owners, postings = spread(starts[lemmas], starts[lemmas + 1])
        nouns = shard.arrays["postings"][postings].astype(np.intp)
        acts = among(shard.roles(nouns), bits(Role.SUBJECT, Role.INDIRECT))
        others = among(shard.roles(nouns), _ARGUMENTS) & among(
            shard.tags(shard.heads(nouns)), VERBS
        )
        acting, seen = (np.bincount(owners, each, len(lemmas)) for each in (acts, acts | others))
        found[wanted] = (acting / (seen + 2))[inverse]
    return found


def _is_hyphenated(shard: Shard, nouns: Array) -> Array:
    """Which nouns end a word that the corpus has cut at its hyphen, as *ahead* in *go-ahead*."""
    joined = shard.lemma[nouns - 1] == shard.lemmas.find("-")
    first = (nouns - 2).clip(0)
    return np.asarray(joined & (shard.heads(first) == nouns) & (shard.tags(first) != TAG["DET"]))
