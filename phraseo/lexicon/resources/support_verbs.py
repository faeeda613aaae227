"""Whether a verb only supports its noun, as the counts show it: *aver voglia*, not *aver luogo*."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.counts import PairCounts
from phraseo.measures.fixedness import MIN_USES
from phraseo.model import patterns
from phraseo.model.language import Language

LIGHT_SHARE = 0.5
"""A noun names a state or an action if light verbs have this share of its uses as an object."""
OWN_SHARE = 0.15
"""Any verb can support a noun of action that it governs in this share of those uses."""
VARIED_SHARE = 0.12
"""A noun keeps its meaning if this share of the pair's uses leave the commonest pattern."""


def names_action(noun: str, known: Language, pairs: PairCounts) -> bool:
    """Whether a noun is listed as an action, ends like one, or has the stem of a common verb."""
    if noun in known.action_nouns or noun.endswith(tuple(known.action_noun_endings)):
        return True
    verbs, nouns = pairs[patterns.VERB_REFLEXIVE], pairs[patterns.VERB_OBJECT]
    stem = noun[:-1] if len(noun) > 4 else noun
    first, last = bisect_left(verbs.heads, stem), bisect_left(verbs.heads, f"{stem}\uffff")
    alike = [at for at in range(first, last) if len(verbs.heads[at]) <= len(noun) + 2]
    as_verb = verbs.head_frequency(np.array(alike, int)).sum()
    return bool(2 * as_verb > nouns.dependent_frequency(nouns.dependents.find_all([noun]))[0])


def are_supported(units: Sequence[patterns.Pair], known: Language, pairs: PairCounts) -> Array:
    """For verbs with their objects. English has lists instead: any noun may be a verb there."""
    if not (units and known.genders):
        return np.zeros(len(units), bool)
    counts, size = pairs[patterns.VERB_OBJECT], len(patterns.NOUN_PATTERNS)
    verbs, nouns = counts.find(units)
    light = np.meshgrid(counts.heads.find_all(sorted(known.light_verbs)), nouns)
    uses, objects = counts.frequency(verbs, nouns), counts.dependent_frequency(nouns)
    own, pooled = counts.patterns(verbs, nouns, size), counts.patterns(*light, size).sum(axis=1)
    seen = np.where(uses[:, None] >= 2 * MIN_USES, own, own + pooled)
    varied = seen.max(axis=1) < (1 - VARIED_SHARE) * seen.sum(axis=1)
    is_light = np.array([verb in known.light_verbs for verb, _ in units])
    found = varied & is_light & (counts.frequency(*light).sum(axis=1) >= LIGHT_SHARE * objects)
    countable = own.argmax(axis=1) == patterns.NOUN_PATTERNS.index(("indefinite", "singular"))
    for at in np.flatnonzero(countable & (is_light | (uses >= OWN_SHARE * objects))).tolist():
        found[at] |= names_action(units[at][1], known, pairs)
    return np.asarray(found & (seen.sum(axis=1) >= MIN_USES))
