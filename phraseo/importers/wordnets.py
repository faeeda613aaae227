"""Telling a wordnet's format, and finding the multiword verbs in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from phraseo.errors import InputError
from phraseo.files import PathLike, existing
from phraseo.importers import princeton
from phraseo.importers.bundles import fingerprint, read_bundle
from phraseo.model.entry import Example, Sense
from phraseo.model.text import key
from phraseo.model.wordnet import WordnetData

_LABELS = ("exemplifies", "domain_region", "domain_topic")


@dataclass(frozen=True)
class Found:
    """A wordnet that is known by its content, and not yet read."""

    name: str
    language: str
    checksum: str
    read: Callable[[], WordnetData]


def find_wordnet(path: PathLike | None, language: str | None, encoding: str | None) -> Found:
    place = existing(path) if path else princeton.installed_copy()
    files = read_bundle(place, princeton.FILES.__contains__)
    if not files:
        raise InputError.at(place, None, "no wordnet")
    code = language or "en"
    read = partial(princeton.read_princeton, files, code, encoding)
    return Found("wordnet", code, fingerprint(files), read)


def multiword_senses(data: WordnetData) -> dict[str, dict[str, tuple[Sense, ...]]]:
    """The senses of each multiword verb, by language and form. Phrasets are free combinations."""
    verbs = [row for row in data.words if row[4] == "VERB" and " " in row[3] and not row[6]]
    wanted = {row[0] for row in verbs}
    glosses = {(row[0], row[1]): row[2:4] for row in data.synsets if row[0] in wanted}
    labelled = [row for row in data.relations if row[1] in _LABELS and row[0] in wanted]
    domains = {target for _, _, target in labelled}
    names = {row[0]: row[3] for row in data.words if row[0] in domains and row[1] == 0}
    labels: dict[str, tuple[str, ...]] = {}
    for synset, _, target in labelled:
        if target in names:
            labels[synset] = (*labels.get(synset, ()), names[target])
    found: dict[str, dict[str, tuple[Sense, ...]]] = {}
    for synset, _, language, form, *_ in sorted(verbs, key=lambda row: (row[3], row[5])):
        definition, examples = glosses.get((synset, language), ("", ""))
        shown = (text for text in examples.splitlines() if _shows(text, form, data.irregular))
        sense = Sense(
            definition,
            labels.get(synset, ()),
            tuple(map(Example, shown)),
            (synset,),
            frame=data.frames.get((synset, form), ""),
        )
        senses = found.setdefault(language, {})
        senses[form] = (*senses.get(form, ()), sense)
    return found


def _shows(example: str, form: str, irregular: dict[str, str]) -> bool:
    """Whether a synset's example uses this expression, and not one of its synonyms."""
    used = [irregular.get(word, word) for word in re.findall(r"\w+", key(example))]
    used += re.findall(r"\w+", key(example))
    needed = re.findall(r"\w+", re.sub(r"\b(some)?one('s|self)?\b", "", key(form)))
    stems = (word[: max(3, len(word) - 3)] for word in needed)
    return all(any(word.startswith(stem) for word in used) for stem in stems)
