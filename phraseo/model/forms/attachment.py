"""Tagged words become a dependency tree."""

from phraseo.model.forms.function_words import NOWHERE, after, before, is_determiner
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.forms.weights import CORPUS
from phraseo.model.forms.words import TypedWord
from phraseo.model.patterns import VERB_PARTICLE, VERB_PREPOSITION

_NOMINAL = ("NOUN", "PRON", "NUM")


def attach(words: list[TypedWord], root: int, vocabulary: Vocabulary) -> None:
    """Give every word a head, and add a slot after each preposition that has no object."""
    tree = Tree(words, root, vocabulary)
    words[root].relation, words[root].optional = "root", False
    tree.attach_determiners()
    tree.attach_adpositions()
    tree.attach_conjuncts()
    tree.attach_to_verbs()


class Tree:
    """`root` is -1 while it is unknown."""

    def __init__(self, words: list[TypedWord], root: int, vocabulary: Vocabulary) -> None:
        self.words, self.root = words, root
        self.language, self.pair_count = vocabulary.language, vocabulary.pair_count

    def link(self, i: int, head: int, relation: str) -> None:
        if self.top(head) == i:  # only a garbled form could close a cycle
            head, relation = self.root, "dep"
        if head >= 0:
            self.words[i].head, self.words[i].relation = head, relation

    def is_free(self, i: int) -> bool:
        return self.words[i].head is None and i != self.root

    def has(self, i: int, relation: str) -> bool:
        return any(word.head == i and word.relation == relation for word in self.words)

    def next_head(self, i: int) -> int | None:
        """The head of the phrase that starts after this word."""
        return None if after(self.words, i) is NOWHERE else self.top(i + 1)

    def top(self, i: int) -> int:
        while (head := self.words[i].head) is not None:
            i = head
        return i

    def attach_determiners(self) -> None:
        words = self.words
        for i in reversed(range(len(words))):
            word = words[i]
            if not self.is_free(i) or (word.upos == "PART" and word.possessive):
                continue
            head, following = self.next_head(i), after(words, i)
            if following.upos == "PART" and following.possessive:
                continue
            is_modifier = is_determiner(word) or word.upos == "NUM"
            if head is None or head <= i:
                continue
            is_gap = word.slot == "any" and not word.possessive
            precedes_number = word.upos == "ADJ" and following.upos == "NUM"
            if (is_gap or precedes_number) and is_determiner(before(words, i)):
                self.link(i, head, "amod")  # ride the ... train; one's own two feet
            elif is_modifier and words[head].upos in ("NOUN", "ADJ", "NUM", "ADV"):
                relation = "nummod" if word.upos == "NUM" else "det"
                self.link(i, head, "nmod:poss" if word.possessive else relation)
            elif word.upos == "ADV" and following.upos in ("ADJ", "ADV") and not word.features:
                self.link(i, i + 1, "advmod")
        for i, word in enumerate(words):
            if word.upos == "PART" and word.possessive and self.is_free(i):
                head = self.next_head(i)
                self.link(i, i - 1, "case")
                if head is not None and words[head].upos == "NOUN" and self.is_free(i - 1):
                    self.link(i - 1, head, "nmod:poss")

    def attach_adpositions(self) -> None:
        words = self.words
        for i in range(len(words) - 1):
            pair = f"{words[i].key} {words[i + 1].key}"
            if pair in self.language.fixed_prepositions and self.is_free(i) and self.is_free(i + 1):
                self.link(i + 1, i, "fixed")
        for i in reversed(range(len(words))):
            if words[i].upos != "ADP" or not self.is_free(i):
                continue
            end = i + self.has(i, "fixed")
            head = self._object_of(i, end)
            if end == i and self.is_particle(i, head):
                words[i].relation = "compound:prt"
            elif head is None:
                self._add_slot(i, end)
            elif words[head].upos == "VERB":
                self.link(i, head, "mark")
                if words[i].key == self.language.infinitive_marker:
                    words[i].upos = "PART"
            else:
                self.link(i, head, "case")

    def _object_of(self, i: int, end: int) -> int | None:
        words = self.words
        if self.language.postpositions:
            head = self.top(i - 1) if i else None
        elif after(words, end).relation == "compound:prt":
            return None
        else:
            head = self.next_head(end)
        if head is None or head in (i, self.root) or words[head].upos in ("CCONJ", "SCONJ", "AUX"):
            return None
        return head

    def is_particle(self, i: int, head: int | None) -> bool:
        words, language = self.words, self.language
        word, previous = words[i], before(words, i)
        verb = next((w.lemma for w in reversed(words[:i]) if w.upos == "VERB"), "")
        verb = verb or words[self.root].lemma
        is_adverbial = word.key in language.adverbial_particles
        if not language.name:
            return head is None and self.pair_count(VERB_PARTICLE, verb, word.lemma) > 0
        if language.verb_last:
            is_cited = i > self.root and words[self.root].key == words[self.root].lemma
            return head is None and word.key in language.particles and not is_cited
        if not is_adverbial and word.key not in language.particles:
            return False
        follows_verb = previous.upos == "VERB"
        is_governed = verb in language.governed.get(word.key, ())
        is_phrasal = verb in language.phrasal.get(word.key, ())
        if after(words, i).upos == "ADP" or (head is not None and words[head].upos == "VERB"):
            return True
        if head is None:
            if follows_verb:
                is_particle = is_adverbial or is_phrasal or not self._governs(verb, word.key)
                return is_particle and not is_governed
            if is_adverbial or previous.upos == "CCONJ":
                return True
            return previous.upos in ("PRON", "NUM") or word.key in language.trailing_particles
        if is_adverbial:
            can_govern = word.key in language.path_particles and words[head].upos in _NOMINAL
            is_intransitive = verb in language.intransitive_verbs and not is_phrasal
            needs_no_object = previous.upos in _NOMINAL or is_governed or is_intransitive
            return not (can_govern and needs_no_object)
        if not follows_verb or is_governed or words[head].upos != "NOUN":
            return False
        opening, plural = words[i + 1], words[head].features.get("Number") == "Plur"
        if is_phrasal:
            return is_determiner(opening) or plural
        is_new = opening.features.get("Definite") == "Ind" or (plural and opening.upos != "DET")
        return verb in language.placing_verbs and is_new

    def _governs(self, verb: str, word: str) -> bool:
        """Whether the corpus nearly always has this word as the verb's preposition."""
        if word in self.language.locative_particles:
            return False
        least = CORPUS.preposition_odds * self.pair_count(VERB_PARTICLE, verb, word)
        return self.pair_count(VERB_PREPOSITION, verb, word) > least + CORPUS.preposition_margin

    def _add_slot(self, i: int, end: int) -> None:
        place = end + 1
        for word in self.words:
            if word.head is not None and word.head >= place:
                word.head += 1
        self.root += self.root >= place
        self.words.insert(place, TypedWord("", "", slot="any", upos="PRON"))
        self.link(i, place, "case")

    def attach_conjuncts(self) -> None:
        words = self.words
        for i in reversed(range(1, len(words))):
            if words[i].upos == "CCONJ" and self.is_free(i):
                second = self.next_head(i)
            elif words[i].after_comma and self.top(i) >= i:
                second = self.top(i)
            else:
                continue
            if second is None or not self.is_free(second) or words[second].upos == "CCONJ":
                continue
            firsts = [
                n
                for n in range(i)
                if words[n].head is None and _kind(words[n]) == _kind(words[second])
            ]
            if words[i].upos == "CCONJ":
                self.link(i, second, "cc")
            if firsts:
                self.link(second, firsts[-1], "conj")

    def attach_to_verbs(self) -> None:
        words = self.words
        verbs = [i for i, w in enumerate(words) if w.upos == "VERB" and w.relation != "amod"]
        starts = {verb: self._clause_start(verb) for verb in verbs if verb > self.root}
        for i, word in enumerate(words):
            if not self.is_free(i):
                continue
            opened = [verb for verb, start in starts.items() if start <= i and verb != i]
            if word.upos == "VERB":
                self._attach_verb(i, max((v for v in opened if v < i), default=self.root), starts)
            else:
                self._attach_dependent(i, max(opened, default=self.root))

    def _clause_start(self, verb: int) -> int:
        words = self.words
        for i in range(verb - 1, self.root, -1):
            word = words[i]
            if word.upos == "VERB" and word.relation != "amod":
                break
            is_relative = word.features.get("PronType") == "Rel"
            if word.upos in ("SCONJ", "AUX") or is_relative or word.features.get("Case") == "Nom":
                while before(words, i).upos == "SCONJ" or "Case" in before(words, i).features:
                    i -= 1
                return i
        return verb

    def _attach_verb(self, i: int, governor: int, starts: dict[int, int]) -> None:
        words, start = self.words, starts.get(i, i)
        noun = start - 1 - self.has(i, "mark")
        if words[start].features.get("PronType") == "Rel" and before(words, start).upos == "NOUN":
            self.link(i, start - 1, "acl:relcl")
        elif start < i:
            is_object = before(words, start).upos == "VERB" and words[start].upos != "SCONJ"
            self.link(i, governor, "ccomp" if is_object else "advcl")
        elif self.has(i, "mark") and noun > governor and words[noun].upos == "NOUN":
            self.link(i, noun, "acl")
        else:
            self.link(i, governor, "xcomp")

    def _attach_dependent(self, i: int, verb: int) -> None:
        words, word = self.words, self.words[i]
        cases = [n for n, other in enumerate(words) if other.head == i and other.relation == "case"]
        if word.relation == "compound:prt":
            self.link(i, verb, "compound:prt")
        elif cases and not words[cases[0]].possessive:
            noun = before(words, cases[0])
            modifies = words[cases[0]].lemma in self.language.noun_prepositions and (
                not word.slot or self._is_definite(cases[0] - 1)
            )
            if modifies and noun.upos == "NOUN" and self.top(cases[0] - 1) != i:
                self.link(i, cases[0] - 1, "nmod")
            else:
                self.link(i, verb, "obl")
        elif word.upos in _NOMINAL or (word.upos == "ADJ" and self._is_determined(i)):
            self.link(i, verb, self._role(i, verb))
        else:
            relations = {"ADJ": "xcomp", "AUX": "aux", "SCONJ": "mark", "CCONJ": "cc"}
            self.link(i, verb, relations.get(word.upos, "advmod"))

    def _is_definite(self, i: int) -> bool:
        return any(word.head == i and word.features.get("Definite") == "Def" for word in self.words)

    def _is_determined(self, i: int) -> bool:
        return self.has(i, "det") or self.has(i, "nmod:poss")

    def _role(self, i: int, verb: int) -> str:
        """The relation of a phrase with no preposition. An earlier object may become `iobj`."""
        words, word, language = self.words, self.words[i], self.language
        if word.key in language.impersonal_subjects and words[verb].key != words[verb].lemma:
            return "expl"
        is_proclitic = i < verb and any(word.key in each.split() for each in language.clitics)
        if word.upos == "PRON" and language.clitics and (not word.form or is_proclitic):
            return "obj" if word.key in language.object_clitics else "expl"
        if word.key in language.indirect_slots:
            return "iobj"
        is_infinitive = (language.verb_last and verb == len(words) - 1) or (
            (language.verb_last or not language.name) and words[verb].key == words[verb].lemma
        )
        if i < verb and not is_infinitive and word.slot != "self":
            is_fronted = word.features.get("PronType") == "Rel" and any(
                other.upos in _NOMINAL for other in words[i + 1 : verb]
            )
            if not is_fronted and not self.has(verb, "nsubj"):
                return "nsubj"
        if words[verb].lemma == language.copula:
            return "xcomp"
        earlier = [other for other in words if other.head == verb and other.relation == "obj"]
        if not earlier:
            return "obj"
        first = earlier[0]
        if not (first.upos == "PRON" or self._is_determined(i) or is_infinitive):
            return "obl"
        first.relation = "iobj"
        return "obj"


def _kind(word: TypedWord) -> str:
    return "NOUN" if word.upos in _NOMINAL else word.upos
