"""Gathering what may be a variant: from the corpus, near words, other entries and wordnets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from phraseo.arrays import Array, is_in
from phraseo.corpus.frames import Frame, count_fillers
from phraseo.corpus.template_making import typed_determiner
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.uses.matching import Matching
from phraseo.lexicon.variants.entry_index import EntryIndex, IndexedEntry
from phraseo.lexicon.variants.optional_words import Modifier, modifiers
from phraseo.lexicon.variants.pair_index import PairIndex, pair_index
from phraseo.lexicon.variants.words import OPEN_TAGS, is_listed, stand_ins
from phraseo.model import patterns
from phraseo.model.entry import Entry
from phraseo.model.shapes import content_words, shape_of, unsubstitutable
from phraseo.model.text import key
from phraseo.model.variants import STEM, Lemmas, WordChanges, core, difference, named_words, stems

NEAR_WORDS, SYNONYMS, ALTERNATIONS = 5, 8, 6
"""So many of each are tried for a word, attested or not."""
FILLERS, ENTRIES = 12, 12
"""So many are taken for one place, by each criterion."""
TWO_AT_ONCE = 6
MOST_CHANGES = 3
VARYING = (*OPEN_TAGS, "ADP", "PART")


@dataclass(slots=True)
class VariantProposal:
    lemmas: Lemmas
    difference: WordChanges
    listed: IndexedEntry | None = None
    """The entry that has these lemmas."""
    entry: Entry | None = None
    """Its own tree, if it is an entry or a wordnet's phrase."""
    modifier: Modifier | None = None


@dataclass(eq=False)
class Target:
    """The expression whose variants are sought. Its places count the words of its `core`."""

    view: LanguageView
    index: EntryIndex
    entry: Entry
    fillers: dict[int, Counter[str]] = field(default_factory=dict)
    """For one that is no counted pair: what its frame has in each place."""
    modifier: Modifier | None = None

    def __post_init__(self) -> None:
        entry = self.entry
        self.components, self.shape = core(entry), shape_of(entry)
        self.listed = self.index.listed(entry)
        self.lemmas = self.listed.lemmas
        self.tags = [entry.components[at].upos for at in self.components]
        content = content_words(entry)
        self.content = [place for place, at in enumerate(self.components) if at in content]
        fixed = unsubstitutable(entry)
        self.open = [
            place
            for place, at in enumerate(self.components)
            if self.tags[place] in VARYING and not fixed & {None, at}
        ]
        self.fixed = [place for place, at in enumerate(self.components) if fixed & {None, at}]
        self.stand_ins = [*map(stand_ins, [self.view] * len(self.tags), self.lemmas, self.tags)]
        self.alternations = [*map(self.index.alternations, self.lemmas)]
        self.is_listed = is_listed(self.view)
        self.sides = [
            [self.components.index(at) for at in side if at in self.components]
            for side in (self.shape.head, self.shape.dependent)
        ]
        """The places of its head, and those of its dependent."""
        counted = self.shape.plain and bool(self.view.corpora.counted)
        self.pairs: PairIndex | None = None
        if counted:
            self.pairs = pair_index(self.view, self.shape.relation)

    @cached_property
    def mates(self) -> list[str]:
        """The phrases that share a synset with it."""
        return [form for form in self.view.wordnets.mates(self.entry) if " " in key(form)]

    @cached_property
    def literal(self) -> Array:
        """The vector of its own words."""
        return self.index.vectors([[self.lemmas[place] for place in self.content]])

    @property
    def meaning(self) -> Array:
        """The vectors of its senses. Without a definition, its own words stand for one."""
        return self.listed.vectors if len(self.listed.vectors) else self.literal

    def is_unlisted(self, place: int, word: str) -> bool:
        """Whether the wordnet lacks a word, though it has the one that it replaces."""
        tag = self.tags[place]
        return self.is_listed(self.lemmas[place], tag) and not self.is_listed(word, tag)

    def is_word(self, place: int, word: str) -> bool:
        """Parsers make up lemmas, and take inflected verbs for lemmas."""
        tag, old, rules = self.tags[place], self.lemmas[place], self.view.rules
        if place in self.content and len(word) < 2:
            return False
        if self.is_listed(word, tag):
            return True
        corpora = self.view.corpora
        if word[:2] == old[:2] and place in self.content and old in corpora.words.forms(word):
            return False
        if tag != "VERB":
            return True
        if rules.past_tenses.get(word, rules.participles.get(word, word)) != word:
            return False
        return not (endings := (*rules.infinitive_endings,)) or (
            word.endswith(endings) and bool(corpora.words.readings(word) or not corpora.all)
        )

    def units(self, wordings: Sequence[Lemmas]) -> tuple[Array, Array]:
        """The heads and the dependents of wordings that have its shape."""
        assert self.pairs is not None
        heads, dependents = (
            names.find_all(
                [" ".join([each[at] for at in side]) or patterns.REFLEXIVE for each in wordings]
            )
            for names, side in zip(self.pairs.names, self.sides, strict=True)
        )
        return heads, dependents

    def swapped(self, *swaps: tuple[int, str]) -> VariantProposal:
        lemmas = list(self.lemmas)
        for place, lemma in swaps:
            lemmas[place] = lemma
        return VariantProposal((*lemmas,), WordChanges(swaps))


