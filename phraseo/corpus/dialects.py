"""Tables that say how an annotation scheme's tags and relations read in UD."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path

from phraseo.corpus.roles import TAG
from phraseo.errors import InputError, one_of
from phraseo.files import read_lines

UD_RELATIONS = frozenset(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp _""".split()  # noqa: SIM905
)
FOLDER = Path(__file__).parents[1] / "data" / "dialects"


@dataclass(frozen=True)
class Promotion:
    """A function word that heads a content word trades places with it."""

    dependents: Sequence[str]
    """The relations, in the scheme's own names, of the content word to the function word."""
    becomes: str
    """The UD relation that the function word gets."""
    head_tags: Sequence[str] = ()
    head_lemmas: Sequence[str] = ()
    tags: Sequence[str] = ()
    """The content word's UPOS tags; any, if none is listed."""
    role: str = ""
    """The content word's new relation, if it is not to inherit the function word's."""


@dataclass(frozen=True)
class Dialect:
    """docs/corpora.md describes the file that each of these is read from."""

    name: str
    description: str = ""
    relations: Mapping[str, str] = field(default_factory=dict)
    """A key is a relation, or a relation and the dependent's UPOS: `NMOD ADJ`."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """From XPOS or the UPOS column, to a UPOS and features: `NOUN Number=Plur`."""
    features: Mapping[str, str] = field(default_factory=dict)
    promotions: Sequence[Promotion] = ()
    chained_conjuncts: bool = False

    def relation(self, label: str, upos: str = "") -> str | None:
        """The UD relation for a label, or None if the scheme has no such label."""
        mapped = self.relations.get(f"{label} {upos}") or self.relations.get(label)
        return mapped or (label if label.partition(":")[0] in UD_RELATIONS else None)

    def tag(self, upos: str, xpos: str) -> tuple[str, str] | None:
        """The UPOS and the features that a word's tags imply, or None if they are unknown."""
        if upos in TAG and upos not in self.tags and (upos != "X" or xpos not in self.tags):
            return upos, ""
        prefixes = (f"{tag[:size]}*" for tag in (xpos, upos) for size in range(len(tag), 0, -1))
        for name in (xpos, upos, *prefixes):
            if name in self.tags:
                mapped, _, features = self.tags[name].partition(" ")
                return mapped, features
        return None


def dialect(name: str) -> Dialect:
    """A dialect that ships, by name, or a user's own, by the path of its .toml file."""
    if name.lower().endswith(".toml"):
        return _read(Path(name))
    return shipped()[one_of(name, shipped(), "dialect")]


@cache
def shipped() -> dict[str, Dialect]:
    files = sorted(FOLDER.glob("*.toml"), key=lambda file: (file.stem != "ud", file.stem))
    return {file.stem: _read(file) for file in files}


def recognise(rows: Sequence[Mapping[str, str]]) -> Dialect:
    """The dialect that knows most of these rows' labels and tags; UD, if it does as well as any."""
    labels = {row.get("DEPREL", "_") for row in rows}
    tags = {(row.get("UPOS", "_"), row.get("XPOS", "_")) for row in rows}

    def known(candidate: Dialect) -> int:
        return sum(candidate.relation(label) is not None for label in labels) + sum(
            candidate.tag(*pair) is not None for pair in tags
        )

    return max(shipped().values(), key=known)


def _read(file: Path) -> Dialect:
    try:
        table = tomllib.loads("".join(read_lines(file)))
        for name in table:
            one_of(name, [item.name for item in fields(Dialect)[1:]], "setting")
        table["promotions"] = tuple(Promotion(**rule) for rule in table.get("promotions", ()))
        read = Dialect(file.stem, **table)
        for tag in read.tags.values():
            one_of(tag.partition(" ")[0], TAG, "UPOS tag")
        for relation in read.relations.values():
            one_of(relation.partition(":")[0], UD_RELATIONS, "UD relation")
    except (tomllib.TOMLDecodeError, TypeError, AttributeError, InputError) as error:
        raise InputError.at(file, None, f"this is not a dialect table. {error}") from None
    return read
