"""Discovery: ranked candidates for new entries, and the editor's verdicts on them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from sqlalchemy import select

from phraseo.arrays import Array
from phraseo.corpus.variation_counts import COLUMNS
from phraseo.errors import InputError, one_of
from phraseo.lexicon.entries.editing import Editor
from phraseo.lexicon.entries.lookup import listed
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.harvested import without_harvests
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.scores.fixedness import NEAR_WORDS, scale_of
from phraseo.lexicon.scores.idiomaticity import built_in_scale, family_of, kinds_of
from phraseo.lexicon.scores.scorer import Scorer
from phraseo.lexicon.scores.survey import Observations, main_lemmas, main_words, survey_of
from phraseo.lexicon.storage.changes import Changes
from phraseo.lexicon.storage.listeners import GroupingListener
from phraseo.lexicon.uses.wordings import (
    Worded,
    article_of,
    attested_pair,
    second_wordings,
    worded_pairs,
)
from phraseo.measures.association import npmi
from phraseo.measures.fixedness import MIN_USES
from phraseo.measures.idiomaticity import idiomaticity
from phraseo.model import patterns
from phraseo.model.candidates import (
    DISCOVERED,
    IDIOM,
    KINDS,
    LIGHT_VERB,
    LITERAL,
    Candidate,
)
from phraseo.model.entry import Entry, Example, Expression, Sense
from phraseo.model.forms import identity, identity_of
from phraseo.model.language import Language
from phraseo.model.patterns import Pair
from phraseo.model.shapes import is_fixed
from phraseo.model.validation import typed_form
from phraseo.progress import progress
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import components
from phraseo.schema.entries import entries as entries_table

MAX_WORDED = 10_000
"""So many pairs are worded at a time, which bounds memory."""
SHORTLIST = 100
"""The pairs' counts choose at least so many, which are then ranked by their own lines."""
DOUBTFUL = "but its lines show no whole wording"
"""Candidates with this reason come last."""
_CATEGORIES = {
    patterns.VERB_PARTICLE: "VPC.full",
    patterns.VERB_REFLEXIVE: "IRV",
    patterns.VERB_PREPOSITION: "IAV",
    patterns.ADJECTIVE_NOUN: "adjective-noun",
}


@dataclass(frozen=True)
class Ranked:
    """The pairs of one relation that may become candidates, judged by their counts."""

    relation: str
    units: list[Pair]
    uses: Array
    values: Array
    kinds: list[str | None]


class Offer(NamedTuple):
    relation: str
    unit: Pair
    uses: int
    value: float
    worded: Worded
    second: bool = False
    """Whether it is the pair with its other article."""
    entry: Entry | None = None


