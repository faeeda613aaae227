"""Wiktextract's JSON Lines: the multiword entries of one language."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from rapidfuzz.fuzz import token_sort_ratio

from phraseo.errors import InputError
from phraseo.files import read_lines
from phraseo.importers.cross_references import Pointer, reference_in
from phraseo.importers.entry_lists import Listing
from phraseo.importers.json_lists import parsed
from phraseo.importers.translations import Translated, with_translations
from phraseo.interface import option
from phraseo.model.entry import Example, Link, Sense
from phraseo.model.forms import identity_of
from phraseo.model.language import language as language_rules
from phraseo.model.source import ImportReport
from phraseo.model.text import key, primary
from phraseo.model.validation import plain, typed_form
from phraseo.progress import track

Json = dict[str, Any]
LICENCE = "CC BY-SA 4.0"
INFLECTED = 60
"""An inflected form is at least this like its lemma, of 100."""
_OTHER = "single words and other languages"
_SINGLE_WORD = re.compile(r'\{"word": ?"[^" ]*",')
_SEVERAL_WORDS = re.compile(r'"word"\s*:\s*"(?:[^"\\ ]|\\.)*+ ')
_VERB = re.compile(r'"pos"\s*:\s*"verb"')
_VERBAL = {"verb": True, "noun": False, "adj": False, "adv": False, "prep_phrase": False}
_LINKS = {"synonyms": "synonym", "antonyms": "antonym"}
_KINDS = {
    **dict.fromkeys(("misspelling", "misconstruction"), "variant:error"),
    **dict.fromkeys(("ellipsis", "clipping"), "variant:truncation"),
    **dict.fromkeys(("synonym", "synonym-of"), "synonym"),
}
_NO_LABELS = ("alt-of", "alternative", "form-of", "no-gloss", *_KINDS)


def is_word(item: Any) -> bool:
    """Whether a JSON value is an entry or a redirect as Wiktextract writes them."""
    keys = item.keys() if isinstance(item, dict) else ()
    return any(
        all(k in keys for k in pair) for pair in (("word", "lang_code"), ("title", "redirect"))
    )


def dump_words(
    file: Path, language: str, encoding: str | None, report: ImportReport
) -> Iterator[tuple[int, Any]]:
    """The lines worth parsing. Most of a dump is ruled out by searching its text."""
    code, separable = primary(language), language_rules(language).separable_verbs
    for number, raw in enumerate(track(read_lines(file, encoding), f"Lines of {file.name}"), 1):
        if not (line := raw.strip()):
            continue
        if line[0] != "{" or line[-1] != "}":
            cause = "each line must be one whole JSON object. Is the file cut off, or indented?"
            raise InputError.at(file, number, cause)
        single = _SINGLE_WORD.match(line)
        if (
            (separable or not single)
            and f'"{code}"' in line
            and ((not single and _SEVERAL_WORDS.search(line)) or (separable and _VERB.search(line)))
        ):
            yield number, parsed(line, file, number)
        else:
            report.skipped[_OTHER] = report.skipped.get(_OTHER, 0) + 1


def listings(
    words: Iterable[tuple[int, Any]], file: Path, language: str, report: ImportReport
) -> list[Listing]:
    """One for each word class of each expression."""
    found: list[Listing] = []
    alternatives: dict[tuple[str, bool | None], list[Listing]] = {}
    skipped: Counter[str] = Counter()
    for number, word in words:
        try:
            if reason := _reason_to_skip(word, language):
                skipped[reason] += 1
                continue
            found.append(listing := _listing(word, language))
            forms = (
                f["form"] for f in word.get("forms") or () if "alternative" in f.get("tags", ())
            )
            for form in forms:
                alternatives.setdefault((key(form), listing.verbal), []).append(listing)
        except (ValueError, AttributeError, TypeError, KeyError, IndexError, InputError) as error:
            cause = f"this is not an entry as Wiktextract writes them ({error})."
            raise InputError.at(file, number, cause) from None
    for listing in found:
        for main in alternatives.get((key(listing.form), listing.verbal), ()):
            if not _is_variant(main, listing):
                listing.links.append(Link("variant", main.id))
    report.skipped = dict(Counter(report.skipped) + skipped)
    if not found:
        report.notes.append(
            f"No multiword entry has the language code '{language}'. See {option('lang')}."
        )
    return found


def _reason_to_skip(word: Json, language: str) -> str:
    form = word.get("word", "").strip()
    if word.get("pos", "").endswith("redirect"):
        return "redirects"
    if word.get("lang_code") != primary(language):
        return _OTHER
    if " " not in form and not (language_rules(language).separable_verbs and _separates(word)):
        return _OTHER
    if word.get("pos") == "name":
        return "proper names"
    if (senses := word.get("senses")) and all(_is_inflected(sense, form) for sense in senses):
        return "inflected forms"
    try:
        identity_of(typed_form(form), language)
    except InputError:
        return "forms that are too long or have no word"
    return ""


def _separates(word: Json) -> bool:
    """Whether a verb has a form that ends in its prefix: *aufgeben*, *gibt auf*."""
    forms = (each.get("form", "").split() for each in word.get("forms") or ())
    ends = {form[-1].rstrip("!") for form in forms if len(form) > 1}
    return word.get("pos") == "verb" and any(
        len(end) < len(word["word"]) - 2 and word["word"].startswith(end) for end in ends if end
    )


def _is_inflected(sense: Json, form: str) -> bool:
    """Wiktextract also fills `form_of` for a gloss that merely has the words "form of"."""
    lemmas = (each["word"] for each in sense.get("form_of") or ())
    return "form-of" in sense.get("tags", ()) or any(
        token_sort_ratio(lemma, form) >= INFLECTED for lemma in lemmas
    )


def _is_variant(listing: Listing, other: Listing) -> bool:
    """Two forms often list each other, but only one can be the variant."""
    named = (each for r in listing.references.values() for each, _ in r.readings(other.language))
    return other.id in named or Link("variant", other.id) in listing.links


def _listing(word: Json, language: str) -> Listing:
    listing = Listing(typed_form(word["word"]), language, _VERBAL.get(word.get("pos", "")))
    senses = [s for s in word.get("senses") or () if not _is_inflected(s, listing.form)]
    glossed = [sense for sense in senses if sense.get("glosses")]
    own = [_sense(sense) for sense in glossed]
    for written, sense in zip(glossed, own, strict=True):
        if reference := _reference(written, sense.definition):
            listing.references[sense.definition] = reference
    numbers = [str(sense.get("sense_index", "")) for sense in glossed]
    listing.senses = [
        replace(sense, citation=f"Wiktionary: {listing.form}", licence=LICENCE)
        for sense in with_translations(own, numbers, _translated(word))
    ]
    for holder in (word, *senses):
        for name, kind in _LINKS.items():
            for other in holder.get(name) or ():
                with suppress(InputError):
                    listing.link(Link(kind, other.get("word", "")))
    return listing


def _reference(sense: Json, gloss: str) -> Pointer | None:
    """The gloss may be in any language, so Wiktextract's own reading of it comes second only to
    the wordings that are known."""
    if (known := reference_in(gloss)) or not sense.get("alt_of"):
        return known
    target = sense["alt_of"][0]["word"]
    kind = next((_KINDS[tag] for tag in sense.get("tags", ()) if tag in _KINDS), "variant")
    return Pointer(kind, target + gloss.partition(target)[2])


def _translated(holder: Json) -> Iterator[Translated]:
    for each in holder.get("translations") or ():
        code = each.get("lang_code") or each.get("code") or ""
        about = each.get("sense") or "", str(each.get("sense_index", ""))
        yield Translated(each.get("word") or "", code, *about)


def _sense(sense: Json) -> Sense:
    """A subsense repeats the glosses above it, which it needs to be understood."""
    glosses, keys = sense["glosses"], sense.get("senseid") or sense.get("id") or ""
    labels = (label for name in ("tags", "raw_tags", "topics") for label in sense.get(name, ()))
    return Sense(
        definition=plain(glosses if isinstance(glosses, str) else " ".join(glosses)),
        labels=tuple(label.strip() for label in labels if label not in _NO_LABELS),
        examples=tuple(
            Example(example["text"].strip(), example.get("ref", "").rstrip(": "))
            for example in sense.get("examples") or ()
            if example.get("text")
        ),
        translations=tuple(each.translation for each in _translated(sense)),
        id=keys if isinstance(keys, str) else keys[-1],
    )
