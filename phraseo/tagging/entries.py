"""An annotated expression as an entry."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from phraseo.corpus.citations import citation
from phraseo.corpus.cited_uses import sampled_uses
from phraseo.corpus.matcher import Matches
from phraseo.corpus.roles import VERBS, Role, among
from phraseo.model.entry import Entry
from phraseo.model.language import Language
from phraseo.tagging.editions import entry_category
from phraseo.tagging.seen import Occurrence
from phraseo.tagging.words import padded

NO_TREE = "The annotated text has no dependencies between its words."


def entry_of(uses: Sequence[Occurrence], rules: Language) -> Entry:
    """`uses` are those of one expression, and begin with one that has its commonest tree."""
    ((category, _),) = Counter(each.category for each in uses).most_common(1)
    typical, sampled = [use for use in uses if use.tree() == uses[0].tree()], []
    for shard, group in groupby(typical, lambda use: use.text.shard):
        own = list(group)
        heads = np.array([*map(_head, own)])
        matches = Matches.of_words(shard, padded([use.words for use in own]), heads)
        sampled += [use for _, use in sampled_uses(matches)]
    if category == "IRV" and "self" in rules.slots:  # few treebanks mark *me* and *te* as reflexive
        sampled = [use.with_reflexive() for use in sampled]
    entry = citation(sampled, rules, owners=category == "VID").entry
    if not uses[0].text.shard.parsed and sum(at < 0 for at, _ in uses[0].parents()) > 1:
        parts = (replace(part, head=None, relation="dep") for part in entry.components)
        entry = replace(entry, components=(*parts,), flat_reason=NO_TREE)
    known = entry_category(category)
    return replace(entry, category=known, note=f"Annotated as {category}." * (known != category))


def _head(use: Occurrence) -> int:
    """The verb, which is not on top in *the decision made*. An auxiliary is never the head."""
    shard, words = use.text.shard, np.array(use.words)
    helping = np.isin(shard.roles(words), [Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.FIXED])
    on_top = np.array([parent < 0 for parent, _ in use.parents()])
    verbal = among(shard.tags(words), VERBS) & (on_top | ~helping)
    return int(words[np.argmax(2 * verbal + on_top)])
