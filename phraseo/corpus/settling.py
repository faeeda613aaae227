"""The corpus settles which matches of an expression count.

A typed tree is a guess, and so is the parser's. An expression also matches under any tree that a
good part of its worded uses were given. And its words with another determiner or number are a
variation of it only while they are few: otherwise they are a free combination, or another idiom.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from phraseo.arrays import is_in
from phraseo.corpus.batch import Batch
from phraseo.corpus.feature_bits import code
from phraseo.corpus.matcher import Unsettled, all_candidates
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Need, Template
from phraseo.model.language import language

VARIATION = 0.25
"""Other wordings count up to this share of the typed one."""
ESTABLISHED = 5
"""With no sense, they count unless the typed wording has so many uses, and a definite article that
it lacks has more: *chiudere un occhio* beside *chiudere gli occhi*. If an idiom has no article,
as in *fare colpo*, so many with one are enough. Light verb constructions vary freely, and English
is left to the estimate of literal lines."""
CLEAR_SHARE = 0.25
GOVERNED, GOVERNED_IF_COMMON = 0.2, 0.45
"""A preposition belongs to a verb if it follows this share of the verb's uses."""
COMMON_PREPOSITION = 0.004
"""It is common if it makes up this share of all words."""
TAKES_OBJECT = 0.15
"""With this share, it belongs to the verb after an object too: *accuse her of*."""
PASSIVE = 0.3
"""With this share of passives, an adverb or two small words may follow an object too."""
INFINITIVE = 0.75
"""Uses before an infinitive count if they make up this share, as with *ought to*."""
HELD_ROWS = 3_000_000
"""With more candidates than this, the shards are matched a second time, to save memory."""
_DEFINITE = code("determiner", "definite")
_NOT_DEFINITE = np.array([code("determiner", kind) for kind in ("none", "indefinite")])


class Totals(NamedTuple):
    of_lemmas: Callable[[Iterable[str]], dict[str, int]]
    shards: Sequence[Shard]
    scale: float = 1.0
    """How many times as much text a harvested expression's lines come from."""

    @property
    def words(self) -> int:
        return round(sum(shard.size for shard in self.shards) * self.scale)


def settle(shards: Sequence[Shard], batch: Batch, totals: Totals) -> None:
    """Note the verdicts in the batch."""
    size, held, rows = len(batch.templates), list[Unsettled](), 0
    like, unlike, definite, passive, infinitive, worded = np.zeros((6, size))
    prepositional = (batch.sizes == 2) & batch.asks(Need.THROUGH_SLOT).any(axis=1)
    side_by_side = batch.asks(Need.BESIDE).any(axis=1)
    distinctive = side_by_side & ((batch.sizes > 2) | (batch.content_words > 1))
    typed = batch.determiners[np.arange(size), batch.noun]
    watched = ~(batch.defined | batch.free | batch.light) & is_in(typed, _NOT_DEFINITE)
    watched &= any(language(shard.language).genders for shard in shards[:1])
    parses: Counter[int] = Counter()
    for each in all_candidates(shards, batch):
        found, rows = each.matches, rows + len(each.matches)
        like += np.bincount(found.template, found.sound & found.like, size)
        unlike += np.bincount(found.template, found.sound & ~found.like, size)
        if watched.any():
            other = found[found.sound & ~found.like & watched[found.template]]
            definite += np.bincount(other.template, other.uses.determiner == _DEFINITE, size)
        if distinctive.any():
            own = found[found.sound & found.like & distinctive[found.template]]
            passive += np.bincount(own.template, own.uses.voice, size)
        if prepositional.any():
            infinitive += np.bincount(found.template, found.sound & found.before_infinitive, size)
        worded += np.bincount(found.template, each.worded, size)
        keys = (found.template << 32 | each.parse)[each.worded & (each.parse > 0)]
        parses.update(
            dict(zip(*(c.tolist() for c in np.unique(keys, return_counts=True)), strict=True))
        )
        held = [*held, each] if rows <= HELD_ROWS else []
    is_bare = (typed == _NOT_DEFINITE[0]) & (definite >= ESTABLISHED)
    varied = unlike > VARIATION * like
    outnumbered = (like >= ESTABLISHED) & ((definite > like) | (is_bare & varied))
    narrow = np.where(batch.defined, varied, outnumbered) & ~batch.free
    narrow &= passive < np.maximum(PASSIVE * like, 2)
    beside = np.flatnonzero(narrow & side_by_side).tolist()
    clear = {key: n for key, n in parses.items() if n >= CLEAR_SHARE * worded[key >> 32]}
    asked = [*beside, *(key >> 32 for key in clear if key & 1)]
    uses = (
        totals.of_lemmas(n.lemma for at in asked for n in batch.templates[at].nodes)
        if asked
        else {}
    )
    for at in beside:
        template = batch.templates[at]
        narrow[at] = (
            like[at] + unlike[at] < TAKES_OBJECT * uses[template.nodes[template.head].lemma]
        )
    batch.narrow, batch.as_typed = narrow, (like + 1) / (like + unlike + 1)
    batch.no_infinitive = prepositional & (infinitive < INFINITIVE * (like + unlike))
    batch.parses = np.array(
        sorted(
            key
            for key, count in clear.items()
            if not key & 1 or _is_governed(batch.templates[key >> 32], count, uses, totals.words)
        ),
        np.int64,
    )
    batch.held, batch.settled = held if rows <= HELD_ROWS else None, True


def _is_governed(template: Template, count: int, uses: dict[str, int], words: int) -> bool:
    """Whether a typed particle is a preposition: in *revolve around*, but not in *work in*."""
    if sum(bool(node.needs & Need.CONTENT) for node in template.nodes) > 1:
        return True
    verb, word = (uses[template.nodes[at].lemma] for at in (template.head, template.dependent))
    return count >= verb * (GOVERNED_IF_COMMON if word > COMMON_PREPOSITION * words else GOVERNED)
