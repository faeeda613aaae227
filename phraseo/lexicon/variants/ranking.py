"""Judging proposals: those that were confirmed, and how likely each of the others is."""

import json
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.workers import map_shards
from phraseo.lexicon.entries.links import EntryLinks
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.uses.matching import Matching
from phraseo.lexicon.variants.candidates import Target, VariantProposal, proposals, targets_of
from phraseo.lexicon.variants.choices import spelled_out
from phraseo.lexicon.variants.entry_index import EntryIndexes
from phraseo.lexicon.variants.evidence import COLUMN, SIGNALS, evidence, with_definitions, with_uses
from phraseo.lexicon.variants.pair_index import pair_index
from phraseo.lexicon.variants.reasons import reasons, sources
from phraseo.lexicon.variants.wordings import VariantWording, count_lines, worded
from phraseo.lexicon.variants.words import usage_table
from phraseo.measures.network import Perceptron
from phraseo.model.entry import Entry
from phraseo.model.forms import identity, identity_of
from phraseo.model.patterns import RELATIONS
from phraseo.model.scores import Variant
from phraseo.model.text import primary
from phraseo.model.variants import (
    CONFIRMED,
    LIKELY,
    SUBSTITUTION,
    WordChanges,
    core_lemmas,
    difference,
)
from phraseo.progress import track

LIKELY_FROM, LIKELY_IF_THIN, FEW_USES = 0.65, 0.85, 3
"""The confidence from which a variant is called likely, and what is asked where evidence is thin.
Outside English, with few dictionaries and wordnets, opposites and causatives often reach the first.
So do near words, if no dictionary has the wording and there is no corpus, and two-word verbs."""
FEW_SENSES, ALIKE_IN_ALL = 5, 0.7
"""Two verbs with more senses than this between them must be so alike, on average, in all."""
_CONFIRMED_BY = {"entry": "the entry lists it", "link": "it is linked as a variant"}
VARIANT_LINKS = ("variant_of", "has_variant")


@dataclass(slots=True)
class JudgedProposal:
    target: Target
    proposal: VariantProposal
    wording: VariantWording
    signals: Array | None = None
    confidence: float | None = None
    confirmed_by: str = ""
    """`entry` or `link`."""
    form: str = ""

    @property
    def kind(self) -> str:
        if self.confirmed_by:
            return CONFIRMED
        unsupported = self._is_unsupported()
        if unsupported and self.wording.frequency is not None:  # a corpus was asked, in vain
            return SUBSTITUTION
        is_short = len(self.target.content) < 2 and not self._is_respelled()
        if is_short and self._shares_few_senses():
            return SUBSTITUTION
        thin = unsupported or is_short or primary(self.target.view.code) != "en"
        least = LIKELY_IF_THIN if thin else LIKELY_FROM
        return LIKELY if (self.confidence or 0) >= least else SUBSTITUTION

    def _is_respelled(self) -> bool:
        """As with *on* and *upon*."""
        columns = [COLUMN["function_word"], COLUMN["clipped"]]
        return self.signals is not None and bool(self.signals[columns].all())

    def _shares_few_senses(self) -> bool:
        """*Set back* and *put back* meet in one sense of many, and most lines have the others."""
        if (signals := self.signals) is None:
            return False
        is_ambiguous = round(2 * np.exp(signals[COLUMN["senses"]])) > FEW_SENSES
        return bool(is_ambiguous and signals[COLUMN["all_senses"]] < ALIKE_IN_ALL)

    def _is_unsupported(self) -> bool:
        if (signals := self.signals) is None or self.proposal.entry or signals[COLUMN["mate"]]:
            return False
        is_rare = round(np.expm1(signals[COLUMN["own_uses"]])) < FEW_USES
        return bool(is_rare and (self.wording.frequency or 0) <= 1)

    def row(self) -> Variant:
        target, proposal, wording, signals = self.target, self.proposal, self.wording, self.signals
        named: tuple[str, ...] = (self.confirmed_by,) if self.confirmed_by else ()
        why = tuple(_CONFIRMED_BY[each] for each in named)
        cosine = 0.0
        if signals is not None:
            named, why = sources(target, proposal, signals), reasons(target, proposal, signals)
            cosine = float(signals[COLUMN["cosine"]])
        return Variant(
            variant=self.form or wording.form(target.view),
            lemmas=" ".join(wording.lemmas),
            sources=named,
            frequency=wording.frequency,
            pmi=wording.pmi if wording.frequency else None,
            status=CONFIRMED
            if self.confirmed_by
            else "attested"
            if wording.frequency
            else "generated",
            replaced=tuple(lemma for lemma in target.lemmas if lemma not in proposal.lemmas),
            similarity=cosine or None,
            entry_id=(proposal.entry and proposal.entry.id) or None,
            kind=self.kind,
            confidence=self.confidence and round(self.confidence, 3),
            reasons=why,
            pair_frequency=wording.pair_frequency,
        )


