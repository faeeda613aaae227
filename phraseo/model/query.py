"""The search language: its parser, and the conditions that a query is made of."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from phraseo.errors import InputError

MAX_LENGTH = 1000
MAX_DEPTH = 12
POINTED_WIDTH = 60


class QueryError(InputError):
    """A mistake in a search. The message shows the query, and points at `position`."""

    def __init__(self, query: str, position: int, cause: str) -> None:
        self.position = position
        start = max(0, position - POINTED_WIDTH)
        shown = re.sub(r"\s", " ", query[start : position + POINTED_WIDTH])
        super().__init__(f"{cause.rstrip()}\n  {shown}\n  {' ' * (position - start)}^")


@dataclass(frozen=True)
class Value:
    text: str
    position: int
    quoted: bool = False
    under: bool = False


@dataclass(frozen=True)
class Condition:
    """`verb:take` or `pmi>3`. Plain words have no field."""

    field: str
    operator: str
    value: Value
    position: int


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class AllOf:
    parts: "tuple[Query, ...]"


@dataclass(frozen=True)
class AnyOf:
    parts: "tuple[Query, ...]"


Query = Condition | Not | AllOf | AnyOf


@cache
def _parser() -> Lark:
    return Lark(Path(__file__).with_suffix(".lark").read_text("utf-8"), parser="lalr")


def check_query(query: str) -> None:
    """Refuse what is too long, or is not text."""
    if len(query) > MAX_LENGTH:
        raise InputError(f"A query may have {MAX_LENGTH:,} characters; this has {len(query):,}.")
    if re.search("[\x00\ud800-\udfff]", query):
        raise InputError("The query holds bytes that are not text. Type it again, in UTF-8.")


def parse_query(query: str) -> Query:
    """Read a query. An empty one asks for everything."""
    check_query(query)
    try:
        return _read(query, _parser().parse(query), 0)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise _mistake(query, error) from None


def _read(query: str, tree: Tree[Token], depth: int) -> Query:
    if depth > MAX_DEPTH:
        raise InputError(f"A query may nest {MAX_DEPTH} levels deep. Write it more simply.")
    children: list[Any] = tree.children
    if tree.data in ("words", "under"):
        field = "word" if tree.data == "under" else ""
        return Condition(field, ":", _value(query, children), children[0].start_pos)
    if tree.data == "field":
        name, written, values = children
        operator = written.removeprefix(":") if written.strip(":!=") else ":"
        conditions = tuple(
            Condition(name.lower(), operator, _value(query, value.children), name.start_pos)
            for value in values.children
        )
        either = AnyOf(conditions) if len(conditions) > 1 else conditions[0]
        return Not(either) if "!" in written else either
    parts = tuple(_read(query, child, depth + 1) for child in children)
    if tree.data == "negation":
        return Not(parts[0])
    return AnyOf(parts) if tree.data == "any_of" else AllOf(parts)


def _value(query: str, tokens: list[Any]) -> Value:
    *function, token = tokens
    if function and function[0].lower() != "under(":
        cause = f"Unknown function '{function[0][:-1]}'. Did you mean 'under'?"
        raise QueryError(query, function[0].start_pos, cause)
    quoted = token.type == "QUOTED"
    return Value(token[1:-1] if quoted else str(token), token.start_pos, quoted, bool(function))


def _mistake(query: str, error: UnexpectedCharacters | UnexpectedToken) -> QueryError:
    ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    position = len(query.rstrip()) if ended else error.pos_in_stream or 0
    before, found = query[:position].rstrip(), "" if ended else query[position]
    if found and found in '"“”„' and isinstance(error, UnexpectedCharacters):
        cause = "This quotation mark has no partner. Close the quotation."
    elif before.endswith(tuple(":<>=")):
        cause = "A value is missing here, as in verb:take or fixedness>0.8."
    elif found and found in ":<>=":
        cause = f"'{found}' goes between a field and a value, as in verb:take or fixedness>0.8."
    elif found == ")" and before.count("(") <= before.count(")"):
        cause = "This ')' closes nothing. Remove it, or add its '('."
    elif keyword := re.search(r"(?i)\b(and|or|not)$", before):
        cause = f"A condition is missing after '{keyword[0]}'. To find the word itself, quote it."
    elif before.endswith("(") or not before:
        cause = "A word or a field is missing here. To find 'and' or 'or' itself, quote it."
    else:
        cause = "A ')' is missing here." + ("" if ended else " Quote a value of several words.")
    return QueryError(query, position, cause)
