"""The words that most uses of a pair share: *pay* + *service* becomes *pay lip service to*.

Each use offers the words around the pair, each named by its path of lemmas.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from phraseo.corpus.cited_uses import CitedUse, CorpusWord, Sign
from phraseo.corpus.feature_bits import Feature
from phraseo.corpus.roles import Role
from phraseo.model.language import Language

FIXED_SHARE = 0.7
GOVERNED_SHARE = 0.55
"""For a preposition or an object, which dictionaries cite even if it can be left out."""
SPELT_OUT_SHARE = 0.2
"""With so many uses of a preposition or an object, what may stand for it counts too."""
MIN_WITNESSES = 3
THINGS_AGENCY = 0.25
"""The usual `agency` of things in novels. That of people is twice as high."""
OBJECT, INDIRECT, PHRASE, SELF, NEGATION = "<object>", "<indirect>", "<phrase>", "<self>", "<not>"
Path = tuple[str, ...]


def paths_of(use: CitedUse, rules: Language) -> dict[int, Path]:
    """A preposition's phrase has one path, whether the parser hung it from the verb or the noun."""
    paths: dict[int, Path] = dict.fromkeys(use.own, ())
    cases = {word.head: word for word in reversed(use.words) if word.role == Role.CASE}
    for word in use.words[len(use.own) :]:
        if (above := paths.get(word.head)) is None:
            continue
        if word.role == Role.OBLIQUE:
            if word.position not in cases:
                paths[word.position] = ("0", word.lemma)
            elif rules.verb_last or word.position > use.own[-1]:
                paths[word.position] = (PHRASE, cases[word.position].lemma, word.lemma)
        elif word.role == Role.CASE and above[:1] == (PHRASE,):
            paths[word.position] = above[:2]
        elif rules.negation and word.feature_bits & Feature.NEGATIVE and word.role == Role.ADVERB:
            if word.head == use.own[0]:
                paths[word.position] = (NEGATION,)
        elif (word.role == Role.CONJUNCTION and word.head in use.own) or (
            word.role == Role.EXPLETIVE and word.lemma in rules.impersonal_subjects
        ):
            continue
        elif word.feature_bits & Feature.REFLEXIVE:
            paths[word.position] = (SELF,)
        elif word.role in (Role.INDIRECT, Role.EXPLETIVE) and word.lemma in rules.clitics:
            paths[word.position] = ("0", word.lemma)
        elif word.role == Role.INDIRECT:
            if rules.dative_slots and word.head == use.own[0]:
                paths[word.position] = (INDIRECT,)
        elif word.role == Role.OBJECT:
            is_clitic = word.upos == "PRON" and word.lemma in rules.object_clitics
            name = word.form.lower() if is_clitic else word.lemma
            is_open = rules.verb_last and word.upos == "PRON" and personhood(word, rules) > 0
            paths[word.position] = (OBJECT,) if is_open else (OBJECT, name)
        elif word.role == Role.CONJUNCT and word.head == use.own[0]:
            continue
        elif word.role != Role.ADVERB or rules.verb_last or word.position > use.own[0]:
            paths[word.position] = (*(above or [str(use.own.index(word.head))]), word.lemma)
    return paths


def offered(paths: Collection[Path]) -> Iterator[Path]:
    for path in filter(None, paths):
        yield path
        if path[0] == OBJECT:
            yield path[:1]


def fixed_paths(
    uses: Sequence[CitedUse], paths: Sequence[Mapping[int, Path]], rules: Language
) -> set[Path]:
    held = [{*offered(own.values())} for own in paths]
    transitive = sum((OBJECT,) in own for own in held) > SPELT_OUT_SHARE * len(held)
    for use, own in zip(uses, held, strict=True):
        own.update([(OBJECT,)] * bool(transitive and use.signs & Sign.HIDDEN_OBJECT))
        own.update([(NEGATION,)] * bool(rules.negation and use.signs & Sign.NEGATED))
    for preposition, forms in rules.pro_forms.items():
        if sum((PHRASE, preposition) in own for own in held) > SPELT_OUT_SHARE * len(held):
            for own in held:
                if standing := own & {("0", form) for form in forms}:
                    own ^= standing | {(PHRASE, preposition)} - own
    return _commonest(held, rules)


def _commonest(held: list[set[Path]], rules: Language) -> set[Path]:
    """The commonest paths, for as long as most uses have them all."""
    fixed: set[Path] = set()
    uses, counts = len(held), Counter(path for own in held for path in own)
    common = [path for path, count in counts.items() if count >= GOVERNED_SHARE * uses]
    for path in sorted(common, key=lambda path: (-counts[path], path)):
        governed = path in ((OBJECT,), (INDIRECT,)) or (path[0] == PHRASE and len(path) == 2)
        governed |= path == (SELF,) and bool(rules.genders)
        having = [own for own in held if path in own]
        if len(having) >= max(MIN_WITNESSES, GOVERNED_SHARE * uses) and (
            governed or counts[path] >= FIXED_SHARE * uses
        ):
            fixed, held = fixed | {path}, having
    return fixed


def following_words(
    uses: Sequence[tuple[CitedUse, list[CorpusWord]]], rules: Language
) -> list[CorpusWord]:
    """The words that nearly always come next, though the parser did not attach them: *faire table
    rase*. They are those of the first use, and a preposition at their end is left open."""
    rests = []
    for use, words in uses:
        last = max(words[1:] or words)
        rests.append([word for word in use.beside if word.position > last.position])
    words, least = uses[0][1], max(MIN_WITNESSES, FIXED_SHARE * len(uses))
    found: list[CorpusWord] = []
    for step, word in enumerate(rests[0]):
        rests = [own for own in rests if own[step:] and own[step].lemma == word.lemma]
        is_mark = not (word.form[:1].isalpha() or word.form == "-")
        if len(rests) < least or is_mark or word in words or word.upos in ("CCONJ", "SCONJ"):
            break
        found.append(word)
    while found and found[-1].upos in ("DET", "PUNCT", "PRON", "AUX", "PART"):
        found.pop()
    if not found or rules.verb_last:
        return []
    host, last = max(words[1:] or words), found[-1]
    if last.upos == "ADP":
        found[-1] = last._replace(head=-3, role=Role.CASE, relation="case")
    content = [word for word in found if word.upos != "ADP"]
    if host.role == Role.CASE and not content:
        return []
    head = content[-1].position if content else -3
    above = host.head if host.role == Role.CASE else host.position
    return [
        word if word.head == -3 else word._replace(head=above if word.position == head else head)
        for word in found
    ]


def personhood(word: CorpusWord, rules: Language) -> float:
    """How surely a word names a person. Where things have genders too, *him* says nothing."""
    if word.upos != "PRON":
        return 1 if word.upos == "PROPN" else min(max(word.agency / THINGS_AGENCY - 1, 0), 1)
    if (
        word.feature_bits & Feature.PERSONAL
        or "Person=1" in word.features
        or "Person=2" in word.features
    ):
        return 1
    if not rules.genders:
        return "Gender=Masc" in word.features or "Gender=Fem" in word.features
    if "Gender=Neut" in word.features or "PronType=Dem" in word.features:
        return 0
    return 0.5 if word.role == Role.OBJECT or word.feature_bits & Feature.RELATIVE else 1