@dataclass(eq=False)
class Ranking:
    _resources: Resources
    _store: EntryStore
    _links: EntryLinks
    _indexes: EntryIndexes
    _matching: Matching

    def prepare(self, language: str) -> None:
        """Derive now what the first list of variants would wait for."""
        view = self._resources.of(language)
        self._indexes.of(view)
        wanted = ("", *RELATIONS)
        made = map_shards(lambda r: pair_index(view, r) if r else usage_table(view), wanted)
        deque(track(made, "Comparing words", len(wanted)), 0)

    def targets(self, view: LanguageView, entries: Sequence[Entry]) -> list[Target]:
        return targets_of(view, self._indexes.of(view), self._matching, entries)

    def judged(self, targets: Sequence[Target], most: int | None = 0) -> list[list[JudgedProposal]]:
        """For each, its confirmed and likely variants, and `most` rows at least; None gives all.

        Only these are sought in the corpus. What their wordings' counts then show is weighed too.
        """
        ids = [each.entry.id for each in targets if each.entry.id]
        edges, records = self._links.edges(ids), self._store.records(ids)
        found, refused = [], []
        for target in targets:
            own = edges.get(target.entry.id, [])
            synonyms = {e.target.removeprefix("entry:") for e in own if e.relation == "synonym"}
            linked = any(edge.relation in VARIANT_LINKS for edge in own)
            confirmed = [*_alternatives(target), *(self._linked(target) if linked else ())]
            record = records.get(target.entry.id)
            refused.append(record.not_variants if record else ())
            known = {core_lemmas(target.view.forms.analyse(form)) for form in refused[-1]}
            known = (known | {each.proposal.lemmas for each in confirmed}) - {target.lemmas}
            open_ones = [each for each in proposals(target) if each.lemmas not in known]
            found.append([*confirmed, *self._shortlist(target, open_ones, synonyms, most)])
        if targets:
            count_lines(targets[0].view, [each.wording for rows in found for each in rows])
        return [*map(_settled, targets, found, refused)]

    def linked(self, entry: Entry) -> list[Entry]:
        """The entries that variant links lead to, directly or through one another."""
        edges = self._links.reach(entry.id, VARIANT_LINKS)
        ids = dict.fromkeys(edge.target.removeprefix("entry:") for edge in edges)
        return [each for each in self._store.entries(ids) if each.id != entry.id]

    def refused(self, entry: Entry) -> tuple[str, ...]:
        """The wordings that an editor rejected as its variants."""
        record = self._store.records([entry.id]).get(entry.id)
        return record.not_variants if record else ()

    def _linked(self, target: Target) -> list[JudgedProposal]:
        others = [(core_lemmas(each), each) for each in self.linked(target.entry)]
        made = [
            VariantProposal(own, difference(target.lemmas, own), entry=each) for own, each in others
        ]
        return _confirmed(target, made, "link")

    def _shortlist(
        self,
        target: Target,
        found: list[VariantProposal],
        synonyms: Collection[str],
        most: int | None,
    ) -> Iterator[JudgedProposal]:
        if not found:
            return
        table = evidence(target, found, synonyms)
        confidence = built_in().probability(table)
        enough = len(found) if most is None else max(most, (confidence >= LIKELY_FROM).sum())
        if not (order := np.argsort(-confidence, kind="stable")[:enough].tolist()):
            return
        chosen = [found[at] for at in order]
        listed = [each.listed.id for each in chosen if each.listed]
        entries = {entry.id: entry for entry in self._store.entries(listed)} if listed else {}
        for each in chosen:
            each.entry = entries.get(each.listed.id) if each.listed else each.entry
        refusing = self._refusing(target, listed)
        for at, proposal, wording in zip(order, chosen, worded(target, chosen), strict=True):
            if not (proposal.entry and proposal.entry.id in refusing):
                signals = with_definitions(table[at].copy(), target.entry, proposal.entry)
                yield JudgedProposal(target, proposal, wording, signals)

    def _refusing(self, target: Target, ids: Sequence[str]) -> set[str]:
        """Of some entries, those that rejected the target. It may have been no entry then."""
        refused = {i: r.not_variants for i, r in self._store.records(ids).items() if r.not_variants}
        forms = (form for _, form, _ in spelled_out(target.view, target.entry)) if refused else ()
        names = {identity_of(form, target.view.code) for form in forms}
        return {
            own
            for own, listed in refused.items()
            if any(identity_of(form, target.view.code) in names for form in listed)
        }


