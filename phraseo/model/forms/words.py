"""A typed form, cut into syntactic words. This depends only on the language's file."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from phraseo.errors import InputError
from phraseo.model.language import Language
from phraseo.model.text import key, printable

MAX_CHARACTERS = 300
MAX_WORDS = 40

_PIECES = re.compile(
    r"\.\.\.|[…()\[\],;:!?]|[^\s…()\[\],;:!?\"“”„«»]+?(?=\.\.\.|[\s…()\[\],;:!?\"“”„«»]|$)"
)
_LETTERS_IN_BRACKETS = re.compile(r"(?<![\w/])([^\W\d]{2,})\(([^\W\d]{1,3})\)(\w*)")
_BRACKETED = re.compile(r"[(\[]\s*\+?\s*([\w.]+)\s*[)\]]")
_LETTERS = ("X", "Y")
_ELISION = re.compile(r"(\w+['’‘ʼ`´])(\w.*)")


@dataclass
class TypedWord:
    """A word of a form while it is analysed. It becomes a component of the entry."""

    form: str
    """It is empty for a clitic or the rest of a contraction: the word before has the whole form."""
    key: str
    alternatives: tuple[str, ...] = ()
    optional: bool = False
    after_comma: bool = False
    slot: str | None = None
    possessive: bool = False
    upos: str = ""
    lemma: str = ""
    features: dict[str, str] = field(default_factory=dict)
    head: int | None = None
    relation: str = "dep"


def split_words(form: str, language: Language) -> list[TypedWord]:
    """The words of a form, without punctuation and the *to* of a leading infinitive."""
    too_long = f"'{printable(form[:40])}…' is too long for an expression: the limit is"
    if len(form) > MAX_CHARACTERS:
        raise InputError(f"{too_long} {MAX_CHARACTERS} characters.")
    words: list[TypedWord] = []
    optional = after_comma = False
    for piece in _pieces(form, language):
        if piece in "([)]":
            optional = piece in "(["
        elif piece in ",;:!?":
            after_comma = True
        elif piece in ("…", "...") or any(letter.isalnum() or letter == "&" for letter in piece):
            for word in _syntactic_words(piece, language):
                word.optional, word.after_comma, after_comma = optional, after_comma, False
                words.append(word)
    _open_letters(words, language)
    if all(word.slot for word in words):
        raise InputError(
            f"The expression '{form[:60]}' has no words. Type one such as 'spill the beans'."
        )
    if len(words) > MAX_WORDS:
        raise InputError(f"{too_long} {MAX_WORDS} words.")
    for at, word in enumerate(words):
        if (
            word.possessive
            and word.key in language.function_words
            and _owns_nothing(words[at + 1 :], language)
        ):
            word.slot, word.possessive = None, False  # auf Draht sein, schuld sein an
    if _starts_with_marker(words, language):
        del words[0]
    if all(word.optional for word in words):
        words = [replace(word, optional=False) for word in words]
    return words


def _pieces(form: str, language: Language) -> list[str]:
    """Words and marks. A slot of two words is one piece, and a note on grammar is none."""
    text = re.sub(r"\s*/\s*", "/", unicodedata.normalize("NFC", form).replace("_", " "))
    text = _LETTERS_IN_BRACKETS.sub(r"\1\3/\1\2\3", text)

    def bracketed(found: re.Match[str]) -> str:
        inside = _undotted(found[1])
        if inside in language.grammar_notes:
            return " "
        return f" {found[1]} " if inside in language.bracketed_slots else found[0]

    pieces: list[str] = []
    for piece in _PIECES.findall(_BRACKETED.sub(bracketed, text)):
        joined = key(f"{pieces[-1].split('/')[-1]}_{piece.split('/')[0]}") if pieces else ""
        if any(joined in names for names in language.slots.values()):
            piece = f"{pieces.pop()} {piece}"
        pieces.append(piece)
    return pieces


def _owns_nothing(rest: list[TypedWord], language: Language) -> bool:
    readings = language.function_words.get(rest[0].key, ()) if rest else ()
    return not rest or any(each.upos == "ADP" for each in readings[:1])


def _open_letters(words: list[TypedWord], language: Language) -> None:
    """*X* and *Y* are slots, but not in *X marks the spot* or *the X factor*."""
    for previous, word in pairwise(words):
        if word.form in _LETTERS and previous.key not in language.articles:
            word.slot = "any"
    for previous, word, helper in zip(words, words[1:], words[2:], strict=False):
        is_subject = any(each.upos == "AUX" for each in language.function_words.get(helper.key, ()))
        is_alone = previous.key not in language.articles | language.negative_determiners
        if word.key in language.prop_words and is_subject and is_alone:  # more than one can chew
            word.slot = "person"
    for at in reversed(range(1, len(words))):
        owner, ending = words[at - 1 : at + 1]
        if owner.form[:1] in _LETTERS and len(owner.key) == 1 and not ending.form and at > 1:
            owner.slot, owner.possessive = "person", True
            del words[at]
    for at, word in enumerate(words):
        if word.key in language.bracketed_slots:
            owns = any(each.key not in language.function_words for each in words[at + 1 : at + 2])
            word.slot, word.possessive = ("self", True) if owns else ("any", False)


def _starts_with_marker(words: list[TypedWord], language: Language) -> bool:
    if language.verb_last or len(words) < 3 or words[0].key != language.infinitive_marker:
        return False
    verb = words[1].key
    return not words[1].slot and (
        verb not in language.function_words
        or "VERB" in language.content_words.get(verb, ())
        or verb in language.negative_words - language.negative_determiners
    )


def _syntactic_words(piece: str, language: Language) -> Iterator[TypedWord]:
    while (elided := _ELISION.fullmatch(piece)) and (
        key(elided[1]) in language.function_words or key(elided[1]) in language.contractions
    ):
        yield from _syntactic_words(elided[1], language)
        piece = elided[2]
    choices = [piece]
    if not any(letter.isdigit() for letter in piece):
        choices = [each for each in piece.split("/") if any(map(str.isalnum, each))] or choices
    typed = choices[0] if piece == "..." else choices[0].rstrip(".")
    first, *others = (_undotted(language.key(choice)) for choice in choices)
    names = {each.replace(" ", "_") for each in (first, *others)}
    for possessive, slots in ((True, language.possessive_slots), (False, language.slots)):
        if kinds := {kind for kind in slots if slots[kind] & names}:
            kind = kinds.pop() if len(kinds) == 1 else "any"
            yield TypedWord(
                "/".join([typed, *choices[1:]]), first, slot=kind, possessive=possessive
            )
            return
    host, *rest = uncontracted(first, language)
    yield TypedWord(typed, host, tuple(uncontracted(other, language)[0] for other in others))
    yield from (TypedWord("", part) for part in rest)


def _undotted(word: str) -> str:
    return key(word).replace(".'", "'").rstrip(".") or key(word)


def uncontracted(word: str, language: Language) -> list[str]:
    if word in language.contractions:
        return language.contractions[word].split()
    if "'" in word[1:]:
        host, _, ending = word.rpartition("'")
        for stem, tail in ((host, f"-'{ending}"), (host[:-1], f"-{host[-1]}'{ending}")):
            if stem and tail in language.contractions:
                return [stem, language.contractions[tail]]
        if {f"'{ending}", f"'{ending or host[-1]}"} <= language.genitive_endings:  # cat's, cats'
            return [host, f"'{ending}"]
    return [word]
