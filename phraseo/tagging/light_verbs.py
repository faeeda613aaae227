"""Light verb constructions that are no entries, for a lexicon that has no annotation."""

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.family import Children
from phraseo.corpus.feature_bits import code
from phraseo.corpus.pairs import find_pairs
from phraseo.corpus.roles import TAG, Role
from phraseo.model.language import language
from phraseo.model.patterns import VERB_OBJECT
from phraseo.tagging.knowledge import Knowledge
from phraseo.tagging.words import HashedWords, stacked

ACTION, CONCRETE = 0.5, 0.25
"""The least share of a noun's senses that are actions, and the most that are things."""
USUAL_VERB, KNOWN_NOUN = 0.05, 20
"""With counts, the verb must have this share of the uses of a noun that has so many."""


def light_verb_uses(text: HashedWords, knowledge: Knowledge) -> Array:
    """A row for each light verb whose object names an action, and which has no particle."""
    shard, pairs = text.shard, find_pairs(text.shard, VERB_OBJECT)
    verbs, nouns = pairs.head_words[0], pairs.dependent_words[-1]
    rules = language(shard.language)
    light = text.has_lemma(verbs, rules.event_verbs or rules.light_verbs)
    verbs, nouns = verbs[light], nouns[light]
    action, _, mental, concrete, _, verbal, listed, _ = knowledge.classes[text.lemma[nouns]].T
    derived = (verbal > 0) | text.names_action(nouns)
    kept = (listed > 0) | (derived & (action + mental >= ACTION) & (concrete <= CONCRETE))
    typical = (listed > 0) & (pairs.uses.determiner[light] == code("determiner", "indefinite"))
    kept &= typical | ~text.has_lemma(verbs, rules.auxiliaries)  # *have* takes any noun
    kept &= (shard.tags(nouns) == TAG["NOUN"]) & (shard.tags(verbs) == TAG["VERB"])
    kept &= ~Children(shard, verbs).has(Role.PARTICLE, Role.PREDICATE)
    cells = knowledge.contingency(text, verbs, nouns)
    kept &= typical | (cells.dependent < KNOWN_NOUN) | (cells.pair >= USUAL_VERB * cells.dependent)
    return stacked([np.column_stack([verbs, nouns])[kept]])