@dataclass(eq=False)
class Discovery:
    _database: Database
    _resources: Resources
    _changes: Changes
    _store: EntryStore
    _editor: Editor
    _scorer: Scorer
    _listener: GroupingListener

    @without_harvests()
    def discover(
        self,
        *,
        verb: str | None = None,
        relation: str | None = None,
        kind: str | None = None,
        limit: int = 50,
        min_frequency: int | None = None,
        known: bool = False,
        language: str | None = None,
        scheduler: str | None = None,
    ) -> list[Candidate]:
        """Candidates for entries, the most idiomatic first. A `limit` of 0 gives all.

        What the lexicon has already is left out, or with `known` is marked. What was rejected
        never returns. By default a pair must occur five times.
        """
        view = self._resources.of(language)
        view.corpora.require_counts()
        least = MIN_USES if min_frequency is None else min_frequency
        if limit < 0 or least < 1:
            raise InputError("The limit must be 0 or more, and the least frequency 1 or more.")
        relations = [one_of(relation, patterns.RELATIONS, "relation")] if relation else DISCOVERED
        kind = kind and one_of(kind.replace("-", " "), KINDS, "kind")
        lemma = None if verb is None else view.forms.lemma(verb, "VERB")
        ranked = [self._ranked_pairs(view, name, lemma, least, scheduler) for name in relations]
        queue = sorted(
            (-value, number, row)
            for number, each in enumerate(ranked)
            for row, value in enumerate(each.values.tolist())
            if kind in (None, each.kinds[row]) or (kind == IDIOM and each.kinds[row] == LITERAL)
        )
        found: dict[str, Candidate] = {}
        doubtful: dict[str, Candidate] = {}
        holders, start = self._entries_by_lemma(view.code), 0
        with progress("Wording candidates", None if limit else len(queue)) as advance:
            while start < len(queue) and not 0 < limit <= len(found):
                # Twice as many as should fill the list, at the rate of new candidates so far.
                wanted = 2 * (limit - len(found)) * (start + 1) // (len(found) + 1)
                size = min(wanted, 3 * start) if start else max(wanted, SHORTLIST)
                size = min(max(size, SHORTLIST // 2), MAX_WORDED) if limit else MAX_WORDED
                chosen = [each[1:] for each in queue[start : start + size]]
                offers = self._offers(view, ranked, chosen, holders, least, scheduler)
                for candidate in self._scored([o for o in offers if known or not o.entry]):
                    if kind in (None, candidate.kind):
                        among = doubtful if DOUBTFUL in candidate.reasons else found
                        among.setdefault(candidate.expression, candidate)
                start += size
                advance(len(chosen))
        best = sorted(found.values(), key=lambda each: -each.idiomaticity)
        rest = (each for name, each in doubtful.items() if name not in found)
        best += sorted(rest, key=lambda each: -each.idiomaticity)
        return self._listener.grouped(best[: limit or None], view.code)

    def accept(
        self, expressions: Expression | Iterable[Expression], language: str | None = None
    ) -> list[Entry]:
        """Make drafts of candidates, each with its attested tree and an example, as one change."""
        return self._judge_candidates(expressions, "accept", self._resources.of(language))

    def reject(
        self, expressions: Expression | Iterable[Expression], language: str | None = None
    ) -> list[Entry]:
        """Keep candidates as rejected entries, so that `discover` does not offer them again."""
        return self._judge_candidates(expressions, "reject", self._resources.of(language))

    def verdicts(self, forms: Iterable[str], language: str | None = None) -> dict[str, Entry]:
        """The entries that have exactly these wordings, whatever their status."""
        code = self._resources.of(language).code
        names = {each: identity_of(each, code) for each in forms}
        held: dict[str, Entry] = {}
        for batch in batches(names.values()):
            alike = (entries_table.c.identity.in_(batch), entries_table.c.language == code)
            held |= {identity(entry): entry for entry in self._store.where(*alike)}
        return {each: held[name] for each, name in names.items() if name in held}

    def prepare(self, language: str, scheduler: str | None) -> None:
        """Derive now what the first score would wait for."""
        view = self._resources.of(language)
        view.corpora.lemma_frequencies([])
        for relation in patterns.RELATIONS:
            survey_of(view, relation, scheduler)
            scale_of(view, relation, view.near_words.sources(), NEAR_WORDS)

    def _judge_candidates(
        self, expressions: Expression | Iterable[Expression], verdict: str, view: LanguageView
    ) -> list[Entry]:
        judged: dict[str, Entry] = {}
        for each in listed(expressions):
            entry = self._candidate_entry(view, typed_form(each)) if isinstance(each, str) else each
            stored = (*self._store.entries([entry.id]), *self._store.namesakes(entry))
            entry = next(iter(stored), entry)
            if verdict == "reject" or entry.status != "approved":
                entry = replace(entry, status="rejected" if verdict == "reject" else "draft")
            judged[identity(entry)] = entry
        entries = list(judged.values())
        what = entries[0].form if len(entries) == 1 else f"{len(entries):,} candidates"
        with self._changes.change(f"{verdict} {what}"):
            return self._editor.save_all(entries)

    def _candidate_entry(self, view: LanguageView, expression: str) -> Entry:
        """A wording that `discover` would not give is analysed like any typed form."""
        attested = attested_pair(view, expression)
        if attested is None:
            return view.forms.analyse(expression)
        relation, _, worded = attested
        by_kind = {IDIOM: "VID", LIGHT_VERB: "LVC.full"}
        kind = self._scorer.score(worded.entry)[0].kind or ""
        category = _CATEGORIES.get(relation) or by_kind.get(kind, "collocation")
        locus = f"{worded.corpus} {worded.sentence_id}"
        examples = (Example(worded.example, locus),) if worded.example else ()
        return replace(worded.entry, category=category, examples=examples)

    def _ranked_pairs(
        self, view: LanguageView, relation: str, verb: str | None, least: int, scheduler: str | None
    ) -> Ranked:
        counts, survey = view.corpora.pairs[relation], survey_of(view, relation, scheduler)
        heads, dependents = counts.frequent(least)
        rows, units = survey.find(heads, dependents), counts.names(heads, dependents)
        kept = np.array([_is_wanted(relation, unit, verb, view.rules) for unit in units], bool)
        kept &= survey.take("named", rows, 0) == 0
        heads, dependents, rows = heads[kept], dependents[kept], rows[kept]
        units = list(compress(units, kept.tolist()))

        table, unknown = counts.contingency(heads, dependents), np.full(len(rows), np.nan)
        seen = counts.patterns(heads, dependents, len(survey.arrays["patterns"]))
        words, variation = main_words(relation, heads, dependents), np.zeros((len(rows), COLUMNS))
        rare = Observations(table.pair, npmi(table), unknown, unknown, seen, words, variation)
        scores, witnesses = survey.scores(rows, rare, built_in_scale(relation))
        weights = np.array(self._scorer.weights(view.code)[family_of(relation)])
        values = idiomaticity(scores, weights, witnesses)
        kinds = kinds_of(view, relation, units, values, table.pair)
        return Ranked(relation, units, table.pair, values, kinds)

    def _offers(
        self,
        view: LanguageView,
        ranked: list[Ranked],
        chosen: list[tuple[int, int]],
        holders: dict[str, set[str]],
        least: int,
        scheduler: str | None,
    ) -> Iterator[Offer]:
        """The wordings of the chosen rows, without those that were rejected."""
        for number, each in enumerate(ranked):
            rows = [row for own, row in chosen if own == number]
            offers = [*_wordings(view, each, rows, least, scheduler)] if rows else []
            alike = [_sharing_words(offer.worded.entry, holders) for offer in offers]
            entries = {entry.id: entry for entry in self._store.entries(set().union(*alike))}
            same = self.verdicts((offer.worded.entry.form for offer in offers), view.code)
            for offer, ids in zip(offers, alike, strict=True):
                worded = offer.worded.entry
                own = (entries[name] for name in sorted(ids) if name in entries)
                covering = [entry for entry in own if _covers(entry, worded, offer.unit)]
                covering += [same[worded.form]] if worded.form in same else []
                if all(entry.status != "rejected" for entry in covering):
                    entry = max(covering, key=lambda one: one.form == worded.form, default=None)
                    yield offer._replace(entry=entry)

    def _scored(self, offers: list[Offer]) -> Iterator[Candidate]:
        """With the figures that `score` gives. A second wording must not look ordinary."""
        for offer, own in zip(offers, self._scorer.score(map(_to_score, offers)), strict=True):
            worded, entry = offer.worded, offer.entry
            if offer.second and not (own.frequency and own.kind in (IDIOM, None)):
                continue
            yield Candidate(
                expression=worded.entry.form,
                idiomaticity=offer.value if own.idiomaticity is None else own.idiomaticity,
                kind=own.kind,
                reasons=(*own.idiomaticity_reasons, *[DOUBTFUL] * (worded.doubtful and not entry)),
                relation=offer.relation,
                pair=" + ".join(offer.unit),
                pair_frequency=offer.uses,
                pmi=own.pmi,
                log_dice=own.log_dice,
                lexical_fixedness=own.lexical_fixedness,
                syntactic_fixedness=own.syntactic_fixedness,
                fixedness=own.fixedness,
                example=worded.example,
                sentence_id=worded.sentence_id,
                entry=entry.form if entry else None,
                entry_id=entry.id if entry else None,
                example_spans=worded.spans,
            )

    def _entries_by_lemma(self, language: str) -> dict[str, set[str]]:
        query = (
            select(components.c.lemma, components.c.entry_id)
            .join(entries_table, entries_table.c.id == components.c.entry_id)
            .where(entries_table.c.language == language)
        )
        holders = defaultdict(set)
        for lemma, entry_id in self._database.rows(query):
            holders[lemma].add(entry_id)
        return holders


def _wordings(
    view: LanguageView, ranked: Ranked, rows: list[int], least: int, scheduler: str | None
) -> Iterator[Offer]:
    relation, units = ranked.relation, [ranked.units[row] for row in rows]
    offers = [
        Offer(relation, unit, int(ranked.uses[row]), float(ranked.values[row]), worded)
        for row, unit, worded in zip(
            rows, units, worded_pairs(view, relation, units, scheduler), strict=True
        )
    ]
    yield from (offer for offer in offers if not _is_noun(offer.worded.entry))
    notable = [
        o for o, row in zip(offers, rows, strict=True) if ranked.kinds[row] in (IDIOM, LIGHT_VERB)
    ]
    first = [(each.unit, each.worded.entry) for each in notable]
    for at, worded in second_wordings(view, relation, first, least):
        yield notable[at]._replace(worded=worded, second=True)


def _is_noun(entry: Entry) -> bool:
    """A verb that usually has an article is the parser's mistake: *le lever du soleil*."""
    root = entry.root or 0
    below = (entry.components[at].upos for at in entry.dependents(root))
    return entry.components[root].upos == "VERB" and "DET" in below


def _to_score(offer: Offer) -> Entry:
    """With a sense, an expression has only the lines that are worded like it."""
    worded, entry = offer.worded.entry, offer.entry
    if entry and entry.form == worded.form:
        return entry
    return replace(worded, senses=(Sense(),)) if offer.second else worded


def _is_wanted(relation: str, unit: Pair, verb: str | None, rules: Language) -> bool:
    """Numbers, symbols, stray letters and verbs with no infinitive are the parser's mistakes."""
    main = main_lemmas(unit)
    if verb is not None and (relation == patterns.ADJECTIVE_NOUN or verb not in (unit[0], main[0])):
        return False
    if relation != patterns.ADJECTIVE_NOUN and not main[0].endswith(
        tuple(rules.infinitive_endings) or ""
    ):
        return False
    return all(word[:1].isalpha() and (len(word) > 1 or not word.isascii()) for word in main)


def _sharing_words(worded: Entry, holders: dict[str, set[str]]) -> set[str]:
    """The entries that have the wording's head and, if it has any, another of its fixed words."""
    parts = worded.components
    fixed = [part for part in parts if is_fixed(part) and part.relation != "root"]
    head = holders.get(parts[worded.root or 0].lemma, set())
    return (
        set().union(*(head & holders.get(part.lemma, set()) for part in fixed)) if fixed else head
    )


def _covers(entry: Entry, worded: Entry, unit: Pair) -> bool:
    """Whether an entry is this candidate: it has the pair's words, and only the wording's."""
    offered = {part.lemma for part in worded.components}
    choices = [{part.lemma, *part.alternatives} for part in entry.components if is_fixed(part)]
    if not all(choice & offered for choice in choices):
        return False
    if {article_of(entry), article_of(worded)} == {"Def", "Ind"}:
        return False
    held = set().union(*choices) | {
        patterns.REFLEXIVE for part in entry.components if part.feature("Reflex") == "Yes"
    }
    return held.issuperset(" ".join(unit).split()) or identity(entry) == identity(worded)
