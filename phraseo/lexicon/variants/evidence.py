"""The evidence for each proposal, as a row of numbers. What the lexicon cannot know is 0."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache, partial
from math import log

import numpy as np

from phraseo.arrays import Array, unit
from phraseo.corpus.matcher import pair_matches
from phraseo.corpus.pairs import patterns_of
from phraseo.lexicon.variants.candidates import Target, VariantProposal, typed_pattern
from phraseo.lexicon.variants.entry_index import ALIKE
from phraseo.lexicon.variants.optional_words import after_possessors
from phraseo.lexicon.variants.pair_index import PairIndex, pair_index
from phraseo.lexicon.variants.words import compared_usage, word_rates
from phraseo.model import patterns
from phraseo.model.definitions import is_negated
from phraseo.model.entry import Entry
from phraseo.model.shapes import is_verbal
from phraseo.model.variants import STEM, stems

_OF_FORM = ("two_changes", "added", "dropped", "same_words", "content_kept", "rarest_kept")
_OF_SPARE = ("spare_share", "spare_bound")
_OF_CLASS = ("verb", "noun", "modifier", "function_word")
_OF_WORDS = (
    "near",
    "synonym",
    "broader",
    "sister",
    "opposite",
    "alternation",
    "spelling",
    "clipped",
    "prefixed",
    "unlisted",
    "related",
)
_OF_USE = ("cosine", "new_frequency", "old_frequency", "defined_by")
_OF_PARTS = ("part_association", "part_gain")
_OF_ENTRIES = (
    "entry",
    "definitions",
    "both_defined",
    "mate",
    "named",
    "defines",
    "glossed",
    "same_skeleton",
    "same_content",
    "lone_entry",
    "literal_definition",
    "all_senses",
    "senses",
    "named_twin",
)
_OF_TARGET = ("own_entry", "transparent", "literal_sense", "phrase", "one_content_word", "framed")
_OF_LEXICON = ("has_space", "has_lines", "has_counts")
_OF_COUNTS = (
    "uses",
    "pair_uses",
    "association",
    "share",
    "relative_uses",
    "in_frame",
    "own_uses",
    "own_association",
)
_OF_PAIRS = ("own_share", "patterns", "fixed", "own_fixed", "topics", "neighbours")
_OF_PARTNERS = ("partners", "near_partners", "partner_topics", "partner_neighbours")
_VALENCY = ("object", "receiver", "reflexive", "person", "thing", "clause", "phrase")
_OF_USAGE = ("grammar", "met", "joined", "joined_share", *(f"word_{n}" for n in _VALENCY))
_OF_VALENCY = tuple(f"pair_{name}" for name in _VALENCY)
_RIVALLED = (
    *("cosine", "grammar", "related", "topics", "neighbours", *_OF_PARTNERS),
    *("association", "pair_uses", "patterns", "definitions", "alternation"),
)
_AVERAGED = ("topics", "neighbours", "patterns", "cosine", "grammar", "partner_neighbours")
SIGNALS = (
    *(*_OF_FORM, *_OF_CLASS, *_OF_WORDS, *_OF_USE, *_OF_PARTS, *_OF_ENTRIES),
    *(*_OF_TARGET, *_OF_LEXICON, *_OF_COUNTS, *_OF_PAIRS, *_OF_PARTNERS),
    *(*_OF_USAGE, *_OF_VALENCY, *_OF_SPARE),
    *(f"{name}_of_best" for name in _RIVALLED),
    *(f"usual_{name}" for name in _AVERAGED),
)
COLUMN = {name: at for at, name in enumerate(SIGNALS)}
_CLASSES = {"VERB": 0, "NOUN": 1, "PROPN": 1, "ADJ": 2, "ADV": 2}
_PART_RELATIONS = {
    "obj": patterns.VERB_OBJECT,
    "amod": patterns.ADJECTIVE_NOUN,
    "compound:prt": patterns.VERB_PARTICLE,
    "case": patterns.VERB_PREPOSITION,
}
COMMONEST = 8
ASSUMED_USES = 10
"""Of a wording that the counts say nothing about, until it has been sought in the corpus."""
Places = tuple[int, ...]
Columns = dict[str, Array | float]


def evidence(target: Target, found: Sequence[VariantProposal], synonyms: Collection[str]) -> Array:
    """`synonyms` are the ids of the entries that are linked to the target as such.

    `uses` is an upper estimate, which `with_uses` lowers once the wording has been counted.
    """
    view, parts = target.view, target.entry.components
    stemmed = [f" {target.lemmas[place][:STEM]} " for place in target.content[1:]]
    columns: Columns = {
        "own_entry": len(target.listed.vectors) > 0,
        "transparent": any(stem in target.listed.text for stem in stemmed),
        "literal_sense": float((target.listed.vectors @ target.literal.T).max(initial=0)),
        "phrase": not is_verbal(target.entry),
        "one_content_word": len(target.content) < 2,
        "framed": target.pairs is None or any(part.slot for part in parts),
        "has_space": view.spaces.space() is not None,
        "has_lines": bool(view.corpora.with_lines),
        "has_counts": bool(target.pairs or target.fillers),
    }
    columns |= _of_words(target, found) | _of_entries(target, found, synonyms)
    columns |= _of_pairs(target, target.pairs, found) if target.pairs else _of_frames(target, found)
    table = np.zeros((len(found), len(SIGNALS)), np.float32)
    for name, values in columns.items():
        table[:, COLUMN[name]] = values
    for row, each in zip(table, found, strict=True):
        _add_spare_word(row, target, each)
    table[:, COLUMN["relative_uses"]] = table[:, COLUMN["pair_uses"]] - table[:, COLUMN["own_uses"]]
    uncounted = [bool(each.listed or each.entry or each.difference.dropped) for each in found]
    assumed = np.log1p(ASSUMED_USES) * np.array(uncounted)
    table[:, COLUMN["uses"]] = np.maximum(table[:, COLUMN["uses"]], assumed)
    table[:, COLUMN["unlisted"]] *= 1 - table[:, COLUMN["entry"]]
    table[:, COLUMN["alternation"]] -= table[:, COLUMN["definitions"]] >= ALIKE
    table[:, COLUMN["alternation"]] = np.log1p(table[:, COLUMN["alternation"]].clip(0))
    table[:, -len(_RIVALLED + _AVERAGED) :] = _of_rivals(table, found)
    return table


def _add_spare_word(row: Array, target: Target, proposal: VariantProposal) -> None:
    """For a proposal that only adds a word or drops one."""
    swaps, dropped, added = proposal.difference
    if proposal.difference.size == 1 and not swaps:
        word = added[0] if added else target.lemmas[dropped[0]]
        row[COLUMN["spare_bound"]] = after_possessors(target.view, word)
        if (modifier := target.modifier) and added == (modifier.lemma,):
            row[[COLUMN["uses"], COLUMN["pair_uses"]]] = np.log1p(modifier.uses)
            row[[COLUMN["share"], COLUMN["spare_share"]]] = np.sqrt(modifier.share)


def _of_rivals(table: Array, found: Sequence[VariantProposal]) -> Array:
    """Rivals change the same places. A cosine of 0.3 says much if no rival reaches it."""
    places = [*map(_places, found)]
    made = np.zeros((len(found), len(_RIVALLED + _AVERAGED)), np.float32)
    rivalled, averaged = (table[:, [*map(COLUMN.__getitem__, n)]] for n in (_RIVALLED, _AVERAGED))
    for own in set(places):
        rows = [at for at, each in enumerate(places) if each == own]
        values, uses = rivalled[rows].clip(0), table[rows, COLUMN["pair_uses"]]
        made[rows, : len(_RIVALLED)] = values / (values.max(axis=0) + 0.02)
        made[rows, len(_RIVALLED) :] = uses @ averaged[rows] / (uses.sum() + 1)
    return made


def with_definitions(signals: Array, entry: Entry, other: Entry | None) -> Array:
    """Definitions with the same words are opposites if only one of them is negated."""
    if other and {True, False} == {is_negated(entry), is_negated(other)}:
        signals[[COLUMN[name] for name in ("definitions", "all_senses", "glossed")]] = 0
        signals[COLUMN["opposite"]] = 1
    return signals


def with_uses(table: Array, uses: Sequence[int | None]) -> Array:
    """A count can only lower a confidence, so a proposal that is not likely need not be counted."""
    table, counted = table.copy(), np.log1p([each or 0 for each in uses])
    table[:, COLUMN["uses"]] = np.minimum(table[:, COLUMN["uses"]], counted)
    return table


def _of_words(target: Target, found: Sequence[VariantProposal]) -> Columns:
    """A proposal that changes two words is as strong as the weaker change."""
    view, lemmas = target.view, target.lemmas
    swaps = list(dict.fromkeys(swap for each in found for swap in each.difference.swaps))
    rate, rows = word_rates(view), []
    for place, word in swaps:
        known, old = target.stand_ins[place], lemmas[place]
        tables = (known.near, known.synonyms, known.broader, known.sisters)
        related = [each.get(word, 0) for each in tables]
        told = (known.opposites.get(word, 0), target.alternations[place].get(word, 0))
        prefixed = place in target.content and (old.endswith(word) or word.endswith(old))
        clipped = _is_clipped(old, word) and not prefixed
        spelled = (_spelling(old, word), clipped, prefixed, target.is_unlisted(place, word))
        rows.append([*related, *told, *spelled, sum(related), 0, rate(word), rate(old), 0])
    of_swaps = np.array([*rows, [0] * (len(_OF_WORDS) + len(_OF_USE))], np.float32)
    if space := view.spaces.space():
        for place in {place for place, _ in swaps}:
            own = [number for number, swap in enumerate(swaps) if swap[0] == place]
            words = [lemmas[place], *(swaps[number][1] for number in own)]
            old_vector, *_ = vectors = unit(space.vectors(words, target.tags[place]))
            of_swaps[own, len(_OF_WORDS)] = vectors[1:] @ old_vector
            of_swaps[own, -1] = (vectors[1:] @ target.listed.vectors.T).max(axis=1, initial=0)
    number = {swap: at for at, swap in enumerate(swaps)}
    ends, of_form, of_changes = [], [], cache(partial(_of_form, target, rate))
    for each in found:
        changed, dropped, added = each.difference
        ends.append((number[changed[0]], number[changed[-1]]) if changed else (-1, -1))
        of_form.append(of_changes(_places(each), dropped, len(added)))
    usage = np.zeros((len(of_swaps), len(_OF_USAGE)))
    if swaps and view.corpora.with_lines:
        usage[:-1] = compared_usage(view, [(lemmas[at], w, target.tags[at]) for at, w in swaps])
    of_swaps = np.column_stack([of_swaps, _of_parts(target, swaps), usage])
    table = np.column_stack([np.array(of_form), of_swaps[np.array(ends)].min(axis=1)])
    names = (*_OF_FORM, *_OF_CLASS, *_OF_WORDS, *_OF_USE, *_OF_PARTS, *_OF_USAGE)
    for row, (changed, dropped, added) in zip(table, (e.difference for e in found), strict=True):
        if not changed and (spare := [*added, *(lemmas[place] for place in dropped)]):
            row[names.index("alternation")] = min(target.index.omissions(word) for word in spare)
            row[names.index("old_frequency")] = min(map(rate, spare))
    return dict(zip(names, table.T, strict=True))


def _of_parts(target: Target, swaps: Sequence[tuple[int, str]]) -> Array:
    """How well each new word goes with the words next to it in the tree, and how much better
    than the old one: *grasp at*, for *clutch at straws*. The last row is for no swap."""
    parts, sums = target.entry.components, np.zeros((len(swaps) + 1, 3))
    for at, part in enumerate(parts if target.view.corpora.counted else ()):
        relation, head = _PART_RELATIONS.get(part.relation or ""), part.head
        if relation == patterns.VERB_PREPOSITION and head is not None:
            head = parts[head].head
        if relation is None or head is None or part.slot:
            continue
        rows = [n for n, (place, _) in enumerate(swaps) if target.components[place] in (head, at)]
        changes = [{target.components[swaps[n][0]]: swaps[n][1]} for n in rows]
        pairs = pair_index(target.view, relation)
        units = (
            names.find_all([each.get(own, parts[own].lemma) for each in (*changes, {})])
            for names, own in zip(pairs.names, (head, at), strict=True)
        )
        weights = pairs.weights[pairs.rows(*units)]
        sums[rows] += np.column_stack([weights, weights - weights[-1], np.ones(len(weights))])[:-1]
    return sums[:, :2] / np.maximum(sums[:, 2:], 1)


def _of_form(
    target: Target, rate: Callable[[str], float], changed: Places, dropped: Places, added: int
) -> tuple[float, ...]:
    lost, classes = (*changed, *dropped), [0] * len(_OF_CLASS)
    kept = [rate(target.lemmas[place]) for place in target.content if place not in lost]
    for place in lost:
        classes[_CLASSES.get(target.tags[place], -1) if place in target.content else -1] = 1
    sizes = (len(changed) > 1, added, len(dropped), not (lost or added))
    return (*sizes, min(len(kept), 3), min(kept, default=COMMONEST), *classes)


@lru_cache(1 << 16)
def _spelling(old: str, new: str) -> float:
    """Above 0 for what may be two spellings of one word."""
    if abs(len(old) - len(new)) > 2 or len(set(old) ^ set(new)) > 2 or min(len(old), len(new)) < 4:
        return 0.0
    return max(SequenceMatcher(None, old, new).ratio() - 0.75, 0.0) * 4


def _is_clipped(old: str, new: str) -> bool:
    """Whether one is the other with a letter or two at an end: *on* and *upon*."""
    short, long = sorted((old, new), key=len)
    return len(long) - len(short) <= 2 and (long.startswith(short) or long.endswith(short))


def _of_entries(
    target: Target, found: Sequence[VariantProposal], synonyms: Collection[str]
) -> Columns:
    own, code, rows = target.listed, target.view.code, list[tuple[float, ...]]()
    mates = {stems(form, code) for form in target.mates}
    synsets = [word + " " for word in own.text.split() if word[0] == "#"]
    verbal = is_verbal(target.entry) and len(target.content) > 1
    small = target.view.rules.function_words
    rivals = Counter(_places(each) for each in found if each.listed)
    for each in found:
        other, text = each.listed, each.listed.text if each.listed else ""
        name = other.name if other else f" {' '.join([word[:STEM] for word in each.lemmas])} "
        inside = name in own.name or own.name in name
        named = not inside and (name in own.text or own.name in text)
        defines = f"|{name}|" in own.text or f"|{own.name}|" in text
        glossed = any(
            f" {word[:STEM]} " in own.text or f" {target.lemmas[place][:STEM]} " in text
            for place, word in each.difference.swaps
            if place in target.content
        )
        mate = each.entry is not None or name in mates
        similarity, overall, senses, literal, defined, lone = 0.0, 0.0, 0.0, 0.0, False, 0.0
        if other:
            mate |= any(synset in text for synset in synsets)
            defines |= other.id in synonyms
            lone = 1 / rivals[_places(each)]
            literal = float((other.vectors @ target.literal[0]).max(initial=0))
            if defined := bool(len(other.vectors) and len(own.vectors)):
                cosines = other.vectors @ own.vectors.T
                best = cosines.max(axis=0).tolist() + cosines.max(axis=1).tolist()
                similarity, overall, senses = max(best), sum(best) / len(best), log(len(best) / 2)
        said = (mate, named or defines, defines, glossed)
        shaped = bool(other and other.skeleton == own.skeleton)
        same_content = len(each.lemmas) == len(target.lemmas) and all(
            each.lemmas[place] == target.lemmas[place] for place in target.content
        )
        same_content = same_content and all(
            word in small for _, word in each.difference.swaps if small
        )
        alike = (shaped, same_content and len(target.content) > 1)
        twin = named and shaped and verbal and len(each.lemmas) == len(target.lemmas)
        twin = twin and [at in target.content for at in _unequal(each.lemmas, own.lemmas)] == [True]
        meant = (literal, overall, senses, twin)
        rows.append((bool(other), similarity, defined, *said, *alike, lone, *meant))
    return dict(zip(_OF_ENTRIES, np.array(rows, np.float32).T, strict=True))


def _unequal(own: Sequence[str], other: Sequence[str]) -> list[int]:
    return [at for at, lemma in enumerate(own) if lemma != other[at]]


def _places(proposal: VariantProposal) -> Places:
    return tuple([place for place, _ in proposal.difference.swaps])


def _of_frames(target: Target, found: Sequence[VariantProposal]) -> Columns:
    totals = {place: fillers.total() + 1 for place, fillers in target.fillers.items()}
    own = max((each[target.lemmas[at]] for at, each in target.fillers.items()), default=0)
    rows = np.zeros((len(found), 3))
    for row, each in zip(rows, found, strict=True):
        for place, word in each.difference.swaps if each.difference.size == 1 else ():
            if place in totals:
                seen = target.fillers[place][word]
                row[:] = seen, seen / totals[place], own / totals[place]
    uses, shares = np.log1p(rows[:, 0]), np.sqrt(rows[:, 1:])
    found_in: Columns = {"uses": uses, "pair_uses": uses, "own_uses": float(np.log1p(own))}
    return found_in | {"in_frame": shares[:, 0], "share": shares[:, 0], "own_share": shares[:, 1]}


def _of_pairs(target: Target, pairs: PairIndex, found: Sequence[VariantProposal]) -> Columns:
    """The target is the last row of each array here."""
    counts, relation = pairs.counts, target.shape.relation
    paired = {place for side in target.sides for place in side}
    shaped = [  # another word outside the pair would be judged by the target's own counts
        each.difference.size == len(each.difference.swaps) and bool(paired & {*_places(each)})
        for each in found
    ]
    wordings = [
        target.swapped(*each.difference.swaps).lemmas if fits else target.lemmas
        for each, fits in zip(found, shaped, strict=True)
    ]
    units = target.units([*wordings, target.lemmas])
    heads, dependents = (np.where([*shaped, True], each, -1) for each in units)
    rows = pairs.rows(heads, dependents)
    uses, weights = pairs.uses[rows], pairs.weights[rows]
    seen = counts.patterns(
        heads, dependents, len(patterns.pattern_names(relation, target.view.rules))
    )
    known = uses * 1.0  # a harvest shows its patterns, but its count is not like the others
    for shard in target.view.corpora.of_entry(target.entry).excerpts:
        lines = pair_matches(shard, relation, [target.shape.units(target.entry)])
        seen[-1] += np.bincount(patterns_of(relation, lines.uses), minlength=seen.shape[1])
        known[-1] += len(lines)
    shares = seen / np.maximum(seen.sum(axis=1, keepdims=True), 1)
    typed = shares[-1] if known[-1] else np.eye(seen.shape[1])[typed_pattern(target.entry)]
    fixed = seen.max(axis=1) / (known + 2)
    same_head = np.array(
        [all(w[at] == target.lemmas[at] for at in target.sides[0]) for w in wordings]
    )
    totals = np.where(
        same_head, counts.head_frequency(heads[:-1]), counts.dependent_frequency(dependents[:-1])
    )
    partners = np.zeros((len(found), len(_OF_PARTNERS)))
    for side, (changed, own) in enumerate(((~same_head, heads), (same_head, dependents))):
        if (changed := changed & shaped).any() and own[-1] >= 0:
            near = _near_units(target, pairs, 1 - side)
            partners[changed, :2] = pairs.shared_partners(side, own[-1], own[:-1][changed], near)
            partners[changed, 2:] = pairs.same_contexts(side, own[-1], own[:-1][changed])
    contexts = pairs.context_similarity(rows[-1], rows[:-1])
    return {
        "uses": np.log1p(seen.max(axis=1)[:-1]),
        "pair_uses": np.log1p(uses[:-1]),
        "association": weights[:-1],
        "share": np.sqrt(uses[:-1] / (totals + 1)),
        "own_uses": float(np.log1p(uses[-1])),
        "own_association": float(weights[-1]),
        "own_share": np.sqrt(uses[-1] / (np.maximum(totals, uses[-1]) + 1)),
        "patterns": np.sqrt(shares[:-1]) @ np.sqrt(typed),
        "fixed": fixed[:-1],
        "own_fixed": float(fixed[-1]),
        **dict(zip(("topics", "neighbours"), contexts.T, strict=True)),
        **dict(zip(_OF_VALENCY, pairs.valency_gaps(rows[-1], rows[:-1]).T, strict=True)),
        **dict(zip(_OF_PARTNERS, partners.T, strict=True)),
    }


def _near_units(target: Target, pairs: PairIndex, side: int) -> Array:
    """One side of the pair, with near words for its main word."""
    if not (places := target.sides[side]):
        return np.zeros(0, int)
    known, words = target.stand_ins[places[-side]], [target.lemmas[at] for at in places]
    near = dict.fromkeys((*known.near, *list(known.synonyms)[:20]))
    names = [" ".join([*words[:-1], word] if side else [word, *words[1:]]) for word in near]
    return pairs.names[side].find_all(names)
