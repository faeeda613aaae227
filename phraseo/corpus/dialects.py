"""Tables that say how an annotation scheme's tags and relations read in UD."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, get_origin

from phraseo.corpus.roles import TAG
from phraseo.errors import InputError, one_of, suggestion
from phraseo.files import open_text

UD_RELATIONS = frozenset(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp _""".split()  # noqa: SIM905
)
FOLDER = Path(__file__).parents[1] / "data" / "dialects"
COMMONEST = ("ud", "spacy-en", "penn")
"""Of dialects that fit a file equally well, these are taken first."""
STRAY_SHARE = 0.005
"""A dialect counts as fitting best if it falls short of the best by this share of the rows."""
_KINDS: dict[object, str] = {
    str: "text in quotes",
    bool: "true or false",
    Sequence: "a list",
    Mapping: "a table",
}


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
    participle: bool = False
    """Whether the content word must be a past participle."""


@dataclass(frozen=True)
class Relabelling:
    """A rule that replaces one UD relation with another, in the context that it describes."""

    relation: str
    becomes: str
    head_tags: Sequence[str] = ()
    lemmas: Sequence[str] = ()
    having: Sequence[str] = ()
    """One of the word's dependents has one of these relations."""
    beside: Sequence[str] = ()
    """One of its head's dependents has one of these relations."""


@dataclass(frozen=True)
class Dialect:
    """Read from a TOML file with these keys. `extends` there names a dialect to start from."""

    name: str
    description: str = ""
    relations: Mapping[str, str] = field(default_factory=dict)
    """A key is a relation, or a relation and the dependent's UPOS: `NMOD ADJ`."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """From XPOS or the UPOS column, to a UPOS and features: `NOUN Number=Plur`."""
    features: Mapping[str, str] = field(default_factory=dict)
    promotions: Sequence[Promotion] = ()
    relabellings: Sequence[Relabelling] = ()
    chained_conjuncts: bool = False
    """Whether to hang all conjuncts from the first, and a conjunction from the next one."""
    signs: Sequence[str] = ()
    """Labels that tell this dialect from another which knows them too."""
    needs: Sequence[str] = ()
    """Labels without which a file is not recognised as this dialect."""
    repair: bool = False
    """Whether it is a parser's output, whose lemmas and tokens `repair.py` mends."""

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
    names = dict.fromkeys([*COMMONEST, *sorted(file.stem for file in FOLDER.glob("*.toml"))])
    return {name: _read(FOLDER / f"{name}.toml") for name in names}


def recognise(rows: Sequence[Mapping[str, str]]) -> Dialect:
    """The dialect that knows most of these rows' labels and tags; UD, if it does as well as any."""
    labels = Counter(row.get("DEPREL", "_") for row in rows)
    tags = Counter((row.get("UPOS", "_"), row.get("XPOS", "_")) for row in rows)

    def fit(candidate: Dialect) -> float:
        """A tag that is listed in full scores higher than one that only a wildcard matches."""
        known = sum(n for label, n in labels.items() if candidate.relation(label))
        known += sum(n for pair, n in tags.items() if candidate.tag(*pair))
        listed = (
            n for (upos, xpos), n in tags.items() if upos not in TAG and xpos in candidate.tags
        )
        return known + sum(listed) / 10

    possible = (each for each in shipped().values() if labels.keys() >= {*each.needs})
    fits = [(fit(candidate), candidate) for candidate in possible]
    least = max(score for score, _ in fits) - STRAY_SHARE * len(rows)
    close = [candidate for score, candidate in fits if score >= least]
    return max(close, key=lambda candidate: not labels.keys().isdisjoint(candidate.signs))


def _read(file: Path) -> Dialect:
    with open_text(file) as text:
        try:
            lines = text.read()
        except UnicodeDecodeError:
            raise InputError.at(file, None, "the text is not UTF-8. Save it as that.") from None
    try:
        table = _extended(tomllib.loads(lines))
        for name, kind in (("promotions", Promotion), ("relabellings", Relabelling)):
            table[name] = tuple(kind(**_settings(rule, kind)) for rule in table.get(name, ()))
        read = Dialect(**_settings(table | {"name": file.stem}, Dialect))
        _check(read)
    except (tomllib.TOMLDecodeError, TypeError, AttributeError, InputError) as error:
        raise InputError.at(file, None, f"this is not a dialect table. {error}") from None
    return read


def _extended(table: dict[str, Any]) -> dict[str, Any]:
    """A table with the settings of the one that it `extends`. Its own rules come last."""
    if "extends" not in table:
        return table
    name = one_of(table.pop("extends"), sorted(f.stem for f in FOLDER.glob("*.toml")), "dialect")
    base = _extended(tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8")))
    for setting in table.keys() & base.keys():
        if isinstance(base[setting], dict):
            table[setting] = base[setting] | table[setting]
        elif isinstance(base[setting], list):
            table[setting] = base[setting] + table[setting]
    return base | table


def _settings(table: dict[str, Any], kind: type) -> dict[str, Any]:
    types: dict[str, Any] = {item.name: get_origin(item.type) or item.type for item in fields(kind)}
    for name, value in table.items():
        if name not in types:
            raise InputError(f"Unknown setting '{name}'. {suggestion(name, types)}")
        if not isinstance(value, types[name]) or (
            isinstance(value, str) and types[name] is not str
        ):
            raise InputError(f"'{name}' must be {_KINDS[types[name]]}.")
    return table


def _check(read: Dialect) -> None:
    rules: list[Promotion | Relabelling] = [*read.promotions, *read.relabellings]
    tags = [tag.partition(" ")[0] for tag in read.tags.values()]
    tags += [tag for rule in rules for tag in rule.head_tags]
    tags += [tag for rule in read.promotions for tag in rule.tags]
    relations = [*read.relations.values(), *(rule.becomes for rule in rules)]
    relations += [rule.role for rule in read.promotions if rule.role]
    bases = [relation.partition(":")[0] for relation in relations]
    for names, known, what in ((tags, TAG, "UPOS tag"), (bases, UD_RELATIONS, "UD relation")):
        for name in names:
            if name not in known:
                raise InputError(f"Unknown {what} '{name}'. {suggestion(name, sorted(known))}")
    if not all(isinstance(value, str) for value in read.features.values()):
        raise InputError('A feature maps to text, such as "Number=Plur".')
