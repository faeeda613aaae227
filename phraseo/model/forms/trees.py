"""A tree as one line of text, which an editor can correct."""

import re
from urllib.parse import unquote

from phraseo.errors import InputError, one_of
from phraseo.model.entry import SLOTS, Component, Entry
from phraseo.model.forms.words import MAX_WORDS
from phraseo.model.text import key, printable

UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
RELATIONS = """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det
discourse dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan
parataxis punct reparandum root vocative xcomp"""
MAX_LENGTH = 10_000

_EXAMPLE = "spill/VERB/root the/DET/det>3 beans=bean/NOUN/obj>1[Number=Plur]"
_WORD = re.compile(
    r"(?P<form>[^/=()]*)(?:=(?P<lemmas>[^/=()]*))?/(?P<upos>\w+)"
    r"(?:/(?P<relation>[\w:]+)(?:>(?P<head>[0-9]{1,4}))?)?"
    r"(?:\[(?P<features>\w+=[\w,]+(?:\|\w+=[\w,]+)*)\])?"
)
_RESERVED = re.compile(r"[%/=|()<>\s]")


def tree_text(entry: Entry) -> str:
    """Each component as FORM=LEMMA/UPOS/RELATION>HEAD[FEATURES], with heads counted from 1."""
    return " ".join(map(_written, entry.components))


def parse_tree(text: str) -> tuple[Component, ...]:
    """Read what `tree_text` writes. With no relations, the components are those of a flat entry."""
    pieces = text.split()
    if not pieces or len(pieces) > 3 * MAX_WORDS or len(text) > MAX_LENGTH:
        raise InputError(f"A tree has from 1 to {3 * MAX_WORDS} words, as in: {_EXAMPLE}")
    parts = tuple(_read(piece, len(pieces)) for piece in pieces)
    if any(part.head is not None or part.relation != "dep" for part in parts):
        _check_heads(parts, pieces)
    return parts


def _escaped(text: str) -> str:
    return _RESERVED.sub(lambda m: "".join(f"%{byte:02X}" for byte in m[0].encode()), text)


def _written(part: Component) -> str:
    text = _escaped(part.form)
    if part.slot:
        text += f"=<{part.slot}>"
    elif part.alternatives or part.lemma != key(part.form):
        text += "=" + "|".join(map(_escaped, (part.lemma, *part.alternatives)))
    text += f"/{part.upos}"
    if part.head is not None:
        text += f"/{part.relation}>{part.head + 1}"
    elif part.relation == "root":
        text += "/root"
    if part.features:
        text += f"[{part.features}]"
    return f"({text})" if part.optional else text


def _read(piece: str, size: int) -> Component:
    optional = piece.startswith("(") and piece.endswith(")")
    found = _WORD.fullmatch(piece[1:-1] if optional else piece)
    shown = printable(piece[:60])
    if not found:
        raise InputError(f"Cannot read '{shown}' in the tree. Write words as in: {_EXAMPLE}")
    form, lemmas = unquote(found["form"]), found["lemmas"] or found["form"]
    slot = None
    if lemmas.startswith("<") and lemmas.endswith(">"):
        slot, lemmas = one_of(lemmas[1:-1], SLOTS, "kind of slot"), ""
    lemma, *alternatives = (key(unquote(lemma)).strip() for lemma in lemmas.split("|"))
    if not slot and not all((lemma, *alternatives)):
        raise InputError(f"'{shown}' needs a lemma, or a slot such as <any>.")
    name, colon, subtype = (found["relation"] or "dep").lower().partition(":")
    head = int(found["head"]) - 1 if found["head"] else None
    if head is not None and not 0 <= head < size:
        raise InputError(f"The head of '{shown}' must be a position from 1 to {size}.")
    return Component(
        form,
        lemma,
        one_of(found["upos"], UPOS.split(), "part of speech"),
        head,
        one_of(name, RELATIONS.split(), "relation") + colon + subtype,
        found["features"] or "",
        tuple(alternatives),
        optional,
        slot,
    )


def _check_heads(parts: tuple[Component, ...], pieces: list[str]) -> None:
    roots = [part for part in parts if part.relation == "root"]
    if len(roots) != 1:
        raise InputError(f"A tree needs exactly one root, and this has {len(roots)}.")
    if roots[0].head is not None or roots[0].slot or roots[0].optional:
        raise InputError("The root cannot have a head, be a slot or be optional.")
    for part, piece in zip(parts, pieces, strict=True):
        if part.head is None and part.relation != "root":
            raise InputError(f"'{printable(piece)}' needs a relation and a head, such as /obj>1.")
    for part, piece in zip(parts, pieces, strict=True):
        for _ in parts:
            part = part if part.head is None else parts[part.head]
        if part.head is not None:
            raise InputError(f"The heads above '{printable(piece)}' form a cycle.")
