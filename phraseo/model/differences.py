"""What differs between two states of an entry, in words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from phraseo.model.entry import Entry, Link, Sense
from phraseo.model.forms import tree_text
from phraseo.model.notation import constraint_text, link_text, translation_text


def differences(old: Entry, new: Entry, form_of: Callable[[str], str]) -> list[str]:
    """`form_of` gives the form of a linked entry from its id."""
    found = list(_fields(old, new, ("form", "category", "status", "note", "usage", "origin")))
    if old.components and old.components != new.components:
        found.append(f"tree: {tree_text(old)} → {tree_text(new)}")
    found += _evidence(old, old, new, new)
    links = ({k: _link(k, e, form_of(k.target)) for k in e.links} for e in (old, new))
    found += _links(*links)
    found += _items("comment", *([each.text for each in e.comments] for e in (old, new)))
    labelled = ([f"{a.word}={a.label}" for a in e.alternative_labels] for e in (old, new))
    found += _items("label of an alternative", *labelled)
    earlier = {sense.id: sense for sense in old.senses}
    for number, sense in enumerate(new.senses, 1):
        before = earlier.pop(sense.id, None)
        if before is None:
            found.append(f"sense {number} added: {gist(sense)}")
            continue
        inside = (
            *_fields(before, sense, ("definition", "frame", "category", "citation", "licence")),
            *_fields(before, sense, ("definition_language", "usage")),
            *[f"{'' if sense.apart else 'no longer '}kept apart"] * (before.apart != sense.apart),
            *_items("label", before.labels, sense.labels),
            *_items("synset", before.synsets, sense.synsets),
            *_items("translation", *([t.text for t in s.translations] for s in (before, sense))),
            *_evidence(before, old, sense, new),
        )
        found += (f"sense {number} {difference}" for difference in inside)
    found += (f"sense removed: {gist(sense)}" for sense in earlier.values())
    kept = {sense.id for sense in old.senses} & {sense.id for sense in new.senses}
    if len({tuple(sense.id for sense in e.senses if sense.id in kept) for e in (old, new)}) > 1:
        found.append("senses put in another order")
    if not found and replace(old, revision=new.revision) != new:
        found.append("credits or details changed")
    return found


def surplus(fuller: Entry, lesser: Entry, form_of: Callable[[str], str]) -> list[str]:
    """What one state has and the other lacks, named as things and not as changes."""
    found = differences(lesser, fuller, form_of)
    return [re.sub(r"(?s)^([^:]*?)(?: added: |: .*? → )", r"\1: ", each) for each in found]


def outline(entry: Entry) -> list[str]:
    """Enough to see that an entry was understood."""
    first = entry.senses[0] if entry.senses else Sense()
    labels = f"({', '.join(first.labels)}) " if first.labels else ""
    parts = [entry.category or "", labels + first.definition]
    return [*filter(None, parts), *[f"{len(entry.senses)} senses"] * (len(entry.senses) > 1)]


def gist(sense: Sense) -> str:
    return sense.definition or ", ".join(sense.synsets) or "(no definition)"


def _fields(old: object, new: object, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        before, after = getattr(old, name), getattr(new, name)
        if before != after:
            yield f"{name.replace('_', ' ')}: {before or '(none)'} → {after or '(none)'}"


def _items(what: str, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    yield from (f"{what} removed: {item}" for item in old if item not in new)
    yield from (f"{what} added: {item}" for item in new if item not in old)


def _link(link: Link, entry: Entry, target: str) -> str:
    text = link_text(replace(link, target_sense=""), target)
    number = entry.sense_number(link.sense)
    return text + f", from sense {number}" * bool(number) + ", to a sense" * bool(link.target_sense)


def _links(old: dict[Link, str], new: dict[Link, str]) -> Iterator[str]:
    """A link whose sense only has another number is the same link."""
    yield from (f"link removed: {text}" for link, text in old.items() if link not in new)
    yield from (f"link added: {text}" for link, text in new.items() if link not in old)


def _evidence(old: Entry | Sense, was: Entry, new: Entry | Sense, now: Entry) -> Iterator[str]:
    yield from _items(
        "constraint",
        [constraint_text(each, was) for each in old.constraints],
        [constraint_text(each, now) for each in new.constraints],
    )
    yield from _items("example", *([each.text for each in side.examples] for side in (old, new)))
    before = {each.text: each for each in old.examples}
    for number, example in enumerate(new.examples, 1):
        earlier = before.get(example.text, replace(example, translations=()))
        if earlier.locus != example.locus:
            was_cited, cited = (each.locus or "(none)" for each in (earlier, example))
            yield f"example {number} citation: {was_cited} → {cited}"
        translated = ([*map(translation_text, e.translations)] for e in (earlier, example))
        yield from _items(f"example {number} translation", *translated)
    after = [each.text for each in new.examples if each.text in before]
    if [text for text in before if text in after] != [*dict.fromkeys(after)]:
        yield "examples put in another order"
