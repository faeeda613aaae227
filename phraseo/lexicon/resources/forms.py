"""Typed forms become entries, with what the lexicon knows of their words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from phraseo.corpus.attested import attested_trees, predicative
from phraseo.corpus.batch import Batch
from phraseo.corpus.roles import Role
from phraseo.lexicon.resources.corpora import Corpora
from phraseo.lexicon.resources.support_verbs import are_supported
from phraseo.lexicon.resources.wordnets import Wordnets
from phraseo.model.entry import Entry
from phraseo.model.forms import Replacement, wording
from phraseo.model.forms.analysis import analyse, doubts
from phraseo.model.forms.definitions import as_defined, opening
from phraseo.model.forms.inflection import possible_lemmas
from phraseo.model.forms.vocabulary import OPEN, Vocabulary
from phraseo.model.forms.words import split_words
from phraseo.model.language import Language, feature_values
from phraseo.model.reading import Reading
from phraseo.model.shapes import is_verbal, is_worded
from phraseo.model.text import key

ORDER_SAMPLE = 100_000
"""This many words of a corpus show its word order."""
MASS_NOUN_USES, MASS_NOUN_SHARE = 50, 0.93
"""A noun that is seen this often, and this share of the time in the singular, stays singular."""
_EITHER = ("AdjID", "AdvID")
RARE_READING = 0.1
"""A word has a part of speech if at least this share of its uses do."""


@dataclass(eq=False)
class Forms:
    _rules: Language
    _corpora: Corpora
    _wordnets: Wordnets

    def analyse(self, form: str, verbal: bool | None = None) -> Entry:
        return self.analyse_all([form], verbal)[0]

    def analyse_all(self, forms: Iterable[str], verbal: bool | None = None) -> list[Entry]:
        typed = list(forms)
        words = {word.key for form in typed for word in split_words(form, self._rules)}
        vocabulary = self.vocabulary(words.union(map(key, typed)))
        found = [analyse(form, vocabulary, verbal) for form in typed]
        units = {at: unit for at, entry in enumerate(found) if (unit := _verb_and_object(entry))}
        supported = are_supported([*units.values()], self._rules, self._corpora.pairs)
        for at in compress(units, supported.tolist()):
            found[at] = replace(found[at], category="LVC.full")
        return found

    def as_defined(
        self, defined: Sequence[tuple[Entry, Sequence[str]]], verbs_are_marked: bool
    ) -> list[Entry]:
        """Analysed entries, in the word class of their definitions."""
        words = {word for _, own in defined for each in own for word in opening(each)[0]}
        for entry, _ in defined:
            words.update([key(entry.form)], (key(part.form) for part in entry.components))
        vocabulary = self.vocabulary(words)
        return [as_defined(*each, vocabulary, verbs_are_marked) for each in defined]

    def attested(self, entries: Sequence[Entry], always: bool = False) -> list[Entry]:
        """With the corpus's tree where it clearly has another one, or `always` where it has any.

        The corpus also says whether a prepositional idiom is adjectival or adverbial.
        """
        found = list(entries)
        rows = [i for i, e in enumerate(found) if not is_worded(e) or e.category in _EITHER]
        if not (rows and self._corpora.with_lines):
            return found
        asked = [found[row] for row in rows]
        batch = Batch(self._corpora.templates(asked))
        for at, tree in attested_trees(asked, batch, self._corpora.candidates(batch)).items():
            outvoted = tree.disagrees
            if not self._rules.name:
                is_alike = tree.entry.root == asked[at].root and is_verbal(tree.entry)
                outvoted = is_alike and tree.lines > tree.typed_lines
            if always or (tree.counted and outvoted):
                found[rows[at]] = tree.entry
        for at, adjectival in predicative(len(rows), self._corpora.matched(batch)).items():
            if asked[at].category in _EITHER and asked[at].components[0].relation == "case":
                found[rows[at]] = replace(asked[at], category="AdjID" if adjectival else "AdvID")
        return found

    def doubts(self, entry: Entry) -> list[str]:
        """Its unknown words and weak guesses. With no language file, a tree needs lines."""
        words = {word for part in entry.components for word in (key(part.form), part.lemma)}
        found = doubts(entry, self.vocabulary(words - {""}))
        unseen = not (self._rules.name or any(map(len, self._corpora.matches([entry]))))
        if unseen and entry.root is not None:
            found.append(
                "No line of a corpus has this tree, so it is a guess from the words' order."
            )
        return found

    def vocabulary(self, words: Iterable[str] = ()) -> Vocabulary:
        """What the lexicon knows of any word. The wordnets are asked about `words` alone."""
        rules, pairs, table = self.rules, self._corpora.pairs, self._corpora.words
        asked = {each for word in words for each in (word, *possible_lemmas(word, "NOUN", rules))}

        def readings(form: str) -> list[Reading]:
            """A citation form that the corpus lacks may still be one of its lemmas."""
            if not rules.name and (verb := table.verb_cited_as(form)):
                return [Reading(verb, "VERB", "", table.verbs[verb])]
            if not rules.name and table.verbs[form]:  # a dictionary form may be rare as a form
                own = [each for each in table.readings(form) if each.upos not in ("VERB", "AUX")]
                own.append(Reading(form, "VERB", "", table.verbs[form]))
                return sorted(own, key=lambda each: -each.count)
            return table.readings(form) or [
                Reading(form, upos, "", reading.count)
                for upos in OPEN
                for _, reading in table.inflections(form, upos)[:1]
            ]

        return Vocabulary(
            rules,
            readings,
            self._wordnets.parts_of_speech(asked, rules.code) if asked else {},
            lambda relation, head, dependent: pairs[relation].count(head, dependent),
            lambda: table.tokens,
        )

    def lemma(self, typed: str, upos: str | None = None) -> str:
        return self.vocabulary([key(typed)]).lemma(key(typed), upos)

    def lemmas_among(self, words: set[str], upos: str) -> set[str]:
        """Those of the words that are lemmas of this part of speech, and not inflected forms."""
        senses = self._wordnets.parts_of_speech(words, self._rules.code)
        readings = self._corpora.words.readings
        vocabulary = Vocabulary(self._rules, readings, senses)
        return {
            word
            for word in words
            if (not senses or word in senses or readings(word))
            and vocabulary.share(word, upos) >= RARE_READING
            and vocabulary.lemma(word, upos) == word
        }

    def reword(self, entry: Entry, lemmas: Mapping[int, str]) -> str:
        """The entry's wording with other lemmas at these components, inflected to agree."""
        replacements = {i: self._replacement(entry, i, lemma) for i, lemma in lemmas.items()}
        return wording(entry, replacements)

    @property
    def rules(self) -> Language:
        """The language's file, or else the word order of its corpus."""
        if self._rules.name or not (shards := self._corpora.shards):
            return self._rules
        roles = shards[0].roles(slice(ORDER_SAMPLE))

        def lead(role: Role) -> int:
            """How many more of these dependents come before their head than after it."""
            places = np.flatnonzero(roles == role)
            return int(np.sign(shards[0].heads(places) - places).sum())

        return replace(
            self._rules,
            verb_last=self._rules.verb_last or lead(Role.OBJECT) > 0,
            adjective_first=lead(Role.ADJECTIVE) >= 0,
            postpositions=lead(Role.CASE) < 0,
        )

    def _replacement(self, entry: Entry, i: int, lemma: str) -> Replacement:
        part = entry.components[i]
        if part.upos != "NOUN":
            return Replacement(lemma)
        seen = self._corpora.words.inflections(lemma, part.upos)
        attested = [(form, feature_values(reading.features)) for form, reading in seen]
        uses = sum(each.count for _, each in seen)
        unmarked = sum(each.count for _, each in seen if "Number=Sing" in each.features)
        mass = uses >= MASS_NOUN_USES and unmarked >= MASS_NOUN_SHARE * uses
        form: str | None = None
        if part.feature("Number") == "Plur" and not mass:
            plurals = [(f, known) for f, known in attested if known.get("Number") == "Plur"]
            attested = plurals or attested
            form = plurals[0][0] if plurals else None
        gender = next((known["Gender"] for _, known in attested if "Gender" in known), None)
        return Replacement(lemma, form, gender, singular=mass)


def _verb_and_object(entry: Entry) -> tuple[str, str] | None:
    """Of an idiom that has no other fixed word but an indefinite article."""
    words = {
        part.relation: part.lemma
        for part in entry.components
        if part.relation != "case" and part.feature("Definite") != "Ind"
        if not part.optional and (not part.slot or part.feature("Poss"))
    }
    is_pair = entry.category == "VID" and words.keys() == {"root", "obj"}
    return (words["root"], words["obj"]) if is_pair else None
