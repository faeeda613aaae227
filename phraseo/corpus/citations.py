"""Choosing the words that a dictionary would cite, from an expression's uses in a corpus.

The uses vote on the articles, the possessors and the forms of the words, and on the slots.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from phraseo.corpus.cited_uses import INNER, CitedUse, CorpusWord, Sign
from phraseo.corpus.feature_bits import Feature
from phraseo.corpus.fixed_words import (
    FIXED_SHARE,
    INDIRECT,
    MIN_WITNESSES,
    NEGATION,
    OBJECT,
    SELF,
    Path,
    fixed_paths,
    following_words,
    offered,
    paths_of,
    personhood,
)
from phraseo.corpus.roles import Role, bits
from phraseo.model import patterns
from phraseo.model.entry import Component, Entry
from phraseo.model.forms.citation import cited, modern_spelling, possessor, slot_word
from phraseo.model.forms.inflection import agrees
from phraseo.model.language import Language, feature_text, feature_values

OWNED_SHARE = 0.2
"""With so many possessors that are not the subject, the slot is *someone's* and not *one's*."""
EITHER_SHARES = (0.3, 0.6)
"""Between these shares of fillers that seem people, a slot is cited for both people and things."""
_MODIFIERS = bits(Role.DETERMINER, Role.ADJECTIVE, Role.NUMBER)
_KEPT_FEATURES = ("Definite", "Gender", "Number", "Polarity", "PronType")
_IN_THE_ACTIVE = {"nsubj:pass": "obj", "root": "dep"}
Votes = dict[tuple[bool, str], list[tuple[int, list[CorpusWord]]]]
"""For each wording, and whether nothing is inserted in it: its uses, with their words."""
Worded = Sequence[tuple[CitedUse, list[CorpusWord]]]
"""The uses that have the fixed words, with those words. The cited use is the first."""


@dataclass(frozen=True)
class Citation:
    entry: Entry
    use: int
    """Which of the uses is the best example."""
    positions: list[int]
    usual: bool
    """Whether some use has just these words, with none inserted."""
    doubtful: bool
    """Whether the uses show that the form lacks a word, or is no predicate."""


def commonest_wordings(
    parts: Iterable[list[tuple[int, CitedUse]]], rules: Language
) -> dict[int, str]:
    """The citation form of each template, from the sampled uses of some shards."""
    found: dict[int, list[CitedUse]] = defaultdict(list)
    for number, use in chain.from_iterable(parts):
        found[number] += [use] * use.plain
    chosen = {number: citation(uses, rules) for number, uses in found.items() if uses}
    return {number: each.entry.form for number, each in chosen.items() if each.usual}


def citation(
    uses: Sequence[CitedUse], rules: Language, grown: str | None = None, owners: bool = True
) -> Citation:
    """`grown` is the relation of a pair that may grow. Without `owners`, no possessor is cited.

    Passives and relatives say little of the citation form, so they vote only if there is no other.
    """
    voters = [n for n, use in enumerate(uses) if use.plain] or range(len(uses))
    distinct = {uses[number].digest: number for number in voters}
    paths = {number: paths_of(uses[number], rules) for number in distinct.values()}
    fixed: set[Path] = set()
    if grown:
        passives = [use for use in uses if use.signs & Sign.HIDDEN_OBJECT and not use.plain]
        passives *= grown == patterns.VERB_PREPOSITION_NOUN and uses[voters[0]].plain
        witnesses = [*map(uses.__getitem__, paths), *passives]
        of_passives = (paths_of(use, rules) for use in passives)
        fixed = fixed_paths(witnesses, [*paths.values(), *of_passives], rules)
    if grown != patterns.VERB_PREPOSITION_NOUN and (
        grown != patterns.VERB_PARTICLE or (INDIRECT,) not in fixed
    ):
        fixed -= {(OBJECT,)}
    owning = [any(map(_is_possessor, uses[n].words[len(uses[n].own) :])) for n in paths]
    owners &= bool(grown) or (
        bool(rules.possessive_slots) and not rules.genders and 2 * sum(owning) > len(owning)
    )
    votes: Votes = defaultdict(list)
    held = {
        number: len(fixed & {*offered(own.values())} - {(NEGATION,)})
        for number, own in paths.items()
    }
    most = max(held.values())
    for number, own in paths.items():
        if held[number] == most:
            words, usual = _cited_words(uses[number], own, fixed, owners, rules)
            votes[usual, " ".join(_voted(word, own) for word in words)].append((number, words))
    if grown and rules.genders and not any(usual for usual, _ in votes):
        votes = _votes_with_inserted_words(votes, uses, paths)
    winner = max(votes, key=lambda vote: (vote[0], len(votes[vote]), vote[1]))
    number, words = max(votes[winner], key=lambda each: uses[each[0]].quality)
    worded = [(uses[each], chosen) for each, chosen in chain.from_iterable(votes.values())]
    worded.sort(key=lambda each: each[0] is not uses[number])
    words = [*words, *following_words(worded, rules)]
    slots = _slots([(uses[each], own) for each, own in paths.items()], worded, fixed, rules)
    entry = _entry(words, slots, rules, (NEGATION,) in fixed)
    doubtful = bool(grown) and _is_doubtful(worded, rules)
    return Citation(entry, number, [word.position for word in words], winner[0], doubtful)


def _slots(
    uses: Sequence[tuple[CitedUse, dict[int, Path]]],
    worded: Worded,
    fixed: set[Path],
    rules: Language,
) -> dict[str, str]:
    """Whether the owner is the subject, and whether each open place takes people or things."""

    def kind(fillers: list[CorpusWord]) -> str:
        people = sum(personhood(word, rules) for word in fillers) / (len(fillers) or 1)
        least, most = EITHER_SHARES if rules.genders else (0.5, 0.5)
        return "person" if people > most else "thing" if people <= least else "any"

    def having(role: Role) -> list[CorpusWord]:
        return [w for use, own in uses for w in use.words if w.role == role and w.position in own]

    owned = [
        not _is_bound(use, word, rules)
        for use, words in worded
        for word in [*filter(_is_possessor, words)][:1]
    ]
    others = sum(owned) >= max(OWNED_SHARE * len(owned), min(2, len(owned)), 1)
    slots = {"owner": "person" if others else "self"}
    if (OBJECT,) in fixed and not any(path[0] == OBJECT and path[1:] for path in fixed):
        slots["object"] = kind(having(Role.OBJECT))
    if (INDIRECT,) in fixed:
        slots["indirect"] = kind(having(Role.INDIRECT))
    if rules.dative_slots:
        opened = [
            filler
            for use, words in worded
            for filler in use.words
            if filler not in words
            and any(w.role == Role.CASE and w.head == filler.position for w in words)
        ]
        is_dative = 2 * sum("Case=Dat" in word.features for word in opened) > len(opened)
        slots |= {"phrase": kind(opened), "case": "Dat" * is_dative}
    return slots


def _is_bound(use: CitedUse, owner: CorpusWord, rules: Language) -> bool:
    """Whether a possessive can stand for the subject. *Mein* cannot in *es traf mein Ohr*."""
    readings = rules.function_words.get(owner.form.lower(), ())
    allowed = [each for reading in readings for each in rules.owners.get(reading.lemma, ())]
    if not (allowed and use.subject) or owner.form.istitle():
        return use.bound
    subject = {"Person": "3"} | feature_values(use.subject.features)
    return any(agrees(feature_values(each), subject) for each in allowed)


def _is_doubtful(worded: Worded, rules: Language) -> bool:
    """Most uses have a word that the form cannot hold, or it is part of a question."""
    seen: Counter[str] = Counter()
    for use, words in worded:
        seen["<caused>"] += bool(use.signs & Sign.CAUSED)
        if use.subject and use.subject.upos == "NOUN":
            seen[use.subject.lemma] += 1
        places = {word.position for word in words}
        seen["<asked>"] += any(
            w.head in places and w.role == Role.DETERMINER and _asks(w, rules) for w in use.words
        )
        first = min(words[1:] or words)
        for word in use.beside:
            if (
                word.position == first.position - 1
                and word.upos in ("ADP", "SCONJ")
                and word not in words
            ):
                seen[word.lemma] += first.position < words[0].position and first.upos == "NOUN"
    misparsed = sum(bool(use.signs & Sign.MISPARSED) for use, _ in worded)
    if 2 * misparsed > len(worded) or any(_asks(word, rules) for word in worded[0][1]):
        return True
    return max(seen.values()) >= max(MIN_WITNESSES, FIXED_SHARE * len(worded))


def _asks(word: CorpusWord, rules: Language) -> bool:
    readings = rules.function_words.get(word.form.lower(), ())
    listed = [each.features in ("PronType=Int", "PronType=Rel") for each in readings]
    return all(listed) if listed else bool(word.feature_bits & Feature.WH)


def _votes_with_inserted_words(
    votes: Votes, uses: Sequence[CitedUse], paths: dict[int, dict[int, Path]]
) -> Votes:
    """If every use has a word before its noun, the citation needs one: *da quell'orecchio*."""
    again: Votes = defaultdict(list)
    for number, words in chain.from_iterable(votes.values()):
        nouns = {word.position for word in words if word.upos == "NOUN"}
        inserted = (w for w in uses[number].words if w.head in nouns and 1 << w.role & _MODIFIERS)
        whole = [words[0], *sorted({*words[1:], *inserted})]
        again[False, " ".join(_voted(word, paths[number]) for word in whole)] += [(number, whole)]
    return again


