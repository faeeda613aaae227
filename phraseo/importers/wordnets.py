"""Telling a wordnet's format, and finding the multiword verbs in it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from phraseo.errors import InputError, one_of
from phraseo.files import PathLike, checksum, existing, open_binary, read_lines, stem
from phraseo.importers import multiwordnet, princeton
from phraseo.importers.bundles import (
    Member,
    fingerprint,
    is_bundle,
    named_members,
    read_bundle,
    read_member,
)
from phraseo.importers.lmf import languages_in, read_lmf
from phraseo.importers.omw import read_tab
from phraseo.interface import option
from phraseo.model.entry import Example, Sense
from phraseo.model.forms import identity_of
from phraseo.model.text import key, primary, some
from phraseo.model.wordnet import WordnetData, short_code

_LABELS = ("exemplifies", "domain_region", "domain_topic")
_TAB_NAME = re.compile(r"wn-[a-z]+-([a-z]{2,3})\.tab")


@dataclass(frozen=True)
class FoundWordnet:
    """A wordnet that is known by its content. `read` is called only if it is new."""

    name: str
    language: str
    checksum: str
    read: Callable[[], WordnetData]
    notes: tuple[str, ...] = ()


def find_wordnet(
    path: PathLike | None, language: str | None, encoding: str | None, usual_language: str = "en"
) -> FoundWordnet:
    """Among several wordnets, `language` chooses, or else `usual_language`."""
    place = existing(path) if path else princeton.installed_copy()
    name = stem(place)
    if not is_bundle(place):
        if place.name.lower() in princeton.FILES:
            raise InputError.at(place, None, "this is one file of a database. Name its folder.")
        with open_binary(place) as stream:
            xml = re.match(rb"[\s\0\x80-\xff]*<", stream.peek(200))
        lines = read_lines(place, encoding)
        data = (
            _lmf(read_member(place), language, encoding)
            if xml
            else read_tab(place, lines, language)
        )
        return FoundWordnet(name, data.language, checksum([place]), lambda: data)
    files = read_bundle(place, princeton.FILES.__contains__)
    found = named_members(place, lambda file: file.endswith(".xml") or _TAB_NAME.fullmatch(file))
    members = list({member.content: (file, member) for file, member in found}.values())
    if any(file.startswith("data.") for file in files):
        beside = sorted(_by_language(members).keys() - {"en"})
        if short_code(language or usual_language) not in beside:
            read = partial(princeton.read_princeton, files, language or "en", encoding)
            more = f"It also holds wordnets in {some(beside)}. Choose one with {option('lang')}."
            return FoundWordnet(
                name, language or "en", fingerprint(files), read, (more,) * bool(beside)
            )
    if len(members) == 1 and not files:
        (file, member), others = members[0], []
    else:
        language = language or usual_language
        (file, member), *others = _in_language(place, members, language)
        name = f"{name}-{language}"
    if file.endswith(".xml"):
        data, digest = _lmf(member, language, encoding), fingerprint({file: member})
    else:
        data = read_tab(Path(member.location), member.text(encoding).split("\n"), language)
        digest = xxh3_128_hexdigest(member.content)  # as for the same file on its own
    notes = tuple(
        f"There is another wordnet of this language. To import it, add /{_within(place, other)} "
        "to the path."
        for _, other in others
    )
    return FoundWordnet(name, data.language, digest, lambda: data, notes)


def _lmf(file: Member, language: str | None, encoding: str | None) -> WordnetData:
    if encoding:
        cause = f"XML states its own encoding. Import it without {option('encoding')}."
        raise InputError.at(file.location, None, cause)
    return read_lmf(file, language)


def _by_language(members: Iterable[tuple[str, Member]]) -> dict[str, list[tuple[str, Member]]]:
    held: dict[str, list[tuple[str, Member]]] = {}
    for file, member in members:
        if tab := _TAB_NAME.fullmatch(file):
            held.setdefault(short_code(tab[1]), []).append((file, member))
        else:
            for code in dict.fromkeys(languages_in(member)):
                held.setdefault(code, []).append((file, member))
    return held


def _in_language(
    place: Path, members: Iterable[tuple[str, Member]], language: str
) -> list[tuple[str, Member]]:
    """The wordnets of one language. As in NLTK, the main one is in a folder named for it."""
    if not (held := _by_language(members)):
        cause = (
            "it holds neither Princeton's files (data.noun, data.verb), nor WN-LMF, nor tab files "
            "named like wn-data-ita.tab. Name any other tab file itself."
        )
        raise InputError.at(place, None, cause)
    if (code := short_code(language)) not in held:
        cause = (
            f"it holds no wordnet in '{language}'. "
            f"Choose one with {option('lang')}: {', '.join(sorted(held))}."
        )
        raise InputError.at(place, None, cause)

    def is_main(member: Member) -> bool:
        folder = Path(member.location).parent.name.removeprefix("omw-")
        return bool(re.fullmatch("[a-z]{2,3}", folder)) and short_code(folder) == code

    main = [each for each in held[code] if is_main(each[1])] or held[code]
    if len(main) > 1:
        listed = ", ".join(_within(place, member) for _, member in main)
        cause = (
            f"it holds several wordnets in '{language}'. Add one of these to its path: {listed}."
        )
        raise InputError.at(place, None, cause)
    return main + [each for each in held[code] if each not in main]


def _within(place: Path, member: Member) -> str:
    return Path(member.location).relative_to(place).as_posix()


def find_multiwordnet(path: PathLike | None, language: str, encoding: str | None) -> FoundWordnet:
    code = one_of(primary(language), multiwordnet.LANGUAGES, "MultiWordNet language")
    place = existing(path) if path else multiwordnet.installed_copy()
    wanted = multiwordnet.dump_names(code).__contains__
    files = read_bundle(place, wanted) if is_bundle(place) else {}
    if (needed := f"{multiwordnet.LANGUAGES[code]}_synset.sql") not in files:
        cause = (
            f"it holds no {needed}. Name the folder of the dumps, "
            f"or another language with {option('lang')}."
        )
        raise InputError.at(place, None, cause)
    read = partial(multiwordnet.read_multiwordnet, files, code, encoding)
    return FoundWordnet(f"multiwordnet-{code}", code, fingerprint(files), read)


def multiword_senses(data: WordnetData) -> dict[str, dict[str, tuple[Sense, ...]]]:
    """The senses of each multiword verb, by language and form. Phrasets are free combinations."""
    verbs = [row for row in data.words if row[4] == "VERB" and " " in row[3] and not row[6]]
    verbs = [row for row in verbs if _is_form(row[3], row[2], data)]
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
            tuple(map(Example, (*data.sense_examples.get((synset, form), ()), *shown))),
            (synset,),
            frame=data.frames.get((synset, form), ""),
        )
        senses = found.setdefault(language, {})
        senses[form] = (*senses.get(form, ()), sense)
    return found


def _is_form(text: str, language: str, data: WordnetData) -> bool:
    try:
        return bool(identity_of(text, language))
    except InputError:
        data.skipped["verbs that are too long or too odd for an entry"] += 1
        return False


def _shows(example: str, form: str, irregular: dict[str, str]) -> bool:
    """Whether a synset's example uses this expression, and not one of its synonyms."""
    used = [irregular.get(word, word) for word in re.findall(r"\w+", key(example))]
    used += re.findall(r"\w+", key(example))
    needed = re.findall(r"\w+", re.sub(r"\b(some)?one('s|self)?\b", "", key(form)))
    stems = (word[: max(3, len(word) - 3)] for word in needed)
    return all(any(word.startswith(stem) for word in used) for stem in stems)
