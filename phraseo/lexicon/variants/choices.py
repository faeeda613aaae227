"""The wordings that one form holds, as *hit the roof/ceiling* holds two, and the lines of each."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.matcher import Matches
from phraseo.corpus.templates import Template
from phraseo.lexicon.resources.view import LanguageView
from phraseo.lexicon.scores.substitutions import Substitute, with_substitutes
from phraseo.lexicon.uses.matching import Matching
from phraseo.model.entry import Entry
from phraseo.model.forms import Replacement, wording
from phraseo.model.forms.keys import MAX_SPELLINGS
from phraseo.model.shapes import is_pair

BESIDE = 2
"""An optional word that opens or ends a form stands at most so far from the matched words."""


class HeldWording(NamedTuple):
    words: dict[int, str]
    """By component: the lemma of an alternative, or of an optional word that is there."""
    form: str
    tree: Entry


def open_places(entry: Entry) -> dict[int, list[str]]:
    """What each word that has a choice may be instead. Articles and slots make no variant."""
    return {
        at: [part.lemma] * part.optional + [*part.alternatives]
        for at, part in enumerate(entry.components)
        if (part.optional or part.alternatives) and not (part.slot or part.feature("Definite"))
        if part.form
    }


def spelled_out(view: LanguageView, entry: Entry) -> list[HeldWording]:
    """First the entry with its first words and no optional one, and then the other choices."""
    if not (places := open_places(entry)):
        return [HeldWording({}, entry.form, entry)]
    parts, free = entry.components, free_articles(entry)
    every = islice(product(*(["", *lemmas] for lemmas in places.values())), MAX_SPELLINGS)
    choices = ({at: w for at, w in zip(places, each, strict=True) if w} for each in every)
    found = []
    for words in sorted(choices, key=lambda words: (len(words), [*words])):
        swaps = {at: lemma for at, lemma in words.items() if lemma != parts[at].lemma}
        added = {at: Replacement(words[at], parts[at].form) for at in words.keys() - swaps}
        shown = (replace(p, optional=False) if at in words else p for at, p in enumerate(parts))
        tree = replace(entry, components=(*shown,))
        if swaps:
            form = view.forms.reword(tree, {**swaps, **free})
        else:
            form = wording(tree, {**added, **free})
        tree = with_substitutes(tree, (Substitute(*each) for each in swaps.items()))
        found.append(HeldWording(words, form, replace(tree, form=form) if words else entry))
    return found


def free_articles(entry: Entry) -> dict[int, str]:
    """Articles that are optional or have alternatives. The form does not say which word takes
    which, so each wording keeps them as typed: *lend (an) ear*, *give (an) ear*."""
    return {
        at: ("({})" if part.optional else "{}").format("/".join((part.form, *part.alternatives)))
        for at, part in enumerate(entry.components)
        if part.feature("Definite") and part.form and (part.optional or part.alternatives)
    }


def shared_out(
    view: LanguageView, matching: Matching, listed: Sequence[Entry]
) -> list[list[tuple[str, Entry, list[Matches]]]]:
    """Each entry's own lines, shared out among its choices: form, tree and lines."""
    choices, templates = [spelled_out(view, e) for e in listed], view.corpora.templates(listed)
    shares = [[(form, tree, list[Matches]()) for _, form, tree in own] for own in choices]
    of_pairs = (
        replace(part, template=np.full(len(part), number))
        for number, entry in enumerate(listed)
        if is_pair(entry) and view.corpora.with_lines and not view.corpora.of_entry(entry).records
        for part in matching.found(entry).parts
    )
    for every in chain(matching.counted_matches(view, listed), of_pairs):
        for number in np.unique(every.template).tolist():
            matches = every[every.template == number]
            chosen = np.zeros(len(matches), int)
            for at, choice in enumerate(choices[number][1:], 1):  # the fullest comes last
                held = (_has(matches, templates[number], *each) for each in choice.words.items())
                chosen[np.all([*held], axis=0)] = at
            for at in np.unique(chosen).tolist():
                shares[number][at][2].append(matches[chosen == at])
    return shares


def _has(matches: Matches, template: Template, component: int, lemma: str) -> Array:
    shard = matches.shard
    if (node := template.node_of(component)) is not None:
        return np.asarray(shard.lemma[matches.words[:, node]] == shard.lemmas.find(lemma))
    places, kept = shard.occurrences(lemma), [each.component for each in template.nodes]
    first = matches.first - BESIDE * (component < min(kept))
    last = matches.words.max(axis=1) + BESIDE * (component > max(kept))
    return np.asarray(places.searchsorted(first) < places.searchsorted(last, "right"))
