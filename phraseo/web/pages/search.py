"""Searching entries, and exporting what was found."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from phraseo.errors import InputError, NotFoundError, NotReadyError, one_of
from phraseo.exporters.rdf import SYNTAXES
from phraseo.lexicon.front import Lexicon
from phraseo.lexicon.search.queries import SearchPage
from phraseo.model.entry import CATEGORIES, STATUSES, Entry
from phraseo.web.addresses import download
from phraseo.web.glossary import HEADINGS, glossary
from phraseo.web.paging import PAGE, Paged
from phraseo.web.request_context import PROMPT, Reader

router = APIRouter(dependencies=PROMPT)
EXPORTS = {
    "xlsx": ("Excel", "xlsx"),
    "csv": ("CSV", "csv"),
    "tei": ("TEI Lex-0", "xml"),
    "dmlex": ("DMLex", "json"),
    "turtle": ("Turtle", "ttl"),
    "jsonld": ("JSON-LD", "jsonld"),
    "ntriples": ("N-Triples", "nt"),
    "graphml": ("GraphML", "graphml"),
}


@dataclass(frozen=True)
class SearchForm:
    """The page and its exports both ask through this, so they cannot differ."""

    q: str = ""
    category: str = ""
    status: str = ""
    attested: bool = False
    lang: str = ""
    sort: str = ""
    reverse: bool = False

    def run(
        self, lexicon: Lexicon, *more: str, page: int = 1, limit: int = PAGE, scored: bool = True
    ) -> SearchPage:
        uses = "pair_frequency" if lexicon.lack_of_lines(self.lang) else "frequency"
        filters = [*more, *[f"{uses}>0"] * self.attested]
        if self.category:
            filters.append(f"category:{one_of(self.category, CATEGORIES, 'category')}")
        if self.status:
            filters.append(f"status:{one_of(self.status, STATUSES, 'status')}")
        return lexicon.search(
            self.q,
            filters=" ".join(filters),
            language=self.lang,
            sort=self.sort,
            reverse=self.reverse,
            page=page,
            limit=limit,
            show=[uses, "fixedness"] if scored and lexicon.sources("corpus", "counts") else [],
        )

    def rejected(self, lexicon: Lexicon) -> int:
        return self.run(lexicon, "status:rejected", limit=1, scored=False).total


Asked = Annotated[SearchForm, Depends()]


@router.get("/")
def home(visit: Reader) -> Response:
    lexicon, fixed = visit.lexicon, []
    with visit.keeping_the_page(NotReadyError):
        query = "has:definition pair_frequency>=5 not status:rejected"
        fixed = lexicon.search(query, sort="idiomaticity", limit=12).hits
    return visit.page(
        "home",
        entries=lexicon.entry_count(),
        sources=lexicon.sources(),
        changes=lexicon.history(limit=5),
        fixed=fixed,
    )


@router.get("/glossary")
def glossary_page(visit: Reader) -> Response:
    return visit.page("glossary", sections=glossary(), headings=HEADINGS)


@router.get("/search")
def search(visit: Reader, asked: Asked, paging: Paged) -> Response:
    lexicon, found, rejected, lined = visit.lexicon, None, 0, False
    with visit.keeping_the_page():
        with visit.keeping_the_page(NotReadyError):
            found = asked.run(lexicon, page=paging.page)
        found = found or asked.run(lexicon, page=paging.page, scored=False)
        if not found.complete:
            visit.note(NotReadyError("The newest entries are not in the search yet."))
        whole = len(found.hits) == found.total
        listed = sum(hit.status == "rejected" for hit in found.hits)
        rejected = listed if whole else asked.rejected(lexicon)
        lined = not lexicon.lack_of_lines(asked.lang)
    return visit.page(
        "search",
        found=found,
        pager=paging.among(found.total if found else 0),
        lined=lined,
        rejected=rejected,
        unlisted=_unlisted(lexicon, asked.q, asked.lang),
        languages=sorted({lexicon.language, *(each.language for each in lexicon.sources())}),
        exports=EXPORTS,
    )


@router.get("/export")
def export(visit: Reader, asked: Asked, format: str) -> Response:
    """Rejected entries are left out, unless nothing else was found."""
    lexicon, format = visit.lexicon, one_of(format, EXPORTS, "format")
    found = asked.run(lexicon, limit=0, scored=format in ("xlsx", "csv"))
    rejected = all(hit.status == "rejected" for hit in found.hits)

    def write(path: Path) -> object:
        if format in SYNTAXES:
            return lexicon.export_rdf(path, format, query=found, include_rejected=rejected)
        if format == "graphml":
            return lexicon.export_graphml(path, query=found, include_rejected=rejected)
        languages = {hit.language for hit in found.hits}
        return lexicon.export_dictionary(
            format,
            path,
            query=found,
            include_rejected=rejected,
            language=languages.pop() if len(languages) == 1 else None,
            notes=visit.sees_notes,
        )

    return download(f"lexicon.{EXPORTS[format][1]}", write)


def _unlisted(lexicon: Lexicon, typed: str, language: str) -> Entry | None:
    """The analysis of plain words that are no entry's form, nor one of its wordings."""
    if len(typed.split()) > 1 and not set(typed) & set(':<>="*'):
        with suppress(InputError):
            try:
                lexicon.entry(typed, language, exact=True)
            except NotFoundError:
                return lexicon.analyse(typed, language)
    return None
