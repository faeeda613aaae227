"""Compiling a query in the IDIX notation."""

from itertools import pairwise
from typing import Any

from lark import Token, Tree

from phraseo.model.text import key
from phraseo.model.tree_queries.structure import Description, Governs, Test, TreeQuery, Written

ANY = "?"
TAGS = {
    "SUBST": ("NOUN", "PROPN"),
    "VERB": ("VERB", "AUX"),
    "PREP": ("ADP",),
    "ART": ("DET",),
    "CONJ": ("CCONJ", "SCONJ"),
    "INTERJ": ("INTJ",),
    "STOP": ("PUNCT",),
    "UNC": ("X", "SYM"),
}
"""The word classes of the British National Corpus, where they are not UPOS tags as they stand."""
Term = tuple[str, str]


def compile_idix(text: str, tree: Tree[Token]) -> TreeQuery:
    """Words that are written alike in two chains are one node, named for its lemma or its tag."""
    query = TreeQuery(text)
    nodes: dict[Term, str] = {}
    edges: list[tuple[str, str]] = []
    prepositions = set()
    chains: list[Any] = tree.children
    for chain in chains:
        names: list[str] = []
        for lemma, tag in (word.children for word in chain.children):
            term = key(lemma), (tag or ANY).upper()
            if term not in nodes or nodes[term] in names:
                nodes[term] = _add_node(query, term, lemma.start_pos, (tag or lemma).start_pos)
            names.append(nodes[term])
            if term[1] == "PREP":
                prepositions.add(nodes[term])
        edges += pairwise(names)
    query.pattern.links = [Governs(*edge) for edge in _as_ud(edges, prepositions)]
    return query


def _add_node(query: TreeQuery, term: Term, lemma_at: int, tag_at: int) -> str:
    lemma, tag = term
    name = next((part for part in term if part != ANY), "word")
    if name in query.pattern.nodes:
        name += str(len(query.pattern.nodes) + 1)
    query.declare(query.pattern, name, lemma_at)
    tags = tuple(Written(each, tag_at) for each in TAGS.get(tag, (tag,)))
    tests = [Test(Written("key", lemma_at), (Written(lemma, lemma_at),))] * (lemma != ANY)
    tests += [Test(Written("upos", tag_at), tags)] * (tag != ANY)
    query.pattern.descriptions.append(Description(name, (tuple(tests),)))
    return name


def _as_ud(edges: list[tuple[str, str]], prepositions: set[str]) -> list[tuple[str, str]]:
    """In IDIX a preposition heads its noun; in UD the noun takes its place."""
    nouns = {head: dependent for head, dependent in reversed(edges) if head in prepositions}
    return [
        (dependent, head)
        if nouns.get(head) == dependent
        else (nouns.get(head, head), nouns.get(dependent, dependent))
        for head, dependent in edges
    ]
