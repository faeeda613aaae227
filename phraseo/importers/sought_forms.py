"""The forms under which an expression's words may stand in text that no parser has read.

A form too many costs the parsing of a few sentences, and a form too few loses lines.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import polars as pl

from phraseo.corpus.lemma_repair import LONGEST_ENDING, SHORTEST_STEM, Lemmatiser
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Need, Template
from phraseo.corpus.text_index import TextIndex
from phraseo.importers.indexed_text import words_of
from phraseo.model.entry import Entry
from phraseo.model.forms.dictionary import listed_forms
from phraseo.model.forms.inflection import inflect
from phraseo.model.language import Language
from phraseo.model.text import key

STRAY_SHARE = 0.02
"""A form that the parser gave to a lemma less often than this is another word's."""


class SoughtForms:
    def __init__(self, index: TextIndex, sample: Sequence[Shard], language: Language) -> None:
        self._index, self._sample, self._language = index, sample, language
        self._listed, self._lemmatiser = listed_forms(language.code), Lemmatiser((), language)
        self._groups = [group.split() for group in language.clitics if language.clitic_hosts]
        self._forms, self._readings = cache(self._forms_of), cache(self._readings_of)

    def words(self, entry: Entry, template: Template) -> list[set[str]]:
        """A sentence may hold the expression if it has a form from each of these sets."""
        rules, wanted, verbs = self._language, list[set[str]](), set[str]()
        nodes = [node for node in template.nodes if node.needs & Need.ESSENTIAL and node.lemmas]
        tags = [entry.components[node.component].upos for node in nodes]
        for node, upos in sorted(zip(nodes, tags, strict=True), key=lambda e: e[1] != "VERB"):
            is_verb = upos in ("VERB", "AUX")
            forms = {form for lemma in node.lemmas for form in self._forms(lemma, is_verb)}
            if is_verb:
                apart = [each for lemma in node.lemmas for each in self._separated(lemma)]
                if particles := tuple(p for p, verb in apart if p + verb == node.lemma):
                    wanted.append({*particles, *(f for f in forms if f.startswith(particles))})
                forms |= {form for _, verb in apart for form in self._forms(verb, True)}
                verbs |= forms
            else:  # it may be a part of a verb's token: *farcela*, *leidtun*
                tails = tuple("".join(group) for group in self._groups if forms & {*group})
                heads = tuple(forms) * rules.separable_verbs
                forms |= {verb for verb in verbs if verb.endswith(tails) or verb.startswith(heads)}
            wanted.append(forms)
        return [_indexed(forms) for forms in wanted]

    def _separated(self, verb: str) -> list[tuple[str, str]]:
        particles = self._language.particles if self._language.separable_verbs else ()
        parts = ((each, verb.removeprefix(each)) for each in particles if verb.startswith(each))
        return [(particle, rest) for particle, rest in parts if self._lemmatiser.is_verb(rest)]

    def _forms_of(self, lemma: str, is_verb: bool) -> set[str]:
        rules, seen = self._language, defaultdict[str, int](int)
        for shard in self._sample:
            for form, reading in shard.inflections(lemma):
                seen[form] += reading.count
        forms = {f for f, uses in seen.items() if uses >= STRAY_SHARE * self._readings(f)}
        forms |= {lemma, *self._listed(lemma), *rules.irregular_forms.get(lemma, ())}
        forms.add(inflect(lemma, "NOUN", {"Number": "Plur"}, rules))
        if is_verb:  # the dictionary takes a participle's forms to the participle
            forms |= {other for form in forms for other in self._listed(form)}
        forms |= self._unknown(lemma, forms, is_verb)
        forms |= {word for word, parts in rules.contractions.items() if forms & {*parts.split()}}
        for particle, verb in self._separated(lemma) if is_verb else ():
            starts = (particle, particle + rules.infinitive_marker)
            forms |= {start + form for start in starts for form in self._forms(verb, True)}
        if is_verb and self._groups:
            hosts = forms | {form[:-cut] for form in forms for cut in (1, 2) if form[cut + 2 :]}
            tails = [*map("".join, self._groups)]
            forms |= {host + end for host in hosts for t in tails for end in (t, t[0] + t)}
        return forms

    def _unknown(self, lemma: str, forms: set[str], is_verb: bool) -> set[str]:
        """The text's forms that begin as the lemma's do, and that are known as no other word."""
        stems = {form[: max(len(form) - 1 - 2 * is_verb, SHORTEST_STEM)] for form in (lemma,)}
        found = {
            form
            for stem in stems
            if len(stem) >= SHORTEST_STEM
            for form in self._index.beginning(stem)
            if len(form) <= len(stem) + (LONGEST_ENDING + 2 if is_verb else 3)
        }
        return {
            form
            for form in found - forms
            if not self._readings(form)
            and (
                not self._lemmatiser.is_listed(form) or self._lemmatiser.listed_verb(form) == lemma
            )
        }

    def _readings_of(self, form: str) -> int:
        return sum(each.count for shard in self._sample for each in shard.readings(form))


def _indexed(forms: Iterable[str]) -> set[str]:
    """The index has each part of *all'* or *go-ahead* by itself, so the longest stands for it."""
    parts = words_of(pl.Series([*map(key, forms)], dtype=pl.String)).to_list()
    return {max(each, key=len) for each in parts if each}
