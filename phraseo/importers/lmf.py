"""WN-LMF 1.0 to 1.4, the Global WordNet Association's XML format."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from phraseo.errors import InputError
from phraseo.importers.bundles import Member
from phraseo.importers.markup import read_elements
from phraseo.model.wordnet import GAPS, ILI, LABELLING, UPOS, WordnetData, short_code, spelled

_OLDER_NAMES = {
    "entail": "entails",
    "cause": "causes",
    "verb_group": "similar",
    "domain_category": "domain_topic",
    "domain_member_category": "has_domain_topic",
    "domain_member_region": "has_domain_region",
} | {
    f"{whole}_{side}nym": f"{side}_{whole}"
    for whole in ("part", "member", "substance")
    for side in ("holo", "mero")
}
_LANGUAGE = re.compile(rb"""<Lexicon\w*\s[^<>]*?\blanguage=["']([A-Za-z]{2,3})["'_-]""")


@dataclass(slots=True)
class _Synset:
    id: str
    language: str
    members: list[str]
    gap: bool
    definition: str = ""
    examples: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _LmfSense:
    synset: str
    entry: str
    language: str
    form: str
    upos: str
    rank: int
    phraset: bool
    frame_ids: list[str]
    examples: list[str] = field(default_factory=list)


def languages_in(file: Member) -> list[str]:
    return [short_code(code.decode()) for code in _LANGUAGE.findall(file.content)]


def read_lmf(file: Member, language: str | None) -> WordnetData:
    """Every lexicon of a file. `language` takes the place of the first one's, unless one has it."""
    later = languages_in(file)[1:] if language else []
    reader = _LmfReader(language, relabel=not (language and short_code(language) in later))
    read_elements(file, "LexicalResource", reader.opened, reader.closed)
    if not reader.synsets and not reader.senses:
        raise InputError.at(file.location, None, "it holds no synset and no sense.")
    return reader.finish()


class _LmfReader:
    def __init__(self, language: str | None, relabel: bool) -> None:
        self.data, self.relabel = WordnetData(language or ""), relabel
        self.synsets: dict[str, _Synset] = {}
        self.senses: dict[str, _LmfSense] = {}
        self.external: dict[str, str] = {}
        self.relations: list[tuple[str, str, str]] = []
        self.behaviours: list[tuple[str, str, str, str]] = []
        """Each frame with its id, the senses that it names, and the entry that it stands in."""
        self.languages: dict[str, str] = {}
        self.language = self.entry = self.form = self.upos = self.owner = ""
        self.lexicon = self.base = ("", "")
        self.rank = 0

    def opened(self, name: str, said: dict[str, str]) -> None:
        match name:
            case "Lexicon" | "LexiconExtension":
                self._begin_lexicon(said)
            case "Extends":
                self.base = (said.get("ref") or said["id"], said["version"])
            case "LexicalEntry" | "ExternalLexicalEntry":
                self.entry, self.form, self.rank = said["id"], "", 0
            case "Lemma":
                self.form = spelled(said["writtenForm"])
                self.upos = UPOS.get(said["partOfSpeech"], "X")
            case "Sense":
                self.owner, self.rank = said["id"], self.rank + 1
                stated = said.get("n", "")
                rank = int(stated) if stated.isdecimal() and len(stated) < 9 else self.rank
                free = said.get("lexicalized") == "false"
                self.senses[self.owner] = _LmfSense(
                    said["synset"],
                    self.entry,
                    self.language,
                    self.form,
                    self.upos,
                    rank,
                    free,
                    said.get("subcat", "").split(),
                )
            case "SyntacticBehaviour":
                frame = " ".join(said["subcategorizationFrame"].split())
                self.behaviours.append(
                    (frame, said.get("id", ""), said.get("senses", ""), self.entry)
                )
            case "Synset":
                self._begin_synset(said)
            case "ExternalSynset":
                self.owner = said["id"]
                self.external[self.owner] = _synset_id(self.owner, *self.base)
            case "ExternalSense":
                self.owner = said["id"]
            case "SynsetRelation" | "SenseRelation":
                kind = _OLDER_NAMES.get(said["relType"], said["relType"])
                if name == "SynsetRelation" or not kind.startswith(LABELLING):
                    self.relations.append((self.owner, kind, said["target"]))

    def closed(self, name: str, text: str) -> None:
        owner = self.synsets.get(self.owner) or self.senses.get(self.owner)
        if name.endswith("LexicalEntry"):
            self.entry = ""
        elif name == "Definition" and isinstance(owner, _Synset):
            owner.definition = owner.definition or text
        elif name == "Example" and owner and text.strip('"'):
            owner.examples.append(text.strip('"'))

    def _begin_lexicon(self, said: dict[str, str]) -> None:
        self.lexicon = (said["id"], said["version"])
        code = short_code(said["language"])
        if not self.languages:
            self.data.language = self.data.language or code
            self.languages[code] = self.data.language if self.relabel else code
            self.data.version, self.data.licence = said["version"], said.get("license", "")
        self.language = self.languages.get(code, code)

    def _begin_synset(self, said: dict[str, str]) -> None:
        if not self.language:
            raise ValueError("a <Synset> must stand in a <Lexicon>.")
        self.owner = said["id"]
        if self.owner in self.synsets:
            raise ValueError(f"the synset id '{self.owner}' is used twice.")
        name = _synset_id(self.owner, *self.lexicon)
        members, gap = said.get("members", "").split(), said.get("lexicalized") == "false"
        self.synsets[self.owner] = _Synset(name, self.language, members, gap)
        if ILI.fullmatch(ili := said.get("ili", "")):
            self.data.keys.append((name, ili))
        else:
            self.data.unjoined += 1

    def _frames(self) -> dict[str, list[str]]:
        """By sense. In 1.0 a frame names senses, or is its entry's. In 1.1 senses name it."""
        naming, of_entry, frames = defaultdict(list), defaultdict(list), defaultdict(list)
        for own, sense in self.senses.items():
            of_entry[sense.entry].append(own)
            for name in sense.frame_ids:
                naming[name].append(own)
        for frame, name, senses, entry in self.behaviours:
            for own in [*senses.split(), *naming[name]] or of_entry[entry]:
                frames[own].append(frame)
        return frames

    def finish(self) -> WordnetData:
        data, frames = self.data, self._frames()
        ids = self.external | {own: synset.id for own, synset in self.synsets.items()}
        for order, (own, sense) in enumerate(self.senses.items()):
            synset = self.synsets.get(sense.synset)
            if sense.synset not in ids:
                data.skipped["senses of a missing synset"] += 1
            elif sense.form in GAPS and synset:
                synset.gap = True
            elif not sense.form or sense.form in GAPS:
                data.skipped["senses of a word that is in another file"] += 1
            else:
                listed = synset.members if synset else []
                places = (listed.index(each) for each in (own, sense.entry) if each in listed)
                name, position = ids[sense.synset], next(places, len(listed) + order)
                word = (sense.language, sense.form, sense.upos, sense.rank, sense.phraset)
                data.words.append((name, position, *word))
                if own in frames:
                    data.frames[name, sense.form] = "; ".join(dict.fromkeys(frames[own]))
                if sense.examples:
                    data.sense_examples[name, sense.form] = sense.examples
        data.synsets = [
            (each.id, each.language, each.definition, "\n".join(each.examples), each.gap)
            for each in self.synsets.values()
        ]
        ends = ids | {own: ids.get(sense.synset, "") for own, sense in self.senses.items()}
        for origin, kind, target in self.relations:
            if ends.get(origin) and ends.get(target):
                data.relate(ends[origin], kind, ends[target])
            else:
                data.skipped["links to a missing synset"] += 1
        return data


def _synset_id(own: str, lexicon: str, version: str) -> str:
    """`oewn-2024-00359085-v`: the next version of a lexicon may give its ids to other synsets."""
    return "_".join(f"{lexicon}-{version}-{own.removeprefix(f'{lexicon}-')}".split())