def typed_pattern(entry: Entry) -> int:
    """The place in `NOUN_PATTERNS` of a pair's determiner and number; 0 if it has none of them."""
    noun = shape_of(entry).dependent[-1]
    determiner = typed_determiner(entry.components[at] for at in entry.dependents(noun))
    typed = (
        determiner,
        "plural" if entry.components[noun].feature("Number") == "Plur" else "singular",
    )
    return patterns.NOUN_PATTERNS.index(typed) if typed in patterns.NOUN_PATTERNS else 0


def targets_of(
    view: LanguageView, index: EntryIndex, matching: Matching, entries: Sequence[Entry]
) -> list[Target]:
    """One pass over the corpus fills the frames of all that are no counted pairs."""
    targets = [Target(view, index, entry) for entry in entries]
    if nominal := [each for each in targets if "NOUN" in each.tags and view.corpora.with_lines]:
        own = [each.entry for each in nominal]
        found = modifiers(view.corpora.templates(own), matching.counted_matches(view, own))
        for number, modifier in found.items():
            nominal[number].modifier = modifier
    longer = [each for each in targets if each.pairs is None and view.corpora.with_lines]
    frames = [
        (target, place, Frame(template.opened(node, word.upos), node, at, word, narrow=True))
        for target, template in zip(
            longer, view.corpora.templates(each.entry for each in longer), strict=True
        )
        for place in target.open
        for at in [target.components[place]]
        for node, word in [(template.node_of(at), target.entry.components[at])]
        if node is not None and set(target.content) - {place}
    ]
    if frames:
        fillers = count_fillers(view.corpora.shards, (frame for *_, frame in frames))
        for target, place, frame in frames:
            target.fillers[place] = fillers[frame]
    return targets


def proposals(target: Target) -> list[VariantProposal]:
    """Each set of lemmas once. Other entries with the target's own lemmas each have a proposal."""
    found: dict[Lemmas, VariantProposal] = {}
    if len(target.lemmas) > 1 or target.pairs:
        for gather in (_near_words, _attested, _defining, _added_or_dropped):
            for each in gather(target):
                if each.lemmas not in found and all(
                    word.replace("-", "").isalpha()
                    and word not in target.lemmas
                    and target.is_word(place, word)
                    for place, word in each.difference.swaps
                ):
                    found[each.lemmas] = each
    found.pop(target.lemmas, None)
    namesakes = []
    listed = [each for _, each in target.index.having([*found])]
    for other in (*listed, *target.index.near(target.entry, target.meaning, ENTRIES)):
        if other.lemmas == target.lemmas and other.id != target.entry.id:
            namesakes.append(VariantProposal(other.lemmas, WordChanges(), other))
        elif proposal := _proposal_for(target, other.lemmas, found):
            proposal.listed = proposal.listed or other
    names = {each.listed.name for each in (*found.values(), *namesakes) if each.listed}
    words = {target.lemmas[place] for place in target.content}
    phrases = [
        form
        for form in target.mates
        if stems(form, target.view.code) not in names and words & set(key(form).split())
    ]
    for mate in target.view.forms.analyse_all(phrases) if phrases else ():
        if proposal := _proposal_for(target, target.index.listed(mate).lemmas, found):
            proposal.entry = None if proposal.listed else mate
    return [*found.values(), *namesakes]


def _proposal_for(
    target: Target, lemmas: Lemmas, found: dict[Lemmas, VariantProposal]
) -> VariantProposal | None:
    if lemmas not in found:
        change = difference(target.lemmas, lemmas)
        lost = {place for place, _ in change.swaps}.union(change.dropped)
        if not 0 < change.size <= MOST_CHANGES or lost.intersection(target.fixed):
            return None
        content = set(target.content)
        verbless = any(target.tags[place] in ("VERB", "AUX") for place in change.dropped[:1])
        if len(lost) == len(target.lemmas) or len(lemmas) < 2 or (verbless and not change.swaps):
            return None
        if content.intersection(change.dropped) and len(content.difference(change.dropped)) < 2:
            return None
        found[lemmas] = VariantProposal(lemmas, change)
    return found[lemmas]


