"""Counts for an entry longer than a pair: what else fills the place of each of its words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from phraseo.corpus.batch import Batch
from phraseo.corpus.matcher import match_all
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Template
from phraseo.model.entry import Component, Entry
from phraseo.model.shapes import content_words


@dataclass(frozen=True)
class Frame:
    """A template with one node open to any word. Frames of different entries can be equal."""

    template: Template
    node: int
    component: int = field(compare=False)
    word: Component = field(compare=False)
    """The entry's own word at the open node."""
    narrow: bool = False
    """Whether only the typed determiners and numbers count."""


def head_frame(entry: Entry, template: Template) -> Frame:
    """Open the head. One that counts only as worded opens its first word, or else its last."""
    if not template.as_worded:
        return _frame(entry, template, template.head)
    only_first = content_words(entry) == [template.nodes[0].component]
    return _frame(entry, template, len(template.nodes) - 1 if only_first else 0)


def word_frames(entry: Entry, template: Template) -> list[Frame]:
    """A frame for each content word. An entry with only one fixed word has none."""
    content = content_words(entry) if len(template.words) > 1 else []
    return [_frame(entry, template, at) for at in map(template.node_of, content) if at is not None]


def _frame(entry: Entry, template: Template, node: int) -> Frame:
    component = template.nodes[node].component
    word = entry.components[component]
    return Frame(template.opened(node, word.upos), node, component, word)


def count_fillers(shards: Sequence[Shard], frames: Iterable[Frame]) -> dict[Frame, Counter[str]]:
    """How often each lemma stands at the open node of each frame."""
    distinct = list(dict.fromkeys(frames))
    nodes = np.array([frame.node for frame in distinct])
    found: list[Counter[str]] = [Counter() for _ in distinct]
    batch = Batch([frame.template for frame in distinct])
    batch.narrow = np.array([frame.narrow for frame in distinct], bool)
    batch.learns_trees = False
    for matches in match_all(shards, batch):
        shard, words = (
            matches.shard,
            matches.words[np.arange(len(matches)), nodes[matches.template]],
        )
        keys, counts = np.unique(matches.template << 32 | shard.lemma[words], return_counts=True)
        lemmas = shard.lemmas.take(keys & 0xFFFFFFFF)
        for frame, lemma, count in zip((keys >> 32).tolist(), lemmas, counts.tolist(), strict=True):
            found[frame][lemma] += count
    return dict(zip(distinct, found, strict=True))
