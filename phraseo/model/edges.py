"""The edges of the graph that an entry and the wordnets give, with no need of the database."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from phraseo.model.entry import Component, Entry
from phraseo.model.graph import Edge, Node
from phraseo.model.synset_index import SynsetIndex
from phraseo.model.wordnet import LABELLING

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "X")

Subject = Entry | str
"""An entry, which may be unsaved, or the id of a word's or a synset's node."""
Holders = Mapping[tuple[str, str], str]
"""The ids of the entries that have one synset as a sense, by language and key."""


def is_content(part: Component) -> bool:
    return part.upos in CONTENT and not part.slot


def link_name(kind: str) -> str:
    return "variant_of" if kind == "variant" else kind


def node_id(subject: Subject) -> str:
    return subject if isinstance(subject, str) else f"entry:{subject.id or subject.form}"


def entry_node(entry: Entry) -> Node:
    definition = next((sense.definition for sense in entry.senses if sense.definition), "")
    return Node(node_id(entry), "entry", entry.form, entry.language, definition)


def entry_edges(entry: Entry, index: SynsetIndex) -> Iterator[Edge]:
    """To its synsets, those of a wordnet that is not imported too, and to its content words."""
    own = node_id(entry)
    stated = [name for sense in entry.senses for name in sense.synsets]
    unknown = [name for name in stated if index.ids.find(name) < 0]
    for name in dict.fromkeys((*index.ids.take(index.of_entry(entry)), *unknown)):
        yield Edge(own, "sense", f"synset:{name}")
    for lemma in dict.fromkeys(part.lemma for part in entry.components if is_content(part)):
        yield Edge(own, "component", f"word:{entry.language}:{lemma}")


def word_edges(word: str, index: SynsetIndex) -> list[Edge]:
    _, language, lemma = word.split(":", 2)
    names = index.ids.take(index.synsets_of(lemma, language))
    return [Edge(word, "sense", f"synset:{name}") for name in names]


def synset_edges(node: str, index: SynsetIndex, holders: Holders) -> Iterator[Edge]:
    own, held = index.find_synsets([node.removeprefix("synset:")]), dict(holders)
    for word in index.word[index.members(own)[1]].tolist():
        language, lemma = index.language_of(word), index.words[word]
        entry = held.pop((language, lemma), None)
        yield Edge(node, "member", f"entry:{entry}" if entry else f"word:{language}:{lemma}")
    yield from (Edge(node, "member", f"entry:{entry}") for entry in held.values())
    _, kinds, targets = index.links(own)
    for kind, target in zip(kinds.tolist(), targets.tolist(), strict=True):
        yield Edge(node, index.kinds[kind], f"synset:{index.ids[target]}")
    for other in sorted({*index.home[index.equivalents(own)[1]].tolist()} - {*own.tolist()}):
        yield Edge(node, "equivalent", f"synset:{index.ids[other]}")


def route_edges(starts: list[str], goals: list[str], index: SynsetIndex) -> Iterator[Edge]:
    """A shortest way between two sets of synsets. A shared label, such as slang, is no way."""
    kinds = [kind for kind in index.kinds if not kind.startswith(LABELLING)]
    way = index.route(index.find_synsets(starts), index.find_synsets(goals), kinds)
    for here, there in pairwise(way):
        _, codes, targets = index.links(np.array([here]))
        named = (index.kinds[code] for code in codes[targets == there].tolist())
        relation = next((kind for kind in named if kind in kinds), "equivalent")
        yield Edge(f"synset:{index.ids[here]}", relation, f"synset:{index.ids[there]}")
