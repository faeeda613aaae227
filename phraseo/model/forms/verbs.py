"""Which words of a form are verbs, and which of them heads it."""

from phraseo.model.forms.function_words import (
    NOWHERE,
    after,
    before,
    is_determiner,
    starts_noun_phrase,
)
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.forms.weights import FINITE, FIRST, FURTHER, MAIN
from phraseo.model.forms.words import TypedWord
from phraseo.model.patterns import ADJECTIVE_NOUN, VERB_OBJECT, VERB_PREPOSITION_NOUN


def tag_verbs(words: list[TypedWord], vocabulary: Vocabulary, verbal: bool | None) -> int | None:
    """Mark the verbs, and give the position of the main one, if the form is a predicate."""
    verbs = _Verbs(words, vocabulary)
    main = None if verbal is False else verbs.main(bool(verbal))
    if main is not None:
        verbs.mark(main)
    for i, word in enumerate(words):
        ends_clause = word.upos == "AUX" and i == len(words) - 1
        if ends_clause or (not word.upos and verbs.is_further_verb(i, main)):
            verbs.mark(i)
    return main


class _Verbs:
    def __init__(self, words: list[TypedWord], vocabulary: Vocabulary) -> None:
        self.words, self.vocabulary, self.language = words, vocabulary, vocabulary.language

    def mark(self, i: int) -> None:
        word = self.words[i]
        is_cited = word.upos in ("DET", "PRON") and self.vocabulary.is_conjugated(word.key)
        word.upos, word.features, word.possessive = "VERB", {}, False
        word.lemma = word.key if is_cited else self.vocabulary.lemma(word.key, "VERB")
        if before(self.words, i).upos == "DET":
            self.words[i - 1].upos = "PRON"

    def share(self, word: TypedWord) -> float:
        return 0.0 if word.upos else self.vocabulary.share(word.key, "VERB")

    def lemma(self, word: TypedWord) -> str:
        return self.vocabulary.lemma(word.key, "VERB") if self.share(word) else ""

    def main(self, verbal: bool) -> int | None:
        if not self.language.name:
            return self._likeliest(verbal)
        last = len(self.words) - 1
        if self.language.verb_last:
            verb = last
            while verb and (self.words[verb].slot or self.words[verb].upos == "ADP"):
                verb -= 1  # *Rücksicht nehmen auf jdn*
            if self._ends_in_infinitive(last, verbal):
                return last
            word = self.words[verb].key
            if verb < last and (
                word == self.language.copula or self.vocabulary.is_infinitive(word)
            ):
                return verb if self._ends_in_infinitive(verb, False) else None
        first = self._past_auxiliaries(0)
        if first <= last and self._opens(first, verbal):
            return first
        finite = self._after_subject()
        if finite is None and verbal and self.words[0].upos not in ("ADP", "SCONJ"):
            return self._first_likely(0)
        return finite

    def _first_likely(self, start: int) -> int | None:
        places = range(start, len(self.words))
        return next((i for i in places if self.share(self.words[i]) > MAIN.anywhere), None)

    def _likeliest(self, verbal: bool) -> int | None:
        """In a language with no file, take the first likely verb, or the last if verbs go last."""
        places = [i for i, word in enumerate(self.words) if not word.upos]
        if self.language.verb_last:
            places.reverse()
        least = MAIN.at_edge if places and places[0] in (0, len(self.words) - 1) else MAIN.anywhere
        for i in places:
            if self.share(self.words[i]) >= (least if i == places[0] else MAIN.anywhere):
                return i
        return places[0] if verbal and places else None

    def _ends_in_infinitive(self, place: int, verbal: bool) -> bool:
        last = self.words[place]
        if last.key == self.language.copula:
            return True
        is_noun = len(self.words) > 1 and last.form.istitle()
        is_possessive = any(
            "Poss" in r.features for r in self.vocabulary.function_readings(last.key)
        )
        if is_possessive and place and not is_noun:  # it would have no noun: *es gut meinen*
            return self.vocabulary.is_conjugated(last.key)
        previous = before(self.words, place)
        is_noun |= previous.upos == "DET" and not previous.form  # *im stillen*
        if last.upos or (is_noun and not verbal):
            return False
        may_be_verb = self.share(last) > MAIN.anywhere or self.vocabulary.is_conjugated(last.key)
        may_be_verb |= self.vocabulary.likeliest(last.key) != "ADJ"  # *im großen und ganzen*
        has_ending = last.key.endswith(tuple(self.language.infinitive_endings))
        return verbal or (has_ending and may_be_verb)

    def _past_auxiliaries(self, start: int) -> int:
        """Step over *not*, *never*, *can't* and *don't*, and mark the auxiliaries among them."""
        words, i = self.words, start
        while i < len(words) - 1:
            word, following = words[i], words[i + 1]
            if self._is_auxiliary(i):
                word.lemma, word.upos = self.lemma(word), "AUX"
            elif word.upos == "AUX":
                if starts_noun_phrase(following) and "Case" not in following.features:
                    break
            elif not (
                (word.upos == "ADV" and not following.upos)
                or "Polarity" in word.features
                or (i > start and word.upos == "PRON" and not word.possessive)
                or (word.slot == "self" and not word.possessive)
                or (word.upos == "PRON" and self.language.clitics and not word.possessive)
            ):
                break
            i += 1
        return i

    def _is_auxiliary(self, i: int) -> bool:
        word, following = self.words[i], after(self.words, i)
        if self.lemma(word) not in self.language.auxiliaries:
            return False
        if "Polarity" in following.features:
            return self.share(after(self.words, i + 1)) > 0
        previous = before(self.words, i)
        if following.upos == "PRON" and previous.key in self.language.relative_pronouns:
            return self.share(after(self.words, i + 1)) > FINITE.in_question
        is_finite = word.key != self.lemma(word) or previous.upos == "AUX"
        is_inflected = self.lemma(following) != following.key
        return is_finite and is_inflected and self.share(following) > FINITE.after_auxiliary

    def _opens(self, i: int, verbal: bool) -> bool:
        """Whether the form starts with a verb: *break ground* does, *track record* does not."""
        word, following = self.words[i], after(self.words, i)
        language, vocabulary = self.language, self.vocabulary
        share = vocabulary.share(word.key, "VERB")
        if word.upos:
            takes_object = starts_noun_phrase(following)
            can_be_verb = word.upos in ("ADP", "AUX", "ADV", "SCONJ") and bool(word.form)
            can_be_verb &= word.key != language.infinitive_marker
            is_transitive = takes_object and share > FIRST.function_word
            is_known = vocabulary.is_listed(word.key, "VERB")
            if not can_be_verb or not (is_known or (verbal and is_transitive)):
                return False
            if not verbal:
                ends_form = following.upos == "ADP" and i + 2 == len(self.words)
                return ends_form or following.key in language.adverbial_particles - {word.key}
            return takes_object or self._first_likely(i) is None
        if self.lemma(following) == language.copula and following.key != language.copula:
            return False
        if verbal or (i and (share > FIRST.after_negation or self.words[i - 1].upos == "AUX")):
            return True
        if language.infinitive_endings:
            if vocabulary.is_infinitive(word.key):
                return share > FIRST.infinitive or following.upos != ""
            has_object = starts_noun_phrase(following)
            return share > (FIRST.finite_before_object if has_object else FIRST.finite)
        if self.lemma(word) not in ("", word.key):
            return self._opens_inflected(word, following, share)
        return self._opens_uninflected(i)

    def _opens_inflected(self, word: TypedWord, following: TypedWord, share: float) -> bool:
        """Whether an inflected first word is a verb, as in *took place* but not *broken record*."""
        if "-" in word.key:
            return False
        is_light = self.lemma(word) in self.language.light_verbs - self.language.auxiliaries
        if starts_noun_phrase(following) or is_light:
            return share > FIRST.inflected_before_object
        if following.upos == "ADP" and following.key not in self.language.noun_prepositions:
            return share > FIRST.inflected_before_preposition
        is_finite = not self.vocabulary.is_participle(word.key)
        return is_finite and share > FIRST.inflected_before_content and not following.upos

    def _opens_uninflected(self, i: int) -> bool:
        word, following = self.words[i], after(self.words, i)
        language, vocabulary = self.language, self.vocabulary
        share, listed = self.share(word), vocabulary.is_listed(word.key, "VERB")
        beyond = after(self.words, i + 1)
        if language.content_words.get(word.key, {}).get("VERB", 0) > FIRST.listed_weight and (
            following.upos in ("CCONJ", "SCONJ") or following.key in language.adverbial_particles
        ):
            share = max(share, FIRST.listed_floor)
        likeliest = vocabulary.likeliest(word.key)
        plural = likeliest == "NOUN" and vocabulary.lemma(word.key, "NOUN") != word.key
        if plural or following is NOWHERE:
            return not plural and share > FIRST.before_comma and len(self.words) > 1
        if following.slot:
            return True
        if starts_noun_phrase(following) and following.form:
            is_pronoun = following.key in language.relative_pronouns or "Case" in following.features
            if is_pronoun and beyond is not NOWHERE:
                return share > FIRST.before_clause
            return share > FIRST.before_object or likeliest == "NOUN"
        if following.upos == "ADP":
            if word.key in language.governed.get(following.key, ()):
                return True
            if following.key in language.noun_prepositions or beyond.key == word.key:
                return share > FIRST.before_noun_preposition
            is_complete = beyond is NOWHERE or (beyond.slot and not beyond.possessive)
            is_double = beyond.upos == "ADP" and beyond.key not in language.noun_prepositions
            if is_complete or is_double:
                converts = likeliest == "ADJ" and following.key in language.resultative_particles
                return share > FIRST.before_final_preposition or likeliest == "NOUN" or converts
            if following.key in language.adverbial_particles:
                return share > FIRST.before_adverb
            return share >= (FIRST.listed_before_phrase if listed else FIRST.before_phrase)
        if following.upos == "CCONJ":
            share = min(share, self.share(beyond))
            if starts_noun_phrase(after(self.words, i + 2)):
                return share > FIRST.pair_before_object
            return share > (FIRST.pair_alone if len(self.words) == 3 else FIRST.pair)
        if following.upos:
            return share >= FIRST.before_function_word and bool(following.form)
        if vocabulary.is_listed(following.key, "ADV") and likeliest != "ADJ":
            return share > FIRST.before_adverb
        noun = vocabulary.lemma(following.key, "NOUN")
        as_object = vocabulary.pair_count(VERB_OBJECT, word.key, noun)
        if as_modified := vocabulary.pair_count(ADJECTIVE_NOUN, noun, word.key):
            return as_object * FIRST.adjective_odds > as_modified
        least = FIRST.well_attested if as_object > FIRST.well_attested_uses else FIRST.attested
        if as_object and (listed or share > least):
            return True
        if likeliest == "ADJ" or vocabulary.is_listed(word.key, "ADJ"):
            return listed and share >= FIRST.listed_adjective
        least = FIRST.before_singular if noun == following.key else FIRST.before_plural
        return share >= (FIRST.listed_before_noun if listed else least)

    def _after_subject(self) -> int | None:
        """The finite verb of a sentence: *all hell broke loose*."""
        words = self.words
        if words[0].upos in ("ADP", "SCONJ", "CCONJ"):
            return None
        for i in range(1, len(words)):
            word, previous = words[i], words[i - 1]
            is_relative = word.features.get("PronType") == "Rel" or "Case" in word.features
            if word.after_comma or word.upos == "SCONJ" or is_relative:
                return None
            is_negation = previous.upos == "PRON" and word.key in self.language.negative_words
            if word.upos == "AUX" or self._is_finite(i) or is_negation:
                verb = self._past_auxiliaries(i)
                return verb if not words[verb].upos else None
        return None

    def _is_finite(self, i: int) -> bool:
        word, previous = self.words[i], self.words[i - 1]
        share, lemma = self.share(word), self.lemma(word)
        if word.upos or (self.language.capital_nouns and word.form.istitle()):
            return False
        if lemma == self.language.copula and word.key != lemma:
            return share > FINITE.copula and not self.vocabulary.is_participle(word.key)
        if previous.upos == "PRON" and not previous.possessive:
            return share > (FINITE.after_first_pronoun if i == 1 else FINITE.after_pronoun)
        if previous.upos or lemma == word.key or self.vocabulary.has_ending(word.key, "gerund"):
            return False
        if not self.language.capital_nouns and self.vocabulary.likeliest(previous.key) != "NOUN":
            return False
        has_article = self.words[0].upos == "DET"
        is_last = i == len(self.words) - 1
        if is_last or after(self.words, i).key in self.language.noun_prepositions:
            return has_article and share > FINITE.last
        has_determiner = has_article or starts_noun_phrase(self.words[i + 1])
        return share > (FINITE.with_determiner if has_determiner else FINITE.after_noun)

    def is_further_verb(self, i: int, main: int | None) -> bool:
        words, language, vocabulary = self.words, self.language, self.vocabulary
        word, previous, following = words[i], before(words, i), after(words, i)
        if is_determiner(previous) or (language.capital_nouns and word.form.istitle()):
            return False
        share, lemma = self.share(word), self.lemma(word)
        if language.infinitive_endings:
            is_placed = not language.verb_last or following.upos in ("VERB", "CCONJ")
            return is_placed and vocabulary.is_infinitive(word.key) and share > FURTHER.infinitive
        if not language.name:
            return share > FURTHER.no_file
        takes_object = starts_noun_phrase(following)
        is_base = lemma in ("", word.key)
        if previous.key in language.relative_pronouns and not is_base:
            return True
        if previous.upos == "AUX" or "Case" in previous.features:
            return True
        if "Polarity" in previous.features and before(words, i - 1).upos == "AUX":
            return True
        if lemma in (language.copula, *language.auxiliaries) and share > FURTHER.auxiliary:
            return not (previous.upos == "ADP" and following is NOWHERE and not is_base)
        if previous.key == language.infinitive_marker:
            if takes_object:
                return is_base
            if word.key in language.action_nouns or following.key in language.noun_prepositions:
                return False
            verb, phrase = "" if main is None else words[main].lemma, f"{previous.key} {word.key}"
            is_noun = verb and vocabulary.pair_count(VERB_PREPOSITION_NOUN, verb, phrase)
            return is_base and not is_noun and share > FURTHER.after_marker
        if previous.upos == "CCONJ" or word.after_comma:
            if before(words, i - 1).upos == "VERB":
                return share > FURTHER.conjunct_of_verb or takes_object or len(words) == 3
            has_complement = takes_object or following.key in language.adverbial_particles
            least = FURTHER.conjunct_with_object if has_complement else FURTHER.conjunct
            return main is not None and share > least
        if main is None or i < main:
            return False
        in_clause = any(
            other.upos == "SCONJ" or other.features.get("PronType") == "Rel" for other in words[:i]
        )
        if in_clause and previous.upos in ("", "PRON") and share > FURTHER.in_clause:
            return previous.upos == "PRON" or not is_base
        if not is_base:
            return share > FURTHER.inflected_before_object and takes_object
        if words[main].lemma not in language.causative_verbs or previous.upos == "ADP":
            return False
        if previous.upos == "VERB":
            is_light = previous.lemma in language.light_verbs
            return share > (FURTHER.after_light_verb if is_light else FURTHER.caused)
        if previous.upos == "PRON":
            return share > FURTHER.caused and vocabulary.likeliest(word.key) != "ADJ"
        opening = next((w for w in reversed(words[:i]) if w.upos), NOWHERE)
        in_compound = opening.upos == "ADP" or opening.features.get("Definite") == "Ind"
        is_modified = not previous.upos and vocabulary.likeliest(previous.key) == "ADJ"
        return share > FURTHER.caused_after_noun and not in_compound and not is_modified
