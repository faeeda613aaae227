"""The commonest wording of expressions, as a dictionary would cite them."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from phraseo.corpus.family import Family
from phraseo.corpus.lines import written
from phraseo.corpus.matcher import Matches
from phraseo.corpus.observation import possessors
from phraseo.corpus.roles import NOUNS, TAG, VERBS, Role, Via, among
from phraseo.corpus.shard import Shard
from phraseo.corpus.traits import Trait, value_of
from phraseo.model.language import language

POSSESSOR = -2


def commonest_wordings(parts: Iterable[Matches]) -> dict[int, str]:
    """For each template: its verb's lemma, and its other words and articles as most often written.

    Passives and relatives say nothing of the citation form, so a template may get none.
    """
    seen: dict[int, Counter[str]] = defaultdict(Counter)
    for matches in parts:
        plain = matches[(matches.via == Via.DIRECT) & ~matches.uses.voice]
        if not len(plain):
            continue
        shard, words = plain.shard, plain.words
        verbal = among(shard.tags(plain.head), VERBS)
        cited = np.where(verbal[:, None] & (words == plain.head[:, None]), -1, words)
        nominal = (cited >= 0) & among(shard.tags(cited), NOUNS) & verbal[:, None]
        family = Family(shard, cited[nominal])
        article = family.last(
            family.being(Role.DETERMINER) & (value_of(family.traits, "determiner") > 0)
        )
        articles = np.full(words.shape, -1)
        articles[nominal] = np.where(family.any(possessors(family)), POSSESSOR, article)
        # An inserted word changes the article (*an important decision*), so such uses do not count.
        usual = np.ones(words.shape, bool)
        usual[nominal] = (articles[nominal] != -1) | ~family.has(Role.DETERMINER, Role.NUMBER)
        usual &= (articles < 0) | (articles + 1 == cited) | np.isin(articles + 1, cited)
        cells = np.column_stack([cited, articles])
        forms = np.where(cells < 0, cells, shard.arrays["type.forms"][shard.types[cells]])
        rows = np.flatnonzero(usual.all(axis=1))
        keys = np.column_stack([plain.template, forms])[rows]
        _, first, counts = np.unique(keys, axis=0, return_index=True, return_counts=True)
        for row, count in zip(rows[first].tolist(), counts.tolist(), strict=True):
            verb = int(plain.head[row]) if verbal[row] else None
            text = _cited(shard, verb, cited[row].tolist(), articles[row].tolist())
            seen[int(plain.template[row])][text] += count
    return {
        number: min(texts, key=lambda text: (-texts[text], text)) for number, texts in seen.items()
    }


def _cited(shard: Shard, verb: int | None, words: list[int], articles: list[int]) -> str:
    rules = language(shard.language)
    owner = min(rules.possessive_slots.get("self", ()), default="")
    reflexive = min(rules.slots.get("self", ()), default="")
    owned = {word for word, article in zip(words, articles, strict=True) if article == POSSESSOR}
    pieces: list[str] = []
    positions = sorted({at for at in (*words, *articles) if at >= 0})
    while positions:
        start, stop = positions[0], _token_end(shard, positions[0])
        whole = all(at in positions for at in range(start, stop))
        text = (
            written(shard, start, stop)[0] if whole else shard.texts("forms", np.array([start]))[0]
        )
        tag = shard.tags(np.array([start]))[0]
        if not (tag == TAG["PROPN"] or (tag == TAG["NOUN"] and rules.capital_nouns)):
            text = text.lower()
        if reflexive and shard.traits(np.array([start]))[0] & Trait.REFLEXIVE:
            text = reflexive
        pieces += [owner, text] if start in owned else [text]
        positions = [at for at in positions[1:] if not (whole and at < stop)]
    if verb is not None:
        lemma = shard.lemmas[shard.lemma[verb]]
        pieces = [*pieces, lemma] if rules.verb_last else [lemma, *pieces]
    return " ".join(filter(None, pieces)).replace("’", "'").replace("' ", "'")


def _token_end(shard: Shard, position: int) -> int:
    ranges = shard.arrays["range.position"]
    index = int(ranges.searchsorted(position))
    opens = index < len(ranges) and ranges[index] == position
    return position + (int(shard.arrays["range.length"][index]) if opens else 1)
