"""Making and changing entries. Each form names the revision that its page showed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from phraseo.errors import ConflictError, InputError
from phraseo.model.differences import differences
from phraseo.model.entry import Entry
from phraseo.web.addresses import entry_url, see
from phraseo.web.amendments import amendment, sense_number
from phraseo.web.forms import changed_fields
from phraseo.web.parameters import Field, Stored, stored
from phraseo.web.request_context import Editor, RequestContext

router = APIRouter()
Revision = Annotated[int, Form(ge=0, le=10**9)]


@router.get("/new")
def new_entry(visit: Editor) -> Response:
    form, language = visit.posted.get("form", ""), visit.posted.get("lang")
    taken = visit.problem and visit.problem.status == 409
    return visit.page("new", same=visit.lexicon.lookup(form, language) if taken else [])


@router.post("/entries")
def create(visit: Editor, form: Field = "", lang: Field = "", definition: Field = "") -> Response:
    details: Any = {"definition": definition} if definition.strip() else {}
    with visit.keeping_the_page(), visit.lexicon.unchanged({}):
        return _saved(visit, visit.lexicon.add(form, lang or None, **details))
    return new_entry(visit)


@router.post("/entry/{entry_id}/edit")
def edit(visit: Editor, entry_id: str, revision: Revision, restore: Field = "") -> Response:
    lexicon, typed = visit.lexicon, changed_fields(visit.posted)
    if "picked" in typed and "line" not in typed:
        raise InputError("No line was ticked. Tick those to keep as examples.")
    with _as_seen(visit, entry_id, revision) as entry:
        with lexicon.change(f"edit {entry.form}"):
            if restore:
                entry = lexicon.restore_sense(entry, typed.get("sense", ""))
            edited = lexicon.edit(entry.id, **amendment(typed, entry))
        return _saved(visit, edited, revision)


@router.post("/entry/{entry_id}/accept")
def accept_constraint(visit: Editor, entry_id: str, revision: Revision, feature: Field) -> Response:
    with _as_seen(visit, entry_id, revision) as entry:
        changed = visit.lexicon.accept_constraints(entry, [feature])
        if not changed:
            raise ConflictError("The corpus no longer suggests that, or it is stated already.")
        return _saved(visit, changed[0])


@router.get("/entry/{entry_id}/synsets")
def synsets(visit: Editor, entry: Stored, word: str = "", sense: str = "") -> Response:
    lexicon = visit.lexicon
    offered: list[Any] = []
    lack = None
    if not lexicon.sources("wordnet", "multiwordnet"):
        lack = "Synsets come from a wordnet. Import one on the page Sources."
    elif word.strip():
        with visit.keeping_the_page():
            offered += lexicon.word_senses(word, language=entry.language)
    else:
        offered += lexicon.suggest_synsets(entry.id, limit=8)
    return visit.page("synsets", entry=entry, offered=offered, sense=sense, lack=lack)


@router.post("/entry/{entry_id}/merge")
def merge(
    visit: Editor,
    entry_id: str,
    revision: Revision,
    other: Field,
    other_revision: Annotated[int | None, Form()] = None,
) -> Response:
    """With no `other_revision`, it shows what the merge would give."""
    lexicon = visit.lexicon
    with _as_seen(visit, entry_id, revision) as entry:
        if other_revision is not None:
            with lexicon.unchanged({other: other_revision}):
                merged = lexicon.merge(entry.id, other)
            # If the entry gained nothing, only the lexicon's history has the change.
            return _saved(visit, merged) if merged.revision != revision else see("/history")
    going = lexicon.entry(other, entry.language, exact=True)
    return preview(visit, entry, going, lexicon.merge(entry.id, going.id, dry_run=True))


def preview(
    visit: RequestContext, entry: Entry, going: Entry, merged: Entry, back: str = ""
) -> Response:
    """The page whose button sends the same form again, with the revisions of both entries."""
    lexicon = visit.lexicon
    forms = {each.id: each.form for each in lexicon.entries(k.target for k in merged.links)}
    return visit.page(
        "merge",
        entry=entry,
        other=going,
        back=back,
        gains=differences(entry, merged, lambda own: forms.get(own, going.form)),
        labels=len(lexicon.judgements(going)) if going.id else 0,
    )


@router.post("/entry/{entry_id}/split")
def split(visit: Editor, entry_id: str, revision: Revision, form: Field, sense: Field) -> Response:
    with _as_seen(visit, entry_id, revision) as entry:
        return _saved(visit, visit.lexicon.split(entry.id, form, [sense_number(entry, sense)])[1])


@router.post("/entry/{entry_id}/remove")
def remove(visit: Editor, entry_id: str, revision: Revision) -> Response:
    with _as_seen(visit, entry_id, revision) as entry:
        visit.lexicon.remove(entry.id)
    return see("/history")


@contextmanager
def _as_seen(visit: RequestContext, entry_id: str, revision: int) -> Iterator[Entry]:
    """The entry, if it is as the page showed it. Nobody else writes meanwhile."""
    with visit.lexicon.unchanged({entry_id: revision}):
        yield stored(visit, entry_id)


def _saved(visit: RequestContext, entry: Entry, revision: int = 0) -> Response:
    """The address names the change, so that its notice can never be about a later one."""
    changes = visit.lexicon.history(entry.id, limit=1) if entry.revision != revision else []
    return see(entry_url(entry.id, saved=changes and changes[0].change))
