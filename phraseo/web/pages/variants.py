"""An expression's variants, their lines, and the queue in which editors decide on them."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from phraseo.errors import ConflictError
from phraseo.lexicon.front import Lexicon
from phraseo.model.entry import Entry
from phraseo.web.addresses import local
from phraseo.web.desk import variant_verdicts
from phraseo.web.pages.editing import preview
from phraseo.web.pages.triage import Number, dealt, noted, opened
from phraseo.web.paging import PAGE, Paged
from phraseo.web.parameters import Field, Subject
from phraseo.web.request_context import PROMPT, Editor, Reader

router = APIRouter(dependencies=PROMPT)
ROWS = 20
Shown = Annotated[int | None, Form()]
_DONE = {
    "": "opened again",
    "accept": "linked to the entry",
    "join": "joined to the entry",
    "reject": "rejected",
    "gone": "left without its entry, which was removed or merged",
}


@router.get("/variants")
def variants(visit: Reader, entry: Subject) -> Response:
    lexicon = visit.lexicon
    rows = lexicon.variants(entry, limit=ROWS)
    family = lexicon.family(entry, limit=0) if any(r.kind == "confirmed" for r in rows) else []
    return visit.page(
        "variants",
        entry=entry,
        rows=rows,
        schema=family[0].frame if family else None,
        lined=not lexicon.lack_of_lines(entry.language),
    )


@router.get("/variants/grid")
def grid(visit: Reader, entry: Subject) -> Response:
    lined = not visit.lexicon.lack_of_lines(entry.language)
    return visit.page("grid", entry=entry, grid=visit.lexicon.variant_grid(entry), lined=lined)


@router.get("/variants/lines")
def lines(visit: Reader, entry: Subject, variant: str, paging: Paged) -> Response:
    total = visit.lexicon.variant_count(entry, variant)
    found = visit.lexicon.variant_lines(entry, variant, limit=PAGE, offset=paging.offset)
    return visit.page(
        "variant_lines",
        entry=entry,
        variant=variant,
        lines=visit.seen(found, blind=True),
        total=total,
        pager=paging.among(total),
    )


@router.get("/triage/variants")
def queue(visit: Editor, lang: str = "", page: Number = 0, after: Number = 0) -> Response:
    lexicon = visit.lexicon
    pile = visit.bench.desk.variants(lexicon, lang)
    if not page:
        return dealt(visit, pile, after)
    values = opened(visit, pile, page)
    return visit.page(
        "variant_queue",
        page=page,
        lang=lang,
        verdicts=variant_verdicts(lexicon, values["rows"], lang),
        lined=not lexicon.lack_of_lines(lang),
        **values,
    )


@router.post("/variants")
def decide(
    visit: Editor,
    expression: Field,
    variant: Field,
    verdict: Annotated[Literal["accept", "join", "reject"], Form()],
    seen: Field = "",
    lang: Field = "",
    next: Field = "/triage/variants",
    revision: Shown = None,
    other_revision: Shown = None,
) -> Response:
    """`seen` is the verdict that the row showed.

    A join is tried and taken back, until the form has the revisions that its preview showed.
    """
    lexicon = visit.lexicon
    with suppress(_Tried), lexicon.unchanged({}):
        held = lexicon.variant_verdict(expression, variant, language=lang)
        if held != seen or held in ("join", "gone"):
            raise ConflictError(f"'{variant}' has meanwhile been {_DONE[held]}. Nothing was saved.")
        entry, other = (_exactly(lexicon, each, lang) for each in (expression, variant))
        if verdict == "reject":
            lexicon.reject_variant(expression, variant, language=lang)
        else:
            new = lexicon.accept_variant(
                expression, variant, together=verdict == "join", language=lang
            )
        if verdict == "join" and (revision, other_revision) != (entry.revision, other.revision):
            raise _Tried
        return noted(visit, verdict, next)
    if revision is not None:
        visit.note(ConflictError("One of the two has changed meanwhile. This is the result now."))
    return preview(visit, entry, other, new, local(next))


class _Tried(Exception):
    """It takes back what a transaction has written."""


def _exactly(lexicon: Lexicon, expression: str, language: str) -> Entry:
    """The entry with this id or this very wording, or else its analysis."""
    held = [*lexicon.entries([expression])] or lexicon.verdicts([expression], language).values()
    return next(iter(held), None) or lexicon.analyse(expression, language)
