"""Recognising that a corpus is not in the language that it is imported as."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from phraseo.arrays import spread
from phraseo.corpus.roles import TAG
from phraseo.corpus.shard import Shard, evenly_spread
from phraseo.model.forms.dictionary import dictionary, dictionary_name
from phraseo.model.text import key, primary

SAMPLED_SHARDS, SAMPLED_SENTENCES = 8, 600
FILE_WORDS = 300
"""A file with this many words in the sample is judged alone, and the others together."""
FEWEST_WORDS, FEWEST_SIGNS = 25, 6
"""A language shows in at least so many words, of which so many are different common ones."""
LEAST_SHARE = 0.06
"""Of all words, those that are common in the other language and not in the stated one."""
ODDS = 4
"""Those words are this many times as frequent as the ones of which the reverse is true."""
FEWEST_FUNCTION_WORDS, MOST_KNOWN = 25, 0.3
"""With no list for the other language: the different function words, and the share of their uses
that the stated language's dictionary may know."""
UNNAMED = ""
_FUNCTION_TAGS = [TAG[name] for name in ("ADP", "AUX", "CCONJ", "DET", "PRON", "SCONJ")]
Words = Counter[tuple[str, bool]]
"""The uses of each word, as a function word or not."""


def other_language(shards: Sequence[Shard], code: str, share: float) -> tuple[str, str] | None:
    """A file in another language, and that language, if such files have this share of the words.

    The file is `UNNAMED` if small ones were judged together, and the language if it is only known
    not to be the stated one.
    """
    samples = _samples(shards)
    found = {name: _language(words, primary(code)) for name, words in samples}
    foreign = {name: words.total() for name, words in samples if found[name] is not None}
    if sum(foreign.values()) <= share * sum(words.total() for _, words in samples):
        return None
    name = max(foreign, key=lambda name: (name != UNNAMED, foreign[name]))
    return name, found[name] or UNNAMED


def _samples(shards: Sequence[Shard]) -> list[tuple[str, Words]]:
    files: dict[str, Words] = defaultdict(Counter)
    for shard in evenly_spread(shards, SAMPLED_SHARDS):
        for name, word, grammatical in _sampled_words(shard):
            files[name][word, grammatical] += 1
    small = [name for name, words in files.items() if words.total() < FILE_WORDS]
    for name in small if len(small) > 1 else ():
        files[UNNAMED].update(files.pop(name))
    return [*files.items()]


def _sampled_words(shard: Shard) -> Iterator[tuple[str, str, bool]]:
    count = len(shard.starts) - 1
    sentences = np.arange(0, count, -(-count // SAMPLED_SENTENCES) or 1)
    starts = shard.starts[sentences]
    owners, words = spread(starts, np.minimum(shard.starts[sentences + 1], starts + FILE_WORDS))
    names = [shard.document(sentence)["file"] for sentence in sentences.tolist()]
    forms = shard.texts("forms", words)
    keys = {form: key(form) for form in set(forms) if any(map(str.isalpha, form))}
    grammatical = np.isin(shard.tags(words), _FUNCTION_TAGS).tolist()
    for owner, form, flag in zip(owners.tolist(), forms, grammatical, strict=True):
        if form in keys:
            yield names[owner], keys[form], flag


def _language(words: Words, code: str) -> str | None:
    """None if the words may be of the stated language."""
    lists = _common_words()
    if code not in lists or words.total() < FEWEST_WORDS:
        return None
    uses: Counter[str] = Counter()
    for (word, _), count in words.items():
        uses[word] += count

    def among(chosen: Iterable[str]) -> int:
        return sum(uses[word] for word in chosen)

    own, best = lists[code], max(lists, key=lambda each: among(lists[each]))
    signs = uses.keys() & (lists[best] - own)
    least = max(LEAST_SHARE * uses.total(), ODDS * among(own - lists[best]))
    if len(signs) >= FEWEST_SIGNS and among(signs) >= least:
        return best
    grammatical = {word for word, flag in words if flag}
    most = MOST_KNOWN * among(grammatical)
    if len(grammatical) < FEWEST_FUNCTION_WORDS or among(grammatical & own) >= most:
        return None
    if any(map(str.isascii, grammatical)) and not any(map(str.isascii, own)):
        return None  # it may be transliterated
    known = (word for word in grammatical if word in own or dictionary(code)(word))
    return UNNAMED if dictionary_name(code) and among(known) < most else None


@cache
def _common_words() -> dict[str, frozenset[str]]:
    file = Path(__file__).parents[1] / "data" / "common_words.toml"
    lists = tomllib.loads(file.read_text("utf-8"))
    return {
        code: frozenset(text.split()) for codes, text in lists.items() for code in codes.split()
    }
