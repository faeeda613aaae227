"""The answer to every error: JSON for a program, and for a person a page that loses nothing."""

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import MultiDict

from phraseo.errors import PhraseoError
from phraseo.lexicon.entries.history import Change
from phraseo.model.entry import Entry
from phraseo.web.access import HEADERS
from phraseo.web.addresses import see, url, varied
from phraseo.web.forms import changed_fields
from phraseo.web.problems import Problem
from phraseo.web.request_context import RequestContext, visit_of
from phraseo.web.workbench import NoLexiconError

SHOWN_CHANGES = 20
NAMING_A_SENSE = ("sense", "drop_sense", "to_sense", "merge_sense")
OF_THE_WHOLE = ("form", "tree", "status", "category", "note", "usage", "origin", "offer")
"""What was meant for an entry that has been merged is not laid over the one that took it in."""


def explain(request: Request, error: Exception) -> Response:
    response = _answer(visit_of(request), error)
    response.headers.update(HEADERS)  # an unexpected error passes outside the guard
    return response


def _answer(visit: RequestContext, error: Exception) -> Response:
    request = visit.request
    visit.note(error)
    problem = visit.problem or Problem(503, visit.waiting, {"Retry-After": "5"})
    if not visit.wants_page:
        headers = problem.headers
        if problem.status == 401 and "sec-fetch-mode" not in request.headers:
            headers = {"WWW-Authenticate": 'Basic realm="Phraseo", charset="UTF-8"'}
        return JSONResponse({"error": problem.message}, problem.status, headers)
    if isinstance(error, NoLexiconError):
        return see("/start")
    if problem.status == 401 and request.method == "GET":
        return see(url("/sign-in", next=varied(request, page=request.query_params.get("page"))))
    typed = changed_fields(visit.posted)
    entry_id = request.path_params.get("entry_id")
    if isinstance(error, PhraseoError) and entry_id and typed.get("revision", "").isdecimal():
        return _unsaved(visit, entry_id, typed)
    return visit.page("error", typed=typed)


def _unsaved(visit: RequestContext, entry_id: str, typed: MultiDict) -> Response:
    """A form about an entry, beside what has happened since, ready to be sent again."""
    lexicon, revision = visit.lexicon, int(typed.pop("revision"))
    action = visit.request.url.path.rpartition("/")[2]
    entry, changes = _since(visit, entry_id, revision)
    merged = entry is not None and entry.id != entry_id
    if entry and changes:
        what = f"was merged into '{entry.form}'" if merged else "was changed"
        visit.problem = Problem(409, f"The entry {what} after you opened it. Nothing was saved.")
    if (shown := typed.pop("other_revision", "")).isdecimal() and "other" in typed:
        other, its = _since(visit, typed["other"], int(shown))
        if its and not changes:
            visit.problem = Problem(409, "The other entry has changed since. Nothing was merged.")
        changes += [change for change in its if change.change not in {c.change for c in changes}]
        typed["other"] = other.form if other else ""
    named = (name for name in NAMING_A_SENSE if typed.get(name))
    gone = [name for name in named if entry and not entry.sense_number(typed[name])]
    restorable = entry and not merged and action == "edit" and gone == ["sense"]
    whole = merged and ("sense" not in typed and typed.keys() & {*OF_THE_WHOLE})
    return visit.page(
        "unsaved",
        entry=entry,
        action=action,
        typed=typed,
        changes=changes,
        gone=gone,
        former=lexicon.former_sense(entry_id, typed["sense"]) if restorable else None,
        possible=entry and not (whole or (merged and action != "edit")),
    )


def _since(
    visit: RequestContext, entry_id: str, revision: int
) -> tuple[Entry | None, list[Change]]:
    """An entry as it is now, and the changes that it has had since a revision."""
    entry = next(visit.lexicon.entries([entry_id]), None)
    later = entry.revision - revision if entry and entry.id == entry_id else 1
    if later > 0 and (entry or (visit.problem and visit.problem.status == 409)):
        with visit.keeping_the_page():
            return entry, visit.lexicon.history(entry_id, limit=min(later, SHOWN_CHANGES))
    return entry, []