def _cited_words(
    use: CitedUse, paths: dict[int, Path], fixed: set[Path], owners: bool, rules: Language
) -> tuple[list[CorpusWord], bool]:
    """The fixed words with their articles and possessors, and whether nothing is inserted.

    An inserted word changes the article (*an important decision*), so such uses vote last.
    """
    chosen, usual = {word.position: word for word in use.words[: len(use.own)]}, True
    for word in use.words[len(use.own) :]:
        path = paths.get(word.position)
        is_open = path in ((OBJECT,), (INDIRECT,), (NEGATION,))
        if is_open or (word.head == use.own[0] and chosen[word.head].upos == "NOUN"):
            continue
        negates = rules.verb_last and (NEGATION,) in fixed and word.lemma in rules.negative_words
        if (
            word.head in chosen
            and word.head != use.own[0]
            and (negates or _is_grammatical(word, rules))
        ):
            if owners or not _is_possessor(word):
                chosen[word.position] = word
            else:
                usual = False
        elif path in fixed and (word.head in chosen or word.role == Role.CASE):
            owner = chosen.get(word.head)
            if not (owner and _is_possessor(owner)) and path not in map(paths.get, chosen):
                chosen[word.position] = word
        elif word.head in chosen and 1 << word.role & INNER and word.role != Role.CASE:
            usual = False
    verb = use.own[0]
    usual &= feature_values(chosen[verb].features).get("Case", "Nom") == "Nom"
    return sorted(chosen.values(), key=lambda word: (word.position != verb, word.position)), usual


