"""The explanations of the terms that the workbench and the manual use."""

import re
import tomllib
from functools import cache
from importlib.resources import files

HEADINGS = {
    "terms": "General terms",
    "measures": "Measures",
    "categories": "Categories",
    "statuses": "Statuses",
    "kinds": "Kinds of expression and of variant",
    "strengths": "Strengths of a constraint",
    "levels": "Levels",
    "labels": "Labels",
    "dimensions": "Dimensions",
    "values": "Values of dimensions",
    "slots": "Places in a line",
    "relations": "Relations",
    "trees": "Relations and word classes in trees",
}


@cache
def glossary() -> dict[str, dict[str, str]]:
    """By section, each term with its explanation."""
    return tomllib.loads((files("phraseo") / "data" / "glossary.toml").read_text("utf-8"))


def with_terms(text: str) -> list[tuple[str, str, str]]:
    """A text in pieces. A piece that is an abbreviation comes with its term and its section."""
    known = {name: (name, "categories") for name in glossary()["categories"] if name[0].isupper()}
    known |= {"PMI": ("pmi", "measures"), "logDice": ("log_dice", "measures")}
    pieces = re.split(rf"\b({'|'.join(map(re.escape, known))})\b", text)
    return [(piece, *known.get(piece, ("", "terms"))) for piece in pieces]


def explanation(term: str | None, section: str = "terms") -> str:
    """Empty for a term that is not listed. `beans:number` is explained as `number`."""
    listed = glossary()[section]
    return listed.get(term or "") or listed.get((term or "").rpartition(":")[2], "")