@cache
def built_in() -> Perceptron:
    """benchmarks/fit_variants.py writes these weights."""
    stored = json.loads(files("phraseo").joinpath("data/variants.json").read_text("utf-8"))
    weights = np.array([stored[name] for name in (*SIGNALS, "biases", "outputs")], np.float32)
    return Perceptron(weights[:-2], weights[-2], weights[-1], stored["intercept"])


def _alternatives(target: Target) -> list[JudgedProposal]:
    made = [
        VariantProposal(target.swapped((place, lemma)).lemmas, WordChanges(((place, lemma),)))
        for place, at in enumerate(target.components)
        for lemma in target.entry.components[at].alternatives
    ]
    for words, _, tree in spelled_out(target.view, target.entry):
        if words and (len(words) > 1 or not words.keys() & {*target.components}):
            lemmas = core_lemmas(tree)
            made.append(VariantProposal(lemmas, difference(target.lemmas, lemmas), entry=tree))
    return _confirmed(target, made, "entry")


def _confirmed(target: Target, made: list[VariantProposal], by: str) -> list[JudgedProposal]:
    pairs = zip(made, worded(target, made, as_typed=True), strict=True)
    return [JudgedProposal(target, *each, confidence=1.0, confirmed_by=by) for each in pairs]


def _settled(
    target: Target, rows: list[JudgedProposal], refused: Sequence[str]
) -> list[JudgedProposal]:
    """In order, with each wording once."""
    if weighed := [(each, each.signals) for each in rows if each.signals is not None]:
        uses = [each.wording.frequency for each, _ in weighed]
        table = with_uses(np.array([signals for _, signals in weighed]), uses)
        for (each, _), value in zip(weighed, built_in().probability(table).tolist(), strict=True):
            each.confidence = value
    code, kept = target.view.code, []
    seen = {identity(target.entry), *(identity_of(form, code) for form in refused)}
    for each in sorted(rows, key=lambda each: (each.kind == SUBSTITUTION, -(each.confidence or 0))):
        each.form = each.wording.form(target.view)
        if (name := identity_of(each.form, code)) not in seen or each.confirmed_by:
            seen.add(name)
            kept.append(each)
    return kept
