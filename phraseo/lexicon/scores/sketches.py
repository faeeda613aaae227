"""Word sketches: the predicates that a word forms."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.citations import commonest_wordings
from phraseo.corpus.cited_uses import pair_uses
from phraseo.corpus.counts import Counts, frequency_cut
from phraseo.corpus.shard import evenly_spread
from phraseo.errors import one_of
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.storage.cache import Derived
from phraseo.measures.association import log_dice, pmi
from phraseo.model.patterns import RELATIONS, VERB_PREPOSITION_NOUN, Pair
from phraseo.model.profile import Collocation
from phraseo.model.shapes import pair_entry, shape_of
from phraseo.model.source import COUNTED
from phraseo.model.text import key

FEWEST_SHARDS, WORDING_SHARDS, WORDING_USES = 4, 12, 20
"""Wordings come from so many shards: enough to hold so many uses of the rarest pair."""
KEPT_WORDINGS = 4096
_WORDINGS = Derived("sketch wordings", COUNTED)
OWN_SHARE = 0.1
"""A typed word is no lemma if it has less than this share of the pairs that its lemma has."""


@dataclass(eq=False)
class Sketches:
    _resources: Resources
    _store: EntryStore

    def sketch(
        self,
        word: str,
        *,
        relation: str | None = None,
        limit: int = 10,
        offset: int = 0,
        min_frequency: int | None = None,
        language: str | None = None,
    ) -> list[Collocation]:
        """The pairs that a lemma is in, by relation and by logDice; `limit` is for each relation.

        By default a pair must occur up to five times, by how common the word is.
        """
        rows, lemma = [], key(word)
        view = self._resources.of(language)
        pairs = view.corpora.pairs

        def uses(word: str) -> int:
            found = ((pairs[name], _pairs_with(pairs[name], name, word)) for name in RELATIONS)
            return sum(int(counts.frequency(*own).sum()) for counts, own in found)

        if (base := view.forms.lemma(lemma)) != lemma and uses(lemma) <= OWN_SHARE * uses(base):
            lemma = base
        forms = self._forms_by_pair(lemma, view.code)
        for name in [one_of(relation, RELATIONS, "relation")] if relation else RELATIONS:
            counts = pairs[name]
            heads, dependents = _pairs_with(counts, name, lemma)
            table = counts.contingency(heads, dependents)
            usual = max(frequency_cut(pairs.size, 2), min(table.pair.sum() // 200, 5))
            least = usual if min_frequency is None else min_frequency
            dice, association = log_dice(table), pmi(table)
            order = np.argsort(-dice, kind="stable")
            order = order[table.pair[order] >= least][offset:][: limit or None]
            units = counts.names(heads[order], dependents[order])
            asked = (name, *units)
            make = partial(_pair_wordings, view, name, units)
            wordings = view.cache.value(_WORDINGS, make, hash(asked) % KEPT_WORDINGS, asked)
            for at, unit, wording in zip(order, units, wordings, strict=True):
                known = forms.get((name, *unit), [])
                entry = wording if wording in known else next(iter(known), None)
                commonest = view.corpora.commonest_relation(*unit) == name
                plain = " + ".join(unit) + ("" if commonest else f" ({name})")
                scores = int(table.pair[at]), float(dice[at]), float(association[at])
                rows.append(Collocation(name, wording, plain, *scores, entry))
        return rows

    def _forms_by_pair(self, lemma: str, language: str) -> dict[tuple[str, str, str], list[str]]:
        forms: dict[tuple[str, str, str], list[str]] = {}
        for entry in self._store.entries(self._store.ids_with([lemma], language)):
            if (shape := shape_of(entry)).plain and entry.status != "rejected":
                forms.setdefault((shape.relation, *shape.units(entry)), []).append(entry.form)
        return {pair: sorted(each) for pair, each in forms.items()}


def _pair_wordings(view: LanguageView, relation: str, units: Sequence[Pair]) -> list[str]:
    """Each pair's commonest wording, or its lemmas where no line shows one."""
    counts, shards = view.corpora.pairs[relation], view.corpora.shards if units else []
    totals = counts.frequency(*counts.find(units))
    enough = ceil(len(shards) * WORDING_USES / max(totals.min(initial=1 << 40), 1))
    sample = evenly_spread(shards, min(max(enough, FEWEST_SHARDS), WORDING_SHARDS))
    frequencies = totals * len(sample) / max(len(shards), 1)
    uses = map(partial(pair_uses, relation, units, frequencies, False), sample)
    found = commonest_wordings(uses, view.forms.rules)
    return [
        found.get(i) or pair_entry(relation, *unit, view.code).form for i, unit in enumerate(units)
    ]


def _pairs_with(counts: Counts, relation: str, lemma: str) -> tuple[Array, Array]:
    """The pairs that have a lemma on either side, with or without a particle or a preposition."""
    first = bisect_left(counts.heads, lemma)
    own = [counts.pairs(head)[:2] for head in range(first, bisect_left(counts.heads, f"{lemma}!"))]
    wanted = [counts.dependents.find(lemma)]
    if relation == VERB_PREPOSITION_NOUN:
        wanted = counts.dependents.ending_with(f" {lemma}")
    if max(wanted, default=-1) >= 0:
        own.append(counts.pairs_of_dependents(np.array(wanted)))
    if not own:
        return np.zeros(0, int), np.zeros(0, int)
    heads, dependents = np.unique(np.hstack([np.vstack(each) for each in own]), axis=1)
    named = dependents != counts.dependents.find("")
    return heads[named], dependents[named]
