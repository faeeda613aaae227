"""Accepting and rejecting the candidates that `discover` offers."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import JSONResponse

from phraseo.errors import ConflictError, NotFoundError, NotReadyError
from phraseo.model.candidates import DISCOVERED, KINDS
from phraseo.model.entry import Entry
from phraseo.web.addresses import see, varied
from phraseo.web.desk import CandidateFilters, Pile
from phraseo.web.parameters import Field
from phraseo.web.request_context import PROMPT, Editor, RequestContext

router = APIRouter(dependencies=PROMPT)
Number = Annotated[int, Query(ge=0, le=10**6)]


@router.get("/triage")
def triage(
    visit: Editor,
    verb: str = "",
    relation: str = "",
    kind: str = "",
    lang: str = "",
    page: Number = 0,
    after: Number = 0,
) -> Response:
    filters = CandidateFilters(*(each.strip() or None for each in (verb, relation, kind, lang)))
    values: dict[str, Any] = {"rows": [], "lack": None}
    with visit.keeping_the_page():
        try:
            pile = visit.bench.desk.candidates(visit.lexicon, filters)
            if not page:
                return dealt(visit, pile, after)
            values |= opened(visit, pile, page)
            values["decided"] = visit.lexicon.verdicts([r.expression for r in values["rows"]], lang)
        except NotFoundError as error:
            values["lack"] = str(error)
    return visit.page(
        "triage", page=page, lang=lang, relations=DISCOVERED, kinds=KINDS, mark=_mark, **values
    )


@router.post("/triage")
def judge(
    visit: Editor,
    expression: Field,
    verdict: Annotated[Literal["accept", "reject"], Form()],
    seen: Field = "",
    lang: Field = "",
    next: Field = "/triage",
) -> Response:
    """`seen` marks the entry that the row showed, if it showed one."""
    lexicon = visit.lexicon
    with lexicon.unchanged({}):
        held = lexicon.verdicts([expression], lang).get(expression)
        if _mark(held) != seen:
            now = f"is now {held.status}" if held else "has been removed"
            raise ConflictError(
                f"Someone worked on '{expression}' after you opened this page, and it {now}."
            )
        judged = (lexicon.accept if verdict == "accept" else lexicon.reject)(
            held or expression, lang
        )
    return noted(visit, _mark(judged[0]), next)


def dealt(visit: RequestContext, pile: Pile[Any], after: int) -> Response:
    """On to the first page `after` that is free, whose address then always shows the same rows."""
    return see(varied(visit.request, page=pile.deal(visit.name, after), after=None))


def opened(visit: RequestContext, pile: Pile[Any], page: int) -> dict[str, Any]:
    rows = pile.page(page)
    if pile.outdated:
        visit.note(NotReadyError("The sources have changed, and newer rows are being sought."))
    elif rows:
        visit.bench.meanwhile(partial(pile.read_ahead, page))
    return {"rows": rows, "holder": pile.hold(page, visit.name)}


def noted(visit: RequestContext, mark: str, next: str) -> Response:
    """The script that sends a verdict gets the row's new mark."""
    return see(next) if visit.wants_page else JSONResponse({"seen": mark})


def _mark(entry: Entry | None) -> str:
    return f"{entry.id} {entry.revision}" if entry else ""
