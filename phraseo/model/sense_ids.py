"""Recognising the senses of a file as those that the lexicon has, so that their ids last."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from uuid import NAMESPACE_URL, uuid5

from phraseo.model.entry import Sense
from phraseo.model.text import key

NAMESPACE = uuid5(NAMESPACE_URL, "urn:phraseo:entry")
KEYED = "key-"
CORRECTED = 60
"""Two definitions from one file that are this alike, of 100, are one sense, corrected."""
REPEATED = 90
"""The same, for a definition from another source that an editor has changed or removed."""


def keyed(source_key: str) -> str:
    """What a reader puts in `Sense.id` for a sense that has a key in its own file."""
    return KEYED + uuid5(NAMESPACE, source_key).hex


def wording(sense: Sense) -> str:
    """What a sense says, without its case and punctuation."""
    return " ".join(re.findall(r"\w+", key(sense.definition))) or " ".join(sense.synsets)


def recognised(
    entry_id: str,
    senses: Sequence[Sense],
    before: Sequence[Sense],
    elsewhere: Sequence[Sense] = (),
    overruled: Sequence[Sense] = (),
) -> list[Sense]:
    """The senses with their lasting ids. One that is new gets an id made from its key or its text.

    `before` are the same file's earlier senses. `elsewhere` are other senses of the entry, and
    `overruled` those of them that an editor changed or removed.
    """
    fresh = [_fresh_id(entry_id, sense) for sense in senses]
    ids = {at: s.id for at, s in enumerate(senses) if s.id and not s.id.startswith(KEYED)}

    def match(known: Sequence[Sense], fit: Callable[[int, Sense], float], least: float = 1) -> None:
        free = [at for at in range(len(senses)) if at not in ids]
        pairs = [(-fit(at, old), at, n) for at in free for n, old in enumerate(known)]
        for misfit, at, number in sorted(pairs):
            if -misfit >= least and at not in ids and known[number].id not in ids.values():
                ids[at] = known[number].id

    def same(at: int, old: Sense) -> float:
        new = senses[at]
        alike = wording(new) == wording(old) and (bool(wording(old)) or new.frame == old.frame)
        return alike * (1 + (new.synsets == old.synsets) + (new.frame == old.frame))

    def by_key(at: int, old: Sense) -> float:
        return fresh[at] == old.id or not set(senses[at].synsets).isdisjoint(old.synsets)

    def similarity(at: int, old: Sense) -> float:
        from rapidfuzz.fuzz import ratio

        return ratio(wording(senses[at]), wording(old)) if old.definition else 0

    if before or elsewhere:
        match(before, same)
        match(before, by_key)
        match(before, similarity, CORRECTED)
        match(
            elsewhere,
            lambda at, old: (
                same(at, old) * (old.frame in ("", senses[at].frame) or not senses[at].frame)
            ),
        )
        match(overruled, lambda at, old: max(similarity(at, old), 100 * by_key(at, old)), REPEATED)
        left = [at for at in range(len(senses)) if at not in ids]
        unmatched = [at for at, old in enumerate(before) if old.id not in ids.values()]
        if len(left) == 1 and left == unmatched and not senses[left[0]].id:
            ids[left[0]] = before[left[0]].id  # rewritten in its place
    taken = {*ids.values(), *(old.id for old in (*before, *elsewhere))}
    for at, own in enumerate(fresh):
        while at not in ids and own in taken:
            own = str(uuid5(NAMESPACE, own))
        taken.add(ids.setdefault(at, own))
    return [replace(sense, id=ids[at]) for at, sense in enumerate(senses)]


def _fresh_id(entry_id: str, sense: Sense) -> str:
    name = sense.id or "\t".join((sense.definition, sense.frame, *sense.synsets))
    return str(uuid5(NAMESPACE, f"{entry_id}\t{name}"))
