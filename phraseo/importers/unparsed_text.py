"""Plain text as CoNLL-U with no parser: its words, their lemmas, and a guess at their classes.

The corpus reader then guesses the nearest dependencies, as it does for any file that lacks them.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from phraseo.corpus.chunks import CONLLU, Piece
from phraseo.corpus.dialects import dialect
from phraseo.errors import InputError
from phraseo.files import stem
from phraseo.importers.kinds import refuse_other_kind
from phraseo.importers.text import abbreviated, as_sentence, batches
from phraseo.model.forms.vocabulary import OPEN, Vocabulary
from phraseo.model.forms.words import split_words
from phraseo.model.spotting import UNSPACED
from phraseo.model.text import key

_TOKEN = re.compile(rf"[{UNSPACED}]|\w+(?:['’]\w+)*|\S")
_STOPS = frozenset(".!?…。！？؟")
_CLOSING = frozenset("\"'”’»)")
UNLIKELY, LIKELY = 0.03, 8.0
"""What a word's neighbours do to the odds that it is a verb."""
FLOOR, MAY_BE_VERB = 0.02, 0.5


@dataclass
class _Word:
    key: str
    upos: str = ""
    lemma: str = ""
    features: str = ""


@dataclass(frozen=True)
class _Token:
    text: str
    glued: bool
    words: list[_Word]


def unparsed_pieces(
    file: Path, vocabulary_for: Callable[[Iterable[str]], Vocabulary], encoding: str | None = None
) -> Iterator[Piece]:
    """Sentences have the ids that a parser's would have."""
    refuse_other_kind(file)
    name = "_".join(stem(file).split())
    for batch in batches(file, encoding):
        keys = {key(word) for _, text in batch.paragraphs for word in _TOKEN.findall(text)}
        reader, lines = _Reader(vocabulary_for(keys)), list[str]()
        for place, text in batch.paragraphs:
            for number, (sentence, tokens) in enumerate(reader.sentences(text), 1):
                lines += [f"# sent_id = {name}:{place}.{number}", f"# text = {sentence}"]
                lines += [*_rows(tokens), ""]
        data = "\n".join([*lines, ""]).encode()
        yield Piece(
            file, batch.number, data, len(lines), CONLLU, dialect("ud"), progress=batch.progress
        )


def _rows(tokens: Sequence[_Token]) -> Iterator[str]:
    number = 1
    for token in tokens:
        space, several = "SpaceAfter=No" if token.glued else "_", len(token.words) > 1
        if several:
            yield (
                f"{number}-{number + len(token.words) - 1}\t{token.text}" + "\t_" * 7 + f"\t{space}"
            )
        for word in token.words:
            form, misc = (word.key, "_") if several else (token.text, space)
            cells = (form, word.lemma, word.upos, "_", word.features or "_", "_", "_", "_", misc)
            yield "\t".join((str(number), *cells))
            number += 1


