"""Signs that a line has an entry's words in another construction, or as a title."""

import re

import numpy as np

from phraseo.arrays import Array, distinct
from phraseo.corpus.matcher import Matches
from phraseo.corpus.observation import objects
from phraseo.corpus.pairs import reflexives
from phraseo.corpus.roles import NOUNS, TAG, Role, among, bits
from phraseo.model.entry import Entry
from phraseo.model.language import language
from phraseo.model.shapes import is_verbal

COMPARED_USES = 600
_OPENS_NOUN = NOUNS | bits(*(TAG[name] for name in ("DET", "ADJ", "NUM", "PRON")))
_QUOTES = frozenset(["``", "''", *"\"'`‘’“”„«»"])
_WITH_OBJECT = re.compile(r"~ s(b|th)\b")


def misfits(matches: Matches, entry: Entry) -> Array:
    """A row for each line, and a column for each sign."""
    shard, uses, last = matches.shard, matches.uses, matches.words.max(axis=1)
    verbal, following = is_verbal(entry), np.minimum(last + 1, shard.size - 1)
    has_object = verbal & uses.of_head.any(objects(uses.of_head))
    passive = verbal & (uses.voice > 0)
    frames = [frame for sense in entry.senses for frame in sense.frame.split(";") if frame]
    transitive = [bool(_WITH_OBJECT.search(frame)) for frame in frames]
    known = len(frames) > 0 and all(sense.frame for sense in entry.senses)
    slots = [part for part in entry.components if part.relation == "obj" and not part.optional]
    ends_in_preposition = entry.category == "IAV"
    has_something = has_object | passive | ends_in_preposition
    columns = [
        _is_title(matches, entry),
        has_object & (not slots),
        has_object & any(not part.slot for part in slots),
        passive,
        known & np.where(has_something, not any(transitive), all(transitive)),
        ends_in_preposition & (has_object | passive),
        is_stranded(matches, entry),
        may_be_preposition(matches),
        shard.tags(following) == TAG["ADP"],
        among(shard.tags(following), _OPENS_NOUN) & ~has_object,
        verbal & (shard.roles(matches.words.max(axis=1)) == Role.ADVERB),
        is_no_verb(matches) & verbal,
    ]
    return np.column_stack(columns).astype(float)


def is_stranded(matches: Matches, entry: Entry) -> Array:
    """Whether the entry's last word is a preposition that has no object after it."""
    parts, last = entry.components, matches.words.max(axis=1)
    governs = len(parts) > 2 and bool(parts[-1].slot) and parts[-2].relation == "case"
    return np.asarray(governs & (matches.shard.heads(last) < last))


def has_pro_form(matches: Matches, entry: Entry) -> Array:
    """Whether a pronoun stands for a preposition and its slot, as *darum* does."""
    shard, pro_forms = matches.shard, language(entry.language).pro_forms
    forms = {form for part in entry.components for form in pro_forms.get(part.lemma, ())}
    lemmas = shard.lemmas.find_all([*forms - {part.lemma for part in entry.components}])
    return np.asarray((np.isin(shard.lemma[matches.words], lemmas) & (matches.words >= 0)).any(1))


def has_other_reflexive(matches: Matches, entry: Entry) -> Array:
    """As in *mettersi in moto*, for *mettere in moto*."""
    verbs = matches.uses.of_head
    is_own = any(part.slot == "self" or part.feature("Reflex") for part in entry.components)
    return np.asarray(verbs.any(reflexives(verbs)) & (is_verbal(entry) and not is_own))


def is_no_verb(matches: Matches) -> Array:
    """As in *a cheap knock off*, and *after take off*."""
    shard, head = matches.shard, matches.head
    before = shard.tags(np.maximum(head - 1, 0))
    in_phrase = among(before, bits(TAG["DET"], TAG["ADJ"]))
    plain = map(str.__eq__, shard.texts("forms", head), shard.lemmas.take(shard.lemma[head]))
    governed = among(before, bits(TAG["ADP"], TAG["SCONJ"])) & np.fromiter(plain, bool)
    governed &= not language(shard.language).genders  # there, an infinitive follows a preposition
    return np.asarray(among(shard.tags(head), NOUNS) | in_phrase | governed)


def may_be_preposition(matches: Matches) -> Array:
    """For a particle before a noun phrase: the share of that word's uses that are prepositions."""
    shard, last, shares = matches.shard, matches.words.max(axis=1), np.zeros(len(matches))
    before_noun = among(shard.tags(np.minimum(last + 1, shard.size - 1)), _OPENS_NOUN)
    doubtful = before_noun & (shard.roles(last) == Role.PARTICLE)
    for lemma in distinct(shard.lemma[last[doubtful]]).tolist():
        roles = shard.roles(shard.occurrences(shard.lemmas[lemma])[:COMPARED_USES])
        shares[doubtful & (shard.lemma[last] == lemma)] = np.mean(roles == Role.CASE)
    return shares


def _is_title(matches: Matches, entry: Entry) -> Array:
    """Its last word has a capital that the entry lacks, or it stands alone in quotation marks."""
    shard, last = matches.shard, matches.words.max(axis=1)
    opening = matches.first - (shard.tags(np.maximum(matches.first - 1, 0)) == TAG["DET"])
    starts = shard.starts[shard.sentences(last)]
    places = (opening - 1, last, last + 1, last + 2)
    around = (shard.texts("forms", np.clip(each, 0, shard.size - 1)) for each in places)
    plain = entry.form.islower()
    found = [
        (plain and word.istitle()) or (before in _QUOTES and not _QUOTES.isdisjoint(after))
        for before, word, *after in zip(*around, strict=True)
    ]
    return np.asarray(np.array(found, bool) & (opening > starts + 1))
