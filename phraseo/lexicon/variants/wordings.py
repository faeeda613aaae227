"""A proposal in the wording that the corpus has, and the lines that have that wording."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from phraseo.arrays import is_in
from phraseo.corpus.batch import Batch
from phraseo.corpus.family import Children
from phraseo.corpus.feature_bits import Feature
from phraseo.corpus.levels import Level
from phraseo.corpus.matcher import Matches, match_all
from phraseo.corpus.roles import Role
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Template
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.variants.candidates import Target, VariantProposal, typed_pattern
from phraseo.lexicon.variants.choices import free_articles
from phraseo.measures.arithmetic import optional
from phraseo.measures.association import pmi
from phraseo.model import patterns
from phraseo.model.entry import Component, Entry
from phraseo.model.forms import Replacement, wording
from phraseo.model.forms.citation import cited
from phraseo.model.forms.inflection import gender_by_ending, inflect
from phraseo.model.language import feature_text, feature_values
from phraseo.model.shapes import is_fixed, shape_of
from phraseo.model.variants import core

OTHER_WORDING = 3
"""Another article or number is cited if the corpus has it this many times as often."""
_CITED = ("none", "definite", "indefinite")
_INNER = ("amod", "compound")
"""An added adjective stands before these."""


@dataclass(slots=True)
class VariantWording:
    frame: Entry
    """The target with the proposal's articles and modifiers, or the proposal's own entry."""
    changes: dict[int, str]
    """The new lemmas, by component of `frame`."""
    tree: Entry
    without: str = ""
    """A lemma that its lines must lack."""
    frequency: int | None = None
    pair_frequency: int | None = None
    pmi: float | None = None
    seen: dict[int, Replacement] | None = None
    """The new words as its lines have them."""

    @property
    def lemmas(self) -> list[str]:
        return [part.lemma for part in self.tree.components if is_fixed(part)]

    def form(self, view: LanguageView) -> str:
        if not self.changes:
            return self.frame.form
        free = free_articles(self.frame)
        if self.seen:
            return wording(self.frame, {**self.changes, **free, **self.seen})
        return view.forms.reword(self.frame, self.changes | free)


def worded(
    target: Target, found: Sequence[VariantProposal], as_typed: bool = False
) -> list[VariantWording]:
    """With the counts of their pairs. A proposal that is an entry must have it loaded.

    Unless it must stay `as_typed`, it takes the article and number that the corpus gives it, and
    only that wording is counted.
    """
    made = [_wording(target, each) for each in found]
    if made and (pairs := target.pairs) is not None:
        relation, names = target.shape.relation, patterns.NOUN_PATTERNS
        own = [
            (each, proposal)
            for each, proposal in zip(made, found, strict=True)
            if (shape := shape_of(each.tree) if proposal.entry or each.without else target.shape)
            and shape.plain
            and shape.relation == relation
            and not proposal.modifier
        ]
        units = pairs.counts.find([shape_of(each.tree).units(each.tree) for each, _ in own])
        table, seen = pairs.counts.contingency(*units), pairs.counts.patterns(*units, len(names))
        for (each, proposal), uses, score, row in zip(
            own, table.pair, pmi(table), seen, strict=True
        ):
            each.pair_frequency, each.pmi = int(uses), optional(score)
            each.frequency = int(uses)
            if relation in patterns.NOMINAL:
                typed = typed_pattern(each.tree)
                usual = int(row.argmax())
                movable = not (proposal.entry or as_typed or _has_quantifier(each.tree)) and all(
                    names[at][0] in _CITED for at in (typed, usual)
                )
                if movable and row[usual] > OTHER_WORDING * row[typed] and target.view.rules.name:
                    frame = _in_pattern(target.view, target.entry, *names[usual])
                    each.frame, each.changes, each.tree = _changed(frame, proposal, target)
                    typed = usual
                each.frequency = int(uses if as_typed else row[typed])
    return made


def count_lines(view: LanguageView, wordings: Sequence[VariantWording]) -> None:
    """Give each its number of lines, and the forms that its new words have in them."""
    if not view.corpora.with_lines:
        return
    sought = [each for each in wordings if _may_occur(view, each)]
    templates = view.corpora.templates(each.tree for each in sought)
    counts, forms = (
        np.zeros(len(sought), int),
        defaultdict[tuple[int, int], Counter[tuple[str, str]]](Counter),
    )
    nodes = np.full((len(sought), 2), -1)
    for row, each, template in zip(nodes, sought, templates, strict=True):
        inflected = [at for at in each.changes if each.tree.components[at].upos in ("NOUN", "ADJ")]
        found = [node for node in map(template.node_of, inflected) if node is not None][:2]
        row[: len(found)] = found
    for matches in _lines(view, sought, templates):
        counts += np.bincount(matches.template, minlength=len(sought))
        rows, which = np.nonzero(nodes[matches.template] >= 0)
        owners = matches.template[rows]
        words = matches.words[rows, nodes[owners, which]]
        texts = (matches.shard.texts(column, words) for column in ("forms", "features"))
        for owner, node, form, features in zip(
            owners.tolist(), nodes[owners, which].tolist(), *texts, strict=True
        ):
            forms[owner, node][form.lower(), features] += 1
    for each, count in zip(sought, counts.tolist(), strict=True):
        each.frequency = count
    for (owner, node), votes in forms.items():
        each, at = sought[owner], templates[owner].nodes[node].component
        form, features = votes.most_common(1)[0][0]
        seen = Replacement(each.changes[at], form, feature_values(features).get("Gender"))
        each.seen = (each.seen or {}) | {at: seen}


def lines_of(view: LanguageView, sought: VariantWording) -> list[Matches]:
    if not _may_occur(view, sought):
        return []
    return list(_lines(view, [sought], view.corpora.templates([sought.tree])))


def _may_occur(view: LanguageView, sought: VariantWording) -> bool:
    if sought.pair_frequency != 0 or not sought.changes:
        return True
    return bool(view.corpora.of_entry(sought.tree, any_wording=True).records)


def _narrow_matches(shards: Sequence[Shard], templates: Sequence[Template]) -> Iterator[Matches]:
    batch = Batch(templates)
    batch.narrow[:] = True
    return match_all(shards, batch)


def _lines(
    view: LanguageView, sought: Sequence[VariantWording], templates: Sequence[Template]
) -> Iterator[Matches]:
    """The matches that have the articles, numbers and slots of their wordings.

    Nobody has said that a proposal is an expression, so it needs its tree, or its words together.
    """
    harvested = (
        replace(matches, template=np.full(len(matches), at))
        for at, each in enumerate(sought)
        if (own := view.corpora.of_entry(each.tree, any_wording=True)).records
        for matches in _narrow_matches(own.excerpts, templates[at : at + 1])
    )
    sizes = np.array([len(each.tree.components) for each in sought])
    receiving = np.array([_has_receiver(each.tree) for each in sought], bool)
    for matches in chain(_narrow_matches(view.corpora.shards, templates), harvested):
        shard, span = matches.shard, matches.words.max(axis=1) - matches.first
        kept = (matches.level <= Level.TREE) | (span <= sizes[matches.template])
        for number in (number for number, each in enumerate(sought) if each.without):
            rows = np.flatnonzero(matches.template == number)
            dropped = shard.sentences(shard.occurrences(sought[number].without))
            kept[rows] &= ~is_in(shard.sentences(matches.head[rows]), dropped)
        if len(rows := np.flatnonzero(receiving[matches.template])):
            verbs = Children(shard, matches.head[rows], matches.words[rows])
            pronoun = verbs.any(verbs.marked(Feature.CLITIC))
            kept[rows] &= verbs.has(Role.INDIRECT, Role.OBJECT) | pronoun
        if kept.any():
            yield matches if kept.all() else matches[kept]


def _has_quantifier(entry: Entry) -> bool:
    """Whether it has a determiner that is no article, as *sing another tune* does."""
    return any(part.relation == "det" and not part.feature("Definite") for part in entry.components)


def _has_receiver(entry: Entry) -> bool:
    """Whether its wording shows an indirect object, as *lend someone a hand* does."""
    return any(
        part.form
        and part.slot not in (None, "self")
        and part.relation == "iobj"
        and not part.optional
        for part in entry.components
    )


def _wording(target: Target, proposal: VariantProposal) -> VariantWording:
    entry, change = target.entry, proposal.difference
    if proposal.entry:
        return VariantWording(proposal.entry, {}, proposal.entry)
    parts = list(entry.components)
    if change.dropped:
        at = target.components[change.dropped[0]]
        parts[at] = replace(parts[at], optional=True)
        frame, above = replace(entry, components=(*parts,)), parts[at].head or 0
        seen = {above: Replacement(parts[above].lemma, parts[above].form)}
        return VariantWording(frame, {above: parts[above].lemma}, frame, parts[at].lemma, seen=seen)
    if modifier := proposal.modifier:
        before = [at for at in entry.dependents(modifier.noun) if parts[at].relation in _INNER]
        at = modifier.noun + 1 if modifier.follows else min([*before, modifier.noun])
        word = Component(modifier.form, modifier.lemma, "ADJ", modifier.noun, "amod")
        frame = replace(entry, components=(*_inserted(parts, at, word),))
        seen = {at: Replacement(modifier.lemma, modifier.form)}
        return VariantWording(frame, {at: modifier.lemma}, frame, seen=seen)
    return VariantWording(*_changed(entry, proposal, target))


def _changed(
    frame: Entry, proposal: VariantProposal, target: Target
) -> tuple[Entry, dict[int, str], Entry]:
    places = target.components if frame is target.entry else core(frame)
    changes = {places[place]: lemma for place, lemma in proposal.difference.swaps}
    parts = [
        replace(part, alternatives=()) if part.alternatives and at in places else part
        for at, part in enumerate(frame.components)
    ]
    frame = replace(frame, components=(*parts,))
    for at, lemma in changes.items():
        old = parts[at]
        plural = old.upos == "NOUN" and old.feature("Number") == "Plur"
        form = inflect(lemma, "NOUN", {"Number": "Plur"}, target.view.rules) if plural else lemma
        parts[at] = Component(form, lemma, old.upos, old.head, old.relation, old.features)
    return frame, changes, Entry(frame.form, frame.language, (*parts,), frame.category)


def _inserted(parts: Sequence[Component], at: int, word: Component) -> list[Component]:
    """`word` names its head as it was before the insertion."""
    return [
        part if part.head is None or part.head < at else replace(part, head=part.head + 1)
        for part in (*parts[:at], word, *parts[at:])
    ]


def _in_pattern(view: LanguageView, entry: Entry, determiner: str, number: str) -> Entry:
    """A pair with another article and number on its noun."""
    noun, parts = shape_of(entry).dependent[-1], list(entry.components)
    values = feature_values(parts[noun].features) | {"Number": number[:4].capitalize()}
    form, rules = parts[noun].form, view.rules
    if rules.genders and "Gender" not in values:
        seen = view.corpora.words.inflections(parts[noun].lemma, "NOUN")[:1]
        gender = feature_values(seen[0][1].features).get("Gender") if seen else None
        values["Gender"] = gender or gender_by_ending(parts[noun].lemma, rules) or ""
    if parts[noun].feature("Number") != values["Number"]:
        form = inflect(parts[noun].lemma, "NOUN", values, rules)
    parts[noun] = replace(parts[noun], form=form, features=feature_text(values))
    for at in reversed([at for at in entry.dependents(noun) if parts[at].feature("Definite")]):
        if not parts.pop(at).form:  # it was part of a contraction
            parts[at - 1] = replace(parts[at - 1], form=parts[at - 1].lemma)
        parts = [p if p.head is None or p.head < at else replace(p, head=p.head - 1) for p in parts]
        noun -= at < noun
    articles = rules.definite_articles if determiner == "definite" else rules.indefinite_articles
    if determiner != "none" and articles:
        features = f"Definite={determiner[:3].capitalize()}|PronType=Art"
        word = min(articles)
        parts = _inserted(parts, noun, Component(word, word, "DET", noun, "det", features))
    return replace(cited(parts, rules), category=entry.category)
