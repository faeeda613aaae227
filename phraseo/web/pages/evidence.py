"""Concordances, word sketches, comparisons and tree queries."""

import io
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from fastapi import APIRouter, Response

from phraseo.corpus.facets import NONE
from phraseo.errors import InputError
from phraseo.exporters.rows import as_row, write_separated
from phraseo.model.dimensions import SHORTHANDS
from phraseo.model.lines import Match, Selection
from phraseo.model.shapes import shape_of
from phraseo.web.addresses import article_url, see, url
from phraseo.web.paging import PAGE, Paged
from phraseo.web.parameters import QUERY_SECONDS, Chosen, Language, Subject
from phraseo.web.problems import near_entries
from phraseo.web.request_context import PROMPT, Reader

router = APIRouter(dependencies=PROMPT)
MAX_DOWNLOAD = 50_000
SKETCHED = 10
_COLUMNS = ("sentence_id", "left", "match", "right", "text", "corpus", "file", "line", "label")


@router.get("/concordance")
def concordance(
    visit: Reader,
    entry: Subject,
    selection: Chosen,
    paging: Paged,
    order: str = "corpus",
    by: str = "",
    context: bool = False,
    download: bool = False,
) -> Response:
    lexicon, blind = visit.lexicon, visit.blind_to(entry)
    visit.refuse_blind(by == "label")
    if download:
        found = lexicon.find(entry, selection, order=order, limit=MAX_DOWNLOAD)
        return _table(visit.seen(found, blind))
    values: dict[str, Any] = {"total": None, "lines": [], "groups": []}
    with visit.keeping_the_page():
        found = lexicon.find(
            entry, selection, order=order, offset=paging.offset, limit=PAGE, context=int(context)
        )
        values = {
            "lines": visit.seen(found, blind),
            "total": (total := lexicon.count(entry, selection)),
            "pager": paging.among(total),
            "groups": lexicon.group(entry, by, selection) if by else [],
        }
    return visit.page(
        "concordance",
        entry=entry,
        selection=selection,
        by=by,
        blind=blind,
        conditions=SHORTHANDS,
        corpora=[each.name for each in lexicon.sources("corpus", language=entry.language)],
        lack=None if selection.corpus else lexicon.lack_of_lines(entry.language),
        **values,
    )


@router.get("/sketch")
def sketch(
    visit: Reader, paging: Paged, word: str = "", relation: str = "", lang: Language = None
) -> Response:
    """Every relation's first rows, or all the rows of one, a page at a time."""
    lexicon, size = visit.lexicon, PAGE if relation else SKETCHED
    values: dict[str, Any] = {"relations": [], "lack": None}
    with visit.keeping_the_page():
        values["lack"], offset = lexicon.lack_of_lines(lang), paging.offset if relation else 0
        asked: dict[str, Any] = {"relation": relation or None, "language": lang, "offset": offset}
        rows = lexicon.sketch(word, limit=size + 1, **asked) if word.strip() else []
        values["relations"] = [(name, [*own]) for name, own in groupby(rows, lambda r: r.relation)]
        values["pager"] = paging.ahead(rows)[1]
    return visit.page("sketch", word=word, relation=relation, lang=lang, size=size, **values)


@router.get("/pair")
def pair_page(visit: Reader, q: str, wording: str, lang: Language = None) -> Response:
    """A counted pair: in its wording if that is read as the pair and has uses, else plain."""
    lexicon = visit.lexicon
    pair = lexicon.resolve(q, lang)
    with suppress(InputError):
        typed = lexicon.analyse(wording, lang)
        own, other = shape_of(typed), shape_of(pair)
        same = (
            own.relation == other.relation and own.plain and own.units(typed) == other.units(pair)
        )
        if same and (lexicon.lack_of_lines(lang) or lexicon.count(typed)):
            return see(article_url(typed))
    return see(url("/expression", q=q, lang=lang))


@router.get("/compare")
def compare(
    visit: Reader,
    a: str = "",
    b: str = "",
    a_corpus: str = "",
    b_corpus: str = "",
    lang: Language = None,
) -> Response:
    lexicon = visit.lexicon
    values: dict[str, Any] = {"comparison": None}
    if a.strip() and (b.strip() or a_corpus != b_corpus):
        with visit.keeping_the_page():
            sides = [lexicon.resolve(each, lang) for each in (a, b.strip() or a)]
            one, other = (Selection(corpus=[name] if name else []) for name in (a_corpus, b_corpus))
            compared = lexicon.compare(*sides, first_selection=one, second_selection=other)
            scores = [lexicon.score(side)[0] for side in sides]  # alone, each has its matches kept
            values = {
                "comparison": compared,
                "sides": list(zip(sides, (a_corpus, b_corpus), scores, strict=True)),
                "near": [
                    [] if side.id or profile.uses else near_entries(lexicon, side.form)
                    for side, profile in zip(sides, (compared.first, compared.second), strict=True)
                ],
            }
    corpora = [each.name for each in lexicon.sources("corpus")]
    return visit.page("compare", corpora=corpora, **values)


@router.get("/trees")
def trees(
    visit: Reader,
    paging: Paged,
    pattern: str = "",
    by: str = "",
    lang: Language = None,
    download: bool = False,
) -> Response:
    lexicon = visit.lexicon
    values: dict[str, Any] = {"total": None}
    limits: dict[str, Any] = {"language": lang, "seconds": QUERY_SECONDS}
    if download:
        return _table(lexicon.find_pattern(pattern, limit=MAX_DOWNLOAD, **limits))
    if pattern.strip():
        with visit.keeping_the_page():
            groups = lexicon.group_pattern(pattern, by, **limits) if by.strip() else []
            total = sum(each.count for each in groups) or lexicon.count_pattern(pattern, **limits)
            values = {
                "groups": [(each, _narrowed(pattern, by, each.value)) for each in groups[:PAGE]],
                "lines": lexicon.find_pattern(pattern, offset=paging.offset, limit=PAGE, **limits),
                "total": total,
                "pager": paging.among(total),
                "lack": lexicon.lack_of_lines(lang),
            }
    return visit.page("trees", by=by, **values)


def _narrowed(pattern: str, by: str, value: str) -> str | None:
    """The query for one group's lines, where Grew's syntax can say it."""
    named = re.fullmatch(r"(\w+)\.(\w+)", by.strip())
    if not named or "{" not in pattern or named[1] == "document" or named[2] == "label":
        return None
    test = (
        f"!{named[2]}" if value == NONE else f"{named[2]}={json.dumps(value, ensure_ascii=False)}"
    )
    return f"{pattern}\npattern {{ {named[1]} [{test}] }}"


def _table(lines: Sequence[Match]) -> Response:
    stream = io.StringIO()
    write_separated(map(as_row, lines), _COLUMNS, "\t", stream)
    saved_as = {"Content-Disposition": 'attachment; filename="concordance.tsv"'}
    return Response(stream.getvalue(), media_type="text/tab-separated-values", headers=saved_as)
