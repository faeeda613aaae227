"""DMLex 1.0 in JSON: one lexicographic resource, in one language."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import IO, Any

from phraseo.exporters.dictionary import Dictionary, credit, credits, part_of_speech
from phraseo.model.collation import alphabetical
from phraseo.model.definitions import language_of
from phraseo.model.entry import Entry, Example, Sense, Translation
from phraseo.model.notation import constraint_text, translation_text

Json = dict[str, Any]
_ROLES = {"variant": ("variant", "main")}
_LABEL_TYPES = {
    "family": "The entry and its confirmed variants, each with its frequency.",
    "category": "The PARSEME category of a verbal expression, or the kind of another.",
    "status": "How far editors have taken the entry.",
    "constraint": "What an editor states about one way in which the expression can vary.",
    "synset": "A wordnet synset that the sense belongs to.",
    "source": "Where the sense is from, and under which licence.",
    "frame": "The grammatical frame of the sense.",
    "usage": "A note on how the expression or the sense is used.",
    "alternative": "A usage label on one of the words that can stand in a place.",
    "example": "An example of the whole entry, which belongs to none of its senses.",
    "translation": "A translation of the whole entry, which belongs to none of its senses.",
}


def write_dmlex(dictionary: Dictionary, stream: IO[bytes]) -> None:
    language = dictionary.languages[0]
    head = {"title": dictionary.title, "langCode": language}
    stream.write(_json(head)[:-1] + b', "entries": [')
    translated: set[str] = set()
    relations: list[Json] = []
    labels: dict[str, None] = {}
    for number, entry in enumerate(dictionary.entries):
        written = _entry(entry, dictionary)
        stream.write((b",\n" if number else b"\n") + _json(written))
        for holder in (written, *written.get("senses", ())):
            labels.update(dict.fromkeys(holder.get("labels", ())))
            foreign = [
                *holder.get("headwordTranslations", ()),
                *holder.get("headwordExplanations", ()),
            ]
            foreign += (
                t for e in holder.get("examples", ()) for t in e.get("exampleTranslations", ())
            )
            translated.update(each["langCode"] for each in foreign)
        relations += _relations(entry, dictionary)
    tail = _filled(
        # The schema of the crosslingual module wants one, even with no translation.
        translationLanguages=sorted(translated) or [language],
        labelTypeTags=[{"tag": tag, "description": text} for tag, text in _LABEL_TYPES.items()],
        labelTags=[_label_tag(label, dictionary) for label in alphabetical(labels, language)],
        sourceIdentityTags=[
            {"tag": source.name, "description": f"{credit(source)} {source.licence}".strip()}
            for source in dictionary.sources
        ],
        relationTypes=[{"type": kind} for kind in sorted({each["type"] for each in relations})],
        relations=relations,
    )
    stream.write(b"\n], " + _json(tail)[1:] + b"\n")


def _json(value: Json) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _filled(**members: Any) -> Json:
    return {name: value for name, value in members.items() if value}


def _entry(entry: Entry, dictionary: Dictionary) -> Json:
    """DMLex keeps examples and translations in senses. Those of a whole entry go into its only
    sense. With several senses they are labels of the entry, so that no sense is invented."""
    senses, translations = entry.senses, _translations(entry, "", dictionary)
    labels = [f"status:{entry.status}", *_grammar(entry, entry)]
    labels += (f"alternative:{each.word}={each.label}" for each in entry.alternative_labels)
    labels += [f"usage:{entry.usage}"] * bool(entry.usage)
    labels += [f"family:{dictionary.families[entry.id]}"] if entry.id in dictionary.families else []
    if len(senses) > 1:
        labels += (f"translation:{translation_text(each)}" for each in translations)
        for each in entry.examples:
            more = (
                each.locus and f"@ {each.locus}",
                *(f"= {translation_text(t)}" for t in each.translations),
            )
            labels.append("\n".join(filter(None, (f"example:{each.text}", *more))))
    elif translations or entry.examples:
        only = senses[0] if senses else Sense()
        examples = (*dict.fromkeys((*only.examples, *entry.examples)),)
        senses = (
            replace(only, examples=examples, translations=(*only.translations, *translations)),
        )
    return _filled(
        id=entry.id,
        headword=entry.form,
        partsOfSpeech=[part_of_speech(entry)],
        labels=list(dict.fromkeys(labels)),
        placeholderMarkers=_placeholders(entry),
        senses=[_sense(sense, entry, dictionary) for sense in senses],
        etymologies=[{"description": entry.origin}] if entry.origin else [],
    )


def _sense(sense: Sense, entry: Entry, dictionary: Dictionary) -> Json:
    origins = ("; ".join(filter(None, (each.source, each.licence))) for each in credits(sense))
    labels = (
        *sense.labels,
        *[f"frame:{sense.frame}"] * bool(sense.frame),
        *_grammar(sense, entry),
        *[f"usage:{sense.usage}"] * bool(sense.usage),
        *(f"synset:{synset}" for synset in sense.synsets),
        *(f"source:{origin}" for origin in origins if origin),
    )
    code = language_of(sense, entry.language)
    own = code == entry.language
    linked = _translations(entry, sense.id, dictionary) if sense.id else []
    return _filled(
        id=sense.id,
        labels=list(dict.fromkeys(labels)),
        definitions=[{"text": sense.definition}] if sense.definition and own else [],
        headwordExplanations=[] if own else _texts([Translation(sense.definition, code)]),
        examples=_examples(sense.examples),
        headwordTranslations=_texts((*sense.translations, *linked)),
    )


def _grammar(holder: Entry | Sense, entry: Entry) -> list[str]:
    stated = [f"constraint:{constraint_text(each, entry)}" for each in holder.constraints]
    return [f"category:{holder.category}", *stated] if holder.category else stated


def _examples(examples: Iterable[Example]) -> list[Json]:
    return [
        _filled(
            text=each.text,
            sourceElaboration=each.locus,
            exampleTranslations=_texts(each.translations),
        )
        for each in examples
    ]


def _texts(translations: Iterable[Translation]) -> list[Json]:
    return [{"langCode": each.language, "text": each.text} for each in dict.fromkeys(translations)]


def _translations(entry: Entry, sense_id: str, dictionary: Dictionary) -> list[Translation]:
    """The entries of other languages are not in the file, so a link to one gives its wording."""
    return [
        Translation(target.form, target.language)
        for link, target in dictionary.links(entry, sense_id)
        if link.kind == "translation" and target.language != entry.language
    ]


def _placeholders(entry: Entry) -> list[Json]:
    markers, start = [], 0
    for part in entry.components:
        word = re.compile(rf"(?<!\w){re.escape(part.form)}(?!\w)") if part.slot else None
        if word and part.form and (found := word.search(entry.form, start)):
            markers.append({"startIndex": found.start(), "endIndex": (start := found.end())})
    return markers


def _relations(entry: Entry, dictionary: Dictionary) -> Iterable[Json]:
    for link in entry.links:
        if link.target in dictionary.included:
            roles = _ROLES.get(link.kind, ("", ""))
            ends = zip(
                (link.sense or entry.id, link.target_sense or link.target), roles, strict=True
            )
            yield _filled(
                type=link.full_kind,
                description=link.note,
                members=[_filled(ref=end, role=role) for end, role in ends],
            )


def _label_tag(label: str, dictionary: Dictionary) -> Json:
    kind, colon, _ = label.partition(":")
    kind = kind if colon and kind in _LABEL_TYPES else ""
    return _filled(tag=label, typeTag=kind, description=dictionary.labels.get(label))