def _near_words(target: Target) -> Iterator[VariantProposal]:
    for place in target.open:
        known, swaps = target.stand_ins[place], target.alternations[place]
        for word in (
            *islice(known.near, NEAR_WORDS),
            *islice(known.synonyms, SYNONYMS),
            *islice(known.broader, SYNONYMS // 2),
            *sorted(swaps, key=swaps.__getitem__, reverse=True)[:ALTERNATIONS],
        ):
            yield target.swapped((place, word))


def _defining(target: Target) -> Iterator[VariantProposal]:
    """Where a definition has its words with one of them changed."""
    code, size = target.view.code, len(target.lemmas)
    own = [lemma[:STEM] for lemma in target.lemmas]
    for sense in target.entry.senses:
        words = named_words(sense.definition, code)
        short = [word[:STEM] for word in words]
        for start in range(len(words) - size + 1):
            other = [at for at in range(size) if short[start + at] != own[at]]
            whole = size > 2 or {*words[max(start - 1, 0) : start], *words[start + size :][:1]} <= {
                "|"
            }
            if len(other) == 1 and whole and (place := other[0]) in target.open:
                word, tag = words[start + place], target.tags[place]
                if target.is_listed(word, tag) or word in target.stand_ins[place].near:
                    yield target.swapped((place, word))


def _attested(target: Target) -> Iterator[VariantProposal]:
    """The likeliest words that the corpus has in each place, alone and two at once."""
    for place, fillers in target.fillers.items():
        known = target.stand_ins[place]
        near = [w for w in fillers if w in known.near or w in known.synonyms or w in known.broader]
        for word in (*(word for word, _ in fillers.most_common(FILLERS)), *near[:FILLERS]):
            yield target.swapped((place, word))
    if (pairs := target.pairs) is None:
        return
    sides = [_pair_fillers(target, pairs, side) for side in (0, 1)]
    yield from (target.swapped(*swaps) for side in sides for swaps in side)
    if len(target.content) > 1:
        both = [
            target.swapped(*sorted((*head, *dependent)))
            for head in sides[0][:TWO_AT_ONCE]
            for dependent in sides[1][:TWO_AT_ONCE]
        ]
        rows = pairs.rows(*target.units([each.lemmas for each in both]))
        best = np.argsort(-pairs.weights[rows], kind="stable")[:TWO_AT_ONCE]
        yield from (both[at] for at in best.tolist() if pairs.uses[rows[at]] > 1)


def _pair_fillers(target: Target, pairs: PairIndex, side: int) -> list[tuple[tuple[int, str], ...]]:
    """What else stands on one side of the pair, the most promising first."""
    places, own = target.sides[side], target.units([target.lemmas])
    if not places:
        return []
    rows = pairs.rows_with(1 - side, own[1 - side])[1]
    units, uses = pairs.units(side, rows), pairs.uses[rows]
    strength = np.log1p(uses) * (1 + pairs.weights[rows])
    known, main = target.stand_ins[places[-side]], [target.lemmas[at] for at in places]
    related = [
        " ".join([*main[:-1], word] if side else [word, *main[1:]])
        for table in (known.synonyms, known.near, known.broader)
        for word in islice(table, 2 * FILLERS)
    ]
    criteria = [strength * is_in(units, pairs.names[side].find_all(related)), strength]
    if space := target.view.spaces.space():
        mine, theirs = pairs.space_rows(side, own[side]), pairs.space_rows(side, units)
        cosines = space.directions[theirs] @ space.directions[mine[0]] * (theirs >= 0) * (mine >= 0)
        criteria.insert(0, cosines.clip(0) ** 3 * strength)
    if pairs.uses[row := int(pairs.rows(*own)[0])] > 1:
        criteria.append(pairs.context_similarity(row, rows).sum(axis=1))
    ranked = [np.argsort(-each, kind="stable")[:FILLERS] for each in criteria]
    chosen = [
        at for rank in zip(*ranked, strict=True) for n, at in enumerate(rank) if criteria[n][at] > 0
    ]
    found = []
    for unit in dict.fromkeys(units[chosen].tolist()):
        if len(words := pairs.names[side][unit].split(" ")) == len(places):
            swaps = [(at, w) for at, w in zip(places, words, strict=True) if w != target.lemmas[at]]
            if swaps and all(at in target.open for at, _ in swaps):
                found.append((*swaps,))
    return found


def _added_or_dropped(target: Target) -> Iterator[VariantProposal]:
    entry, lemmas = target.entry, target.lemmas
    for place in target.open if len(target.content) > 1 and len(lemmas) > 2 else ():
        at = target.components[place]
        spare = entry.components[at].relation in ("amod", "advmod", "compound", "compound:prt")
        if spare and not entry.dependents(at) and set(target.content[1:]) - {place}:
            yield VariantProposal(
                lemmas[:place] + lemmas[place + 1 :], WordChanges(dropped=(place,))
            )
    if (modifier := target.modifier) and modifier.noun in target.components:
        is_new = all(part.lemma != modifier.lemma for part in entry.components)
        if is_new and not {None, modifier.noun} & unsubstitutable(entry):
            at = target.components.index(modifier.noun) + modifier.follows
            longer = (*lemmas[:at], modifier.lemma, *lemmas[at:])
            yield VariantProposal(longer, WordChanges(added=(modifier.lemma,)), modifier=modifier)