def _is_possessor(word: CorpusWord) -> bool:
    return word.role == Role.POSSESSOR or bool(
        word.feature_bits & Feature.POSSESSIVE and word.role != Role.OBJECT
    )


def _is_grammatical(word: CorpusWord, rules: Language) -> bool:
    """The *de* that a negation brings is not the expression's own article."""
    is_own = not rules.partitives or word.form.lower() in rules.articles | rules.partitives
    return (word.role == Role.DETERMINER and bool(word.definite) and is_own) or _is_possessor(word)


def _voted(word: CorpusWord, paths: dict[int, Path]) -> str:
    if _is_possessor(word) or word.feature_bits & Feature.REFLEXIVE:
        return SELF
    inflected = word.position != next(iter(paths)) or word.upos != "VERB"
    return word.form.lower() if inflected else word.lemma


def _entry(words: list[CorpusWord], slots: dict[str, str], rules: Language, negated: bool) -> Entry:
    root, *rest = words
    if rules.separable_verbs:  # the verb's lemma holds its particle
        rest = [w for w in rest if w.role != Role.PARTICLE or not root.lemma.startswith(w.lemma)]
    ordered, present = sorted([root, *rest]), {word.position for word in words}
    for word in [word for word in rest if word.head not in present and word.role == Role.CASE][:1]:
        ordered.insert(ordered.index(word) + 1, _open_slot(word.head, root, Role.OBLIQUE, "obl"))
    if "object" in slots:
        ordered.insert(0, _open_slot(-1, root, Role.OBJECT, "obj"))
    if "indirect" in slots:
        ordered.insert(0, _open_slot(-2, root, Role.INDIRECT, "iobj"))
    places = {word.position: place for place, word in enumerate(ordered)}
    parts = []
    for word in ordered:
        above = word.head if word.head != word.position else root.position
        head = None if word is root else places.get(above, places[root.position])
        if word is not root and word.position == root.head:  # *the decision made*, *is in love*
            word = word._replace(relation="xcomp" if root.role == Role.COPULA else "obj")
        parts.append(_component(word, head, slots, rules))
    stripped = (w for w in rest if w.role == Role.DETERMINER and w.definite and rules.partitives)
    if negated or any(not _is_grammatical(word, rules) for word in stripped):
        parts = _negated(parts, places[root.position], rules)
    fused = {
        (word.form.lower(), following.form.lower()): word.token.lower()
        for word, following in pairwise(ordered)
        if word.token and word is not root and following.position == word.position + 1
    }
    return cited(parts, rules, fused)


