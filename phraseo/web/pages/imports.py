"""From an upload, over its first rows and its plan, to its import."""

import codecs
import shutil
from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MultiDict

from phraseo.errors import ConflictError, InputError, NotFoundError, one_of
from phraseo.files import stem, unknown_encoding
from phraseo.model.source import ACTIONS
from phraseo.web.addresses import see
from phraseo.web.background import imports, uploads
from phraseo.web.background.imports import KINDS, FirstRows, ImportOrder, is_unicode
from phraseo.web.background.tasks import DONE, Task
from phraseo.web.background.uploads import Upload
from phraseo.web.pages.sources import following
from phraseo.web.paging import Paged
from phraseo.web.parameters import Field
from phraseo.web.request_context import Editor, RequestContext

router = APIRouter()
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "latin-1": "Western European (ISO 8859-1)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European (Windows)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp874": "Thai (Windows)",
    "cp1258": "Vietnamese (Windows)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows)",
}
COLUMN_FIELDS = (
    *("expression", "definition", "examples", "translations", "labels", "category", "status"),
    *("usage note", "origin", "note", "citation", "language", "synonym", "antonym", "variant"),
)
LEFT_OUT = "nothing"


@router.post("/uploads")
async def upload(visit: Editor) -> Response:
    folder = visit.bench.scratch.new_folder()
    paths, kind = await uploads.receive(visit.request, folder)
    kind = kind if kind in KINDS else await run_in_threadpool(imports.guessed_kind, paths[0])
    new = Upload(folder, visit.name, ImportOrder(paths, kind))
    new.chosen = MultiDict(kind=kind, entries="1", name=stem(paths[0]) if paths[1:] else "")
    new.order = _order(new, new.chosen)
    await run_in_threadpool(_follow_earlier, visit, new)
    await run_in_threadpool(_examine, visit, new, KINDS[kind].planned)
    visit.bench.uploads[new.id] = new
    address = f"/uploads/{new.id}"
    return see(address) if visit.wants_page else Response(None, 201, {"Location": address})


@router.get("/uploads/{upload_id}")
def upload_page(visit: Editor, upload_id: str) -> Response:
    from phraseo.corpus.dialects import shipped
    from phraseo.importers.text import slow_parse

    own = _waiting(visit, upload_id)
    if own.importing and own.task.running:
        return following(own.task)
    return visit.page(
        "upload",
        upload=own,
        chosen=visit.posted or _with_menus(own),
        sheets=_first_rows(own),
        reports=own.task.results[1] if own.task.state == DONE and own.task.results[1:] else [],
        kinds=KINDS,
        slow=own.order.kind == "text" and slow_parse(own.order.paths),
        encodings=ENCODINGS,
        dialects=[*shipped()],
        fields=(*COLUMN_FIELDS, LEFT_OUT),
    )


@router.post("/uploads/{upload_id}")
def decide(visit: Editor, upload_id: str, action: Field, seen: Field) -> Response:
    """An import that can change entries goes ahead only with the plan that was shown."""
    bench, action = visit.bench, one_of(action, ("look", "plan", "import", "discard"), "action")
    with bench.lock:
        own = _waiting(visit, upload_id)
        if seen != own.task.id or (own.importing and own.task.running):
            raise ConflictError(
                f"Someone has worked on {own.title} since you opened that page. Nothing was done."
            )

        def discard() -> None:
            bench.uploads.pop(own.id, None)
            shutil.rmtree(own.folder, ignore_errors=True)

        if action == "discard":
            own.task.cancel()
            discard()
            return see("/sources")
        with visit.keeping_the_page():
            own.first_rows = _first_rows(own)
            order = _order(own, visit.posted)
            same = order == own.order and own.task.state == DONE and bool(own.task.results[1:])
            renamed = order.settings.get("name") != own.order.settings.get("name")
            own.order, own.chosen = order, visit.posted
            if renamed:
                _follow_earlier(visit, own)
            if action != "import" or (KINDS[order.kind].planned and not same):
                _examine(visit, own, plan=action == "plan" or KINDS[order.kind].planned)
                return see(f"/uploads/{own.id}")
            task = Task(f"Importing {own.title}", visit.name, back=f"/uploads/{own.id}")
            work = partial(imports.carry_out, order)
            own.importing, own.task = True, bench.start(task, work, changing=True, done=discard)
            return following(task)
    return upload_page(visit, upload_id)


@router.get("/tasks/{task_id}/plan")
def whole_plan(visit: Editor, task_id: str, action: str, paging: Paged) -> Response:
    task, action = visit.bench.tasks[task_id], one_of(action, ACTIONS, "part of a plan")
    reports = task.results[-1] if task.state == DONE and isinstance(task.results[-1], list) else []
    plan = [each for one in reports for each in getattr(one, "plan", ()) if each.action == action]
    rows, pager = paging.of(plan)
    return visit.page("plan", task=task, action=action, rows=rows, total=len(plan), pager=pager)


def _waiting(visit: RequestContext, upload_id: str) -> Upload:
    if own := visit.bench.uploads.get(upload_id):
        return own
    raise NotFoundError(
        "These files are no longer waiting. They were imported or discarded, or the server has "
        "been restarted. The page Sources lists what the lexicon holds."
    )


