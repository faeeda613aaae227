"""What differs between two states of an entry, in words."""

from collections.abc import Callable, Iterator, Sequence

from phraseo.model.entry import Entry, Sense
from phraseo.model.notation import constraint_text, link_text


def differences(old: Entry, new: Entry, form_of: Callable[[str], str]) -> list[str]:
    """`form_of` gives the form of a linked entry from its id."""
    found = list(_fields(old, new, ("form", "category", "status", "note")))
    if old.form == new.form and old.components != new.components:
        found.append("analysis changed")
    found += _evidence(old, old, new, new)
    links = ([link_text(link, form_of(link.target)) for link in e.links] for e in (old, new))
    found += _items("link", *links)
    earlier = {sense.id: sense for sense in old.senses}
    for number, sense in enumerate(new.senses, 1):
        before = earlier.pop(sense.id, None)
        if before is None:
            found.append(f"sense {number} added: {_gist(sense)}")
            continue
        inside = (
            *_fields(before, sense, ("definition", "frame", "category", "citation", "licence")),
            *_items("label", before.labels, sense.labels),
            *_items("synset", before.synsets, sense.synsets),
            *_evidence(before, old, sense, new),
        )
        found += (f"sense {number} {difference}" for difference in inside)
    found += (f"sense removed: {_gist(sense)}" for sense in earlier.values())
    if not found and old.senses != new.senses:
        found.append("senses rearranged")
    return found + list(_items("source", old.sources, new.sources))


def _gist(sense: Sense) -> str:
    return sense.definition or ", ".join(sense.synsets) or "(no definition)"


def _fields(old: object, new: object, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        before, after = getattr(old, name), getattr(new, name)
        if before != after:
            yield f"{name}: {before or '(none)'} → {after or '(none)'}"


def _items(what: str, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    yield from (f"{what} removed: {item}" for item in old if item not in new)
    yield from (f"{what} added: {item}" for item in new if item not in old)


def _evidence(old: Entry | Sense, was: Entry, new: Entry | Sense, now: Entry) -> Iterator[str]:
    yield from _items(
        "constraint",
        [constraint_text(each, was) for each in old.constraints],
        [constraint_text(each, now) for each in new.constraints],
    )
    yield from _items("example", *([each.text for each in side.examples] for side in (old, new)))
