"""Finding the entry that an expression means, by any of its wordings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import bindparam, select

from phraseo.errors import InputError, NotFoundError
from phraseo.interface import command
from phraseo.lexicon.entries.store import LIVING, EntryStore
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.cache import Cache, Derived
from phraseo.lexicon.storage.folder import Folder
from phraseo.model.entry import Entry, Expression
from phraseo.model.forms import identity_of, lookup_keys
from phraseo.model.forms.keys import inflects, may_stand_for
from phraseo.model.patterns import RELATIONS
from phraseo.model.shapes import pair_entry
from phraseo.model.source import EVIDENCE
from phraseo.model.text import key
from phraseo.model.validation import line
from phraseo.schema import entries as tables
from phraseo.schema.entries import entries

BY_LEMMAS, WITHOUT_DETERMINERS = "4:", "5:"
_LANGUAGES = Derived("languages", entries=True)
_KEYS = tables.lookup_keys.c
_HELD = select(_KEYS.key).where(_KEYS.key.in_(bindparam("keys", expanding=True)))
_ANALYSIS = Derived("analysis", EVIDENCE)
"""The last one is kept, because a form that look-up does not find is asked for again at once."""
_PAIR = re.compile(rf"([^+]+) \+ ([^+]+?)(?: \(({'|'.join(RELATIONS)})\))?")


class AmbiguousError(InputError):
    """Several entries fit an expression. `fits` lists them."""

    def __init__(self, expression: Expression, fits: list[Entry]) -> None:
        listed = "".join(f"\n  {entry.form}  ({entry.id})" for entry in fits)
        super().__init__(
            f"Several entries fit '{form_of(expression)}'. Give one's form or id:{listed}"
        )
        self.typed, self.fits = form_of(expression), fits


class UnknownEntryError(NotFoundError):
    """No entry has the form that was `typed`. `fits` lists those that have it loosely."""

    def __init__(self, expression: Expression, fits: list[Entry]) -> None:
        self.typed, self.fits = form_of(expression), fits
        near = " or ".join(f"'{entry.form}'" for entry in fits[:3])
        super().__init__(
            f"'{self.typed}' is not an entry. Did you mean {near}? "
            "To change an entry, give its own form or its id."
            if fits
            else f"No entry fits '{self.typed}'. Look for it with {command('search')}, "
            f"or make it with {command('add')}."
        )


def form_of(expression: Expression) -> str:
    return expression if isinstance(expression, str) else expression.form


def listed(expressions: Expression | Iterable[Expression]) -> list[Expression]:
    return [expressions] if isinstance(expressions, str | Entry) else list(expressions)


@dataclass(eq=False)
class Lookup:
    _folder: Folder
    _cache: Cache
    _resources: Resources
    _store: EntryStore

    def analyse(
        self, form: Expression, language: str | None = None, *, verbal: bool | None = None
    ) -> Entry:
        """The tree of a typed form, or a flat entry with the reason. Nothing is stored.

        `verbal` says whether the form is a verb, if its source knows.
        """
        code = language if isinstance(form, str) else form.language
        view, asked = self._resources.of(code), (form_of(form), verbal)
        return view.cache.value(_ANALYSIS, lambda: view.forms.analyse(*asked), inputs=asked)

    def entry(
        self, expression: Expression, language: str | None = None, *, exact: bool = False
    ) -> Entry:
        """The one entry that an expression or an id means, as it is now.

        With `exact`, as for all writing, it must be the entry's own form, an inflection of it, or
        its id. *Take the stand* then does not reach *take a stand*.
        """
        fits, close = self._nearest(expression, language)
        if not fits or (exact and not close):
            raise UnknownEntryError(expression, fits)
        if len(fits) > 1:
            raise AmbiguousError(expression, fits)
        return fits[0]

    def lookup(self, expression: Expression, language: str | None = None) -> list[Entry]:
        """The entries that fit best: by id, by exact form, or else by ever looser keys.

        With no `language`, the lexicon's own is tried first, and then its others.
        """
        return self._nearest(expression, language)[0]

    def _nearest(self, expression: Expression, language: str | None) -> tuple[list[Entry], bool]:
        """The entries that fit, and whether the expression is their own form or inflects it."""
        if isinstance(expression, Entry):
            if expression.id:
                return list(self._store.entries([expression.id])), True
            return self._nearest(expression.form, expression.language)
        text, code = line(expression), self._folder.code(language)
        if exact := self._store.with_form(text, code):
            return [entry for entry in exact if entry.form == text] or exact, True
        in_language = entries.c.language == code
        if (by_id := list(self._store.entries([text]))) or not any(map(str.isalnum, text)):
            return by_id, True
        if fits := self._store.where(in_language, entries.c.identity == identity_of(text, code)):
            return fits, True
        if not language and (fits := self._store.where(entries.c.form_key == key(text))):
            return fits, True
        typed = self.analyse(text, code)
        keys = lookup_keys(typed)[1:]
        held = {row[0] for row in self._folder.database.rows(_HELD, keys=keys)}
        for loose in filter(held.__contains__, keys):
            if typed.bare and loose.startswith(BY_LEMMAS):
                continue  # *have word* is no nearer to *have words* than to *have a word*
            keyed = select(_KEYS.entry_id).filter_by(key=loose)
            fits = self._store.where(in_language, entries.c.id.in_(keyed))
            if loose.startswith(WITHOUT_DETERMINERS):
                fits = [entry for entry in fits if may_stand_for(typed, entry)]
            if fits:
                fits = [entry for entry in fits if entry.status != "rejected"] or fits
                return fits, all(inflects(typed, entry, loose) for entry in fits)
        others = () if language else self._cache.value(_LANGUAGES, self._store.languages)
        found = (self._nearest(text, other) for other in others if other != code)
        return next((each for each in found if each[0] and each[1]), ([], False))

    def in_any_language(self, expression: Expression, language: str | None) -> Entry | None:
        """The entry with this form, by preference in `language`. Rejected ones are left out."""
        if isinstance(expression, Entry):
            return expression
        code = self._folder.code(language)
        exact = self._store.where(entries.c.form_key == key(expression), LIVING)
        return min(exact, key=lambda e: (e.language != code, e.form != expression), default=None)

    def resolve(self, expression: Expression, language: str | None = None) -> Entry:
        """The entry that an expression means, or else its analysis, which has no id."""
        return self.resolve_all([expression], language)[0]

    def resolve_all(self, given: list[Expression], language: str | None = None) -> list[Entry]:
        """A bare lemma pair that fits no entry, or several, means the pair."""
        fits = [[each] if isinstance(each, Entry) else self._fits(each, language) for each in given]
        unsettled = {i: form_of(given[i]) for i, found in enumerate(fits) if len(found) != 1}
        view = self._resources.of(language)
        forms = [*unsettled.values()]
        typed = (
            view.forms.analyse_all(forms)
            if forms[1:]
            else [self.analyse(form, language) for form in forms]
        )
        for index, analysed in zip(unsettled, typed, strict=True):
            if fits[index] and not analysed.bare:
                raise AmbiguousError(given[index], fits[index])
            fits[index] = [analysed]
        return [found[0] for found in fits]

    def _fits(self, expression: str, language: str | None) -> list[Entry]:
        """`head + dependent` names a counted pair, in its commonest relation or the one given."""
        if " + " in expression and (named := _PAIR.fullmatch(key(expression))):
            view, (head, dependent, relation) = self._resources.of(language), named.groups()
            if relation := relation or view.corpora.commonest_relation(head, dependent):
                return [pair_entry(relation, head, dependent, view.code)]
        return self.lookup(expression, language)
