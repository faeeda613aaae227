"""Which uses of entries are tagged with no classifier. Silence is better than a guess."""

from dataclasses import replace

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.family import Children
from phraseo.corpus.roles import NOUNS, TAG, Role, among, bits
from phraseo.measures.arithmetic import logistic
from phraseo.model.language import language
from phraseo.tagging.knowledge import MOVEMENT, Knowledge
from phraseo.tagging.listing import UNDOUBTED, ListedEntries, ListedUses
from phraseo.tagging.words import HashedWords, places
from phraseo.usage.line_cues import REACH, surroundings

LIKELY = 0.65
"""An entry's use is tagged if it is at least so likely to be the expression. The estimate learned
from all entries alike, while text has more of the common ones, which are literal more often."""
MOVING = 0.25
"""With this share of senses that are movements, a verb's particle is mostly a direction."""
DOUBT = 1.4
"""Each doubt about a particle makes the odds of a literal use four times as high: a sign that it
gives a direction, or the lack of a parse."""
_OBJECT = NOUNS | bits(TAG["PRON"], TAG["DET"])


def clear_uses(
    text: HashedWords,
    uses: ListedUses,
    listing: ListedEntries,
    knowledge: Knowledge,
    threshold: float | None,
) -> ListedUses:
    """An editor's entries are kept. A list has many whose words also meet by chance."""
    uses = uses[listing.trusted[uses.entry]]
    phrasal, doubts = listing.phrasal[uses.entry], _directions(text, uses, knowledge)
    kept = np.ones(len(phrasal), bool)
    if not text.shard.parsed:
        kept = np.where(phrasal, _is_particle(text, uses) & (doubts == 0), True)
        kept &= ~np.isin(listing.categories[uses.entry], ("IAV", "MVC"))
        kept |= ~listing.unchecked[uses.entry]
        between = np.minimum(uses.head[:, None] + [1, 2], uses.bare.max(axis=1)[:, None])
        two_objects = (text.shard.tags(between) == [TAG["PRON"], TAG["DET"]]).all(axis=1)
        kept &= ~(phrasal & two_objects)  # *give me a leg up*
        doubts += 1
    doubted = uses.literal != UNDOUBTED
    uses = replace(uses, literal=uses.literal + DOUBT * doubts * (phrasal & doubted))
    uses = uses[kept & (~doubted | (logistic(-uses.literal) >= (threshold or LIKELY)))]
    uses = uses[np.unique(places(uses.words), return_index=True)[1]]
    light = np.char.startswith(listing.categories[uses.entry], "LVC")
    return uses[~(light & np.isin(uses.head, uses.head[~light]))]  # *take the risk into account*


def _directions(text: HashedWords, uses: ListedUses, knowledge: Knowledge) -> Array:
    """How many signs there are that a particle only says where to: *go up*, *bring it back*."""
    rules, particle = language(text.shard.language), uses.bare.max(axis=1)
    moves = knowledge.classes[text.lemma[uses.head]][:, MOVEMENT] >= MOVING
    moves |= text.has_lemma(uses.head, rules.intransitive_verbs)
    moves &= text.has_lemma(particle, rules.adverbial_particles | rules.spatial_particles)
    if text.shard.parsed:
        moves &= ~Children(text.shard, uses.head).has(Role.OBJECT, Role.PASSIVE_SUBJECT)
    return np.asarray(moves * 1 + text.has_lemma(particle, rules.spatial_particles))


def _is_particle(text: HashedWords, uses: ListedUses) -> Array:
    """With no parse: right after its verb, or after a short object and before no other."""
    shard, verb, last = text.shard, uses.head, uses.bare.max(axis=1)
    following = surroundings(shard, verb, last)[0][:, REACH]
    first, second = shard.tags(np.minimum(verb[:, None] + [1, 2], last[:, None])).T
    after_object = (last == verb + 2) & (first == TAG["PRON"])
    after_object |= (last == verb + 3) & (first == TAG["DET"]) & among(second, NOUNS)
    after_object &= (following < 0) | ~among(shard.tags(following), _OBJECT)
    bound = text.has_lemma(following, ["-", *language(shard.language).noun_prepositions])
    return np.asarray(((last == verb + 1) | after_object) & ~(bound & (following >= 0)))
