"""A form with no main verb becomes a tree: *in hot water*, *a piece of cake*, *all ears*."""

from phraseo.model.forms.attachment import Tree
from phraseo.model.forms.function_words import NOWHERE, after, before
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.forms.words import TypedWord

_OFTEN_CONJUNCTION = 0.25
"""With this share of such uses, a last word makes a conjunction: *so long as*."""
_CONTENT = ("NOUN", "ADJ", "VERB", "NUM", "PRON", "ADV")
_OF_A_NOUN = {"ADJ": "amod", "VERB": "acl", "NUM": "nummod", "NOUN": "nmod", "DET": "det"}
_OF_ANY_WORD = {"SCONJ": "mark", "CCONJ": "cc", "AUX": "aux", "INTJ": "discourse", "NOUN": "obl"}


def attach_phrase(words: list[TypedWord], vocabulary: Vocabulary) -> None:
    """Give every word a head. A preposition that ends the phrase gets a slot."""
    language = vocabulary.language
    if len(words) == 2 and words[0].slot and not words[0].possessive:
        words[0].slot, words[0].lemma = None, words[0].key  # *something like* is no single word
    for i, word in reversed(list(enumerate(words))):
        previous, following = before(words, i), after(words, i)
        ends = following is NOWHERE or following.upos == "CCONJ"
        alone = previous is NOWHERE or previous.upos in ("CCONJ", "ADV", "PRON")
        adverbial = word.key in language.adverbial_particles or (
            alone and word.key in language.particles
        )
        doubled = following.upos == "ADP" and (
            f"{word.key} {following.key}" not in language.fixed_prepositions
        )
        if word.upos == "ADP" and not language.postpositions and (doubled or (ends and adverbial)):
            word.upos = "ADV"
    tree = _Phrase(words, -1, vocabulary)
    tree.attach_determiners()
    tree.attach_adpositions()
    tree.attach_conjuncts()
    tree.attach_rest()


class _Phrase(Tree):
    def is_particle(self, i: int, head: int | None) -> bool:
        return False

    def attach_rest(self) -> None:
        words = self.words
        free = [i for i in range(len(words)) if self.is_free(i)]
        fixed = [i for i in free if not (words[i].slot or words[i].optional)]
        if not fixed:  # a preposition and a slot: the first word must stand as the head
            fixed = [next(i for i, word in enumerate(words) if not word.slot)]
            words[fixed[0]].head = None
        self.root = root = self._head(fixed)
        words[root].relation, words[root].optional = "root", False
        for i in filter(self.is_free, free):
            word, governed = words[i], self.has(i, "case")
            nouns = [n for n in range(root, i) if words[n].upos == "NOUN" and self.top(n) != i]
            head = nouns[-1] if nouns and governed else root
            if words[head].upos == "NOUN":
                relation = "nmod" if governed else _OF_A_NOUN.get(word.upos)
            else:
                relation = "obl" if governed else {"VERB": "advcl"}.get(word.upos)
            self.link(i, head, relation or _OF_ANY_WORD.get(word.upos, "advmod"))

    def _head(self, free: list[int]) -> int:
        """The first content word, but the adjective in *crystal clear*."""
        words = self.words
        content = [i for i in free if words[i].upos in _CONTENT] or free
        first, *rest = [i for i in content if words[i].upos not in ("ADV", "PRON")] or content[::-1]
        compared = rest[:1] == [first + 1] and words[first + 1].upos == "ADJ"
        bare = self.language.adjective_first and not self.has(first, "case")
        return first + 1 if compared and bare else first


def phrase_category(words: list[TypedWord], listed: str | None, vocabulary: Vocabulary) -> str:
    """`listed` is the part of speech that a wordnet gives to the whole form."""
    root = next(i for i, word in enumerate(words) if word.relation == "root")
    governed = any(word.head == root and word.relation == "case" for word in words)
    first, last = words[0], words[-1]
    if first.upos == "INTJ":
        return "IntjID"
    if last.slot and not last.possessive:
        joins = vocabulary.share(words[-2].key, "SCONJ") > _OFTEN_CONJUNCTION
        if joins and words[root].upos in ("ADV", "ADJ"):
            return "ConjID"
        if governed or words[root].upos in ("ADV", "ADP"):
            return "AdpID"
    if first.upos in ("SCONJ", "CCONJ") and words[root].upos not in _CONTENT:
        return "ConjID"
    if listed in ("ADJ", "ADV"):
        return "AdjID" if listed == "ADJ" else "AdvID"
    if governed:
        return "AdjID" if first.key in vocabulary.language.state_prepositions else "AdvID"
    if first.upos in ("SCONJ", "CCONJ"):
        return "AdvID"
    kinds = {"NOUN": "NID", "NUM": "NID", "PRON": "PronID", "ADJ": "AdjID", "VERB": "AdjID"}
    return kinds.get(words[root].upos, "AdvID")