class _Reader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._known, self._rules = vocabulary, vocabulary.language
        self._parts: dict[str, list[str]] = {}
        self._readings: dict[tuple[str, str], tuple[str, str]] = {}

    def sentences(self, text: str) -> Iterator[tuple[str, list[_Token]]]:
        found, start, ended = list(_TOKEN.finditer(text)), 0, False
        for at, token in enumerate(found):
            following = found[at + 1] if at + 1 < len(found) else None
            ended = token[0] in _STOPS or (ended and token[0] in _CLOSING)
            if ended and abbreviated(text[max(token.start() - 12, 0) : token.end()]):
                ended = bool(following and following[0].lower() in self._rules.function_words)
            apart = following and (following.start() > token.end() or not token[0].isascii())
            if not following or (ended and apart and not following[0][0].islower()):
                own, start = found[start : at + 1], at + 1
                yield text[own[0].start() : token.end()], self._tagged(own)

    def _tagged(self, found: list[re.Match[str]]) -> list[_Token]:
        tokens = [
            _Token(
                each[0],
                each.string[each.end() : each.end() + 1].strip() != "",
                self._words(each[0]),
            )
            for each in found
        ]
        words = [word for token in tokens for word in token.words]
        for word in words:
            self._as_function_word(word)
        for at, word in enumerate(words):
            before = [each for each in words[max(at - 3, 0) : at] if each.upos != "ADV"]
            before = [each for each in before if "Polarity" not in each.features]
            self._in_context(word, before[-1] if before else _Word(""), [*words[at + 1 : at + 4]])
        text = found[0].string
        for token in () if self._rules.capital_nouns or as_sentence(text) != text else tokens[1:]:
            if token.text.istitle() and token.words[0].upos == "NOUN":
                token.words[0].upos = "PROPN"
        return tokens

    def _words(self, token: str) -> list[_Word]:
        if token not in self._parts:
            self._parts[token] = [key(token) or token]
            with suppress(InputError):
                self._parts[token] = [word.key for word in split_words(token, self._rules)]
        return [_Word(each) for each in self._parts[token]]

    def _as_function_word(self, word: _Word) -> None:
        if not any(map(str.isalpha, word.key)):
            word.upos, word.lemma = "NUM" if word.key.isdigit() else "PUNCT", word.key
        elif word.key in self._rules.genitive_endings:
            word.upos, word.lemma = "PART", word.key
        elif readings := self._known.function_readings(word.key):
            word.upos, word.lemma, word.features = (
                readings[0].upos,
                readings[0].lemma,
                readings[0].features,
            )

    def _in_context(self, word: _Word, before: _Word, after: list[_Word]) -> None:
        """`before` has its class. Of the words `after`, only function words have theirs."""
        rules, following = self._rules, after[0] if after else _Word("", "PUNCT")
        is_open = not following.upos or following.upos == "NUM"
        if word.key == rules.infinitive_marker and is_open and self._is_bare_verb(after):
            word.upos = "PART"
        elif word.upos == "DET" and not is_open and following.upos not in ("DET", "ADV"):
            word.upos = "PRON"
        elif "Poss" in word.features and not is_open and following.upos != "ADV":
            word.features = ""
        elif not word.upos or (word.upos == "ADP" and "PronType=Art" in before.features):
            word.upos = self._open_class(word.key, before, following)
            word.lemma, word.features = self._reading(word.key, word.upos)
            helped = next((each for each in after if each.upos not in ("ADV", "PART")), None)
            if word.upos == "VERB" and self._helps(word.lemma, helped):
                word.upos = "AUX"
            elif word.upos == "VERB" and before.upos == "AUX" and self._is_past(word.key):
                word.features = "Tense=Past|VerbForm=Part"

    def _open_class(self, word: str, before: _Word, following: _Word) -> str:
        shares = self._known.shares(word)
        weights = {upos: shares.get(upos, 0) + FLOOR * (upos == "NOUN") for upos in OPEN}
        if (
            word in self._rules.participles
            or word in self._rules.past_tenses
            or self._infinitive(word)
        ):
            weights["VERB"] += MAY_BE_VERB
        elif (lemma := self._known.lemma(word)) != word:  # a wordnet has *beating* as a noun
            weights["VERB"] += self._known.share(lemma, "VERB")
        in_phrase = before.upos in ("DET", "ADJ", "NUM") or "Poss" in before.features
        in_phrase |= before.key in self._rules.genitive_endings
        gerund = self._known.has_ending(word, "gerund")
        if in_phrase or (before.upos == "ADP" and not gerund):
            weights["VERB"] *= UNLIKELY
        elif before.upos == "AUX" and before.lemma == self._rules.copula:
            weights["VERB"] *= LIKELY if gerund or self._is_past(word) else UNLIKELY
        elif before.upos in ("AUX", "PART", "PRON"):
            weights["VERB"] *= LIKELY * (LIKELY if following.upos == "DET" else 1)
        elif before.upos == "VERB" and not gerund:
            weights["VERB"] /= LIKELY
        elif following.upos in ("DET", "PRON") or following.key in self._rules.adverbial_particles:
            weights["VERB"] *= LIKELY
        return max(weights, key=weights.__getitem__)

    def _reading(self, word: str, upos: str) -> tuple[str, str]:
        if (word, upos) not in self._readings:
            lemma, features = self._known.reading(word, upos, {})
            if upos == "VERB" and not self._known.is_infinitive(lemma):
                lemma = self._infinitive(word) or lemma
            stated = "|".join(f"{name}={value}" for name, value in features.items() if value)
            self._readings[word, upos] = lemma or word, stated
        return self._readings[word, upos]

    def _infinitive(self, word: str) -> str | None:
        """A lemmatiser may lead a participle only to its masculine form."""
        lemmas = self._known.lemmas(word) if self._rules.infinitive_endings else ()
        return next(filter(self._known.is_infinitive, lemmas), None)

    def _is_bare_verb(self, words: list[_Word]) -> bool:
        """Before an article, even a word that is seldom a verb is one: *to rock the boat*."""
        word, governs = words[0].key, any("PronType=Art" in each.features for each in words[1:2])
        return (
            self._known.share(word, "VERB") > (0 if governs else 0.2)
            and self._reading(word, "VERB")[0] == word
        )

    def _is_past(self, word: str) -> bool:
        if self._rules.infinitive_endings:  # after an auxiliary, any form but that is a participle
            return self._infinitive(word) not in (None, word)
        return self._known.is_participle(word) and not self._known.has_ending(word, "gerund")

    def _helps(self, lemma: str, following: _Word | None) -> bool:
        if lemma == self._rules.copula:
            return True
        if lemma not in self._rules.auxiliaries or not following or following.upos:
            return False
        return self._is_past(following.key) or self._known.share(following.key, "VERB") > 0.7
