"""Typed forms become entries, with what the lexicon knows of their words."""

from collections.abc import Iterable

from phraseo.lexicon.corpora import Corpora
from phraseo.model.entry import Component, Entry


class Analysis(Corpora):
    def analyse(
        self, form: str, language: str | None = None, *, verbal: bool | None = None
    ) -> Entry:
        return self.analyse_all([form], language, verbal=verbal)[0]

    def analyse_all(
        self, forms: Iterable[str], language: str | None = None, *, verbal: bool | None = None
    ) -> list[Entry]:
        from phraseo.model.forms.words import split_words
        from phraseo.model.language import language as rules

        code = self._language(language)
        return [
            Entry(
                form,
                code,
                tuple(Component(w.form, w.key, "X") for w in split_words(form, rules(code))),
                flat_reason="not analysed",
            )
            for form in forms
        ]
