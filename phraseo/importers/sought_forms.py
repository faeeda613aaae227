"""The forms under which an expression's words may stand in text that no parser has read.

A form too many costs the parsing of a few sentences, and a form too few loses lines.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

import numpy as np
import polars as pl

from phraseo.corpus.lemma_repair import SHORTEST_STEM, Lemmatiser
from phraseo.corpus.shard import Shard
from phraseo.corpus.templates import Need, Template
from phraseo.corpus.text_index import TextIndex
from phraseo.importers.indexed_text import words_of
from phraseo.model.entry import Entry
from phraseo.model.forms.dictionary import listed_forms, paradigms
from phraseo.model.forms.inflection import inflect
from phraseo.model.language import Language
from phraseo.model.text import key

ODDS = 50
"""A doubtful form is not sought if the sample has it this many times as often as another word."""
MODELS, USUAL_ENDING = 300, 0.1
"""An ending is usual if such a share of so many verbs have it."""


class SoughtForms:
    def __init__(self, index: TextIndex, sample: Sequence[Shard], language: Language) -> None:
        self._index, self._sample, self._language = index, sample, language
        self._listed, self._known = listed_forms(language.code), Lemmatiser((), language)
        self._groups = [group.split() for group in language.clitics if language.clitic_hosts]
        self._forms, self._uses = cache(self._forms_of), Counter[str]()
        self._endings = cache(self._endings_of)
        for shard in sample:
            uses = np.bincount(shard.arrays["type.forms"], shard.arrays["type.count"]).tolist()
            for form, count in zip(shard.strings("forms").tolist(), uses, strict=False):
                self._uses[key(form)] += count
            tokens = map(cache(key), shard.strings("range.forms").tolist())
            self._uses.update(each for each in tokens if each in language.contractions)

    def words(self, entry: Entry, template: Template) -> list[set[str]]:
        """A sentence may hold the expression if it has a form from each of these sets."""
        wanted, verbs = list[set[str]](), set[str]()
        nodes = [node for node in template.nodes if node.needs & Need.ESSENTIAL and node.lemmas]
        for node in sorted(nodes, key=lambda each: entry.components[each.component].upos != "VERB"):
            part = entry.components[node.component]
            if part.upos in ("VERB", "AUX"):
                forms = {form for lemma in node.lemmas for form in self._forms(lemma, True)}
                apart = [each for lemma in node.lemmas for each in self._separated(lemma)]
                if particles := tuple(p for p, verb in apart if p + verb == node.lemma):
                    loose = {*particles} - {*self._language.particles}
                    wanted.append({*particles, *(f for f in forms if f.startswith(particles))})
                    wanted[-1] |= {form for each in loose for form in self._forms(each, False)}
                forms |= {form for _, verb in apart for form in self._forms(verb, True)}
                verbs |= forms
            else:
                own = {node.lemma, key(part.form), *part.alternatives} & node.lemmas
                own = own if part.upos in ("NOUN", "ADJ") else {*node.lemmas}
                forms = {form for lemma in own for form in self._forms(lemma, False)}
                for other in node.lemmas - own:  # what taggers take it for
                    seen = self._seen(other, part.upos)
                    forms |= self._likely({other, *seen}, seen)
                # It may be a part of a verb's token: *farcela*, *leidtun*.
                tails = tuple("".join(group) for group in self._groups if forms & {*group})
                heads = tuple(forms) * self._language.separable_verbs
                forms |= {verb for verb in verbs if verb.endswith(tails) or verb.startswith(heads)}
            wanted += [forms] if forms else []
        return wanted

    def _separated(self, verb: str) -> list[tuple[str, str]]:
        """A parser takes more words for particles than the language's file lists: *nah*."""
        cuts = range(2, len(verb) - 2) if self._language.separable_verbs else ()
        return [
            (particle, rest)
            for particle, rest in ((verb[:cut], verb[cut:]) for cut in cuts)
            if (particle in self._language.particles or (particle[2:] and self._uses[particle]))
            and self._known.is_verb(rest)
        ]

    def _seen(self, lemma: str, upos: str | None = None) -> Counter[str]:
        seen = Counter[str]()
        for form, reading in (each for shard in self._sample for each in shard.inflections(lemma)):
            seen[form] += reading.count * (upos in (None, reading.upos))
        return +seen

    def _likely(self, forms: Iterable[str], seen: Counter[str]) -> set[str]:
        return {form for form in _indexed(forms) if self._uses[form] < ODDS * (seen[form] + 1)}

    def _forms_of(self, lemma: str, is_verb: bool) -> set[str]:
        rules, seen = self._language, self._seen(lemma)
        listed = {*self._listed(lemma), inflect(lemma, "NOUN", {"Number": "Plur"}, rules)}
        if is_verb:  # the dictionary takes a participle's forms to the participle
            listed |= {other for form in listed for other in self._listed(form)}
        forms = _indexed({*listed, *rules.irregular_forms.get(lemma, ())})
        for old, new in (each for each in rules.old_spellings.items() if each[0].isalpha()):
            places = [(form, at) for form in forms for at in re.finditer(re.escape(new), form)]
            forms |= {form[: at.start()] + old + form[at.end() :] for form, at in places}
        forms |= self._alike(lemma, is_verb)
        forms |= self._likely(self._conjugated(lemma), seen) if is_verb else set()
        small = {f for f in forms if f in rules.function_words or f in rules.contractions}
        forms = (forms - small) | self._likely({*small, *seen}, seen) | _indexed([lemma])
        forms |= _indexed(w for w, parts in rules.contractions.items() if forms & {*parts.split()})
        for particle, verb in self._separated(lemma) if is_verb else ():
            starts = (particle, particle + rules.infinitive_marker)
            forms |= {start + form for start in starts for form in self._forms(verb, True)}
        if is_verb and self._groups:
            hosts = forms | {form[:-cut] for form in forms for cut in (1, 2) if form[cut + 2 :]}
            tails = [end for t in map("".join, self._groups) for end in (t, t[0] + t)]
            joined = (host + tail for host in hosts for tail in tails)
            forms |= {form for form in joined if self._uses[form] < ODDS}
        return forms

    def _conjugated(self, verb: str) -> set[str]:
        """Its stems with the usual endings. The dictionary has *battant* only as a noun."""
        kind = max(filter(verb.endswith, self._language.infinitive_endings), key=len, default="")
        endings = self._endings(kind) if kind else []
        stems = {
            form.removesuffix(next(filter(form.endswith, endings), ""))
            for form in (verb, *self._listed(verb))
        }
        stems = {stem for stem in stems if len(stem) >= max(SHORTEST_STEM, len(verb) - len(kind))}
        return {stem + ending for stem in stems for ending in endings}

    def _endings_of(self, kind: str) -> list[str]:
        """Of the verbs whose infinitive ends in this way, the longest first."""
        verbs = (w for w in paradigms(self._language.code) if w.endswith(kind) and w.islower())
        models = [*islice(filter(self._known.is_verb, verbs), MODELS)]
        found = Counter(
            form[len(stem) :]
            for verb in models
            for stem in [verb.removesuffix(kind)]
            for form in {*self._listed(verb)}
            if form.startswith(stem) and form != stem
        )
        usual = (ending for ending, count in found.items() if count > USUAL_ENDING * len(models))
        return sorted(usual, key=lambda ending: (-len(ending), ending))

    def _alike(self, lemma: str, is_verb: bool) -> set[str]:
        """The text's forms that begin as the lemma does, and that are known as no other word."""
        ending, known = 3 if is_verb and self._language.infinitive_endings else 1, self._known
        stem = lemma[: max(len(lemma) - ending, SHORTEST_STEM)]

        def fits(form: str) -> bool:
            if is_verb and len(form) < len(lemma) - 1:  # the dictionary has *volta* only as a noun
                return True
            unknown = not self._uses[form] and len(form) <= len(lemma) + (4 if is_verb else 2)
            return unknown and (not known.is_listed(form) or known.listed_verb(form) == lemma)

        return {*filter(fits, self._index.beginning(stem))} if stem[SHORTEST_STEM - 1 :] else set()


def _indexed(forms: Iterable[str]) -> set[str]:
    """The index has each part of *all'* or *go-ahead* by itself, so the longest stands for it."""
    parts = words_of(pl.Series([*map(key, forms)], dtype=pl.String)).to_list()
    return {max(each, key=len) for each in parts if each}