def _negated(parts: list[Component], verb: int, rules: Language) -> list[Component]:
    """A negative word of the expression takes the place of the negation's last word."""
    words = rules.negation.split()
    if any(part.lemma in rules.negative_words for part in parts):
        words.pop()
    elif rules.verb_last:  # *eine Miene* becomes *keine Miene*
        for at, part in enumerate(parts):
            fused = (
                w for w in rules.negative_words if w[1:] == part.form and part.feature("Definite")
            )
            if form := next(fused, None):
                lemma = rules.function_words[form][0].lemma
                parts[at] = replace(part, form=form, lemma=lemma, features="PronType=Neg")
                return parts
        if any(
            p.relation == "obj" and p.lemma and not any(o.head == at for o in parts)
            for at, p in enumerate(parts)
        ):
            return parts  # a bare noun takes no adverb
    return [*parts, *(Component(w, w, "ADV", verb, "advmod", "Polarity=Neg") for w in words)]


def _open_slot(position: int, verb: CorpusWord, role: int, relation: str) -> CorpusWord:
    return CorpusWord(position, verb.position, role, relation, "PRON", "", "", "", 0, "", "")


def _slot(word: CorpusWord, head: int | None, slots: dict[str, str], rules: Language) -> Component:
    """A preposition at the end of a form needs no word for its slot."""
    names = {
        kind: slot_word(rules.slots, kind, rules.indirect_slots) for kind in ("person", "thing")
    }
    if word.role == Role.INDIRECT:
        names, kind = dict(rules.dative_slots), slots["indirect"]
    elif word.role == Role.OBJECT:
        kind = slots["object"]
    elif rules.verb_last:
        kind = slots.get("phrase", "thing")
        names["person"] = rules.dative_slots["person"] if slots.get("case") else names["person"]
    else:
        return Component("", "", "PRON", head, word.relation, slot="any")
    name = names.get(kind, "/".join(names.values()))
    return Component(name, "", "PRON", head, word.relation, slot=kind)


def _component(
    word: CorpusWord, head: int | None, slots: dict[str, str], rules: Language
) -> Component:
    if head is None and word.upos in ("VERB", "AUX", "X"):
        return Component(word.lemma, word.lemma, word.upos.replace("AUX", "VERB"), None, "root")
    if not word.lemma:
        return _slot(word, head, slots, rules)
    if _is_possessor(word) and head is not None:
        slot = possessor(slots["owner"], head, rules)
        if rules.genders and (slot.slot == "self" or not slot.form):
            return replace(slot, form=word.form.lower(), slot="self")  # `cited` makes it agree
        return slot if slot.form else replace(slot, form=word.form.lower())
    if head is not None and word.feature_bits & Feature.REFLEXIVE:
        name = slot_word(rules.slots, "self") or word.form.lower()
        return Component(name, "", "PRON", head, "obj", "Reflex=Yes", slot="self")
    capital = word.upos == "PROPN" or (word.upos == "NOUN" and rules.capital_nouns)
    values = feature_values(word.features) if word.upos != "VERB" else {}
    if word.role == Role.DETERMINER and word.definite:
        values |= {"Definite": word.definite, "PronType": "Art"}
    features = feature_text({name: values.get(name, "") for name in _KEPT_FEATURES})
    relation = "root" if head is None else _IN_THE_ACTIVE.get(word.relation, word.relation)
    if rules.clitic_hosts and "VerbForm=Inf" in word.features and word.upos == "VERB":
        word = word._replace(form=word.lemma)  # *votar* is cited whole
    form = modern_spelling(word.form if capital else word.form.lower(), word.lemma, rules)
    return Component(form, word.lemma, word.upos, head, relation, features)
