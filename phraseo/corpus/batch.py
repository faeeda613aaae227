"""Many templates as arrays, so that one pass over a shard matches them all."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.joining import ANY_WORD
from phraseo.corpus.templates import OPEN_REACH, REACH, Need, Template

HYPHEN = 0
"""Its number among the forms of every batch."""


class Batch:
    """Each array has a row for each template, and most have a column for each node."""

    def __init__(self, templates: Sequence[Template], claiming: Sequence[bool] = ()) -> None:
        """A `claiming` template can take a line from a less specific one. By default all can."""
        self.templates = templates
        self.claiming = np.array(claiming or [True] * len(templates), bool)
        self.width = max((len(template.nodes) for template in templates), default=0) or 1
        sets: dict[frozenset[str], int] = {frozenset(): ANY_WORD}
        names: dict[str, int] = {}
        self.forms = {"-": HYPHEN}
        table = np.zeros((len(templates), self.width, 11), np.int32)
        table[:, :, 2], table[:, :, 7:] = -1, -1
        for row, template in zip(table, templates, strict=True):
            for column, node in enumerate(template.nodes):
                words = sets.setdefault(node.lemmas | node.inflected, len(sets) - 1)
                row[column] = (
                    *(words, names.setdefault(node.lemma, len(names)), node.parent, node.roles),
                    *(node.needs, node.gap, node.tags, node.determiner, node.number),
                    self.forms.setdefault(node.form, len(self.forms)) if node.form else -1,
                    node.article,
                )
        columns = np.ascontiguousarray(table.transpose(2, 0, 1))
        self.sets, self.names, self.parents, self.roles, self.needs, self.gaps = columns[:6]
        self.tags, self.determiners, self.numbers, self.typed, self.articles = columns[6:]
        self.needed = int(np.bitwise_or.reduce(self.needs, axis=None))
        """All that any node needs. A test that none needs is skipped."""
        self.loosened = any(node.inflected for each in templates for node in each.nodes)
        self.set_count = len(sets) - 1
        self.members = [lemma for words in sets for lemma in words]
        self.member_sets = np.array([number for words, number in sets.items() for _ in words], int)
        places = [(len(t.nodes), t.head, t.dependent, t.noun) for t in templates]
        self.sizes, self.head, self.dependent, self.noun = (
            np.array(places, np.intp).reshape(-1, 4).T
        )
        kinds = [(t.flat, t.by_order, t.as_worded, t.free, t.defined, t.light) for t in templates]
        self.flat, self.by_order, self.as_worded, self.free, self.defined, self.light = (
            np.array(kinds, bool).reshape(-1, 6).T
        )
        self.borrowed = [
            (number, place, lemma)
            for number, template in enumerate(templates)
            for place, node in enumerate(template.nodes)
            for lemma in node.borrowed
        ]
        self.reach = np.where(self.as_worded, 2 * self.sizes + self.gaps.sum(axis=1), REACH)
        """How far a word of a sound match can be from any other."""
        self.reach[(self.sets == ANY_WORD).any(axis=1) & ~self.as_worded] = OPEN_REACH
        self.real = np.arange(self.width) < self.sizes[:, None]
        self.essential, self.content = self.asks(Need.ESSENTIAL), self.asks(Need.CONTENT)
        self.content_words = self.content.sum(axis=1)
        slots = self.asks(Need.POSSESSOR | Need.OWNER).sum(axis=1) + self.asks(Need.REFLEXIVE).sum(
            axis=1
        )
        worded = self.essential.sum(axis=1) + (self.real & ~self.essential).any(axis=1)
        self.specificity = np.where(self.as_worded, 2 * worded, 2 * (self.sizes + slots) + 1)
        self.forms_of_entries: Sequence[str] = ()
        self.narrow = np.zeros(len(templates), bool)
        """Whether only the lines that are worded as typed count. `settling.py` finds this out."""
        self.no_infinitive = np.zeros(len(templates), bool)
        """Whether its last word counts only as a preposition: *go to*, but not *ought to*."""
        self.as_typed = np.ones(len(templates))
        self.parses = np.zeros(0, np.int64)
        """The other trees that the corpus uses for the templates, as `template << 32 | parse`."""
        self.learns_trees = True
        """Whether it may be settled, so that the other trees of its words are worth noting."""
        self.settled = False
        self.held: list[Any] | None = None
        """The `Unsettled` that settled it, unless they were too many to hold."""

    def asks(self, need: int) -> Array:
        return np.asarray(self.needs & need != 0)
