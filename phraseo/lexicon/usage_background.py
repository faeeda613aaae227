"""What the lexicon lends to the usage classifier: vectors, classes, canonical forms, an encoder."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from phraseo.errors import InputError, NotFoundError
from phraseo.lexicon.concordance import Concordance
from phraseo.lexicon.scoring import Scoring
from phraseo.lexicon.spaces import SPACE_KINDS, Spaces
from phraseo.lexicon.wordnets import KINDS as WORDNET_KINDS
from phraseo.model.language import language as language_rules
from phraseo.model.source import Source
from phraseo.model.text import key
from phraseo.progress import track
from phraseo.usage.forms import INVERTED, Form
from phraseo.usage.uses import Use

if TYPE_CHECKING:
    from phraseo.usage.background import Background

CLASS_DEPTH = 12


class UsageBackground(Scoring, Concordance, Spaces):
    def _usage_sources(self, language: str) -> list[Source]:
        """The space and the wordnets that a new classifier draws on."""
        space = self._space_source(language)
        return [*([space] if space else []), *self.sources(*WORDNET_KINDS, language=language)]

    def _usage_background(
        self, language: str, uses: Sequence[Use], sources: list[Source], encoder: str | None
    ) -> "Background":
        from phraseo.model.forms.vocabulary import lemma_table
        from phraseo.usage.background import Background, space_vectors
        from phraseo.usage.encoder import Encoder

        rules, look_up = language_rules(language), lemma_table(language)
        spaces = [self._stored_space(each) for each in sources if each.kind in SPACE_KINDS]
        model = self._remember("encoder", encoder, partial(Encoder, encoder)) if encoder else None
        return Background(
            rules,
            cache(lambda form: key(look_up(form) or form)),
            self._corpus_forms(uses, language),
            partial(space_vectors, spaces[0], rules) if spaces else None,
            partial(self._classes_above, language) if len(sources) > len(spaces) else None,
            model.encode if model else None,
        )

    def _corpus_forms(self, uses: Sequence[Use], language: str) -> dict[str, frozenset[Form]]:
        """Each expression's canonical forms, as far as unparsed text can show them."""
        forms: dict[str, frozenset[Form]] = {}
        if not (self._counted(language) and language_rules(language).function_words):
            return forms
        expressions = {key(use.expression): use.expression for use in uses}
        for name, expression in track(expressions.items(), "Finding canonical forms"):
            with suppress(InputError):  # an ambiguous or unreadable one gets none
                forms[name] = frozenset(
                    Form(form.determiner, form.number == "plural") if form.determiner else INVERTED
                    for form in self.canonical_forms(expression, language)
                    if form.determiner or form.voice == "passive"
                )
        return forms

    def _classes_above(self, language: str, lemmas: list[str]) -> Mapping[str, Sequence[str]]:
        """The hypernyms of each lemma's commonest sense as a noun, and as a verb."""
        index = self._synset_index()
        words = index.find_words(lemmas, language)
        above: dict[str, list[str]] = {}
        for upos in ("NOUN", "VERB"):
            owners, senses = index.senses(words, upos)
            owners, first = np.unique(owners, return_index=True)
            synsets = index.synset[senses[first]]
            for _ in range(CLASS_DEPTH):
                places, synsets = index.related(synsets, ["hypernym"])
                places, first = np.unique(places, return_index=True)
                owners, synsets = owners[places], synsets[first]
                for owner, name in zip(owners.tolist(), index.ids.take(synsets), strict=True):
                    above.setdefault(lemmas[owner], []).append(name)
        return above

    def _encoder_place(self, encoder: str | None) -> dict[str, str]:
        """A hub name, or a folder relative to the lexicon, which holds no absolute path."""
        if not encoder:
            return {}
        if not (folder := Path(encoder).resolve()).is_dir():
            return {"name": encoder}
        # No relative path leads to another Windows drive: `classify --encoder` must name it then.
        place = os.path.relpath(folder, self.folder) if folder.drive == self.folder.drive else ""
        return {"folder": Path(place or folder.name).as_posix()}

    def _classifiers_encoder(self, classifier: Source | None, moved: str | None) -> str | None:
        place: dict[str, str] = classifier.details["encoder"] if classifier else {}
        if moved and not place:
            raise InputError(
                "No classifier with an encoder is in use. Run 'train --encoder' first."
            )
        if moved or "folder" not in place:
            return moved or place.get("name")
        if not (folder := (self.folder / place["folder"]).resolve()).is_dir():
            raise NotFoundError(f"The encoder is no longer in {folder}. Name it with --encoder.")
        return str(folder)
