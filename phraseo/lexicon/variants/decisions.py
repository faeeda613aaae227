"""An editor's decisions on variants."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from phraseo.errors import ConflictError, InputError
from phraseo.interface import command
from phraseo.lexicon.entries.editing import Editor
from phraseo.lexicon.entries.links import EntryLinks
from phraseo.lexicon.entries.lookup import Lookup, form_of
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.storage.changes import Changes
from phraseo.lexicon.variants.joining import is_alternative, joined_form
from phraseo.lexicon.variants.ranking import VARIANT_LINKS, Ranking
from phraseo.model.entry import Entry, Expression, Link
from phraseo.model.forms import identity, identity_of, lookup_keys
from phraseo.model.shapes import is_verbal
from phraseo.model.validation import typed_form
from phraseo.model.variants import is_duplicate
from phraseo.schema.database import Database


@dataclass(eq=False)
class VariantDecisions:
    _database: Database
    _changes: Changes
    _store: EntryStore
    _links: EntryLinks
    _lookup: Lookup
    _editor: Editor
    _ranking: Ranking
    _resources: Resources

    def accept_variant(
        self,
        expression: Expression,
        variant: Expression,
        *,
        together: bool = False,
        language: str | None = None,
    ) -> Entry:
        """Make a variant a linked entry, whose uses are counted apart. Returns the main entry.

        A new variant of an approved entry is approved too, so that it is published with it.
        With `together` it becomes an alternative word of the entry, and its uses count as the
        entry's. If it is an entry already, it is then merged into this one.
        """
        with self._database.writing():
            entry, other = self._both(expression, variant, language)
            _refuse_to_accept(self._resources.of(entry.language), entry, other, together)
            with self._changes.change(f"accept {other.form} as a variant of {entry.form}"):
                entry = entry if entry.id else self._editor.add(entry.form, entry.language)
                self._remember(entry, other, refused=False)
                if together:
                    self._join(entry, other)
                elif not self._is_linked(entry, other):
                    self._link(entry, other)
            return self._lookup.entry(entry.id)

    def reject_variant(
        self, expression: Expression, variant: Expression, *, language: str | None = None
    ) -> Entry:
        """Keep a wording from being offered for an entry again. Nothing else changes."""
        with self._database.writing():
            entry, other = self._both(expression, variant, language)
            if is_alternative(self._resources.of(entry.language), entry, other):
                raise ConflictError(
                    f"'{entry.form}' lists it as an alternative. "
                    f"Change the form with {command('edit')}."
                )
            with self._changes.change(f"reject {other.form} as a variant of {entry.form}"):
                if not entry.id:
                    entry = self._editor.add(entry.form, entry.language, status="candidate")
                self._unlink(entry, other)
                self._remember(entry, other, refused=True)
            return self._lookup.entry(entry.id)

    def variant_verdicts(
        self, pairs: Sequence[tuple[str, str]], *, language: str | None = None
    ) -> list[str]:
        """`variant_verdict` of many entries' ids and wordings, at the cost of a few."""
        ids = [own for own, _ in pairs]
        records, linked = self._store.records(ids), self._links.edges(ids)

        def is_open(own: str, variant: str) -> bool:
            record = records.get(own)
            if not record or record.retired or record.not_variants:
                return False
            return not (
                any(edge.relation in VARIANT_LINKS for edge in linked.get(own, ()))
                or any(part.alternatives or part.optional for part in record.entry.components)
                or identity_of(variant, record.entry.language) == identity(record.entry)
            )

        return ["" if is_open(*p) else self.variant_verdict(*p, language=language) for p in pairs]

    def variant_verdict(
        self, expression: Expression, variant: Expression, *, language: str | None = None
    ) -> str:
        """What was decided: `accept`, `join` or `reject`; empty if nothing was.

        It is `gone` for the id of an entry that was removed, or merged into another.
        """
        own = expression if isinstance(expression, str) else expression.id
        if not self._store.forms([own]) and self._store.revisions([own]):
            return "gone"
        entry = self._exactly(expression, language)
        name = identity_of(form_of(variant), entry.language)
        if name in {identity_of(form, entry.language) for form in self._ranking.refused(entry)}:
            return "reject"
        if name in map(identity, self._ranking.linked(entry)):
            return "accept"
        varied = any(part.alternatives or part.optional for part in entry.components)
        other = self._exactly(variant, entry.language) if varied else None
        view = self._resources.of(entry.language)
        joined = other and not other.id and is_alternative(view, entry, other)
        return "join" if joined or name == identity(entry) else ""

    def _both(
        self, expression: Expression, variant: Expression, language: str | None
    ) -> tuple[Entry, Entry]:
        entry = self._exactly(expression, language)
        if not entry.id and self._lookup.lookup(expression, language):
            entry = self._lookup.entry(expression, language, exact=True)
        other = self._exactly(variant, entry.language)
        if other.language != entry.language:
            raise InputError("A variant is of the same language. Link a translation instead.")
        if identity(entry) == identity(other):
            raise InputError(
                f"'{form_of(variant)}' is '{entry.form}' itself. Name a variant of it."
            )
        return entry, other

    def _exactly(self, expression: Expression, language: str | None) -> Entry:
        """The entry with this id or form, or else the form's analysis."""
        for entry in self._store.entries([expression]):
            return entry
        typed = self._lookup.analyse(typed_form(form_of(expression)), language)
        return next(iter(self._store.namesakes(typed)), typed)

    def _is_linked(self, entry: Entry, other: Entry) -> bool:
        return any(each.id == other.id for each in self._ranking.linked(entry))

    def _link(self, entry: Entry, other: Entry) -> None:
        if not other.id:
            other = self._editor.add(other.form, entry.language, verbal=is_verbal(entry) or None)
            status = entry.status if entry.status == "approved" else other.status
            other = replace(other, category=entry.category or other.category, status=status)
        else:
            (other,) = self._store.entries([other.id])
        links = (*other.links, Link("variant", entry.id))
        self._editor.save(replace(other, links=links))

    def _unlink(self, entry: Entry, other: Entry) -> None:
        for own, target in ((entry, other), (other, entry)):
            kept = [k for k in own.links if (k.kind, k.target) != ("variant", target.id)]
            if len(kept) < len(own.links):
                self._editor.save(replace(own, links=(*kept,)))
        if other.id and self._is_linked(entry, other):
            raise ConflictError(
                f"'{other.form}' is linked to '{entry.form}' through another variant. "
                "Reject it as a variant of that one."
            )

    def _join(self, entry: Entry, other: Entry) -> None:
        view = self._resources.of(entry.language)
        if not (is_duplicate(entry, other) or is_alternative(view, entry, other)):
            self._editor.edit(entry.id, form=joined_form(view, entry, other))
        if other.id:
            self._join_senses(self._editor.merge(entry.id, other.id))

    def _join_senses(self, entry: Entry) -> None:
        """Two variants often have one sense each of the same synset, or with the same words."""
        for first in entry.senses:
            same = [
                entry.sense_number(each.id) or 0
                for each in entry.senses
                if (each.definition, each.synsets) == (first.definition, first.synsets)
            ]
            if same[1:] and (first.definition or first.synsets):
                with suppress(InputError):  # they stay two if they state different things
                    entry = self._editor.edit(entry.id, sense=same[0], merge_senses=same[1:])

    def _remember(self, entry: Entry, other: Entry, refused: bool) -> None:
        """Each entry keeps the other's form, so that neither is offered for the other."""
        forms = {entry.id: other.form, other.id: entry.form}
        for own, record in self._store.records(filter(None, forms)).items():
            name = identity_of(forms[own], entry.language)
            kept = [
                form for form in record.not_variants if identity_of(form, entry.language) != name
            ]
            if (listed := tuple(sorted(kept + [forms[own]] * refused))) != record.not_variants:
                self._store.write({own: replace(record, not_variants=listed, edited=True)})


def _refuse_to_accept(view: LanguageView, entry: Entry, other: Entry, together: bool) -> None:
    """Nothing may be published or withdrawn by the way, and no line counted twice."""
    lemmatised = {each for each in lookup_keys(entry) if each.startswith("2:")}
    if other.status == "rejected":
        raise ConflictError(f"'{other.form}' is a rejected entry. Change its status first.")
    if together and other.status == "approved" != entry.status:
        raise ConflictError(
            f"'{other.form}' is approved, and would be merged into an entry that is not. "
            f"Approve '{entry.form}' first, or join it to '{other.form}'."
        )
    if is_alternative(view, entry, other) or is_duplicate(entry, other):
        if not (together and other.id):
            advice = " Join the two entries instead." * bool(other.id)
            raise ConflictError(f"The uses of '{other.form}' count as '{entry.form}'.{advice}")
    elif not other.id and lemmatised.intersection(lookup_keys(other)):
        raise InputError(f"'{other.form}' is an inflection of '{entry.form}', and no variant.")
