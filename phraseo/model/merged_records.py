"""Two entries as one, with all that their sources said and offered."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import uuid4

from phraseo.model.amending import enriched, reshaped
from phraseo.model.entry import Entry
from phraseo.model.record import Record
from phraseo.model.statements import together
from phraseo.model.validation import checked


def merged_records(into: Record, other: Record) -> Record:
    moved = reshaped(other.entry, into.entry)
    held = {sense.id: sense for sense in into.entry.senses}
    added = (  # two senses with one id were one sense, and each may have been edited since
        replace(sense, id=str(uuid4())) if sense.id in held else sense
        for sense in moved.senses
        if held.get(sense.id) != sense
    )
    senses = (*into.entry.senses, *added)
    entry = checked(replace(enriched(into.entry, moved), senses=senses))

    def joined(ours: Mapping[str, Entry], theirs: Mapping[str, Entry]) -> dict[str, Entry]:
        both = {
            name: [each[name] for each in (ours, theirs) if name in each]
            for name in {*ours, *theirs}
        }
        return {name: replace(together(versions), id=entry.id) for name, versions in both.items()}

    said = joined(into.said, other.said)
    waiting = {*into.offered, *other.offered}
    latest = [{n: v for n, v in {**r.said, **r.offered}.items() if v} for r in (into, other)]
    offered = {name: joined(*latest).get(name) for name in waiting}
    overruled = joined(into.overruled, other.overruled)
    into = replace(into, not_variants=tuple(sorted({*into.not_variants, *other.not_variants})))
    return replace(into, entry=entry, edited=True, said=said, offered=offered, overruled=overruled)
