"""Wordnets as plain values: what a reader finds in the files, and the names of relations."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV", "p": "ADP", "c": "CCONJ"}
GAPS = ("GAP!", "PSEUDOGAP!")
ILI = re.compile(r"i[0-9]{1,9}")

INVERSES = {
    "hypernym": "hyponym",
    "instance_hypernym": "instance_hyponym",
    "holonym": "meronym",
    "holo_member": "mero_member",
    "holo_part": "mero_part",
    "holo_substance": "mero_substance",
    "entails": "is_entailed_by",
    "causes": "is_caused_by",
    "domain_topic": "has_domain_topic",
    "domain_region": "has_domain_region",
    "exemplifies": "is_exemplified_by",
    "pertainym": "has_pertainym",
    "participle": "has_participle",
} | {kind: kind for kind in ("antonym", "similar", "also", "attribute", "derivation")}
"""The Global WordNet Association's names. Only the direction on the left is stored."""
_STORED_AS = {inverse: kind for kind, inverse in INVERSES.items()}

POINTERS = {
    "@": "hypernym",
    "~": "hyponym",
    "@i": "instance_hypernym",
    "~i": "instance_hyponym",
    "#m": "holo_member",
    "%m": "mero_member",
    "#p": "holo_part",
    "%p": "mero_part",
    "#s": "holo_substance",
    "%s": "mero_substance",
    "*": "entails",
    ">": "causes",
    ";c": "domain_topic",
    "-c": "has_domain_topic",
    ";r": "domain_region",
    "-r": "has_domain_region",
    ";u": "exemplifies",
    "-u": "is_exemplified_by",
    "\\": "pertainym",
    "<": "participle",
    "!": "antonym",
    "&": "similar",
    "$": "similar",
    "^": "also",
    "=": "attribute",
    "+": "derivation",
}
"""Princeton's symbols, which MultiWordNet shares."""

LABELLING = ("domain_", "has_domain_", "exemplifies", "is_exemplified_by")
"""How the names of the relations begin that give a usage, region or topic label."""
LANDMARKS = {
    "pwn16": "05353328-n 10989410-n 00949872-v 01894022-v 01523796-a 02887067-a 00510296-r",
    "pwn30": "07581132-n 15300051-n 01389329-v 02772310-v 01656416-a 03155306-a 00516492-r",
    "pwn31": "07595352-n 15325294-n 01391983-v 02778268-v 01662621-a 03167317-a 00519025-r",
}
"""Offsets from the middle and the end of each file. Any change to a file moves those after it."""

_EXAMPLES = re.compile(r"""(?:^|[;:]\s*)(["'])""")


_THREE_LETTERS = (
    "als:sq arb:ar bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de ell:el eng:en est:et eus:eu "
    "fas:fa fin:fi fra:fr gle:ga glg:gl heb:he hin:hi hrv:hr hun:hu ind:id isl:is ita:it jpn:ja "
    "kor:ko lat:la lav:lv lit:lt mlt:mt nld:nl nno:nn nob:nb pol:pl por:pt ron:ro rus:ru slk:sk "
    "slv:sl spa:es srp:sr swe:sv tha:th tur:tr ukr:uk vie:vi zsm:ms"
)
_SHORT_CODES = {pair[:3]: pair[4:] for pair in _THREE_LETTERS.split()}


def short_code(tag: str) -> str:
    """A wordnet's language as lexicons name it: `it` for `ita`, `en` for `en-GB`."""
    code = re.split("[-_]", tag.strip().lower())[0]
    if not re.fullmatch("[a-z]{2,3}", code):
        raise ValueError(f"'{tag}' is not a language code.")
    return _SHORT_CODES.get(code, code)


def spelled(word: str) -> str:
    """A wordnet's word as people write it."""
    return " ".join(word.replace("_", " ").replace("\x92", "'").split())


def release_with(offsets: Collection[str]) -> str | None:
    """Which of Princeton's releases has these offsets, each written as `00358431-v`."""
    fitting = (
        name for name, marks in LANDMARKS.items() if all(m in offsets for m in marks.split())
    )
    return next(fitting, None)


def split_gloss(gloss: str) -> tuple[str, str]:
    """A gloss's definition, and its quoted examples, one a line.

    >>> split_gloss('stop living; "it died"; "they perished"')
    ('stop living', 'it died\\nthey perished')
    """
    if not (start := _EXAMPLES.search(gloss)):
        return gloss.strip(), ""
    quote, rest = start[1], gloss[start.end() :]
    if quote == '"':
        examples = rest.split('"')[::2]
    else:  # an apostrophe can stand inside single quotes
        examples = [each.strip("'; ") for each in re.split(r"'\s*;\s*'", rest)]
    return gloss[: start.start()].strip(), "\n".join(filter(None, map(str.strip, examples)))


@dataclass
class WordnetData:
    """What a reader found. Rows are plain tuples, in the order of their tables' columns."""

    language: str
    version: str = ""
    licence: str = ""
    synsets: list[tuple[str, str, str, str, bool]] = field(default_factory=list)
    """Id, language, definition, examples, and whether it is a lexical gap."""
    words: list[tuple[str, int, str, str, str, int, bool]] = field(default_factory=list)
    """Synset, position, language, form, UPOS, rank, and whether it is of a phraset."""
    relations: dict[tuple[str, str, str], None] = field(default_factory=dict)
    keys: list[tuple[str, str]] = field(default_factory=list)
    frames: dict[tuple[str, str], str] = field(default_factory=dict)
    """By synset and form."""
    sense_examples: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """Likewise."""
    irregular: dict[str, str] = field(default_factory=dict)
    """The lemmas of irregular verb forms."""
    skipped: Counter[str] = field(default_factory=Counter)
    unjoined: int = 0
    """Synsets that have no interlingual id, in a format that has a place for one."""

    def relate(self, synset: str, kind: str, target: str) -> None:
        stored = _STORED_AS.get(kind, kind)
        if stored != kind or (INVERSES.get(kind) == kind and target < synset):
            synset, target = target, synset
        if synset != target:
            self.relations[synset, stored, target] = None

    def drop_dangling(self, known: Collection[str]) -> None:
        """Count and leave out the relations to synsets that are not `known`."""
        dangling = [row for row in self.relations if row[0] not in known or row[2] not in known]
        for row in dangling:
            del self.relations[row]
        self.skipped["links to a missing synset"] += len(dangling)