def _examine(visit: RequestContext, own: Upload, plan: bool) -> None:
    task = Task(f"Reading {own.title}", visit.name, back=f"/uploads/{own.id}")
    own.importing = False
    own.task = visit.bench.start(task, partial(imports.examine, own.order, plan))


def _follow_earlier(visit: RequestContext, own: Upload) -> None:
    """A list's new version is read as the last was, unless its reading has been chosen."""
    file, settings = own.order.paths[0], own.order.settings
    name = settings.get("name") or stem(file)
    lists = visit.lexicon.sources("entries") if own.order.kind == "entries" else []
    fits = [each for each in lists if each.name == name]
    fits = fits or [s for s in lists if s.details.get("file") == name and "name" not in settings]
    if not fits or settings.keys() & {"sheet", "columns"}:
        return
    source, details = fits[-1], fits[-1].details
    earlier = {"sheet": details.get("sheets"), "columns": details.get("columns")}
    earlier["language"] = source.language != visit.lexicon.language and source.language
    earlier["encoding"] = details.get("encoding") and not is_unicode(file) and details["encoding"]
    earlier["name"] = source.name != name and source.name
    if taken := {key: value for key, value in earlier.items() if value and key not in settings}:
        own.order, own.earlier = replace(own.order, settings=settings | taken), source.name
        texts = [(key, value) for key, value in taken.items() if isinstance(value, str)]
        ticks = [("sheet", each) for each in taken.get("sheet", ())]
        others = [item for item in own.chosen.multi_items() if not item[0].startswith("column-")]
        own.chosen = MultiDict([*others, *texts, *ticks])


def _with_menus(own: Upload) -> MultiDict:
    """What was chosen. Columns that were taken over are shown in their menus."""
    from phraseo.importers.list_words import FIELDS, heading_key

    named, menus = own.order.settings.get("columns"), []
    if not named or any(name.startswith("column-") for name in own.chosen):
        return own.chosen
    fields = {heading_key(part): name for name in named for part in named[name].split("+") if part}
    for at, sheet in enumerate(_first_rows(own)):
        headed = not all(map(str.isdecimal, fields))
        headings = [*map(heading_key, sheet.rows[sheet.header or 0] if headed else ())]
        menus += [(f"headed-{at}", "1")] * headed
        headings += [""] * (max(map(len, sheet.rows)) - len(headings))
        for number, heading in enumerate(headings, 1):
            unread = LEFT_OUT * (named.get(FIELDS.get(heading)) == "")
            menus.append((f"column-{at}", fields.get(heading) or fields.get(str(number)) or unread))
    return MultiDict([*own.chosen.multi_items(), *menus])


def _first_rows(own: Upload) -> list[FirstRows]:
    looked = not own.importing and own.task.results
    return own.task.results[0] if looked else own.first_rows


def _order(own: Upload, chosen: MultiDict) -> ImportOrder:
    """No setting can name a path: a scheme is one of those that come with Phraseo."""
    from phraseo.corpus.dialects import shipped

    kind = one_of(chosen.get("kind", ""), KINDS, "kind of file")
    texts = ("name", "language", "licence", "encoding", "dialect", "words", "sample", "columns")
    settings: dict[str, Any] = {name: chosen.get(name, "").strip() for name in texts}
    settings |= {name: bool(chosen.get(name)) for name in ("replace", "skip_bad")}
    if settings["dialect"]:
        settings["dialect"] = one_of(settings["dialect"], shipped(), "scheme")
    for name, what in (("words", "corpus"), ("sample", "sample")):
        if words := settings[name].replace(",", "").replace(" ", ""):
            if not (words.isascii() and words.isdecimal() and len(words) < 18):
                raise InputError(f"Give the size of the {what} as a whole number.")
            settings[name] = int(words)
    try:
        codecs.lookup(settings["encoding"] or "utf-8")
    except (LookupError, ValueError):
        raise unknown_encoding(settings["encoding"]) from None
    if kind == "entries":
        settings |= {"sheet": chosen.getlist("sheet"), "columns": _columns(own, chosen)}
    given = {name: value for name, value in settings.items() if value}
    given |= {"statistics": False} if chosen.get("examples_only") else {}
    given |= {} if chosen.get("entries") else {"entries": False}
    taken = {name: value for name, value in given.items() if name in KINDS[kind].settings}
    return ImportOrder(own.order.paths, kind, taken)


def _columns(own: Upload, chosen: MultiDict) -> dict[str, str]:
    """What the menus above the sheets that are read say, by heading if there are headings."""
    from phraseo.importers.list_words import FIELDS, heading_key

    named: dict[str, list[str]] = defaultdict(list)
    ticked = chosen.getlist("sheet")
    for at, sheet in enumerate(own.first_rows):
        if ticked and sheet.sheet not in ticked:
            continue
        headings = sheet.rows[sheet.header or 0] if chosen.get(f"headed-{at}") else []
        for place, name in enumerate(chosen.getlist(f"column-{at}")):
            heading = headings[place] if place < len(headings) else ""
            usable = heading and headings.count(heading) == 1 and "+" not in heading
            if name == LEFT_OUT and heading_key(heading) in FIELDS:
                named.setdefault(FIELDS[heading_key(heading)], [])
            elif name in COLUMN_FIELDS:
                named[name].append(heading if usable else str(place + 1))
    return {name: "+".join(dict.fromkeys(columns)) for name, columns in named.items()}
