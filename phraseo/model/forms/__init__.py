"""Typed forms: their analysis, their keys and their wording."""

from phraseo.model.forms.keys import identity, identity_of, lookup_keys
from phraseo.model.forms.trees import parse_tree, tree_text
from phraseo.model.forms.wording import Replacement, wording

__all__ = [
    "Replacement",
    "identity",
    "identity_of",
    "lookup_keys",
    "parse_tree",
    "tree_text",
    "wording",
]
